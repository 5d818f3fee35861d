"""Machine operations that Python has no word for. Each serves the CPU and the GPU alike."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

_WORD = ir.IntType(64)
_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)


@intrinsic
def count(_typing: Any, mask: Any) -> Any:
    """Return the number of set bits."""
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def lowest(_typing: Any, mask: Any) -> Any:
    """Return the index of the lowest set bit, or 64."""
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(args[0], _ZERO_IS_DEFINED)


@intrinsic
def highest(_typing: Any, mask: Any) -> Any:
    """Return the index of the highest set bit, or -1."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.sub(_WORD(63), builder.ctlz(args[0], _ZERO_IS_DEFINED))

    return types.int64(types.int64), emit


@intrinsic
def ticks(_typing: Any) -> Any:
    """Read the processor's own clock."""

    def emit(_context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        on_gpu = builder.module.triple.startswith("nvptx")
        name = "llvm.nvvm.read.ptx.sreg.clock64" if on_gpu else "llvm.readcyclecounter"
        clock = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_WORD, []), name)
        return builder.call(clock, [])

    return types.int64(), emit


@intrinsic
def copy_record(_typing: Any, target: Any, source: Any) -> Any:
    """Copy a record in the widest units that its size allows: on CUDA, assignment goes byte by byte."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        unit, units = _units(target)
        to, from_ = (builder.bitcast(pointer, unit.as_pointer()) for pointer in args)
        with cgutils.for_range(builder, _WORD(units)) as loop:
            builder.store(builder.load(builder.gep(from_, [loop.index])), builder.gep(to, [loop.index]))

    return (types.void(target, source), emit) if target == source else None


@intrinsic
def clear_record(_typing: Any, target: Any) -> Any:
    """Set every field of a record to zero."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        unit, units = _units(target)
        to = builder.bitcast(args[0], unit.as_pointer())
        with cgutils.for_range(builder, _WORD(units)) as loop:
            builder.store(unit(0), builder.gep(to, [loop.index]))

    return types.void(target), emit


@intrinsic(prefer_literal=True)
def on_stack(_typing: Any, length: Any, zero: Any) -> Any:
    """Return a record that lasts until the caller returns. Its `values` are so many unset numbers like `zero`."""
    if not isinstance(length, types.IntegerLiteral):
        return None
    layout = np.dtype(
        [("values", "f8" if isinstance(zero, types.Float) else "i8", length.literal_value)], align=True
    )
    result = numba.from_dtype(layout)

    def emit(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        room = cgutils.alloca_once(builder, _WORD, length.literal_value)
        return builder.bitcast(room, context.get_value_type(result))

    return result(length, zero), emit


def _units(record_type: Any) -> tuple[Any, int]:
    width = record_type.dtype.alignment
    return ir.IntType(8 * width), record_type.size // width
