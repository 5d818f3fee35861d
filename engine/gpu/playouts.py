"""Uniformly random games, a thread for each."""

from collections.abc import Iterator

import torch
from torch import Tensor

from penlight.engine.games.contract import Game
from penlight.engine.games.kernels import play_out_each, reset_each
from penlight.engine.gpu.device import Device
from penlight.engine.gpu.memory import Records


def random_games(
    game: Game, device: Device, games: int, first_seed: int = 0
) -> Iterator[tuple[range, Records, Tensor]]:
    """Yield the numbers, final states and lengths of as many games at a time as fit. Game n has setup n, cycled."""
    rules, width = device.put(game.rules), device.room_for(2 * game.state.itemsize)
    for start in range(0, games, width):
        numbers = range(start, min(games, start + width))
        indices = torch.arange(numbers.start, numbers.stop, device=device.place)
        states, steps = device.allocate(len(numbers), [((), game.state), ((), "i8")])
        device.launch(reset_each, len(numbers), states, rules, indices % game.setups, indices + first_seed)
        device.launch(play_out_each, len(numbers), states, rules, steps)
        yield numbers, states, steps
