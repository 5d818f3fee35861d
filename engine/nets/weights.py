"""Reading a network back from its ONNX file, which keeps each weight under torch's name for it."""

from pathlib import Path
from typing import Any

import onnx
import torch

from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.files import read_model


def read_network(path: Path, game: Any) -> Any:
    model, card = read_model(path, game)
    network = Checkpoint.of(card).network
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    network.load_state_dict(
        {name: torch.tensor(onnx.numpy_helper.to_array(stored[name])) for name in network.state_dict()}
    )
    return network
