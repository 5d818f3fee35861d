"""Files from before a feature was added, from after, and damaged ones."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from penlight import Agent, Batch, InputError, Loveca, match
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.dataset import Examples
from penlight.engine.nets.evaluator import load_model
from penlight.engine.nets.export import to_onnx
from penlight.engine.nets.weights import read_network
from penlight.engine.play.selfplay import self_play
from penlight.engine.play.shards import read_shard, write_shard

NEW = 5
"""The older release lacks this column of each kind, and the last bag."""


@pytest.fixture(scope="module")
def older_game(demo_game):
    game, now = Loveca(demo_game.pool, demo_game.decks), demo_game.encoding
    columns = {kind: names[:NEW] + names[NEW + 1 :] for kind, names in now.columns.items()}
    arrays = {
        name: np.delete(getattr(now, name), NEW, -1)
        for name in ("feature_scales", "action_scales", "item_features")
    }
    game.encoding = replace(now, columns=columns | {"bags": now.columns["bags"][:-1]}, **arrays)
    return game


def as_before(examples):
    kept = examples.bags < 9
    return replace(
        examples,
        **{name: np.delete(getattr(examples, name), NEW, 1) for name in ("features", "action_features")},
        items=examples.items[kept],
        bags=examples.bags[kept],
        item_count=np.bincount(examples.item_owners[kept], minlength=len(examples)).astype(np.int16),
    )


@torch.no_grad()
def test_an_older_model_and_checkpoint_answer_as_they_did(demo_game, older_game, tmp_path):
    old = Checkpoint.fresh(older_game, 3, embedding=8, width=32, depth=2)
    old.save(tmp_path / "old.pt")
    (tmp_path / "old.onnx").write_bytes(to_onnx(old.network))
    games = Batch.start(demo_game, range(32))
    for _ in range(25):
        games.step(games.legal_actions()[0][:, 0])
    examples = Examples.of_views(views := games.observe())
    outputs, logits = old.network.rate_examples(as_before(examples), older_game)

    values, found = load_model(tmp_path / "old.onnx", demo_game).evaluate(views)
    np.testing.assert_allclose([*values, *found], torch.cat([old.network.values(outputs), logits]), atol=1e-5)
    for network in (
        Checkpoint.load(tmp_path / "old.pt", demo_game).network,
        read_network(tmp_path / "old.onnx", demo_game),
    ):
        torch.testing.assert_close(network.rate_examples(examples, demo_game), (outputs, logits))
    assert match(demo_game, f"gumbel:sims=2,model={tmp_path / 'old.onnx'}", "random", 2).games == 2


def test_an_older_shard_opens_whole(demo_game, older_game, tmp_path):
    examples, played = self_play(demo_game, Agent.parse("random"), 0, range(2))
    write_shard(tmp_path / "old.parquet", as_before(examples), played, older_game)
    found = read_shard(tmp_path / "old.parquet", demo_game)
    assert np.array_equal(as_before(found).features, as_before(examples).features)
    assert np.array_equal(found.policy, examples.policy) and not found.features[:, NEW].any()


def test_a_newer_layout_is_refused_by_name(demo_game, older_game, model):
    with pytest.raises(
        InputError, match=rf"model\.onnx: .*{demo_game.encoding.columns['features'][NEW]}.*newer release"
    ):
        load_model(model, older_game)


@pytest.mark.parametrize("place", [0.001, 0.3, 0.6, 0.9])
def test_one_wrong_byte_in_a_model_is_noticed(demo_game, model, tmp_path, place):
    content = bytearray(model.read_bytes())
    content[int(place * len(content))] ^= 1
    (tmp_path / "bad.onnx").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.onnx: is damaged"):
        load_model(tmp_path / "bad.onnx", demo_game)
