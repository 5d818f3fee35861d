"""Fitting the network to self-play."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from penlight.engine.games.contract import Game
from penlight.engine.nets.dataset import Examples
from penlight.engine.nets.network import Checkpoint, Network

_WARM_UP_STEPS = 20
_FINAL_RATE = 0.05
_LOTS = 1 << 30
_VALIDATION_BATCH = 4096


@dataclass(frozen=True)
class Recipe:
    epochs: float
    batch_size: int
    learning_rate: float
    weight_decay: float
    validation_share: float
    search_value_share: float
    threads: int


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
    """Return the policy's cross-entropy and the value's squared error, as means over the positions."""
    values, logits = network.rate_examples(examples, game)
    log_chances = log_policy(logits, torch.from_numpy(examples.action_owners), len(examples))
    policy_loss = -(torch.from_numpy(examples.policy) * log_chances).sum() / len(examples)
    value_loss = (values - torch.from_numpy(value_targets(examples, search_share))).square().mean()
    return torch.stack([policy_loss, value_loss])


def split(examples: Examples, validation_share: float) -> tuple[np.ndarray, np.ndarray]:
    """Return training rows and validation rows. A game's seed decides, so it stays held out in later windows."""
    lots = examples.game % _LOTS
    held_out = lots < np.clip(validation_share * _LOTS, lots.min() + 1, lots.max())  # Neither part is empty.
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def train(
    checkpoint: Checkpoint,
    examples: Examples,
    game: Game,
    recipe: Recipe,
    seed: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, float]:
    """Train on from `checkpoint`, which is updated, and return the losses."""
    torch.set_num_threads(recipe.threads)
    network = checkpoint.network
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    if checkpoint.optimiser_state:
        optimiser.load_state_dict(checkpoint.optimiser_state)
    rows, held_out = split(examples, recipe.validation_share)
    random = np.random.default_rng(seed % 2**64)
    order = np.concatenate([random.permutation(rows) for _ in range(math.ceil(recipe.epochs))])
    order = order[: math.ceil(recipe.epochs * len(rows))]
    batches = np.array_split(order, math.ceil(len(order) / recipe.batch_size))
    history = []
    for step, batch in enumerate(batches):
        decay = _FINAL_RATE + (1 - _FINAL_RATE) * (1 + math.cos(math.pi * step / len(batches))) / 2
        rate = recipe.learning_rate * min(decay, (step + 1) / _WARM_UP_STEPS)
        optimiser.param_groups[0].update(lr=rate, weight_decay=recipe.weight_decay)
        both = losses(network, examples.take(batch), game, recipe.search_value_share)
        optimiser.zero_grad()
        both.sum().backward()
        optimiser.step()
        history.append(both.detach())
        progress(step + 1, len(batches))
    checkpoint.optimiser_state = optimiser.state_dict()
    trained = torch.stack(history[len(history) * 3 // 4 :]).mean(0).tolist()
    names = ("policy_loss", "value_loss", "validation_policy_loss", "validation_value_loss")
    measured = dict(zip(names, trained + _validate(network, examples, held_out, game, recipe), strict=True))
    return {"steps": len(batches), "positions": len(rows), **measured}


@torch.no_grad()
def _validate(
    network: Network, examples: Examples, rows: np.ndarray, game: Game, recipe: Recipe
) -> list[float]:
    parts = np.array_split(rows, math.ceil(len(rows) / _VALIDATION_BATCH))
    totals = [
        losses(network, examples.take(part), game, recipe.search_value_share) * len(part) for part in parts
    ]
    return (torch.stack(totals).sum(0) / len(rows)).tolist()
