"""Fitting the network to self-play."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from penlight.engine.devices import CPU
from penlight.engine.games.contract import Game
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.dataset import Examples
from penlight.engine.nets.episodes import Episodes
from penlight.engine.nets.muzero import unrolled_losses
from penlight.engine.nets.network import Network

_WARM_UP_STEPS = 20
_FINAL_RATE = 0.05
_LOTS = 1 << 30
_LOSSES = ("policy_loss", "value_loss", "reward_loss")


@dataclass(frozen=True)
class Recipe:
    epochs: float
    batch_size: int
    learning_rate: float
    weight_decay: float
    validation_share: float
    search_value_share: float
    threads: int
    unroll_steps: int = 5
    td_steps: int = 10
    device: str = CPU
    mixed_precision: bool = False


def log_policy(logits: Tensor, owners: Tensor, positions: int) -> Tensor:
    """Take a log-softmax over each position's own actions. Illegal ones have no row, so no weight."""
    top = logits.new_full((positions,), -math.inf).scatter_reduce(0, owners, logits.detach(), "amax")
    shifted = logits - top[owners]
    return shifted - logits.new_zeros(positions).index_add(0, owners, shifted.exp()).log().index_select(
        0, owners
    )


def value_targets(examples: Examples, search_share: float) -> np.ndarray:
    """Blend the outcome with the search's value. A game stopped at the cap has only the latter."""
    blend = examples.outcome + search_share * (examples.search_value - examples.outcome)
    return np.where(np.isnan(examples.outcome), examples.search_value, blend)


def losses(network: Network, examples: Examples, game: Game, search_share: float) -> Tensor:
    """Return the policy's cross-entropy and the value's loss, as means over the positions."""
    outputs, logits = network.rate_examples(examples, game)
    put = partial(torch.as_tensor, device=logits.device)
    log_chances = log_policy(logits.float(), put(examples.action_owners), len(examples))
    policy_loss = -(put(examples.policy) * log_chances).sum() / len(examples)
    value_loss = network.value_head.loss(outputs, put(value_targets(examples, search_share))).mean()
    return torch.stack([policy_loss, value_loss])


def split(games: np.ndarray, validation_share: float) -> tuple[np.ndarray, np.ndarray]:
    """Return training rows and validation rows. A game's seed decides, so it stays held out in later windows."""
    lots = games % _LOTS
    held_out = lots < np.clip(validation_share * _LOTS, lots.min() + 1, lots.max())  # Neither part is empty.
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def train(
    checkpoint: Checkpoint,
    examples: Examples | Episodes,
    game: Any,
    recipe: Recipe,
    seed: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, float]:
    """Train on from `checkpoint`, which is updated, and return the losses."""
    torch.set_num_threads(recipe.threads)
    network = checkpoint.network.to(recipe.device)
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    if checkpoint.optimiser_state:
        optimiser.load_state_dict(checkpoint.optimiser_state)
    starts, losses_of = _lesson(network, examples, game, recipe, seed)
    # bfloat16 has float32's range, so losses need no scaling. The weights stay float32.
    losses_of = torch.autocast(recipe.device, torch.bfloat16, recipe.mixed_precision)(losses_of)
    rows, held_out = (starts[part] for part in split(examples.game[starts], recipe.validation_share))
    random = np.random.default_rng(seed % 2**64)
    order = np.concatenate([random.permutation(rows) for _ in range(math.ceil(recipe.epochs))])
    order = order[: math.ceil(recipe.epochs * len(rows))]
    batches = np.array_split(order, math.ceil(len(order) / recipe.batch_size))
    history = []
    for step, batch in enumerate(batches):
        decay = _FINAL_RATE + (1 - _FINAL_RATE) * (1 + math.cos(math.pi * step / len(batches))) / 2
        rate = recipe.learning_rate * min(decay, (step + 1) / _WARM_UP_STEPS)
        optimiser.param_groups[0].update(lr=rate, weight_decay=recipe.weight_decay)
        each = losses_of(batch)
        optimiser.zero_grad()
        each.sum().backward()
        optimiser.step()
        history.append(each.detach())
        progress(step + 1, len(batches))
    checkpoint.optimiser_state = optimiser.state_dict()
    trained = torch.stack(history[len(history) * 3 // 4 :]).mean(0).tolist()
    measured = dict(zip(_LOSSES, trained, strict=False))
    measured |= {
        f"validation_{name}": loss
        for name, loss in zip(_LOSSES, _validate(losses_of, held_out, recipe), strict=False)
    }
    network.cpu()
    return {"steps": len(batches), "positions": len(rows), **measured}


def _lesson(
    network: Any, examples: Examples | Episodes, game: Any, recipe: Recipe, seed: int
) -> tuple[np.ndarray, Callable[[np.ndarray], Tensor]]:
    """Return the rows to learn from, and the function from some of them to their losses."""
    rows = np.arange(len(examples))
    if isinstance(examples, Episodes):
        unrolled = unrolled_losses(network, examples, game, recipe.unroll_steps, recipe.td_steps, seed)
        return rows[rows < examples.closing], unrolled
    return rows, lambda batch: losses(network, examples.take(batch), game, recipe.search_value_share)


@torch.no_grad()
def _validate(losses_of: Callable[[np.ndarray], Tensor], rows: np.ndarray, recipe: Recipe) -> list[float]:
    parts = np.array_split(rows, math.ceil(len(rows) / recipe.batch_size))
    return (torch.stack([losses_of(part) * len(part) for part in parts]).sum(0) / len(rows)).tolist()
