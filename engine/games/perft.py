"""Counting move sequences, to check a game's rules against published numbers."""

import numpy as np

from penlight.engine.errors import InputError
from penlight.engine.games.contract import Game, apply
from penlight.engine.games.position import Position
from penlight.engine.jit import Array, copy_record, entry

MAX_DEPTH = 64


@entry
def _count_below(stack: Array, rules: Array, tried: Array) -> int:
    total = ply = 0
    while ply >= 0:
        state = stack[ply]
        if ply == len(stack) - 1:
            total, ply = total + state.action_count, ply - 1
        elif tried[ply] == state.action_count:
            ply -= 1
        else:
            copy_record(stack[ply + 1], state)
            apply(stack[ply + 1], rules[0], state.actions[tried[ply]])
            tried[ply], tried[ply + 1], ply = tried[ply] + 1, 0, ply + 1
    return total


def perft(game: Game, depth: int, seed: int = 0) -> int:
    """Count the sequences of exactly `depth` actions from the start."""
    if not 0 <= depth <= MAX_DEPTH:
        raise InputError(f"the depth is a number from 0 to {MAX_DEPTH}, not {depth}")
    if depth == 0:
        return 1
    stack, position = np.zeros(depth, game.state), Position.start(game, seed)
    total = 0
    for action in position.legal_actions():  # One at a time, so that Ctrl-C is heard.
        child = position.copy()
        child.step(action)
        stack[:1] = child.states
        total += _count_below(stack[:-1], game.rules, np.zeros(depth, np.int64)) if depth > 1 else 1
    return total
