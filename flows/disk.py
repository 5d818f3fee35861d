"""Coping with a disk that fills, or stops in mid-write."""

import errno
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from penlight.engine.errors import InputError
from penlight.engine.files import write_whole
from penlight.stages.layout import Layout

_LEAST_FREE = 16 << 20


def _full(layout: Layout) -> InputError:
    return InputError(
        f"{layout.root}: the disk is full; make room and run again, which keeps what has finished"
    )


def check_room(layout: Layout) -> None:
    if shutil.disk_usage(layout.root).free < _LEAST_FREE:
        raise _full(layout)


@contextmanager
def full_disk_named(layout: Layout) -> Iterator[None]:
    """Each library has its own error for it, often far from the cause."""
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise _full(layout) from None
        check_room(layout)
        raise


def keep_lock(layout: Layout) -> None:
    """DVC rewrites `dvc.lock` in place after each stage. Call this while it is known to be whole."""
    if layout.lock.exists():
        write_whole(layout.local / layout.lock.name, layout.lock.read_bytes())


def mend_lock(layout: Layout) -> None:
    from penlight.flows.lineage import locked_stages

    try:
        locked_stages(layout)
    except InputError:
        if not (kept := layout.local / layout.lock.name).exists() or b"\n<<<<<<<" in layout.lock.read_bytes():
            raise
        print(
            f"{layout.lock} is damaged; going back to its copy from before the last stage.", file=sys.stderr
        )
        write_whole(layout.lock, kept.read_bytes())
