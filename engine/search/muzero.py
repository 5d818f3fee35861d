"""MuZero's search (Schrittwieser et al., 2020): the same tree as PUCT's, grown on the network's hidden states.

Only the root knows its legal actions. Below it every action is allowed, nothing ends, and players alternate.
"""

from typing import Any

import numpy as np

from penlight.engine.clock import Part, lap, mark
from penlight.engine.games.position import Batch
from penlight.engine.jit import Array, Record, inner, kernel, record
from penlight.engine.nets.evaluator import MuZeroEvaluator
from penlight.engine.search.kernel import finish_simulation, harvest, plant
from penlight.engine.search.policies import select, set_priors
from penlight.engine.search.searcher import new_forest
from penlight.engine.search.tree import NONE, ROOT, add_leaf, decision_record, edges_of, new_plan


@inner
def _descend(tree: Record, nodes: Array, edges: Array, plan: Record) -> None:
    node = ROOT
    while node != NONE:
        tree.leaf_parent, tree.leaf_edge = node, select(tree, nodes[node], edges, plan)
        node = edges[tree.leaf_edge].child + 0


@kernel
def imagine(
    index: int,
    forest: tuple[Array, Array, Array],
    plans: Array,
    offers: Array,
    players: int,
    answers: tuple[Array, ...],
    requests: Array,
    clocks: Array,
) -> None:
    """Give a tree the leaf that the network has rated, and ask for the next: a node and an action."""
    rewards, values, logits = answers
    plan, clock, offer = plans[0], clocks[0], offers[index]
    tree, nodes, edges = forest[0][index], forest[1][index], forest[2][index]
    lap(clock, Part.NETWORK, 1)
    if tree.node_count:
        offer.to_act = (nodes[tree.leaf_parent].player + 1) % players
        edges[tree.leaf_edge].reward = rewards[index]
    add_leaf(tree, nodes, edges, offer, 0)
    for edge in edges_of(nodes[tree.leaf]):
        edges[edge].logit = logits[index, edges[edge].action]
    set_priors(nodes[tree.leaf], edges)
    finish_simulation(tree, nodes, edges, plan, values[index] + 0.0, clock)
    if tree.sims_done < plan.sims:
        _descend(tree, nodes, edges, plan)
        requests[0, index], requests[1, index] = tree.leaf_parent, edges[tree.leaf_edge].action
        lap(clock, Part.SEARCH, 1)


def any_action(games: int, actions: int) -> np.ndarray:
    """Return what stands for a state below the root."""
    offers = np.zeros(games, record(to_act="i4", action_count="i4", actions=("i4", actions)))
    offers["action_count"], offers["actions"] = actions, np.arange(actions)
    return offers


class MuZeroSearcher:
    """The memory to search up to `capacity` games or episodes at once, on one thread."""

    def __init__(
        self,
        game: Any,
        settings: dict[str, Any],
        evaluator: MuZeroEvaluator,
        capacity: int,
        clock: np.ndarray,
        batch_size: int,
    ) -> None:
        self._game, self._evaluator, self._clock, self._plan = game, evaluator, clock, new_plan(settings)
        sims, actions = settings["sims"], game.action_space
        self._forest = new_forest(min(capacity, batch_size), sims, (sims + 1) * actions)
        self._width = len(self._forest[0])
        self._hidden = np.empty((sims + 1, self._width, evaluator.card.hidden), np.float32)
        self._any_action = any_action(capacity, actions)
        self._decisions = np.zeros(capacity, decision_record(max(actions, getattr(game, "max_actions", 0))))

    def decide(self, states: np.ndarray, games: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        states = states[games]
        return self._search(
            Batch(self._game, states, threads=1).observe()["features"], states, states["turn"], seeds
        )

    def act(self, observations: np.ndarray, step: int, seeds: np.ndarray) -> np.ndarray:
        """Decide in episodes of an environment, where every action is legal."""
        return self._search(observations, self._any_action[: len(seeds)], np.full(len(seeds), step), seeds)

    def stop(self) -> None:
        """From another thread: end this search and any later one after a simulation."""
        self._plan["sims"] = 1

    def _search(
        self, observations: np.ndarray, roots: np.ndarray, turns: np.ndarray, seeds: np.ndarray
    ) -> np.ndarray:
        decisions = self._decisions[: len(seeds)]
        for start in range(0, len(seeds), self._width):
            part = slice(start, start + self._width)
            plant(len(seeds[part]), self._forest[0], seeds[part], turns[part].astype(np.int64))
            mark(self._clock, Part.STATE_ENCODING.value, len(seeds[part]))
            self._grow(observations[part], roots[part])
            harvest(len(seeds[part]), self._forest, self._plan, self._clock, decisions[part])
        return decisions

    def _grow(self, observations: np.ndarray, offers: np.ndarray) -> None:
        """Every tree gains one node a round, so a node's number is its round."""
        trees, requests = np.arange(len(offers)), np.zeros((2, len(offers)), np.int64)
        hidden, *answers = self._evaluator.initial(observations)
        for node in range(len(self._hidden)):
            self._hidden[node, : len(trees)] = hidden
            rated = tuple(answers)
            imagine(
                len(trees), self._forest, self._plan, offers, self._game.players, rated, requests, self._clock
            )
            if node >= self._plan["sims"][0]:
                break
            hidden, *answers = self._evaluator.recurrent(self._hidden[requests[0], trees], requests[1])
            offers = self._any_action
