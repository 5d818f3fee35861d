"""Card scripts: abilities written out as trees, in place of the compiler's reading. See docs/scripts.md."""

import ast
import functools
import hashlib
import re
import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from penlight.engine.cards import notation
from penlight.engine.cards.catalog import Catalog
from penlight.engine.cards.language.markup import normalise
from penlight.engine.cards.printed import PrintedCard, fold
from penlight.engine.cards.textfiles import MIB, read_text
from penlight.engine.cards.tree import Ability, Unsupported
from penlight.engine.errors import InputError

_HEADING = re.compile(r"\s*card\s+(\S+)\s+text\s+(\S+)\s*(#.*)?", re.IGNORECASE)
_QUOTES = str.maketrans("“”", '""')


@dataclass(frozen=True)
class Script:
    card: str
    text: str
    """The fingerprint of the printed text that it was written for."""
    abilities: tuple[Ability, ...]
    source: str


def fingerprint(text: str) -> str:
    """Hash a printed text. Reminder text, spacing and width do not count."""
    try:
        text = normalise(text)
    except Unsupported:
        text = fold(text)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def write_script(card: PrintedCard, abilities: Sequence[Ability]) -> str:
    return "\n".join([f"card {card.number} text {fingerprint(card.text)}", *map(notation.write, abilities)])


def read_scripts(path: Path) -> list[Script]:
    return parse_scripts(read_text(path, MIB), str(path))


def parse_scripts(text: str, source: str) -> list[Script]:
    lines = unicodedata.normalize("NFKC", text).translate(_QUOTES).splitlines()
    starts = [number for number, line in enumerate(lines) if re.match(r"\s*card\s", line, re.IGNORECASE)]
    if lines[: min(starts, default=len(lines))] and _abilities(
        lines, 0, min(starts, default=len(lines)), source
    ):
        raise InputError(f"{source}: a script begins with a line `card NUMBER text FINGERPRINT`")
    scripts = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        place, heading = f"{source}, line {start + 1}", _HEADING.fullmatch(lines[start])
        if not heading:
            raise InputError(
                f"{place}: expected `card NUMBER text FINGERPRINT`, as `cards show --script` prints"
            )
        scripts.append(
            Script(heading[1], heading[2].lower(), _abilities(lines, start + 1, end, source), place)
        )
    return scripts


def _abilities(lines: list[str], start: int, end: int, source: str) -> tuple[Ability, ...]:
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse("\n".join(line.strip() for line in lines[start:end])).body
        if stray := [each for each in statements if not isinstance(each, ast.Expr)]:
            raise notation.NotationError(stray[0], "expected Ability(...)")
        return tuple(notation.read(each.value, Ability) for each in statements if isinstance(each, ast.Expr))
    except SyntaxError as error:
        raise InputError(f"{source}, line {start + (error.lineno or 1)}: {error.msg}") from None
    except notation.NotationError as error:
        raise InputError(f"{source}, line {start + error.line}: {error}") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"{source}, line {start + 1}: not a script, or nested too deeply") from None


@functools.cache
def _shipped() -> list[Script]:
    path = Path(__file__).with_name("one_offs.script")
    return parse_scripts(path.read_text(encoding="utf-8"), path.name)


def scripts_by_card(catalog: Catalog, own: Sequence[Script]) -> dict[str, Script]:
    """Match the shipped scripts and the user's to their cards. The last one for a card counts."""
    found = {card.number: script for script in _shipped() if (card := catalog.get(script.card))}
    for script in own:
        try:
            found[catalog.find(script.card).number] = script
        except InputError as error:
            raise InputError(f"{script.source}: {error}") from None
    return found
