"""Random games that check themselves after every step. Run as a program, so that bounds checks can be on."""

import argparse
import json
from collections import Counter

import numpy as np
from random_decks import random_game

from penlight import Agent, load_cards, load_game
from penlight.engine.cards.bytecode import Op, Prompt
from penlight.engine.games.contract import Status, apply, estimate, observe, rate_actions, resample, reset
from penlight.engine.games.loveca.continuous import update_constants
from penlight.engine.games.loveca.invariants import Fault, find_fault
from penlight.engine.games.loveca.turn import answer, proceed
from penlight.engine.jit import copy_record, entry, inner
from penlight.engine.play.selfplay import self_play
from penlight.engine.rng import random_below

PEEKED = len(Fault)
GAMES_PER_DECK_POOL = 2_000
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


@inner
def apply_noting_abilities(s, pool, action, resolved):
    """Do what `apply` does, a step at a time, to see which abilities run to their end."""
    answer(s, pool, action)
    while s.status == Status.ONGOING and (s.prompt == Prompt.NONE or s.action_count == 1):
        depth = s.depth + 0
        if s.prompt == Prompt.NONE:
            proceed(s, pool)
        else:
            answer(s, pool, s.actions[0])
        if s.depth < depth and pool.code[s.frames[s.depth].pc].op == Op.END:
            resolved[s.frames[s.depth].ability] = True
    update_constants(s, pool)


@entry
def play_checked(states, pools, setup, seed, spacing, views, ratings, resolved):
    s, pool = states[0], pools[0]
    reset(s, pool, setup, seed)
    for _ in range(MAX_STEPS):
        fault = find_fault(s, pool)
        if fault == Fault.NONE and s.status == Status.ONGOING and random_below(s, spacing) == 0:
            fault = check_other_world(s, pool, states[1], views, ratings)
        if fault != Fault.NONE or s.status != Status.ONGOING:
            return fault
        apply_noting_abilities(s, pool, s.actions[random_below(s, s.action_count)], resolved)
    return Fault.NONE + 0


def fuzz(game, seeds, spacing, report):
    states, views = np.zeros(2, game.state), np.zeros(2, game.view)
    ratings, resolved = np.zeros((2, game.max_actions), np.float32), np.zeros(len(game.pool.abilities), bool)
    for seed in seeds:
        setup = seed * 7919 % game.setups
        if fault := play_checked(states, game.rules, setup, seed, spacing, views, ratings, resolved):
            report["faults"].append(
                {"seed": seed, "fault": "PEEKED" if fault == PEEKED else Fault(fault).name}
            )
        report["endings"][Status(states["status"][0]).name] += 1
    report["resolved"] = sorted({*report["resolved"], *np.flatnonzero(resolved).tolist()})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--cards", nargs="*", default=[])
    parser.add_argument("--decks", nargs="*", help="without it, random legal decks")
    parser.add_argument("--spacing", type=int, default=4, help="steps between checks of a resampled world")
    given = parser.parse_args()
    pool, report = load_cards(*given.cards), {"endings": Counter(), "faults": [], "resolved": []}
    last = given.first_seed + given.games
    for start in range(given.first_seed, last, GAMES_PER_DECK_POOL):
        game = random_game(pool, start) if given.decks is None else load_game(given.cards, given.decks)
        fuzz(game, range(start, min(last, start + GAMES_PER_DECK_POOL)), given.spacing, report)
    self_play(game, Agent.parse("hybrid:neural_weight=0,sims=8,dirichlet_fraction=0.25"), 0, range(32))
    print(json.dumps(report))


if __name__ == "__main__":
    main()
