"""Fitting the planner to its lessons."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.optim.swa_utils import get_ema_multi_avg_fn

from penlight.engine.devices import CPU
from penlight.engine.nets.card import time_bins
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.remdm import Remdm
from penlight.engine.nets.training import split
from penlight.engine.planner.diffusion import survival
from penlight.engine.planner.lessons import Lessons
from penlight.engine.planner.tasks import CARDINALS, MASK, PAD
from penlight.engine.planner.views import stairs_symbol

_MARGIN, _LARGEST_WEIGHT, _GOAL_WEIGHT = 1e-5, 1000, 0.5
_WARM_UP_STEPS = 50
_VALIDATION_SHARE, _MOST_VALIDATED = 0.02, 8192
_LOSSES = ("plan_loss", "goal_loss")


@dataclass(frozen=True)
class Course:
    steps: int
    learning_rate: float
    final_share: float
    """Of the learning rate, which falls along a cosine."""
    batch_size: int
    ema: float
    threads: int
    device: str = CPU
    mixed_precision: bool = False


def noised(
    plans: np.ndarray, schedule: str, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the plans at random times, those times, and each position's weight in the loss.

    PAD would tell the network how near the stairs are, which it cannot know when it plans. So moves stand in for it.
    """
    times = random.uniform(_MARGIN, 1 - _MARGIN, len(plans))
    alpha, slope = (each[:, None] for each in survival(schedule, times))
    is_masked, is_padding = random.random(plans.shape) >= alpha, plans == PAD
    tokens = np.where(
        is_masked, MASK, np.where(is_padding, random.integers(CARDINALS, size=plans.shape), plans)
    )
    weights = np.minimum(slope / np.maximum(1 - alpha, _MARGIN), _LARGEST_WEIGHT) * (is_masked & ~is_padding)
    return tokens, times, weights.astype(np.float32)


def losses(network: Remdm, lessons: Lessons, random: np.random.Generator) -> Tensor:
    """Return the masked-diffusion loss, and the goal head's on the maps that show the stairs."""
    card, put = network.card, partial(torch.as_tensor, device=network.gate.device)
    tokens, times, weights = noised(lessons.plans, card.schedule, random)
    context, goals = network.encode(put(lessons.crops).int(), put(lessons.maps).int())
    logits = network.denoise(context, put(tokens), put(time_bins(times))).float()
    errors = functional.cross_entropy(
        logits.flatten(0, 1), put(lessons.plans).long().flatten(), ignore_index=PAD, reduction="none"
    )
    is_stairs = lessons.maps.reshape(len(lessons), -1) == stairs_symbol(card)
    places = np.stack(np.unravel_index(is_stairs.argmax(1), card.map_shape), 1) / np.subtract(
        card.map_shape, 1
    )
    shown = put(is_stairs.any(1))
    misses = (goals.float() - put(places).float()).square().mean(1) * shown
    return torch.stack([(errors * put(weights).flatten()).mean(), misses.sum() / shown.sum().clamp(min=1)])


def train(
    checkpoint: Checkpoint,
    lessons: Lessons,
    course: Course,
    seed: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, float]:
    """The checkpoint's network is the moving average, which plays. The learner rides with the optimiser's state."""
    torch.set_num_threads(course.threads)
    average, random = checkpoint.network.to(course.device), np.random.default_rng(seed % 2**64)
    learner, state = copy.deepcopy(average), checkpoint.optimiser_state
    optimiser = torch.optim.AdamW(learner.parameters(), weight_decay=0, fused=True)
    if state:
        learner.load_state_dict(state["learner"])
        optimiser.load_state_dict(state["adam"])
    losses_of = torch.autocast(course.device, torch.bfloat16, course.mixed_precision)(losses)
    if course.device == CPU:  # There the fused attention's gradient is slower than plain products.
        losses_of = sdpa_kernel(SDPBackend.MATH)(losses_of)
    rows, held_out = split(lessons.levels, _VALIDATION_SHARE)
    follow, history = get_ema_multi_avg_fn(course.ema), []
    for step in range(course.steps):
        falling = (
            course.final_share + (1 - course.final_share) * (1 + math.cos(math.pi * step / course.steps)) / 2
        )
        rising = 1 if state else (step + 1) / _WARM_UP_STEPS
        optimiser.param_groups[0]["lr"] = course.learning_rate * min(falling, rising)
        optimiser.zero_grad()
        plan_loss, goal_loss = each = losses_of(
            learner, lessons[random.choice(rows, course.batch_size)], random
        )
        (plan_loss + _GOAL_WEIGHT * goal_loss).backward()
        torch.nn.utils.clip_grad_norm_(learner.parameters(), 1)
        optimiser.step()
        follow(list(average.parameters()), list(learner.parameters()), step)
        history.append(each.detach())
        progress(step + 1, course.steps)
    held_out = random.permutation(held_out)[:_MOST_VALIDATED]
    with torch.no_grad():
        parts = np.array_split(held_out, math.ceil(len(held_out) / course.batch_size))
        unseen = torch.stack([losses_of(average, lessons[part], random) for part in parts])
    checkpoint.optimiser_state = {"learner": learner.cpu().state_dict(), "adam": optimiser.state_dict()}
    average.cpu()
    trained = torch.stack(history[len(history) * 3 // 4 :])
    names = *_LOSSES, *(f"validation_{name}" for name in _LOSSES)
    measured = dict(zip(names, trained.mean(0).tolist() + unseen.mean(0).tolist(), strict=True))
    return {"steps": course.steps, "positions": len(rows), **measured}
