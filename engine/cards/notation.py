"""The syntax tree as text, and back. It looks like Python, but is only ever parsed, never run."""

import ast
import functools
from dataclasses import MISSING, fields
from difflib import get_close_matches
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import FORMATIONS, Area
from penlight.engine.cards.printed import fold

WIDTH = 100
MAX_NUMBER = 999
MAX_DEPTH = 40
_RANGES = {"limit": 99, "under": 59, "times": 99, "formation": len(FORMATIONS) - 1}


class NotationError(Exception):
    def __init__(self, node: ast.AST, cause: str) -> None:
        super().__init__(cause)
        self.line = getattr(node, "lineno", 1)


def write(value: Any, indent: int = 0, label: str = "") -> str:
    """Write a tree, breaking what does not fit a line. Fields that have a default are named."""
    if label == "areas":
        value = tuple(area for area in Area if value >> area & 1)
    if isinstance(value, t.Node):
        given = [(f, getattr(value, f.name)) for f in fields(value) if getattr(value, f.name) != f.default]  # type: ignore[arg-type]
        items = [
            f"{f.name}=" * (f.default is not MISSING) + write(item, indent + 4, f.name) for f, item in given
        ]
        return _wrapped(f"{type(value).__name__}(", items, ")", indent)
    if isinstance(value, tuple):
        return _wrapped("[", [write(item, indent + 4) for item in value], "]", indent)
    return value.name if isinstance(value, Enum) else repr(value)


def _wrapped(opening: str, items: list[str], closing: str, indent: int) -> str:
    line = f"{opening}{', '.join(items)}{closing}"
    if "\n" not in line and indent + len(line) <= WIDTH - 12:
        return line
    return "".join(
        [opening, *(f"\n{' ' * (indent + 4)}{item}," for item in items), f"\n{' ' * indent}{closing}"]
    )


def read(node: ast.expr, kind: Any, depth: int = 0) -> Any:
    """Build the value of type `kind` that an expression describes."""
    kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if depth > MAX_DEPTH:
        raise NotationError(node, f"nested more than {MAX_DEPTH} deep")
    match node:
        case ast.List(items) if lists := [each for each in kinds if get_origin(each) is tuple]:
            return tuple(read(item, get_args(lists[0])[0], depth + 1) for item in items)
        case ast.Call(ast.Name(name)):
            classes = {
                each.__name__: each for each in kinds if isinstance(each, type) and issubclass(each, t.Node)
            }
            return _build(node, _named(node, name, classes), depth + 1)
        case ast.Name(name):
            enums = [each for each in kinds if isinstance(each, type) and issubclass(each, Enum)]
            return _named(node, name, {member.name: member for each in enums for member in each})
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))) if int in kinds and number <= MAX_NUMBER:
            return -number
        case ast.Constant(str(text)) if str in kinds and fold(text):
            return fold(text)
        case ast.Constant(None | int() as value) if type(value) in kinds and (value or 0) <= MAX_NUMBER:
            return value
    wanted = " or ".join(sorted({_description(each) for each in kinds if each is not NoneType}))
    raise NotationError(node, f"expected {wanted}, not {ast.unparse(node)[:40]}")


def _description(kind: Any) -> str:
    plain = {int: f"a number up to {MAX_NUMBER}", str: "a text", bool: "True or False"}
    return "a [list]" if get_origin(kind) is tuple else plain.get(kind, kind.__name__)


def _named(node: ast.expr, name: str, known: dict[str, Any]) -> Any:
    for spelling, meaning in known.items():
        if spelling.casefold() == name.casefold():
            return meaning
    nearest = "".join(f"; the nearest is {each}" for each in get_close_matches(name, known, n=1, cutoff=0))
    raise NotationError(node, f"{name} cannot stand here{nearest}")


def _build(call: ast.Call, kind: Any, depth: int) -> Any:
    hints = _hints(kind)
    if len(call.args) > len(hints):
        raise NotationError(call, f"{kind.__name__} takes only: {', '.join(hints) or 'nothing'}")
    given = dict(zip(hints, call.args, strict=False))
    for keyword in call.keywords:
        name = _named(call, keyword.arg or "**", {name: name for name in hints if name not in given})
        given[name] = keyword.value
    if missing := [f.name for f in fields(kind) if f.default is MISSING and f.name not in given]:
        raise NotationError(call, f"{kind.__name__} needs its {' and '.join(missing)}")
    return kind(**{name: _field(name, node, hints[name], depth) for name, node in given.items()})


def _field(name: str, node: ast.expr, kind: Any, depth: int) -> Any:
    if name == "areas":
        return sum({1 << area for area in read(node, tuple[Area, ...], depth)})
    value = read(node, kind, depth)
    if name in _RANGES and isinstance(value, int) and not 0 <= value <= _RANGES[name]:
        raise NotationError(node, f"{name} should be from 0 to {_RANGES[name]}")
    return value


@functools.cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)
