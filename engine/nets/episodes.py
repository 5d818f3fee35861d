"""Whole games in order, as MuZero learns from them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from penlight.engine.jit import Array, entry


@dataclass(frozen=True)
class Episodes:
    """A row for each step, and a closing row for each game, whose action is never taken.

    The closing row is `terminated` if the game ended by its rules. If the game was cut short, its search value
    stands for all that would have followed.
    """

    game: np.ndarray
    """int64: the seed that names the game. Its rows are together."""
    player: np.ndarray
    action: np.ndarray
    reward: np.ndarray
    search_value: np.ndarray
    """float32. Both are for `player`."""
    terminated: np.ndarray
    observation: np.ndarray
    """[rows, size], flat and unscaled."""
    policy: np.ndarray
    """[rows, action space] float32."""

    def __len__(self) -> int:
        return len(self.game)

    @classmethod
    def join(cls, parts: Sequence["Episodes"]) -> "Episodes":
        return cls(**{f.name: np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls)})

    def take(self, rows: np.ndarray) -> "Episodes":
        return Episodes(**{f.name: getattr(self, f.name)[rows] for f in fields(self)})

    @cached_property
    def closing(self) -> np.ndarray:
        """For each row, the closing row of its game."""
        ends = np.flatnonzero(np.append(self.game[1:] != self.game[:-1], True))
        return np.repeat(ends, np.diff(ends, prepend=-1))

    def value_targets(self, td_steps: int, discount: float) -> np.ndarray:
        """Return the rewards of the next `td_steps` plus the search value after them, for each row's player."""
        rows, sides = np.arange(len(self)), 1.0 - 2 * self.player
        to_the_end = np.where(rows < self.closing, sides * self.reward, 0)
        _accumulate(to_the_end, self.closing, float(discount))
        later = np.minimum(rows + td_steps, self.closing)
        beyond = (sides * self.search_value - to_the_end)[later]
        return (sides * (to_the_end + discount ** (later - rows) * beyond)).astype(np.float32)


@entry
def _accumulate(rewards: Array, closing: Array, discount: float) -> None:
    for row in range(len(rewards) - 1, -1, -1):
        if row < closing[row]:
            rewards[row] += discount * rewards[row + 1]
