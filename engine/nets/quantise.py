"""Running the trunk of AlphaZero's network in 8-bit integers.

The scales are fixed beforehand. Taken from each batch, they would make a position's value depend on its neighbours.
"""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

_LARGEST_WEIGHT = 64
"""Of 127. Processors without VNNI add two products in 16 bits, which larger weights could overflow."""


def quantise_trunk(model: Any, positions: np.ndarray) -> None:
    """Rewrite an `onnx.ModelProto`, with scales that suit these rows of its input `positions`."""
    graph, rows = model.graph, positions.astype(np.float64)
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}

    def constant(array: Any, kind: Any) -> str:
        graph.initializer.append(
            numpy_helper.from_array(np.asarray(array, kind), f"int8.{len(graph.initializer)}")
        )
        return graph.initializer[-1].name

    def coding(values: np.ndarray) -> tuple[float, list[str]]:
        low, high = min(0, values.min()), max(1e-3, values.max())
        scale = float(f"{(high - low) / 255:.2g}")  # So that no rounding in the sums can change it.
        return scale, [constant(scale, np.float32), constant(min(255, round(-low / scale)), np.uint8)]

    (scale, code), name = coding(rows), "int8.positions"
    nodes, kept, layer = [helper.make_node("QuantizeLinear", ["positions", *code], [name])], [], None
    for node in graph.node:
        if node.op_type == "Gemm" and node.input[1].startswith("trunk."):
            layer, (weight, bias) = node, (weights[each] for each in node.input[1:])
        elif (
            layer and node.input[:] == layer.output[:]
        ):  # Its ReLU, which a code that starts at 0 does by itself.
            rows, steps = (
                np.maximum(0, rows @ weight.T + bias),
                np.abs(weight).max(1).clip(1e-6) / _LARGEST_WEIGHT,
            )
            coded = (np.round(weight / steps[:, None]).T, np.int8), (steps, np.float32), (0 * steps, np.int8)
            inputs = [
                name,
                *code,
                *(constant(*each) for each in coded),
                constant(np.round(bias / steps / scale), np.int32),
            ]
            (scale, code), name, hidden = coding(rows), f"int8.{node.output[0]}", node.output[0]
            nodes.append(helper.make_node("QGemm", [*inputs, *code], [name], domain="com.microsoft"))
        else:
            kept.append(node)
    nodes.append(helper.make_node("DequantizeLinear", [name, *code], [hidden]))
    graph.CopyFrom(
        helper.make_graph([*nodes, *kept], graph.name, graph.input, graph.output, graph.initializer)
    )
    model.opset_import.append(onnx.OperatorSetIdProto(domain="com.microsoft", version=1))
