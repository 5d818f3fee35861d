"""The decorators for jitted functions.

Numba optimises and assembles every function together with all that it calls, so a deep call tree is
compiled many times over. Here inner functions stop at LLVM IR, and only entries go on to machine code.
"""

import hashlib
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np
from llvmlite.binding import Linkage
from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.types.misc import unliteral
from numba.core.typing.templates import infer, infer_global, make_overload_template

from penlight.engine.errors import InputError
from penlight.engine.jit.cache import IMPLEMENTATIONS, EntryCache

Record: TypeAlias = Any
"""One element of a structured array, whose fields jitted code reads as attributes."""
Array: TypeAlias = Any
"""A NumPy array, or an array field of a record."""

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def record(**fields: Any) -> np.dtype:
    """Declare an aligned record. A field is a type, or (type, shape) for an array."""
    return np.dtype(list(fields.items()), align=True)


def extended(base: np.dtype, **fields: Any) -> np.dtype:
    """Declare a record with the fields of `base`, and more."""
    return record(**{name: base[name] for name in base.names or ()}, **fields)


def inner(function: _Function) -> _Function:
    """Make `function` callable from jitted code."""
    _register(function, lambda _: function)
    IMPLEMENTATIONS[function] = {None: function}
    return function


def generic(function: _Function) -> _Function:
    """Declare a function that `implements` defines for each type of its first argument, a record."""
    by_record = IMPLEMENTATIONS[function] = {}
    _register(function, by_record.get)
    return function


def overridable(function: _Function) -> _Function:
    """Declare a `generic` function whose own body serves every record that has no other."""
    by_record = IMPLEMENTATIONS[function] = {None: function}
    _register(function, lambda type_: by_record.get(type_, function))
    return function


def implements(declared: Callable[..., Any], dtype: np.dtype) -> Callable[[_Function], _Function]:
    """Define the `generic` function `declared` for records of `dtype`."""

    def define(function: _Function) -> _Function:
        if IMPLEMENTATIONS[declared].setdefault(numba.from_dtype(dtype), function) is not function:
            raise InputError(
                f"{function.__code__.co_filename}: {declared.__name__} is defined already for a state with this very "
                "layout; rename one of its fields, or after an edit restart Python"
            )
        return function if function in IMPLEMENTATIONS else inner(function)

    return define


def entry(function: _Function) -> _Function:
    """Compile `function` for calls from Python, on first use."""
    dispatcher = numba.njit(nogil=True, pipeline_class=_EntryCompiler, **_OPTIONS)(function)
    dispatcher._cache = EntryCache(function)
    return dispatcher


class Kernel:
    """`body(index, *arrays)` for every index below a count. Calling it loops on this thread; `ptx` makes it a grid."""

    def __init__(self, body: Callable[..., None]) -> None:
        def loop(count: int, arrays: tuple[Any, ...]) -> None:
            for index in range(count):
                body(index, *arrays)

        loop.__qualname__ = f"{body.__module__}.{body.__name__}"  # Symbols are named after it.
        self.body, self._loop = inner(body), entry(loop)
        self._loop._cache = EntryCache(body)  # type: ignore[attr-defined]

    def __call__(self, count: int, *arrays: Any) -> None:
        self._loop(count, arrays)


def kernel(body: Callable[..., None]) -> Kernel:
    return Kernel(body)


def _register(function: Callable[..., Any], choose: Callable[[Any], Any]) -> None:
    """Teach Numba to type calls of `function`; `choose` maps the first argument's type to the code."""
    overload = make_overload_template(
        function, lambda *args: choose(args[0]), _OPTIONS, strict=False, inline="never", target="generic"
    )
    compiled: dict[tuple[Any, ...], Any] = {}

    class Template(overload):  # type: ignore[misc, valid-type]
        def generic(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
            args = tuple(map(_widen, args))
            if self.context is not cpu_target.typing_context:
                return super().generic(args, kws)
            if args not in compiled and (chosen := choose(args[0])):
                compiled[args] = _compile_to_ir(chosen, args)
            return compiled[args].signature if args in compiled else None

        def get_impl_key(self, signature: Any) -> Any:
            if self.context is not cpu_target.typing_context:
                return super().get_impl_key(signature)
            return compiled[signature.args].fndesc

    infer(Template)
    infer_global(function, types.Function(Template))


def _widen(type_: Any) -> Any:
    """Pass every integer, literal and enum member as an int64, so that a function compiles once."""
    return types.int64 if isinstance(type_, types.Integer | types.IntEnumMember) else unliteral(type_)


def _compile_to_ir(function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "numpy"
    context = cpu_target.target_context
    library = _InnerLibrary(context.codegen(), function.__qualname__)
    result = compiler.compile_extra(
        cpu_target.typing_context, context, function, args, None, flags, {}, library=library
    )
    context.insert_user_function(result.fndesc, result.fndesc, [library])
    return result


class _InnerLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """The entry that links this in optimises it."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _EntryLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # Private copies optimise better, and cannot be mistaken for another entry's.
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class _EntryCompiler(compiler.Compiler):
    def __init__(self, typing_context: Any, context: Any, _library: Any, *rest: Any) -> None:
        library = _EntryLibrary(context.codegen(), "entry")
        library.enable_object_caching()
        super().__init__(typing_context, context, library, *rest)


def _layout_in_symbols(type_: Any) -> tuple[str, tuple[str]]:
    return "Record", (hashlib.sha256(type_.name.encode()).hexdigest()[:16],)


# Numba names a record in symbols by a per-process number. Two games cached by different processes can
# get the same number, and then silently run each other's code.
types.Record.mangling_args = property(_layout_in_symbols)  # type: ignore[method-assign, assignment]
