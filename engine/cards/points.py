"""The tournament point system, an optional limit on decks that lies outside the comprehensive rules."""

import datetime
import tomllib
from dataclasses import dataclass
from pathlib import Path

from penlight.engine.cards.catalog import id_key
from penlight.engine.cards.decks import Deck
from penlight.engine.cards.textfiles import MIB, read_text
from penlight.engine.errors import InputError

MAX_TABLE_BYTES = MIB // 4


@dataclass(frozen=True)
class PointTable:
    date: datetime.date
    """The day from which the table is in force."""
    limit: int
    points: dict[str, int]
    """Card number (or the id of any printing) -> points for each copy."""

    def total(self, deck: Deck) -> int:
        """Return the points of all copies in the deck."""
        by_id = {id_key(card_id): points for card_id, points in self.points.items()}
        by_number = {key.rpartition("-")[0]: points for key, points in by_id.items()} | by_id
        return sum(by_number.get(id_key(number), 0) * copies for number, copies in deck.cards.items())


def read_points(path: Path | None = None) -> PointTable:
    """Read a point table; by default, the one that ships with Penlight."""
    path = path or Path(__file__).with_name("points.toml")
    try:
        table = tomllib.loads(read_text(path, MAX_TABLE_BYTES))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error
    if table.keys() != {"date", "limit", "points"} or not isinstance(table["points"], dict):
        raise InputError(f"{path}: expected date, limit and [points], but found {', '.join(table) or 'none'}")
    if type(table["date"]) is not datetime.date:
        raise InputError(f"{path}, date: expected a day such as 2026-04-03, without quotes")
    for key, value in [("limit", table["limit"]), *table["points"].items()]:
        if type(value) is not int or value < 0:
            raise InputError(f"{path}, {key}: {value!r} is not a whole number of points")
    return PointTable(**table)
