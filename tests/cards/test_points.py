"""Tournament points."""

import datetime
from pathlib import Path

import pytest

from penlight.engine.cards.catalog import read_catalog
from penlight.engine.cards.decks import Deck, read_decks
from penlight.engine.cards.points import read_points
from penlight.engine.errors import InputError

TABLE = 'date = 2030-01-02\nlimit = 5\n[points]\n"t!-BP1-001" = 2\n"T!-bp1-002-R+" = 1\n'


def test_the_shipped_table_is_that_of_april_2026() -> None:
    table = read_points()
    assert (table.date, table.limit) == (datetime.date(2026, 4, 3), 9)
    assert sorted(table.points.values()) == [1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4]


def test_five_real_decks_are_over_the_limit(loveca_data: Path) -> None:
    table = read_points()
    decks = read_decks(loveca_data / "decks", read_catalog([loveca_data / "cards.json"]))
    over = {deck.name: table.total(deck) for deck in decks if table.total(deck) > table.limit}
    assert over == {"nijigaku_cup": 48, "bandeck": 40, "liella_cup": 19, "blue_purple": 16, "fade_deck": 14}


def test_another_table_counts_every_copy_however_the_id_is_spelt(tmp_path: Path) -> None:
    (tmp_path / "points.toml").write_text(TABLE)
    table = read_points(tmp_path / "points.toml")
    assert table.limit == 5
    assert table.total(Deck("mine", {"T!-bp1-001": 3, "T!-bp1-002": 1, "T!-bp1-003": 4}, 12)) == 7


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("= 5", "5", "not valid TOML.*line 2"),
        ("limit", "cap", "expected date, limit and"),
        ("2030-01-02", '"soon"', "date: expected a day"),
        ("= 5", "= -5", "limit: -5 is not"),
        ("= 1", "= 1.5", "T!-bp1-002-R.: 1.5 is not"),
    ],
)
def test_a_bad_table_is_refused(tmp_path: Path, old: str, new: str, message: str) -> None:
    (tmp_path / "points.toml").write_text(TABLE.replace(old, new))
    with pytest.raises(InputError, match=rf"points\.toml.*{message}"):
        read_points(tmp_path / "points.toml")
