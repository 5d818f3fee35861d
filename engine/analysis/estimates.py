"""How many games an interval needs, and the intervals of a matchup."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from penlight.engine.play.statistics import Z_95, interval, wilson

_LEAST_PILOT, _LONGEST_PILOT = 32, 256
_CAUTION = 1.15
"""A pilot's variance is itself an estimate. This keeps most intervals within the width that was asked for."""


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of_pairs(cls, pairs: np.ndarray) -> "Estimate":
        return cls(float(pairs.mean()), *interval(pairs))

    @classmethod
    def of_games(cls, scores: np.ndarray) -> "Estimate | None":
        if not len(scores):
            return None
        return cls(float(scores.mean()), *wilson(float(scores.mean()), len(scores)))

    @classmethod
    def of_changes(cls, changes: np.ndarray) -> "Estimate":
        """For the differences between two results on the same deals."""
        mean, half = float(changes.mean()), Z_95 * math.sqrt(_variance(changes) / len(changes))
        return cls(mean, mean - half, mean + half)

    @classmethod
    def of_gap(cls, first: np.ndarray, second: np.ndarray) -> "Estimate | None":
        """For the difference between two separate sets of games (Newcombe, 1998)."""
        if not ((a := cls.of_games(first)) and (b := cls.of_games(second))):
            return None
        gap = a.mean - b.mean
        return cls(
            gap,
            gap - math.hypot(a.mean - a.low, b.high - b.mean),
            gap + math.hypot(a.high - a.mean, b.mean - b.low),
        )

    def reversed(self) -> "Estimate":
        """Return the opponent's score."""
        return Estimate(1 - self.mean, 1 - self.high, 1 - self.low)

    def __format__(self, sign: str) -> str:
        return f"{self.mean:{sign}.1%} ({self.low:{sign}.1%} to {self.high:{sign}.1%})"


def _variance(values: np.ndarray) -> float:
    """Two made-up outliers keep a short or lopsided run from looking certain."""
    return float(np.var(np.append(values, values.mean() + np.array([-0.5, 0.5]))))


def pilot_pairs(half_width: float) -> int:
    return min(_LONGEST_PILOT, max(_LEAST_PILOT, 2 * math.ceil((Z_95 / half_width) ** 2 / 64)))


def in_two_stages(play: Callable[[range], np.ndarray], half_width: float) -> np.ndarray:
    """Return a value for each of as many pairs as the interval needs. `play` gives those of some numbered pairs.

    The pilot alone fixes their number. Stopping as soon as the interval looked narrow would bias it.
    """
    pilot = play(range(pilot_pairs(half_width)))
    needed = math.ceil(_CAUTION * _variance(pilot) * (Z_95 / half_width) ** 2)
    return np.append(pilot, play(range(len(pilot), needed))) if needed > len(pilot) else pilot
