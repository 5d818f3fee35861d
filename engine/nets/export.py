"""Writing a network as an ONNX model, and checking that the two agree."""

import json
import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch

from penlight.engine.games.contract import Game, Status
from penlight.engine.games.position import Batch
from penlight.engine.nets.dataset import Examples
from penlight.engine.nets.evaluator import Evaluator
from penlight.engine.nets.network import Network

_CHECKED_GAMES = 64
_CHECKED_MOVES = 120


def to_onnx(network: Network) -> bytes:
    card = network.card
    sample = (
        torch.zeros(3, len(card.columns["item_features"])),
        torch.zeros(5, card.position_width),
        torch.zeros(7, card.action_width),
        torch.zeros(7, dtype=torch.int64),
    )
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            sample,
            input_names=["cards", "positions", "actions", "owners"],
            output_names=["embeddings", "values", "logits"],
            dynamic_shapes=[{0: "cards"}, {0: "positions"}, {0: "actions"}, {0: "actions"}],
            verbose=False,
        )
    assert program is not None
    model: Any = program.model_proto
    # The exporter notes the path of each source line, and the same weights should give the same bytes.
    for part in (
        model,
        model.graph,
        *model.graph.node,
        *model.graph.value_info,
        *model.graph.input,
        *model.graph.output,
    ):
        del part.metadata_props[:]
    model.metadata_props.add(key="penlight", value=json.dumps(card.to_dict()))
    return model.SerializeToString()


@torch.no_grad()
def largest_disagreement(network: Network, path: Path, game: Game) -> float:
    """Compare torch with the whole path that search uses, on positions of random games, in batches of all sizes."""
    evaluator, random = Evaluator(path, game), np.random.default_rng(0)
    games = Batch.start(game, np.arange(_CHECKED_GAMES), np.arange(_CHECKED_GAMES) % game.setups)
    errors = [0.0]
    for move in range(_CHECKED_MOVES):
        views = games.observe()[games.states["status"] == Status.ONGOING][: 1 + move]
        if len(views):
            expected = network.rate_examples(Examples.of_views(views), game)
            pairs = zip(evaluator.evaluate(views), expected, strict=True)
            errors += [np.abs(found - wanted.numpy()).max() for found, wanted in pairs]
        actions, counts = games.legal_actions()
        games.step(actions[np.arange(len(games)), random.integers(counts.clip(1))])
    return float(np.nan_to_num(np.max(errors), nan=np.inf, posinf=np.inf))
