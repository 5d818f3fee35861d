"""Benchmarks, and the profile of self-play. Compilation is done before any clock starts."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from penlight.engine.clock import Part, mark, new_clock
from penlight.engine.envs.environment import Environment
from penlight.engine.games.contract import Game
from penlight.engine.games.position import Batch
from penlight.engine.play.agents import Agent
from penlight.engine.play.selfplay import self_play
from penlight.engine.play.table import Deals, Played, play
from penlight.engine.threads import in_order

SIDE_BY_SIDE = 256


@dataclass(frozen=True)
class Profile:
    seconds: float
    sims: int
    chosen_steps: int
    automatic_steps: int
    parts: list[dict]
    """For each part: `part`, `seconds`, `share`, `calls` and `microseconds_per_call`."""

    def summary(self) -> dict:
        return {
            "seconds": self.seconds,
            "sims_per_s": self.sims / self.seconds,
            "chosen_steps": self.chosen_steps,
            "automatic_steps": self.automatic_steps,
            "shares": {row["part"]: row["share"] for row in self.parts},
        }


def profile(game: Game | Environment, agent: Agent, games: int, seed: int = 0) -> Profile:
    """Time self-play on one thread. Every tick of the processor's clock is charged to exactly one part."""
    self_play(game, agent, seed, [games])
    clock = new_clock(running=True)
    start = time.perf_counter()
    mark(clock, Part.OTHER.value, 0)
    played = Played.join([self_play(game, agent, seed, numbers, clock)[1] for numbers in _batches(games)])
    mark(clock, Part.OTHER.value, 0)
    seconds = time.perf_counter() - start
    shares = clock["ticks"][0] / clock["ticks"].sum()
    parts = [
        {
            "part": part.name.lower().replace("_", " "),
            "seconds": share * seconds,
            "share": share,
            "calls": calls,
            "microseconds_per_call": 1e6 * share * seconds / max(1, calls),
        }
        for part, share, calls in zip(Part, shares.tolist(), clock["calls"][0].tolist(), strict=True)
    ]
    chosen, automatic = int(played.chosen_steps.sum()), int(played.automatic_steps.sum())
    return Profile(seconds, int(played.sims.sum()), chosen, automatic, parts)


def _batches(games: int) -> list[range]:
    return [range(start, min(games, start + SIDE_BY_SIDE)) for start in range(0, games, SIDE_BY_SIDE)]


def _rates(work: Callable[[range], dict[str, np.ndarray]], games: int, threads: int) -> dict[str, float]:
    work(range(games, games + 1))
    start = time.perf_counter()
    counts = list(in_order(work, _batches(games), threads))
    seconds = time.perf_counter() - start
    rates = {
        f"{unit}_per_s": float(sum(count[unit].sum() for count in counts)) / seconds for unit in counts[0]
    }
    return rates | {"games_per_s": games / seconds, "games": games, "seconds": seconds}


def _counts(played: Played) -> dict[str, np.ndarray]:
    return {"sims": played.sims, "steps": played.chosen_steps, "turns": played.turns}


def bench_engine(game: Game, games: int = 40_000, seed: int = 0, threads: int = 1) -> dict[str, float]:
    """Time uniformly random games, dealing included."""

    def work(numbers: range) -> dict[str, np.ndarray]:
        indices = np.array(numbers)
        batch = Batch.start(game, indices + (seed % 2**31 << 32), indices % game.setups, threads=1)
        return {"steps": batch.play_out(), "turns": batch.states["turn"]}

    return _rates(work, games, threads)


def bench_search(
    game: Game, agent: Agent, games: int = 16, seed: int = 0, threads: int = 1
) -> dict[str, float]:
    """Time one agent's decisions over whole games against itself, recording nothing."""

    def work(numbers: range) -> dict[str, np.ndarray]:
        seating = np.zeros((len(numbers), 2), np.int64)
        return _counts(play(game, [agent], Deals.numbered(game, seed, numbers), seating))

    return _rates(work, games, threads)


def bench_selfplay(
    game: Game | Environment, agent: Agent, games: int = 512, seed: int = 0, threads: int = 1
) -> dict[str, float]:
    """Time whole self-play: dealing, search, network, and the recording of training examples."""
    return _rates(lambda numbers: _counts(self_play(game, agent, seed, numbers)[1]), games, threads)
