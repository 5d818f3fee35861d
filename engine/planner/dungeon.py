"""One MiniHack environment, and the episode that is being played in it."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from penlight.engine.envs.registry import make_env
from penlight.engine.errors import InputError
from penlight.engine.planner.chart import CHART, note_move, note_sight
from penlight.engine.planner.tasks import COMPASS, MAX_STEPS, Move


@dataclass
class Episode:
    task: str
    level: int
    chart: np.ndarray
    moves: list[int] = field(default_factory=list)
    path: list[tuple[int, int]] = field(default_factory=list)
    """Rows and columns, from the start on."""
    is_over: bool = False
    is_won: bool = False


class Dungeon:
    """Making one takes as long as 1,000 steps, so it serves many episodes."""

    episode: Episode

    def __init__(self, task: str) -> None:
        # Left to itself, NetHack takes the hero's luck from today's date.
        options = {"observation_keys": ("glyphs", "blstats"), "fix_moon_phase": True}
        self.task, self._env = task, make_env(f"MiniHack-{task}-v0", **options)
        self._moves = [Move.__members__.get(action.name) for action in self._env.unwrapped.actions]
        if self._moves[:COMPASS] != list(Move)[:COMPASS] or None in self._moves:
            self.close()
            raise InputError(
                f"{task}: is not a navigation task: it has other actions than {list(Move.__members__)}"
            )

    def start(self, level: int) -> Episode:
        from nle.env import NLE

        # `reset(seed=...)` does not fix the level, and MultiRoom's own `seed` fails with today's minigrid.
        NLE.seed(self._env.unwrapped, core=level, disp=level, reseed=False)
        if maker := getattr(self._env.unwrapped, "minigrid_env", None):
            maker.reset(seed=level)
        self.episode = Episode(self.task, level, np.zeros(1, CHART))
        self.episode.chart["has_tools"] = Move.KICK in self._moves and Move.SEARCH in self._moves
        self._see(self._env.reset()[0])
        return self.episode

    def play(self, move: int) -> None:
        """A move that the task lacks is taken modulo its number of actions."""
        episode = self.episode
        action = self._moves.index(Move(move)) if move in self._moves else move % len(self._moves)
        note_move(episode.chart, int(self._moves[action] or 0))
        observation, reward, terminated, truncated, _ = self._env.step(action)
        episode.moves.append(move)
        episode.is_won = bool(terminated and reward > 0)
        episode.is_over = bool(terminated or truncated) or len(episode.moves) == MAX_STEPS
        if not (terminated or truncated):  # The screen is blank by then.
            self._see(observation)

    def _see(self, observation: dict[str, Any]) -> None:
        column, row = observation["blstats"][:2].tolist()
        note_sight(self.episode.chart, observation["glyphs"], row, column)
        self.episode.path.append((row, column))

    def close(self) -> None:
        self._env.close()


def check_tasks(tasks: Iterable[str]) -> None:
    for task in tasks:
        with closing(Dungeon(task)) as dungeon:
            dungeon.start(0)
