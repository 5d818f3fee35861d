"""All that Penlight knows of Numba's insides.

Jitted code comes in two kinds. An `inner` function is called by other jitted code only, on the CPU or
on a GPU, so it may not allocate, recurse or copy slices. An `entry` is called from Python: it releases
the GIL and is cached on disk. A `kernel` does the work of one index of a batch, on either
processor. A `generic` function has one implementation per record type.
"""

from penlight.engine.jit.functions import (
    Array,
    Kernel,
    Record,
    entry,
    extended,
    generic,
    implements,
    inner,
    kernel,
    overridable,
    record,
)
from penlight.engine.jit.intrinsics import clear_record, copy_record, count, highest, lowest, on_stack, ticks

__all__ = [
    "Array",
    "Kernel",
    "Record",
    "clear_record",
    "copy_record",
    "count",
    "entry",
    "extended",
    "generic",
    "highest",
    "implements",
    "inner",
    "kernel",
    "lowest",
    "on_stack",
    "overridable",
    "record",
    "ticks",
]
