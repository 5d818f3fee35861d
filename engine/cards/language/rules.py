"""The register of readers: for each rule of the grammar, the function of that name gives its meaning."""

from collections.abc import Callable
from typing import Any, TypeVar

from penlight.engine.cards.tree import Unsupported

READERS: dict[str, Callable[..., Any]] = {}
_Reader = TypeVar("_Reader", bound=Callable[..., Any])


def reader(function: _Reader) -> _Reader:
    READERS[function.__name__] = function
    return function


def means(**meanings: Any) -> None:
    """Give fixed meanings to rules that have no variable part."""
    for rule, meaning in meanings.items():
        READERS[rule] = lambda meaning=meaning: meaning


def require(holds: object, otherwise: str) -> None:
    """Refuse a reading that the grammar allows but that makes no sense."""
    if not holds:
        raise Unsupported(otherwise)


@reader
def as_is(meaning: Any) -> Any:
    return meaning
