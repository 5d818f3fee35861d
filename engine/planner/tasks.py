"""The tasks, their levels and the moves of a plan."""

from enum import IntEnum

from penlight.engine.games.names import MINIHACK
from penlight.engine.rng import derive_seed

MAX_STEPS = 500
SET_ASIDE = 1_000_000
"""Levels below this number are for `planner eval` alone."""


class Move(IntEnum):
    """By NetHack's names for them."""

    N = 0
    E = 1
    S = 2
    W = 3
    NE = 4
    SE = 5
    SW = 6
    NW = 7
    OPEN = 8
    KICK = 9
    SEARCH = 10
    EAT = 11


CARDINALS, COMPASS = 4, 8
STEPS = (-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)
"""Rows and columns, for each compass move."""
MASK = len(Move)
PAD = MASK + 1


class MiniHack:
    """Stands where the pipeline and model files name a game."""

    name = MINIHACK


def drawn_level(*path: int | str) -> int:
    """Return a level to train or to choose a champion on."""
    return SET_ASIDE + derive_seed(*path) % 2**62
