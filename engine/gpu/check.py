"""The full comparison of a device with the CPU, and its speed by batch size."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from penlight.engine.cards.random_decks import random_decks
from penlight.engine.cards.sources import load_cards
from penlight.engine.errors import InputError, ParityError
from penlight.engine.games.contract import Game
from penlight.engine.games.loveca import Loveca, load_game
from penlight.engine.games.names import LOVECA, make_game
from penlight.engine.gpu.device import Device, open_device
from penlight.engine.gpu.parity import compare_random_games, compare_steps
from penlight.engine.gpu.playouts import random_games
from penlight.engine.gpu.table import DeviceTable
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.play.agents import Agent
from penlight.engine.play.table import Deals, play

_BATCHES = [4**power for power in range(4, 11)]
_NETWORK = {"embedding": 32, "width": 256, "depth": 3}
_SEARCHED_GAMES = 64
_SAME_SEARCHES = 0.5
"""The share of whole games that has to be the same. A rounding can tip one choice of hundreds, and so the game."""


def checked_game(name: str | None, cards: Sequence[Path], decks: Sequence[Path]) -> Game:
    if name and name != LOVECA:
        if not isinstance(game := make_game(name), Game):
            raise InputError(f"{game.name} is not one of Penlight's own games")
        return game
    if decks or not cards:
        return load_game(cards, decks)
    pool = load_cards(*cards)
    return Loveca(pool, random_decks(pool, seed=0, count=32))


def check(game: Game, device_name: str, games: int, seconds: float, out: TextIO) -> dict[str, Any]:
    deadline, device, say = (
        time.monotonic() + seconds,
        open_device(device_name),
        partial(print, file=out, flush=True),
    )
    say(f"{game.name} on {device.name}")
    compare_random_games(game, device, games)
    compare_steps(game, device, min(games, 1024))
    say(f"{games:,} random games end in the CPU's very bytes; steps, sampled worlds and views agree")
    same = _compare_searches(game, device)
    say(f"{same:.0%} of {_SEARCHED_GAMES} games between searches are the CPU's, move for move")
    facts: dict[str, Any] = {"device": device.name, "identical_games": games, "same_searched_games": same}

    def steps(count: int) -> int:
        return sum(int(lengths.sum()) for _, _, lengths in random_games(game, device, count))

    agent = Agent.parse("gumbel:model=untrained,sims=16,gumbel_noise=1")
    table = DeviceTable(game, [agent], device, [Checkpoint.fresh(game, 0, **_NETWORK).network])

    def sims(count: int) -> int:
        return int(table.play(Deals.numbered(game, 0, range(count))).lines["sims"].sum())

    sims(1)  # Compiles.
    for unit, work, most, share in (("steps", steps, _BATCHES[-1], 0.25), ("sims", sims, table.capacity, 1)):
        facts[f"{unit}_per_s"] = rates = {}
        for count, rate in _rates(work, most, share * (deadline - time.monotonic())):
            rates[count] = rate
            say(f"{count:>9,} games: {rate:>14,.0f} {unit}/s")
    return facts


def _compare_searches(game: Game, device: Device) -> float:
    agents, deals = (
        [Agent.parse("gumbel:sims=8,neural_weight=0")],
        Deals.numbered(game, 0, range(_SEARCHED_GAMES)),
    )
    followed = play(game, agents, replace(deals, script=DeviceTable(game, agents, device).play(deals)))
    same = float(np.mean(followed.signatures == play(game, agents, deals).signatures))
    if same < _SAME_SEARCHES:
        raise ParityError(f"{device.name} and the CPU search alike in only {same:.0%} of the games")
    return same


def _rates(work: Callable[[int], int], most: int, seconds: float) -> Iterator[tuple[int, float]]:
    """Time the smallest batch, and each larger one that will end in time even if it gains nothing from its size."""
    deadline = time.monotonic() + seconds
    for count in _BATCHES:
        start = time.monotonic()
        done = work(min(count, most))
        took = time.monotonic() - start
        yield min(count, most), done / took
        if count >= most or time.monotonic() + 5 * took > deadline:
            return
