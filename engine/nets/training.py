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
    """Blend a position's search value with the TD(λ) return of the same player's later ones.

    The opponent's values are left out, since they know nothing of this player's hidden cards.
    """
    order = np.lexsort((examples.player, examples.game))
    game, player = examples.game[order], examples.player[order]
    is_last = np.append((game[1:] != game[:-1]) | (player[1:] != player[:-1]), True)
    targets = examples.outcome.astype(np.float32)
    _look_ahead(order, is_last, examples.search_value, targets, float(search_share), float(td_lambda))
    return np.nan_to_num(targets)


@entry
def _look_ahead(
    order: Array, is_last: Array, values: Array, targets: Array, share: float, td_lambda: float
) -> None:
    """`targets` begin as outcomes. A capped game has none, and a waiting player has no search value."""
    later = 0.0
    for index in range(len(order) - 1, -1, -1):
        row = order[index]
        later = targets[row] if is_last[index] else later
        value = later if math.isnan(values[row]) else values[row]
        later = value if math.isnan(later) else later
        targets[row], later = later + share * (value - later), value + td_lambda * (later - value)


def losses(network: Network, examples: Examples, targets: np.ndarray, game: Game) -> Tensor:
    """Return the policy's cross-entropy and the value's loss, as means over the positions."""
    outputs, logits = network.rate_examples(examples, game)
    put = partial(torch.as_tensor, device=logits.device)
    log_chances = log_policy(logits.float(), put(examples.action_owners), len(examples))
    policy_loss = -(put(examples.policy) * log_chances).sum() / max(
        1, int(np.count_nonzero(examples.action_count))
    )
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
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    if checkpoint.optimiser_state:
        optimiser.load_state_dict(checkpoint.optimiser_state)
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
                rate = float(recipe.learning_rate * _schedule(done, len(history)))
                optimiser.param_groups[0].update(lr=rate, weight_decay=recipe.weight_decay)
                optimiser.zero_grad()
                (each := losses_of(batch)).sum().backward()
                optimiser.step()
                history.append(each.detach())
                progress(round(100 * done), 100)
    assert unseen
    trained = torch.stack(history[len(history) * 3 // 4 :]).mean(0).tolist()
    measured = dict(zip(_LOSSES, trained, strict=False))
    measured |= {
        f"validation_{name}": loss for name, loss in zip(_LOSSES, _validate(*unseen, recipe), strict=False)
    }
    checkpoint.optimiser_state = optimiser.state_dict()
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
