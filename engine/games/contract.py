"""What a game provides, so that every agent, search and stage can play it.

A game is a fixed-size record `state`, a read-only record `rules`, the jitted functions declared here and
a `Game` object for Python. There are two players, 0 and 1, and either may act many times in a row.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from penlight.engine.jit import Array, Record, generic, inner, overridable
from penlight.engine.rng import mix, random_below


class Status(IntEnum):
    ONGOING = 0
    WON_BY_0 = 1
    WON_BY_1 = 2
    DRAWN = 3
    CAPPED = 4  # Stopped at the cap on turns, with no result under the rules.
    OVERFLOWED = 5  # Outgrew the fixed-size state: an error, never a result.


@inner
def value_for(status: int, player: int) -> float:
    """Return +1 if `player` has won, -1 if the other has, and otherwise 0."""
    if status == Status.WON_BY_0 + player:
        return 1.0
    return -1.0 if status == Status.WON_BY_1 - player else 0.0


# Every state has these fields, which the game keeps up to date:
#   rng              the game's own random stream
#   status           a Status
#   to_act, first    who decides now, and who moved first
#   turn             turns begun
#   automatic_steps  steps taken with no decision
#   actions, action_count   the legal actions: small integers that mean the same in every sampled world


@generic
def reset(state: Record, rules: Record, setup: int, seed: int) -> None:
    """Start a game. `setup` is below `Game.setups`, and says for instance who holds which deck."""
    raise NotImplementedError


@generic
def apply(state: Record, rules: Record, action: int) -> None:
    """Take a legal action, and play on to the next real decision or the end."""
    raise NotImplementedError


@generic
def observe(state: Record, rules: Record, player: int, view: Record) -> None:
    """Fill `view` (see `view_record`) with what `player` knows. Only the player to act sees actions."""
    raise NotImplementedError


@generic
def resample(state: Record, rules: Record, player: int, seed: int) -> None:
    """Redraw all that `player` cannot know, the random stream included, from `seed` alone."""
    raise NotImplementedError


# A game need not define the rest.


@overridable
def rate_actions(state: Record, rules: Record, ratings: Array) -> None:
    """Rate each legal action by rules of thumb, from what the player to act knows. Higher is better."""
    for index in range(state.action_count):
        ratings[index] = 0


@overridable
def estimate(state: Record, rules: Record) -> float:
    """Guess the result in [-1, 1] for the player to act, by rules of thumb, from what that player knows."""
    return 0.0


@overridable
def plausibility(state: Record, rules: Record, player: int) -> float:
    """Say in (0, 1] how well a world resampled for `player` fits the choices that the other has made unseen."""
    return 1.0


@overridable
def play_out(state: Record, rules: Record) -> int:
    """Finish a game with uniformly random actions, drawn from its own stream. Return how many."""
    steps = 0
    while state.status == Status.ONGOING:
        apply(state, rules, state.actions[random_below(state, state.action_count)])
        steps += 1
    return steps


@overridable
def position_key(state: Record, rules: Record, view: Record) -> int:
    """Hash the position as the player to act knows it, however it arose. `view` is scratch."""
    observe(state, rules, state.to_act, view)
    key = 0
    for index in range(len(view.features)):
        key = mix(key, view.features[index])
    for index in range(view.item_count):
        key = mix(mix(key, view.items[index]), view.bags[index])
    return key


def view_record(features: np.dtype, action_features: np.dtype, max_items: int, max_actions: int) -> np.dtype:
    """Declare what a player sees: small numbers, items (cards) in numbered bags, and a row per action.

    The two arguments are records of int8 fields. The game writes them by name, through `named` and
    `named_actions`; networks read the same bytes flat, through `features` and `action_features`.
    """
    layout = np.dtype(
        [
            ("item_count", np.int64),
            ("action_count", np.int64),
            ("items", np.int16, max_items),
            ("action_items", np.int16, max_actions),
            ("bags", np.int8, max_items),
            ("features", np.int8, features.itemsize),
            ("action_features", np.int8, (max_actions, action_features.itemsize)),
        ],
        align=True,
    )
    fields: Any = dict(layout.fields or {})
    fields["named"] = (features, fields["features"][1])
    fields["named_actions"] = (np.dtype((action_features, max_actions)), fields["action_features"][1])
    return np.dtype(fields, align=True)


def column_names(layout: np.dtype, prefix: str = "") -> list[str]:
    """Name each number in a record, such as `mine.hearts.3`."""
    if layout.names:
        return [name for field in layout.names for name in column_names(layout[field], f"{prefix}{field}.")]
    return [f"{prefix}{index}" for index in range(layout.shape[0])] if layout.shape else [prefix[:-1]]


@dataclass(frozen=True)
class Encoding:
    """The shape of a game's views, as a network needs it."""

    columns: dict[str, list[str]]
    """The names of the `features`, `bags`, `action_features` and `item_features`, in order."""
    feature_scales: np.ndarray
    """[features] float32: factors that bring each feature to about unit size."""
    action_scales: np.ndarray
    """[action features] float32, likewise."""
    item_features: np.ndarray
    """[items, item features] float32. Item 0 is nothing."""
    item_names: Sequence[str]


class Game(ABC):
    """A game's rules, ready to play."""

    name: str
    state: np.dtype
    view: np.dtype
    rules: np.ndarray
    """An array of one record."""
    setups: int
    usual_setup = 0
    players = 2
    hides_cards = False
    """Whether the players know different things. A network then values positions for the searcher alone."""
    opening_moves = 0
    """Random moves that open each pair of a match, where the start is always the same."""
    action_space = 0
    """If not 0, every action code is below it, and `features` is an array of `observation_shape`."""
    observation_shape: tuple[int, ...] = ()

    @property
    def observation_scales(self) -> np.ndarray:
        return self.encoding.feature_scales

    @property
    def max_actions(self) -> int:
        return self.state["actions"].shape[0]

    @property
    @abstractmethod
    def encoding(self) -> Encoding: ...

    @abstractmethod
    def describe_action(self, state: np.void, action: int) -> str:
        """Put a legal action into words."""

    @abstractmethod
    def describe_position(self, state: np.void, player: int) -> str:
        """Put what `player` can see into words."""
