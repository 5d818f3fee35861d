"""SplitMix64 (Steele, Lea and Flood, 2014): a random stream that is one int64 field, `rng`, of a record."""

import hashlib
import math

import numpy as np

from penlight.engine.bits import nth_member, pop
from penlight.engine.jit import Array, Record, count, inner

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


def derive_seed(*path: int | str) -> int:
    """Return the seed named by a path such as (seed, "selfplay", generation, game number)."""
    name = "/".join(map(str, path)).encode()
    return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest(), "little", signed=True)


@inner
def mix(seed: int, value: int) -> int:
    """Hash two numbers into an unrelated third."""
    z = np.uint64(seed) + (np.uint64(value) + np.uint64(1)) * _GOLDEN
    z = (z ^ (z >> np.uint64(30))) * _FIRST
    z = (z ^ (z >> np.uint64(27))) * _SECOND
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@inner
def _next_32_bits(holder: Record) -> int:
    holder.rng = np.int64(np.uint64(holder.rng) + _GOLDEN)
    return mix(holder.rng, 0) & 0xFFFFFFFF


@inner
def random_below(holder: Record, limit: int) -> int:
    return (_next_32_bits(holder) * limit) >> 32


@inner
def random_unit(holder: Record) -> float:
    """Draw uniformly from the open interval (0, 1)."""
    return (_next_32_bits(holder) + 0.5) / 2**32


@inner
def random_member(holder: Record, mask: int) -> int:
    return nth_member(mask, random_below(holder, count(mask)))


@inner
def random_subset(holder: Record, mask: int, size: int) -> int:
    subset = 0
    for _ in range(size):
        subset |= 1 << random_member(holder, mask & ~subset)
    return subset


@inner
def shuffle_into(holder: Record, mask: int, out: Array, start: int) -> None:
    """Write the members of `mask` to `out`, from `start` on, in random order (inside-out Fisher-Yates)."""
    for placed in range(count(mask)):
        member, mask = pop(mask)
        other = start + random_below(holder, placed + 1)
        out[start + placed] = out[other]
        out[other] = member


@inner
def random_gumbel(holder: Record) -> float:
    return -math.log(-math.log(random_unit(holder)))


@inner
def random_gamma(holder: Record, shape: float) -> float:
    """Draw from Gamma(shape + 1) by Marsaglia and Tsang (2000), then scale down to Gamma(shape)."""
    d = shape + 2 / 3
    while True:
        normal = math.sqrt(-2 * math.log(random_unit(holder))) * math.cos(2 * math.pi * random_unit(holder))
        v = (1 + normal / math.sqrt(9 * d)) ** 3
        if v > 0 and math.log(random_unit(holder)) < normal**2 / 2 + d - d * v + d * math.log(v):
            return d * v * random_unit(holder) ** (1 / shape)
