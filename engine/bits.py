"""Sets of up to 63 small numbers, held as the bits of an int64."""

import numpy as np

from penlight.engine.jit import count, inner, lowest


@inner
def has(mask: int, index: int) -> bool:
    return (mask >> index) & 1 != 0


@inner
def pop(mask: int) -> tuple[int, int]:
    """Return the lowest member and the rest of the set."""
    return lowest(mask), mask & (mask - 1)


@inner
def below(index: int) -> int:
    """Return the set of 0 to `index` - 1."""
    return (1 << index) - 1


@inner
def nth_member(mask: int, n: int) -> int:
    """Return the member with n smaller ones. Halving has no branch for a random n to mispredict."""
    start = 0
    for size in (32, 16, 8, 4, 2, 1):
        lower = count((mask >> start) & below(size))
        beyond = -np.int64(n >= lower)
        start, n = start + (size & beyond), n - (lower & beyond)  # type: ignore[assignment]
    return start


def members(mask: int) -> list[int]:
    """List a set, for code that is not jitted."""
    return [index for index in range(63) if int(mask) >> index & 1]
