"""What travels with a network's weights, in checkpoints and in ONNX files alike."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from penlight.engine.errors import InputError

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Card:
    game: str
    width: int
    depth: int
    value_support: int = 0
    discount: float = 1.0
    """Searches with the model take it, unless they are given another."""
    version: int = FORMAT_VERSION

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, kw_only=True)
class ModelCard(Card):
    """AlphaZero's network."""

    method: str = "alpha"
    columns: dict[str, list[str]]
    """The name of every input column, as in `Encoding.columns`."""
    embedding: int

    @property
    def position_width(self) -> int:
        return len(self.columns["features"]) + len(self.columns["bags"]) * self.embedding

    @property
    def action_width(self) -> int:
        return len(self.columns["action_features"]) + self.embedding

    def fits(self, game: Any) -> bool:
        return self.columns == game.encoding.columns


@dataclass(frozen=True, kw_only=True)
class MuZeroCard(Card):
    method: str = "mu"
    observation_shape: list[int]
    action_space: int
    repr_shape: list[int]
    reward_support: int = 0

    @property
    def hidden(self) -> int:
        return math.prod(self.repr_shape)

    def fits(self, game: Any) -> bool:
        return (self.observation_shape, self.action_space) == (
            list(game.observation_shape),
            game.action_space,
        )


def read_card(fields: dict[str, Any], path: Path, game: Any) -> ModelCard | MuZeroCard:
    """Check that the model in `path` can play `game`."""
    if "version" not in fields:
        raise InputError(f"{path}: not a Penlight model")
    if fields["version"] != FORMAT_VERSION:
        raise InputError(
            f"{path}: has format version {fields['version']}; this release reads {FORMAT_VERSION}"
        )
    card = MuZeroCard(**fields) if fields.get("method") == "mu" else ModelCard(**fields)
    if card.game != game.name:
        raise InputError(f"{path}: a model for {card.game}, not for {game.name}")
    if not card.fits(game):
        hint = "; is the history the same?" * bool(game.action_space)
        raise InputError(f"{path}: was trained on other input features than {game.name} gives here{hint}")
    return card
