import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from search.toy import TreeGame, minimax

from penlight import Agent, InputError, Position, Scene
from penlight.engine.clock import new_clock
from penlight.engine.jit import entry, record
from penlight.engine.rng import random_gamma

SEARCHES = [
    "uct:playouts=3000,uct_weight=1",
    "puct:neural_weight=0,sims=3000",
    "gumbel:neural_weight=0,sims=3000",
]


def trees(depth):
    leaves = st.sampled_from([0, 1, None])
    if depth == 0:
        return leaves
    return st.tuples(st.integers(0, 1), st.lists(trees(depth - 1) | leaves, min_size=2, max_size=3))


@pytest.mark.parametrize("agent", SEARCHES)
@settings(max_examples=100, derandomize=True, deadline=None)
@given(tree=trees(3))
def test_search_finds_a_minimax_move_whoever_moves_when(agent, tree):
    action = Agent.parse(agent).choose(Position.start(TreeGame(tree)))
    assert minimax(tree[1][action.code], tree[0]) == minimax(tree, tree[0])


@pytest.mark.parametrize("agent", SEARCHES)
@pytest.mark.parametrize("me", [0, 1])
def test_the_value_keeps_its_sign_when_one_player_chooses_twice(agent, me):
    mine, theirs = (me, [me, 1 - me]), (1 - me, [me, 1 - me])
    best, other = Agent.parse(agent).suggest(Position.start(TreeGame((me, [theirs, mine]))))
    assert best.action.code == 1
    assert best.value > 0.9
    assert other.value < 0.5


@pytest.mark.parametrize("agent", ["uct:playouts=300", "gumbel:neural_weight=0,sims=300", "hybrid:sims=300"])
@pytest.mark.parametrize("chooser", ["自分", "相手"])
def test_the_value_has_the_right_sign_when_a_player_chooses_in_mid_ability(agent, chooser, model):
    """Both sides are one Live from winning, and only one of the two Lives on offer beats the opponent's."""
    scene = Scene(f"""
        A := member text=<debut>自分の控え室にあるライブカードを2枚選ぶ。{chooser}はそれらのカードのうち1枚を選ぶ。これにより選んだカードを自分の手札に加える。
        Wins := live score=9; Fails := live pink=9; Theirs := live score=1
        hand: A; energy: 2; waiting_room: Wins Fails; success: L L; first: opponent
        their.success: L L; their.lives: Theirs; their.deck_size: 0
        enter A left
    """)
    assert scene.read("decider") == ("you" if chooser == "自分" else "opponent")
    best, other = Agent.parse(agent, model=model).suggest(scene.position)
    assert ("Wins" if chooser == "自分" else "Fails") in best.action.text
    assert best.value > max(0, other.value)


def root_decision(text, tree, seed=0):
    game = TreeGame(tree)
    player = Agent.parse(text).seat(game, 1, new_clock())
    return player.decide(Position.start(game).states, np.zeros(1, np.int64), np.array([seed]))[0].copy()


def test_sequential_halving_spends_its_budget_as_published():
    decision = root_decision("gumbel:neural_weight=0,sims=32,gumbel_noise=1", (0, [None] * 16))
    assert sorted(decision["visits"]) == [1] * 8 + [2] * 4 + [4] * 4


def test_the_gumbel_target_is_the_softmax_of_the_scaled_values():
    decision = root_decision(
        "gumbel:neural_weight=0,sims=6,c_scale=0.1,least_spread=0.001", (0, [0, None, 1])
    )
    logits = (50 + decision["visits"].max()) * 0.1 * np.array([1, 0.5, 0])
    assert decision["policy"][:3] == pytest.approx(np.exp(logits) / np.exp(logits).sum(), rel=1e-4)


def test_temperature_draws_moves_by_their_visits():
    text, tree = "puct:neural_weight=0,sims=12,c_init=4,temperature=1", (0, [0, None, 1])
    decisions = [root_decision(text, tree, seed) for seed in range(2000)]
    played = np.bincount([decision["action"] for decision in decisions]) / len(decisions)
    assert played == pytest.approx(decisions[0]["visits"][:3] / 12, abs=0.035)
    assert 0 < played.min() < played.max()


def test_dirichlet_noise_varies_the_search_only_when_it_is_on():
    def different_searches(fraction):
        text = f"puct:neural_weight=0,sims=24,dirichlet_fraction={fraction}"
        return len({root_decision(text, (0, [None] * 4), seed)["visits"].tobytes() for seed in range(20)})

    assert different_searches(0) == 1
    assert different_searches(0.5) > 10


@entry
def draw_gammas(streams, shape, out):
    for index in range(len(out)):
        out[index] = random_gamma(streams[0], shape)


@pytest.mark.parametrize("shape", [0.3, 2.0])
def test_gamma_draws_have_the_right_mean_and_variance(shape):
    out = np.zeros(100_000)
    draw_gammas(np.zeros(1, record(rng="i8")), shape, out)
    assert (out.mean(), out.var()) == pytest.approx((shape, shape), rel=0.04)


def test_neural_weight_blends_the_two_leaf_values(demo_game, model):
    position = Position.start(demo_game, seed=2)
    for _ in range(30):
        position.step(Agent.parse("heuristic").choose(position))

    def first_leaf(weight):
        return Agent.parse(f"hybrid:sims=1,neural_weight={weight}", model=model).suggest(position)[0].value

    assert first_leaf(0) != first_leaf(1)
    assert first_leaf(0.25) == pytest.approx(0.75 * first_leaf(0) + 0.25 * first_leaf(1), abs=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("alphazero", "unknown agent"),
        ("uct:playout=5", "nearest is playouts"),
        ("uct:playouts=0", "whole number from 1"),
        ("uct:playouts=2.5", "whole number"),
        ("hybrid:model=m,neural_weight=nan", "from 0 to 1"),
        ("gumbel", "needs a model"),
    ],
)
def test_a_bad_agent_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        Agent.parse(text)
