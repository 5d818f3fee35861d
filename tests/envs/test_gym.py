import socket
import sys
from contextlib import closing, contextmanager
from threading import Thread

import gymnasium
import numpy as np
import pytest

from penlight import Agent, InputError, make_game, match
from penlight.engine.envs.remote import RemoteEnv
from penlight.engine.envs.server import GymServer
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.export import largest_disagreement, to_onnx
from penlight.engine.nets.training import Recipe, train
from penlight.engine.play.selfplay import self_play
from penlight.engine.play.shards import read_shard, write_shard

SIZES = {"width": 16, "depth": 1, "repr_shape": [8], "value_support": 5}


@contextmanager
def serving(token=""):
    with GymServer("localhost:0", token) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.address
        server.shutdown()


@pytest.fixture(scope="module")
def hopeful(tmp_path_factory):
    """A CartPole model that gives every state a positive value."""
    network = Checkpoint.fresh_muzero(make_game("gym-CartPole-v1"), 0, **SIZES).network
    network.value_head.bias.data[-1] = 9
    path = tmp_path_factory.mktemp("gym") / "hopeful.onnx"
    path.write_bytes(to_onnx(network))
    return Agent.parse("gumbel:sims=4,gumbel_noise=1", model=path)


def test_episodes_replay_in_gymnasium_and_every_observation_is_new():
    episodes, played = self_play(make_game("gym-CartPole-v1", history=2), Agent.parse("random"), 0, range(5))
    for seed, total in zip(played.seeds.tolist(), played.returns, strict=True):
        env, own = gymnasium.make("CartPole-v1"), episodes.take(episodes.game == seed)
        frames = [env.reset(seed=seed % 2**31)[0]] * 2
        steps = [env.step(int(action)) for action in own.action[:-1]]
        frames += [step[0] for step in steps]
        assert np.array_equal(own.observation, np.hstack([frames[:-1], frames[1:]]))
        assert steps[-1][2] and total == own.reward.sum() == len(steps)


@pytest.mark.parametrize(("max_steps", "bootstraps"), [(3, True), (2000, False)])
def test_truncation_bootstraps_and_termination_does_not(hopeful, max_steps, bootstraps):
    episodes, _ = self_play(make_game("gym-CartPole-v1", max_steps=max_steps), hopeful, 0, range(4))
    last = episodes.value_targets(5, 1)[np.unique(episodes.closing) - 1]
    assert (last > 2).all() if bootstraps else (last == 1).all()


def test_a_match_compares_returns_on_the_same_seeds(hopeful):
    game = make_game("gym-CartPole-v1")
    assert match(game, "random", "random", games=20).draws == 20
    stubborn = Agent.parse("gumbel:sims=4", model=hopeful.settings["model"])  # It always pushes left.
    result = match(game, "random", stubborn, games=50)
    assert result.score > 0.9 and result.returns[0] > 15 and 8 <= result.returns[1] <= 11


def test_a_server_plays_the_same_episodes_as_this_process(hopeful):
    with serving() as address:
        here, there = (
            self_play(make_game("gym-CartPole-v1", remote=at), hopeful, 0, range(6))[0]
            for at in (None, address)
        )
    assert all(map(np.array_equal, vars(here).values(), vars(there).values()))


def test_breakout_frames_train_through_the_server(tmp_path):
    with serving() as address:
        game = make_game("gym-Breakout-v0", remote=address, max_steps=6)
        assert (game.observation_shape, game.action_space) == ((96, 96, 3), 4)
        write_shard(tmp_path / "a.parquet", *self_play(game, Agent.parse("random"), 0, range(2)), game)
    checkpoint = Checkpoint.fresh_muzero(game, 0, **SIZES)
    assert (
        train(
            checkpoint,
            [lambda game=game: read_shard(tmp_path / "a.parquet", game)],
            game,
            Recipe(1, 4, 0.01, 0, 0.5, 0, 1),
            0,
        )["positions"]
        == 6
    )
    (tmp_path / "a.onnx").write_bytes(to_onnx(checkpoint.network))
    assert largest_disagreement(checkpoint.network, tmp_path / "a.onnx", game) < 1e-3


def test_only_registered_ids_are_made_and_nothing_is_imported(tmp_path, monkeypatch):
    (tmp_path / "side_effect.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    with serving() as address:
        for remote in (None, address):
            with pytest.raises(InputError, match="not a registered"):
                make_game("gym-side_effect:CartPole-v1", remote=remote).open()
    assert "side_effect" not in sys.modules


@pytest.mark.parametrize(
    ("name", "message"),
    [("Pendulum-v1", "discrete"), ("FrozenLake-v1", "box"), ("cartpole-v1", "nearest is CartPole-v1")],
)
def test_an_unfit_environment_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        make_game(f"gym-{name}").open()


def test_an_agent_that_copies_positions_is_refused():
    with pytest.raises(InputError, match="cannot be copied"):
        match(make_game("gym-CartPole-v1"), "uct", "random", games=2)


def test_a_token_is_needed_beyond_loopback_and_is_checked(monkeypatch):
    with pytest.raises(InputError, match="PENLIGHT_GYM_TOKEN"):
        GymServer("0.0.0.0:0")
    with serving("secret") as address:
        with pytest.raises(InputError, match="wrong token"):
            RemoteEnv("CartPole-v1", address)
        monkeypatch.setenv("PENLIGHT_GYM_TOKEN", "secret")
        with closing(RemoteEnv("CartPole-v1", address)) as env:
            assert env.reset(1).shape == (4,)


def test_a_silent_dying_or_absent_server_is_an_error():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises(InputError, match="timed out"):
            RemoteEnv("CartPole-v1", address, timeout=0.2)
        listener.accept()[0].close()
        Thread(target=lambda: listener.accept()[0].close()).start()
        with pytest.raises(InputError, match="the Gym server at"):
            RemoteEnv("CartPole-v1", address)
    with pytest.raises(InputError, match="no Gym server answers"):
        RemoteEnv("CartPole-v1", address)
