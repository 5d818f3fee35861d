"""Checking that a device plays exactly as the CPU does."""

import functools
import sys
from typing import Any

import numpy as np

from penlight.engine.devices import CPU
from penlight.engine.envs.environment import Environment
from penlight.engine.errors import ParityError
from penlight.engine.games.contract import Game, Status
from penlight.engine.games.kernels import WAIT, apply_each, observe_each, resample_each
from penlight.engine.games.position import Batch
from penlight.engine.gpu.device import Device, open_device
from penlight.engine.gpu.memory import Records
from penlight.engine.gpu.playouts import random_games

_GAMES_AT_START = 256
_CHECKED_STEPS = 48


@functools.lru_cache(maxsize=1)
def checked_device(name: str, game: Game | Environment) -> Device:
    """Open a device. A GPU has to pass a short comparison with the CPU first."""
    device = open_device(name)
    if device.name != CPU and isinstance(game, Game):
        print(
            f"Checking {device.name} against the CPU. The first time, this compiles for minutes.",
            file=sys.stderr,
        )
        compare_random_games(game, device, _GAMES_AT_START)
        compare_steps(game, device, _GAMES_AT_START)
    return device


def compare_random_games(game: Game, device: Device, games: int) -> None:
    """Seeded random games have to end in the same bytes."""
    for numbers, states, _ in random_games(game, device, games):
        expected = Batch.start(game, np.array(numbers), np.array(numbers) % game.setups)
        expected.play_out()
        _same_bytes(device, "the final state", states, expected.states, numbers.start)


def compare_steps(game: Game, device: Device, games: int) -> None:
    """At each step, so do the state and a resampled world. A feature may be 1 off, since rounding differs."""
    random, rules, numbers = np.random.default_rng(0), device.put(game.rules), np.arange(games)
    batch = Batch.start(game, numbers, numbers % game.setups)
    for step in range(_CHECKED_STEPS):
        states, worlds, views = (
            device.put(batch.states),
            device.put(batch.states),
            device.zeros(games, game.view),
        )
        players = states["to_act"].long()
        expected = Batch(game, batch.states.view(np.uint8).copy().view(game.state))
        expected.resample(batch.states["to_act"], numbers)
        device.launch(resample_each, games, worlds, rules, players, device.put(numbers))
        _same_bytes(device, f"the world resampled at step {step}", worlds, expected.states)

        device.launch(observe_each, games, worlds, rules, players, views)
        seen, wanted = (each.view(np.int8).reshape(games, -1) for each in (views.numpy(), expected.observe()))
        _report(device, f"the view at step {step}", (np.abs(seen.astype(np.int16) - wanted) > 1).any(1))

        codes, counts = batch.legal_actions()
        is_on = batch.states["status"] == Status.ONGOING
        actions = np.where(is_on, codes[numbers, random.integers(counts.clip(1))], WAIT)
        batch.step(actions)
        device.launch(apply_each, games, states, rules, device.put(actions))
        _same_bytes(device, f"the state after step {step}", states, batch.states)


def _same_bytes(device: Device, what: str, found: Records, wanted: np.ndarray, first: int = 0) -> None:
    _report(device, what, (found.raw.cpu().numpy() != wanted[:, None].view(np.uint8)).any(1), first)


def _report(device: Device, what: str, differs: Any, first: int = 0) -> None:
    if differs.any():
        raise ParityError(
            f"{device.name} and the CPU disagree on {what} in {differs.sum()} of {len(differs)} games, "
            f"first in game {first + differs.argmax()}; use the device cpu, and please report this"
        )
