"""Nim with one heap: take 1 to 3 stones, and whoever takes the last one wins."""

import numpy as np

from penlight.engine.games import contract
from penlight.engine.games.contract import Status
from penlight.engine.games.simple import SimpleGame, nothing_hidden, show_actions, state_record
from penlight.engine.jit import Record, clear_record, implements, inner

STONES, MOST = 15, 3
STATE = state_record(max_actions=MOST, stones="i8")

implements(contract.resample, STATE)(nothing_hidden)


@inner
def offer_actions(state: Record) -> None:
    state.action_count = min(MOST, state.stones)
    for action in range(state.action_count):
        state.actions[action] = action  # Action 0 takes one stone.


@implements(contract.reset, STATE)
def reset(state: Record, rules: Record, setup: int, seed: int) -> None:
    clear_record(state)
    state.rng, state.stones = seed, STONES
    offer_actions(state)


@implements(contract.apply, STATE)
def apply(state: Record, rules: Record, action: int) -> None:
    state.stones -= action + 1
    if state.stones == 0:
        state.status = Status.WON_BY_0 + state.to_act
    state.to_act, state.turn = 1 - state.to_act, state.turn + 1
    offer_actions(state)


@implements(contract.observe, STATE)
def observe(state: Record, rules: Record, player: int, view: Record) -> None:
    for stones in range(STONES + 1):
        view.features[stones] = stones == state.stones
    show_actions(state, player, view)


class Nim(SimpleGame):
    name, state = "nim", STATE
    observation_shape, action_space = (STONES + 1,), MOST
    opening_moves = 2

    def describe_position(self, state: np.void, player: int) -> str:
        return f"{state['stones']} stones"


GAME = Nim()
