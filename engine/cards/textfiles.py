"""Reading the files that users supply, with every failure as an `InputError`."""

import json
import re
from pathlib import Path
from typing import Any

from penlight.engine.errors import InputError

MIB = 2**20


def read_text(path: Path, max_bytes: int) -> str:
    """Return the contents of a UTF-8 file of at most `max_bytes`."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    return decode(data, str(path), max_bytes)


def decode(data: bytes, source: str, max_bytes: int) -> str:
    """Return `data` as text, without a byte-order mark. Messages name it `source`."""
    if len(data) > max_bytes:
        raise InputError(f"{source}: larger than the limit of {max_bytes / MIB:g} MiB")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}, line {line}: not UTF-8 text; save the file as UTF-8") from error


def parse_json(text: str, source: str) -> Any:
    """Parse JSON, refusing a repeated key, of which `json` would silently keep the last."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{source}, {place}: not valid JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: not valid JSON: {error}") from error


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
