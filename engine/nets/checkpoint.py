"""A network in training, and its file."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from penlight.engine.errors import InputError
from penlight.engine.nets.card import AnyCard, ModelCard, MuZeroCard, read_card, up_to_date, widened
from penlight.engine.nets.muzero import MuZero
from penlight.engine.nets.network import Network
from penlight.engine.nets.remdm import Remdm

_NETWORKS: dict[str, Any] = {"alpha": Network, "mu": MuZero, "remdm": Remdm}


@dataclass
class Checkpoint:
    network: Any
    """A `Network`, a `MuZero` or a `Remdm`."""
    optimiser_state: dict[str, Any] | None = None

    @classmethod
    def of(cls, card: AnyCard, seed: int = 0) -> "Checkpoint":
        """Draw untrained weights."""
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            return cls(_NETWORKS[card.method](card))

    @classmethod
    def fresh(cls, game: Any, seed: int, **sizes: Any) -> "Checkpoint":
        return cls.of(ModelCard(game=game.name, columns=game.encoding.columns, **sizes), seed)

    @classmethod
    def fresh_muzero(cls, game: Any, seed: int, **sizes: Any) -> "Checkpoint":
        if not game.action_space:
            raise InputError(f"MuZero needs a fixed set of actions, which {game.name} does not have")
        spaces = {"observation_shape": list(game.observation_shape), "action_space": game.action_space}
        return cls.of(MuZeroCard(game=game.name, **spaces, **sizes), seed)

    def save(self, path: Path) -> None:
        content = {
            "penlight": self.network.card.to_dict(),
            "weights": self.network.state_dict(),
            "optimiser": self.optimiser_state,
        }
        with path.open("wb") as file:  # Given a path, torch would write its name into the bytes.
            torch.save(content, file)

    @classmethod
    def load(cls, path: Path, game: Any) -> "Checkpoint":
        try:
            with zipfile.ZipFile(path) as archive:  # torch does not look at the checksums.
                if part := archive.testzip():
                    raise ValueError(f"its part {part} is damaged")
            content = dict(torch.load(path, map_location="cpu", weights_only=True))
        except Exception as error:  # torch raises many kinds for a damaged file.
            raise InputError(f"{path}: cannot be read as a checkpoint: {error}") from None
        old = read_card(content.get("penlight", {}), path, game)
        network = cls.of(up_to_date(old, game)).network
        if isinstance(old, ModelCard) and network.card != old:
            for name, columns in network.card.weight_columns().items():
                weight = widened(content["weights"][name].numpy(), old.weight_columns()[name], columns)
                content["weights"][name], content["optimiser"] = torch.from_numpy(weight), None
        network.load_state_dict(content["weights"])
        return cls(network, content["optimiser"])
