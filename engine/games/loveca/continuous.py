"""Continuous effects (9.9): making them, and recomputing those of constant abilities (9.1.1.3)."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import (
    CONSTANT_LAYERS,
    MAX_ABILITIES_PER_CARD,
    MAX_GAINED_ABILITIES,
    Event,
    Expiry,
    Op,
    Stat,
    Zone,
)
from penlight.engine.games.loveca.abilities import consider, functions, open_frame
from penlight.engine.games.loveca.modifiers import (
    ability_count,
    drop_modifiers,
    modify,
)
from penlight.engine.games.loveca.queries import number, run_queries
from penlight.engine.games.loveca.state import card_of, has_room, in_play
from penlight.engine.jit import Record, inner


@inner
def _reachable(player: Record, cards: int, expiry: int) -> int:
    """A card that has left play is beyond the reach of a lasting effect."""
    return cards if expiry == Expiry.CONSTANT else cards & (in_play(player) | player.zones[Zone.PLAYER])


@inner
def _grant(s: Record, pool: Record, frame: Record, targets: int, ability: int, expiry: int) -> None:
    for owner in range(2):
        player = s.players[owner]
        cards = _reachable(player, frame.sets[targets, owner], expiry)
        while cards:
            slot, cards = pop(cards)
            if has_room(s, ability_count(pool, player, slot), MAX_ABILITIES_PER_CARD + MAX_GAINED_ABILITIES):
                modify(s, player, slot, Stat.GAINED_ABILITY, ability, True, expiry)


@inner
def _copy_abilities(s: Record, pool: Record, frame: Record, ins: Record) -> None:
    for owner in range(2):
        sources = frame.sets[ins.b, owner]
        while sources:
            slot, sources = pop(sources)
            card = card_of(pool, s.players[owner], slot)
            for ability in range(card.first_ability, card.first_ability + card.ability_count):
                if has(pool.abilities[ability].events, ins.d):
                    _grant(s, pool, frame, ins.a, ability, ins.c)


@inner
def change_cards(s: Record, pool: Record, frame: Record, ins: Record) -> None:
    """Carry out one of the instructions that a constant ability can have."""
    if ins.op == Op.GRANT:
        _grant(s, pool, frame, ins.a, ins.b, ins.c)
    elif ins.op == Op.COPY_ABILITIES:
        _copy_abilities(s, pool, frame, ins)
    else:
        _change_stat(s, frame, ins)


@inner
def _change_stat(s: Record, frame: Record, ins: Record) -> None:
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
