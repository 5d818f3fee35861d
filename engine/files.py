"""Writing a file that others may read, or that a crash may cut short."""

import os
import uuid
from collections.abc import Sequence
from pathlib import Path

from penlight.engine.errors import InputError


def write_whole(path: Path, content: bytes) -> None:
    """Whatever happens, even a power cut, the file has all of `content` or is as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save(path: Path, content: bytes) -> None:
    """Write a file that the user has named."""
    try:
        write_whole(path, content)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def check_writable(paths: Sequence[Path], inputs: Sequence[Path] = ()) -> None:
    """Refuse before the work is done, and spare the files that it reads."""
    taken = {path.resolve() for path in inputs}
    for path in paths:
        folder = next(each for each in path.absolute().parents if each.exists())
        if path.resolve() in taken or path.resolve().parent in taken:
            raise InputError(
                f"{path}: is another file of this command, or lies among its decks; name another"
            )
        if path.is_dir() or not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(
                f"{path}: cannot be written: it is a folder, or {folder} is none that you may write in"
            )
        taken.add(path.resolve())


def check_unused(folder: Path) -> None:
    """Refuse a folder whose files could be overwritten."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: exists already, and is not an empty folder")
