"""What several stages need: the compiled game, the agents that the settings describe, and metrics files."""

import functools
import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import penlight.engine
from penlight.engine.cards.bytecode import MAX_DECKS
from penlight.engine.cards.decks import Deck
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.random_decks import mutated_decks, random_decks
from penlight.engine.envs.environment import Environment
from penlight.engine.games.contract import Game
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.names import LOVECA, make_game
from penlight.engine.nets.card import PlannerCard
from penlight.engine.planner.tasks import MiniHack
from penlight.engine.play.agents import Agent
from penlight.engine.rng import derive_seed
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings

if TYPE_CHECKING:
    from penlight.engine.nets.checkpoint import Checkpoint


_TRAINING_DECKS = 256


def compiled_game(settings: Settings, layout: Layout) -> Any:
    """Return a `Game`, an `Environment` or `MiniHack`."""
    if settings.is_planner:
        return MiniHack()
    if settings.game != LOVECA:
        return make_game(settings.game, settings.history, settings.gym.remote, settings.gym.max_steps)
    decks = json.loads(layout.decks.read_text(encoding="utf-8"))["decks"]
    return Loveca(CardPool.load(layout.pool), [Deck(**deck) for deck in decks])


def training_game(settings: Settings, game: Game | Environment, generation: int) -> Game | Environment:
    """Add this generation's own mutated and random decks, so that every card gets played."""
    shares = settings.selfplay.mutated_decks, settings.selfplay.random_decks
    if not (isinstance(game, Loveca) and any(shares)):
        return game
    seed, decks = derive_seed(settings.seed, "decks", generation), game.decks
    copies = max(1, int(_TRAINING_DECKS / (1 + sum(shares)) / len(decks)))
    mutated, drawn = (round(share * copies * len(decks)) for share in shares)
    others = mutated_decks(game.pool, decks, seed, mutated) + random_decks(game.pool, seed, drawn)
    return Loveca(game.pool, [*decks * copies, *others][:MAX_DECKS])


@functools.cache
def source_hash() -> str:
    folders = Path(penlight.engine.__file__).parent, Path(__file__).parent
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))]
    return hashlib.sha256(b"".join(sources)).hexdigest()


def untrained(settings: Settings, game: Any, seed: int) -> "Checkpoint":
    from penlight.engine.nets.checkpoint import Checkpoint

    if settings.is_planner:
        return Checkpoint.of(PlannerCard(game=game.name, **settings.planner.model_dump()), seed)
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
