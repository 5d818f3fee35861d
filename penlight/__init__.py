"""Penlight teaches itself the Love Live! Official Card Game. These are its public names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from penlight.engine.cards.decks import Deck, read_deck
    from penlight.engine.cards.fetch import fetch_cards
    from penlight.engine.cards.pool import CardPool
    from penlight.engine.cards.reports import check_deck, show_card
    from penlight.engine.cards.sources import load_cards
    from penlight.engine.errors import InputError
    from penlight.engine.games.contract import Status
    from penlight.engine.games.loveca import Loveca, load_game
    from penlight.engine.games.names import make_game
    from penlight.engine.games.perft import perft
    from penlight.engine.games.position import Action, Batch, Position
    from penlight.engine.gpu.vector import VectorEnv
    from penlight.engine.play.agents import Agent
    from penlight.engine.play.match import match
    from penlight.engine.play.ratings import round_robin
    from penlight.engine.play.timing import bench_engine, bench_search, bench_selfplay, profile
    from penlight.engine.protocol.client import EngineClient, EngineError
    from penlight.engine.scenes import Scene
    from penlight.flows.run import run_workspace
    from penlight.workspace import init_from_toml, init_workspace

# Each name is imported on first use, so that the command line starts at once.
_HOMES = {
    "engine.cards.decks": ("Deck", "read_deck"),
    "engine.cards.fetch": ("fetch_cards",),
    "engine.cards.pool": ("CardPool",),
    "engine.cards.reports": ("check_deck", "show_card"),
    "engine.cards.sources": ("load_cards",),
    "engine.errors": ("InputError",),
    "engine.games.contract": ("Status",),
    "engine.games.loveca": ("Loveca", "load_game"),
    "engine.games.names": ("make_game",),
    "engine.games.perft": ("perft",),
    "engine.games.position": ("Action", "Batch", "Position"),
    "engine.gpu.vector": ("VectorEnv",),
    "engine.play.agents": ("Agent",),
    "engine.play.match": ("match",),
    "engine.play.ratings": ("round_robin",),
    "engine.play.timing": ("bench_engine", "bench_search", "bench_selfplay", "profile"),
    "engine.protocol.client": ("EngineClient", "EngineError"),
    "engine.scenes": ("Scene",),
    "flows.run": ("run_workspace",),
    "workspace": ("init_from_toml", "init_workspace"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"penlight.{home}"), name)
    raise AttributeError(f"module 'penlight' has no attribute {name!r}")
