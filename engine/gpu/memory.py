"""Arrays of records in torch's memory, so that kernels and networks share them without a copy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor


@dataclass(frozen=True)
class Records:
    """Index it with a slice for some of the records, or with a field's name for a tensor on the same memory."""

    raw: Tensor
    """[..., bytes of a record] uint8."""
    dtype: np.dtype

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.raw.shape[:-1])

    def __len__(self) -> int:
        return len(self.raw)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return Records(self.raw[key], self.dtype)
        kind, offset = cast(Any, self.dtype).fields[key][:2]
        field = self.raw[..., offset : offset + kind.itemsize].view(torch_type(kind.base))
        return field.view(*self.shape, *kind.shape)

    def numpy(self) -> np.ndarray:
        """Copy the records from a GPU. The CPU's are shared."""
        return self.raw.cpu().numpy().view(self.dtype)[..., 0]


def torch_type(dtype: np.dtype) -> torch.dtype:
    return getattr(torch, dtype.name)


def numpy_type(array: Tensor | Records) -> np.dtype:
    return array.dtype if isinstance(array, Records) else np.dtype(str(array.dtype).removeprefix("torch."))


Shapes = Sequence[tuple[tuple[int, ...], Any]]
"""The shape and type of each array that one game needs."""


def size_of(shapes: Shapes) -> int:
    return sum(math.prod(shape) * np.dtype(kind).itemsize for shape, kind in shapes)
