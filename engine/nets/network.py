"""The policy and value network."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from penlight.engine.errors import InputError
from penlight.engine.games.contract import Game
from penlight.engine.nets.card import ModelCard
from penlight.engine.nets.dataset import Examples

_CARD_HIDDEN = 64
_ACTION_HIDDEN = 48


class Network(nn.Module):
    """Cards are read by their features, and each legal action is scored as a row, so no size is tied to a pool."""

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
        self.value_head = nn.Linear(card.width, 1)
        self.query_head = nn.Linear(card.width, _ACTION_HIDDEN)
        self.action_encoder = nn.Sequential(nn.Linear(card.action_width, _ACTION_HIDDEN), nn.ReLU())
        with torch.no_grad():  # Start close to a uniform policy and an even game.
            for parameter in (*self.value_head.parameters(), *self.query_head.parameters()):
                parameter.mul_(0.1)

    def forward(
        self, cards: Tensor, positions: Tensor, actions: Tensor, owners: Tensor
    ) -> tuple[Tensor, ...]:
        """The exported graph. Its two halves are independent, and a caller leaves the unused one empty."""
        return self.card_encoder(cards), *self.rate(positions, actions, owners)

    def rate(self, positions: Tensor, actions: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
        """Return values [positions] in [-1, 1] for the viewer, and logits [actions]."""
        hidden = self.trunk(positions)
        queries = self.query_head(hidden).index_select(0, owners)
        return self.value_head(hidden).tanh().squeeze(1), (queries * self.action_encoder(actions)).sum(1)

    def rate_examples(self, examples: Examples, game: Game) -> tuple[Tensor, Tensor]:
        """Build the rows that `inputs.write_inputs` builds, but so that gradients reach the card encoder."""
        encoding, bags = game.encoding, len(self.card.columns["bags"])
        used, items = torch.from_numpy(examples.all_items()).long().unique(return_inverse=True)
        embeddings = self.card_encoder(torch.from_numpy(encoding.item_features)[used]).index_select(0, items)
        in_bags, of_actions = embeddings.split([len(examples.items), len(examples.action_items)])
        slots = torch.from_numpy(examples.item_owners * bags + examples.bags)
        sums = in_bags.new_zeros(len(examples) * bags, self.card.embedding).index_add(0, slots, in_bags)
        features = torch.from_numpy(examples.features * encoding.feature_scales)
        action_features = torch.from_numpy(examples.action_features * encoding.action_scales)
        positions = torch.cat([features, sums.view(len(examples), -1)], 1)
        return self.rate(
            positions, torch.cat([action_features, of_actions], 1), torch.from_numpy(examples.action_owners)
        )


@dataclass
class Checkpoint:
    network: Network
    optimiser_state: dict[str, Any] | None = None

    @classmethod
    def fresh(cls, game: Game, seed: int, embedding: int, width: int, depth: int) -> "Checkpoint":
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            return cls(Network(ModelCard(game.name, game.encoding.columns, embedding, width, depth)))

    def save(self, path: Path) -> None:
        content = {
            "penlight": self.network.card.to_dict(),
            "weights": self.network.state_dict(),
            "optimiser": self.optimiser_state,
        }
        with path.open("wb") as file:  # Given a path, torch would write its name into the bytes.
            torch.save(content, file)

    @classmethod
    def load(cls, path: Path, game: Game) -> "Checkpoint":
        try:
            content = dict(torch.load(path, weights_only=True))
        except Exception as error:  # torch raises many kinds for a damaged file.
            raise InputError(f"{path}: cannot be read as a checkpoint: {error}") from None
        network = Network(ModelCard.read(content.get("penlight", {}), path, game))
        network.load_state_dict(content["weights"])
        return cls(network, content["optimiser"])
