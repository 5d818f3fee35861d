"""A chart as the network's two inputs: a crop around the player, and a map.

The view `glyphs` is the published one: the screen as it is. The view `tiles` is centred on the player, and shows
kinds of tile and the player's own trail. It has few symbols, so it is learnt quickly and carries over to new tasks.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from penlight.engine.jit import Array, Record, entry, inner
from penlight.engine.nets.card import PlannerCard
from penlight.engine.planner.chart import (
    SEARCHES_IN_A_ROUND,
    STAIRS_GLYPH,
    Tile,
    is_inside,
    is_solid,
)
from penlight.engine.planner.tasks import CARDINALS, PAD, STEPS

_MOST_APART = 3


class Mark(IntEnum):
    """The symbols of the view `tiles`, after those of `Tile`."""

    PLAYER = len(Tile)
    PLAYER_WITH_TOOLS = PLAYER + 1
    PLAYER_ASKED = PLAYER + 2
    SEARCHED = PLAYER + 3
    TRODDEN = SEARCHED + 1 + _MOST_APART
    """Plus how much more often than the player's own tile, so that a long walk looks like a short one."""


def stairs_symbol(card: PlannerCard) -> int:
    return Tile.STAIRS if card.is_centred else STAIRS_GLYPH


def views_of(charts: Sequence[np.ndarray], card: PlannerCard) -> tuple[np.ndarray, np.ndarray]:
    """Return crops [B, crop, crop] and maps [B, rows, columns]."""
    crops: np.ndarray = np.empty((len(charts), card.crop, card.crop), card.symbol_type)
    maps: np.ndarray = np.empty((len(charts), *card.map_shape), card.symbol_type)
    for chart, crop, whole in zip(charts, crops, maps, strict=True):
        _draw_around(chart, crop, card.is_centred)
        if card.is_centred:
            _draw_around(chart, whole, True)
        else:
            whole[:] = chart["glyphs"][0]
    return crops, maps


@entry
def _draw_around(charts: Array, out: Array, as_tiles: bool) -> None:
    chart = charts[0]
    for y, x in np.ndindex(out.shape):
        row, column = chart.row + y - out.shape[0] // 2, chart.column + x - out.shape[1] // 2
        if as_tiles:
            out[y, x] = _symbol(chart, row, column)
        else:
            out[y, x] = chart.glyphs[row, column] if is_inside(row, column) else PAD


@inner
def _symbol(chart: Record, row: int, column: int) -> int:
    if not is_inside(row, column):
        return Tile.UNKNOWN.value
    if (row, column) == (chart.row, chart.column):
        return Mark.PLAYER_ASKED.value if chart.is_asked else Mark.PLAYER.value + chart.has_tools
    tile, tries = chart.tiles[row, column], chart.tries[row, column]
    if tile == Tile.FLOOR and tries:
        more = tries - chart.tries[chart.row, chart.column]
        return Mark.TRODDEN.value + max(-_MOST_APART, min(_MOST_APART, more))
    is_searched = is_solid(tile) and chart.searches[row, column] >= SEARCHES_IN_A_ROUND
    return Mark.SEARCHED.value if is_searched else tile


def blocked_moves(chart: np.ndarray) -> list[bool]:
    """Say for each cardinal move whether a wall or a hazard is in its way."""
    around = np.empty((3, 3), np.int8)
    _draw_around(chart, around, True)
    return [around[1 + y, 1 + x] in (Tile.ROCK, Tile.WALL, Mark.SEARCHED) for y, x in STEPS[:CARDINALS]]
