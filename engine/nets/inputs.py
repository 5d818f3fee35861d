"""Turning a view into the rows that the network takes.

A position's row is its features, then for each bag the sum of its cards' embeddings. An action's row is
its features, then its card's embedding. ONNX Runtime is slow at such sums, so they are made here.
"""

import numpy as np

from penlight.engine.jit import Array, Record, inner

Inputs = tuple[Array, Array, Array, Array, Array, Array]
"""Position rows, action rows and each action's position; then embeddings and the two kinds of scale."""

_MATRIX, _VECTOR = np.zeros((0, 0), np.float32), np.zeros(0, np.float32)
NO_INPUTS: Inputs = (_MATRIX, _MATRIX, np.zeros(0, np.int64), _MATRIX, _VECTOR, _VECTOR)


@inner
def write_inputs(view: Record, inputs: Inputs, row: int, first_action: int) -> None:
    positions, actions, owners, embeddings, feature_scales, action_scales = inputs
    position, features, width = positions[row], len(view.features), embeddings.shape[1]
    for column in range(features):
        position[column] = view.features[column] * feature_scales[column]
    sums = position[features:]
    for column in range(len(sums)):
        sums[column] = 0
    for index in range(view.item_count):
        bag, embedding = sums[view.bags[index] * width :], embeddings[view.items[index]]
        for column in range(width):
            bag[column] += embedding[column]
    for index in range(view.action_count):
        action, embedding = actions[first_action + index], embeddings[view.action_items[index]]
        given = view.action_features[index]
        for column in range(len(given)):
            action[column] = given[column] * action_scales[column]
        tail = action[len(given) :]
        for column in range(width):
            tail[column] = embedding[column]
        owners[first_action + index] = row
