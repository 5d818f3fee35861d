"""The fixed opponents, the shipped champion, and the decks that it trains on."""

from collections import Counter

import numpy as np
import pytest
from sizes import size

from penlight import Agent, Batch, Loveca, Position, match
from penlight.engine.cards.bytecode import Prompt
from penlight.engine.cards.random_decks import mutated_decks, random_decks
from penlight.engine.play.agents import CHAMPION
from penlight.engine.play.table import Deals, play


def test_the_heuristic_is_frozen(demo_game):
    """Scores against it stay comparable only while it plays the same. Only a change of the rules may move these."""
    played = play(demo_game, [Agent.parse("heuristic")], Deals.numbered(demo_game, 0, range(200)))
    assert (played.chosen_steps.sum(), played.turns.sum()) == (12334, 907)


def test_the_heuristic_beats_random_play_and_rollouts(real_game):
    assert match(real_game, "heuristic", "random", 1000).score >= 0.95
    assert match(real_game, "heuristic", "uct:playouts=100", size(16, 1000)).score > 0.5


def test_the_champion_is_small_and_beats_the_heuristic(real_game):
    assert CHAMPION.stat().st_size < 5e6
    assert match(real_game, "champion", "heuristic", size(200, 2000)).score >= 0.6


def test_the_champion_plays_cards_that_it_has_never_seen(demo_game):
    assert match(demo_game, "champion:sims=8", "random", 100).score > 0.9


def test_a_pass_is_valued_from_the_passers_own_view(demo_game, model):
    """Setting no card draws none, so every world looks the same to the first player, and none to the second."""
    position, heuristic = Position.start(demo_game, 1), Agent.parse("heuristic")
    while position.states["prompt"][0] != Prompt.SET_LIVE:
        position.step(heuristic.choose(position))
    agent, after = Agent.parse("gumbel:sims=64", model=model), position.copy()
    after.step("pass")
    (expected,), _ = agent.model(demo_game).evaluate(Batch(demo_game, after.states).observe(position.to_act))
    (passing,) = (each for each in agent.suggest(position) if each.action.text == "pass")
    assert passing.visits > 1 and passing.value == pytest.approx(expected, abs=1e-5)


def test_int8_answers_nearly_alike_whatever_its_neighbours(demo_game):
    games = Batch.start(demo_game, range(64), np.arange(64) % demo_game.setups)
    for _ in range(30):
        games.step(games.legal_actions()[0][:, 0])
    views, (exact, coarse) = (
        games.observe(),
        (Agent.parse(f"champion:int8={i}").model(demo_game) for i in (0, 1)),
    )
    values = coarse.evaluate(views)[0]
    assert 0 < np.abs(values - exact.evaluate(views)[0]).mean() < 0.04
    assert coarse.evaluate(views[5:9])[0] == pytest.approx(values[5:9], abs=1e-6)


def test_mutated_and_random_decks_are_legal_and_reach_most_cards(real_game):
    pool, decks = real_game.pool, real_game.decks
    mutants = mutated_decks(pool, decks, 1, 500)
    Loveca(pool, mutants + random_decks(pool, 1, 50))  # It refuses an illegal deck.
    kept = [
        sum((Counter(new.cards) & Counter(old.cards)).values())
        for new, old in zip(mutants, decks * 39, strict=False)
    ]
    assert 35 < np.mean(kept) < 50
    assert len({number for deck in mutants for number in deck.cards}) > 0.75 * len(pool.numbers)
