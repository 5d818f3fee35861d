"""Where arrays live and kernels run."""

from importlib.util import find_spec
from typing import Any

import numpy as np
import torch
from torch import Tensor

from penlight.engine.devices import CPU, check_device_name
from penlight.engine.errors import InputError
from penlight.engine.gpu.memory import Records, Shapes, torch_type
from penlight.engine.jit import Kernel

_SHARE_OF_FREE_MEMORY = 0.6
"""The rest is for the network's activations and the kernels' stacks."""


class Device:
    """The CPU, on one thread. A GPU overrides only what is particular to it."""

    name = CPU
    place = torch.device(CPU)

    def free_bytes(self) -> int:
        return 1 << 30

    def launch(self, kernel: Kernel, count: int, *arguments: Any) -> None:
        """Run `kernel` on contiguous tensors, `Records`, whole numbers and tuples of those."""
        kernel(count, *_in_numpy(arguments))

    def room_for(self, bytes_each: int) -> int:
        """Return how many games fit."""
        if not (games := int(_SHARE_OF_FREE_MEMORY * self.free_bytes()) // bytes_each):
            raise InputError(f"{self.name} lacks the free memory for one game's search, {bytes_each:,} bytes")
        return games

    def zeros(self, shape: int | tuple[int, ...], kind: Any) -> Any:
        """Return a tensor, or for a record type `Records`."""
        shape, dtype = (shape,) if isinstance(shape, int) else shape, np.dtype(kind)
        if dtype.names:
            return Records(torch.zeros(*shape, dtype.itemsize, dtype=torch.uint8, device=self.place), dtype)
        return torch.zeros(shape, dtype=torch_type(dtype), device=self.place)

    def allocate(self, games: int, shapes: Shapes) -> tuple[Any, ...]:
        return tuple(self.zeros((games, *shape), kind) for shape, kind in shapes)

    def put(self, array: np.ndarray) -> Any:
        """Copy an array here."""
        if array.dtype.names:
            return Records(self.put(array[..., None].view(np.uint8)), array.dtype)
        return torch.tensor(np.ascontiguousarray(array), device=self.place)


def _in_numpy(argument: Any) -> Any:
    if isinstance(argument, tuple):
        return tuple(map(_in_numpy, argument))
    return argument.numpy() if isinstance(argument, Tensor | Records) else argument


def open_device(name: str) -> Device:
    if check_device_name(name) == CPU:
        return Device()
    if not find_spec("numba_cuda"):
        raise InputError(
            "the device cuda needs Penlight's extra `cuda`: in its checkout, pip install '.[cuda]'"
        )
    if not torch.cuda.is_available():
        built = "finds no NVIDIA GPU" if torch.version.cuda else "was built without CUDA"
        raise InputError(f"the device cuda cannot be used: torch {torch.__version__} {built}")
    try:
        from penlight.engine.gpu.cuda import Cuda
    except ImportError as error:
        raise InputError(
            f"the device cuda cannot be used with these versions of NVIDIA's packages: {error}"
        ) from None
    return Cuda()
