import numpy as np
import pytest
from search.toy import TreeGame

from penlight import Agent, Position, make_game, match, round_robin
from penlight.engine.play.ratings import fit_ratings
from penlight.engine.play.statistics import expected_score
from penlight.engine.search.moves import find_move

POLICIES = ["flat", "flat_ucb", "uct", "rave", "ppa"]


def visits(agent, position):
    return [each.visits for each in Agent.parse(agent).suggest(position)]


@pytest.mark.parametrize("policy", POLICIES)
def test_each_policy_beats_random(policy, demo_game):
    assert match(make_game("breakthrough-6"), policy, "random", games=100).score >= 0.9
    assert match(demo_game, f"{policy}:playouts=30", "random", games=8).score > 0.5


@pytest.mark.parametrize("policy", POLICIES)
def test_results_do_not_depend_on_threads(policy):
    game, agent = make_game("connect-four"), f"{policy}:playouts=30"
    assert match(game, agent, agent, games=80, threads=1) == match(game, agent, agent, games=80, threads=3)


def test_flat_searches_share_their_playouts_and_try_every_move_however_few_they_have():
    start = Position.start(make_game("breakthrough-6"))
    assert visits("flat:playouts=200", start) == [12] * 16
    assert visits("flat:playouts=3", start) == visits("flat_ucb:playouts=3", start) == [1] * 16
    assert sum(visits("flat_ucb:playouts=200", start)) == 200


@pytest.mark.parametrize(
    ("policy", "offset"), [("flat_ucb:ucb_weight=2", 0), ("ppa:uct_weight=2", 0), ("uct:uct_weight=2", 1)]
)
def test_visits_follow_the_published_formula(policy, offset):
    wins, counts = np.array([1, 0.5, 0]), np.zeros(3)
    for total in range(300):
        with np.errstate(all="ignore"):
            bonus = np.nan_to_num(
                2 * np.sqrt(np.log(max(1, total + 2 * offset)) / (counts + offset)), nan=np.inf
            )
        counts[np.argmax(wins * (counts > 0) + bonus)] += 1
    assert visits(f"{policy},playouts=300", Position.start(TreeGame((0, [0, None, 1])))) == pytest.approx(
        counts, abs=1
    )


def search(agent, position, searcher=None):
    searcher = searcher or Agent.parse(agent).seat(position.game, 1)
    return searcher, searcher.decide(position.states, np.zeros(1, np.int64), np.array([0]))[0]


def test_rave_counts_a_nodes_own_move_and_that_players_later_ones_once():
    """After any first move, the other player makes move 2 or 0 and then the first makes move 0 twice."""
    line = (1, [(0, [(0, [0])])])
    searcher, _ = search("rave:playouts=50", Position.start(TreeGame((0, [line] * 3))))
    _, nodes, edges, _ = searcher._memories
    root = edges[0, nodes[0, 0]["first_edge"] :][:3]
    assert root["amaf_visits"].tolist() == root["amaf_wins"].tolist() == [50, *root["visits"][1:]]


def test_adapt_reads_the_weights_from_before_the_update_and_changes_only_the_winners():
    from penlight.engine.jit import entry

    @entry
    def weight(moves, player, action):
        return moves[find_move(moves, player, action)].weight

    last = (1, [0, 0])
    searcher, _ = search("ppa:playouts=1,alpha=1", Position.start(TreeGame((0, [(0, [last, last])] * 2))))
    moves = searcher._memories[3][0]
    # Two steps, each at odds of a half: the same move twice gains 1, and one of each gains nothing.
    assert sorted(weight(moves, 0, action) for action in (0, 1)) in ([-1, 1], [0, 0])
    assert [weight(moves, 1, action) for action in (0, 1)] == [0, 0]
    found = set()
    for seed in range(20):
        searcher = Agent.parse("ppa:playouts=1,alpha=1").seat(game := TreeGame((0, [(0, [0, 0])] * 2)), 1)
        searcher.decide(Position.start(game).states, np.zeros(1, np.int64), np.array([seed]))
        found.add(abs(weight(searcher._memories[3][0], 0, 0)))
    assert found == {0, 1}


@pytest.mark.parametrize(("policy", "keeps"), [("ppa", True), ("uct", False), ("rave", False)])
def test_only_ppa_keeps_its_tree_for_the_next_move(policy, keeps):
    position = Position.start(make_game("connect-four"))
    searcher, decision = search(f"{policy}:playouts=2000", position)
    position.step(int(decision["action"]))
    position.step("d")
    assert (search(policy, position, searcher)[1]["visits"].sum() > 2000) == keeps


def test_discount_prefers_the_sooner_win_and_leaves_the_winning_move_whole():
    tree = (0, [(0, [(0, [0])]), 0])
    best, other = Agent.parse("puct:neural_weight=0,sims=4000,c_init=8,discount=0.5").suggest(
        Position.start(TreeGame(tree))
    )
    assert (best.action.code, best.value) == (1, 1)
    assert other.value == pytest.approx(0.25, abs=0.02)


def test_ratings_recover_known_strengths_and_their_intervals_cover_them():
    truth, random, covered = np.array([-200, 0, 50, 150]), np.random.default_rng(0), []
    chances = np.vectorize(expected_score)(truth[:, None] - truth)
    for _ in range(300):
        upper = np.triu(random.binomial(200, chances) / 200, 1)
        ratings = fit_ratings(upper + np.tril(1 - upper.T, -1), np.full((4, 4), 200))
        covered += [
            rating.interval[0] < elo < rating.interval[1] for rating, elo in zip(ratings, truth, strict=True)
        ]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


def test_a_round_robin_plays_every_pairing():
    ratings, results = round_robin(
        make_game("connect-four"), ["random", "uct:playouts=20", "uct:playouts=400"], 60
    )
    assert {pairing: result.games for pairing, result in results.items()} == {
        (0, 1): 60,
        (0, 2): 60,
        (1, 2): 60,
    }
    assert ratings[0].elo < ratings[1].elo < ratings[2].elo
