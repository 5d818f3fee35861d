import json
import random
import re
from pathlib import Path

import pytest

from penlight import InputError, Scene, load_cards, show_card
from penlight.engine.cards.catalog import Catalog
from penlight.engine.cards.compiler import compile_catalog, parse_card
from penlight.engine.cards.english import read_ability
from penlight.engine.cards.scripts import parse_scripts
from penlight.engine.cards.verifier import verify

DRAW_TWO = "Ability([DEBUT], [Draw(2)])"


@pytest.fixture
def card_list(tmp_path):
    def write(text):
        record = {
            "type": "メンバー",
            "name": "Yume",
            "series": "Stars",
            "cost": 2,
            "base_heart": {},
            "ability": text,
        }
        (tmp_path / "cards.json").write_text(
            json.dumps({"NEW-01-001-N": record | {"card_no": "NEW-01-001-N"}})
        )
        return tmp_path / "cards.json"

    return write


def script_for(cards, body):
    path = cards.with_name("mine.script")
    path.write_text(
        f"{show_card(load_cards(cards), 'NEW-01-001')['script'].splitlines()[0]}\n{body}", encoding="utf-8"
    )
    return path


@pytest.mark.parametrize("text", ["{{toujyou.png|登場}}夢を見る。", "{{toujyou.png|登場}}カードを1枚引く。"])
def test_a_script_writes_or_overrides_a_card(card_list, text):
    cards = card_list(text)
    pool = load_cards(cards, script_for(cards, DRAW_TWO))
    assert pool.coverage() == {"with_ability": 1, "playable": 1, "scripted": 1, "unsupported": []}
    assert Scene("A := NEW-01-001; hand: A; enter A left", pool).read("hand.size") == 2


def test_the_example_in_the_docs_does_what_its_comments_say(card_list):
    page = (Path(__file__).parents[2] / "docs/scripts.md").read_text(encoding="utf-8")
    cards = card_list("{{toujyou.png|登場}}夢を見る。")
    pool = load_cards(cards, script_for(cards, re.search(r"```text\n.*?\n(.*?)```", page, re.DOTALL)[1]))
    scene = Scene("A := NEW-01-001; Big := live score=3; hand: A M; waiting_room: L Big; success: L1", pool)
    scene.run("enter A left; discard M; hand = L; waiting_room = Big M; A.blades = +1")


def test_a_script_is_refused_when_its_text_changes_but_not_for_a_reminder(card_list):
    script = script_for(card_list("{{toujyou.png|登場}}カードを1枚引く。"), DRAW_TWO)
    assert not load_cards(card_list("{{toujyou.png|登場}}カードを１枚引く。（注釈。）"), script).unsupported
    reason = load_cards(card_list("{{toujyou.png|登場}}カードを3枚引く。"), script).unsupported["NEW-01-001"]
    assert re.search(r"mine\.script, line 1, was written for another text", reason)


def test_every_real_card_round_trips(real_cards):
    cards = [real_cards.catalog.find(number) for number in real_cards.numbers[1:]]
    scripts = parse_scripts(
        "\n\n".join(show_card(real_cards, card.number)["script"] for card in cards), "all"
    )
    for card, script in zip(cards, scripts, strict=True):
        assert card.number in real_cards.scripts or list(script.abilities) == parse_card(card)
    again = compile_catalog(real_cards.catalog, scripts)
    for table in ("cards", "abilities", "code"):
        assert getattr(again, table).tobytes() == getattr(real_cards, table).tobytes()


def test_letter_case_width_and_indentation_do_not_matter():
    typed = "# mine\r\n  CARD x TEXT AB\r\n\r\n   ability（[debut]，\r\n[draw(２)])  # two\r\n"
    assert (
        parse_scripts(typed, "a")[0].abilities
        == parse_scripts(f"card x text ab\n{DRAW_TWO}", "b")[0].abilities
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("Ability([DEBUT], [Drow(2)])", "line 2: Drow cannot stand here; the nearest is Draw"),
        ("Ability([DEBUT],\n[Draw('two')])", "line 3: expected .*a number"),
        ("Ability([DEBUT])", "needs its effects"),
        ("Ability([DEBUT], [Draw(2)], limt=1)", "nearest is limit"),
        ("Ability([DEBUT], [Draw(2)]", "line 2: '\\(' was never closed"),
        ("Ability([DEBUT], [Rearrange(formation=6)])", "from 0 to 5"),
        ("import os", "expected Ability"),
        ("__import__('os').system('true')", "expected Ability"),
        ("Ability([DEBUT], " + "[May(" * 30 + "[]" + ")]" * 30 + ")", "nested more than"),
        (f"{DRAW_TWO}\ncard NEW-01-009 text 0", "line 3: unknown card"),
    ],
)
def test_a_bad_script_is_refused_with_its_line(card_list, body, message):
    cards = card_list("")
    with pytest.raises(InputError, match=rf"mine\.script, .*{message}"):
        load_cards(cards, script_for(cards, body))


def test_scripts_with_words_swapped_are_refused_or_compile_to_sound_code(real_cards):
    draw = random.Random(0)
    texts = {number: show_card(real_cards, number)["script"] for number in real_cards.numbers[1:]}
    texts = {number: text for number, text in texts.items() if "\n" in text}
    words = ["[]", "-1", "0", "7"]
    words += sorted({word for text in texts.values() for word in re.findall(r"\b[A-Z]\w+", text)})
    compiled = 0
    for number in draw.choices(list(texts), k=6000):
        heading, _, body = texts[number].partition("\n")
        word = draw.choice(list(re.finditer(r"\b[A-Z]\w+|\[[^\[\]]*\]|-?\b\d+\b", body)))
        alike = (
            [each for each in words[4:] if each.isupper() == word[0].isupper()]
            if word[0][0].isalpha()
            else words[:4]
        )
        try:
            scripts = parse_scripts(
                f"{heading}\n{body[: word.start()]}{draw.choice(alike)}{body[word.end() :]}", "x"
            )
        except InputError:
            continue
        pool = compile_catalog(Catalog([real_cards.catalog.find(number)]), scripts)
        verify(pool.cards, pool.abilities, pool.code)
        assert all(map(read_ability, scripts[0].abilities))
        compiled += not pool.unsupported
    assert compiled > 300
