"""A game's log, as one player may know it. It is read off the changes between the engine's smallest steps."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from penlight.engine.analysis.phrases import phrase
from penlight.engine.analysis.sight import BOTH, cards_in, side
from penlight.engine.bits import members
from penlight.engine.cards.bytecode import COLOURS, Area, Prompt, Zone
from penlight.engine.cards.english import hearts_in_words, words
from penlight.engine.games.loveca.continuous import update_constants
from penlight.engine.games.loveca.live_phase import HAVE, NEED
from penlight.engine.games.loveca.quantities import total_score
from penlight.engine.games.loveca.state import ZONES, Step
from penlight.engine.games.loveca.turn import answer, proceed
from penlight.engine.games.position import Position
from penlight.engine.jit import Array, entry

Line = dict[str, Any]
"""`who` did what `text` says, to `cards`. A line with a `live` holds a whole performance."""

_HIDDEN = (Zone.DECK, Zone.HAND, Zone.FACE_DOWN)
_ALOUD = (Prompt.TURN_ORDER, Prompt.COLOUR, Prompt.MODE, Prompt.NUMBER)
_ARRIVALS = {
    Zone.DECK: "put {} into the deck",
    Zone.HAND: "took {} into the hand",
    Zone.STAGE: "debuted {}",
    Zone.FACE_DOWN: "set {} face down",
    Zone.LIVE: "turned up {}",
    Zone.SUCCESS: "put {} into the success zone",
    Zone.WAITING_ROOM: "put {} into the waiting room",
    Zone.YELL: "yelled {}",
    Zone.RESOLUTION: "revealed {}",
    Zone.UNDER_MEMBER: "put {} under a member",
}


@entry
def _small_step(states: Array, pools: Array, action: int) -> None:
    s, pool = states[0], pools[0]
    if s.prompt == Prompt.NONE:
        proceed(s, pool)
    else:
        answer(s, pool, action)
    update_constants(s, pool)


@entry
def _score(states: Array, pools: Array, owner: int) -> int:
    return total_score(pools[0], states[0].players[owner])


def live_score(position: Position, owner: int) -> int:
    return _score(position.states, position.game.rules, owner)


def small_steps(position: Position, code: int) -> Iterator[tuple[Position, int, Position]]:
    """Yield each step from this decision to the next: the position before, the action if any, and the one after."""
    while True:
        after = position.copy()
        _small_step(after.states, after.game.rules, code)
        yield position, code, after
        position, state = after, after.states[0]
        if position.is_over or (state["prompt"] != Prompt.NONE and state["action_count"] > 1):
            return
        code = int(state["actions"][0])


def narrate(position: Position, code: int, viewer: int | None) -> list[Line]:
    """Tell what follows from an action, up to the next decision."""
    return [line for step in small_steps(position, code) for line in _lines(*step, viewer)]


def _line(who: int | None, text: str, cards: list[str] | None = None) -> Line:
    return {"who": None if who is None else int(who), "text": text, "cards": cards or []}


def _lines(before: Position, code: int, after: Position, viewer: int | None) -> Iterator[Line]:
    old, new = before.states[0], after.states[0]
    arrived = new["step"] if (old["step"], old["current"]) != (new["step"], new["current"]) else None
    if new["turn"] > old["turn"]:
        yield _line(None, f"Turn {new['turn']}")
    if old["prompt"] in _ALOUD:
        yield _line(
            before.to_act, "chose " + phrase(before, code).removeprefix("choose ").replace("go ", "to go ")
        )
    if new["depth"] > old["depth"]:
        frame = new["frames"][new["depth"] - 1]
        source = cards_in(after, frame["master"], 1 << int(frame["source"]))
        yield _line(
            frame["master"], "used the ability of {}" if source else "resolved a delayed effect", source
        )
    if arrived == Step.HEART_CHECK and old["players"][new["current"]]["zones"][Zone.LIVE]:
        yield _performance(before, after, int(new["current"]))
    for owner in range(2):
        if arrived != Step.HEART_CHECK:
            yield from _moves(
                before, after, owner, owner if viewer is BOTH else viewer, arrived == Step.CLEAN_UP
            )
        if old["depth"]:
            yield from _effects(before, after, owner)
        if arrived == Step.JUDGE and new["players"][owner]["zones"][Zone.LIVE]:
            score = live_score(after, owner)
            yield _line(owner, f"scored {score}") | {"score": score}


def _performance(before: Position, after: Position, owner: int) -> Line:
    seen, state = side(before, owner, 1 - owner), after.states[0]
    have, need = state["scratch"][[HAVE, NEED], :COLOURS].tolist()
    cleared = bool(state["players"][owner]["succeeded"])
    live = {"lives": seen["lives"], "yell": seen["yell"], "have": have, "need": need, "cleared": cleared}
    line = _line(owner, "cleared {}" if cleared else "failed {}", [each["card"] for each in seen["lives"]])
    return line | {"live": live | {"turn": int(state["turn"])}}


def _moves(before: Position, after: Position, owner: int, viewer: int, is_tidying: bool) -> Iterator[Line]:
    old, new = (position.states[0]["players"][owner] for position in (before, after))
    was, now = old["zones"][:ZONES].tolist(), new["zones"][:ZONES].tolist()
    if _has_refreshed(old, new):
        gone = was[Zone.WAITING_ROOM] & ~now[Zone.WAITING_ROOM]
        was[Zone.DECK], was[Zone.WAITING_ROOM] = was[Zone.DECK] | gone, was[Zone.WAITING_ROOM] & ~gone
        yield _line(owner, "refreshed the deck")
    still_hidden = (was[Zone.HAND] | was[Zone.DECK]) & (now[Zone.HAND] | now[Zone.DECK])
    if revealed := new["shown"] & ~old["shown"] & still_hidden:
        yield _line(owner, "revealed {}", cards_in(after, owner, revealed))
    known, knew = (
        Counter(cards_in(after, owner, each["known_to"][viewer]["in_hand"])) for each in (new, old)
    )
    named: dict[str, list[str]] = defaultdict(list)
    counted: Counter[str] = Counter()
    for target in map(Zone, range(ZONES)):
        for slot in members(now[target] & ~was[target]) if target == Zone.SUCCESS or not is_tidying else ():
            source = next(zone for zone in range(ZONES) if was[zone] >> slot & 1)
            (card,), text = cards_in(after, owner, 1 << slot), _ARRIVALS[target]
            if target == Zone.HAND and (
                source == Zone.DECK or (owner != viewer and known[card] <= knew[card])
            ):
                source, text = Zone.DECK, "drew {}"  # Perhaps by way of a refresh.
            elif (source, target) == (Zone.FACE_DOWN, Zone.WAITING_ROOM):
                text = "turned up {} for the waiting room"
            elif (source, target) == (Zone.LIVE, Zone.SUCCESS):
                text = "won the Live with {}"
            elif target == Zone.STAGE:
                text += f" in the {words(Area(new['last_area'][slot]))}"
            if owner == viewer or source not in _HIDDEN or target not in _HIDDEN:
                named[text].append(card)
            else:
                counted[text] += 1
    yield from (_line(owner, text, cards) for text, cards in named.items())
    yield from (
        _line(owner, text.format(f"{count} card{'s' * (count > 1)}")) for text, count in counted.items()
    )


def _has_refreshed(old: np.void, new: np.void) -> bool:
    """A second refresh in one turn leaves no mark but the cards that it has moved."""
    was, now = (player["zones"][Zone.WAITING_ROOM] for player in (old, new))
    is_emptied = len(members(was & new["zones"][Zone.DECK])) > len(members(was & now))
    return bool(new["refreshed"] and (not old["refreshed"] or is_emptied))


def _effects(before: Position, after: Position, owner: int) -> Iterator[Line]:
    """Tell what an ability has done to the members that stay on the stage, and to the energy."""
    old, new = (side(position, owner, 1 - owner) for position in (before, after))
    slots = [position.states[0]["players"][owner]["members"].tolist() for position in (before, after)]
    for area, member in enumerate(new["stage"]):
        if member and slots[1][area] in slots[0]:
            was = old["stage"][origin := slots[0].index(slots[1][area])]
            gains = [f"{member['blades'] - was['blades']:+} blades"] * (member["blades"] != was["blades"])
            if (hearts := np.subtract(member["hearts"], was["hearts"]).clip(0)).any():
                gains.append(f"hearts ({hearts_in_words(hearts.tolist())})")
            changes = [f"moved {{}} to the {words(Area(area))}"] * (origin != area)
            changes += [f"had {{}} {'waited' if member['waited'] else 'made active'}"] * (
                member["waited"] != was["waited"]
            )
            changes += [f"got {' and '.join(gains)} on {{}}"] * bool(gains)
            yield from (_line(owner, change, [member["card"]]) for change in changes)
    if (old["energy"], old["waited_energy"]) != (new["energy"], new["waited_energy"]):
        yield _line(
            owner, f"had {new['energy']} of {new['energy'] + new['waited_energy']} energy left active"
        )
