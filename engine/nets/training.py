"""Fitting the network to self-play."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from penlight.engine.devices import CPU
from penlight.engine.games.contract import Game
from penlight.engine.jit import Array, entry
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.dataset import Examples
from penlight.engine.nets.episodes import Episodes
from penlight.engine.nets.muzero import unrolled_losses
from penlight.engine.nets.network import Network
from penlight.engine.nets.optimiser import Optimiser

_WARM_UP_STEPS = 20
_FINAL_RATE = 0.05
_PORTION_BYTES = 256 << 20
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
    td_lambda: float = 1.0
    device: str = CPU
    mixed_precision: bool = False


def cpu_has_bfloat16() -> bool:
    """Where it is emulated, it is slower than float32."""
    return torch.cpu._is_avx512_bf16_supported()


def log_policy(logits: Tensor, owners: Tensor, positions: int) -> Tensor:
    """Take a log-softmax over each position's own actions. Illegal ones have no row, so no weight."""
    top = logits.new_full((positions,), -math.inf).scatter_reduce(0, owners, logits.detach(), "amax")
    shifted = logits - top[owners]
    return shifted - logits.new_zeros(positions).index_add(0, owners, shifted.exp()).log().index_select(
        0, owners
    )


def value_targets(examples: Examples, search_share: float, td_lambda: float) -> np.ndarray:
    """Blend a position's search value with the TD(λ) return of its game's later ones, which ends in the outcome."""
    order, sides = np.argsort(examples.game, kind="stable"), 1 - 2 * examples.player.astype(np.float32)
    values, returns = (sides * examples.search_value)[order], (sides * examples.outcome)[order]
    _look_ahead(examples.game[order], values, returns, td_lambda)
    targets = np.empty(len(order), np.float32)
    targets[order] = returns + search_share * (values - returns)
    return sides * targets


@entry
def _look_ahead(games: Array, values: Array, returns: Array, td_lambda: float) -> None:
    """`returns` begin as outcomes. A game stopped at the cap has none, and ends in its last search value."""
    for row in range(len(games) - 1, -1, -1):
        if row + 1 < len(games) and games[row + 1] == games[row]:
            returns[row] = values[row + 1] + td_lambda * (returns[row + 1] - values[row + 1])
        elif math.isnan(returns[row]):
            returns[row] = values[row]


def losses(network: Network, examples: Examples, targets: np.ndarray, game: Game) -> Tensor:
    """Return the policy's cross-entropy and the value's loss, as means over the positions."""
    outputs, logits = network.rate_examples(examples, game)
    put = partial(torch.as_tensor, device=logits.device)
    log_chances = log_policy(logits.float(), put(examples.action_owners), len(examples))
    policy_loss = -(put(examples.policy) * log_chances).sum() / len(examples)
    return torch.stack([policy_loss, network.value_head.loss(outputs, put(targets)).mean()])


def split(games: np.ndarray, validation_share: float) -> tuple[np.ndarray, np.ndarray]:
    """Return training rows and validation rows. A game's seed decides, so it stays held out in later windows."""
    lots = games % _LOTS
    held_out = lots < np.clip(validation_share * _LOTS, lots.min() + 1, lots.max())  # Neither part is empty.
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def train(
    checkpoint: Checkpoint,
    window: Sequence[Callable[[], Any]],
    game: Any,
    recipe: Recipe,
    seed: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, float]:
    """Train on from `checkpoint`, which is updated, and return the losses. Each of `window` loads a shard."""
    torch.set_num_threads(recipe.threads)
    network, random = checkpoint.network.to(recipe.device), np.random.default_rng(seed % 2**64)
    optimiser = Optimiser(network, checkpoint.optimiser_state)
    history: list[Tensor] = []
    positions, unseen = 0, None
    for epoch in range(math.ceil(recipe.epochs)):
        share = min(1, recipe.epochs - epoch)
        for examples, first, last in _portions(window, random):
            starts, losses_of = _lesson(network, examples, game, recipe, int(random.integers(1 << 62)))
            rows, held_out = (starts[part] for part in split(examples.game[starts], recipe.validation_share))
            positions, unseen = positions + len(rows) * (epoch == 0), (losses_of, held_out)
            rows = random.permutation(rows)[: math.ceil(share * len(rows))]
            batches = np.array_split(rows, math.ceil(len(rows) / recipe.batch_size))
            for batch, within in zip(
                batches, np.linspace(first, last, len(batches), endpoint=False), strict=True
            ):
                done = (epoch + share * within) / recipe.epochs
                each = losses_of(batch)
                optimiser.step(
                    each.sum(), recipe.learning_rate * _schedule(done, len(history)), recipe.weight_decay
                )
                history.append(each.detach())
                progress(round(100 * done), 100)
    assert unseen
    trained = torch.stack(history[len(history) * 3 // 4 :]).mean(0).tolist()
    measured = dict(zip(_LOSSES, trained, strict=False))
    measured |= {
        f"validation_{name}": loss for name, loss in zip(_LOSSES, _validate(*unseen, recipe), strict=False)
    }
    checkpoint.optimiser_state = optimiser.state()
    network.cpu()
    return {"steps": len(history), "positions": positions, **measured}


def _schedule(done: float, step: int) -> float:
    return min(
        _FINAL_RATE + (1 - _FINAL_RATE) * (1 + math.cos(math.pi * done)) / 2, (step + 1) / _WARM_UP_STEPS
    )


def _portions(
    window: Sequence[Callable[[], Any]], random: np.random.Generator
) -> Iterator[tuple[Any, float, float]]:
    """Yield the shards in random order, a few at a time to bound the memory, and how far along they are."""
    order = random.permutation(len(window))
    parts = [window[order[0]]()]
    size = sum(getattr(parts[0], field.name).nbytes for field in fields(parts[0]))
    portions = min(len(window), math.ceil(len(window) * size / _PORTION_BYTES))
    for number, portion in enumerate(np.array_split(order, portions)):
        parts += [window[index]() for index in portion[len(parts) :]]
        examples, parts = parts[0].join(parts), []
        yield examples, number / portions, (number + 1) / portions


def _lesson(
    network: Any, examples: Examples | Episodes, game: Any, recipe: Recipe, seed: int
) -> tuple[np.ndarray, Callable[[np.ndarray], Tensor]]:
    """Return the rows to learn from, and the function from some of them to their losses."""
    rows = np.arange(len(examples))
    # bfloat16 has float32's range, so losses need no scaling. The weights stay float32.
    autocast = torch.autocast(recipe.device, torch.bfloat16, recipe.mixed_precision)
    if isinstance(examples, Episodes):
        unrolled = unrolled_losses(network, examples, game, recipe.unroll_steps, recipe.td_steps, seed)
        return rows[rows < examples.closing], autocast(unrolled)
    targets = value_targets(examples, recipe.search_value_share, recipe.td_lambda)
    return rows, autocast(lambda batch: losses(network, examples.take(batch), targets[batch], game))


@torch.no_grad()
def _validate(losses_of: Callable[[np.ndarray], Tensor], rows: np.ndarray, recipe: Recipe) -> list[float]:
    parts = np.array_split(rows, math.ceil(len(rows) / recipe.batch_size))
    return (torch.stack([losses_of(part) * len(part) for part in parts]).sum(0) / len(rows)).tolist()
