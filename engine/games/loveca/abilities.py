"""When abilities work: constants (9.1.1.3), triggers (9.7), and the conditions of playing one."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import (
    ALL_AREAS,
    CONSTANT_LAYERS,
    EVENT_CARDS,
    FIRST_ANNOUNCED,
    MAX_ABILITIES_PER_CARD,
    MAX_GAINED_ABILITIES,
    NO_GUARD,
    Event,
    Expiry,
    Op,
    Stat,
    Zone,
)
from penlight.engine.games.loveca.modifiers import (
    ability_count,
    ability_index,
    drop_modifiers,
    modify,
    stat_of,
)
from penlight.engine.games.loveca.queries import number, run_queries
from penlight.engine.games.loveca.state import MAX_PENDING, card_of, has_room, in_play
from penlight.engine.jit import Record, clear_record, copy_record, inner


@inner
def consider(s: Record, pool: Record, master: int, source: int, ordinal: int, event: int) -> Record:
    """Describe a use of a card's nth ability. The record returned holds until the next call."""
    use = s.candidate
    use.master, use.source, use.ordinal, use.event = master, source, ordinal, event
    use.ability = ability_index(pool, s.players[master], source, ordinal)
    use.event_owner, use.event_cards, use.source_is_new = master, 0, False
    return use


@inner
def open_frame(frame: Record, use: Record, pc: int) -> None:
    clear_record(frame)
    frame.master = frame.actor = use.master
    frame.source, frame.source_is_new, frame.pc = use.source, use.source_is_new, pc
    frame.ability, frame.ordinal, frame.event = use.ability, use.ordinal, use.event
    frame.sets[EVENT_CARDS, use.event_owner] = use.event_cards


@inner
def can_be_played(pool: Record, player: Record, use: Record) -> bool:
    """Test that an ability is not negated (9.3.2), and has a use left this turn (11.2)."""
    if not has(player.zones[Zone.MODIFIED], use.source):
        return True
    if use.event < FIRST_ANNOUNCED and stat_of(pool, player, use.source, Stat.NEGATED + use.event):
        return False
    limit = pool.abilities[use.ability].limit
    return limit == 0 or stat_of(pool, player, use.source, Stat.USES + use.ordinal) < limit


@inner
def functions(s: Record, pool: Record, use: Record) -> bool:
    """Test whether an ability answers to its event here and now (9.3.4, 11.7)."""
    player, ability = s.players[use.master], pool.abilities[use.ability]
    if not (has(ability.events, use.event) and has(player.zones[ability.zone], use.source)):
        return False
    if ability.areas != ALL_AREAS and not has(ability.areas, player.last_area[use.source]):
        return False
    if not can_be_played(pool, player, use):
        return False
    if ability.guard == NO_GUARD:
        return True
    open_frame(s.scratch_frame, use, ability.guard)
    return run_queries(s, pool, s.scratch_frame).op == Op.END


@inner
def _trigger(
    s: Record, pool: Record, event: int, master: int, listeners: int, owner: int, cards: int
) -> None:
    player = s.players[master]
    while listeners:
        slot, listeners = pop(listeners)
        if not (has(card_of(pool, player, slot).events, event) or has(player.gained, slot)):
            continue
        for ordinal in range(ability_count(pool, player, slot)):
            use = consider(s, pool, master, slot, ordinal, event)
            use.event_owner, use.event_cards = owner, cards
            if functions(s, pool, use) and has_room(s, s.pending_count, MAX_PENDING):
                copy_record(s.pending[s.pending_count], use)
                s.pending_count += 1


@inner
def raise_event(s: Record, pool: Record, event: int, owner: int, subjects: int, partners: int) -> None:
    """Make pending the abilities that `event` triggers on the cards that it happens to."""
    _trigger(s, pool, event, owner, subjects, owner, partners)


@inner
def announce(s: Record, pool: Record, event: int, owner: int, cards: int) -> None:
    """Tell all cards of both players that `event` has happened to some of `owner`'s."""
    if cards and has(s.watched, event):
        for master in range(2):
            _trigger(
                s, pool, event, master, s.players[master].watchers | s.players[master].gained, owner, cards
            )


@inner
def _reachable(player: Record, cards: int, expiry: int) -> int:
    """A card that has left play is beyond the reach of a lasting effect."""
    return cards if expiry == Expiry.CONSTANT else cards & (in_play(player) | player.zones[Zone.PLAYER])


@inner
def _grant(s: Record, pool: Record, frame: Record, ins: Record) -> None:
    for owner in range(2):
        player = s.players[owner]
        cards = _reachable(player, frame.sets[ins.a, owner], ins.c)
        while cards:
            slot, cards = pop(cards)
            if has_room(s, ability_count(pool, player, slot), MAX_ABILITIES_PER_CARD + MAX_GAINED_ABILITIES):
                modify(s, player, slot, Stat.GAINED_ABILITY, ins.b, True, ins.c)


@inner
def change_cards(s: Record, pool: Record, frame: Record, ins: Record) -> None:
    """Carry out an ADD, a SET or a GRANT."""
    if ins.op == Op.GRANT:
        _grant(s, pool, frame, ins)
        return
    stat, amount, expiry = ins.b + number(frame, ins.c), number(frame, ins.d), ins.e
    for owner in range(2 if amount or ins.op == Op.SET else 0):
        cards = _reachable(s.players[owner], frame.sets[ins.a, owner], expiry)
        while cards:
            slot, cards = pop(cards)
            modify(s, s.players[owner], slot, stat, amount, ins.op == Op.SET, expiry)


@inner
def _apply_constant(s: Record, pool: Record, use: Record) -> None:
    frame = s.scratch_frame
    open_frame(frame, use, pool.abilities[use.ability].body)
    while True:
        ins = run_queries(s, pool, frame)
        if ins.op <= Op.FAIL:
            return
        change_cards(s, pool, frame, ins)
        frame.pc += 1


@inner
def _constant_sources(player: Record) -> int:
    public = in_play(player) | player.zones[Zone.SUCCESS]
    return (
        player.constant_in_play & public | player.constant_in_hand & player.zones[Zone.HAND] | player.gained
    )


@inner
def _apply_layer(s: Record, pool: Record, owner: int, layer: int) -> None:
    player = s.players[owner]
    cards = _constant_sources(player) & (player.by_layer[layer] | player.gained)
    while cards:
        slot, cards = pop(cards)
        for ordinal in range(ability_count(pool, player, slot)):
            use = consider(s, pool, owner, slot, ordinal, Event.CONSTANT)
            if pool.abilities[use.ability].layer == layer and functions(s, pool, use):
                _apply_constant(s, pool, use)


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
