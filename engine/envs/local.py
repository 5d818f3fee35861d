"""One Gymnasium environment in this process, with observations as networks take them."""

import importlib
import importlib.util
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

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
        try:
            import gymnasium
        except ImportError:
            raise InputError("Gym environments need the extra: pip install 'penlight[gym]'") from None
        if name not in gymnasium.registry and importlib.util.find_spec("ale_py"):
            atari = importlib.import_module("ale_py")  # This registers the Atari games.
            atari.ALEInterface.setLoggerMode(atari.LoggerMode.Error)
        # Only an id that is registered already: `gymnasium.make("module:Env")` would import that module.
        if name not in gymnasium.registry:
            nearest = get_close_matches(name, gymnasium.registry, n=1, cutoff=0)[0]
            raise InputError(f"{name!r} is not a registered Gym environment; the nearest is {nearest}")
        try:
            self._env = gymnasium.make(gymnasium.registry[name], disable_env_checker=True)
        except (gymnasium.error.Error, ImportError) as error:
            raise InputError(f"{name}: {error}") from None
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
