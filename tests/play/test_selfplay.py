from dataclasses import fields

import numpy as np
import pytest

from penlight import Agent, InputError, Position, Status, match, profile
from penlight.engine.play.match import batches_of, judge, play_pairs
from penlight.engine.play.selfplay import self_play
from penlight.engine.play.shards import read_played, read_shard, write_shard
from penlight.engine.play.statistics import SequentialTest
from penlight.engine.play.table import Deals
from penlight.engine.rng import derive_seed


@pytest.mark.parametrize(
    "text", ["gumbel:sims=8,gumbel_noise=1", "puct:sims=8,dirichlet_fraction=0.25,temperature=1"]
)
def test_targets_are_finite_and_weigh_exactly_the_legal_actions(demo_game, model, text):
    examples, played = self_play(demo_game, Agent.parse(text, model=model), 5, range(4))
    assert np.isfinite(examples.policy).all()
    assert (examples.policy >= 0).all()
    decided = examples.take(np.flatnonzero(examples.action >= 0))
    assert (np.abs(decided.search_value) <= 1).all()
    assert np.bincount(decided.action_owners, decided.policy) == pytest.approx(1, abs=1e-5)

    deals = Deals.numbered(demo_game, 5, range(4))
    for seed, setup, status in zip(deals.seeds, deals.setups, played.status, strict=True):
        position = Position.dealt(demo_game, seed, setup)
        game = examples.take(np.flatnonzero(examples.game == seed))
        waiting = (np.flatnonzero(game.action < 0)).tolist()
        for row in np.flatnonzero(game.action >= 0):
            if row + 1 in waiting:  # The other player has just handed over.
                assert (game.player[row + 1], game.action_count[row + 1]) == (1 - position.to_act, 0)
                assert np.array_equal(game.features[row + 1], position.observe(1 - position.to_act).features)
            example, seen = game.take(np.array([row])), position.observe()
            assert (len(example.policy), example.player[0]) == (
                len(position.legal_actions()),
                position.to_act,
            )
            assert np.array_equal(example.features[0], seen.features)
            assert np.array_equal(example.action_features, seen.action_features)
            position.step(int(example.action[0]))
        assert position.status == status
        assert len(waiting) == np.count_nonzero(np.diff(game.player[game.action >= 0]))
        if position.winner is not None:
            assert np.array_equal(game.outcome, np.where(game.player == position.winner, 1, -1))


def test_a_capped_game_gives_no_outcome_target(demo_game, monkeypatch):
    class Passer:
        def decide(self, states, games, seeds):
            decisions = random_player.decide(states, games, seeds)
            decisions["action"] = states["actions"][games, states["action_count"][games] - 1]
            return decisions

    random_player = Agent.parse("random").seat(demo_game, 1)
    monkeypatch.setattr(Agent, "seat", lambda *_: Passer())
    examples, played = self_play(demo_game, Agent.parse("random"), 0, [0])
    assert played.status[0] == Status.CAPPED
    assert np.isnan(examples.outcome).all()
    result = match(demo_game, "random", "random", games=1)
    assert (result.capped, result.draws, result.score) == (1, 0, 0.5)


def test_no_deal_repeats_across_shards_generations_or_the_arena(demo_game):
    seeds = []
    for generation in (1, 2, 3):
        arena = (
            derive_seed(1, "arena", generation, name) for name in ("title holder", "random", "heuristic")
        )
        for seed in (derive_seed(1, "selfplay", generation), *arena):
            for start in range(0, 1024, 256):
                seeds += Deals.numbered(demo_game, seed, range(start, start + 256)).seeds.tolist()
    orders = {Position.dealt(demo_game, seed, 0).states["players"]["deck"].tobytes() for seed in seeds}
    assert len(orders) == len(seeds) == 3 * 4 * 1024


def test_every_pairing_of_the_decks_is_played_equally_often(demo_game):
    assert np.bincount(Deals.numbered(demo_game, 1, range(90)).setups).tolist() == [10] * 9


def test_one_seed_gives_the_same_match_on_any_number_of_threads(demo_game, model):
    agent = Agent.parse("gumbel:sims=4", model=model)
    results = [
        match(demo_game, agent, "heuristic", 100, seed, threads) for seed, threads in [(1, 1), (1, 3), (2, 3)]
    ]
    assert results[0] == results[1] != results[2]
    assert results[0].distinct_games == 100


def test_the_heuristic_beats_random_play_and_the_test_says_so(demo_game):
    strong, weak, test = Agent.parse("heuristic"), Agent.parse("random"), SequentialTest(0, 35, 0.05, 0.05)
    assert match(demo_game, strong, weak, 1000).score > 0.95

    def challenge(*agents):
        return judge(
            (part for part, _ in play_pairs(demo_game, agents, batches_of(1000, agents), 0, 1)), test
        )

    won, _, result = challenge(strong, weak)
    assert won
    assert result.games < 100
    assert not challenge(weak, strong)[0]


def test_a_shard_reads_back_whole_and_a_damaged_one_is_named(demo_game, tmp_path):
    examples, played = self_play(demo_game, Agent.parse("heuristic"), 0, range(8))
    path = tmp_path / "shard.parquet"
    write_shard(path, examples, played, demo_game)
    again = read_shard(path, demo_game)
    for field in fields(examples):
        assert np.array_equal(getattr(again, field.name), getattr(examples, field.name), equal_nan=True)
    assert np.array_equal(read_played(path).turns, played.turns)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"shard\.parquet"):
        read_shard(path, demo_game)


def test_the_parts_of_a_profile_add_up_and_count_what_happened(demo_game, model):
    timed = profile(demo_game, Agent.parse("gumbel:sims=4,gumbel_noise=1", model=model), games=4)
    parts = {row["part"]: row for row in timed.parts}
    assert sum(row["seconds"] for row in timed.parts) == pytest.approx(timed.seconds)
    assert all(row["seconds"] > 0 for row in timed.parts)
    assert parts["search"]["calls"] == timed.sims == 4 * timed.chosen_steps
    assert parts["action choice"]["calls"] == parts["noise"]["calls"] == timed.chosen_steps
    assert timed.automatic_steps > timed.chosen_steps
