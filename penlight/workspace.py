"""A workspace is a git and DVC repository that holds one training run. This makes one."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from penlight.engine.devices import CPU, check_device_name
from penlight.engine.errors import InputError
from penlight.engine.files import check_unused
from penlight.engine.games.names import LOVECA, make_game
from penlight.flows.commands import DVC, call, git_as_somebody
from penlight.flows.link import link
from penlight.flows.rebase import FOLDER
from penlight.stages.layout import Layout
from penlight.stages.params import read_settings
from penlight.stages.settings import Settings
from penlight.stages.start import Start
from penlight.templates import write_workspace_files
from penlight.templates.sizes import sized_settings
from penlight.templates.toml import read_toml

GITIGNORE = """\
# In DVC, not in git: the official cards may not be republished.
/cards
/decks
/start
/data/
# This machine's own.
/.penlight/
/.venv/
/dvc_plots/
/mlruns/
"""


def init_workspace(
    folder: Path,
    size: str = "quick",
    game: str = LOVECA,
    cards: Sequence[Path] = (),
    decks: Path | None = None,
    method: str | None = None,
    start: Path | str | None = None,
    **changes: Any,
) -> Layout:
    """Make a workspace and commit it. `changes` are settings, such as `history=2` or `selfplay={"sims": 64}`."""
    settings = sized_settings(size, game, method, **changes)
    if settings.game != LOVECA and (cards or decks):
        raise InputError(f"{settings.game} has no cards or decks")
    return _make(folder, settings, cards, decks, Path(start) if start else None)


def init_from_toml(
    folder: Path, file: Path, size: str = "quick", method: str | None = None, device: str = CPU
) -> dict[str, str]:
    """Make a workspace from a rust-mcts settings file. Return the reason for each key that has no effect."""
    settings, unused = read_toml(file, size, method)
    _make(folder, settings.model_copy(update={"device": check_device_name(device)}))
    return unused


def _make(
    folder: Path,
    settings: Settings,
    cards: Sequence[Path] = (),
    decks: Path | None = None,
    start: Path | None = None,
) -> Layout:
    check_unused(folder)
    if not shutil.which("git"):
        raise InputError("a workspace needs git, which is not on the PATH")
    copies, names = _loveca_files(cards, decks) if settings.game == LOVECA else _game_files(settings)
    if start:
        weights, shape = _start_files(start, settings, _game(settings))
        copies, names = copies | weights, names | shape
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from None
    for copy, source in copies.items():
        (folder / copy).parent.mkdir(parents=True, exist_ok=True)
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


def _game(settings: Settings) -> Any:
    if settings.is_planner:
        from penlight.engine.envs.registry import registry
        from penlight.engine.planner.tasks import MiniHack

        registry(settings.game)  # Names the extra, if it is missing.
        return MiniHack()
    return make_game(settings.game, settings.history)


def _game_files(settings: Settings) -> tuple[dict[Path, Path], dict[str, Any]]:
    """Likewise for any other game. A Gym server need not be running yet."""
    game = _game(settings)
    if settings.method == "mu" and not settings.gym.remote and not game.action_space:
        raise InputError(f"MuZero needs a fixed set of actions, which {game.name} does not have")
    module = Path(settings.game)
    return ({Path(module.name): module}, {"game": module.name}) if settings.game.endswith(".py") else ({}, {})


def _distinct_names(files: Sequence[Path]) -> list[str]:
    names = [file.name for file in files]
    clash = len({name.casefold() for name in names}) < len(names)
    return [f"{number}-{name}" for number, name in enumerate(names, start=1)] if clash else names


def _start_files(start: Path, settings: Settings, game: Any) -> tuple[dict[Path, Path], dict[str, Any]]:
    """Likewise for a checkpoint or a model to start from, whose shape the network takes."""
    from penlight.engine.nets.checkpoint import Checkpoint
    from penlight.engine.nets.weights import read_network
    from penlight.engine.play.agents import CHAMPION

    start = CHAMPION if str(start).lower() == "champion" else start
    folder, is_model = Start(Path(FOLDER, "0")), start.suffix.lower() == ".onnx"
    card = (read_network(start, game) if is_model else Checkpoint.load(start, game).network).card
    if card.method != settings.method:
        raise InputError(f"{start}: its method is {card.method}; add --method {card.method}")
    section = "planner" if settings.is_planner else "network"
    usual = getattr(settings, section)
    shape = type(usual)(**{name: card.to_dict().get(name, value) for name, value in usual})
    selfplay = settings.selfplay.model_copy(update={"warm_up": 1})
    changes = {"start": folder.folder, section: shape, "discount": card.discount, "selfplay": selfplay}
    return {folder.champion if is_model else folder.checkpoint: start}, changes


def _first_commit(layout: Layout) -> None:
    """`dvc exp run` and `dvc metrics diff` need a commit to compare with."""
    call(layout, "git", "init", "--quiet")
    if folders := [name for name in ("cards", "decks", FOLDER) if (layout.root / name).is_dir()]:
        call(layout, *DVC, "add", "--quiet", *folders)
    call(layout, "git", "add", "--all")
    call(layout, *git_as_somebody(layout), "commit", "--quiet", "--message", "Start a Penlight workspace")
