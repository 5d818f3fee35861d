"""What a player is told must not depend on cards that they cannot see."""

from collections import Counter

import numpy as np
import pytest
from sizes import size

from penlight import Agent, Loveca, Position
from penlight.engine.analysis.narration import narrate, small_steps
from penlight.engine.analysis.sight import BOTH, cards_in, decision, sight
from penlight.engine.analysis.sitting import Sitting
from penlight.engine.cards.bytecode import Prompt, Zone
from penlight.engine.cards.random_decks import random_decks


@pytest.fixture(scope="module")
def game(real_game):
    return Loveca(real_game.pool, [*real_game.decks, *random_decks(real_game.pool, 0, 13)])


def public_cards(position, owner):
    player = position.states[0]["players"][owner]
    hidden = player["zones"][Zone.DECK] | player["zones"][Zone.HAND] | player["zones"][Zone.FACE_DOWN]
    return set(cards_in(position, owner, ~hidden & (1 << 60) - 1 | player["shown"]))


@pytest.mark.parametrize("seed", range(size(12, 200)))
def test_views_and_logs_tell_only_what_is_known(game, seed):
    random = np.random.default_rng(seed)
    position = Position.start(game, seed, int(random.integers(game.setups)))
    while not position.is_over and position.states["turn"][0] < 14:
        me = position.to_act
        world = position.resample(me, seed)
        assert (sight(world, me), decision(world)) == (sight(position, me), decision(position))
        labels = [
            (each.get("owner"), each.get("card"), each.get("place"), each.get("way"), each["label"])
            for each in decision(position)["options"]
        ]
        assert max(Counter(labels).values()) == 1, labels

        code = int(random.choice(position.legal_actions()).code)
        steps = [position, *(after for _, _, after in small_steps(position, code))]
        for viewer in range(2):
            seen = set().union(*(public_cards(each, 1 - viewer) for each in steps))
            told = {
                card
                for line in narrate(position, code, viewer)
                if line["who"] == 1 - viewer
                for card in line["cards"]
            }
            assert told <= seen
        position.step(code)
        assert sight(steps[-1], BOTH) == sight(position, BOTH)


def test_the_log_of_a_turn(demo_game):
    sitting = Sitting(demo_game, demo_game.setup(1, 0), Agent.parse("heuristic"), "it", 3)
    while not sitting.position.is_over:
        wanted = Agent.parse("heuristic").choose(sitting.position)
        sitting.choose(sitting.position.legal_actions().index(wanted))
    log, table = sitting.view()["log"], sitting.view()["table"]
    for who, side in enumerate(table["sides"]):
        won = [
            card
            for line in log
            if line["who"] == who and line["text"].startswith("won")
            for card in line["cards"]
        ]
        assert sorted(won) == side["success"]
    assert {line["text"] for line in log if line["who"] == 1 and not line["cards"]} >= {
        "drew 6 cards",
        "drew 1 card",
    }
    for live in (line["live"] for line in log if "live" in line):
        assert live["need"] == np.sum([each["hearts"] for each in live["lives"]], 0).tolist()
        assert sum(live["have"]) >= sum(live["need"]) or not live["cleared"]


def test_picks_can_be_taken_back(demo_game):
    sitting = Sitting(demo_game, 1, Agent.parse("random"), "it", 0)
    while sitting.position.states["prompt"][0] != Prompt.MULLIGAN:
        sitting.choose(0)
    views = []
    for _ in range(3):
        views.append((sitting.view(), sitting.record()))
        sitting.choose(0)
    while views:
        sitting.undo()
        assert (sitting.view(), sitting.record()) == views.pop()
    assert not sitting.view()["decision"]["can_undo"]
