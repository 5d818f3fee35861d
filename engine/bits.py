"""Sets of up to 63 small numbers, held as the bits of an int64."""

from penlight.engine.jit import inner, lowest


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


def members(mask: int) -> list[int]:
    """List a set, for code that is not jitted."""
    return [index for index in range(63) if int(mask) >> index & 1]
