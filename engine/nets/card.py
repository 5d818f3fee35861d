"""What travels with a network's weights, in checkpoints and in ONNX files alike."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from penlight.engine.errors import InputError

FORMAT_VERSION = 1
GLYPHS, SCREEN = 6000, (21, 79)
TIME_BINS = 100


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
        """Layouts only grow, so an older model has some of today's columns. A board's are numbered, and fixed."""
        return self.columns == game.encoding.columns or (
            not game.action_space and not self.unknown_columns(game)
        )

    def unknown_columns(self, game: Any) -> list[str]:
        known = game.encoding.columns
        if self.columns.keys() != known.keys():
            return ["its kinds of features"]
        return [name for kind, names in self.columns.items() for name in names if name not in known[kind]]

    def weight_columns(self) -> dict[str, list[Any]]:
        """Name the columns of each weight that reads an input."""
        columns, embedding = self.columns, range(self.embedding)
        return {
            "card_encoder.0.weight": columns["item_features"],
            "trunk.0.weight": [*columns["features"], *product(columns["bags"], embedding)],
            "action_encoder.0.weight": [*columns["action_features"], *embedding],
        }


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


@dataclass(frozen=True, kw_only=True)
class PlannerCard(Card):
    """The diffusion planner. `stages/planner/settings.py` describes the fields."""

    method: str = "remdm"
    view: str
    crop: int
    channels: int
    heads: int
    seq_len: int
    schedule: str

    @property
    def is_centred(self) -> bool:
        return self.view == "tiles"

    @property
    def vocabulary(self) -> int:
        return 32 if self.is_centred else GLYPHS

    @property
    def symbol_type(self) -> type:
        return np.int8 if self.is_centred else np.int16

    @property
    def map_shape(self) -> tuple[int, int]:
        return (31, 31) if self.is_centred else SCREEN

    @property
    def view_shapes(self) -> tuple[tuple[int, int], ...]:
        """Of a crop and of a map."""
        return (self.crop, self.crop), self.map_shape

    def fits(self, game: Any) -> bool:
        return True


AnyCard = ModelCard | MuZeroCard | PlannerCard
_CARDS: dict[str, Any] = {card.method: card for card in (ModelCard, MuZeroCard, PlannerCard)}


def time_bins(times: np.ndarray) -> np.ndarray:
    """Rounding first keeps a time such as 0.7 out of the bin below."""
    return np.minimum(np.round(times * TIME_BINS, 6).astype(np.int64), TIME_BINS - 1)


def widened(array: np.ndarray, names: Sequence[Any], new_names: Sequence[Any]) -> np.ndarray:
    """Return a matrix with the columns `new_names`, and zeros in those that it lacked."""
    places = {name: place for place, name in enumerate(new_names)}
    wider = np.zeros((len(array), len(new_names)), array.dtype)
    wider[:, [places[name] for name in names]] = array
    return wider


def up_to_date(card: AnyCard, game: Any) -> AnyCard:
    return replace(card, columns=game.encoding.columns) if isinstance(card, ModelCard) else card


def read_card(fields: dict[str, Any], path: Path, game: Any) -> AnyCard:
    """Check that the model in `path` can play `game`."""
    if "version" not in fields:
        raise InputError(f"{path}: not a Penlight model")
    if fields["version"] != FORMAT_VERSION:
        raise InputError(
            f"{path}: has format version {fields['version']}; this release reads {FORMAT_VERSION}"
        )
    if (method := fields.get("method", ModelCard.method)) not in _CARDS:
        raise InputError(f"{path}: has the unknown method {method!r}; is it from a newer release?")
    card = _CARDS[method](**fields)
    if card.game != game.name:
        raise InputError(f"{path}: a model for {card.game}, not for {game.name}")
    if not card.fits(game):
        hint = "; is the history the same?"
        if isinstance(card, ModelCard) and not game.action_space:
            hint = f", such as {card.unknown_columns(game)[0]}; is it from a newer release?"
        raise InputError(f"{path}: was trained on other input features than {game.name} gives here{hint}")
    return card
