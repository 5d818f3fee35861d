"""Reading the files that users supply, with every failure as an `InputError`."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from penlight.engine.errors import InputError

MIB = 2**20
MAX_NESTING = 32
MAX_ALIASES = 16
"""Each can double the size of a YAML document."""
_ENTRY = re.compile(
    r"^([ \t\u3000]*)(\w+(?:[. ]\w+)?)[ \u3000]*[:：=＝](?!//)(.*?)((?:[ \t\u3000]+#.*)?)$", re.MULTILINE
)
_TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING}"


def read_text(path: Path, max_bytes: int) -> str:
    """Return the contents of a text file of at most `max_bytes`."""
    return decode(read_start(path, max_bytes + 1), str(path), max_bytes)


def read_start(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error


def decode(data: bytes, source: str, max_bytes: int) -> str:
    """Return `data` as text, without a byte-order mark. Messages name it `source`."""
    if len(data) > max_bytes:
        raise InputError(f"{source}: larger than the limit of {max_bytes / MIB:g} MiB")
    from charset_normalizer import from_bytes

    text = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp932"], threshold=math.inf, preemptive_behaviour=False
    ).best()
    if text is None:
        raise InputError(f"{source}: not text in UTF-8, UTF-16 or Shift-JIS; save the file as UTF-8")
    return str(text).removeprefix("\ufeff")


def parse_json(text: str, source: str) -> Any:
    """Parse JSON, refusing a repeated key, of which `json` would silently keep the last."""
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{source}, {place}: not valid JSON: {error.msg}") from error
    except ValueError as error:
        raise InputError(f"{source}: not valid JSON: {error}") from error
    except RecursionError:
        raise InputError(f"{source}: {_TOO_DEEP}") from None
    level = [document]
    for _ in range(MAX_NESTING + 1):
        level = [node for node in level if isinstance(node, dict | list)]
        if not level:
            return document
        level = [child for node in level for child in (node.values() if isinstance(node, dict) else node)]
    raise InputError(f"{source}: {_TOO_DEEP}")


def tidy_yaml(text: str, is_path: Callable[[str, str], bool], words: Collection[str] = ()) -> str:
    """Forgive width, letter case and spacing in `name: value` lines, except in the name of a file.

    The values of the names in `words` are put in lower case too.
    """

    def tidy(line: re.Match[str]) -> str:
        indent, name, value, comment = line.groups()
        name = unicodedata.normalize("NFKC", name).lower()
        value = (
            value if is_path(name, value) else unicodedata.normalize("NFKC", value).replace("−", "-")
        ).strip()
        entry = f"{re.sub('[^ ]', '  ', indent)}{name}: {value.lower() if name in words else value}"
        return entry.rstrip() + comment.replace("\u3000", " ")

    return _ENTRY.sub(tidy, "\n".join(text.splitlines()) + "\n")


def parse_yaml(text: str, source: str, keep_layout: bool = False) -> Any:
    from ruamel.yaml import YAML, events
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    text = text.replace("\xa0", " ")  # As pasted from a web page.
    try:
        depth = aliases = 0
        for event in YAML(typ="safe", pure=True).parse(text):
            depth += isinstance(event, events.CollectionStartEvent) - isinstance(
                event, events.CollectionEndEvent
            )
            aliases += isinstance(event, events.AliasEvent)
            if depth > MAX_NESTING or aliases > MAX_ALIASES:
                cause = (
                    _TOO_DEEP if depth > MAX_NESTING else f"has more than the limit of {MAX_ALIASES} aliases"
                )
                raise InputError(f"{source}, line {event.start_mark.line + 1}: {cause}")
        return YAML(typ="rt" if keep_layout else "safe", pure=True).load(text)
    except MarkedYAMLError as error:
        place = f"{source}, line {error.problem_mark.line + 1}" if error.problem_mark else source
        raise InputError(f"{place}: not valid YAML: {error.problem}") from error
    except InputError:
        raise
    except (YAMLError, ValueError, TypeError, LookupError, RecursionError) as error:
        raise InputError(f"{source}: not valid YAML: {error}") from error


def whole_number(value: object) -> int | None:
    """Return 4 for 4, and for the 4.0 or "4" that exports make of it; None for what is no whole number."""
    match = re.fullmatch(r"(\d{1,9})(\.0)?", str(value).strip()) if type(value) in (int, float, str) else None
    return int(match[1]) if match else None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r} appears twice")
        found[key] = value
    return found
