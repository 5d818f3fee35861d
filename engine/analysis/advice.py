"""The best moves of a position, each with its chance of winning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from penlight.engine.analysis.calibration import chance_to_win
from penlight.engine.analysis.described import ME, Described
from penlight.engine.analysis.phrases import phrase
from penlight.engine.cards.bytecode import Prompt, Zone
from penlight.engine.cards.pool import CardPool
from penlight.engine.errors import InputError
from penlight.engine.games import kernels
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.loveca.actions import PASS
from penlight.engine.games.loveca.state import Step
from penlight.engine.games.position import Position
from penlight.engine.play.agents import Agent
from penlight.engine.rng import derive_seed

AGENT = "champion:sims=256,considered=32"
_WORLDS = 32
_LONGEST_LINE = 7
_OPENINGS = {
    "mulligan": (Prompt.MULLIGAN, Step.OPENING_HANDS, Step.MULLIGAN),
    "main": (Prompt.MAIN, Step.MAIN, Step.MAIN),
    "set_lives": (Prompt.SET_LIVE, Step.MAIN, Step.SET_LIVES),
}
"""For each phase: its prompt, and the step that comes before it for the first player and for the second."""


@dataclass(frozen=True)
class Move:
    code: int
    text: str
    chance: float
    """Of winning after it, as the search estimates it. A draw counts a half."""
    then: list[str]
    """How the search would go on, until it sees a new card or the phase ends."""


@dataclass(frozen=True)
class Advice:
    moves: list[Move]
    opponents: dict[str, float]
    """How likely each of the opponent's lists is, given the cards that they have shown."""


def searcher(agent: Agent | str) -> Agent:
    agent = Agent.parse(agent) if isinstance(agent, str) else agent
    if not (agent.settings.get("sims") or agent.settings.get("playouts")):
        raise InputError(f"{agent.name} does not search, so it has no chances to give")
    return agent


def search_all(agent: Agent, positions: Sequence[Position], seed: int) -> np.ndarray:
    """Return a decision for each position. They are searched side by side."""
    states, count = np.concatenate([position.states for position in positions]), len(positions)
    seeds = np.array([derive_seed(seed, "advice", number) for number in range(count)])
    return agent.seat(positions[0].game, count).decide(states, np.arange(count), seeds)


def best_moves(agent: Agent, worlds: Sequence[Position], most: int, seed: int = 0) -> list[Move]:
    """Average a search of each of `worlds`, which the player to act cannot tell apart."""
    values: dict[int, list[tuple[Position, float]]] = {}
    visits: dict[int, int] = {}
    for world, decision in zip(worlds, search_all(agent, worlds, seed), strict=True):
        for index, code in enumerate(world.legal_codes()):
            values.setdefault(code, []).append((world, float(decision["values"][index])))
            visits[code] = visits.get(code, 0) + int(decision["visits"][index])
    moves = []
    for code in sorted(filter(visits.get, visits), key=lambda code: -visits[code])[:most]:
        world, chance = values[code][0][0], chance_to_win(agent, [value for _, value in values[code]]).mean()
        moves.append(Move(code, phrase(world, code), float(chance), _line(agent, world, code, seed)))
    return sorted(moves, key=lambda move: -move.chance)


def _line(agent: Agent, position: Position, code: int, seed: int) -> list[str]:
    line: list[str] = []
    world = position.resample(position.to_act, seed)  # So that no true hidden card can show in it.

    known = _horizon(world)
    world.step(code)
    while _horizon(world) == known and len(line) < _LONGEST_LINE:
        code = agent.choose(world, seed).code
        line.append(phrase(world, code))
        world.step(code)
    return line


def _horizon(world: Position) -> list[int]:
    """Return what changes when the phase ends, or the player to act gets to see a card."""
    state = world.states[0]
    known = state["players"]["known_to"][:, world.to_act]
    seen = *state["players"]["zones"][:, Zone.DECK], *known["pinned"], known["in_hand"][1 - world.to_act]
    return [world.status, world.to_act, state["turn"], state["step"], *seen]


def advise(
    pool: CardPool, position: Described, agent: Agent | str = AGENT, most: int = 5, seed: int = 0
) -> Advice:
    """Each of the opponent's lists is searched about as often as it is likely."""
    _check(position)
    weights = np.array([position.them.likelihood(deck) for deck in position.opponents])
    weights, random = weights / weights.sum(), np.random.default_rng(derive_seed(seed, "worlds") % 2**64)
    lists = np.searchsorted(np.cumsum(weights), (np.arange(_WORLDS) + 0.5) / _WORLDS)
    game = Loveca(pool, [position.deck, *position.opponents])
    worlds = [_at_decision(position, position.world(game, 1 + index, random)) for index in lists.tolist()]
    moves = best_moves(searcher(agent), worlds, most, seed)
    names = [deck.name for deck in position.opponents]
    return Advice(moves, {name: float(weights[np.equal(names, name)].sum()) for name in names})


def _check(position: Described) -> None:
    if not position.opponents:
        raise InputError("opponent: is missing; advice needs their list, or a few that they may be playing")
    if position.phase != "mulligan":
        if not position.turn:
            raise InputError("turn: is missing")
        for name, half in (("me", position.me), ("them", position.them)):
            if not sum(half.seen.numbers.values()):
                raise InputError(f"{name}: energy: is missing")
            if not ("hand" in half.seen.cards or "hand" in half.unseen):
                raise InputError(f"{name}: hand: is missing")
            if not half.deck_size:
                raise InputError(f"{name}: has no card left in the deck, which would have been refreshed")
    if position.them.unseen.get("lives") and (position.phase != "set_lives" or position.leader == ME):
        raise InputError(
            "them: face_down: they have set Lives only in the phase set_lives, if they are first"
        )


def _at_decision(position: Described, world: Position) -> Position:
    """Put the game just before the phase, and let the rules open its decision."""
    state, (prompt, *steps) = world.states[0], _OPENINGS[position.phase]
    state["step"] = steps[position.leader]
    if prompt == Prompt.SET_LIVE:
        state["current"], state["passed"] = 1 - ME, True
    elif prompt == Prompt.MULLIGAN:
        state["current"], state["turn"] = position.leader, 0
    kernels.apply_each(1, world.states, world.game.rules, np.array([PASS]))
    if state["automatic_steps"] or (world.to_act, state["prompt"]) != (ME, prompt):
        raise InputError(f"there is nothing to decide: in the phase {position.phase} you can only pass")
    return world
