"""A position as plain data, with only what one player may see. Cards are named by number."""

from typing import Any

import numpy as np

from penlight.engine.analysis.phrases import QUESTIONS, label, phrase, way_to_play
from penlight.engine.bits import members
from penlight.engine.cards.bytecode import AREAS, COLOURS, Energy, Prompt, Stat, Zone
from penlight.engine.cards.english import words
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.loveca.actions import SPOTS, Verb, split_action
from penlight.engine.games.loveca.state import EMPTY, PLAYER_SLOT, Step, dereference
from penlight.engine.games.loveca.words import stats_in
from penlight.engine.games.position import Position

BOTH = None
"""As a viewer: one who sees both hands."""
_PILES = (Zone.SUCCESS, Zone.WAITING_ROOM, Zone.YELL, Zone.RESOLUTION)
_PHASES = {
    Step.TURN_ORDER: "Setting up",
    Step.MULLIGAN: "Mulligan",
    Step.MAIN: "Main phase",
    Step.SET_LIVES: "Set Lives",
}


def cards_in(position: Position, owner: int, slots: Any) -> list[str]:
    """Name a set of slots. The order is the deck list's, so it tells nothing."""
    assert isinstance(position.game, Loveca)
    rows = position.states[0]["players"][owner]["cards"]
    return [position.game.pool.numbers[rows[slot]] for slot in members(slots) if slot != PLAYER_SLOT]


def sight(position: Position, viewer: int | None) -> dict[str, Any]:
    state = position.states[0]
    return {
        "turn": int(state["turn"]),
        "phase": _PHASES.get(state["step"], words(Step(state["step"])).capitalize()),
        "leader": int(state["leader"]) if state["step"] != Step.TURN_ORDER else None,
        "result": words(Status(state["status"])) if position.is_over else None,
        "winner": position.winner,
        "sides": [side(position, owner, owner if viewer is BOTH else viewer) for owner in range(2)],
    }


def side(position: Position, owner: int, viewer: int) -> dict[str, Any]:
    player = position.states[0]["players"][owner]
    zones, known = player["zones"], player["known_to"][viewer]
    seen = (zones[Zone.HAND], zones[Zone.FACE_DOWN]) if owner == viewer else (known["in_hand"], 0)
    stage = [
        None if slot == EMPTY else _member(position, owner, area)
        for area, slot in enumerate(player["members"])
    ]
    staged = [member for member in stage if member]
    return {
        "stage": stage,
        "lives": [_live(position, owner, slot) for slot in members(zones[Zone.LIVE])],
        "hand": cards_in(position, owner, seen[0]),
        "hand_size": len(members(zones[Zone.HAND])),
        "face_down": cards_in(position, owner, seen[1]),
        "face_down_size": len(members(zones[Zone.FACE_DOWN])),
        **{zone.name.lower(): cards_in(position, owner, zones[zone]) for zone in _PILES},
        "deck_size": int(player["deck_count"]),
        "known_in_deck": [
            {
                "depth": int(player["deck_count"]) - place,
                "card": cards_in(position, owner, 1 << int(player["deck"][place]))[0],
            }
            for place in reversed(members(known["pinned"]))
        ],
        "energy": int(player["energy"][Energy.ACTIVE]),
        "waited_energy": int(player["energy"][Energy.WAITED]),
        "hearts": np.sum([[0] * COLOURS, *(member["hearts"] for member in staged)], 0).tolist(),
        "blades": sum(member["blades"] for member in staged if not member["waited"]),
    }


def _member(position: Position, owner: int, area: int) -> dict[str, Any]:
    player = position.states[0]["players"][owner]
    slot = int(player["members"][area])
    stats = stats_in(position.states, position.game.rules, owner, slot)
    under = sum(
        1 << each for each in members(player["zones"][Zone.UNDER_MEMBER]) if player["last_area"][each] == area
    )
    return {
        "card": cards_in(position, owner, 1 << slot)[0],
        **{stat.name.lower(): stats[stat] for stat in (Stat.COST, Stat.BLADES, Stat.ENERGY_UNDER)},
        "hearts": stats[Stat.HEARTS :][:COLOURS],
        "waited": slot in members(player["zones"][Zone.WAITED]),
        "entered": slot in members(player["zones"][Zone.ENTERED]),
        "under": cards_in(position, owner, under),
    }


def _live(position: Position, owner: int, slot: int) -> dict[str, Any]:
    stats = stats_in(position.states, position.game.rules, owner, slot)
    return {
        "card": cards_in(position, owner, 1 << slot)[0],
        "score": stats[Stat.SCORE],
        "hearts": stats[Stat.NEED :][:COLOURS],
    }


def decision(position: Position) -> dict[str, Any]:
    """Return the open decision, for the player who is to make it. The options are in the order of the legal actions."""
    state = position.states[0]
    frame, prompt = state["frames"][max(0, state["depth"] - 1)], Prompt(state["prompt"])
    source = cards_in(position, frame["master"], 1 << int(frame["source"])) if state["depth"] else []
    return {
        "prompt": prompt.name.lower(),
        "question": QUESTIONS[prompt],
        "source": source[0] if source else None,
        "picked": [card for owner in range(2) for card in cards_in(position, owner, state["picked"][owner])],
        "options": [_option(position, code) for code in position.legal_codes()],
    }


def _option(position: Position, code: int) -> dict[str, Any]:
    verb, card, option = split_action(code)
    owner, slot = dereference(card)
    facts: dict[str, Any] = {"label": label(position, code), "text": phrase(position, code)}
    if verb in (Verb.PASS, Verb.ANSWER) or slot == PLAYER_SLOT:
        return facts | ({"label": "Resolve the delayed effect"} if verb == Verb.RESOLVE else {})
    if verb == Verb.PLAY:
        facts |= {"way": way_to_play(position, option), "area": option % AREAS}
    spot = option if verb == Verb.PICK else AREAS if verb == Verb.PLAY else option % SPOTS
    place = (
        spot if spot < AREAS else "hand" if verb == Verb.PLAY or _picks_from_hand(position) else "elsewhere"
    )
    return facts | {"card": cards_in(position, owner, 1 << slot)[0], "owner": owner, "place": place}


def _picks_from_hand(position: Position) -> bool:
    state, me = position.states[0], position.to_act
    if not state["depth"]:
        return state["prompt"] in (Prompt.MULLIGAN, Prompt.SET_LIVE)
    frame = state["frames"][state["depth"] - 1]
    among = frame["sets"][position.game.rules["code"][0, frame["pc"]]["b"]]
    return not (among[1 - me] or among[me] & ~state["players"][me]["zones"][Zone.HAND])
