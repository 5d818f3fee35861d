"""What the commands use when they are not told: cards, decks and models."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from penlight.engine import nets
from penlight.engine.cards.fetch import fetched_cards_path
from penlight.engine.cards.sources import DEMO_CARDS, DEMO_DECKS
from penlight.engine.errors import InputError
from penlight.engine.games.loveca import Loveca, load_game
from penlight.engine.jit.cache import cache_folder, store
from penlight.engine.play.agents import Agent
from penlight.stages.layout import find_workspace


def _workspace_sources() -> tuple[Sequence[Path], Path] | None:
    """Return the cards and decks of the workspace around here. The checkout's demo pool does not count."""
    if layout := find_workspace():
        from penlight.stages.settings import read_settings

        settings = read_settings(layout.params)
        if settings.cards != (DEMO_CARDS,):
            return settings.cards, settings.decks
    return None


def default_cards() -> Sequence[Path]:
    """Return the workspace's card lists, else the fetched one, else the demo pool."""
    if sources := _workspace_sources():
        return sources[0]
    return [fetched_cards_path() if fetched_cards_path().is_file() else DEMO_CARDS]


def default_sources(cards: Sequence[Path], decks: Sequence[Path]) -> tuple[Sequence[Path], Sequence[Path]]:
    """Fill in the cards or the decks. With no decks of one's own, the demo's are played."""
    if decks:
        return cards or default_cards(), decks
    if sources := _workspace_sources():
        return cards or sources[0], [sources[1]]
    return [DEMO_CARDS, *cards], [DEMO_DECKS]


def default_game(name: str, cards: Sequence[Path], decks: Sequence[Path]) -> Loveca:
    if name.lower() != Loveca.name:
        raise InputError(f"unknown game {name!r}; there is {Loveca.name}")
    return load_game(*default_sources(cards, decks))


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
    return Agent.parse(text, **{"model": workspace_champion()} | defaults)


def untrained_model(game: Loveca) -> Path:
    """Return a network of the default size with random weights, for timing."""
    from penlight.stages.settings import Network

    size = Network().model_dump()
    sources = sorted(Path(nets.__file__).parent.glob("*.py"))
    key = repr((size, game.encoding.columns, [source.read_bytes() for source in sources]))
    path = cache_folder() / "models" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.onnx"
    if not path.exists():
        from penlight.engine.nets.export import to_onnx
        from penlight.engine.nets.network import Checkpoint

        store(path, to_onnx(Checkpoint.fresh(game, 0, **size).network))
    return path
