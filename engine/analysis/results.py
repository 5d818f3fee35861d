"""A matchup's results, as Python objects, JSON, a pandas frame, CSV and a page."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from penlight.engine.analysis.estimates import Estimate
from penlight.engine.errors import InputError
from penlight.engine.files import save

if TYPE_CHECKING:
    import pandas as pd

TABLES = ("pairings", "cards", "changes")
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


@dataclass(frozen=True)
class Pairing:
    """Scores are `deck`'s. A drawn or capped game counts a half."""

    deck: str
    opponent: str
    games: int
    score: Estimate
    going_first: Estimate | None
    going_second: Estimate | None
    turns: float
    drawn: int
    capped: int

    def reversed(self) -> "Pairing":
        first, second = (each and each.reversed() for each in (self.going_second, self.going_first))
        names: dict[str, Any] = {"deck": self.opponent, "opponent": self.deck}
        return replace(self, **names, score=self.score.reversed(), going_first=first, going_second=second)


@dataclass(frozen=True)
class CardResult:
    """A gain is the deck's score in the games with the card, less that in the others."""

    deck: str
    card: str
    name: str
    copies: int
    opening_share: float
    opening_gain: Estimate | None
    """For the first six cards. Chance alone deals those, so this is the card's own effect."""
    drawn_share: float
    drawn_gain: Estimate | None
    """For the hand at any time. Long games draw more cards, so this is only a correlation."""


@dataclass(frozen=True)
class Change:
    """What a swap does to the first deck's score."""

    opponent: str
    games: int
    before: float
    after: float
    change: Estimate


@dataclass(frozen=True)
class Matchup:
    decks: list[str]
    pairings: list[Pairing]
    cards: list[CardResult]
    changes: list[Change]
    swaps: list[str]
    agent: str
    model: str
    seed: int

    @property
    def caveat(self) -> str:
        return (
            f"These are a program's results, not tournament results: {self.agent} played both sides"
            f"{f', with {self.model}' * bool(self.model)}. It may pilot one deck better than another."
        )

    def against(self, deck: str) -> dict[str, Pairing]:
        """Return a deck's pairings, from its side, by opponent."""
        both_ways = [*self.pairings, *(pairing.reversed() for pairing in self.pairings)]
        return {pairing.opponent: pairing for pairing in both_ways if pairing.deck == deck}

    @property
    def scores(self) -> list[list[float | None]]:
        """Each row's score against each column: None where they did not meet, and a half against itself."""
        rows = [
            {deck: 0.5} | {name: each.score.mean for name, each in self.against(deck).items()}
            for deck in self.decks
        ]
        return [[row.get(deck) for deck in self.decks] for row in rows]

    @property
    def overall(self) -> dict[str, Estimate]:
        """Each deck's mean over its opponents."""
        return {deck: _mean([each.score for each in self.against(deck).values()]) for deck in self.decks}

    @property
    def overall_change(self) -> Estimate | None:
        return _mean([each.change for each in self.changes]) if self.changes else None

    def to_dict(self) -> dict[str, Any]:
        overall = {deck: asdict(score) for deck, score in self.overall.items()}
        return asdict(self) | {"scores": self.scores, "overall": overall, "note": self.caveat}

    def frame(self, table: str = "pairings") -> "pd.DataFrame":
        """Return `pairings`, `cards` or `changes`. An estimate `x` has the columns `x`, `x_low` and `x_high`."""
        import pandas as pd

        if table not in TABLES:
            raise InputError(f"there is no table {table!r}; choose from {', '.join(TABLES)}")
        return pd.DataFrame([_columns(row) for row in getattr(self, table)])

    def save_csv(self, path: Path | str, table: str = "pairings") -> None:
        """With a byte-order mark, which Excel needs for Japanese, and no text that it would run as a formula."""
        frame = self.frame(table).assign(agent=self.agent, model=self.model).map(_inert)
        save(Path(path), frame.to_csv(index=False, float_format="%.4f").encode("utf-8-sig"))

    def save_html(self, path: Path | str) -> None:
        """One page that needs no other file."""
        from jinja2 import Template

        template = Template(
            Path(__file__).with_name("report.html").read_text(encoding="utf-8"), autoescape=True
        )
        save(Path(path), template.render(matchup=self).encode())


def _mean(estimates: Sequence[Estimate]) -> Estimate:
    """The pairings have deals of their own, so their errors add in squares."""
    mean = sum(each.mean for each in estimates) / len(estimates)
    below = math.hypot(*(each.mean - each.low for each in estimates)) / len(estimates)
    above = math.hypot(*(each.high - each.mean for each in estimates)) / len(estimates)
    return Estimate(mean, mean - below, mean + above)


def _columns(row: Any) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for name in (field.name for field in fields(row)):
        if isinstance(value := getattr(row, name), Estimate | None):
            parts = asdict(value).values() if value else [math.nan] * 3
            columns |= dict(zip((name, f"{name}_low", f"{name}_high"), parts, strict=True))
        else:
            columns[name] = value
    return columns


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
