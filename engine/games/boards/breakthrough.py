"""Breakthrough. Player 0, Black, starts on rows 1 and 2; a pawn that reaches the far row wins."""

import itertools
import math

import numpy as np

from penlight.engine.bits import has, nth_member, pop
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
from penlight.engine.games.simple import nothing_hidden
from penlight.engine.jit import Array, Record, count, entry, implements, inner, record
from penlight.engine.rng import random_below

SIZES = range(4, 9)
STRAIGHT, LEFT, RIGHT = range(3)
DIRECTIONS = 3
_SIDEWAYS = (0, 1, -1)
"""By direction, for Black. White's steps are the reverse."""
_CONTACTS = 3
"""A square has 0, 1 or 2 pawns of a colour that can capture on it."""

STATE = board_state(max_actions=2 * ROW * DIRECTIONS)
RULES = board_rules(
    home=("i8", 2),
    goal=("i8", 2),
    step=("i8", (2, DIRECTIONS)),
    origins=("i8", (2, DIRECTIONS)),  # The squares from which that step stays on the board.
    first_action=("i2", ROW * ROW),  # By square,
    square=("i2", ROW * ROW),  # and the reverse.
    own_square=("i2", (2, ROW * ROW)),  # Its number as each player sees the board, from their own side.
    guards=("i8", (2, ROW * ROW)),  # Where a player's pawns have to stand to capture on it.
)

implements(contract.resample, STATE)(nothing_hidden)
implements(contract.position_key, STATE)(key_of_pieces)


@inner
def _movers(state: Record, rules: Record, direction: int) -> int:
    """Return the pawns of the player to act that can step this way."""
    own, other = state.pieces[state.to_act], state.pieces[1 - state.to_act]
    blocked = np.uint64(own | other if direction == STRAIGHT else own)
    turn = np.uint64(rules.step[state.to_act, direction] & 63)
    behind_blocked = np.int64((blocked >> turn) | (blocked << (np.uint64(64) - turn)))
    return own & rules.origins[state.to_act, direction] & ~behind_blocked


@inner
def _move(state: Record, rules: Record, origin: int, direction: int) -> None:
    player = state.to_act
    target = 1 << (origin + rules.step[player, direction])
    state.pieces[player] ^= (1 << origin) | target
    state.pieces[1 - player] &= ~target
    end_turn(state, (target & rules.goal[player] != 0) | (state.pieces[1 - player] == 0))


@inner
def _offer_moves(state: Record, rules: Record) -> None:
    """A player with a pawn always has a move: the foremost one can step diagonally."""
    offered = 0
    for direction in range(DIRECTIONS if state.status == Status.ONGOING else 0):
        pawns = _movers(state, rules, direction)
        while pawns:
            origin, pawns = pop(pawns)
            state.actions[offered] = rules.first_action[origin] + direction
            offered += 1
    state.action_count = offered


@implements(contract.reset, STATE)
def reset(state: Record, rules: Record, setup: int, seed: int) -> None:
    set_out(state, rules.home[0], rules.home[1], setup, seed)
    _offer_moves(state, rules)


