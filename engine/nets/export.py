"""Writing a network as an ONNX model, and checking that the two agree."""

import copy
import hashlib
import json
import logging
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch

from penlight.engine.files import write_whole
from penlight.engine.games.contract import Game, Status
from penlight.engine.games.position import Batch
from penlight.engine.jit.cache import cache_folder
from penlight.engine.nets.card import time_bins
from penlight.engine.nets.dataset import Examples
from penlight.engine.nets.evaluator import load_model
from penlight.engine.nets.files import sealed
from penlight.engine.nets.muzero import MuZero
from penlight.engine.nets.network import Network
from penlight.engine.nets.remdm import Remdm
from penlight.engine.planner.tasks import MASK

AnyNetwork = Network | MuZero | Remdm

_CHECKED_GAMES = 64
_CHECKED_MOVES = 120


def to_onnx(network: AnyNetwork) -> bytes:
    """Tracing takes seconds and depends only on the network's shape, so a traced graph is kept and refilled."""
    sources = [source.read_bytes() for source in sorted(Path(__file__).parent.glob("*.py"))]
    shape = repr((network.card, sources, torch.__version__, version("onnxscript")))
    path = cache_folder() / "graphs" / f"{hashlib.sha256(shape.encode()).hexdigest()[:24]}.onnx"
    if not path.exists():
        write_whole(path, _trace(copy.deepcopy(network)))
    model, weights = onnx.load_from_string(path.read_bytes()), network.state_dict()
    for tensor in model.graph.initializer:
        if tensor.name in weights:
            tensor.CopyFrom(onnx.numpy_helper.from_array(weights.pop(tensor.name).numpy(), tensor.name))
    assert not weights, f"the exporter has folded {list(weights)} away"
    return sealed(model.SerializeToString())


def _trace(network: AnyNetwork) -> bytes:
    random = torch.Generator().manual_seed(0)
    for weight in network.parameters():  # The exporter would merge weights that are equal.
        weight.data.uniform_(generator=random)
    sample, axes = network.sample_inputs()
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            sample,
            input_names=network.inputs,
            output_names=network.outputs,
            dynamic_shapes=axes,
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
    model.metadata_props.add(key="penlight", value=json.dumps(network.card.to_dict()))
    return model.SerializeToString()


@torch.no_grad()
def largest_disagreement(network: AnyNetwork, path: Path, game: Any) -> float:
    """Compare torch with the whole path that search uses, in batches of all sizes. Past 1, errors are relative."""
    compare = {"alpha": _answers, "mu": _muzero_answers, "remdm": _planner_answers}[network.card.method]
    errors = [
        np.max(np.abs(found - wanted.numpy()) / wanted.abs().clamp(min=1).numpy())
        for found, wanted in compare(network, load_model(path, game), game)
    ]
    return float(np.nan_to_num(np.max(errors), nan=np.inf, posinf=np.inf))


def _answers(network: Any, evaluator: Any, game: Game) -> Iterator[tuple[np.ndarray, torch.Tensor]]:
    """On positions of random games."""
    random = np.random.default_rng(0)
    games = Batch.start(game, np.arange(_CHECKED_GAMES), np.arange(_CHECKED_GAMES) % game.setups)
    for move in range(_CHECKED_MOVES):
        views = games.observe()[games.states["status"] == Status.ONGOING][: 1 + move]
        if len(views):
            outputs, logits = network.rate_examples(Examples.of_views(views), game)
            yield from zip(evaluator.evaluate(views), (network.values(outputs), logits), strict=True)
        actions, counts = games.legal_actions()
        games.step(actions[np.arange(len(games)), random.integers(counts.clip(1))])


def _muzero_answers(network: Any, evaluator: Any, game: Any) -> Iterator[tuple[np.ndarray, torch.Tensor]]:
    """On random observations, and a step from each."""
    random, scales = np.random.default_rng(0), game.observation_scales
    for size in (1, 2, 7, _CHECKED_GAMES):
        scaled = torch.from_numpy(random.random((size, len(scales)), np.float32))
        actions = torch.from_numpy(random.integers(game.action_space, size=size))
        states, _, *predicted = network(scaled, torch.zeros(0, network.card.hidden), actions[:0])
        found, _, *found_predicted = evaluator.initial(scaled.numpy() / scales)
        yield from zip((found, *found_predicted), (states, *predicted), strict=True)
        yield from zip(
            evaluator.recurrent(states.numpy(), actions.numpy()),
            network(scaled[:0], states, actions),
            strict=True,
        )


def _planner_answers(network: Any, evaluator: Any, game: Any) -> Iterator[tuple[np.ndarray, torch.Tensor]]:
    """On random views and half-filled plans. torch works out every position, and ONNX only those wanted."""
    random, card = np.random.default_rng(0), network.card
    for size in (1, 2, 7):
        views = [random.integers(card.vocabulary, size=(size, *shape)) for shape in card.view_shapes]
        plans, time = random.integers(MASK + 1, size=(size, card.seq_len)), random.random()
        wanted = random.random(plans.shape) < 0.5
        wanted[0, 0] = True
        context, _ = network.encode(*map(torch.from_numpy, views))
        logits = network.denoise(context, *map(torch.from_numpy, (plans, time_bins(np.full(size, time)))))
        yield evaluator.denoiser(*views)(plans, time, wanted), logits[wanted]
