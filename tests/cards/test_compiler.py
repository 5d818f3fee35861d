import json

import numpy as np
import pytest

from penlight import CardPool, InputError, load_cards, load_game, show_card
from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Event, Op
from penlight.engine.cards.language.abilities import parse_ability
from penlight.engine.cards.language.markup import normalise, split_abilities
from penlight.engine.cards.sources import DEMO_CARDS, DEMO_DECKS

DEBUT = "{{toujyou.png|登場}}"


def test_the_whole_demo_pool_compiles_and_uses_every_kind_of_trigger():
    pool = load_cards()
    assert not pool.unsupported
    assert len(pool.numbers) > 60
    assert np.bitwise_or.reduce(pool.cards["events"]) & 0xFF == (1 << Event.YELL + 1) - 1


def test_the_real_texts_split_as_the_census_says(loveca_data):
    real_cards = load_cards(loveca_data / "cards.json")
    abilities = [text for card in real_cards.catalog for text in split_abilities(normalise(card.text))]
    assert (real_cards.coverage()["with_ability"], len(set(abilities))) == (629, 600)


def test_every_real_card_can_be_shown(real_cards):
    for card in real_cards.catalog:
        shown = show_card(real_cards, card.number)
        assert shown["unsupported"] or len(shown["abilities"]) == len(split_abilities(normalise(card.text)))


def test_word_order_width_and_synonyms_do_not_change_the_tree():
    texts = [
        "自分の控え室から、コスト7以下の『星』のメンバーカードを2枚まで手札に加える。",
        "コスト７以下の『星』のメンバーカード２枚までを自分の控え室から手札に加える。（注釈。）",
        "手札に、自分の控え室にある7コスト以下の『星』のメンバーカードを2枚まで加える。",
    ]
    assert len({parse_ability(normalise(DEBUT + text)) for text in texts}) == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (DEBUT + "カードを1枚引き、踊る。", "カードを1枚引き、▶踊る"),
        (DEBUT + "{{dance.png|踊り}}を得る。", "unknown icon"),
        (DEBUT + "カードを1枚引く", "stops short"),
        (DEBUT + "ライブ終了時まで、カードを1枚引く。", "duration"),
        (DEBUT + "控え室からカードを1枚引く。", "source"),
        (DEBUT + "残りを控え室に置く。", "point back"),
        ("カードを1枚引く。", "trigger icon"),
    ],
)
def test_a_text_that_is_not_understood_refuses_its_card_and_any_deck_with_it(text, reason, tmp_path):
    records = json.loads(DEMO_CARDS.read_text(encoding="utf-8"))
    number = next(iter(load_game(decks=[DEMO_DECKS / "firefly.txt"]).decks[0].cards))
    for printing, record in records.items():
        if printing.startswith(number):
            record["ability"] = text
    (tmp_path / "cards.json").write_text(json.dumps(records))
    unsupported = load_cards(tmp_path / "cards.json").unsupported
    assert list(unsupported) == [number]
    assert reason in unsupported[number]
    with pytest.raises(InputError, match=rf"firefly\.txt.*{number} is unsupported"):
        load_game([tmp_path / "cards.json"], [DEMO_DECKS / "firefly.txt"])


def test_a_compiled_file_reads_back_and_a_bad_one_is_refused(tmp_path, monkeypatch):
    pool, path = load_cards(), tmp_path / "pool.npz"
    pool.save(path)
    assert load_cards(path).to_bytes() == pool.to_bytes()

    pool.code["d"][pool.code["op"] == Op.JUMP_IF] = len(pool.code)
    pool.save(path)
    with pytest.raises(InputError, match="'to' of JUMP_IF is out of range"):
        CardPool.load(path)

    with monkeypatch.context() as patch:
        patch.setattr("penlight.engine.cards.pool.FORMAT_VERSION", 99)
        pool.save(path)
    with pytest.raises(InputError, match="version 99"):
        CardPool.load(path)

    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match=r"pool\.npz"):
        CardPool.load(path)


def test_a_condition_governs_the_sentences_that_continue_it_but_not_a_new_one():
    text = (
        "<debut>自分のエネルギーが3枚以上ある場合、自分のデッキの上からカードを9枚見る。残りを控え室に置く。"
        "その後、自分の手札の枚数が相手より多い場合、カードを9枚引く。"
    )
    first, second = parse_ability(text).effects
    assert [type(effect) for effect in first.then] == [t.Look, t.Move]
    assert second.then == (t.Draw(9),)
