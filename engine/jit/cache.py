"""The disk cache of compiled entries.

Numba's own cache watches only the file of the entry, and so runs stale code after a callee or a constant
in another file changes. Here an entry is filed under a hash of everything that it can reach.
"""

import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from enum import EnumMeta
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import caching, serialize
from numba.core.dispatcher import Dispatcher

from penlight.engine.files import write_whole

IMPLEMENTATIONS: dict[Callable[..., Any], dict[Any, Callable[..., Any]]] = {}
"""Each jitted function's code by record type, or under None if it serves all types."""


def cache_folder() -> Path:
    """Return where compiled code and compiled cards are kept. It is safe to delete."""
    if folder := os.environ.get("PENLIGHT_CACHE"):
        return Path(folder)
    import platformdirs

    return platformdirs.user_cache_path("penlight")


class EntryCache(caching.NullCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path = self._path(signature, context)
        if not path.exists():
            _announce_compiling()
            return None
        return numba.core.compiler.CompileResult._rebuild(context, *pickle.loads(path.read_bytes()))

    def save_overload(self, signature: Any, result: Any) -> None:
        write_whole(self._path(signature, result.target_context), serialize.dumps(result._reduce()))

    def _path(self, signature: Any, context: Any) -> Path:
        facts = fingerprint(self._function, signature), context.codegen().magic_tuple()
        digest = hashlib.sha256(repr(facts).encode()).hexdigest()[:24]
        return cache_folder() / "jit" / f"{self._function.__name__}-{digest}.nbc"


def fingerprint(function: Callable[..., Any], signature: Any) -> tuple[Any, ...]:
    """Return all that the code of `function` for these argument types depends on, but for the processor."""
    return (
        sys.version,
        numba.__version__,
        numba.config.BOUNDSCHECK,
        [source.read_bytes() for source in sorted(Path(__file__).parent.glob("*.py"))],
        [argument.name for argument in signature],
        list(_reachable(function, {None, *_element_types(signature)}, set())),
    )


def _element_types(arguments: Any) -> Iterator[Any]:
    for argument in arguments:
        yield getattr(argument, "dtype", None)
        yield from _element_types(getattr(argument, "types", ()))


def _reachable(function: Any, records: set[Any], seen: set[Any]) -> Iterator[Any]:
    """Yield the code of `function`, and the value or code of each global that it names."""
    if function in seen:
        return
    seen.add(function)
    code = function.__code__
    yield function.__module__, code.co_code, code.co_consts, code.co_names
    named = [function.__globals__.get(name) for name in code.co_names]
    modules = [value for value in named if isinstance(value, ModuleType)]
    for value in named + [vars(module).get(name) for module in modules for name in code.co_names]:
        if isinstance(value, EnumMeta):
            yield [*value.__members__.items()]
        elif isinstance(value, np.ndarray):
            yield value.tolist()
        elif isinstance(value, int | float | tuple | np.number):
            yield value
        elif isinstance(value, Dispatcher):  # A user's own `njit` helper.
            yield from _reachable(value.py_func, records, seen)
        elif callable(value):
            for type_, callee in IMPLEMENTATIONS.get(value, {}).items():
                if type_ in records:
                    yield from _reachable(callee, records, seen)


@functools.cache
def _announce_compiling() -> None:
    print("Compiling the engine for this machine. This happens once, within two minutes.", file=sys.stderr)
