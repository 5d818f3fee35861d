"""Compiling a `Kernel` for an NVIDIA GPU. It needs numba-cuda, but no GPU."""

import hashlib
from collections.abc import Iterator
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np

vars(np).setdefault("row_stack", np.vstack)  # numba-cuda 0.30 names it, and NumPy 2.5 has dropped it.

from numba import cuda, types  # noqa: E402
from numba.cuda import codegen, dispatcher  # noqa: E402
from numba.cuda.typing import arraydecl  # noqa: E402

from penlight.engine.files import write_whole  # noqa: E402
from penlight.engine.jit.cache import cache_folder, fingerprint  # noqa: E402
from penlight.engine.jit.functions import Kernel  # noqa: E402

_LONGEST_INLINED = 400
"""In instructions, callees included. Inlining everything gives tens of megabytes, which no instruction cache holds."""

_FREE = ("alloca", "load", "store", "br", "bitcast", "getelementptr", "extractvalue", "insertvalue")
_index_type = arraydecl.get_array_index_type


def to_ptx(kernel: Kernel, arguments: Any, capability: tuple[int, int]) -> str:
    """Return a kernel that takes a count and a tuple of the type `arguments`, with a thread for each index."""
    facts = fingerprint(kernel.body, [arguments]), version("numba-cuda"), capability
    digest = hashlib.sha256(repr(facts).encode()).hexdigest()[:24]
    path = cache_folder() / "cuda" / f"{kernel.body.__name__}-{digest}.ptx"
    if not path.exists():
        write_whole(path, _compile(kernel, arguments, capability).encode())
    return path.read_text()


def _compile(kernel: Kernel, arguments: Any, capability: tuple[int, int]) -> str:
    body = kernel.body

    def thread(count: int, arrays: tuple[Any, ...]) -> None:
        index = cuda.grid(1)
        if index < count:
            body(index, *arrays)

    with (
        patch.object(
            dispatcher, "get_current_device", lambda: SimpleNamespace(compute_capability=capability)
        ),
        patch.object(
            arraydecl, "get_array_index_type", lambda array, index: _index_type(array, _plain(index))
        ),
        patch.object(codegen.CUDACodeLibrary, "modules", property(lambda top: list(_modules(top, {}))[::-1])),
    ):
        return cuda.compile_ptx(thread, (types.int64, arguments), device=False, cc=capability)[0]


def _plain(index: Any) -> Any:
    """numba-cuda takes no enum member as an index."""
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_plain(part) for part in index])
    return types.int64 if isinstance(index, types.IntEnumMember) else index


def _modules(library: Any, sizes: dict[Any, int], is_top: bool = True) -> Iterator[Any]:
    """Yield each module once, callees first. numba-cuda's own list has one for every path through the calls.

    NVVM wants them in reverse, since it drops a function that no earlier module calls.
    """
    for callee in sorted(library._linking_libraries, key=lambda each: each.name):
        if callee not in sizes:
            yield from _modules(callee, sizes, is_top=False)
    sizes[library] = 0
    for function in library._module.functions:
        instructions = [each for block in function.blocks for each in block.instructions]
        size = sum(
            sizes.get(each.callee.name, 1) if each.opname == "call" else each.opname not in _FREE
            for each in instructions
        )
        if size > _LONGEST_INLINED and not is_top:
            function.attributes.add("noinline")
        elif instructions:
            sizes[function.name] = size
    yield library._module
