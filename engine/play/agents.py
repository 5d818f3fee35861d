"""Agents, named by short texts such as `heuristic` or `gumbel:model=champion.onnx,sims=64`."""

import hashlib
import math
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from penlight.engine.clock import new_clock
from penlight.engine.envs.environment import Environment
from penlight.engine.errors import InputError
from penlight.engine.games.contract import Game
from penlight.engine.games.position import Action, Position
from penlight.engine.nets.card import Card
from penlight.engine.nets.evaluator import Evaluator, MuZeroEvaluator, in_int8, load_model
from penlight.engine.play.simple import RandomActor, SimplePlayer, typical_views
from penlight.engine.rng import derive_seed
from penlight.engine.search.muzero import MuZeroSearcher
from penlight.engine.search.rollouts import RolloutSearcher
from penlight.engine.search.searcher import Searcher
from penlight.engine.search.tree import Method

MAX_SIMS = 1_000_000
CHAMPION = Path(__file__).with_name("champion.onnx")

# Each agent's settings, with their defaults.
_ROLLOUTS = {"playouts": 200, "worlds": 0}
_UCT = _ROLLOUTS | {"uct_weight": 0.4, "temperature": 0.0}
_GUIDED = {
    "model": None,
    "sims": 64,
    "neural_weight": 1.0,
    "discount": 0.0,
    "batch_size": 256,
    "worlds": 0,
    "redraws": 8,
    "int8": 0,
}
_PUCT = _GUIDED | {
    "c_init": 1.25,
    "c_base": 19652.0,
    "dirichlet_alpha": 0.3,
    "dirichlet_fraction": 0.0,
    "temperature": 0.0,
    "temperature_decay": 1.0,
    "temperature_turns": 0,
}
_GUMBEL = _GUIDED | {
    "considered": 16,
    "c_visit": 50.0,
    "c_scale": 0.1,
    "least_spread": 0.2,
    "gumbel_noise": 0.0,
}
KINDS: dict[str, dict[str, Any]] = {
    "random": {},
    "heuristic": {},
    "flat": _ROLLOUTS,
    "flat_ucb": _ROLLOUTS | {"ucb_weight": 0.4},
    "uct": _UCT,
    "rave": _UCT,
    "ppa": _UCT | {"alpha": 0.1},
    "puct": _PUCT,
    "alpha": _PUCT,
    "mu": _PUCT,
    "hybrid": _PUCT | {"neural_weight": 0.5},
    "gumbel": _GUMBEL,
    "champion": {name: value for name, value in _GUMBEL.items() if name != "model"},
}
_ALIASES = {"rand": "random"}
_IN_PLAN = {"playouts": "sims", "ucb_weight": "uct_weight"}
_RANGES = {
    **dict.fromkeys(("neural_weight", "dirichlet_fraction", "discount", "temperature_decay", "int8"), (0, 1)),
    **dict.fromkeys(("dirichlet_alpha", "c_base", "least_spread"), (1e-9, math.inf)),
    **dict.fromkeys(("playouts", "considered", "batch_size"), (1, MAX_SIMS)),
}


class Suggestion(NamedTuple):
    action: Action
    value: float
    """The expected result in [-1, 1] for the player to act; NaN where the agent has no opinion."""
    visits: int


