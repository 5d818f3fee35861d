"""The pool of cards: read from card lists, and looked up by any spelling of a card's id."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from operator import attrgetter
from pathlib import Path

from penlight.engine.cards.printed import PrintedCard, fold
from penlight.engine.cards.records import KINDS, LOST_ICON, kind_of, read_record
from penlight.engine.cards.textfiles import MIB, parse_json, read_text
from penlight.engine.errors import InputError

MAX_CARD_LIST_BYTES = 64 * MIB

_DASHES = str.maketrans("‐–—−ー", "-----")  # What word processors and Japanese keyboards make of "-".
_ICONS = ("blade_heart", "draw_icons", "score_icons")
_STATS = attrgetter("kind", "cost", "blades", "score", "hearts", *_ICONS)


def id_key(card_id: str) -> str:
    """Return the form in which ids are compared: one width, one case, one dash."""
    return fold(card_id).casefold().translate(_DASHES)


class Catalog:
    """Cards by card number, iterated in order of number. Of two cards with one number, the later stays."""

    def __init__(self, cards: Iterable[PrintedCard]) -> None:
        latest = {id_key(card.number): card for card in cards}
        self._cards = dict(sorted(latest.items(), key=lambda item: item[1].number))

    def __iter__(self) -> Iterator[PrintedCard]:
        return iter(self._cards.values())

    def __len__(self) -> int:
        return len(self._cards)

    def get(self, card_id: str) -> PrintedCard | None:
        """Return the card with this card number or printing id, whatever its rarity, or None."""
        key = id_key(card_id)
        return self._cards.get(key) or self._cards.get(key.rpartition("-")[0])

    def find(self, card_id: str) -> PrintedCard:
        """Like `get`, but an unknown card is an `InputError` that suggests the nearest id or name."""
        if card := self.get(card_id):
            return card
        typed = card_id[:80]
        known = {id_key(card.name): card for card in self} | self._cards
        nearest = [known[key] for key in get_close_matches(id_key(typed), known, n=1, cutoff=0)]
        hint = "".join(f"; the nearest is {card.number} ({card.name})" for card in nearest)
        raise InputError(f"unknown card {typed!r}{hint}")


def read_catalog(paths: Sequence[Path]) -> Catalog:
    """Read card lists in the community schema. Later files add to earlier ones, and override them."""
    cards: dict[str, PrintedCard] = {}
    for path in paths:
        by_number = defaultdict(list)
        for printing in parse_card_list(read_text(path, MAX_CARD_LIST_BYTES), str(path)):
            by_number[id_key(printing.number)].append(printing)
        cards |= {key: _merge(printings, cards.get(key)) for key, printings in by_number.items()}
    return Catalog(cards.values())


def parse_card_list(text: str, source: str) -> list[PrintedCard]:
    """Return a card for each printing in the text of a card list. Messages name it `source`."""
    records = parse_json(text, source)
    if not isinstance(records, dict):
        raise InputError(f"{source}: not a card list: expected one object of printing id -> card record")
    for printing, record in records.items():
        if not isinstance(record, dict):
            raise InputError(f"{source}, at {printing!r}: not a card list: expected a card record there")
    if not any(map(kind_of, records.values())):
        raise InputError(f"{source}: not a card list: no record has a type of {', '.join(KINDS)}")
    return [read_record(printing, record) for printing, record in records.items()]


@cache
def _known_score_icons() -> list[str]:
    return tomllib.loads(Path(__file__).with_name("lost_icons.toml").read_text(encoding="utf-8"))["score"]


def _merge(printings: list[PrintedCard], earlier: PrintedCard | None) -> PrintedCard:
    """Make one card of a file's printings of one number. Any doubt about one of them is the card's."""
    if intact := next((card for card in (*printings, earlier) if card and not card.problem), None):
        icons = {field: getattr(intact, field) for field in _ICONS}
        printings = [
            replace(card, **icons, problem="") if card.problem == LOST_ICON else card for card in printings
        ]
    elif printings[0].number in _known_score_icons():
        printings = [
            replace(card, score_icons=1, problem="") if card.problem == LOST_ICON else card
            for card in printings
        ]
    card = max(printings, key=lambda card: (bool(card.problem), bool(card.text), bool(card.name)))
    if not card.problem and len(set(map(_STATS, printings))) > 1:
        return replace(card, problem="its printings disagree on type, cost, score, hearts, blades or icons")
    return card
