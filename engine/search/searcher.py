"""Running searches from Python."""

from typing import Any

import numpy as np

from penlight.engine.games.contract import Game
from penlight.engine.nets.evaluator import Evaluator
from penlight.engine.nets.inputs import NO_INPUTS
from penlight.engine.search.kernel import grow, harvest, plant
from penlight.engine.search.tree import EDGE, NODE, PLAN, TREE, decision_record

_EDGES_PER_SIMULATION = 32
_MAX_EDGES = 1 << 22
"""Over all trees. Deep searches take their games a few at a time, which bounds the memory."""
_NOTHING = np.zeros(0, np.float32)


class Searcher:
    """The memory to search up to `capacity` games at once, on one thread."""

    def __init__(
        self,
        game: Game,
        settings: dict[str, Any],
        evaluator: Evaluator | None,
        capacity: int,
        clock: np.ndarray,
    ) -> None:
        self._game, self._evaluator, self._clock = game, evaluator, clock
        self._plan = np.zeros(1, PLAN)
        for name, value in (settings | {"uses_network": evaluator is not None}).items():
            self._plan[name] = value
        edges = game.max_actions + settings["sims"] * _EDGES_PER_SIMULATION
        self._width = width = max(1, min(capacity, _MAX_EDGES // edges))
        self._forest = (
            np.zeros(width, TREE),
            np.zeros((width, settings["sims"] + 1), NODE),
            np.zeros((width, edges), EDGE),
        )
        self._scratch = np.zeros(1, game.state), np.zeros(1, game.view), clock
        self._inputs = evaluator.new_inputs(width) if evaluator else NO_INPUTS
        self._decisions = np.zeros(capacity, decision_record(game.max_actions))

    def decide(self, states: np.ndarray, games: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        """Search `states[games]`. The decisions returned hold until the next call."""
        decisions = self._decisions[: len(games)]
        for start in range(0, len(games), self._width):
            part = slice(start, start + self._width)
            plant(self._forest[0], seeds[part])
            self._grow(states, games[part])
            harvest(self._forest, self._plan, self._clock, decisions[part])
        return decisions

    def _grow(self, states: np.ndarray, games: np.ndarray) -> None:
        values = logits = _NOTHING
        arguments = states, self._game.rules, games, self._forest, self._plan, self._scratch, self._inputs
        while (sizes := grow(*arguments, values, logits))[0] and self._evaluator:
            values, logits = self._evaluator.run(self._inputs, *sizes)
