"""From a search's values to chances of winning.

A search picks the move that looks best, and the champion has learnt from such searches, so its values are too hopeful.
The table says how often they came true in its own games. `benchmarks/calibration.py` measures it.
"""

from typing import Any

import numpy as np

from penlight.engine.games.loveca import Loveca
from penlight.engine.play.agents import CHAMPION, Agent
from penlight.engine.play.table import Deals, play
from penlight.engine.threads import in_order

VALUES = (-1, -0.8, -0.4, 0, 0.4, 0.8, 0.96, 1)
_CHAMPIONS_CHANCES = (0, 0.16, 0.19, 0.37, 0.58, 0.79, 0.87, 1)
_SIDE_BY_SIDE = 128


def chance_to_win(agent: Agent, values: Any) -> Any:
    """Another model's values are only rescaled."""
    if agent.settings.get("model") == CHAMPION:
        return np.interp(values, VALUES, _CHAMPIONS_CHANCES)
    return (1 + np.asarray(values)) / 2


def values_and_scores(game: Loveca, agent: Agent, games: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the value of each move that the agent takes against itself, and its player's score in the end."""

    def batch(start: int) -> list[np.ndarray]:
        rounds = []

        def note(states: np.ndarray, live: np.ndarray, decisions: np.ndarray) -> None:
            taken = (states["actions"][live] == decisions["action"][:, None]).argmax(1)
            rounds.append((live, states["to_act"][live], decisions["values"][np.arange(len(live)), taken]))

        played = play(
            game, [agent], Deals.numbered(game, seed, range(start, min(games, start + _SIDE_BY_SIDE))), note
        )
        index, player, values = map(np.concatenate, zip(*rounds, strict=True))
        return [values, (1 + played.returns[index] * (1 - 2 * player)) / 2]

    agent.model(game)
    values, scores = map(
        np.concatenate, zip(*in_order(batch, range(0, games, _SIDE_BY_SIDE), 0), strict=True)
    )
    return values, scores
