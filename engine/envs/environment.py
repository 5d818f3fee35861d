"""A Gym environment as a game for one player. It cannot be copied, so only MuZero can search it."""

from contextlib import closing
from functools import cached_property

import numpy as np

from penlight.engine.envs.local import LocalEnv, Spaces
from penlight.engine.envs.remote import RemoteEnv
from penlight.engine.games.names import history_axes


class Environment:
    players = 1
    setups = 1

    def __init__(
        self, env_id: str, history: int = 1, remote: str | None = None, max_steps: int = 2000
    ) -> None:
        """An episode is cut short after `max_steps`, if the environment has not done so sooner."""
        self._history_axes = history_axes(history)
        self.env_id, self.history, self.remote, self.max_steps = env_id, history, remote, max_steps
        self.name = f"gym-{env_id}"

    def open(self) -> LocalEnv | RemoteEnv:
        return RemoteEnv(self.env_id, self.remote) if self.remote else LocalEnv(self.env_id)

    @cached_property
    def spaces(self) -> Spaces:
        with closing(self.open()) as env:
            return env.spaces

    @property
    def action_space(self) -> int:
        return self.spaces.actions

    @property
    def observation_shape(self) -> tuple[int, ...]:
        return self._history_axes + self.spaces.shape

    @cached_property
    def observation_scales(self) -> np.ndarray:
        return np.tile(self.spaces.scales, self.history)
