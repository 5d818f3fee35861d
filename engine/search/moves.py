"""What RAVE and PPA know of each player's moves, wherever they are made: a small hash table."""

import math

from penlight.engine.jit import Array, Record, clear_record, inner, record
from penlight.engine.rng import mix, random_unit
from penlight.engine.search.tree import NONE

TABLE_SIZE = 4096
_PROBES = 64
_MAX_WEIGHT = 300.0  # Its exponential is finite.

MOVE = record(
    key="i8",  # 0 in a free place.
    step="i8",  # When it was last made or, in PPA, offered.
    weight="f8",
    odds="f8",  # exp(weight)
    pending="f8",  # What Adapt will add if its player wins this simulation.
    player="i4",
    next="i4",  # The list of those with something pending.
)


@inner
def find_move(moves: Array, player: int, action: int) -> int:
    """Return the move's place. In a crowded table it may share one."""
    key = 2 * action + player + 1
    place = mix(key, 0) % TABLE_SIZE
    for _ in range(_PROBES):
        move = moves[place]
        if move.key == 0:
            move.key, move.player, move.odds = key, player, 1
        if move.key == key:
            break
        place = (place + 1) % TABLE_SIZE
    return place


@inner
def forget_moves(moves: Array) -> None:
    for place in range(TABLE_SIZE):
        clear_record(moves[place])


@inner
def total_odds(moves: Array, world: Record) -> float:
    total = 0.0
    for index in range(world.action_count):
        total += moves[find_move(moves, world.to_act, world.actions[index])].odds
    return total


@inner
def draw_move(moves: Array, world: Record, total: float) -> int:
    """Draw a legal action by its odds."""
    left = total * random_unit(world)
    for index in range(world.action_count - 1):
        left -= moves[find_move(moves, world.to_act, world.actions[index])].odds
        if left < 0:
            return world.actions[index] + 0
    return world.actions[world.action_count - 1] + 0


@inner
def note_choice(tree: Record, moves: Array, world: Record, chosen: int, total: float) -> None:
    """Work out one step of Adapt. Weights change only after the simulation, so it reads the old ones."""
    for index in range(world.action_count):
        place = find_move(moves, world.to_act, world.actions[index])
        move = moves[place]
        if move.step < tree.first_step:
            move.pending, move.next, tree.pending = 0, tree.pending, place
        move.step = tree.step
        move.pending += (world.actions[index] == chosen) - move.odds / total


@inner
def adapt(tree: Record, moves: Array, winner: int, alpha: float) -> None:
    while tree.pending != NONE:
        move = moves[tree.pending]
        if move.player == winner:
            move.weight = min(_MAX_WEIGHT, max(-_MAX_WEIGHT, move.weight + alpha * move.pending))
            move.odds = math.exp(move.weight)
        tree.pending = move.next
