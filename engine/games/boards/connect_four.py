"""Connect Four, on 7 columns of 6. An action is a column."""

import numpy as np

from penlight.engine.bits import has
from penlight.engine.errors import InputError
from penlight.engine.games import contract
from penlight.engine.games.boards.grid import (
    FILES,
    ROW,
    BoardGame,
    board_rules,
    board_state,
    end_turn,
    key_of_pieces,
    set_out,
    squares_mask,
    write_planes,
)
from penlight.engine.games.contract import Status
from penlight.engine.games.simple import nothing_hidden, show_actions
from penlight.engine.jit import Array, Record, count, entry, implements, inner

WIDTH, HEIGHT = 7, 6
STATE = board_state(max_actions=WIDTH)
_COLUMN = squares_mask((0, y) for y in range(HEIGHT))
_TOP = ROW * (HEIGHT - 1)

implements(contract.resample, STATE)(nothing_hidden)
implements(contract.position_key, STATE)(key_of_pieces)


@inner
def _has_four(pieces: int) -> bool:
    """The eighth column stays empty, so no line wraps round the edge."""
    fours = 0
    for step in (1, ROW - 1, ROW, ROW + 1):
        pairs = pieces & (pieces >> step)
        fours |= pairs & (pairs >> 2 * step)
    return fours != 0


@inner
def _landing(state: Record, column: int) -> int:
    return 1 << (column + ROW * count((state.pieces[0] | state.pieces[1]) & (_COLUMN << column)))


@inner
def _offer_columns(state: Record) -> None:
    offered, taken = 0, state.pieces[0] | state.pieces[1]
    for column in range(WIDTH if state.status == Status.ONGOING else 0):
        state.actions[offered] = column
        offered += not has(taken, _TOP + column)
    state.action_count = offered
    if offered == 0 and state.status == Status.ONGOING:
        state.status = Status.DRAWN


@implements(contract.reset, STATE)
def reset(state: Record, rules: Record, setup: int, seed: int) -> None:
    set_out(state, 0, 0, setup, seed)
    _offer_columns(state)


@implements(contract.apply, STATE)
def apply(state: Record, rules: Record, action: int) -> None:
    state.pieces[state.to_act] |= _landing(state, action)
    end_turn(state, _has_four(state.pieces[state.to_act]))
    _offer_columns(state)


@implements(contract.observe, STATE)
def observe(state: Record, rules: Record, player: int, view: Record) -> None:
    write_planes(state, rules, player, view.features)
    show_actions(state, player, view)


@implements(contract.rate_actions, STATE)
def rate_actions(state: Record, rules: Record, ratings: Array) -> None:
    """Win; else block; else keep to the middle, but not under a square where the other would win."""
    own, other = state.pieces[state.to_act], state.pieces[1 - state.to_act]
    for index in range(state.action_count):
        column = state.actions[index]
        disc = _landing(state, column)
        above = (disc << ROW) & (_COLUMN << column)
        tactics = 100 * _has_four(own | disc) + 10 * _has_four(other | disc) - _has_four(other | above)
        ratings[index] = 10 * tactics - abs(column - WIDTH // 2)


@entry
def _arrange(states: Array, pieces_0: int, pieces_1: int, to_act: int) -> None:
    state = states[0]
    set_out(state, pieces_0, pieces_1, to_act, 0)
    for player in range(2):
        if _has_four(state.pieces[player]):
            state.status = Status.WON_BY_0 + player
    _offer_columns(state)


class ConnectFour(BoardGame):
    name, state, rules_layout = "connect-four", STATE, board_rules()
    action_space = WIDTH
    opening_moves = 5

    def __init__(self, history: int = 1) -> None:
        super().__init__(WIDTH, HEIGHT, history)

    def arrange(self, states: np.ndarray, pieces: list[int], to_act: int) -> None:
        taken = pieces[0] | pieces[1]
        if (taken >> ROW) & ~taken:
            raise InputError("a disc floats above an empty square")
        _arrange(states, pieces[0], pieces[1], to_act)

    def describe_move(self, player: int, action: int) -> str:
        return FILES[action]
