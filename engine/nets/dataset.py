"""Positions held as flat arrays, for recording, training and checking a network."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

PER_ITEM = ("items", "bags")
PER_ACTION = ("action_items", "action_features", "policy")


@dataclass(frozen=True)
class Examples:
    """Observations with their targets. Items and actions of all positions come end to end."""

    game: np.ndarray
    """int64: the seed of the deal, which names the game."""
    player: np.ndarray
    action: np.ndarray
    search_value: np.ndarray
    outcome: np.ndarray
    """float32 for `player`: 1, 0 or -1, and NaN if the game was stopped at the cap."""
    features: np.ndarray
    item_count: np.ndarray
    action_count: np.ndarray
    items: np.ndarray
    bags: np.ndarray
    action_items: np.ndarray
    action_features: np.ndarray
    policy: np.ndarray

    def __len__(self) -> int:
        return len(self.game)

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(**{f.name: np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls)})

    @classmethod
    def of_views(cls, views: np.ndarray) -> "Examples":
        """Take what `Batch.observe` returns, with all targets zero."""
        items = np.arange(views["items"].shape[1]) < views["item_count"][:, None]
        actions = np.arange(views["action_items"].shape[1]) < views["action_count"][:, None]
        columns = {name: views[name] for name in ("features", "item_count", "action_count")}
        columns |= {name: views[name][items] for name in PER_ITEM}
        columns |= {name: views[name][actions] for name in PER_ACTION[:-1]}
        blanks = {
            f.name: np.zeros(actions.sum() if f.name in PER_ACTION else len(views)) for f in fields(cls)
        }
        return cls(**blanks | columns)

    def take(self, rows: np.ndarray) -> "Examples":
        items = _spans(self._item_starts[rows], self.item_count[rows])
        actions = _spans(self._action_starts[rows], self.action_count[rows])
        chosen = dict.fromkeys(PER_ITEM, items) | dict.fromkeys(PER_ACTION, actions)
        return Examples(
            **{f.name: getattr(self, f.name).take(chosen.get(f.name, rows), 0) for f in fields(self)}
        )

    def all_items(self) -> np.ndarray:
        return np.concatenate([self.items, self.action_items])

    @property
    def item_owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), self.item_count)

    @cached_property
    def action_owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), self.action_count)

    @cached_property
    def _item_starts(self) -> np.ndarray:
        return np.cumsum(self.item_count) - self.item_count

    @cached_property
    def _action_starts(self) -> np.ndarray:
        return np.cumsum(self.action_count) - self.action_count


def _spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the indices of several ranges, end to end."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
