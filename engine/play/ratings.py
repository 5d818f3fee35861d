"""A round robin, and the Elo ratings that best explain it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from penlight.engine.devices import CPU
from penlight.engine.envs.environment import Environment
from penlight.engine.errors import InputError
from penlight.engine.games.contract import Game
from penlight.engine.play.agents import Agent
from penlight.engine.play.match import MatchResult, Progress, match
from penlight.engine.play.statistics import Z_95
from penlight.engine.rng import derive_seed

_ELO_PER_LOGIT = 400 / math.log(10)


@dataclass(frozen=True)
class Rating:
    elo: float
    """Above the mean of all the agents."""
    interval: tuple[float, float]
    score: float


def fit_ratings(scores: np.ndarray, games: np.ndarray) -> list[Rating]:
    """Fit Bradley and Terry's model to each agent's mean score against each other, over so many independent games.

    A made-up draw for each pairing keeps a clean sweep finite. Intervals come from the Fisher information.
    """
    others = 1 - np.eye(len(scores))
    points, trials, strengths = (scores * games + 0.5) * others, (games + 1) * others, np.zeros(len(scores))
    for _ in range(100):  # Newton's method, in steps that cannot overshoot far.
        expected = 1 / (1 + np.exp(strengths - strengths[:, None]))
        weights = trials * expected * (1 - expected)
        covariance = np.linalg.pinv(np.diag(weights.sum(1)) - weights, rcond=1e-10)
        step = covariance @ (points - trials * expected).sum(1)
        strengths += step / max(1, np.abs(step).max())
    elos, margins = _ELO_PER_LOGIT * strengths, _ELO_PER_LOGIT * Z_95 * np.sqrt(np.diag(covariance))
    means = (scores * others).sum(1) / others.sum(1)
    return [
        Rating(elo, (elo - margin, elo + margin), mean)
        for elo, margin, mean in zip(elos.tolist(), margins.tolist(), means.tolist(), strict=True)
    ]


def round_robin(
    game: Game | Environment,
    agents: Sequence[Agent | str],
    games: int = 1000,
    seed: int = 0,
    threads: int = 0,
    progress: Progress = lambda done, total: None,
    device: str = CPU,
) -> tuple[list[Rating], dict[tuple[int, int], MatchResult]]:
    """Play `games` between every two agents. Return a rating for each, and each match by the agents' indices."""
    if len(agents) < 2:
        raise InputError("a round robin needs at least two agents")
    pairings, results = list(combinations(range(len(agents)), 2)), {}
    scores, trials = np.zeros((2, len(agents), len(agents)))

    def overall(number: int, done: int, total: int) -> None:
        progress(number * total + done, len(pairings) * total)

    for number, (a, b) in enumerate(pairings):
        result = match(
            game,
            agents[a],
            agents[b],
            games,
            derive_seed(seed, a, b),
            threads,
            progress=partial(overall, number),
            device=device,
        )
        results[a, b], scores[a, b], scores[b, a] = result, result.score, 1 - result.score
        trials[a, b] = trials[b, a] = result.effective_games
    return fit_ratings(scores, trials), results
