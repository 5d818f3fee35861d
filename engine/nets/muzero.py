"""MuZero's three networks, and what they learn from an episode."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from penlight.engine.nets.card import MuZeroCard
from penlight.engine.nets.episodes import Episodes
from penlight.engine.nets.support import ScalarHead

_PICTURE_SIDE = 32
"""An observation at least this high and wide is a picture, which convolutions shrink first."""
_CHANNELS = (16, 32, 32, 16)


def _layers(width: int, count: int) -> list[nn.Module]:
    return [layer for _ in range(count) for layer in (nn.Linear(width, width), nn.ReLU())]


class _Eye(nn.Module):
    def __init__(self, shape: list[int]) -> None:
        super().__init__()
        self.frames, self.height, self.width, self.colours = [1, *shape][-4:]
        channels = (self.frames * self.colours, *_CHANNELS)
        steps = (nn.Conv2d(given, made, 3, 2, 1) for given, made in zip(channels, _CHANNELS, strict=False))
        self.convolutions = nn.Sequential(*(layer for step in steps for layer in (step, nn.ReLU())))
        self.size = _CHANNELS[-1] * math.prod(math.ceil(side / 2 ** len(_CHANNELS)) for side in shape[-3:-1])

    def forward(self, flat: Tensor) -> Tensor:
        frames = flat.unflatten(1, (self.frames, self.height, self.width, self.colours))
        return self.convolutions(frames.permute(0, 1, 4, 2, 3).flatten(1, 2)).flatten(1)


class MuZero(nn.Module):
    inputs = ("observations", "states", "actions")
    outputs = ("next_states", "rewards", "values", "logits")

    def __init__(self, card: MuZeroCard) -> None:
        super().__init__()
        self.card, shape, width = card, card.observation_shape, card.width
        eye = _Eye(shape) if len(shape) >= 3 and min(shape[-3:-1]) >= _PICTURE_SIDE else None
        self.representation = nn.Sequential(
            eye or nn.Identity(),
            nn.Linear(eye.size if eye else math.prod(shape), width),
            nn.ReLU(),
            *_layers(width, card.depth - 1),
            nn.Linear(width, card.hidden),
            nn.LayerNorm(card.hidden),
        )
        self.state_in, self.action_in = nn.Linear(card.hidden, width), nn.Embedding(card.action_space, width)
        self.dynamics = nn.Sequential(nn.ReLU(), *_layers(width, card.depth - 1))
        self.state_out, self.state_norm = nn.Linear(width, card.hidden), nn.LayerNorm(card.hidden)
        self.reward_head = ScalarHead(width, card.reward_support)
        self.prediction = nn.Sequential(nn.Linear(card.hidden, width), nn.ReLU())
        self.value_head, self.policy_head = (
            ScalarHead(width, card.value_support),
            nn.Linear(width, card.action_space),
        )
        with torch.no_grad():  # Start with a uniform policy and values of 0.
            for head in (self.reward_head, self.value_head, self.policy_head):
                head.weight.zero_()
                head.bias.zero_()

    def sample_inputs(self) -> tuple[tuple[Tensor, ...], list[Any]]:
        """Return inputs to trace with, and the axes of each that may vary."""
        observations = torch.zeros(3, math.prod(self.card.observation_shape))
        sample = observations, torch.zeros(5, self.card.hidden), torch.zeros(5, dtype=torch.int64)
        return sample, [{0: axis} for axis in ("observations", "steps", "steps")]

    def step(self, states: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        """Return the next hidden states, and the reward head's outputs."""
        hidden = self.dynamics(self.state_in(states) + self.action_in(actions))
        return self.state_norm(states + self.state_out(hidden)), self.reward_head(hidden)

    def predict(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Return the value head's outputs, and logits."""
        hidden = self.prediction(states)
        return self.value_head(hidden), self.policy_head(hidden)

    def forward(self, observations: Tensor, states: Tensor, actions: Tensor) -> tuple[Tensor, ...]:
        """The exported graph. A caller gives observations or steps, and leaves the other empty."""
        stepped, rewards = self.step(states, actions)
        states = torch.cat([self.representation(observations), stepped])
        values, logits = self.predict(states)
        return states, self.reward_head.decode(rewards), self.value_head.decode(values), logits


def unrolled_losses(
    network: MuZero, episodes: Episodes, game: Any, unroll_steps: int, td_steps: int, seed: int
) -> Callable[[np.ndarray], Tensor]:
    """Return the function from starting rows to the policy, value and reward losses, each a mean over the steps."""
    values, random = (
        episodes.value_targets(td_steps, network.card.discount),
        np.random.default_rng(seed % 2**64),
    )

    put = partial(torch.as_tensor, device=network.policy_head.weight.device)

    def losses(starts: np.ndarray) -> Tensor:
        wanted, closing = starts + np.arange(unroll_steps + 1)[:, None], episodes.closing[starts]
        rows, is_taken = np.minimum(wanted, closing), wanted < closing
        # After the end nothing more happens, whatever the action. After a cut nothing is known.
        has_ended = episodes.terminated[closing].astype(bool)
        counts = put((wanted <= closing) | has_ended)
        actions = np.where(
            is_taken, episodes.action[rows], random.integers(game.action_space, size=rows.shape)
        )

        observations = np.multiply(episodes.observation[starts], game.observation_scales, dtype=np.float32)
        states = [network.representation(put(observations))]
        rewards: list[Tensor] = []
        for action in put(actions[:-1]):
            # An imagined state passes on half its gradient.
            state, reward = network.step(states[-1].lerp(states[-1].detach(), 0.5 * bool(rewards)), action)
            states.append(state)
            rewards.append(reward)
        value_outputs, logits = network.predict(torch.stack(states))

        policy = -(put(episodes.policy[rows]) * functional.log_softmax(logits.float(), -1)).sum(-1)
        value = network.value_head.loss(value_outputs, put(values[rows]))
        reward = network.reward_head.loss(torch.stack(rewards), put(episodes.reward[rows] * is_taken)[:-1])
        return torch.stack([(policy * counts).mean(), (value * counts).mean(), (reward * counts[1:]).mean()])

    return losses
