"""What the commands use when they are not told: cards, decks and models."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from penlight.engine import nets
from penlight.engine.cards.decks import deck_files
from penlight.engine.cards.fetch import fetched_cards_path
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.sources import DEMO_CARDS, DEMO_DECKS, load_cards
from penlight.engine.cards.textfiles import MIB, read_text
from penlight.engine.envs.environment import Environment
from penlight.engine.errors import InputError
from penlight.engine.files import write_whole
from penlight.engine.games.contract import Game
from penlight.engine.games.loveca import load_game
from penlight.engine.games.names import LOVECA, check_game_name, make_game
from penlight.engine.jit.cache import cache_folder
from penlight.engine.play.agents import Agent
from penlight.stages.layout import find_workspace

if TYPE_CHECKING:
    from penlight.stages.settings import Settings

_DEMO_PREFIX = "DEMO-0"


def workspace_settings(folder: Path = Path()) -> "Settings | None":
    if layout := find_workspace(folder):
        from penlight.stages.params import read_settings

        return read_settings(layout.params)
    return None


def _workspace_sources() -> tuple[Sequence[Path], Path] | None:
    """Return the cards and decks of the workspace around here. The checkout's demo pool does not count."""
    settings = workspace_settings()
    if settings and settings.game == LOVECA and settings.cards != (DEMO_CARDS,):
        return settings.cards, settings.decks
    return None


def default_cards() -> Sequence[Path]:
    """Return the workspace's card lists, else the fetched one, else the demo pool."""
    if sources := _workspace_sources():
        return sources[0]
    return [fetched_cards_path() if fetched_cards_path().is_file() else DEMO_CARDS]


def pool_for(cards: Sequence[Path] | None, files: Sequence[Path]) -> CardPool:
    """Load the cards for a player's deck lists, position or record. Those of the demo need no --cards."""
    first = next((file for path in files for file in (deck_files(path) if path.is_dir() else [path])), None)
    if not cards and first and _DEMO_PREFIX in read_text(first, MIB).upper():
        return load_cards(DEMO_CARDS)
    if (
        (cards := cards or default_cards()) == [DEMO_CARDS]
        and first
        and "PL!" in read_text(first, MIB).upper()
    ):
        raise InputError(
            f"{first}: names official cards; download them with `penlight cards fetch`, or give --cards"
        )
    return load_cards(*cards)


def default_sources(cards: Sequence[Path], decks: Sequence[Path]) -> tuple[Sequence[Path], Sequence[Path]]:
    """Fill in the cards or the decks. With no decks of one's own, the demo's are played."""
    if decks:
        return cards or default_cards(), decks
    if sources := _workspace_sources():
        return cards or sources[0], [sources[1]]
    return [DEMO_CARDS, *cards], [DEMO_DECKS]


def default_game(
    name: str | None, cards: Sequence[Path] = (), decks: Sequence[Path] = (), history: int | None = None
) -> Game | Environment:
    """With no name, the workspace's game, else Loveca. The workspace's game comes with its settings."""
    own = workspace_settings()
    name = check_game_name(name) if name else own.game if own and not (cards or decks) else LOVECA
    if name == LOVECA and history in (None, 1):
        return load_game(*default_sources(cards, decks))
    if name != LOVECA and (cards or decks):
        raise InputError(f"{name} has no cards or decks")
    if own and own.game == name:
        return make_game(name, history or own.history, own.gym.remote, own.gym.max_steps)
    return make_game(name, history or 1)


def workspace_champion() -> Path | None:
    layout = find_workspace()
    return layout.best if layout and layout.best.is_file() else None


def named_agent(text: str, **defaults: Any) -> Agent:
    """Read an agent. `best` is Gumbel search with the workspace's champion, which is also the default model."""
    kind, colon, settings = text.partition(":")
    if kind.strip().lower() == "best":
        if not workspace_champion():
            raise InputError(
                "`best` is a workspace's champion, and there is none here; `penlight run` trains one"
            )
        text = f"gumbel{colon}{settings}"
    own = workspace_settings()
    policy = own.policies.model_dump().get(Agent.kind_of(text), {}) if own else {}
    if own and Agent.kind_of(text) in ("alpha", "mu"):
        policy = own.selfplay.model_dump(include={"sims", "c_init", "c_base"})
    return Agent.parse(text, **{"model": workspace_champion()} | policy | defaults)


def untrained_model(game: Any, size: str = "quick") -> Path:
    """Return a network with random weights, of the size that a new workspace has, for timing."""
    from penlight.templates.sizes import sized_settings

    settings = sized_settings(size, "own.py" if isinstance(game, Game) and game.name != LOVECA else game.name)
    inputs = game.encoding.columns if isinstance(game, Game) else getattr(game, "observation_shape", ())
    sources = [source.read_bytes() for source in sorted(Path(nets.__file__).parent.glob("*.py"))]
    key = repr((settings.network, settings.planner, game.name, inputs, sources))
    path = cache_folder() / "models" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.onnx"
    if not path.exists():
        from penlight.engine.nets.export import to_onnx
        from penlight.stages.common import untrained

        write_whole(path, to_onnx(untrained(settings, game, 0).network))
    return path
