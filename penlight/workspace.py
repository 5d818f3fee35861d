"""A workspace is a git and DVC repository that holds one training run: make one, find one, run it."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from penlight.engine.errors import InputError
from penlight.flows.environment import NO_CALLS_HOME
from penlight.flows.link import link
from penlight.flows.server import stop_if_unused
from penlight.flows.tracking import sync
from penlight.stages.layout import Layout, find_workspace
from penlight.stages.publish import headline, read_history
from penlight.stages.settings import generation_table, parse_settings, read_settings, read_yaml
from penlight.templates import sized_settings, write_workspace_files

DVC = (sys.executable, "-P", "-m", "dvc")

GITIGNORE = """\
# In DVC, not in git: the official cards may not be republished.
/cards
/decks
/data/
# This machine's own.
/.penlight/
/.venv/
/dvc_plots/
/mlruns/
"""


class PipelineError(RuntimeError):
    """git, DVC or a stage failed, for a reason that it has printed."""


def open_workspace(start: Path = Path()) -> Layout:
    if layout := find_workspace(start):
        return layout
    raise InputError(f"{start.resolve()}: not in a workspace; make one with `penlight init DIR` and go there")


def init_workspace(
    folder: Path,
    size: str = "quick",
    game: str = "loveca",
    cards: Sequence[Path] = (),
    decks: Path | None = None,
) -> Layout:
    """Make a workspace with its own copy of the cards and decks, and commit it."""
    from penlight.defaults import default_sources
    from penlight.engine.cards.sources import DEMO_CARDS, DEMO_DECKS
    from penlight.engine.games.loveca import load_game

    if game != "loveca":
        raise InputError(f"unknown game {game!r}; the pipeline learns loveca")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: exists already, and is not an empty folder")
    if not shutil.which("git"):
        raise InputError("a workspace needs git, which is not on the PATH")
    if not (cards or decks):
        cards, decks = [DEMO_CARDS], DEMO_DECKS
    cards, (decks,) = default_sources(cards, [decks] if decks else [])
    copies = [Path("cards", name) for name in _distinct_names(cards)]
    settings = sized_settings(size, game=game, cards=copies, decks="decks")
    if not decks.is_dir():
        raise InputError(f"{decks}: is not a folder of decks")
    load_game(cards, [decks])

    layout = Layout(folder.resolve())
    deck_files = [file for file in decks.iterdir() if file.is_file() and not file.name.startswith(".")]
    try:
        for name in ("cards", "decks"):
            (folder / name).mkdir(parents=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from None
    for source, copy in zip(cards, copies, strict=True):
        shutil.copyfile(source, folder / copy)
    for source in deck_files:
        shutil.copyfile(source, folder / "decks" / source.name)
    write_workspace_files(folder, settings)
    (folder / ".gitignore").write_text(GITIGNORE)
    link(read_settings(layout.params), layout)
    _first_commit(layout)
    return layout


def run_workspace(folder: Path = Path(), generations: int | None = None) -> dict[str, Any]:
    """Bring the workspace up to `generations` in all, by `dvc repro`, and return a summary.

    The summary holds what `data/reports/metrics.json` does, the champion's path as `model`, and every
    stage's metrics as `history`.
    """
    layout = open_workspace(folder)
    if generations is not None:
        set_generations(layout, generations)
    settings = read_settings(layout.params)
    link(settings, layout)  # this may be another installation than the last run's
    layout.refusal.unlink(missing_ok=True)
    try:
        _call(layout, *DVC, "repro")
    except PipelineError:
        if layout.refusal.exists():
            raise InputError(layout.refusal.read_text(encoding="utf-8")) from None
        raise
    finally:
        stop_if_unused(layout)
    sync(layout)  # `publish` has not, if DVC restored it from the cache
    history = read_history(layout, settings.latest)
    return headline(history) | {"model": str(layout.best), "history": history}


def set_generations(layout: Layout, count: int) -> None:
    """Rewrite the table of generations in `params.yaml`, keeping the other settings and the comments."""
    if count < 1:
        raise InputError(f"--generations must be at least 1, not {count}")
    document = read_yaml(layout.params)
    if isinstance(document, dict):
        table = {name: CommentedMap(row) for name, row in generation_table(count).items()}
        for row in table.values():
            row.fa.set_flow_style()
        document.update({"generations": table, "latest": count})
    parse_settings(document, layout.params)
    yaml = YAML()
    yaml.width = 4096
    yaml.dump(document, layout.params)


def _distinct_names(files: Sequence[Path]) -> list[str]:
    names = [file.name for file in files]
    clash = len({name.casefold() for name in names}) < len(names)
    return [f"{number}-{name}" for number, name in enumerate(names, start=1)] if clash else names


def _first_commit(layout: Layout) -> None:
    """`dvc exp run` and `dvc metrics diff` need a commit to compare with."""
    _call(layout, "git", "init", "--quiet")
    _call(layout, *DVC, "add", "--quiet", "cards", "decks")
    _call(layout, "git", "add", "--all")
    known = subprocess.run(["git", "var", "GIT_COMMITTER_IDENT"], cwd=layout.root, capture_output=True)
    identity = ["-c", "user.name=Penlight", "-c", "user.email=penlight@localhost"] if known.returncode else []
    _call(layout, "git", *identity, "commit", "--quiet", "--message", "Start a Penlight workspace")


def _call(layout: Layout, *command: str) -> None:
    # Its output goes to stderr, which leaves stdout to the report.
    process = subprocess.Popen(command, cwd=layout.root, env=NO_CALLS_HOME | os.environ, stdout=2)
    try:
        process.wait()
    finally:
        process.wait()  # Ctrl-C reaches it too; killing DVC, as subprocess.run would, orphans the stage
    if process.returncode:
        raise PipelineError(f"`{shlex.join(command)}` failed with status {process.returncode}")
