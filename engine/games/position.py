"""Games in progress, from Python: one `Position`, or a `Batch` of them on all cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from penlight.engine.errors import InputError
from penlight.engine.games import kernels
from penlight.engine.games.contract import Game, Status
from penlight.engine.jit import Kernel
from penlight.engine.rng import derive_seed
from penlight.engine.threads import in_order, thread_count

_GAMES_PER_THREAD = 512
"""Fewer are stepped sooner than a thread is woken."""


@dataclass(frozen=True)
class Action:
    code: int
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Observation:
    """What one player knows, as a network gets it."""

    features: np.ndarray
    """[features] int8."""
    items: np.ndarray
    """[n] int16: rows of `game.encoding.item_features`,"""
    bags: np.ndarray
    """[n] int8: and the bag that each is in."""
    action_items: np.ndarray
    """[actions] int16. There are no actions for a player who is not to act."""
    action_features: np.ndarray
    """[actions, action features] int8."""

    @classmethod
    def from_view(cls, view: np.void) -> "Observation":
        items, actions = view["item_count"], view["action_count"]
        sizes = {
            "features": None,
            "items": items,
            "bags": items,
            "action_items": actions,
            "action_features": actions,
        }
        return cls(**{name: view[name][:size].copy() for name, size in sizes.items()})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Observation) and all(
            map(np.array_equal, vars(self).values(), vars(other).values())
        )


def check_room(states: np.ndarray) -> None:
    if (states["status"] == Status.OVERFLOWED).any():
        raise RuntimeError("a game outgrew the engine's fixed-size state; please report its decks and seed")


class Batch:
    """Many games side by side. `states` is their structured array, with the fields that the contract lists."""

    def __init__(self, game: Game, states: np.ndarray, threads: int = 0) -> None:
        self.game, self.states, self.threads = game, states, threads

    @classmethod
    def start(
        cls, game: Game, seeds: Sequence[int] | np.ndarray, setups: Any = 0, threads: int = 0
    ) -> "Batch":
        """Start a game for each seed. `setups` is one setup for all, or one for each."""
        batch = cls(game, np.zeros(len(seeds), game.state), threads)
        batch._run(kernels.reset_each, batch._each(setups, game.setups, "setup"), np.array(seeds, np.int64))
        return batch

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, index: int) -> "Position":
        """Return a copy of one game."""
        return Position(self.game, self.states[[index]])

    def legal_actions(self) -> tuple[np.ndarray, np.ndarray]:
        """Return action codes [games, width], and how many of each row are legal [games]."""
        counts = self.states["action_count"].copy()
        return self.states["actions"][:, : counts.max(initial=1)].astype(np.int64), counts

    def step(self, actions: Any) -> None:
        """Take one action code in each game. Those for games that are over are ignored."""
        actions = np.where(self.states["status"] == Status.ONGOING, actions, kernels.WAIT).astype(np.int64)
        if (index := kernels.first_illegal(self.states, actions)) >= 0:
            raise InputError(f"game {index}: action {actions[index]} is not legal")
        self._run(kernels.apply_each, actions)
        check_room(self.states)

    def observe(self, players: Any = None) -> np.ndarray:
        """Return each game's view (see `contract.view_record`), by default for the player to act."""
        views = np.zeros(len(self), self.game.view)
        players = self.states["to_act"] if players is None else players
        self._run(kernels.observe_each, self._each(players, 2, "player"), views)
        return views

    def resample(self, players: Any, seeds: Any) -> None:
        """Redraw in each game all that a player cannot know."""
        seeds = np.broadcast_to(seeds, len(self)).astype(np.int64)
        self._run(kernels.resample_each, self._each(players, 2, "player"), seeds)

    def play_out(self) -> np.ndarray:
        """Finish every game with uniformly random actions, and return how many each took."""
        steps = np.zeros(len(self), np.int64)
        self._run(kernels.play_out_each, steps)
        check_room(self.states)
        return steps

    def _each(self, values: Any, limit: int, what: str) -> np.ndarray:
        values = np.broadcast_to(values, len(self)).astype(np.int64)
        if len(values) and not 0 <= values.min() <= values.max() < limit:
            raise InputError(f"a {what} is a number from 0 to {limit - 1}")
        return values

    def _run(self, kernel: Kernel, *columns: np.ndarray) -> None:
        parts = min(len(self) // _GAMES_PER_THREAD, thread_count(self.threads))
        if parts <= 1:
            kernel(len(self), self.states, self.game.rules, *columns)
            return
        pieces = zip(*(np.array_split(array, parts) for array in (self.states, *columns)), strict=True)
        list(
            in_order(
                lambda piece: kernel(len(piece[0]), piece[0], self.game.rules, *piece[1:]), pieces, parts
            )
        )


class Position:
    """One game."""

    def __init__(self, game: Game, states: np.ndarray) -> None:
        self.game, self.states = game, states

    @classmethod
    def start(cls, game: Game, seed: int = 0, setup: int | None = None) -> "Position":
        """Start a game. With two or more decks and no `setup`, the first plays the second."""
        setup = game.usual_setup if setup is None else setup
        return cls.dealt(game, derive_seed(seed, "deal"), setup)

    @classmethod
    def dealt(cls, game: Game, deal: int, setup: int) -> "Position":
        """Start the game that a replay shard names by the seed of its deal."""
        return cls(game, Batch.start(game, [deal], setup).states)

    @property
    def to_act(self) -> int:
        return int(self.states["to_act"][0])

    @property
    def status(self) -> Status:
        return Status(self.states["status"][0])

    @property
    def is_over(self) -> bool:
        return self.status != Status.ONGOING

    @property
    def winner(self) -> int | None:
        return {Status.WON_BY_0: 0, Status.WON_BY_1: 1}.get(self.status)

    def legal_codes(self) -> list[int]:
        state = self.states[0]
        return state["actions"][: state["action_count"]].tolist()

    def legal_actions(self) -> list[Action]:
        state = self.states[0]
        return [Action(code, self.game.describe_action(state, code)) for code in self.legal_codes()]

    def matching_actions(self, text: str) -> list[Action]:
        """Return the legal actions that have all the words of `text`, in that order."""

        def has_words(action: Action) -> bool:
            words = iter(_words(action.text))
            return all(word in words for word in _words(text))

        return list(filter(has_words, self.legal_actions()))

    def find_action(self, text: str) -> Action:
        """Return the matching action, or of several the one that all the others only add words to."""
        found = self.matching_actions(text)
        found = [a for a in found if _words(a.text) == _words(text)] or found
        found = [a for a in found if all(other.text.startswith(a.text) for other in found)] or found
        if len(found) != 1:
            listing = "; ".join(map(str, found or self.legal_actions())) or "there is none"
            raise InputError(
                f"{text!r} names {'several legal actions' if found else 'no legal action'}: {listing}"
            )
        return found[0]

    def step(self, action: Action | int | str) -> None:
        """Take an action, and play on to the next real decision."""
        action = self.find_action(action) if isinstance(action, str) else action
        codes = np.array([action.code if isinstance(action, Action) else action], np.int64)
        if codes[0] == kernels.WAIT or kernels.first_illegal(self.states, codes) >= 0:
            raise InputError(f"'{action}' is not a legal action here")
        kernels.apply_each(1, self.states, self.game.rules, codes)
        check_room(self.states)

    def copy(self) -> "Position":
        return Position(self.game, self.states.view(np.uint8).copy().view(self.states.dtype))

    def observe(self, player: int | None = None) -> Observation:
        return Observation.from_view(Batch(self.game, self.states).observe(player)[0])

    def resample(self, player: int, seed: int) -> "Position":
        """Return a position that `player` cannot tell from this one, with all else drawn afresh."""
        world = self.copy()
        Batch(self.game, world.states).resample(player, derive_seed(seed, "world"))
        return world

    def describe(self, player: int) -> str:
        return self.game.describe_position(self.states[0], player)

    def __str__(self) -> str:
        return self.describe(self.to_act)


def _words(text: str) -> list[str]:
    return text.casefold().translate(str.maketrans("(),", "   ")).split()
