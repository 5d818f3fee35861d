"""Which generations are finished, and under which settings, according to `dvc.lock`.

`params.yaml` cannot tell: it may have been edited since. Nor can the files alone: a rerun that was
interrupted leaves new generations followed by old ones.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from penlight.engine.errors import InputError
from penlight.stages.layout import Layout
from penlight.stages.publish import GENERATION_STAGES, Report, earlier_reports, read_report

Entry = dict[str, Any]  # one stage in dvc.lock
_START = ("start", ".penlight/start")


def locked_stages(layout: Layout) -> dict[str, Entry]:
    try:
        stages = YAML(typ="safe").load(layout.lock)["stages"] if layout.lock.exists() else {}
        for entry in stages.values():
            _hashes("deps", entry), _hashes("outs", entry), entry["outs"]
        if stages and not layout.lock.read_bytes().endswith(b"\n"):
            raise EOFError
    except (YAMLError, EOFError, LookupError, TypeError, AttributeError):
        raise InputError(
            f"{layout.lock}: is damaged; `git checkout dvc.lock` gives back the last committed one"
        ) from None
    return stages


def finished_history(layout: Layout) -> list[Report]:
    """Return the report of every finished generation, with what tracking needs under `origin`.

    That is its `settings`; its `key`; and the key of its `lineage`, the line of generations with the same
    settings, cards and source. Keys are blind to timings, and to where the table was rebased.
    """
    stages = locked_stages(layout)
    if "compile" not in stages or not _on_disk(layout, stages["compile"]):
        return []
    history, made = earlier_reports(layout), _hashes("outs", *stages.values())

    def follows(entry: Entry | None) -> bool:
        """Settings and source may have changed on the way, but each stage must have read what the one before wrote."""
        if entry is None:
            return False
        return all(made.get(path, md5) == md5 for path, md5 in _hashes("deps", entry).items()) and _on_disk(
            layout, entry
        )

    while True:
        number, before = len(history) + 1, history[-1]["origin"] if history else {}
        entries = [stages.get(f"{stage}@{number}") for stage in GENERATION_STAGES]
        if not all(map(follows, entries)):
            return history
        own = [stages["compile"], *filter(None, entries)]
        inputs = {
            path: md5
            for path, md5 in _hashes("deps", *own).items()
            if path not in made and path not in _START
        }
        recipe = _digest(_settings(*own), inputs)
        key = _digest(
            before.get("key"), recipe, made[layout.model(number).relative_to(layout.root).as_posix()]
        )
        lineage = before["lineage"] if before.get("recipe") == recipe else key
        origin = {"key": key, "lineage": lineage, "recipe": recipe, "settings": _settings(*own)}
        history.append(read_report(layout, number) | {"origin": origin})


def last_place(layout: Layout, history: list[Report]) -> int:
    """Return the generation whose folder holds the last finished weights: 0 if the table has just been rebased."""
    return len(history) if len(history) > len(earlier_reports(layout)) else 0


def file_hash(path: Path) -> str:
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()


def _hashes(kind: str, *entries: Entry) -> dict[str, str]:
    return {file["path"]: file["md5"] for entry in entries for file in entry.get(kind, ())}


def _settings(*entries: Entry) -> dict[str, Any]:
    tables = (entry.get("params", {}).get("params.yaml", {}) for entry in entries)
    return {name: value for table in tables for name, value in table.items() if name not in _START}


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
