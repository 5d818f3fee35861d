import subprocess
import sys
from pathlib import Path

import pytest

from penlight import Agent, InputError, Position, make_game, match
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.export import largest_disagreement, to_onnx
from penlight.engine.nets.training import Recipe, train
from penlight.engine.play.selfplay import self_play
from penlight.engine.play.shards import read_shard, write_shard

ROOT = Path(__file__).parents[2]
NIM = ROOT / "examples/nim.py"


def test_the_docs_show_the_example_in_full():
    assert NIM.read_text() in (ROOT / "docs/games.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "agent", ["flat", "flat_ucb", "uct", "rave", "ppa", "puct:neural_weight=0", "gumbel:neural_weight=0"]
)
def test_every_search_beats_random_at_a_users_game(agent):
    assert match(make_game(str(NIM)), agent, "heuristic", games=100).score > 0.75  # It has no rules of thumb.


@pytest.mark.parametrize(("method", "support"), [("alpha", 0), ("alpha", 1), ("mu", 0), ("mu", 1)])
def test_both_methods_learn_the_known_strategy_through_their_files(method, support, tmp_path):
    """The winning move leaves a multiple of four."""
    game, sizes = make_game(str(NIM)), {"width": 32, "depth": 1, "value_support": support}
    if method == "mu":
        checkpoint = Checkpoint.fresh_muzero(game, 0, repr_shape=[4, 4], reward_support=support, **sizes)
    else:
        checkpoint = Checkpoint.fresh(game, 0, embedding=4, **sizes)
    model, shard = tmp_path / "model.onnx", tmp_path / "shard.parquet"
    for generation in range(5):
        model.write_bytes(to_onnx(checkpoint.network))
        agent = Agent.parse("puct:sims=32,dirichlet_fraction=0.25,temperature=1", model=model)
        write_shard(shard, *self_play(game, agent, generation, range(512)), game)
        train(
            checkpoint,
            [lambda game=game: read_shard(shard, game)],
            game,
            Recipe(4, 64, 0.01, 0, 0.05, 0.5, 1, 3, 2),
            generation,
        )
    model.write_bytes(to_onnx(checkpoint.network))
    assert largest_disagreement(checkpoint.network, model, game) < 1e-4
    position = Position.start(game)
    for stones in range(15, 0, -1):
        if stones % 4:
            assert Agent.parse("puct:sims=32", model=model).choose(position).code + 1 == stones % 4
        position.step(0)


def test_an_edited_module_runs_its_new_rules(tmp_path):
    def nodes(text):
        (tmp_path / "mine.py").write_text(text)
        command = [
            Path(sys.executable).with_name("penlight"),
            "perft",
            "--game",
            tmp_path / "mine.py",
            "--depth",
            "2",
        ]
        return int(subprocess.check_output(command))

    text = NIM.read_text()
    assert [nodes(text), nodes(f"{text}# A comment\n"), nodes(text.replace("15, 3", "15, 2"))] == [9, 9, 4]


def test_a_module_with_no_game_is_refused(tmp_path):
    (tmp_path / "empty.py").write_text("")
    with pytest.raises(InputError, match=r"empty\.py: should set GAME"):
        make_game(str(tmp_path / "empty.py"))
