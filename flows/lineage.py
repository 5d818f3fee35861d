"""Which generations are finished, and under which settings, according to `dvc.lock`.

`params.yaml` cannot tell: it may have been edited since. Nor can the files alone: a rerun that was
interrupted leaves new generations followed by old ones.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from penlight.stages.layout import Layout
from penlight.stages.publish import GENERATION_STAGES

Entry = dict[str, Any]  # one stage in dvc.lock


@dataclass(frozen=True)
class Lineage:
    """A line of generations from one set of settings, cards and source."""

    key: str
    settings: dict[str, Any]
    generations: list[str]  # a key for each, from generation 1; like `key`, blind to timings


def read_lineage(layout: Layout, latest: int) -> Lineage | None:
    """The finished generations up to `latest`, if there are any."""
    lock = layout.root / "dvc.lock"
    stages: dict[str, Entry] = YAML(typ="safe").load(lock)["stages"] if lock.exists() else {}
    if "compile" not in stages or not _on_disk(layout, stages["compile"]):
        return None
    made = _hashes("outs", *stages.values()) | _hashes("deps", stages["compile"])
    settings = _settings(stages["compile"], *(stages.get(f"{stage}@1", {}) for stage in GENERATION_STAGES))

    def current(entry: Entry) -> bool:
        return (
            _hashes("deps", entry).items() <= made.items()
            and all(settings.get(name) == value for name, value in _settings(entry).items())
            and _on_disk(layout, entry)
        )

    keys = [_digest(settings, _hashes("deps", stages["compile"]))]
    for number in range(1, latest + 1):
        entries = [stages.get(f"{stage}@{number}") for stage in GENERATION_STAGES]
        if not all(entry and current(entry) for entry in entries):
            break
        keys.append(_digest(keys[-1], made[layout.model(number).relative_to(layout.root).as_posix()]))
    return Lineage(keys[1], settings, keys[1:]) if keys[1:] else None


def file_hash(path: Path) -> str:
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()


def _hashes(kind: str, *entries: Entry) -> dict[str, str]:
    return {file["path"]: file["md5"] for entry in entries for file in entry.get(kind, ())}


def _settings(*entries: Entry) -> dict[str, Any]:
    tables = (entry.get("params", {}).get("params.yaml", {}) for entry in entries)
    return {name: value for table in tables for name, value in table.items()}


def _on_disk(layout: Layout, entry: Entry) -> bool:
    """Are the stage's metrics and champion, which are what gets tracked, those in the lock?"""
    files = {layout.root / path: md5 for path, md5 in _hashes("outs", entry).items()}
    return all(
        path.is_file() and file_hash(path) == md5
        for path, md5 in files.items()
        if path.suffix == ".json" or path.stem == "champion"
    )


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
