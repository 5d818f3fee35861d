"""Decisions that a GPU has made. The CPU follows them, to record the games just as it records its own."""

from dataclasses import dataclass

import numpy as np

from penlight.engine.errors import ParityError
from penlight.engine.games.contract import Game
from penlight.engine.games.kernels import is_offered
from penlight.engine.jit import Array, entry, record
from penlight.engine.search.tree import decision_record

LINE = record(action="i8", policy_start="i8", value="f4", sims="i4", action_count="i4")


@dataclass(frozen=True)
class Script:
    bounds: np.ndarray
    """[games + 1]: where each game's lines start."""
    lines: np.ndarray
    policies: np.ndarray

    def part(self, start: int, stop: int) -> "Script":
        return Script(self.bounds[start : stop + 1], self.lines, self.policies)


class ScriptReader:
    def __init__(self, game: Game, script: Script) -> None:
        self._script, self._next = script, script.bounds[:-1].copy()
        self._decisions = np.zeros(len(self._next), decision_record(game.max_actions))

    def decide(self, states: np.ndarray, games: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        script = self._script
        if not _read(
            states, games, self._next, script.bounds, script.lines, script.policies, self._decisions
        ):
            raise ParityError("a game took another course on the GPU than on the CPU; use the device cpu")
        return self._decisions[: len(games)]


@entry
def _read(
    states: Array,
    games: Array,
    next_line: Array,
    bounds: Array,
    lines: Array,
    policies: Array,
    decisions: Array,
) -> bool:
    for index, game in enumerate(games):
        if next_line[game] == bounds[game + 1]:
            return False
        state, line, decision = states[game], lines[next_line[game]], decisions[index]
        if line.action_count != state.action_count or not is_offered(state, line.action):
            return False
        decision.action, decision.value, decision.sims = line.action, line.value, line.sims
        for action in range(state.action_count):
            decision.policy[action] = policies[line.policy_start + action]
        next_line[game] += 1
    return True
