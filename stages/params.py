"""Reading and changing `params.yaml`, however it was saved or typed."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from io import BytesIO
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from penlight.engine.cards.textfiles import MIB, parse_yaml, read_text, tidy_yaml
from penlight.engine.errors import InputError
from penlight.engine.files import write_whole
from penlight.stages.settings import Settings

Location = tuple[int | str, ...]
_MAX_BYTES = MIB // 4
_WORDS = ("method", "search", "device", "view", "schedule", "remask_strategy")
_PATHS = ("cards", "decks", "start")


def read_settings(path: Path) -> Settings:
    """Read and check a `params.yaml`. The files that it names come back joined to its folder."""
    settings, folder = parse_settings(read_yaml(path), path), path.parent
    joined = {
        "game": str(folder / settings.game) if settings.game.endswith(".py") else settings.game,
        "cards": tuple(folder / file for file in settings.cards),
        "decks": folder / settings.decks,
        "start": settings.start and folder / settings.start,
    }
    return settings.model_copy(update=joined)


def read_yaml(path: Path) -> Any:
    """Load with DVC's own parser, keeping comments and line numbers."""
    text = tidy_yaml(
        read_text(path, _MAX_BYTES), lambda name, value: name in _PATHS or ".py" in value, _WORDS
    )
    return parse_yaml(text, str(path), keep_layout=True)


def change_settings(path: Path, **changes: Any) -> None:
    """Save the file as plain UTF-8 with these changes, keeping its comments. A section's other settings stay."""
    document = read_yaml(path)
    if isinstance(document, dict):
        if "generations" in changes:
            document["generations"] = {
                name: _in_line(row) for name, row in changes.pop("generations").items()
            }
        _merge(document, changes)
    parse_settings(document, path)
    yaml, text = YAML(), BytesIO()
    yaml.width = 4096
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    yaml.dump(document, text)
    if text.getvalue() != path.read_bytes():
        write_whole(path, text.getvalue())


def _merge(document: Any, changes: Mapping[str, Any]) -> None:
    for name, value in changes.items():
        name, _, inner = name.partition(".")
        if inner or (isinstance(value, dict) and isinstance(document.get(name), dict)):
            _merge(document.setdefault(name, {}), {inner: value} if inner else value)
        elif document.get(name, ...) != value:
            document[name] = _in_line(value)


def _in_line(value: Any) -> Any:
    if isinstance(value, dict | list):
        value = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
        value.fa.set_flow_style()
    return value


def parse_settings(document: Any, path: Path | None) -> Settings:
    """Check what `read_yaml` loaded from `path`, and report all its faults at once."""
    if not isinstance(document, dict):
        raise InputError(f"{path}: expected settings, as lines of `name: value`")
    try:
        return Settings.model_validate(document)
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            name = ".".join(map(str, fault["loc"]))
            place = f"{path}, line {_line(document, fault['loc'])}: " if path else ""
            faults.append(f"{place}{name}: {_cause(fault)}")
        raise InputError("\n".join(faults)) from None


def _line(node: Any, location: Location) -> int:
    """The line of the deepest part of `location` that the file has."""
    line = 0
    for key in location:
        places = getattr(getattr(node, "lc", None), "data", None) or {}
        if key not in places:
            break
        line, node = places[key][0], node[key]
    return line + 1


def _cause(fault: ErrorDetails) -> str:
    match fault["type"]:
        case "extra_forbidden":
            return f"unknown setting; the nearest is {_nearest(fault['loc'])}"
        case "value_error":
            return str(fault["ctx"]["error"])
        case "missing":
            return "is missing"
        case "tuple_type":
            return f"should be a list, such as [{fault['input']}]"
        case "too_short":
            return "should not be empty"
        case "model_type":
            return "should hold indented lines of `name: value`"
        case "path_type":
            return f"should be a path, not {fault['input']!r}"
    return f"{fault['msg'].removeprefix('Input ')}, not {fault['input']!r}"


def _names(values: dict[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        yield name
        yield from (f"{name}.{inner}" for inner in (_names(value) if isinstance(value, dict) else ()))


def _nearest(location: Location) -> str:
    if location[0] == "generations":
        return "parent"
    names = [*_names(Settings().model_dump(exclude={"generations"})), "generations"]
    # A known name in the wrong section is a likelier slip than a misspelling.
    misplaced = [name for name in names if name.split(".")[-1] == location[-1]]
    return get_close_matches(".".join(map(str, location)).lower(), misplaced or names, n=1, cutoff=0)[0]
