"""What the board games share. A player's pieces are the bits of an int64, with square (x, y) at x + 8y."""

from typing import Any, ClassVar

import numpy as np

from penlight.engine.errors import InputError
from penlight.engine.games.contract import Status
from penlight.engine.games.names import MAX_HISTORY, history_axes
from penlight.engine.games.simple import SimpleGame, state_record
from penlight.engine.jit import Array, Record, clear_record, inner, record
from penlight.engine.rng import mix

ROW = 8
PLANES = 3
FILES = "abcdefgh"
_MARKS = "xo"


def board_state(max_actions: int) -> np.dtype:
    """`past` holds the latest positions, by turn and in a ring."""
    return state_record(max_actions, pieces=("i8", 2), past=("i8", (MAX_HISTORY, 2)))


def board_rules(**own_fields: Any) -> np.dtype:
    return record(width="i8", height="i8", history="i8", **own_fields)


def squares_mask(squares: Any) -> int:
    """Return the int64 that holds these (x, y)."""
    return int(np.uint64(sum(1 << (x + ROW * y) for x, y in squares)).astype(np.int64))


@inner
def set_out(state: Record, pieces_0: int, pieces_1: int, first: int, seed: int) -> None:
    clear_record(state)
    state.rng, state.to_act, state.first = mix(seed, 0), first, first
    state.pieces[0], state.pieces[1] = pieces_0, pieces_1
    for frame in range(MAX_HISTORY):
        state.past[frame, 0], state.past[frame, 1] = pieces_0, pieces_1


@inner
def end_turn(state: Record, won: bool) -> None:
    if won:
        state.status = Status.WON_BY_0 + state.to_act
    state.turn, state.to_act = state.turn + 1, 1 - state.to_act
    frame = state.turn % MAX_HISTORY
    state.past[frame, 0], state.past[frame, 1] = state.pieces[0], state.pieces[1]


@inner
def write_planes(state: Record, rules: Record, player: int, features: Array) -> None:
    """Write [frame, x, y, plane], oldest first: the player's pieces, the other's, and +1 for player 1 or -1."""
    index = 0
    for age in range(rules.history - 1, -1, -1):
        pieces = state.past[(state.turn - age) % MAX_HISTORY]
        for x in range(rules.width):
            for y in range(rules.height):
                features[index] = (pieces[player] >> (x + ROW * y)) & 1
                features[index + 1] = (pieces[1 - player] >> (x + ROW * y)) & 1
                features[index + 2] = 2 * player - 1
                index += PLANES


@inner
def key_of_pieces(state: Record, rules: Record, view: Record) -> int:
    return mix(mix(mix(state.to_act, 0), state.pieces[0]), state.pieces[1])


class BoardGame(SimpleGame):
    """The setup says who moves first. Player 0's pieces are written x, and player 1's o."""

    setups = 2
    rules_layout: ClassVar[np.dtype]

    def __init__(self, width: int, height: int, history: int) -> None:
        self.width, self.height = width, height
        self.observation_shape = (*history_axes(history), width, height, PLANES)
        self.rules = np.zeros(1, self.rules_layout)
        self.rules["width"], self.rules["height"], self.rules["history"] = width, height, history

    def arrange(self, states: np.ndarray, pieces: list[int], to_act: int) -> None:
        """Set out any position in `states[0]`."""
        raise NotImplementedError

    def describe_move(self, player: int, action: int) -> str:
        raise NotImplementedError

    def describe_action(self, state: np.void, action: int) -> str:
        return self.describe_move(int(state["to_act"]), action)

    def _rows(self, state: np.void) -> list[str]:
        def mark(square: int) -> str:
            return next(
                (m for m, pieces in zip(_MARKS, state["pieces"], strict=True) if pieces >> square & 1), "."
            )

        return ["".join(mark(x + ROW * y) for x in range(self.width)) for y in reversed(range(self.height))]

    def describe_position(self, state: np.void, player: int) -> str:
        lines = [f"{self.height - index} {' '.join(row)}" for index, row in enumerate(self._rows(state))]
        status = Status(state["status"])
        note = f"{_MARKS[state['to_act']]} to move" if status == Status.ONGOING else "drawn"
        if status in (Status.WON_BY_0, Status.WON_BY_1):
            note = f"{_MARKS[status - Status.WON_BY_0]} has won"
        return "\n".join([*lines, f"  {' '.join(FILES[: self.width])}", note])

    def write_fen(self, state: np.void) -> str:
        """Write the rows from the top down, then who is to move."""
        return f"{'/'.join(self._rows(state))} {_MARKS[state['to_act']]}"

    def read_fen(self, text: str) -> np.ndarray:
        """Return an array of one state."""
        board, _, to_act = text.lower().strip().partition(" ")
        rows, to_act = board.split("/")[::-1], to_act.strip()
        fits = [len(row) for row in rows] == [self.width] * self.height and set(board) <= set("xo./")
        if not fits or to_act not in ("x", "o"):
            raise InputError(
                f"{text!r}: expected {self.height} rows of {self.width} of x, o and . joined by /, then x or o to move"
            )
        pieces = [
            squares_mask((x, y) for y, row in enumerate(rows) for x in range(self.width) if row[x] == mark)
            for mark in _MARKS
        ]
        states = np.zeros(1, self.state)
        self.arrange(states, pieces, _MARKS.index(to_act))
        return states
