"""The game contract, applied to arrays of states. These are the calls that cross from Python."""

from penlight.engine.games.contract import apply, observe, play_out, resample, reset
from penlight.engine.jit import Array, entry

WAIT = -1
"""In place of an action: leave this game as it is."""


@entry
def reset_all(states: Array, rules: Array, setups: Array, seeds: Array) -> None:
    for index in range(len(states)):
        reset(states[index], rules[0], setups[index], seeds[index])


@entry
def first_illegal(states: Array, actions: Array) -> int:
    """Return the index of the first action that its game does not offer, or -1."""
    for index in range(len(states)):
        state, legal = states[index], actions[index] == WAIT
        for offered in range(state.action_count):
            legal |= state.actions[offered] == actions[index]
        if not legal:
            return index
    return -1


@entry
def apply_all(states: Array, rules: Array, actions: Array) -> None:
    for index in range(len(states)):
        if actions[index] != WAIT:
            apply(states[index], rules[0], actions[index])


@entry
def observe_all(states: Array, rules: Array, players: Array, views: Array) -> None:
    for index in range(len(states)):
        observe(states[index], rules[0], players[index], views[index])


@entry
def resample_all(states: Array, rules: Array, players: Array, seeds: Array) -> None:
    for index in range(len(states)):
        resample(states[index], rules[0], players[index], seeds[index])


@entry
def play_out_all(states: Array, rules: Array, steps: Array) -> None:
    for index in range(len(states)):
        steps[index] = play_out(states[index], rules[0])
