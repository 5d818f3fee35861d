"""The three formats of a deck list, each parsed into entries."""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from penlight.engine.cards.catalog import id_key
from penlight.engine.cards.textfiles import parse_json, parse_yaml, whole_number
from penlight.engine.errors import InputError


@dataclass(frozen=True)
class Entry:
    """Some copies of a card, as the list gives them."""

    place: str
    """File and line, to start a message with."""
    card_id: str
    count: int | None
    """None where a line of text gives only the card."""
    remark: str = ""
    """Other words on the line, which may only be the card's name."""


_COMMENT = re.compile(r"#.*|//.*")
_CELL_BORDERS = re.compile(r'[\s,;|"\u200b\ufeff]+')
_BULLET = re.compile(r"^(?:[-*] |[・•] ?)")
_COUNT = r"(?P<count>\d{1,3})枚?"
_COUNT_FIRST = re.compile(
    rf"[x×✕*]?{_COUNT}(?: x |x ?| ?[×✕*:] ?| |(?=[a-z]\S*-))(?P<card>.+)", re.IGNORECASE
)
_COUNT_LAST = re.compile(rf"(?P<card>.+?)(?: ?[x×✕*:] ?| \(?){_COUNT}[x)]?", re.IGNORECASE)
_COUNT_JOINED = re.compile(r"(?P<card>.+?(?:[a-z+]\d??|-\d{3}))(?P<count>12|[1-9])", re.IGNORECASE)
_LIKE_AN_ID = re.compile(r"[a-z!]-\w+-\w*\d|[a-z!]-?\d{3}\b|\d{3}-[a-z]")  # Searched for in an `id_key`.
_LABEL = re.compile(r"[\W_]*|[\[【<■●◆=].*|--.*|.*:")
_HEADING = re.compile(  # Matched against letters and digits alone.
    r"(?:\d*(?:main|deck|members?|lives?|cards?|total|メイン|デッキ|メンバー|ライブ|カード|合計)+(?:x?\d+)?"
    r"|(?:12x?)?(?:energy|energies|エネルギー)(?:deck|cards?|デッキ|カード)?(?:x?12)?)(?:枚|cards)?",
    re.IGNORECASE,
)
_MAX_LINE = 500
_MAIN_DECK = 60


def text_entries(text: str, source: str) -> Iterator[Entry]:
    """A rarity can end in a digit, so a count may touch its id only if all do, in a list too short otherwise."""
    entries = list(_lines(text, source))
    joined = [
        match for entry in entries if not entry.count and (match := _COUNT_JOINED.fullmatch(entry.card_id))
    ]
    if len(joined) == len(entries) < _MAIN_DECK <= sum(int(match["count"]) for match in joined):
        return (
            replace(e, card_id=m["card"], count=int(m["count"])) for e, m in zip(entries, joined, strict=True)
        )
    return iter(entries)


def _lines(text: str, source: str) -> Iterator[Entry]:
    """Parse `ID x N` and `N x ID` lines. Only a line that cannot be a card is passed over."""
    in_title = True
    for number, raw in enumerate(text.splitlines(), start=1):
        place = f"{source}, line {number}"
        line = _BULLET.sub("", _tidy(raw))
        if len(line) > _MAX_LINE:
            raise InputError(f"{place}: longer than the limit of {_MAX_LINE} characters")
        counted = _COUNT_FIRST.fullmatch(line) or _COUNT_LAST.fullmatch(line)
        if not _LIKE_AN_ID.search(id_key(line)):
            if _HEADING.fullmatch(re.sub(r"[\W_]", "", line)):
                continue
            if not counted and (in_title or _LABEL.fullmatch(line)):
                continue
        in_title = False
        card_id, _, remark = (counted["card"] if counted else line).partition(" ")
        yield Entry(place, card_id, _count(counted["count"], place) if counted else None, remark)


def _tidy(line: str) -> str:
    """Return a line in one width, without its comment, and with one space between words or cells."""
    return _CELL_BORDERS.sub(" ", _COMMENT.sub("", unicodedata.normalize("NFKC", line))).strip()


def yaml_entries(text: str, source: str) -> Iterator[Entry]:
    """Parse `main_deck: {members, lives}` and `energy_deck`, lists of `{card_code, count}`."""
    return _document_entries(parse_yaml(text, source), "count", text, source)


def json_entries(text: str, source: str) -> Iterator[Entry]:
    """Parse decklist.v0: `main_deck` and `energy_deck`, lists of `{card_code, quantity}`."""
    document = parse_json(text, source)
    if isinstance(document, dict) and document.get("version", "decklist.v0") != "decklist.v0":
        raise InputError(f"{source}: version is {reprlib.repr(document['version'])}, not 'decklist.v0'")
    return _document_entries(document, "quantity", text, source)


def _document_entries(document: Any, count_key: str, text: str, source: str) -> Iterator[Entry]:
    for section, items in _sections(document, source).items():
        if not isinstance(items, list | None):
            raise InputError(f"{source}, {section}: expected a list of cards")
        for position, item in enumerate(items or [], start=1):
            card_id = item.get("card_code") if isinstance(item, dict) else None
            if not isinstance(card_id, str):
                raise InputError(f"{source}, {section} entry {position}: expected card_code and {count_key}")
            place = f"{source}, {_only_line_with(card_id, text) or f'{section} entry {position}'}"
            if count_key not in item:
                raise InputError(f"{place}: {card_id} has no {count_key}")
            yield Entry(place, card_id, _count(item[count_key], place))


def _sections(document: Any, source: str) -> dict[str, Any]:
    if not isinstance(document, dict) or "main_deck" not in document:
        raise InputError(f"{source}: not a deck list: there is no main_deck")
    for key, value in document.items():
        lists_cards = isinstance(value, list) and any(isinstance(v, dict) and "card_code" in v for v in value)
        if lists_cards and key not in ("main_deck", "energy_deck"):
            raise InputError(f"{source}, {key}: cards belong under main_deck or energy_deck")
    main = document["main_deck"]
    parts = {f"main_deck.{key}": main[key] for key in main} if isinstance(main, dict) else {"main_deck": main}
    return parts | {"energy_deck": document.get("energy_deck")}


def _only_line_with(card_id: str, text: str) -> str:
    """Return "line N" if the id is written exactly once: the parsers keep no positions."""
    starts = [match.start() for match in re.finditer(rf"{re.escape(card_id)}(?![\w+＋-])", text)]
    return f"line {len(text[: starts[0] + 1].splitlines())}" if len(starts) == 1 else ""


def _count(value: object, place: str) -> int:
    count = whole_number(value)
    if count is None or not 1 <= count <= 99:
        raise InputError(f"{place}: the count is {reprlib.repr(value)}, not a whole number from 1 to 99")
    return count


PARSERS: dict[str, Callable[[str, str], Iterator[Entry]]] = {
    ".txt": text_entries,
    ".csv": text_entries,
    ".tsv": text_entries,
    ".yaml": yaml_entries,
    ".yml": yaml_entries,
    ".json": json_entries,
}
