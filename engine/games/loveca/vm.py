"""Resolving abilities (9.6).

The machine is resumable. An instruction that needs a player leaves its frame in the state and returns.
"""

from penlight.engine.cards.bytecode import AREAS, Event, Op, Prompt
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca.abilities import announce, begin_ability, consider
from penlight.engine.games.loveca.choices import open_choice
from penlight.engine.games.loveca.continuous import update_constants
from penlight.engine.games.loveca.effects import run_effect
from penlight.engine.games.loveca.queries import number, run_queries
from penlight.engine.games.loveca.state import EFFECT_CAP
from penlight.engine.jit import Record, inner, lowest


@inner
def _end_ability(s: Record, pool: Record, frame: Record, resolved: bool) -> None:
    s.depth -= 1
    s.untidy = True
    if resolved and frame.area < AREAS and Event.LIVE_START <= frame.event <= Event.LIVE_SUCCESS:
        s.origin = frame.area
        event = Event.ANY_LIVE_START_RESOLVED + frame.event - Event.LIVE_START
        announce(s, pool, event, frame.master, 1 << frame.source)


@inner
def _invoke(s: Record, pool: Record, frame: Record, ins: Record) -> None:
    """Play another card's ability as that card's own, wherever it is (Q108)."""
    ordinal = number(frame, ins.b)
    for owner in range(2):
        if frame.sets[ins.a, owner] and ordinal >= 0:
            begin_ability(s, pool, consider(s, pool, owner, lowest(frame.sets[ins.a, owner]), ordinal, ins.c))


@inner
def resume(s: Record, pool: Record) -> None:
    """Run the innermost ability until it ends or needs a player."""
    while s.prompt == Prompt.NONE and s.status == Status.ONGOING:
        frame = s.frames[s.depth - 1]
        update_constants(s, pool)
        ins = run_queries(s, pool, frame)
        if ins.op <= Op.FAIL:
            _end_ability(s, pool, frame, ins.op == Op.END)
            return
        if ins.op == Op.PICK or ins.op == Op.ASK:
            open_choice(s, frame, ins)
            continue
        frame.pc += 1
        if ins.op == Op.INVOKE:
            _invoke(s, pool, frame, ins)
        else:
            run_effect(s, pool, frame, ins)
        s.stale = True
        s.effects += 1
        if s.effects >= EFFECT_CAP:
            s.status = Status.DRAWN
