"""Running an exported model with ONNX Runtime."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from penlight.engine.games.contract import Game
from penlight.engine.jit import Array, entry
from penlight.engine.nets.card import ModelCard, MuZeroCard, PlannerCard, time_bins, up_to_date
from penlight.engine.nets.files import card_in, read_model, read_sealed
from penlight.engine.nets.inputs import Inputs, write_inputs


def load_model(path: Path, game: Any) -> Any:
    """Load a model as an `Evaluator`, a `MuZeroEvaluator` or a `PlannerEvaluator`. Threads may share it."""
    session = _session(read_sealed(path))
    card = card_in(session.get_modelmeta().custom_metadata_map, path, game)
    if isinstance(card, PlannerCard):
        return PlannerEvaluator(read_model(path, game)[0], card)
    if isinstance(card, MuZeroCard):
        return MuZeroEvaluator(session, card, game)
    newest: Any = up_to_date(card, game)
    if card != newest:  # Only then is onnx worth its import.
        session = _session(read_model(path, game)[0].SerializeToString())
    return Evaluator(session, newest, game)


def in_int8(evaluator: "Evaluator", path: Path, game: Game, views: np.ndarray) -> "Evaluator":
    """Return a faster and slightly coarser evaluator of the same model, for positions like `views`."""
    from penlight.engine.nets.quantise import quantise_trunk

    (model, _), inputs = read_model(path, game), evaluator.new_inputs(len(views))
    _write_all(views, inputs)
    quantise_trunk(model, inputs[0])
    return Evaluator(_session(model.SerializeToString()), evaluator.card, game)


def _session(model: bytes) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # Games run in parallel instead.
    options.enable_mem_pattern = False  # No two batches have the same shape.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class MuZeroEvaluator:
    """Both calls return hidden states, rewards, values and logits. There are no rewards for observations."""

    def __init__(self, session: Any, card: MuZeroCard, game: Any) -> None:
        self._session, self.card, self._scales = session, card, game.observation_scales
        self._empty = {
            "observations": np.zeros((0, len(self._scales)), np.float32),
            "states": np.zeros((0, card.hidden), np.float32),
            "actions": np.zeros(0, np.int64),
        }

    def initial(self, observations: np.ndarray) -> list[np.ndarray]:
        scaled = np.multiply(observations, self._scales, dtype=np.float32)
        return self._session.run(None, self._empty | {"observations": scaled})

    def recurrent(self, states: np.ndarray, actions: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, self._empty | {"states": states, "actions": actions})


class PlannerEvaluator:
    """The planner's two halves, so that a view is encoded once for all the steps of its plan."""

    def __init__(self, model: Any, card: PlannerCard) -> None:
        from onnx.utils import Extractor

        halves = (["crops", "maps"], ["encoded"]), (["context", "plans", "times", "wanted"], ["logits"])
        self._encoder, self._denoiser = (
            _session(Extractor(model).extract_model(*half).SerializeToString()) for half in halves
        )
        self.card = card

    def denoiser(
        self, crops: np.ndarray, maps: np.ndarray
    ) -> Callable[[np.ndarray, float, np.ndarray], np.ndarray]:
        (context,) = self._encoder.run(None, {"crops": crops.astype(np.int32), "maps": maps.astype(np.int32)})

        def denoise(plans: np.ndarray, time: float, is_wanted: np.ndarray) -> np.ndarray:
            counts = is_wanted.sum(1)
            wanted = np.argsort(~is_wanted, kind="stable")[:, : counts.max()]
            feed = {"context": context, "plans": plans, "times": time_bins(np.full(len(plans), time))}
            (logits,) = self._denoiser.run(None, feed | {"wanted": wanted})
            return logits[np.arange(wanted.shape[1]) < counts[:, None]]

        return denoise


class Evaluator:
    """AlphaZero's network, with the game's cards encoded once."""

    def __init__(self, session: Any, card: ModelCard, game: Game) -> None:
        self._session, self.card = session, card
        self._game, encoding = game, game.encoding
        self._no_cards = encoding.item_features[:0]
        self._embeddings = np.zeros((0, self.card.embedding), np.float32)
        positions, actions, owners = self.new_inputs(0)[:3]
        feed = {"cards": encoding.item_features, "positions": positions, "actions": actions, "owners": owners}
        (self._embeddings,) = self._session.run(["embeddings"], feed)

    def new_inputs(self, capacity: int) -> Inputs:
        encoding, actions = self._game.encoding, capacity * self._game.max_actions
        return (
            np.empty((capacity, self.card.position_width), np.float32),
            np.empty((actions, self.card.action_width), np.float32),
            np.empty(actions, np.int64),
            self._embeddings,
            encoding.feature_scales,
            encoding.action_scales,
        )

    def run(self, inputs: Inputs, rows: int, actions: int) -> list[np.ndarray]:
        """Return values [rows] in [-1, 1] for each row's viewer, and logits [actions], both float32."""
        feed = {
            "cards": self._no_cards,
            "positions": inputs[0][:rows],
            "actions": inputs[1][:actions],
            "owners": inputs[2][:actions],
        }
        return self._session.run(["values", "logits"], feed)

    def evaluate(self, views: np.ndarray) -> list[np.ndarray]:
        """Like `run`, for what `Batch.observe` returns. The logits of all views come end to end."""
        inputs = self.new_inputs(len(views))
        return self.run(inputs, len(views), _write_all(views, inputs))


@entry
def _write_all(views: Array, inputs: Inputs) -> int:
    actions = 0
    for row in range(len(views)):
        write_inputs(views[row], inputs, row, actions)
        actions += views[row].action_count
    return actions
