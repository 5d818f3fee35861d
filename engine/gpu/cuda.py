"""An NVIDIA GPU: the one that torch has as its current device."""

import functools
import hashlib
import math
import re
from collections.abc import Iterator
from typing import Any

import numba
import torch
from cuda import core

from penlight.engine.files import write_whole
from penlight.engine.gpu.device import Device
from penlight.engine.gpu.memory import Records, numpy_type
from penlight.engine.jit import Kernel
from penlight.engine.jit.cache import cache_folder
from penlight.engine.jit.ptx import to_ptx

_BLOCK = 64
"""Threads. Games take unlike times, and a small block frees its registers sooner."""
_MAX_REGISTERS = 128
"""Lets 512 threads share a multiprocessor, for a tenth more spills."""


class Cuda(Device):
    def __init__(self) -> None:
        self.place = torch.device("cuda", torch.cuda.current_device())
        self.name, self._capability = torch.cuda.get_device_name(), torch.cuda.get_device_capability()
        self._device = core.Device(self.place.index)
        self._device.set_current()

    def free_bytes(self) -> int:
        torch.cuda.empty_cache()
        return torch.cuda.mem_get_info()[0]

    def launch(self, kernel: Kernel, count: int, *arguments: Any) -> None:
        if count:
            # On torch's stream, so that kernels and networks keep their order with no waiting.
            stream = core.Stream.from_handle(torch.cuda.current_stream().cuda_stream)
            grid = core.LaunchConfig(grid=math.ceil(count / _BLOCK), block=_BLOCK)
            core.launch(
                stream, grid, _load(kernel, layout(arguments), self._capability), count, *words(arguments)
            )


def layout(argument: Any) -> Any:
    """Describe what a kernel is compiled for, in a form that is quick to look up."""
    if isinstance(argument, tuple):
        return tuple, tuple(map(layout, argument))
    return (int, 0) if isinstance(argument, int) else (numpy_type(argument), len(argument.shape))


def numba_type(kind: Any, parts: Any) -> Any:
    if kind is tuple:
        return numba.types.Tuple([numba_type(*part) for part in parts])
    return numba.int64 if kind is int else numba.types.Array(numba.from_dtype(kind), parts, "C")


def words(argument: Any) -> Iterator[int]:
    """Flatten arguments as Numba passes them. An array is two unused words, its size, item size, start and axes."""
    if isinstance(argument, int):
        yield argument
    elif isinstance(argument, tuple):
        for part in argument:
            yield from words(part)
    else:
        memory, shape = argument.raw if isinstance(argument, Records) else argument, argument.shape
        assert memory.is_contiguous()
        item = numpy_type(argument).itemsize
        yield from (0, 0, math.prod(shape), item, memory.data_ptr(), *shape)
        yield from (item * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def linker(ptx: str, architecture: str) -> Any:
    options = core.LinkerOptions(arch=architecture, max_register_count=_MAX_REGISTERS, verbose=True)
    return core.Linker(core.ObjectCode.from_ptx(ptx.encode()), options=options)


def assemble(ptx: str, capability: tuple[int, int]) -> Any:
    """Return machine code. The driver could make it too, but refuses PTX that is newer than itself."""
    architecture = "sm_{}{}".format(*capability)
    path = cache_folder() / "cuda" / f"{hashlib.sha256(ptx.encode()).hexdigest()[:24]}.{architecture}.cubin"
    if not path.exists():
        write_whole(path, bytes(linker(ptx, architecture).link("cubin").code))
    return core.ObjectCode.from_cubin(path.read_bytes())


def entry_name(ptx: str) -> str:
    return re.findall(r"\.entry (\w+)", ptx)[0]


@functools.cache
def _load(kernel: Kernel, arguments: Any, capability: tuple[int, int]) -> Any:
    ptx = to_ptx(kernel, numba_type(*arguments), capability)
    return assemble(ptx, capability).get_kernel(entry_name(ptx))
