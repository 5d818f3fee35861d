"""Deciding without search: at random, or by the game's rules of thumb."""

import math

import numpy as np

from penlight.engine.games.contract import Game, Status, estimate, rate_actions
from penlight.engine.games.position import Batch
from penlight.engine.jit import Array, kernel, record
from penlight.engine.rng import derive_seed, mix, random_below
from penlight.engine.search.tree import decision_record

_LONGEST_SAMPLED = 150
STREAM = record(rng="i8")


@kernel
def decide_simply(
    index: int,
    states: Array,
    rules: Array,
    games: Array,
    seeds: Array,
    thinks: int,
    streams: Array,
    decisions: Array,
) -> None:
    state, stream, decision = states[games[index]], streams[index], decisions[index]
    ratings, count = decision.policy, state.action_count
    stream.rng = mix(seeds[index], 0)
    best = start = random_below(stream, count)  # Ties fall at random.
    decision.value = math.nan
    if thinks:
        rate_actions(state, rules[0], ratings)
        decision.value = estimate(state, rules[0])
        for offset in range(count):
            if ratings[(start + offset) % count] > ratings[best]:
                best = (start + offset) % count
    decision.action = state.actions[best]
    for action in range(count):
        decision.policy[action] = decision.visits[action] = action == best
        decision.values[action] = decision.value if action == best else math.nan


class SimplePlayer:
    def __init__(self, game: Game, capacity: int, thinks: bool) -> None:
        self._rules, self._thinks = game.rules, int(thinks)
        self._streams = np.zeros(capacity, STREAM)
        self._decisions = np.zeros(capacity, decision_record(game.max_actions))

    def decide(self, states: np.ndarray, games: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        decide_simply(
            len(games), states, self._rules, games, seeds, self._thinks, self._streams, self._decisions
        )
        return self._decisions[: len(games)]


def typical_views(game: Game, games: int = 64) -> np.ndarray:
    """Return what the player to act sees at every third step of some seeded games by the rules of thumb."""
    numbers, player = np.arange(games), SimplePlayer(game, games, thinks=True)
    batch, views = (
        Batch.start(game, numbers, np.random.default_rng(0).integers(game.setups, size=games), threads=1),
        [],
    )
    for step in range(_LONGEST_SAMPLED):
        if not len(live := np.flatnonzero(batch.states["status"] == Status.ONGOING)):
            break
        if step % 3 == 0:
            views.append(batch.observe()[live].view(np.uint8))
        actions = np.zeros(games, np.int64)
        actions[live] = player.decide(batch.states, live, live * _LONGEST_SAMPLED + step)["action"]
        batch.step(actions)
    return np.concatenate(views).view(game.view)


class RandomActor:
    """Acts at random in an environment."""

    def __init__(self, actions: int) -> None:
        self._actions = actions

    def act(self, observations: np.ndarray, step: int, seeds: np.ndarray) -> np.ndarray:
        decisions = np.zeros(len(seeds), decision_record(self._actions))
        decisions["action"] = [derive_seed(seed) % self._actions for seed in seeds.tolist()]
        decisions["policy"] = 1 / self._actions
        return decisions
