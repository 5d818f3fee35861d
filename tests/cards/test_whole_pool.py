"""Checks of the compiler over every real ability."""

import json
import random
import re
from pathlib import Path

import pytest
from sizes import size

import penlight.engine
from penlight import load_cards
from penlight.engine.cards.catalog import Catalog
from penlight.engine.cards.compiler import compile_card, compile_catalog
from penlight.engine.cards.language.markup import normalise, split_abilities
from penlight.engine.cards.printed import PrintedCard
from penlight.engine.cards.tree import Unsupported
from penlight.engine.cards.verifier import verify

HEARTS = ["<pink>", "<red>", "<yellow>", "<green>", "<blue>", "<purple>"]
VARIABLE = re.compile(r"『[^』]+』|「[^「」<]+」|<\w+>|\d+")


@pytest.fixture(scope="module")
def abilities(real_cards):
    """Every distinct ability that the grammar reads, with the kind of its card."""
    cards = [card for card in real_cards.catalog if card.number not in real_cards.scripts]
    return {text: card.kind for card in cards for text in split_abilities(normalise(card.text))}


def outcome(text, kind):
    """Return all that the engine gets of an ability, or None if it is refused."""
    try:
        card = compile_card(PrintedCard("X", kind, "X", text=text))
    except Unsupported as refusal:
        assert re.search("▶|icon|more than|longer", str(refusal)), f"no place is marked: {refusal}"
        return None
    programs = [
        (p.guard, p.body, p.zone, p.ability.events, p.ability.areas, p.ability.limit) for p in card.programs
    ]
    return repr((programs, card.innate))


def test_every_card_is_playable_and_few_are_scripted(real_cards):
    coverage = real_cards.coverage()
    assert (coverage["playable"], coverage["with_ability"], coverage["unsupported"]) == (851, 851, [])
    assert coverage["scripted"] <= 17


def test_no_card_number_or_whole_ability_is_in_the_grammar_or_the_engine(abilities):
    sources = [
        path for path in Path(penlight.engine.__file__).parent.rglob("*") if path.suffix in (".py", ".lark")
    ]
    source = "".join(path.read_text(encoding="utf-8") for path in sources)
    assert not re.findall(r"(?:PL!\w*|LL)-\w+-\d{3}", source)
    bodies = [re.sub(r"^(<\w+>/?)+|[、。]", "", text) for text in abilities]
    assert [body for body in bodies if len(body) > 12 and body in source] == []


def another(word):
    if word.isdecimal():
        return str(int(word) + 1)
    if word[0] != "<":
        return f"{word[0]}別{word[-1]}"
    swaps = {
        "<once>": "<twice>",
        "<twice>": "<once>",
        "<centre>": "<left>",
        "<debut>": "<live_success>",
        "<E>": "<E><E>",
    }
    if word.startswith("<b_"):
        return "<b_red>" if word != "<b_red>" else "<b_pink>"
    if word in (*HEARTS, "<all>", "<colourless>", "<blade>"):
        return "<red>" if word != "<red>" else "<pink>"
    return swaps.get(
        word, {"<left>": "<centre>", "<right>": "<centre>", "<score>": "<draw>"}.get(word, "<debut>")
    )


def test_every_number_name_group_and_icon_reaches_the_bytecode(abilities):
    unheeded = []
    for text, kind in abilities.items():
        original = outcome(text, kind)
        for word in VARIABLE.finditer(text):
            changed = text[: word.start()] + another(word[0]) + text[word.end() :]
            if outcome(changed, kind) == original:
                unheeded.append(f"{text[: word.start()]}▶{text[word.start() :]}")
    assert unheeded == []


def test_nothing_foreign_in_a_text_is_dropped(abilities):
    draw = random.Random(0)
    for text, kind in abilities.items():
        places = [
            index for index in range(len(text) + 1) if not re.search("[「『][^「『」』<]*$", text[:index])
        ]
        for index in draw.sample(places, min(len(places), size(2, 20))):
            assert outcome(text[:index] + "踊" + text[index:], kind) is None


def mutate(draw, text, texts):
    start = draw.randrange(len(text))
    end = start + draw.choice([1, 2, 5, 12, len(text)])
    other = draw.choice(texts)
    piece = other[(at := draw.randrange(len(other))) : at + draw.choice([1, 3, 10, 40])]
    clauses, others = (re.split("(?<=[、。:])", each) for each in (text, other))
    clauses[draw.randrange(len(clauses))] = draw.choice(others)
    return draw.choice(
        [
            text[:start],
            text[:start] + "。",
            text[:start] + text[end:],
            text[:start] + piece + text[end:],
            text[:end] + text[start:end] * draw.choice([1, 8]) + text[end:],
            re.sub(r"\d+", lambda _: draw.choice(["0", "1", "61", "999"]), text),
            *["".join(clauses)] * 4,
        ]
    )


def test_mutated_and_truncated_texts_compile_to_sound_code_or_are_refused_with_the_place(abilities):
    draw, texts, accepted = random.Random(1), list(abilities), []
    for number in range(size(4_000, 60_000)):
        text = draw.choice(texts)
        mutant = mutate(draw, text, texts)
        if outcome(mutant, abilities[text]):
            accepted.append(PrintedCard(str(number), abilities[text], "X", ("X",), text=mutant))
    assert len(accepted) > 200
    for start in range(0, len(accepted), 25):
        pool = compile_catalog(Catalog(accepted[start : start + 25]))
        verify(pool.cards, pool.abilities, pool.code)


def test_an_unknown_key_icon_or_phrase_spoils_only_its_own_card(loveca_data, tmp_path):
    records = json.loads((loveca_data / "cards.json").read_text(encoding="utf-8"))
    records["PL!-sd1-001-SD"]["sparkle"] = 1
    records["PL!-sd1-003-SD"]["ability"] += "{{sparkle.png|輝き}}"
    records["PL!-sd1-004-SD"]["ability"] += "そして輝く。"
    (tmp_path / "cards.json").write_text(json.dumps(records))
    unsupported = load_cards(tmp_path / "cards.json").unsupported
    assert list(unsupported) == ["PL!-sd1-001", "PL!-sd1-003", "PL!-sd1-004"]
    assert ["sparkle" in reason or "▶" in reason for reason in unsupported.values()] == [True] * 3
