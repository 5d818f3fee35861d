"""A finished game, move by move: the table, the chance of winning, and what each move cost."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from penlight.engine.analysis.advice import search_all, searcher
from penlight.engine.analysis.calibration import chance_to_win
from penlight.engine.analysis.narration import narrate
from penlight.engine.analysis.phrases import phrase
from penlight.engine.analysis.records import GameRecord
from penlight.engine.analysis.sight import BOTH, sight
from penlight.engine.cards.pool import CardPool
from penlight.engine.games.position import Position
from penlight.engine.play.agents import Agent

AGENT = "champion:sims=256,considered=64"
_SEARCHES = 4
_MARKED, _LEAST_COST = 3, 0.03


def review(
    pool: CardPool, record: GameRecord, viewer: int | None = BOTH, agent: Agent | str = AGENT, seed: int = 0
) -> dict[str, Any]:
    """Return `frames`, one before each action and one at the end, and the indices of each player's `costliest`.

    A frame's `chance` is player 0's. It is the viewer's own estimate or, with both hands open, the mean of both.
    Moves are judged by what their player knew, so a viewer is told only of their own.
    """
    positions, players = record.positions(pool), [0, 1] if viewer is BOTH else [viewer]
    judged = [index for index, position in enumerate(positions[:-1]) if position.to_act in players]
    moves = _judge(
        searcher(agent), [positions[at] for at in judged], [record.actions[at] for at in judged], seed
    )
    by_index, estimates, frames = dict(zip(judged, moves, strict=True)), {}, []
    for index, position in enumerate(positions):
        if move := by_index.get(index):
            estimates[move["who"]] = abs(move["who"] - move["chance"])
        final = {0: 1.0, 1: 0.0, None: 0.5}[position.winner] if position.is_over else None
        frames.append(
            {
                "table": sight(position, viewer),
                "log": narrate(positions[index - 1], record.actions[index - 1], viewer) if index else [],
                "chance": float(np.mean([*estimates.values()] or [0.5])) if final is None else final,
                "move": move,
            }
        )
    by_cost = [
        at
        for at in sorted(judged, key=lambda at: -by_index[at]["cost"])
        if by_index[at]["cost"] >= _LEAST_COST
    ]
    costliest = [
        at for who in players for at in [at for at in by_cost if by_index[at]["who"] == who][:_MARKED]
    ]
    return {"frames": frames, "costliest": sorted(costliest)}


def _judge(
    agent: Agent, positions: Sequence[Position], codes: Sequence[int], seed: int
) -> list[dict[str, Any]]:
    if not positions:
        return []
    decisions = search_all(agent, [*positions] * _SEARCHES, seed).reshape(_SEARCHES, -1)
    chances, visits = chance_to_win(agent, decisions["values"]).mean(0), decisions["visits"].sum(0)
    moves = []
    for position, code, chance, visited in zip(positions, codes, chances.tolist(), visits, strict=True):
        legal = position.legal_codes()
        best = int(visited[: len(legal)].argmax())
        moves.append(
            {
                "who": position.to_act,
                "text": phrase(position, code),
                "best": phrase(position, legal[best]),
                "chance": chance[best],
                "cost": max(0.0, chance[best] - chance[legal.index(code)]),
            }
        )
    return moves
