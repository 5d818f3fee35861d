"""Reading a network back from its ONNX file, which keeps each weight under torch's name for it."""

import json
from pathlib import Path
from typing import Any

import onnx
import torch

from penlight.engine.errors import InputError
from penlight.engine.nets.card import read_card
from penlight.engine.nets.checkpoint import Checkpoint


def read_network(path: Path, game: Any) -> Any:
    try:
        model = onnx.load_from_string(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except Exception as error:  # protobuf's own kind.
        raise InputError(f"{path}: not an ONNX model: {error}") from None
    notes = {note.key: note.value for note in model.metadata_props}
    network = Checkpoint.of(read_card(json.loads(notes.get("penlight", "{}")), path, game)).network
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    network.load_state_dict(
        {name: torch.tensor(onnx.numpy_helper.to_array(stored[name])) for name in network.state_dict()}
    )
    return network
