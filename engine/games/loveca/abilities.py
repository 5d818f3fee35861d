"""When abilities work: constants (9.1.1.3), triggers (9.7), and the conditions of playing one."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import (
    ALL_AREAS,
    CONSTANT_LAYERS,
    EVENT_CARDS,
    NO_GUARD,
    Event,
    Expiry,
    Op,
    Stat,
    Zone,
)
from penlight.engine.games.loveca.modifiers import drop_modifiers, modify, stat_of
from penlight.engine.games.loveca.queries import number, run_queries
from penlight.engine.games.loveca.state import MAX_PENDING, card_of, has_room, in_play
from penlight.engine.jit import Record, clear_record, inner


@inner
def open_frame(frame: Record, master: int, source: int, ability: int, pc: int, event_cards: int) -> None:
    clear_record(frame)
    frame.master = frame.actor = master
    frame.source, frame.ability, frame.pc = source, ability, pc
    frame.sets[EVENT_CARDS, master] = event_cards


@inner
def has_use_left(pool: Record, player: Record, slot: int, index: int) -> bool:
    limit = pool.abilities[index].limit
    ordinal = index - card_of(pool, player, slot).first_ability
    return limit == 0 or stat_of(pool, player, slot, Stat.USES + ordinal) < limit


@inner
def functions(s: Record, pool: Record, owner: int, slot: int, index: int, event: int, others: int) -> bool:
    """Test whether an ability of a card answers to `event` here and now (9.3.4, 11.2, 11.7)."""
    player, ability = s.players[owner], pool.abilities[index]
    if not (has(ability.events, event) and has(player.zones[ability.zone], slot)):
        return False
    if ability.areas != ALL_AREAS and not has(ability.areas, player.last_area[slot]):
        return False
    if not has_use_left(pool, player, slot, index):
        return False
    if ability.guard == NO_GUARD:
        return True
    open_frame(s.scratch_frame, owner, slot, index, ability.guard, others)
    return run_queries(s, pool, s.scratch_frame).op == Op.END


@inner
def raise_event(s: Record, pool: Record, event: int, owner: int, listeners: int, event_cards: int) -> None:
    """Make pending the automatic abilities of `listeners` that `event` triggers."""
    while listeners:
        slot, listeners = pop(listeners)
        card = card_of(pool, s.players[owner], slot)
        if not has(card.events, event):
            continue
        for index in range(card.first_ability, card.first_ability + card.ability_count):
            triggered = functions(s, pool, owner, slot, index, event, event_cards)
            if triggered and has_room(s, s.pending_count, MAX_PENDING):
                trigger = s.pending[s.pending_count]
                trigger.master, trigger.source, trigger.ability = owner, slot, index
                trigger.event_cards, trigger.source_is_new = event_cards, False
                s.pending_count += 1


@inner
def change_stat(s: Record, frame: Record, ins: Record) -> None:
    """Carry out an ADD or a SET. A card that has left play is beyond the reach of a lasting effect."""
    stat, amount, expiry = ins.b + number(frame, ins.c), number(frame, ins.d), ins.e
    for owner in range(2 if amount or ins.op == Op.SET else 0):
        player, cards = s.players[owner], frame.sets[ins.a, owner]
        if expiry != Expiry.CONSTANT:
            cards &= in_play(player) | player.zones[Zone.PLAYER]
        while cards:
            slot, cards = pop(cards)
            modify(s, player, slot, stat, amount, ins.op == Op.SET, expiry)


@inner
def _apply_constant(s: Record, pool: Record, owner: int, slot: int, index: int) -> None:
    frame = s.scratch_frame
    open_frame(frame, owner, slot, index, pool.abilities[index].body, 0)
    while True:
        ins = run_queries(s, pool, frame)
        if ins.op == Op.END:
            return
        change_stat(s, frame, ins)
        frame.pc += 1


@inner
def _constant_sources(player: Record) -> int:
    return player.constant_in_play & in_play(player) | player.constant_in_hand & player.zones[Zone.HAND]


@inner
def _apply_layer(s: Record, pool: Record, owner: int, layer: int) -> None:
    cards = _constant_sources(s.players[owner])
    while cards:
        slot, cards = pop(cards)
        card = card_of(pool, s.players[owner], slot)
        for index in range(card.first_ability, card.first_ability + card.ability_count):
            if pool.abilities[index].layer == layer and functions(
                s, pool, owner, slot, index, Event.CONSTANT, 0
            ):
                _apply_constant(s, pool, owner, slot, index)


@inner
def _reapply_constants(s: Record, pool: Record) -> None:
    for owner in range(2):
        drop_modifiers(s.players[owner], 0, 1 << Expiry.CONSTANT)
    for layer in range(CONSTANT_LAYERS):
        for owner in range(2):
            _apply_layer(s, pool, owner, layer)


@inner
def update_constants(s: Record, pool: Record) -> None:
    """Recompute the effects of constant abilities, if anything has happened since the last time."""
    if s.stale:
        s.stale = False
        any_apply = _constant_sources(s.players[0]) | _constant_sources(s.players[1]) != 0
        if any_apply or s.constants_applied:
            _reapply_constants(s, pool)
        s.constants_applied = any_apply
