"""Benchmarks, and the profile of self-play. Compilation is done before any clock starts."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from penlight.engine.clock import Part, mark, new_clock
from penlight.engine.devices import CPU, check_device_name
from penlight.engine.envs.environment import Environment
from penlight.engine.games.contract import Game
from penlight.engine.games.position import Batch
from penlight.engine.play.agents import Agent
from penlight.engine.play.selfplay import record_games, self_play
from penlight.engine.play.table import Deals, Played, play, rehearsed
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


def _rates(work: Callable[[int], Iterable[dict[str, Any]]], games: int) -> dict[str, float]:
    """`work` plays so many games, and yields counts for each batch."""
    list(work(1))
    start = time.perf_counter()
    counts = list(work(games))
    seconds = time.perf_counter() - start
    rates = {
        f"{unit}_per_s": float(sum(count[unit].sum() for count in counts)) / seconds for unit in counts[0]
    }
    return rates | {"games_per_s": games / seconds, "games": games, "seconds": seconds}


def bench_engine(
    game: Game, games: int = 40_000, seed: int = 0, threads: int = 1, device: str = CPU
) -> dict[str, float]:
    """Time uniformly random games, dealing included."""
    first_seed = seed % 2**31 << 32

    def on_cpu(numbers: range) -> dict[str, np.ndarray]:
        indices = np.array(numbers)
        batch = Batch.start(game, indices + first_seed, indices % game.setups, threads=1)
        return {"steps": batch.play_out(), "turns": batch.states["turn"]}

    if check_device_name(device) == CPU:
        return _rates(lambda count: in_order(on_cpu, _batches(count), threads), games)
    from penlight.engine.gpu.parity import checked_device
    from penlight.engine.gpu.playouts import random_games

    gpu = checked_device(device, game)

    def on_gpu(count: int) -> Iterable[dict[str, Any]]:
        for _, states, steps in random_games(game, gpu, count, first_seed):
            yield {"steps": steps.cpu(), "turns": states["turn"].cpu()}

    return _rates(on_gpu, games)


def _bench_agent(
    game: Any, agent: Agent, work: Callable[[Deals], Played], games: int, seed: int, threads: int, device: str
) -> dict[str, float]:
    def counts(count: int) -> Iterable[dict[str, Any]]:
        batches = (Deals.numbered(game, seed, numbers) for numbers in _batches(count))
        for played in in_order(work, rehearsed(game, [agent], batches, device), threads):
            yield {"sims": played.sims, "steps": played.chosen_steps, "turns": played.turns}

    return _rates(counts, games)


def bench_search(
    game: Game, agent: Agent, games: int = 16, seed: int = 0, threads: int = 1, device: str = CPU
) -> dict[str, float]:
    """Time one agent's decisions over whole games against itself, recording nothing."""
    return _bench_agent(game, agent, partial(play, game, [agent]), games, seed, threads, device)


def bench_selfplay(
    game: Game | Environment,
    agent: Agent,
    games: int = 512,
    seed: int = 0,
    threads: int = 1,
    device: str = CPU,
) -> dict[str, float]:
    """Time whole self-play: dealing, search, network, and the recording of training examples."""
    return _bench_agent(
        game, agent, lambda deals: record_games(game, agent, deals)[1], games, seed, threads, device
    )
