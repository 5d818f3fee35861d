"""Replay shards: self-play examples as Parquet files, a row for each decision."""

import json
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from penlight.engine.errors import InputError
from penlight.engine.files import write_whole
from penlight.engine.nets.card import ModelCard, widened
from penlight.engine.nets.dataset import PER_ACTION, PER_ITEM, Examples
from penlight.engine.nets.episodes import Episodes
from penlight.engine.play.table import Played

FORMAT_VERSION = 1
_COUNTS = {**dict.fromkeys(PER_ITEM, "item_count"), **dict.fromkeys(PER_ACTION, "action_count")}


def write_shard(path: Path, examples: Examples | Episodes, played: Played, game: Any) -> None:
    write_whole(path, shard_bytes(examples, played, game))


def shard_bytes(examples: Examples | Episodes, played: Played, game: Any) -> bytes:
    """The header names every column and card."""
    columns = {}
    for name in (field.name for field in fields(examples)):
        column = _to_arrow(getattr(examples, name))
        if name in _COUNTS and isinstance(examples, Examples):
            offsets = np.concatenate([[0], np.cumsum(getattr(examples, _COUNTS[name]))]).astype(np.int32)
            column = pa.ListArray.from_arrays(offsets, column)
        columns[name] = column
    header = {"version": FORMAT_VERSION, "game": game.name}
    if isinstance(examples, Episodes):
        header |= {"spaces": _spaces(game), "observation": examples.observation.dtype.name}
    else:
        items = {int(row): game.encoding.item_names[row] for row in np.unique(examples.all_items())}
        header |= {"columns": game.encoding.columns, "items": items}
    header["played"] = {name: values.tolist() for name, values in vars(played).items()}
    table, sink = pa.table(columns, metadata={"penlight": json.dumps(header)}), pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=False,
        write_statistics=False,
        write_page_checksum=True,
    )
    return sink.getvalue().to_pybytes()


def _spaces(game: Any) -> dict[str, Any]:
    return {"observation_shape": list(game.observation_shape), "action_space": game.action_space}


def read_shard(path: Path, game: Any) -> Examples | Episodes:
    header = _read_header(path)
    layout = "spaces" if "spaces" in header else "columns"
    if header["game"] != game.name or not _fits(header, game):
        raise InputError(f"{path}: holds other input features than {game.name} has in this release")
    table = _read_table(path)
    arrays = {name: np.concatenate([*map(_to_numpy, table[name].chunks)]) for name in table.column_names}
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


def _read_table(path: Path) -> pa.Table:
    try:
        return pq.ParquetFile(path, page_checksum_verification=True).read(use_threads=False)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: a damaged shard: {error}") from None


def lost_items(path: Path, game: Any) -> list[str]:
    """Return the cards of a shard that the game does not have."""
    items = _read_header(path).get("items", {})
    return sorted(set(items.values()) - set(game.encoding.item_names)) if items else []


def is_whole(path: Path) -> bool:
    try:
        return bool(_read_header(path) and _read_table(path))
    except InputError:
        return False


def read_played(path: Path) -> Played:
    return Played(**{name: np.array(values) for name, values in _read_header(path)["played"].items()})


def _read_header(path: Path) -> dict:
    try:
        header = json.loads((pq.read_schema(path).metadata or {})[b"penlight"])
    except (OSError, KeyError, ValueError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot be read as a replay shard: {error}") from None
    if header["version"] != FORMAT_VERSION:
        raise InputError(
            f"{path}: has format version {header['version']}; this release reads {FORMAT_VERSION}"
        )
    return header


def _to_arrow(array: np.ndarray) -> pa.Array:
    """A row of numbers is stored as one value of bytes, which Parquet writes far faster than a list."""
    if array.ndim == 1:
        return pa.array(array)
    return pa.FixedSizeBinaryArray.from_buffers(
        pa.binary(array[0].nbytes), len(array), [None, pa.py_buffer(np.ascontiguousarray(array))]
    )


def _to_numpy(column: pa.Array) -> np.ndarray:
    column = column.flatten() if pa.types.is_list(column.type) else column
    if not pa.types.is_fixed_size_binary(column.type):
        return column.to_numpy()
    width = column.type.byte_width
    return np.frombuffer(column.buffers()[1], np.int8, len(column) * width, column.offset * width).reshape(
        -1, width
    )
