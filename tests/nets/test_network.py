import copy
import json
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch

from penlight import Agent, InputError
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.evaluator import load_model
from penlight.engine.nets.export import largest_disagreement, to_onnx
from penlight.engine.nets.files import read_sealed, sealed
from penlight.engine.nets.training import Recipe, log_policy, split, train, value_targets
from penlight.engine.play.selfplay import self_play

RECIPE = Recipe(2, 128, 0.003, 0, validation_share=0.2, search_value_share=0.5, threads=1)


@pytest.fixture(scope="module")
def examples(demo_game):
    return self_play(demo_game, Agent.parse("heuristic"), 0, range(200))[0]


def test_the_model_agrees_with_torch_at_every_batch_size_and_other_weights_do_not(
    checkpoint, model, demo_game
):
    assert largest_disagreement(checkpoint.network, model, demo_game) < 1e-5
    other = Checkpoint.fresh(demo_game, seed=2, embedding=8, width=32, depth=2)
    assert largest_disagreement(other.network, model, demo_game) > 1e-3


def test_a_model_holds_no_path_and_the_same_weights_give_the_same_bytes(checkpoint, model):
    assert b".py" not in model.read_bytes()
    assert to_onnx(copy.deepcopy(checkpoint.network)) == model.read_bytes()


def test_the_ragged_softmax_matches_a_plain_one():
    logits = torch.tensor([1.0, 2.0, 900.0, -900.0, 3.0])
    expected = torch.cat([logits[:2].log_softmax(0), logits[2:].log_softmax(0)])
    assert torch.allclose(log_policy(logits, torch.tensor([0, 0, 1, 1, 1]), 2), expected)


def test_value_targets_are_td_returns_over_each_players_own_rows(examples):
    """Game 9 was capped, and in the last row but one player 0 is waiting."""
    columns = {
        "game": [7, 9, 7, 7, 9, 7, 7],
        "player": [0, 0, 1, 0, 0, 0, 0],
        "search_value": [0.1, 0.3, 0.2, 0.6, 0.5, np.nan, 0.8],
        "outcome": [1, np.nan, -1, 1, np.nan, 1, 1],
    }
    rows = replace(examples, **{name: np.array(column) for name, column in columns.items()})
    assert value_targets(rows, 0, 1) == pytest.approx([1, 0.5, -1, 1, 0.5, 1, 1])
    assert value_targets(rows, 0, 0.5) == pytest.approx(
        [0.6 / 2 + 0.8 / 4 + 1 / 4, 0.5, -1, 0.9, 0.5, 0.9, 1]
    )
    assert value_targets(rows, 0.5, 1) == pytest.approx([0.55, 0.4, -0.4, 0.8, 0.5, 1, 0.9])


def test_validation_games_are_never_trained_on_even_in_a_later_window(examples):
    rows, held_out = split(examples.game, 0.2)
    later = examples.take(np.flatnonzero(examples.game > 0))
    assert not set(examples.game[held_out]) & {*examples.game[rows], *later.game[split(later.game, 0.2)[0]]}
    assert len(set(examples.game[held_out])) == pytest.approx(40, abs=15)


def test_training_learns_and_carries_its_optimiser_through_a_checkpoint(
    checkpoint, examples, demo_game, tmp_path
):
    in_memory = copy.deepcopy(checkpoint)
    first = train(in_memory, [lambda: examples], demo_game, RECIPE, seed=1)
    assert first["validation_policy_loss"] < 0.8 * np.log(examples.action_count[examples.action >= 0]).mean()
    in_memory.save(tmp_path / "a.pt")
    reloaded = Checkpoint.load(tmp_path / "a.pt", demo_game)
    second = train(reloaded, [lambda: examples], demo_game, RECIPE, seed=2)
    assert second == train(in_memory, [lambda: examples], demo_game, RECIPE, seed=2)
    assert reloaded.optimiser_state["state"][0]["step"] == first["steps"] + second["steps"]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 99}, "version 99"), ({"game": "go"}, "model for go"), ({"columns": {}}, "features")],
)
def test_a_model_that_does_not_fit_is_refused_by_name(model, demo_game, tmp_path, change, message):
    proto = onnx.load_from_string(read_sealed(model))
    proto.metadata_props[0].value = json.dumps(json.loads(proto.metadata_props[0].value) | change)
    (tmp_path / "other.onnx").write_bytes(sealed(proto.SerializeToString()))
    with pytest.raises(InputError, match=rf"other\.onnx: .*{message}"):
        load_model(tmp_path / "other.onnx", demo_game)


def test_a_checkpoint_is_never_unpickled(demo_game, tmp_path):
    torch.save({"penlight": tmp_path}, tmp_path / "object.pt")
    with pytest.raises(InputError, match=r"object\.pt: cannot be read"):
        Checkpoint.load(tmp_path / "object.pt", demo_game)
