"""Penlight teaches itself the Love Live! Official Card Game. These are its public names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from penlight.engine.analysis.advice import advise
    from penlight.engine.analysis.chances import live_odds, opening_odds, own_half
    from penlight.engine.analysis.described import Described
    from penlight.engine.analysis.matchups import matchup
    from penlight.engine.analysis.position_file import read_position
    from penlight.engine.analysis.records import read_record
    from penlight.engine.analysis.review import review
    from penlight.engine.cards.decks import Deck, read_deck
    from penlight.engine.cards.fetch import fetch_cards
    from penlight.engine.cards.pool import CardPool
    from penlight.engine.cards.reports import check_deck, show_card
    from penlight.engine.cards.sources import load_cards
    from penlight.engine.envs.discovery import discover
    from penlight.engine.errors import InputError
    from penlight.engine.games.contract import Status
    from penlight.engine.games.loveca import Loveca, load_game
    from penlight.engine.games.names import make_game
    from penlight.engine.games.perft import perft
    from penlight.engine.games.position import Action, Batch, Position
    from penlight.engine.gpu.vector import VectorEnv
    from penlight.engine.planner.diffusion import Sampler
    from penlight.engine.planner.evaluation import evaluate_planner, load_planner
    from penlight.engine.planner.timing import bench_planner
    from penlight.engine.play.agents import Agent
    from penlight.engine.play.match import match
    from penlight.engine.play.ratings import round_robin
    from penlight.engine.play.timing import bench_engine, bench_search, bench_selfplay, profile
    from penlight.engine.protocol.client import EngineClient, EngineError
    from penlight.engine.scenes import Scene
    from penlight.flows.run import run_workspace
    from penlight.web.apps import replay_app, table_app
    from penlight.workspace import init_from_toml, init_workspace

# Each name is imported on first use, so that the command line starts at once.
_HOMES = {
    "engine.analysis.advice": ("advise",),
    "engine.analysis.chances": ("live_odds", "opening_odds", "own_half"),
    "engine.analysis.described": ("Described",),
    "engine.analysis.matchups": ("matchup",),
    "engine.analysis.position_file": ("read_position",),
    "engine.analysis.records": ("read_record",),
    "engine.analysis.review": ("review",),
    "engine.cards.decks": ("Deck", "read_deck"),
    "engine.cards.fetch": ("fetch_cards",),
    "engine.cards.pool": ("CardPool",),
    "engine.cards.reports": ("check_deck", "show_card"),
    "engine.cards.sources": ("load_cards",),
    "engine.envs.discovery": ("discover",),
    "engine.errors": ("InputError",),
    "engine.games.contract": ("Status",),
    "engine.games.loveca": ("Loveca", "load_game"),
    "engine.games.names": ("make_game",),
    "engine.games.perft": ("perft",),
    "engine.games.position": ("Action", "Batch", "Position"),
    "engine.gpu.vector": ("VectorEnv",),
    "engine.planner.diffusion": ("Sampler",),
    "engine.planner.evaluation": ("evaluate_planner", "load_planner"),
    "engine.planner.timing": ("bench_planner",),
    "engine.play.agents": ("Agent",),
    "engine.play.match": ("match",),
    "engine.play.ratings": ("round_robin",),
    "engine.play.timing": ("bench_engine", "bench_search", "bench_selfplay", "profile"),
    "engine.protocol.client": ("EngineClient", "EngineError"),
    "engine.scenes": ("Scene",),
    "flows.run": ("run_workspace",),
    "web.apps": ("replay_app", "table_app"),
    "workspace": ("init_from_toml", "init_workspace"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"penlight.{home}"), name)
    raise AttributeError(f"module 'penlight' has no attribute {name!r}")