@implements(contract.apply, STATE)
def apply(state: Record, rules: Record, action: int) -> None:
    _move(state, rules, rules.square[action // DIRECTIONS], action % DIRECTIONS)
    _offer_moves(state, rules)


@implements(contract.play_out, STATE)
def play_out(state: Record, rules: Record) -> int:
    """Draw each move from the sets of movers, with no list."""
    start = state.turn + 0
    while state.status == Status.ONGOING:
        straight, left = _movers(state, rules, STRAIGHT), _movers(state, rules, LEFT)
        right = _movers(state, rules, RIGHT)
        first_left, first_right = count(straight), count(straight) + count(left)
        drawn = random_below(state, first_right + count(right))
        is_left, is_right = drawn >= first_left, drawn >= first_right
        pawns = right if is_right else left if is_left else straight
        passed = first_right if is_right else first_left if is_left else 0
        _move(state, rules, nth_member(pawns, drawn - passed), is_left + is_right)
    state.action_count = 0
    return state.turn - start


@inner
def _guards(state: Record, rules: Record, player: int, square: int) -> int:
    return count(state.pieces[player] & rules.guards[player, square])


@inner
def _pawn_item(rules: Record, owner: int, square: int, defenders: int, attackers: int) -> int:
    return 1 + (rules.own_square[owner, square] * _CONTACTS + defenders) * _CONTACTS + attackers


@implements(contract.observe, STATE)
def observe(state: Record, rules: Record, player: int, view: Record) -> None:
    """Beside the planes, each pawn is an item. A move's item is its pawn as it will then stand."""
    write_planes(state, rules, player, view.features)
    view.item_count = 0
    for owner in range(2):
        pawns = state.pieces[owner]
        while pawns:
            square, pawns = pop(pawns)
            defenders, attackers = (
                _guards(state, rules, owner, square),
                _guards(state, rules, 1 - owner, square),
            )
            view.items[view.item_count] = _pawn_item(rules, owner, square, defenders, attackers)
            view.bags[view.item_count] = owner != player
            view.item_count += 1
    view.action_count = state.action_count if player == state.to_act else 0
    for index in range(view.action_count):
        origin, direction = (
            rules.square[state.actions[index] // DIRECTIONS],
            state.actions[index] % DIRECTIONS,
        )
        target, row = origin + rules.step[player, direction], view.named_actions[index]
        defenders = _guards(state, rules, player, target) - (direction != STRAIGHT)
        attackers = _guards(state, rules, 1 - player, target)
        view.action_items[index] = _pawn_item(rules, player, target, defenders, attackers)
        row.left, row.right = direction == LEFT, direction == RIGHT
        row.captures = has(state.pieces[1 - player], target)
        row.defenders, row.attackers = (
            _guards(state, rules, player, origin),
            _guards(state, rules, 1 - player, origin),
        )


@inner
def _rank(rules: Record, owner: int, square: int) -> int:
    return rules.own_square[owner, square] // rules.width


@implements(contract.rate_actions, STATE)
def rate_actions(state: Record, rules: Record, ratings: Array) -> None:
    """Win; else capture, the nearer home the better; else advance where the pawn is safe, from the front."""
    player = state.to_act
    for index in range(state.action_count):
        origin, direction = (
            rules.square[state.actions[index] // DIRECTIONS],
            state.actions[index] % DIRECTIONS,
        )
        target = origin + rules.step[player, direction]
        cover = _guards(state, rules, player, target) - (direction != STRAIGHT)
        is_safe = cover >= _guards(state, rules, 1 - player, target)
        captures = has(state.pieces[1 - player], target) * (2 + _rank(rules, 1 - player, target))
        ratings[index] = (
            1000 * has(rules.goal[player], target)
            + 20 * captures
            + 10 * is_safe
            + _rank(rules, player, origin)
        )


@implements(contract.estimate, STATE)
def estimate(state: Record, rules: Record) -> float:
    return math.tanh(0.3 * (count(state.pieces[state.to_act]) - count(state.pieces[1 - state.to_act])))


@entry
def _arrange(states: Array, rules: Array, black: int, white: int, to_act: int) -> None:
    state = states[0]
    set_out(state, black, white, to_act, 0)
    for player in range(2):
        if state.pieces[player] & rules[0].goal[player] or not state.pieces[1 - player]:
            state.status = Status.WON_BY_0 + player
    _offer_moves(state, rules[0])


class Breakthrough(BoardGame):
    """An action's code indexes an array [x, y, direction] by the pawn's origin."""

    state, rules_layout = STATE, RULES
    action_layout = record(left="i1", right="i1", captures="i1", defenders="i1", attackers="i1")
    bags = ("own", "other")
    max_items = 4 * ROW

    def __init__(self, size: int = 8, history: int = 1) -> None:
        if size not in SIZES:
            raise InputError(f"Breakthrough has a side of {SIZES[0]} to {SIZES[-1]}, not {size}")
        super().__init__(size, size, history)
        self.name, self.action_space = f"breakthrough-{size}", size * size * DIRECTIONS
        self.opening_moves = 4 if size > 4 else 2  # On the smallest board, the third move can win.
        rules, board = self.rules[0], list(itertools.product(range(size), repeat=2))
        for number, (x, y) in enumerate(board):
            rules["first_action"][x + ROW * y], rules["square"][number] = number * DIRECTIONS, x + ROW * y
        for player, forward in enumerate((1, -1)):
            ranks = range(size)[::forward]
            rules["home"][player] = squares_mask((x, y) for x, y in board if y in ranks[:2])
            rules["goal"][player] = squares_mask((x, y) for x, y in board if y == ranks[-1])
            for direction, sideways in enumerate(_SIDEWAYS):
                rules["step"][player, direction] = forward * (ROW + sideways)
                origins = ((x, y) for x, y in board if (x + forward * sideways, y + forward) in board)
                rules["origins"][player, direction] = squares_mask(origins)
            for x, y in board:
                rules["own_square"][player, x + ROW * y] = ranks[x] + size * ranks[y]
                rules["guards"][player, x + ROW * y] = squares_mask(
                    {(x - 1, y - forward), (x + 1, y - forward)} & {*board}
                )

    def item_features(self) -> tuple[list[str], np.ndarray]:
        sizes = {"rank": self.height, "file": self.width, "defenders": _CONTACTS, "attackers": _CONTACTS}
        values = np.indices(list(sizes.values())).reshape(len(sizes), -1)
        columns = dict(zip(sizes, values, strict=True)) | {"square": values[0] * self.width + values[1]}
        names = [f"{name}.{value}" for name, column in columns.items() for value in range(column.max() + 1)]
        return names, np.hstack([np.eye(column.max() + 1)[column] for column in columns.values()])

    def arrange(self, states: np.ndarray, pieces: list[int], to_act: int) -> None:
        if not any(pieces) or max((mask % 2**64).bit_count() for mask in pieces) > 2 * self.width:
            raise InputError(f"a side has up to {2 * self.width} pawns, and one has at least 1")
        _arrange(states, self.rules, pieces[0], pieces[1], to_act)

    def describe_move(self, player: int, action: int) -> str:
        origin = int(self.rules["square"][0, action // DIRECTIONS])
        target = origin + int(self.rules["step"][0, player, action % DIRECTIONS])
        return "".join(f"{FILES[square % ROW]}{square // ROW + 1}" for square in (origin, target))
