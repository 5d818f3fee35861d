"""One Gymnasium environment in this process, with observations as networks take them."""

from typing import NamedTuple

import numpy as np

from penlight.engine.envs.registry import make_env
from penlight.engine.errors import InputError

PICTURE_SIDE = 96
_UNBOUNDED = 1e6


class Spaces(NamedTuple):
    shape: tuple[int, ...]
    """Three axes."""
    dtype: str
    actions: int
    scales: np.ndarray
    """Flat float32: factors that bring each bounded number within -1 to 1."""


class Step(NamedTuple):
    observation: np.ndarray
    reward: float
    terminated: bool
    truncated: bool


class LocalEnv:
    def __init__(self, name: str) -> None:
        self._env = make_env(name)
        import gymnasium

        box, actions = self._env.observation_space, self._env.action_space
        if not isinstance(actions, gymnasium.spaces.Discrete):
            raise InputError(f"{name}: its actions should be discrete, not {actions}")
        if not isinstance(box, gymnasium.spaces.Box) or len(box.shape) > 3:
            raise InputError(f"{name}: its observations should be a box of at most 3 axes, not {box}")
        self._first_action = int(actions.start)
        self._is_picture = (
            box.dtype == np.uint8 and box.shape[2:] == (3,) and min(box.shape[:2]) > PICTURE_SIDE
        )
        self._dtype = "uint8" if box.dtype == np.uint8 else "float32"
        bounds = self._shaped(np.maximum(np.abs(box.low), np.abs(box.high))).astype(np.float32).ravel()
        shape = self._shaped(box.low).shape
        self.spaces = Spaces(
            (1,) * (3 - len(shape)) + shape,
            self._dtype,
            int(actions.n),
            1 / np.where((bounds > 0) & (bounds < _UNBOUNDED), bounds, np.float32(1)),
        )

    def _shaped(self, observation: np.ndarray) -> np.ndarray:
        if self._is_picture:
            from PIL import Image

            return np.asarray(
                Image.fromarray(observation).resize((PICTURE_SIDE,) * 2, Image.Resampling.BILINEAR)
            )
        return np.asarray(observation, self._dtype)

    def reset(self, seed: int) -> np.ndarray:
        return self._shaped(self._env.reset(seed=seed)[0]).ravel()

    def play(self, action: int) -> Step:
        if not 0 <= action < self.spaces.actions:
            raise InputError(f"an action is a number from 0 to {self.spaces.actions - 1}, not {action}")
        observation, reward, terminated, truncated, _ = self._env.step(self._first_action + action)
        return Step(self._shaped(observation).ravel(), float(reward), bool(terminated), bool(truncated))

    def close(self) -> None:
        self._env.close()
