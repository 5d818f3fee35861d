"""Shards: arrays as checksummed Parquet files with a header."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from penlight.engine.errors import InputError

FORMAT_VERSION = 1


def table_bytes(columns: dict[str, pa.Array], header: dict[str, Any]) -> bytes:
    table = pa.table(columns, metadata={"penlight": json.dumps({"version": FORMAT_VERSION} | header)})
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=False,
        write_statistics=False,
        write_page_checksum=True,
    )
    return sink.getvalue().to_pybytes()


def to_arrow(array: np.ndarray) -> pa.Array:
    """A row of numbers is stored as one value of bytes, which Parquet writes far faster than a list."""
    if array.ndim == 1:
        return pa.array(array)
    kind = pa.binary(array.itemsize * math.prod(array.shape[1:]))
    return pa.FixedSizeBinaryArray.from_buffers(
        kind, len(array), [None, pa.py_buffer(np.ascontiguousarray(array))]
    )


def read_header(path: Path) -> dict[str, Any]:
    try:
        header = json.loads((pq.read_schema(path).metadata or {})[b"penlight"])
    except (OSError, KeyError, ValueError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot be read as a replay shard: {error}") from None
    if header["version"] != FORMAT_VERSION:
        raise InputError(
            f"{path}: has format version {header['version']}; this release reads {FORMAT_VERSION}"
        )
    return header


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    """Rows of numbers come back as rows of bytes, and lists end to end."""
    table = _read_table(path)
    return {name: np.concatenate([*map(_to_numpy, table[name].chunks)]) for name in table.column_names}


def is_whole(path: Path) -> bool:
    try:
        read_header(path)
        _read_table(path)
    except InputError:
        return False
    return True


def _read_table(path: Path) -> pa.Table:
    try:
        return pq.ParquetFile(path, page_checksum_verification=True).read(use_threads=False)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: a damaged shard: {error}") from None


def _to_numpy(column: pa.Array) -> np.ndarray:
    column = column.flatten() if pa.types.is_list(column.type) else column
    if not pa.types.is_fixed_size_binary(column.type):
        return column.to_numpy()
    width = column.type.byte_width
    return np.frombuffer(column.buffers()[1], np.int8, len(column) * width, column.offset * width).reshape(
        -1, width
    )