class Player(Protocol):
    """An agent's working memory, for one thread."""

    def decide(self, states: np.ndarray, games: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        """Return a decision (see `decision_record`) for each of `states[games]`."""


@dataclass(frozen=True)
class Agent:
    kind: str
    settings: dict[str, Any]
    _models: dict[Any, Evaluator | MuZeroEvaluator] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def parse(cls, text: str, **defaults: Any) -> "Agent":
        """Read `kind` or `kind:name=value,...`. Of `defaults`, those that this kind has stand in for its own."""
        kind, given = cls.kind_of(text), text.partition(":")[2]
        if (known := KINDS.get(kind)) is None:
            raise InputError(f"unknown agent {kind!r}; choose from {', '.join(KINDS)}")
        settings = {name: defaults.get(name, value) for name, value in known.items()}
        for name, _, value in (pair.partition("=") for pair in filter(str.strip, given.split(","))):
            name = name.strip().lower()
            if name not in known:
                nearest = "".join(
                    f"; the nearest is {n}" for n in get_close_matches(name, known, n=1, cutoff=0)
                )
                raise InputError(f"agent {text!r}: {kind} has no setting {name!r}{nearest}")
            settings[name] = value.strip()
        settings = {name: _checked(text, name, value, known[name]) for name, value in settings.items()}
        if kind == "champion":
            return cls("gumbel", settings | {"model": CHAMPION})
        if settings.get("neural_weight", 0) > 0 and settings["model"] is None:
            raise InputError(f"agent {text!r} needs a model: write {kind}:model=FILE.onnx, or train one")
        return cls(kind, settings)

    @property
    def name(self) -> str:
        """Return a text that reads as this agent, but for the model's folder."""
        kind = "champion" if (self.kind, self.settings.get("model")) == ("gumbel", CHAMPION) else self.kind
        own = {name: value for name, value in self.settings.items() if KINDS[kind].get(name, value) != value}
        listing = ",".join(
            f"{name}={value.name if name == 'model' else value}" for name, value in own.items()
        )
        return f"{kind}:{listing}" if own else kind

    @property
    def model_name(self) -> str:
        """Say which model it plays with, if any, so that another cannot be taken for it."""
        if not (path := self.settings.get("model")):
            return ""
        name = "Penlight's shipped champion" if path == CHAMPION else path.name
        return f"{name} (SHA-256 {hashlib.sha256(path.read_bytes()).hexdigest()[:12]})"

    @staticmethod
    def kind_of(text: str) -> str:
        kind = text.partition(":")[0].strip().lower()
        return _ALIASES.get(kind, kind)

    def model(self, game: Game | Environment) -> Evaluator | MuZeroEvaluator | None:
        """Load the model, once for each game."""
        if self.settings.get("model") and game not in self._models:
            loaded = load_model(self.settings["model"], game)
            if self.settings["int8"] and isinstance(loaded, Evaluator) and isinstance(game, Game):
                loaded = in_int8(loaded, self.settings["model"], game, typical_views(game))
            self._models[game] = loaded
        model = self._models.get(game)
        if model and self.kind in ("alpha", "mu") and model.card.method != self.kind:
            raise InputError(
                f"{self.settings['model']}: its method is {model.card.method}; write {self.kind}:model=FILE"
            )
        return model

    def using(self, game: Game, model: Evaluator | MuZeroEvaluator) -> "Agent":
        """Return this agent with its model loaded already."""
        return Agent(self.kind, self.settings, {game: model})

    def seat(self, game: Game, capacity: int, clock: np.ndarray | None = None) -> Player:
        """Get ready to decide in up to `capacity` games at a time."""
        if not self.settings:
            return SimplePlayer(game, capacity, thinks=self.kind == "heuristic")
        if "playouts" in self.settings:
            return RolloutSearcher(game, self.plan(game, None), capacity)
        model, clock = self.model(game), new_clock() if clock is None else clock
        if isinstance(model, MuZeroEvaluator):
            return self._muzero(game, model, capacity, clock)
        plan = self.plan(game, model.card if model else None)
        return Searcher(game, plan, model, capacity, clock, self.settings["batch_size"])

    def actor(self, game: Environment, capacity: int, clock: np.ndarray) -> RandomActor | MuZeroSearcher:
        """Get ready to act in up to `capacity` episodes at a time."""
        if self.kind == "random":
            return RandomActor(game.action_space)
        if isinstance(model := self.model(game), MuZeroEvaluator):
            return self._muzero(game, model, capacity, clock)
        raise InputError(
            f"{self.kind} cannot play {game.name}, which cannot be copied; use random or a MuZero model"
        )

    def _muzero(self, game: Any, model: MuZeroEvaluator, capacity: int, clock: np.ndarray) -> MuZeroSearcher:
        if self.settings["neural_weight"] < 1:
            raise InputError(
                f"{self.settings['model']}: MuZero has no positions for a heuristic; set neural_weight=1"
            )
        return MuZeroSearcher(
            game, self.plan(game, model.card), model, capacity, clock, self.settings["batch_size"]
        )

    def plan(self, game: Game | Environment, card: Card | None) -> dict[str, Any]:
        """Return the settings of this agent's search, with a model of that description."""
        plan = {_IN_PLAN.get(name, name): value for name, value in self.settings.items()}
        plan["discount"] = plan.get("discount") or (card.discount if card else 1.0)
        plan["uses_network"] = card is not None
        plan["own_view_only"] = card is not None and isinstance(game, Game) and game.hides_cards
        plan["method"] = Method.PUCT if self.kind in ("alpha", "mu", "hybrid") else Method[self.kind.upper()]
        return {name: value for name, value in plan.items() if name not in ("model", "batch_size", "int8")}

    def suggest(self, position: Position, seed: int = 0) -> list[Suggestion]:
        """Rate every legal action: first the one that the agent would take, then by visits and value."""
        if position.is_over:
            return []
        seeds = np.array([derive_seed(seed, "agent")])
        (decision,) = self.seat(position.game, 1).decide(position.states, np.zeros(1, np.int64), seeds)
        rated = zip(
            position.legal_actions(), decision["values"].tolist(), decision["visits"].tolist(), strict=False
        )
        suggestions = [Suggestion(*each) for each in rated]
        return sorted(suggestions, key=lambda s: (s.action.code != decision["action"], -s.visits, -s.value))

    def choose(self, position: Position, seed: int = 0) -> Action:
        if position.is_over:
            raise InputError("the game is over")
        return self.suggest(position, seed)[0].action


def _checked(text: str, name: str, value: Any, default: Any) -> Any:
    if name == "model":
        return Path(value).expanduser() if value else None
    least, most = _RANGES.get(name, (0, MAX_SIMS))
    try:
        if least <= (number := type(default)(value)) <= most:
            return number
    except ValueError:
        pass
    kind = "a whole number" if isinstance(default, int) else "a number"
    raise InputError(f"agent {text!r}: {name} should be {kind} from {least} to {most}, not {value!r}")
