"""What a player knows of a level: the tiles it has seen, and where it has walked and searched."""

from enum import IntEnum

import numpy as np

from penlight.engine.jit import Array, Record, entry, inner, record
from penlight.engine.nets.card import GLYPHS, SCREEN
from penlight.engine.planner.tasks import COMPASS, STEPS, Move

ROWS, COLUMNS = SCREEN
STAIRS_GLYPH = 2383
SEARCHES_IN_A_ROUND = 8
"""One search finds a hidden door with a chance of 1 in 7."""
_PUSHES = 3


class Tile(IntEnum):
    UNKNOWN = 0
    ROCK = 1
    WALL = 2
    FLOOR = 3
    DOOR = 4
    LOCKED_DOOR = 5
    BOULDER = 6
    STAIRS = 7


def _tiles_by_glyph() -> np.ndarray:
    """Monsters and items count as floor, and so do open doors, though they are drawn like walls."""
    tiles = np.full(GLYPHS, Tile.FLOOR, np.int8)
    tiles[2359] = Tile.UNKNOWN
    tiles[2360:2371] = Tile.WALL
    tiles[[2376, 2377, 2391, 2393, 2400]] = Tile.WALL  # bars, a tree, water and lava
    tiles[[2374, 2375]] = Tile.DOOR
    tiles[2353] = Tile.BOULDER
    tiles[STAIRS_GLYPH] = Tile.STAIRS
    return tiles


_TILES = _tiles_by_glyph()

CHART = record(
    glyphs=("i2", SCREEN),
    tiles=("i1", SCREEN),
    tries=("i2", SCREEN),  # moves towards each tile, whether or not they arrived
    searches=("i2", SCREEN),
    row="i8",
    column="i8",
    is_asked="?",  # for the direction of a kick
    has_tools="?",  # the task allows kicking and searching
)


@inner
def is_inside(row: int, column: int) -> bool:
    return 0 <= row < ROWS and 0 <= column < COLUMNS


@inner
def tile_at(chart: Record, row: int, column: int) -> int:
    return chart.tiles[row, column] if is_inside(row, column) else Tile.ROCK.value


@inner
def is_solid(tile: int) -> bool:
    return tile == Tile.ROCK or tile == Tile.WALL


@entry
def note_move(charts: Array, move: int) -> None:
    chart = charts[0]
    was_asked, chart.is_asked = chart.is_asked, not chart.is_asked and Move.OPEN <= move <= Move.KICK
    for direction in range(COMPASS):
        row, column = chart.row + STEPS[direction][0], chart.column + STEPS[direction][1]
        if is_inside(row, column) and not was_asked:
            chart.tries[row, column] += move == direction
            chart.searches[row, column] += move == Move.SEARCH


@entry
def note_sight(charts: Array, glyphs: Array, own_row: int, own_column: int) -> None:
    chart = charts[0]
    chart.row, chart.column = own_row, own_column
    chart.tries[own_row, own_column] = max(1, chart.tries[own_row, own_column])
    for row in range(ROWS):
        for column in range(COLUMNS):
            glyph = chart.glyphs[row, column] = glyphs[row, column]
            if _TILES[glyph] != Tile.UNKNOWN:
                chart.tiles[row, column] = _as_tried(chart, _TILES[glyph], chart.tries[row, column])
    for down, right in STEPS:  # Even in the dark, what stays blank beside the player is rock.
        if tile_at(chart, own_row + down, own_column + right) == Tile.UNKNOWN:
            chart.tiles[own_row + down, own_column + right] = Tile.ROCK


@inner
def _as_tried(chart: Record, tile: int, tries: int) -> int:
    """A door or a boulder that does not give way is taken to be stuck."""
    if tries < _PUSHES or not (tile == Tile.DOOR or tile == Tile.BOULDER):
        return tile
    return Tile.LOCKED_DOOR.value if tile == Tile.DOOR and chart.has_tools else Tile.WALL.value
