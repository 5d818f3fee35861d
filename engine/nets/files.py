"""Reading a model file: checked, and widened to the inputs that its game has today."""

import hashlib
import json
from pathlib import Path
from typing import Any

from penlight.engine.errors import InputError
from penlight.engine.nets.card import AnyCard, ModelCard, read_card, up_to_date, widened

_SEAL = b"\x72\x52\x0a\x0epenlight.check\x12\x40"
"""How protobuf begins one more entry of a model's metadata, with that key and a value of 64 bytes."""


def sealed(model: bytes) -> bytes:
    """Add a checksum. A damaged weight would otherwise load, and only play badly."""
    return model + _SEAL + hashlib.sha256(model).hexdigest().encode()


def read_sealed(path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    model = content[: -len(_SEAL) - 64]
    if sealed(model) != content:
        raise InputError(f"{path}: is damaged, or is not a Penlight model: its checksum does not match")
    return model


def card_in(notes: dict[str, str], path: Path, game: Any) -> AnyCard:
    return read_card(json.loads(notes.get("penlight", "{}")), path, game)


def read_model(path: Path, game: Any) -> tuple[Any, AnyCard]:
    """Return an `onnx.ModelProto` and its description. Inputs that are newer than the model get weights of 0."""
    import onnx

    model = onnx.load_from_string(read_sealed(path))
    old = card_in({note.key: note.value for note in model.metadata_props}, path, game)
    card = up_to_date(old, game)
    if isinstance(old, ModelCard) and isinstance(card, ModelCard) and card != old:
        before, after = old.weight_columns(), card.weight_columns()
        for tensor in model.graph.initializer:
            if tensor.name in after:
                weight = widened(onnx.numpy_helper.to_array(tensor), before[tensor.name], after[tensor.name])
                tensor.CopyFrom(onnx.numpy_helper.from_array(weight, tensor.name))
        for given, names in zip(model.graph.input, after.values(), strict=False):
            given.type.tensor_type.shape.dim[1].dim_value = len(names)
        del model.graph.value_info[:]
    return model, card
