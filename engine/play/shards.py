"""Replay shards: self-play examples as Parquet files, a row for each decision."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from penlight.engine.errors import InputError
from penlight.engine.files import write_whole
from penlight.engine.nets.card import ModelCard, widened
from penlight.engine.nets.dataset import PER_ACTION, PER_ITEM, Examples
from penlight.engine.nets.episodes import Episodes
from penlight.engine.parquet import read_arrays, read_header, table_bytes, to_arrow
from penlight.engine.play.table import Played

_COUNTS = {**dict.fromkeys(PER_ITEM, "item_count"), **dict.fromkeys(PER_ACTION, "action_count")}


def write_shard(path: Path, examples: Examples | Episodes, played: Played, game: Any) -> None:
    write_whole(path, shard_bytes(examples, played, game))


def shard_bytes(examples: Examples | Episodes, played: Played, game: Any) -> bytes:
    """The header names every column and card."""
    columns = {}
    for name in (field.name for field in fields(examples)):
        column = to_arrow(getattr(examples, name))
        if name in _COUNTS and isinstance(examples, Examples):
            offsets = np.concatenate([[0], np.cumsum(getattr(examples, _COUNTS[name]))]).astype(np.int32)
            column = pa.ListArray.from_arrays(offsets, column)
        columns[name] = column
    header = {"game": game.name}
    if isinstance(examples, Episodes):
        header |= {"spaces": _spaces(game), "observation": examples.observation.dtype.name}
    else:
        items = {int(row): game.encoding.item_names[row] for row in np.unique(examples.all_items())}
        header |= {"columns": game.encoding.columns, "items": items}
    header["played"] = {name: values.tolist() for name, values in vars(played).items()}
    return table_bytes(columns, header)


def _spaces(game: Any) -> dict[str, Any]:
    return {"observation_shape": list(game.observation_shape), "action_space": game.action_space}


def read_shard(path: Path, game: Any) -> Examples | Episodes:
    header = read_header(path)
    layout = "spaces" if "spaces" in header else "columns"
    if header["game"] != game.name or not _fits(header, game):
        raise InputError(f"{path}: holds other input features than {game.name} has in this release")
    arrays = read_arrays(path)
    if layout == "spaces":
        arrays["observation"] = arrays["observation"].view(header["observation"])
        return Episodes(**arrays | {"policy": arrays["policy"].view(np.float32)})
    old, new = header["columns"], game.encoding.columns
    if old != new:  # Features that are newer than the shard are 0.
        arrays |= {
            kind: widened(arrays[kind], old[kind], new[kind]) for kind in ("features", "action_features")
        }
        arrays["bags"] = np.array([new["bags"].index(name) for name in old["bags"]], np.int8)[arrays["bags"]]
    examples = Examples(**arrays)
    rows = {name: row for row, name in enumerate(game.encoding.item_names)}
    renumbered = np.zeros(1 + max(map(int, header["items"])), np.int16)
    for row, name in header["items"].items():
        if name not in rows:
            raise InputError(f"{path}: uses {name}, which is not among the playable cards")
        renumbered[int(row)] = rows[name]
    return replace(examples, items=renumbered[examples.items], action_items=renumbered[examples.action_items])


def _fits(header: dict[str, Any], game: Any) -> bool:
    if "spaces" in header:
        return header["spaces"] == _spaces(game)
    return ModelCard(game=game.name, columns=header["columns"], width=0, depth=0, embedding=0).fits(game)


def lost_items(path: Path, game: Any) -> list[str]:
    """Return the cards of a shard that the game does not have."""
    items = read_header(path).get("items", {})
    return sorted(set(items.values()) - set(game.encoding.item_names)) if items else []


def read_played(path: Path) -> Played:
    return Played(**{name: np.array(values) for name, values in read_header(path)["played"].items()})
