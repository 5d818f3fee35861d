"""What several stages need: the compiled game, the agents that the settings describe, and metrics files."""

import json
from pathlib import Path
from typing import Any

from penlight.engine.cards.decks import Deck
from penlight.engine.cards.pool import CardPool
from penlight.engine.games.loveca import Loveca
from penlight.engine.play.agents import Agent
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings


def compiled_game(layout: Layout) -> Loveca:
    decks = json.loads(layout.decks.read_text(encoding="utf-8"))["decks"]
    return Loveca(CardPool.load(layout.pool), [Deck(**deck) for deck in decks])


def selfplay_agent(settings: Settings, model: Path) -> Agent:
    """The search of self-play, with its noise on."""
    return Agent.parse(
        settings.selfplay.search, model=model, gumbel_noise=1.0, **settings.selfplay.model_dump()
    )


def output(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_json(path: Path, content: dict[str, Any]) -> None:
    output(path).write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
