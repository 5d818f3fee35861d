"""Shards that outlast an interruption. They are written beside a stage's outputs, which DVC deletes."""

import hashlib
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from penlight.engine.parquet import is_whole
from penlight.stages.common import source_hash
from penlight.stages.jobs import Brief

_Job = TypeVar("_Job")


def shard_paths(brief: Brief, jobs: Iterable[_Job], *settings: Any) -> dict[_Job, Path]:
    """Their folder is named by a hash of all that they depend on."""
    digest = hashlib.sha256(repr((*settings, source_hash())).encode())
    for path in brief.files:
        digest.update(path.read_bytes())
    folder = brief.layout.unfinished(brief.generation) / digest.hexdigest()[:16]
    return {job: folder / f"{number:05}.parquet" for number, job in enumerate(jobs)}


def still_to_do(shards: Mapping[_Job, Path]) -> list[_Job]:
    missing = [job for job, path in shards.items() if not is_whole(path)]
    if kept := len(shards) - len(missing):
        print(f"Keeping {kept} of {len(shards)} shards from an interrupted run.", flush=True)
    return missing


def link_in(shards: Iterable[Path], folder: Path) -> None:
    """The originals stay until training has begun: until DVC has noted this stage, it would delete the links."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for path in shards:
        (folder / path.name).hardlink_to(path)
