"""Masked diffusion over plans, with remasking: ReMDM (Wang et al., 2025)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from penlight.engine.errors import InputError
from penlight.engine.planner.tasks import CARDINALS, MASK

Denoise = Callable[[np.ndarray, float, np.ndarray], np.ndarray]
"""Takes plans [B, L], a time, and bool [B, L]. Returns the logits [N, moves] of the N positions marked."""

STRATEGIES = ("rescale", "cap", "conf")
_TINY = 1e-8
_NEAR_POSITIONS, _BLOCKED_CONFIDENCE = 8, 0.001


def survival(schedule: str, time: Any) -> tuple[Any, Any]:
    """Return α, the chance that a token is still unmasked at `time`, and -dα/dt."""
    cos, sin = np.cos(time * math.pi / 2), np.sin(time * math.pi / 2)
    return {
        "linear": (1 - time, np.ones_like(time)),
        "cosine": (cos, sin * math.pi / 2),
        "cosine_sq": (cos**2, cos * sin * math.pi),
    }[schedule]


@dataclass(frozen=True)
class Sampler:
    """The defaults are the published ones, but for `lock_prefix`. docs/planner.md explains each."""

    diffusion_steps_eval: int = 10
    temperature: float = 0.5
    top_p: float = 0.9
    remask_strategy: str = "conf"
    eta: float = 0.15
    replan_every: int = 16
    lock_prefix: bool = False
    physics_aware_sampling: bool = False

    def __post_init__(self) -> None:
        if self.remask_strategy not in STRATEGIES:
            raise InputError(
                f"remask_strategy: choose from {', '.join(STRATEGIES)}, not {self.remask_strategy!r}"
            )

    @classmethod
    def suited_to(cls, seq_len: int) -> "Sampler":
        return cls(diffusion_steps_eval=min(10, math.ceil(seq_len / 2)), replan_every=math.ceil(seq_len / 4))

    def dice(self, random: np.random.Generator, seq_len: int) -> np.ndarray:
        """Draw all the chance that one plan needs, so that it does not depend on the others in its batch."""
        return random.random((self.diffusion_steps_eval, 2, seq_len))

    def sample(
        self,
        denoise: Denoise,
        schedule: str,
        plans: np.ndarray,
        dice: np.ndarray,
        blocked: np.ndarray | None = None,
    ) -> np.ndarray:
        """Fill every MASK of `plans` [B, L]; its other tokens are locked. `blocked` is bool [B, 4].

        Which positions are filled at a step does not depend on the logits, so only theirs are asked for. The
        last step fills all that is left, since α(0) = 1.
        """
        plans, is_free, confidence = plans.copy(), plans == MASK, np.zeros(plans.shape)
        times = np.linspace(1, 0, self.diffusion_steps_eval + 1)
        alphas = survival(schedule, times)[0].tolist()
        for step, (now, after) in enumerate(pairwise(alphas)):
            is_masked, fate, draw = plans == MASK, dice[:, step, 0], dice[:, step, 1]
            is_filled = is_free & ~is_masked
            sigma = self._remasking(min(1, (1 - after) / max(now, _TINY)), confidence, is_filled)
            takes = is_masked & (fate < (after - (1 - sigma) * now) / max(1 - now, _TINY))
            if takes.any():
                logits = denoise(plans, times[step], takes)
                plans[takes] = moves = self._candidates(logits, draw[takes])
                confidence[takes] = softmax(logits)[np.arange(len(moves)), moves]
            if self.physics_aware_sampling and blocked is not None:
                confidence[_walks_into(blocked, plans)] = _BLOCKED_CONFIDENCE
            plans[is_filled & (fate < sigma)] = MASK
        return plans

    def _remasking(self, most: float, confidence: np.ndarray, is_filled: np.ndarray) -> Any:
        """Return σ, the chance that a filled position is masked again."""
        if self.remask_strategy == "conf":
            doubt = np.exp(-confidence) * is_filled
            return self.eta * most * doubt / np.maximum(doubt.sum(1, keepdims=True), _TINY)
        return self.eta * most if self.remask_strategy == "rescale" else min(self.eta, most)

    def _candidates(self, logits: np.ndarray, draws: np.ndarray) -> np.ndarray:
        """Draw from the smallest set of the likeliest moves whose chances reach `top_p`."""
        chances = softmax(logits / max(self.temperature, _TINY))
        order, rows = np.argsort(-chances, kind="stable"), np.arange(len(logits))
        running = np.cumsum(chances[rows[:, None], order], 1)
        mass = running[rows, (running[:, :-1] < self.top_p).sum(1)]
        return order[rows, (running < (draws * mass)[:, None]).sum(1)]


def fill_greedily(denoise: Denoise, plans: np.ndarray, steps: int) -> np.ndarray:
    """Step k fills k / `steps` of a plan's length: the most confident masked positions, by argmax."""
    plans, length = plans.copy(), plans.shape[1]
    for step in range(1, steps + 1):
        if not (is_masked := plans == MASK).any():
            break
        chances = softmax(denoise(plans, 1 - (step - 1) / steps, is_masked))
        confidence, moves = np.full(plans.shape, -1.0), plans.copy()
        confidence[is_masked], moves[is_masked] = chances.max(1), chances.argmax(1)
        ranks = np.argsort(np.argsort(-confidence, kind="stable"))
        plans = np.where(ranks < length * step // steps, moves, plans)
    return plans


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True), dtype=np.float64)
    return weights / weights.sum(-1, keepdims=True)


def _walks_into(blocked: np.ndarray, plans: np.ndarray) -> np.ndarray:
    is_near = np.arange(plans.shape[1]) < _NEAR_POSITIONS
    return is_near & (plans < CARDINALS) & np.take_along_axis(blocked, plans % CARDINALS, 1)
