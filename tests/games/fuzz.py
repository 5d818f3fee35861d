"""Random games that check themselves after every step. Run as a program, so that bounds checks can be on."""

import json
import sys
from collections import Counter

import numpy as np

from penlight import Agent, load_game
from penlight.engine.games.contract import Status, apply, estimate, observe, rate_actions, resample, reset
from penlight.engine.games.loveca.invariants import Fault, find_fault
from penlight.engine.jit import copy_record, entry, inner
from penlight.engine.play.selfplay import self_play
from penlight.engine.rng import random_below

PEEKED = len(Fault)
MAX_STEPS = 1_000_000


@inner
def same_view(first, second):
    same = first.item_count == second.item_count and first.action_count == second.action_count
    for column in range(len(first.features)):
        same &= first.features[column] == second.features[column]
    for index in range(first.item_count):
        same &= first.items[index] == second.items[index] and first.bags[index] == second.bags[index]
    for index in range(first.action_count):
        same &= first.action_items[index] == second.action_items[index]
        for column in range(first.action_features.shape[1]):
            same &= first.action_features[index, column] == second.action_features[index, column]
    return same


@inner
def check_other_world(s, pool, world, views, ratings):
    """A resampled world is valid, looks the same to its viewer, and can be played on."""
    viewer = random_below(s, 2)
    copy_record(world, s)
    resample(world, pool, viewer, s.rng)
    observe(s, pool, viewer, views[0])
    observe(world, pool, viewer, views[1])
    if not same_view(views[0], views[1]):
        return PEEKED
    if viewer == s.to_act:
        rate_actions(s, pool, ratings[0])
        rate_actions(world, pool, ratings[1])
        for index in range(s.action_count):
            if ratings[0, index] != ratings[1, index] or estimate(s, pool) != estimate(world, pool):
                return PEEKED
    for _ in range(6):
        if find_fault(world, pool) != Fault.NONE or world.status != Status.ONGOING:
            break
        apply(world, pool, world.actions[random_below(world, world.action_count)])
    return find_fault(world, pool)


@entry
def play_checked(states, pools, setup, seed, views, ratings):
    s, pool = states[0], pools[0]
    reset(s, pool, setup, seed)
    for _ in range(MAX_STEPS):
        fault = find_fault(s, pool)
        if fault == Fault.NONE and s.status == Status.ONGOING and random_below(s, 4) == 0:
            fault = check_other_world(s, pool, states[1], views, ratings)
        if fault != Fault.NONE or s.status != Status.ONGOING:
            return fault
        apply(s, pool, s.actions[random_below(s, s.action_count)])
    return Fault.NONE + 0


def fuzz(game, games):
    states, views = np.zeros(2, game.state), np.zeros(2, game.view)
    ratings = np.zeros((2, game.max_actions), np.float32)
    endings, faults = Counter(), []
    for seed in range(games):
        if fault := play_checked(states, game.rules, seed % game.setups, seed, views, ratings):
            faults.append({"seed": seed, "fault": "PEEKED" if fault == PEEKED else Fault(fault).name})
        endings[Status(states["status"][0]).name] += 1
    return {"endings": endings, "faults": faults[:10]}


if __name__ == "__main__":
    game = load_game(sys.argv[2:3], sys.argv[3:])
    self_play(game, Agent.parse("hybrid:neural_weight=0,sims=8,dirichlet_fraction=0.25"), 0, range(64))
    print(json.dumps(fuzz(game, int(sys.argv[1]))))
