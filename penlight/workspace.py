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

from penlight.engine.devices import CPU, check_device_name
from penlight.engine.errors import InputError
from penlight.engine.games.names import LOVECA, make_game
from penlight.flows.environment import NO_CALLS_HOME
from penlight.flows.link import link
from penlight.flows.server import stop_if_unused
from penlight.flows.tracking import sync
from penlight.stages.layout import Layout, find_workspace
from penlight.stages.publish import headline, read_history
from penlight.stages.settings import Settings, generation_table, parse_settings, read_settings, read_yaml
from penlight.templates import write_workspace_files
from penlight.templates.sizes import sized_settings
from penlight.templates.toml import read_toml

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
    game: str = LOVECA,
    cards: Sequence[Path] = (),
    decks: Path | None = None,
    method: str | None = None,
    **changes: Any,
) -> Layout:
    """Make a workspace and commit it. `changes` are settings, such as `history=2` or `selfplay={"sims": 64}`."""
    settings = sized_settings(size, game, method, **changes)
    if settings.game != LOVECA and (cards or decks):
        raise InputError(f"{settings.game} has no cards or decks")
    return _make(folder, settings, cards, decks)


def init_from_toml(
    folder: Path, file: Path, size: str = "quick", method: str | None = None, device: str = CPU
) -> dict[str, str]:
    """Make a workspace from a rust-mcts settings file. Return the reason for each key that has no effect."""
    settings, unused = read_toml(file, size, method)
    _make(folder, settings.model_copy(update={"device": check_device_name(device)}))
    return unused


def _make(folder: Path, settings: Settings, cards: Sequence[Path] = (), decks: Path | None = None) -> Layout:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: exists already, and is not an empty folder")
    if not shutil.which("git"):
        raise InputError("a workspace needs git, which is not on the PATH")
    copies, names = _loveca_files(cards, decks) if settings.game == LOVECA else _game_files(settings)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from None
    for copy, source in copies.items():
        (folder / copy).parent.mkdir(exist_ok=True)
        shutil.copyfile(source, folder / copy)
    layout = Layout(folder.resolve())
    write_workspace_files(folder, settings.model_copy(update=names))
    (folder / ".gitignore").write_text(GITIGNORE)
    link(read_settings(layout.params), layout)
    _first_commit(layout)
    return layout


def _loveca_files(cards: Sequence[Path], decks: Path | None) -> tuple[dict[Path, Path], dict[str, Any]]:
    """Check the cards and decks. Return the source of each copy to make, and the settings that name the copies."""
    from penlight.defaults import default_sources
    from penlight.engine.cards.sources import DEMO_CARDS, DEMO_DECKS
    from penlight.engine.games.loveca import load_game

    if not (cards or decks):
        cards, decks = [DEMO_CARDS], DEMO_DECKS
    cards, (decks,) = default_sources(cards, [decks] if decks else [])
    if not decks.is_dir():
        raise InputError(f"{decks}: is not a folder of decks")
    load_game(cards, [decks])
    lists = {Path("cards", name): file for name, file in zip(_distinct_names(cards), cards, strict=True)}
    own = {
        Path("decks", file.name): file for file in decks.iterdir() if file.is_file() and file.name[0] != "."
    }
    return lists | own, {"cards": tuple(lists), "decks": Path("decks")}


def _game_files(settings: Settings) -> tuple[dict[Path, Path], dict[str, Any]]:
    """Likewise for any other game. A Gym server need not be running yet."""
    game = make_game(settings.game, settings.history)
    if settings.method == "mu" and not settings.gym.remote and not game.action_space:
        raise InputError(f"MuZero needs a fixed set of actions, which {game.name} does not have")
    module = Path(settings.game)
    return ({Path(module.name): module}, {"game": module.name}) if settings.game.endswith(".py") else ({}, {})


def run_workspace(
    folder: Path = Path(), generations: int | None = None, device: str | None = None
) -> dict[str, Any]:
    """Bring the workspace up to `generations` in all, by `dvc repro`, and return a summary.

    The summary holds what `data/reports/metrics.json` does, the champion's path as `model`, and every
    stage's metrics as `history`.
    """
    layout = open_workspace(folder)
    if (wanted := check_device_name(device or read_settings(layout.params).device)) != CPU:
        from penlight.engine.gpu.device import open_device

        open_device(wanted)  # Refuse before any setting or output changes.
    if device:
        _rewrite_settings(layout, device=wanted)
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
    table = {name: CommentedMap(row) for name, row in generation_table(count).items()}
    for row in table.values():
        row.fa.set_flow_style()
    _rewrite_settings(layout, generations=table, latest=count)


def _rewrite_settings(layout: Layout, **changes: Any) -> None:
    document = read_yaml(layout.params)
    if isinstance(document, dict):
        document.update(changes)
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
    if (layout.root / "cards").is_dir():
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
