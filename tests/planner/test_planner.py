import json
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
import torch
from sizes import size

from penlight import InputError, bench_planner, evaluate_planner, load_planner, run_workspace
from penlight.engine.nets.export import largest_disagreement, to_onnx
from penlight.engine.nets.remdm import Layer
from penlight.engine.planner import actors
from penlight.engine.planner.actors import oracle, play_levels, random_moves
from penlight.engine.planner.dungeon import Dungeon
from penlight.engine.planner.lessons import Lessons, demonstrate, demonstrations, lesson_bytes, read_lessons
from penlight.engine.planner.tasks import PAD, SET_ASIDE, MiniHack, Move, drawn_level
from penlight.engine.planner.training import Course, train
from penlight.engine.planner.views import views_of
from penlight.stages.common import untrained
from penlight.stages.params import change_settings
from penlight.templates.sizes import sized_settings

pytest.importorskip("minihack")


def fresh(name):
    return untrained(sized_settings(name, "minihack"), MiniHack(), 0)


def test_the_oracle_wins_nearly_always():
    rates = evaluate_planner(None, size(25, 300), threads=1)["players"]["oracle"]["splits"]
    assert rates["training"]["win_rate"] >= 0.9 and rates["unseen"]["win_rate"] >= 0.75


def test_a_level_and_its_moves_give_the_same_episode_in_any_dungeon():
    first, other, again = play_levels(random_moves, "Corridor-R2", [5, 6, 5])
    assert first.path == again.path == play_levels(random_moves, "Corridor-R2", [5])[0].path != other.path
    assert len({tuple(each.path) for each in play_levels(oracle, "MultiRoom-N2", [5, 6, 5])}) == 2
    assert min(drawn_level(1, "lessons", number) for number in range(1000)) >= SET_ASIDE


def test_the_oracle_kicks_locked_doors_and_searches():
    won = [episode for episode in play_levels(oracle, "Corridor-R5", range(20)) if episode.is_won]
    assert {Move.KICK, Move.SEARCH} <= {move for episode in won for move in episode.moves}


def test_lessons_are_windows_of_won_episodes(tmp_path):
    card = fresh("published").network.card
    with closing(Dungeon("Room-Random-5x5")) as dungeon:
        lessons, moves = demonstrate(dungeon, 3, card), dungeon.episode.moves
        assert lessons.plans[0].tolist() == moves + [PAD] * (64 - len(moves))
        assert lessons.plans[:, 0].tolist() == moves and (lessons.maps == 2383).any((1, 2)).all()
        assert len(set(lessons.crops[:, 4, 4].tolist())) == 1  # The hero.
        stalled = [Move.W] * 99  # The task allows 100 steps.
        assert not demonstrate(dungeon, 1, card, stalled) and not dungeon.episode.is_won
    for kept in (lessons, Lessons.empty(card)):
        (tmp_path / "shard").write_bytes(lesson_bytes(kept, card, {}))
        assert all(
            map(np.array_equal, vars(read_lessons(tmp_path / "shard", card)).values(), vars(kept).values())
        )
    with pytest.raises(InputError, match="holds no lessons"):
        read_lessons(tmp_path / "shard", fresh("ci").network.card)


def test_a_layer_is_torchs_own_pre_norm_layer():
    ours, tokens = Layer(16, 4), torch.randn(3, 7, 16)
    theirs = torch.nn.TransformerEncoderLayer(16, 4, 64, 0, "gelu", batch_first=True, norm_first=True)
    for name in ("weight", "bias"):
        joined = torch.cat([getattr(part, name) for part in (ours.query, ours.key, ours.value)])
        getattr(theirs.self_attn, f"in_proj_{name}").data = joined
    theirs.self_attn.out_proj, theirs.norm1 = ours.mix, ours.norm
    theirs.norm2, theirs.linear1, _, theirs.linear2 = ours.feed_forward
    assert torch.allclose(ours(tokens), theirs(tokens), atol=1e-5)


def test_the_published_size_and_its_fast_path(tmp_path):
    network = fresh("published").network
    (tmp_path / "model.onnx").write_bytes(to_onnx(network))
    assert largest_disagreement(network, tmp_path / "model.onnx", MiniHack()) < 1e-4
    rates = bench_planner(tmp_path / "model.onnx", plans=2)
    assert rates["parameters"] == 5_241_935 and rates["largest_logit_difference"] < 1e-4
    assert rates["diffusion_steps_per_s"] == pytest.approx(10 * rates["plans_per_s"])


def test_cloning_teaches_it_to_find_the_stairs_alone(tmp_path, monkeypatch):
    checkpoint, task = fresh("quick"), "Room-Random-5x5"
    lessons, _ = demonstrations(task, [drawn_level(number) for number in range(400)], checkpoint.network.card)
    train(checkpoint, lessons, Course(400, 0.003, 0.1, 64, 0.9, threads=1), 0)
    (tmp_path / "model.onnx").write_bytes(to_onnx(checkpoint.network))
    monkeypatch.delattr(actors, "oracle_move")
    planner = load_planner(tmp_path / "model.onnx")
    steps = [
        np.mean([len(each.moves) for each in play_levels(actor, task, range(40))])
        for actor in (planner, random_moves)
    ]
    assert steps[0] < steps[1] / 3


def test_a_centred_view_shows_the_trail():
    card = fresh("ci").network.card
    (episode,) = play_levels(oracle, "MazeWalk-9x9", [1])
    (crop,), (whole,) = views_of([episode.chart], card)
    assert (whole[11:20, 11:20] == crop).all() and whole.max() < card.vocabulary
    assert (whole > 11).sum() == len(set(episode.path)) - 1


def test_the_pipeline_clones_runs_dagger_and_carries_on(tmp_path):
    def penlight(*arguments, folder=tmp_path / "run"):
        command = [sys.executable, "-m", "penlight", "planner", *arguments, "--json"]
        return json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)

    summary = penlight("train", "run", "--size", "ci", folder=tmp_path)
    assert [report["selfplay"]["phase"] for report in summary["history"]] == ["cloning", "dagger"]
    assert list((tmp_path / "run/mlruns").rglob("win_rates.png"))
    rates = penlight("eval", "--levels", "1", "--set", "lock_prefix=true")
    assert list(rates["players"]) == ["planner", "oracle", "random"] and rates["published"]["unseen"] == 0.084
    assert (tmp_path / "run/episodes.png").read_bytes().startswith(b"\x89PNG")
    change_settings(tmp_path / "run/params.yaml", planner={"crop": 5})
    with pytest.raises(InputError, match="planner has changed"):
        run_workspace(tmp_path / "run")
