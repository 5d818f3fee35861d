"""Every kernel compiles for sm_90, assembles, and computes what the CPU does. `pytest -s` prints their sizes."""

import gc
from dataclasses import replace

import numpy as np
import pytest
import torch
from sizes import size

from penlight import Agent, VectorEnv, make_game
from penlight.engine.gpu.device import Device
from penlight.engine.gpu.parity import compare_random_games, compare_steps
from penlight.engine.gpu.table import DeviceTable
from penlight.engine.jit import Kernel
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.play.table import Deals

pytest.importorskip("numba_cuda", reason="needs the extra `cuda`")


@pytest.fixture(scope="module")
def gpu(tmp_path_factory):
    from gpu.emulated import Emulated

    return Emulated(tmp_path_factory.mktemp("ptx"))


def same_decisions(gpu, game, texts, networks, games=4):
    deals = replace(Deals.numbered(game, 3, range(games)), seating=np.tile([0, 1], (games, 1)))
    agents = [Agent.parse(text, model="given") for text in texts]
    found, wanted = (DeviceTable(game, agents, on, networks).play(deals) for on in (gpu, Device()))
    assert found.lines["action"].tolist() == wanted.lines["action"].tolist()
    np.testing.assert_allclose(found.policies, wanted.policies, atol=1e-3)


def same_steps(gpu, game):
    environments = [VectorEnv(game, 16, device) for device in (gpu, Device())]
    for _ in range(100):
        steps = [each.step(each.random_actions()) for each in environments]
        assert torch.equal(*(step.observations.actions for step in steps))
        assert torch.equal(*(step.rewards for step in steps))


def test_loveca(gpu, demo_game, checkpoint):
    compare_random_games(demo_game, gpu, 200)
    compare_steps(demo_game, gpu, 32)
    same_steps(gpu, demo_game)
    same_decisions(gpu, demo_game, ["gumbel:sims=4,gumbel_noise=1", "heuristic"], [checkpoint.network, None])
    same_decisions(gpu, demo_game, ["uct:playouts=2", "random"], [None, None], games=1)


def test_the_real_cards(gpu, real_game, real_cards):
    from games.random_decks import random_game

    for game in (real_game, random_game(real_cards, 0)):
        compare_random_games(game, gpu, size(2000, 100_000))
        compare_steps(game, gpu, 128)


@pytest.mark.parametrize("name", ["breakthrough-6", "connect-four"])
def test_the_board_games(gpu, name):
    game = make_game(name)
    compare_random_games(game, gpu, 200)
    compare_steps(game, gpu, 16)
    same_steps(gpu, game)
    alpha = Checkpoint.fresh(game, 0, embedding=4, width=16, depth=1).network
    mu = Checkpoint.fresh_muzero(game, 0, width=16, depth=1, repr_shape=[8]).network
    same_decisions(gpu, game, ["puct:sims=8,dirichlet_fraction=0.3", "mu:sims=8"], [alpha, mu])
    same_decisions(gpu, game, ["ppa:playouts=8", "heuristic"], [None, None])


def test_no_kernel_was_left_out(gpu):
    kernels = {each for each in gc.get_objects() if type(each) is Kernel}
    assert {kernel.body.__name__ for kernel in kernels - gpu.resources.keys()} == set()
    for kernel, (registers, stack, spills) in gpu.resources.items():
        print(f"| `{kernel.body.__name__}` | {registers} | {stack:,} | {spills:,} |")
        assert registers <= 128
