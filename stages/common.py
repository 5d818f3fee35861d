"""What several stages need: the compiled game, the agents that the settings describe, and metrics files."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from penlight.engine.cards.decks import Deck
from penlight.engine.cards.pool import CardPool
from penlight.engine.devices import CPU
from penlight.engine.envs.environment import Environment
from penlight.engine.games.contract import Game
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.names import LOVECA, make_game
from penlight.engine.play.agents import Agent
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings

if TYPE_CHECKING:
    from penlight.engine.nets.checkpoint import Checkpoint


def compiled_game(settings: Settings, layout: Layout) -> Game | Environment:
    if settings.game != LOVECA:
        return make_game(settings.game, settings.history, settings.gym.remote, settings.gym.max_steps)
    decks = json.loads(layout.decks.read_text(encoding="utf-8"))["decks"]
    return Loveca(CardPool.load(layout.pool), [Deck(**deck) for deck in decks])


def playing_device(settings: Settings, game: Game | Environment) -> str:
    """A Gym environment runs on the CPU whatever the device, which then serves only training."""
    return settings.device if isinstance(game, Game) else CPU


def untrained(settings: Settings, game: Game | Environment, seed: int) -> "Checkpoint":
    from penlight.engine.nets.checkpoint import Checkpoint

    sizes = settings.network.model_dump(mode="json") | {"discount": settings.discount}
    embedding, only_mu = (
        sizes.pop("embedding"),
        {name: sizes.pop(name) for name in ("repr_shape", "reward_support")},
    )
    if settings.method == "mu":
        return Checkpoint.fresh_muzero(game, seed, **sizes, **only_mu)
    return Checkpoint.fresh(game, seed, **sizes, embedding=embedding)


def fixed_agent(settings: Settings, text: str, **defaults: Any) -> Agent:
    """Read an agent, whose settings default to those under `policies`."""
    return Agent.parse(text, **settings.policies.model_dump().get(Agent.kind_of(text), {}) | defaults)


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
