"""Statistics of a match. The unit is a pair of games on one deal, since the two are not independent."""

import math
from dataclasses import dataclass

import numpy as np

Z_95 = 1.959964


def pair_scores(scores: np.ndarray) -> np.ndarray:
    """Average each game with its twin. With an odd number of games, the last stands alone."""
    starts = np.arange(0, len(scores), 2)
    return np.add.reduceat(scores, starts) / np.minimum(2, len(scores) - starts)


def _variance(pairs: np.ndarray) -> float:
    """One made-up win and one loss keep a short or lopsided run from looking certain."""
    return float(np.var(np.append(pairs, [0, 1])))


def effective_games(pairs: np.ndarray) -> float:
    """Return the number of coin flips whose mean has the same variance."""
    smoothed = float(pairs.sum() + 1) / (len(pairs) + 2)
    return len(pairs) * smoothed * (1 - smoothed) / _variance(pairs)


def interval(pairs: np.ndarray) -> tuple[float, float]:
    """Return a 95% Wilson interval for the mean."""
    return wilson(float(pairs.mean()), effective_games(pairs))


def wilson(mean: float, flips: float) -> tuple[float, float]:
    centre = (mean * flips + Z_95**2 / 2) / (flips + Z_95**2)
    half = Z_95 * math.sqrt(mean * (1 - mean) * flips + Z_95**2 / 4) / (flips + Z_95**2)
    return max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half))


def elo(score: float, games: int) -> float:
    """Return the Elo difference for a score, as if a clean sweep had dropped half a game."""
    score = min(max(score, 0.5 / (games + 1)), 1 - 0.5 / (games + 1))
    return 400 * math.log10(score / (1 - score))


def expected_score(elo_difference: float) -> float:
    return 1 / (1 + 10 ** (-elo_difference / 400))


@dataclass(frozen=True)
class SequentialTest:
    """Wald's test of a gain of `elo0` against one of `elo1`, with scores taken as normal (a GSPRT)."""

    elo0: float
    elo1: float
    alpha: float
    beta: float

    def log_likelihood_ratio(self, pairs: np.ndarray) -> float:
        low, high = expected_score(self.elo0), expected_score(self.elo1)
        return float(len(pairs) * (high - low) * (2 * pairs.mean() - low - high) / (2 * _variance(pairs)))

    def verdict(self, pairs: np.ndarray) -> bool | None:
        """Return True for `elo1`, False for `elo0`, or None if more pairs are needed."""
        ratio = self.log_likelihood_ratio(pairs)
        if ratio >= math.log((1 - self.beta) / self.alpha):
            return True
        return False if ratio <= math.log(self.beta / (1 - self.alpha)) else None
