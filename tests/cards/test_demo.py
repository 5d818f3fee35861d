"""The demo pool is sound, playable and our own."""

import re
from importlib.resources import files
from pathlib import Path

import pytest

from penlight.engine.cards.catalog import read_catalog
from penlight.engine.cards.decks import Deck, deck_problems, read_decks
from penlight.engine.cards.printed import Kind, PrintedCard, fold

DEMO = Path(str(files("penlight.data")))
CATALOG = read_catalog([DEMO / "cards.json"])
DECKS = read_decks(DEMO / "decks", CATALOG)


def copies(deck: Deck, kind: Kind) -> list[PrintedCard]:
    cards = [CATALOG.find(number) for number, count in deck.cards.items() for _ in range(count)]
    return [card for card in cards if card.kind is kind]


def test_every_card_is_sound_and_in_a_deck() -> None:
    assert [card.number for card in CATALOG if card.problem] == []
    playable = {card.number for card in CATALOG if card.kind is not Kind.ENERGY}
    assert len(playable) >= 64
    assert playable == {number for deck in DECKS for number in deck.cards}


def test_there_is_a_legal_deck_in_each_format() -> None:
    assert sorted(path.suffix for path in (DEMO / "decks").iterdir()) == [".json", ".txt", ".yaml"]
    assert [deck_problems(deck, CATALOG) for deck in DECKS] == [[], [], []]


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.name)
def test_a_deck_can_clear_its_lives(deck: Deck) -> None:
    members, lives = copies(deck, Kind.MEMBER), copies(deck, Kind.LIVE)
    for colour in range(1, 7):
        best_stage = sum(sorted(card.hearts[colour] for card in members)[-3:])
        assert max(live.hearts[colour] for live in lives) <= best_stage
    assert sum(sum(live.hearts) <= 5 for live in lives) >= 3, "three easy Lives must be enough to win"


def test_every_trigger_and_limit_appears() -> None:
    icons = {icon for card in CATALOG for icon in re.findall(r"\{\{(\w+)\.png", card.text)}
    assert icons >= {"toujyou", "live_start", "live_success", "kidou", "jidou", "jyouji", "turn1", "center"}


def test_no_name_or_ability_is_an_official_one(loveca_data: Path) -> None:
    official = read_catalog([loveca_data / "cards.json"])
    assert not {name for card in CATALOG for name in card.names} & {n for c in official for n in c.names}
    official_text = "\n".join(fold(card.text) for card in official)
    abilities = [fold(ability) for card in CATALOG for ability in re.split(r"\n(?!・)", card.text) if ability]
    assert [ability for ability in abilities if ability in official_text] == []
