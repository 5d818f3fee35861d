"""Resolving abilities (9.6).

The machine is resumable. An instruction that needs a player leaves its frame in the state and returns.
"""

from penlight.engine.bits import has
from penlight.engine.cards.bytecode import Event, Op, Prompt, Zone
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca.abilities import announce, consider, open_frame, update_constants
from penlight.engine.games.loveca.choices import open_choice
from penlight.engine.games.loveca.effects import run_effect
from penlight.engine.games.loveca.queries import number, run_queries
from penlight.engine.games.loveca.state import EFFECT_CAP, MAX_NESTING, has_room
from penlight.engine.jit import Record, inner, lowest


@inner
def begin_ability(s: Record, pool: Record, use: Record) -> None:
    if s.depth == 0:
        s.players[0].shown = s.players[1].shown = 0
    if has_room(s, s.depth, MAX_NESTING):
        player, frame = s.players[use.master], s.frames[s.depth]
        open_frame(frame, use, pool.abilities[use.ability].body)
        frame.on_stage = has(player.zones[Zone.STAGE], use.source)
        player.shown |= 1 << use.source
        s.players[use.event_owner].shown |= use.event_cards
        s.depth += 1


@inner
def _end_ability(s: Record, pool: Record, frame: Record, resolved: bool) -> None:
    s.depth -= 1
    s.untidy = True
    if resolved and frame.on_stage and Event.LIVE_START <= frame.event <= Event.LIVE_SUCCESS:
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
