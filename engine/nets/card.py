"""What travels with a network's weights, in checkpoints and in ONNX files alike."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from penlight.engine.errors import InputError
from penlight.engine.games.contract import Game

FORMAT_VERSION = 1


@dataclass(frozen=True)
class ModelCard:
    game: str
    columns: dict[str, list[str]]
    """The name of every input column, as in `Encoding.columns`."""
    embedding: int
    width: int
    depth: int
    version: int = FORMAT_VERSION

    @property
    def position_width(self) -> int:
        return len(self.columns["features"]) + len(self.columns["bags"]) * self.embedding

    @property
    def action_width(self) -> int:
        return len(self.columns["action_features"]) + self.embedding

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def read(cls, fields: dict[str, Any], path: Path, game: Game) -> "ModelCard":
        """Check that the model in `path` can play `game`."""
        if "version" not in fields:
            raise InputError(f"{path}: not a Penlight model")
        if fields["version"] != FORMAT_VERSION:
            raise InputError(
                f"{path}: has format version {fields['version']}; this release reads {FORMAT_VERSION}"
            )
        card = cls(**fields)
        if card.game != game.name:
            raise InputError(f"{path}: a model for {card.game}, not for {game.name}")
        if card.columns != game.encoding.columns:
            raise InputError(f"{path}: was trained on other input features than this release gives")
        return card
