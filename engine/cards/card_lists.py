"""A few cards on one line, such as `DEMO-01-001 x2, DEMO-01-018`."""

import re
import unicodedata
from typing import Any

from penlight.engine.cards.catalog import Catalog
from penlight.engine.errors import InputError

_MAX_LENGTH = 5000
_SEPARATORS = re.compile(r"[,;、\n|\[\]\"']")
_COUNT_FIRST = re.compile(r"(\d{1,2})(?: ?[x×✕*] ?|枚 ?| )([^\s*]+)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"([^\s*]+?)(?: ?[x×✕*:] ?| )(\d{1,2})枚?", re.IGNORECASE)
_NOTHING = ("", "-", "none", "empty")


def read_card_list(value: Any, catalog: Catalog, place: str) -> list[tuple[str, int | None]]:
    """Return card numbers, each with its count if it has one. `value` is a text, or a YAML list or mapping."""
    text = _as_text(value)
    if len(text) > _MAX_LENGTH:
        raise InputError(f"{place}: longer than the limit of {_MAX_LENGTH} characters")
    entries: list[tuple[str, int | None]] = []
    for part in _SEPARATORS.split(unicodedata.normalize("NFKC", text)):
        part = " ".join(part.split())
        if first := _COUNT_FIRST.fullmatch(part):
            entries.append((first[2], int(first[1])))
        elif last := _COUNT_LAST.fullmatch(part):
            entries.append((last[1], int(last[2])))
        elif part.lower() not in _NOTHING:
            words = part.split()
            entries += [(word, None) for word in words] if all(map(catalog.get, words)) else [(part, None)]
    try:
        return [(catalog.find(card).number, count) for card, count in entries]
    except InputError as error:
        raise InputError(f"{place}: {error}. Write card numbers, with commas between them") from None


def read_cards(value: Any, catalog: Catalog, place: str) -> list[str]:
    """Return a card number for each copy."""
    entries = read_card_list(value, catalog, place)
    return [number for number, count in entries for _ in range(1 if count is None else count)]


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ",".join(f"{card} x{count}" for card, count in value.items())
    return (
        ",".join(map(_as_text, value))
        if isinstance(value, list | tuple)
        else ""
        if value is None
        else str(value)
    )
