"""The teacher: breadth-first search over the chart. It sees no more than the planner does."""

import numpy as np

from penlight.engine.jit import Array, Record, entry, inner, record
from penlight.engine.planner.chart import (
    COLUMNS,
    ROWS,
    SEARCHES_IN_A_ROUND,
    Tile,
    is_inside,
    is_solid,
    tile_at,
)
from penlight.engine.planner.tasks import CARDINALS, STEPS, Move

# Goals are ranked by the steps to them, plus these.
_STAIRS, _FRONTIER, _HIDDEN, _NEVER = 0, 10_000, 20_000, 1_000_000
_NO_DEAD_END = 45
_EACH_ROUND = 30
_PLACE = record(row="i8", column="i8", steps="i8", first_move="i8")


def oracle_move(chart: np.ndarray) -> int:
    """Make for the stairs, else for the nearest unknown tile, else for where a passage may be hidden."""
    return _choose(chart, np.empty(ROWS * COLUMNS, _PLACE), np.zeros((ROWS, COLUMNS), bool))


@entry
def _choose(charts: Array, places: Array, is_reached: Array) -> int:
    chart, least, move = charts[0], _NEVER, Move.N.value
    for index in range(_reach(chart, places, is_reached)):
        cost = places[index].steps + _cost_of_goal(chart, places[index].row, places[index].column)
        if cost < least:
            least, move = cost, places[index].first_move
    if move < CARDINALS and not chart.is_asked:
        ahead = tile_at(chart, chart.row + STEPS[move][0], chart.column + STEPS[move][1])
        return Move.KICK.value if ahead == Tile.LOCKED_DOOR else move
    return move


@inner
def _reach(chart: Record, places: Array, is_reached: Array) -> int:
    """List the places that the player can walk to, the nearest first, and return their number."""
    _put(places[0], is_reached, chart.row, chart.column, 0, Move.SEARCH.value)
    found = 1
    for index in range(len(places)):
        if index == found:
            break
        place = places[index]
        for direction in range(CARDINALS):
            row, column = place.row + STEPS[direction][0], place.column + STEPS[direction][1]
            if _is_open(tile_at(chart, row, column)) and not is_reached[row, column]:
                first_move = place.first_move if place.steps else direction
                _put(places[found], is_reached, row, column, place.steps + 1, first_move)
                found += 1
    return found


@inner
def _put(place: Record, is_reached: Array, row: int, column: int, steps: int, first_move: int) -> None:
    place.row, place.column, place.steps, place.first_move = row, column, steps, first_move
    is_reached[row, column] = True


@inner
def _is_open(tile: int) -> bool:
    return not (tile == Tile.UNKNOWN or is_solid(tile))


@inner
def _cost_of_goal(chart: Record, row: int, column: int) -> int:
    if chart.tiles[row, column] == Tile.STAIRS:
        return _STAIRS
    exits = 0
    for down, right in STEPS[:CARDINALS]:
        beside = tile_at(chart, row + down, column + right)
        if beside == Tile.UNKNOWN:
            return _FRONTIER
        exits += _is_open(beside)
    return _cost_of_searching(chart, row, column, exits <= 1) if chart.has_tools else _NEVER


@inner
def _cost_of_searching(chart: Record, row: int, column: int, is_dead_end: bool) -> int:
    """A passage may hide at a dead end, or less often in a wall with unknown land behind it."""
    cost = _NEVER
    for down, right in STEPS[:CARDINALS]:
        y, x = row + down, column + right
        beside, behind = tile_at(chart, y, x), tile_at(chart, row + 2 * down, column + 2 * right)
        may_hide = is_solid(beside) if is_dead_end else beside == Tile.WALL and behind == Tile.UNKNOWN
        if may_hide and is_inside(y, x):
            rounds = chart.searches[y, x] // SEARCHES_IN_A_ROUND
            cost = min(cost, _HIDDEN + _EACH_ROUND * rounds + _NO_DEAD_END * (not is_dead_end))
    return cost
