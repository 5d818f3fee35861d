"""Locks on files, which the system releases however a process dies."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from penlight.engine.errors import InputError
from penlight.stages.layout import Layout


@contextmanager
def locked(path: Path, mode: int = fcntl.LOCK_EX) -> Iterator[None]:
    with path.open("a") as file:
        fcntl.flock(file, mode)
        yield


def try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def only_one(layout: Layout, what: str) -> Iterator[None]:
    """Refuse a second run, or a second stage, in this workspace. One that was just killed has a moment to go."""
    layout.local.mkdir(exist_ok=True)
    deadline = time.monotonic() + 2
    with (layout.local / f"{what}.lock").open("a") as file:
        while not try_lock(file):
            if time.monotonic() > deadline:
                raise InputError(
                    f"{layout.root}: another {what} is in progress here; wait for it, or stop it"
                )
            time.sleep(0.1)
        yield
