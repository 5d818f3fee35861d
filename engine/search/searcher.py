"""Running searches from Python."""

from typing import Any

import numpy as np

from penlight.engine.games.contract import Game
from penlight.engine.nets.evaluator import Evaluator
from penlight.engine.nets.inputs import NO_INPUTS
from penlight.engine.search.kernel import grow, harvest, plant
from penlight.engine.search.tree import EDGE, NODE, TREE, decision_record, new_plan

_EDGES_PER_SIMULATION = 32
_MAX_EDGES = 1 << 22
"""Over all trees. Deep searches take their games a few at a time, which bounds the memory."""
_NOTHING = np.zeros(0, np.float32)


def edges_needed(game: Game, sims: int) -> int:
    return game.max_actions + sims * min(game.max_actions, _EDGES_PER_SIMULATION)


def new_forest(trees: int, sims: int, edges: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Make room for as many of the trees as memory allows."""
    trees = max(1, min(trees, _MAX_EDGES // edges))
    return np.zeros(trees, TREE), np.zeros((trees, sims + 1), NODE), np.zeros((trees, edges), EDGE)


class Searcher:
    """The memory to search up to `capacity` games at once, on one thread."""

    def __init__(
        self,
        game: Game,
        settings: dict[str, Any],
        evaluator: Evaluator | None,
        capacity: int,
        clock: np.ndarray,
        batch_size: int,
    ) -> None:
        self._game, self._evaluator, self._clock = game, evaluator, clock
        self._plan = new_plan(settings)
        self._forest = new_forest(
            min(capacity, batch_size), settings["sims"], edges_needed(game, settings["sims"])
        )
        self._width = width = len(self._forest[0])
        self._scratch = np.zeros(1, game.state), np.zeros(1, game.view), clock
        self._inputs = evaluator.new_inputs(width) if evaluator else NO_INPUTS
        self._decisions = np.zeros(capacity, decision_record(game.max_actions))

    def decide(self, states: np.ndarray, games: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        """Search `states[games]`. The decisions returned hold until the next call."""
        decisions = self._decisions[: len(games)]
        for start in range(0, len(games), self._width):
            part = slice(start, start + self._width)
            plant(
                len(seeds[part]), self._forest[0], seeds[part], states["turn"][games[part]].astype(np.int64)
            )
            self._grow(states, games[part])
            harvest(len(seeds[part]), self._forest, self._plan, self._clock, decisions[part])
        return decisions

    def stop(self) -> None:
        """From another thread: end this search and any later one after a simulation."""
        self._plan["sims"] = 1

    def _grow(self, states: np.ndarray, games: np.ndarray) -> None:
        values = logits = _NOTHING
        arguments = states, self._game.rules, games, self._forest, self._plan, self._scratch, self._inputs
        while (sizes := grow(*arguments, values, logits))[0] and self._evaluator:
            values, logits = self._evaluator.run(self._inputs, *sizes)
