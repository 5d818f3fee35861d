"""The policy and value network."""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from penlight.engine.games.contract import Game
from penlight.engine.nets.card import ModelCard
from penlight.engine.nets.dataset import Examples
from penlight.engine.nets.support import ScalarHead

_CARD_HIDDEN = 64
_ACTION_HIDDEN = 48


class Network(nn.Module):
    """Cards are read by their features, and each legal action is scored as a row, so no size is tied to a pool."""

    inputs = ("cards", "positions", "actions", "owners")
    outputs = ("embeddings", "values", "logits")

    def __init__(self, card: ModelCard) -> None:
        super().__init__()
        self.card = card
        self.card_encoder = nn.Sequential(
            nn.Linear(len(card.columns["item_features"]), _CARD_HIDDEN),
            nn.ReLU(),
            nn.Linear(_CARD_HIDDEN, card.embedding),
        )
        widths = [card.position_width, *[card.width] * card.depth]
        self.trunk = nn.Sequential(
            *(layer for width in widths[:-1] for layer in (nn.Linear(width, card.width), nn.ReLU()))
        )
        self.value_head = ScalarHead(card.width, card.value_support)
        self.query_head = nn.Linear(card.width, _ACTION_HIDDEN)
        self.action_encoder = nn.Sequential(nn.Linear(card.action_width, _ACTION_HIDDEN), nn.ReLU())
        with torch.no_grad():  # Start close to a uniform policy and an even game.
            for parameter in (*self.value_head.parameters(), *self.query_head.parameters()):
                parameter.mul_(0.1)

    def sample_inputs(self) -> tuple[tuple[Tensor, ...], list[Any]]:
        """Return inputs to trace with, and the axes of each that may vary."""
        sample = (
            torch.zeros(3, len(self.card.columns["item_features"])),
            torch.zeros(5, self.card.position_width),
            torch.zeros(7, self.card.action_width),
            torch.zeros(7, dtype=torch.int64),
        )
        return sample, [{0: axis} for axis in ("cards", "positions", "actions", "actions")]

    def forward(
        self, cards: Tensor, positions: Tensor, actions: Tensor, owners: Tensor
    ) -> tuple[Tensor, ...]:
        """The exported graph. Its two halves are independent, and a caller leaves the unused one empty."""
        outputs, logits = self.rate(positions, actions, owners)
        return self.card_encoder(cards), self.values(outputs), logits

    def values(self, outputs: Tensor) -> Tensor:
        """Turn the value head's outputs into values [positions] in [-1, 1] for the viewer."""
        return self.value_head.decode(outputs).clamp(-1, 1)

    def rate(self, positions: Tensor, actions: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
        """Return the value head's outputs, and logits [actions]."""
        hidden = self.trunk(positions)
        queries = self.query_head(hidden).index_select(0, owners)
        outputs = self.value_head(hidden)
        return outputs if self.card.value_support else outputs.tanh(), (
            queries * self.action_encoder(actions)
        ).sum(1)

    def rate_examples(self, examples: Examples, game: Game) -> tuple[Tensor, Tensor]:
        """Build the rows that `inputs.write_inputs` builds, but so that gradients reach the card encoder."""
        encoding, bags = game.encoding, len(self.card.columns["bags"])
        put = partial(torch.as_tensor, device=self.value_head.weight.device)
        used, items = np.unique(examples.all_items(), return_inverse=True)
        embeddings = self.card_encoder(put(encoding.item_features[used])).float().index_select(0, put(items))
        in_bags, of_actions = embeddings.split([len(examples.items), len(examples.action_items)])
        slots = put(examples.item_owners * bags + examples.bags)
        sums = in_bags.new_zeros(len(examples) * bags, self.card.embedding).index_add(0, slots, in_bags)
        features = put(examples.features) * put(encoding.feature_scales)
        action_features = put(examples.action_features) * put(encoding.action_scales)
        positions = torch.cat([features, sums.view(len(examples), bags * self.card.embedding)], 1)
        return self.rate(positions, torch.cat([action_features, of_actions], 1), put(examples.action_owners))
