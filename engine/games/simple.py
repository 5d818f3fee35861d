"""A short way to define a game with nothing hidden and a fixed set of actions."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from penlight.engine.games.contract import Encoding, Game, column_names, view_record
from penlight.engine.jit import Record, inner, record
from penlight.engine.rng import mix


def state_record(max_actions: int, **own_fields: Any) -> np.dtype:
    """Declare a state: the fields that the contract asks for, and the game's own."""
    counters = dict.fromkeys(("status", "to_act", "first", "turn", "automatic_steps", "action_count"), "i4")
    return record(rng="i8", **own_fields, **counters, actions=("i2", max_actions))


@inner
def nothing_hidden(state: Record, rules: Record, player: int, seed: int) -> None:
    """`resample`, where both players know all but the random stream."""
    state.rng = mix(seed, 0)


@inner
def show_actions(state: Record, player: int, view: Record) -> None:
    """Finish the view of a `SimpleGame`, whose `features` the game writes itself."""
    view.item_count = 0
    view.action_count = state.action_count if player == state.to_act else 0
    for index in range(view.action_count):
        view.action_items[index] = 1 + state.actions[index]
        view.action_features[index, 0] = 1


class SimpleGame(Game):
    """A network sees an array of `observation_shape`, and knows an action by its code."""

    rules = np.zeros(1, record(unused="i8"))
    setups = 1
    action_layout = record(legal="i1")
    bags: tuple[str, ...] = ()
    max_items = 1

    @cached_property
    def view(self) -> np.dtype:  # type: ignore[override]
        features = record(observation=("i1", math.prod(self.observation_shape)))
        return view_record(features, self.action_layout, self.max_items, self.max_actions)

    def item_features(self) -> tuple[list[str], np.ndarray]:
        """Return the names of the columns, and a row for each item after item 0."""
        return [f"action.{code}" for code in range(self.action_space)], np.eye(self.action_space)

    @cached_property
    def encoding(self) -> Encoding:
        names, rows = self.item_features()
        columns = {
            "features": column_names(self.view["named"]),
            "bags": list(self.bags),
            "action_features": column_names(self.action_layout),
            "item_features": names,
        }
        scales = (np.ones(len(columns[kind]), np.float32) for kind in ("features", "action_features"))
        items = np.pad(rows, ((1, 0), (0, 0))).astype(np.float32)
        return Encoding(columns, next(scales), next(scales), items, [str(row) for row in range(len(items))])

    def describe_action(self, state: np.void, action: int) -> str:
        return str(action)
