"""A stopwatch that jitted code can read, to time self-play part by part."""

from enum import IntEnum

import numpy as np

from penlight.engine.jit import Array, Record, entry, inner, record, ticks


class Part(IntEnum):
    STATE_ENCODING = 0
    SEARCH = 1
    RESAMPLING = 2
    NETWORK = 3
    POLICY_BUILDING = 4
    NOISE = 5
    ACTION_CHOICE = 6
    GAME_STEPS = 7
    OTHER = 8


CLOCK = record(last="i8", ticks=("i8", len(Part)), calls=("i8", len(Part)), running="?")


def new_clock(running: bool = False) -> np.ndarray:
    clock = np.zeros(1, CLOCK)
    clock["running"] = running
    return clock


@inner
def lap(clock: Record, part: int, calls: int) -> None:
    """Charge the time since the last lap to `part`."""
    if clock.running:
        now = ticks()
        clock.ticks[part] += now - clock.last if clock.last else 0
        clock.calls[part] += calls
        clock.last = now


@entry
def mark(clocks: Array, part: int, calls: int) -> None:
    lap(clocks[0], part, calls)
