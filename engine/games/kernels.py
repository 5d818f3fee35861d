"""The game contract, applied to arrays of states, on the CPU or on a GPU."""

from penlight.engine.games.contract import apply, observe, play_out, resample, reset
from penlight.engine.jit import Array, Record, entry, inner, kernel

WAIT = -1
"""In place of an action: leave this game as it is."""


@inner
def is_offered(state: Record, action: int) -> bool:
    offered = False
    for index in range(state.action_count):
        offered |= state.actions[index] == action
    return offered


@entry
def first_illegal(states: Array, actions: Array) -> int:
    """Return the index of the first action that its game does not offer, or -1."""
    for index in range(len(states)):
        if actions[index] != WAIT and not is_offered(states[index], actions[index]):
            return index
    return -1


@kernel
def reset_each(index: int, states: Array, rules: Array, setups: Array, seeds: Array) -> None:
    reset(states[index], rules[0], setups[index], seeds[index])


@kernel
def apply_each(index: int, states: Array, rules: Array, actions: Array) -> None:
    if actions[index] != WAIT:
        apply(states[index], rules[0], actions[index])


@kernel
def observe_each(index: int, states: Array, rules: Array, players: Array, views: Array) -> None:
    observe(states[index], rules[0], players[index], views[index])


@kernel
def resample_each(index: int, states: Array, rules: Array, players: Array, seeds: Array) -> None:
    resample(states[index], rules[0], players[index], seeds[index])


@kernel
def play_out_each(index: int, states: Array, rules: Array, steps: Array) -> None:
    steps[index] = play_out(states[index], rules[0])
