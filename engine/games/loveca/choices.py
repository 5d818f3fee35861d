"""The two instructions that wait for a player: PICK for cards and ASK for an option.

A set of cards is picked one card at a time. After each, the queries before the PICK run again, and so a
limit on the whole set (different names, a sum of costs) is just a filter that reads the picks so far.
"""

from penlight.engine.cards.bytecode import Op, PickRule, Zone
from penlight.engine.games.loveca.actions import (
    PASS,
    ask,
    offer,
    offer_answers,
    offer_cards,
    picked_slot,
    split_action,
)
from penlight.engine.games.loveca.queries import number
from penlight.engine.games.loveca.state import Step, dereference, reference
from penlight.engine.jit import Record, count, inner, lowest


@inner
def picks_made(s: Record) -> int:
    return count(s.picked[0]) + count(s.picked[1])


@inner
def candidate_named(s: Record, pool: Record, action: int) -> tuple[int, int]:
    """Return the owner and slot of the card that a PICK action of the open decision names."""
    owner = dereference(split_action(action)[1])[0]
    if s.depth:
        frame = s.frames[s.depth - 1]
        candidates = frame.sets[pool.code[frame.pc].b, owner]
    else:
        candidates = s.players[owner].won if s.step == Step.CHOOSE_WON else s.players[owner].zones[Zone.HAND]
    return owner, picked_slot(s, action, candidates & ~s.picked[owner])


@inner
def note_pick(s: Record, pool: Record, action: int) -> None:
    owner, slot = candidate_named(s, pool, action)
    s.order[picks_made(s)] = reference(owner, slot)
    s.picked[owner] |= 1 << slot


@inner
def offer_picks(s: Record, frame: Record, ins: Record) -> None:
    among, rules = ins.b, ins.f
    ask(s, frame.actor, ins.e)
    s.about = reference(frame.master, frame.source)
    left = 0
    for owner in range(2):
        candidates = frame.sets[among, owner] & ~s.picked[owner]
        offer_cards(s, owner, candidates)
        left += count(candidates)
    still_needed = number(frame, ins.c) - picks_made(s)
    if left == 0 or still_needed <= 0 or (rules & PickRule.OR_NONE and picks_made(s) == 0):
        offer(s, PASS)
    elif left <= still_needed and not rules & PickRule.IN_ORDER:
        s.action_count = 1


@inner
def _finish_pick(s: Record, frame: Record, ins: Record) -> None:
    for owner in range(2):
        frame.sets[ins.a, owner] = s.picked[owner]
        s.picked[owner] = 0
    frame.pc += 1


@inner
def open_choice(s: Record, frame: Record, ins: Record) -> None:
    """Ask the actor, unless there is nothing to choose from."""
    if ins.op == Op.PICK:
        if number(frame, ins.d) > 0:
            offer_picks(s, frame, ins)
        else:
            _finish_pick(s, frame, ins)
    elif number(frame, ins.b) == 0:
        frame.numbers[ins.a] = -1
        frame.pc += 1
    else:
        ask(s, frame.actor, ins.c)
        offer_answers(s, number(frame, ins.b))
        s.about = reference(frame.master, frame.source)
        for owner in range(2):
            if frame.sets[ins.d, owner]:
                s.about = reference(owner, lowest(frame.sets[ins.d, owner]))


@inner
def answer_choice(s: Record, pool: Record, action: int) -> None:
    frame = s.frames[s.depth - 1]
    ins = pool.code[frame.pc]
    if ins.op == Op.ASK:
        frame.numbers[ins.a] = split_action(action)[2]
        frame.pc += 1
        return
    if action != PASS:
        note_pick(s, pool, action)
    if action == PASS or picks_made(s) >= number(frame, ins.d):
        _finish_pick(s, frame, ins)
    else:
        frame.pc = ins.g
