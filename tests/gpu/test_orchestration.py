"""The host's side of GPU runs, with the CPU's memory in the GPU's place."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

import penlight
from penlight import Agent, InputError, Position, VectorEnv, make_game
from penlight.engine.errors import ParityError
from penlight.engine.games.kernels import apply_each, play_out_each
from penlight.engine.gpu import parity, players
from penlight.engine.gpu.device import Device, open_device
from penlight.engine.gpu.table import DeviceTable
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.export import to_onnx
from penlight.engine.nets.training import Recipe, _lesson, train
from penlight.engine.nets.weights import read_network
from penlight.engine.play.selfplay import record_games, self_play
from penlight.engine.play.shards import read_shard, write_shard
from penlight.engine.play.table import Deals, play, rehearsed

RECIPE = Recipe(4, 128, 0.003, 0, 0.2, 0.5, threads=1)


class Small(Device):
    """Has room for few games, so that they are played in several waves."""

    name = "stand-in"

    def room_for(self, bytes_each):
        return 40


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(parity, "open_device", lambda name: Small())
    parity.checked_device.cache_clear()
    yield
    parity.checked_device.cache_clear()


@pytest.fixture(scope="module")
def muzero(tmp_path_factory):
    game, path = make_game("connect-four"), tmp_path_factory.mktemp("mu") / "mu.onnx"
    checkpoint = Checkpoint.fresh_muzero(game, 0, width=16, depth=1, repr_shape=[8], value_support=1)
    path.write_bytes(to_onnx(checkpoint.network))
    return game, path, checkpoint


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("loveca", "heuristic", "random"),
        ("loveca", "gumbel:sims=4,neural_weight=0", "flat:playouts=1"),
        ("connect-four", "ppa:playouts=20", "rave:playouts=20"),
    ],
)
def test_a_match_is_the_cpus_match(stand_in, name, first, second):
    game = make_game(name)
    assert penlight.match(game, first, second, 70, device="cuda") == penlight.match(game, first, second, 70)


@pytest.mark.parametrize("action_rows", [48, 0])
def test_self_play_gives_the_cpus_shards(stand_in, demo_game, model, tmp_path, monkeypatch, action_rows):
    monkeypatch.setattr(
        players, "_ACTION_ROWS_PER_TREE", action_rows
    )  # With 0, leaves have to wait their turn.
    monkeypatch.setattr(Small, "room_for", lambda *_: 128)
    agent = Agent.parse("gumbel:sims=4,gumbel_noise=1", model=model)
    batches = [Deals.numbered(demo_game, 1, numbers) for numbers in (range(100), range(100, 108))]
    deals = list(rehearsed(demo_game, [agent], batches, "cuda"))[1]
    write_shard(tmp_path / "a.parquet", *record_games(demo_game, agent, deals), demo_game)
    found, (wanted, _) = (
        read_shard(tmp_path / "a.parquet", demo_game),
        self_play(demo_game, agent, 1, range(100, 108)),
    )
    for name in ("game", "action", "outcome", "features", "items", "action_features"):
        assert np.array_equal(getattr(found, name), getattr(wanted, name)), name
    np.testing.assert_allclose(found.policy, wanted.policy, atol=1e-3)
    np.testing.assert_allclose(found.search_value, wanted.search_value, atol=1e-3)


def test_muzero_gives_the_cpus_episodes(stand_in, muzero):
    game, path, _ = muzero
    agent, deals = (
        Agent.parse("mu:sims=8,dirichlet_fraction=0.3", model=path),
        Deals.numbered(game, 1, range(8)),
    )
    found, wanted = (
        record_games(game, agent, each)[0] for each in (*rehearsed(game, [agent], [deals], "cuda"), deals)
    )
    assert np.array_equal(found.action, wanted.action)
    np.testing.assert_allclose(found.policy, wanted.policy, atol=1e-3)


def test_a_model_file_gives_back_its_weights(demo_game, checkpoint, model, muzero):
    for game, path, source in ((demo_game, model, checkpoint), muzero):
        torch.testing.assert_close(
            read_network(path, game).state_dict(), source.network.state_dict(), rtol=0, atol=0
        )


def test_a_script_of_other_games_is_noticed(demo_game):
    agents = [Agent.parse("random")]
    script = DeviceTable(demo_game, agents, Device()).play(Deals.numbered(demo_game, 1, range(4)))
    with pytest.raises(ParityError, match="another course"):
        play(demo_game, agents, replace(Deals.numbered(demo_game, 2, range(4)), script=script))


@pytest.mark.parametrize("faulty", [apply_each, play_out_each])
def test_a_device_that_gets_one_bit_wrong_plays_nothing(stand_in, demo_game, monkeypatch, faulty):
    def launch(self, kernel, count, *arguments):
        Device.launch(self, kernel, count, *arguments)
        if kernel is faulty:
            arguments[0].raw[3, 100] ^= 1

    monkeypatch.setattr(Small, "launch", launch)
    with pytest.raises(ParityError, match="first in game 3"):
        penlight.match(demo_game, "random", "random", 2, device="cuda")


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_cuda_with_no_gpu_is_a_clear_error(tmp_path, monkeypatch):
    penlight.init_workspace(tmp_path / "run", "ci")
    before = (tmp_path / "run/params.yaml").read_text()
    for command in (
        "penlight match random random",
        "penlight bench engine",
        "penlight run",
        "penlight.engine.gpu",
    ):
        line = [sys.executable, "-m", *command.split(), "--device", "CUDA"]
        result = subprocess.run(line, cwd=tmp_path / "run", capture_output=True, text=True)
        assert result.returncode == 2
        assert result.stderr.splitlines()[-1].startswith("error: the device cuda")
    assert (tmp_path / "run/params.yaml").read_text() == before
    monkeypatch.setattr("penlight.engine.gpu.device.find_spec", lambda name: None)
    with pytest.raises(InputError, match="extra `cuda`"):
        open_device("cuda")


def test_the_check_needs_only_its_five_libraries(demo_game, tmp_path):
    demo_game.pool.save(tmp_path / "pool.npz")
    absent = "prefect dvc mlflow onnxruntime onnxscript pyarrow pandas lark pydantic typer rich ruamel platformdirs"
    program = f"import runpy, sys; sys.modules.update(dict.fromkeys({absent.split()})); runpy.run_module('penlight.engine.gpu', run_name='__main__')"
    options = [
        "--device",
        "cpu",
        "--cards",
        tmp_path / "pool.npz",
        "--games",
        "100",
        "--minutes",
        "0",
        "--json",
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PENLIGHT_CACHE", str(penlight.engine.jit.cache.cache_folder()))
        facts = json.loads(subprocess.check_output([sys.executable, "-c", program, *options]))
    assert facts["same_searched_games"] == 1
    assert min(facts["steps_per_s"]["256"], facts["sims_per_s"]["256"]) > 0


def test_training_in_mixed_precision_learns_as_much(demo_game):
    examples = self_play(demo_game, Agent.parse("heuristic"), 0, range(64))[0]
    plain, mixed = (
        train(
            Checkpoint.fresh(demo_game, 1, embedding=8, width=32, depth=2),
            [lambda: examples],
            demo_game,
            recipe,
            0,
        )
        for recipe in (RECIPE, replace(RECIPE, mixed_precision=True))
    )
    assert plain["policy_loss"] != mixed["policy_loss"] == pytest.approx(plain["policy_loss"], rel=0.05)


def test_training_keeps_every_tensor_on_the_networks_device(demo_game, muzero):
    """torch's `meta` device, like a GPU, refuses to compute with the CPU's tensors."""
    board, path, _ = muzero
    alpha = Checkpoint.fresh(demo_game, 1, embedding=8, width=32, depth=2, value_support=1).network
    for game, network, agent in (
        (demo_game, alpha, "random"),
        (board, read_network(path, board), f"mu:model={path}"),
    ):
        examples = self_play(game, Agent.parse(agent), 0, range(2))[0]
        rows, losses_of = _lesson(network.to("meta"), examples, game, RECIPE, 0)
        losses_of(rows).sum().backward()
        assert {weight.grad.device.type for weight in network.parameters()} == {"meta"}


@pytest.mark.parametrize("name", ["loveca", "breakthrough-5", "connect-four"])
def test_a_vector_environment_plays_as_single_positions_do(name):
    game = make_game(name)
    env, ended = VectorEnv(game, 6, seed=2), 0
    for _ in range(400):
        positions = [
            Position(game, env.states.numpy()[index : index + 1]).copy() for index in range(len(env))
        ]
        seen, actions = env.observations, env.random_actions()
        for index, position in enumerate(positions):
            codes = [action.code for action in position.legal_actions()]
            assert seen.actions[index].tolist() == codes + [-1] * (game.max_actions - len(codes))
            assert np.array_equal(seen.features[index], position.observe().features)
            assert seen.to_act[index] == position.to_act
            position.step(int(actions[index]))
        _, rewards, terminated, truncated = env.step(actions)
        assert (terminated | truncated).tolist() == [position.is_over for position in positions]
        assert rewards.tolist() == [{0: [1, -1], 1: [-1, 1], None: [0, 0]}[each.winner] for each in positions]
        ended += int(terminated.sum())
    assert ended > 0


def test_a_vector_environment_deals_afresh_and_refuses_illegal_actions(demo_game):
    env = VectorEnv(demo_game, 64, seed=1)
    first, streams = env.states.raw.clone(), set()
    for _ in range(3):
        streams |= set(env.states["rng"].tolist())
        step = env.play_out()
        assert (step.terminated | step.truncated).all()
    assert len(streams) == 3 * 64
    env.reset()
    with pytest.raises(InputError, match="game 5: action 12345 is not legal"):
        env.step(env.random_actions().index_fill(0, torch.tensor(5), 12345))
    assert torch.equal(env.states.raw, first)
    assert env.observations.features.untyped_storage().data_ptr() == env._views.raw.data_ptr()
