"""Tie a workspace to this installation, by the untracked files that `dvc.yaml` names in `.penlight/`."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import penlight.engine
import penlight.stages
from penlight.engine.errors import InputError
from penlight.engine.games.names import LOVECA
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings
from penlight.stages.start import Start


def _sources(settings: Settings, layout: Layout) -> Sequence[Path]:
    """Return the files that define the game, once all its inputs are seen to exist."""
    if settings.game != LOVECA:
        if settings.game.endswith(".py") and not Path(settings.game).is_file():
            raise InputError(f"{layout.params}: game: there is no file {settings.game}")
        return [Path(settings.game)] if settings.game.endswith(".py") else []
    for file in settings.cards:
        if not file.is_file():
            raise InputError(f"{layout.params}: cards: there is no file {file}; is a `dvc pull` due?")
    if not settings.decks.is_dir():
        raise InputError(f"{layout.params}: decks: there is no folder {settings.decks}; is a `dvc pull` due?")
    return settings.cards


def link(settings: Settings, layout: Layout) -> None:
    sources, started = _sources(settings, layout), _start_files(settings, layout)
    python = layout.local / "bin/python"
    python.parent.mkdir(parents=True, exist_ok=True)
    # A link to the interpreter would lose its virtual environment. -P keeps the workspace off sys.path.
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P "$@"\n', encoding="utf-8")
    python.chmod(0o755)

    for package in (penlight.engine, penlight.stages):
        source = Path(package.__path__[0])
        (layout.local / source.name).unlink(missing_ok=True)
        (layout.local / source.name).symlink_to(source)

    _link_all(
        layout.local / "sources",
        {f"{number}-{file.name}": file for number, file in enumerate(sources, start=1)},
    )
    _link_all(layout.local / "start", started)
    # The stage's output. It lists them, so that DVC links again after a checkout of other settings.
    listing = "".join(f"{os.path.relpath(file, layout.root)}\n" for file in sources)
    (layout.local / "linked").write_text(listing or f"{settings.game}\n", encoding="utf-8")


def _start_files(settings: Settings, layout: Layout) -> dict[str, Path]:
    if settings.start is None:
        return {}
    start = Start(settings.start)
    if not (start.checkpoint.is_file() or start.champion.is_file()):
        raise InputError(
            f"{layout.params}: start: {start.folder} has neither {start.checkpoint.name} nor {start.champion.name}; "
            "is a `dvc pull` due?"
        )
    return {
        file.name: file
        for file in (start.checkpoint, start.champion, start.history, *start.window.glob("*"))
        if file.is_file()
    }


def _link_all(folder: Path, files: dict[str, Path]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, file in files.items():
        (folder / name).symlink_to(os.path.relpath(file.resolve(), folder.resolve()))
