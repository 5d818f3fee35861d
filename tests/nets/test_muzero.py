import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from penlight import Agent, InputError, Position, make_game
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.episodes import Episodes
from penlight.engine.nets.export import to_onnx
from penlight.engine.nets.muzero import unrolled_losses
from penlight.engine.nets.support import encode, squash, unsquash
from penlight.engine.play.selfplay import self_play

SIZES = {"width": 16, "depth": 1, "repr_shape": [8]}


def test_the_support_has_the_published_check_value_and_decodes_again():
    assert squash(torch.tensor(1.0)).item() == pytest.approx(0.4152, abs=1e-4)
    numbers = torch.tensor([-500.0, -1, 0, 0.01, 3, 500])
    shares = encode(numbers, 300)
    assert ((shares > 0).sum(1) <= 2).all()
    assert unsquash(shares @ torch.arange(-300.0, 301)).tolist() == pytest.approx(
        numbers.tolist(), rel=1e-4, abs=1e-5
    )
    assert encode(torch.tensor([-99.0, 99]), 1).tolist() == [[1, 0, 0], [0, 0, 1]]


def episodes_of(games, terminated=1):
    rows = [(number, *row) for number, game in enumerate(games) for row in game]
    game, player, reward, value = (np.array(column) for column in zip(*rows, strict=True))
    closing = np.append(game[1:] != game[:-1], True) * terminated
    return Episodes(
        game, player, 0 * game, np.float32(reward), np.float32(value), closing,
        np.zeros((len(game), 126), np.int8), np.full((len(game), 7), 1 / 7, np.float32),
    )  # fmt: skip


STEP = st.tuples(st.integers(0, 1), st.integers(-3, 3), st.integers(-9, 9))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.lists(STEP, min_size=1, max_size=9), min_size=1, max_size=3),
    st.integers(1, 10),
    st.floats(0.1, 1),
)
def test_value_targets_match_the_plain_sum(games, td_steps, discount):
    expected = []
    for game in games:
        for start, (me, _, _) in enumerate(game):
            *steps, (last, _, value) = game[start : start + td_steps + 1]
            gains = [(who, reward) for who, reward, _ in steps] + [(last, value)]
            expected.append(
                sum(discount**j * (gain if who == me else -gain) for j, (who, gain) in enumerate(gains))
            )
    assert episodes_of(games).value_targets(td_steps, discount).tolist() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("terminated", "positions", "rewards"), [(1, 5, 4), (0, 2, 1)])
def test_steps_past_an_end_are_learnt_and_steps_past_a_cut_are_not(terminated, positions, rewards):
    game = make_game("connect-four")
    network = Checkpoint.fresh_muzero(game, 0, value_support=1, reward_support=1, **SIZES).network
    losses = unrolled_losses(network, episodes_of([[(0, 1, 0), (1, 0, 0)]], terminated), game, 4, 1, seed=0)
    expected = [
        np.log(7) * positions / 5,
        np.log(3) * positions / 5,
        np.log(3) * rewards / 4,
    ]  # It starts uniform.
    assert losses(np.array([0])).tolist() == pytest.approx(expected)


def test_self_play_on_a_board_is_legal_and_only_the_winning_move_earns(tmp_path):
    game = make_game("breakthrough-5", history=2)
    (tmp_path / "mu.onnx").write_bytes(to_onnx(Checkpoint.fresh_muzero(game, 0, **SIZES).network))
    agent = Agent.parse(
        "mu:sims=8,temperature=1,dirichlet_fraction=0.25,batch_size=3", model=tmp_path / "mu.onnx"
    )
    episodes, played = self_play(game, agent, 0, range(8))
    for seed, setup in zip(played.seeds, played.setups, strict=True):
        position, own = Position.dealt(game, seed, setup), episodes.take(episodes.game == seed)
        for row in range(len(own) - 1):
            assert np.array_equal(own.observation[row], position.observe().features)
            assert own.policy[
                row, [action.code for action in position.legal_actions()]
            ].sum() == pytest.approx(1)
            position.step(int(own.action[row]))
        assert position.winner == own.player[-2]
        assert own.reward.tolist() == [0] * (len(own) - 2) + [1, 0]
        assert own.terminated.tolist() == [0] * (len(own) - 1) + [1]
    with pytest.raises(InputError, match="its method is mu"):
        Agent.parse("alpha", model=tmp_path / "mu.onnx").choose(Position.start(game))
    with pytest.raises(InputError, match="history"):
        agent.choose(Position.start(make_game("breakthrough-5")))


def test_loveca_is_refused(demo_game):
    with pytest.raises(InputError, match="fixed set of actions"):
        Checkpoint.fresh_muzero(demo_game, 0, **SIZES)
