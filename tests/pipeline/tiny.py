"""A workspace that is as small as can be, and ways to drive it."""

import hashlib
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from penlight.stages.layout import Layout
from penlight.stages.params import change_settings
from penlight.stages.settings import generation_table
from penlight.workspace import init_workspace

TINY = {
    "network": {"embedding": 4, "width": 16, "depth": 1},
    "selfplay": {"games": 384, "generators": 24, "warm_up": 1, "sims": 4},
    "train": {"epochs": 1, "validation_share": 0.25, "threads": 1},
    "arena": {"sims": 4, "max_pairs": 4, "rating_games": 8},
    "profile": {"games": 4},
}


def call(layout: Layout, *command: str, status: int = 0) -> str:
    done = subprocess.run(
        command, cwd=layout.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def dvc(layout: Layout, *arguments: str, status: int = 0) -> str:
    return call(layout, sys.executable, "-m", "dvc", *arguments, status=status)


def stages_run(output: str) -> list[str]:
    return re.findall(r"Running stage '(.+)'", output)


def stale(layout: Layout) -> set[str]:
    return set(json.loads(dvc(layout, "status", "--json")))


@contextmanager
def edited(file: Path, old: str, new: str) -> Iterator[None]:
    before = file.read_bytes()
    assert old.encode() in before
    file.write_bytes(before.replace(old.encode(), new.encode(), 1))
    try:
        yield
    finally:
        file.write_bytes(before)


def fetch(url: str, body: dict[str, Any] | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, data, {"Content-Type": "application/json"})) as reply:
        return json.load(reply)


def tiny_workspace(folder, **changes):
    return init_workspace(folder, "ci", **TINY | {"latest": 1} | changes)


def set_generations(layout, count):
    change_settings(layout.params, generations=generation_table(count), latest=count)


def products(layout, generation):
    """Hash a generation's games and models."""
    folder = layout.generation(generation)
    files = [path for path in folder.rglob("*.*") if path.is_file()]
    assert len(files) > 3
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def wait_for(condition, seconds=240, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(pause)
    return result


@contextmanager
def started(layout, log, *arguments):
    """Run a Python module in a process group of its own."""
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-u", "-m", *arguments],
            cwd=layout.root,
            stdout=output,
            stderr=output,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background shell ignores it.
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, 9)
        process.wait()
