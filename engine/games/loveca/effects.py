"""The instructions that change the game. Their operands are listed in `cards.bytecode.OPERANDS`."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import Energy, Event, Expiry, Op, Stat, Zone
from penlight.engine.games.loveca.abilities import announce, begin_replacement
from penlight.engine.games.loveca.continuous import change_cards
from penlight.engine.games.loveca.live_phase import lose_surplus, yell, yell_count
from penlight.engine.games.loveca.modifiers import modify, stat_of
from penlight.engine.games.loveca.quantities import areas_of
from penlight.engine.games.loveca.queries import number, player_of
from penlight.engine.games.loveca.stage import change_position, debut, rearrange
from penlight.engine.games.loveca.state import PLAYER_SLOT
from penlight.engine.games.loveca.zones import (
    allowed_to_succeed,
    deal,
    look,
    move_cards,
    move_energy,
    put_picks_in_deck,
    refresh_below,
    reveal,
)
from penlight.engine.jit import Record, count, inner, lowest
from penlight.engine.rng import random_subset


@inner
def _move(s: Record, pool: Record, owner: int, cards: int, zone: int) -> None:
    if zone == Zone.SUCCESS:
        cards = rest = allowed_to_succeed(pool, s.players[owner], cards)
        while rest:
            slot, rest = pop(rest)
            cards &= ~(begin_replacement(s, pool, owner, slot) << slot)
    move_cards(s, pool, owner, cards, zone, 0)
    if zone == Zone.LIVE:
        announce(s, pool, Event.ANY_PLACED_FACE_UP, owner, cards)
    refresh_below(s, owner, 1)


@inner
def _tuck(s: Record, pool: Record, owner: int, cards: int, member: int) -> None:
    player = s.players[owner]
    areas = areas_of(player, member & ~cards)
    if areas:
        _move(s, pool, owner, cards, Zone.UNDER_MEMBER)
        while cards:
            slot, cards = pop(cards)
            player.last_area[slot] = lowest(areas)


@inner
def _orient(s: Record, pool: Record, frame: Record, owner: int, members: int, waited: bool) -> int:
    """Return the members that really turned (1.3.2.1)."""
    player = s.players[owner]
    turned = members & (~player.zones[Zone.WAITED] if waited else player.zones[Zone.WAITED])
    if not waited and stat_of(pool, player, PLAYER_SLOT, Stat.NO_ACTIVATION):
        return 0
    player.zones[Zone.WAITED] ^= turned
    if turned and not waited and owner == frame.master:
        player.zones[Zone.ACTIVATED_MEMBERS] |= 1 << frame.source
    rest = turned if waited else 0
    while rest:
        slot, rest = pop(rest)
        announce(s, pool, Event.ANY_WAITED, owner, 1 << slot)
    return turned


@inner
def _act_on_cards(s: Record, pool: Record, frame: Record, ins: Record, owner: int, cards: int) -> None:
    """Carry out an instruction whose first operand is a set, on one player's share of it."""
    player = s.players[owner]
    on_stage = cards & player.zones[Zone.STAGE] & ~player.zones[Zone.OUTGOING]
    match ins.op:
        case Op.REVEAL:
            reveal(s, owner, cards)
        case Op.MOVE:
            _move(s, pool, owner, cards, ins.b)
        case Op.TO_DECK:
            put_picks_in_deck(s, pool, owner, cards, ins.b, ins.c, frame.actor)
        case Op.ORIENT:
            frame.sets[ins.a, owner] = _orient(s, pool, frame, owner, on_stage, ins.b != 0)
        case Op.DEBUT if number(frame, ins.b) >= 0:
            debut(s, pool, owner, lowest(cards), number(frame, ins.b), ins.c != 0, 0)
        case Op.REPOSITION if on_stage and number(frame, ins.b) >= 0:
            change_position(s, pool, owner, lowest(on_stage), number(frame, ins.b))
        case Op.TUCK:
            _tuck(s, pool, owner, cards, frame.sets[ins.b, owner])
        case Op.TUCK_ENERGY if on_stage and number(frame, ins.b) >= 0:
            player.energy[number(frame, ins.b)] -= 1
            modify(s, player, lowest(on_stage), Stat.ENERGY_UNDER, 1, False, Expiry.OBJECT)
        case Op.UNTUCK_ENERGY if on_stage:
            player.energy[Energy.DECK] += number(frame, ins.b)
            modify(
                s, player, lowest(on_stage), Stat.ENERGY_UNDER, -number(frame, ins.b), False, Expiry.OBJECT
            )


@inner
def _take_from_deck(s: Record, pool: Record, frame: Record, ins: Record) -> None:
    owner, amount = player_of(s, frame, ins.b), number(frame, ins.c)
    cards = deal(s, owner, amount, ins.d) if ins.op == Op.DEAL else look(s, owner, frame.actor, amount)
    frame.sets[ins.a, owner], frame.sets[ins.a, 1 - owner] = cards, 0
    if ins.op == Op.DEAL and ins.d == Zone.WAITING_ROOM:
        s.origin = Zone.DECK
        announce(s, pool, Event.ANY_DISCARDED, owner, cards)


@inner
def _move_energy(s: Record, pool: Record, frame: Record, ins: Record) -> None:
    owner, source, target = player_of(s, frame, ins.a), ins.b, ins.c
    player = s.players[owner]
    moved = move_energy(player, source, target, number(frame, ins.d))
    if moved and source == Energy.WAITED and target == Energy.ACTIVE and owner == frame.master:
        player.zones[Zone.ACTIVATED_ENERGY] |= 1 << frame.source
    for _ in range(moved if source == Energy.DECK else 0):
        announce(s, pool, Event.ANY_ENERGY_PLACED, owner, player.zones[Zone.PLAYER])


@inner
def _spend_use(s: Record, pool: Record, frame: Record) -> None:
    player = s.players[frame.master]
    if has(player.zones[pool.abilities[frame.ability].zone], frame.source) and not frame.source_is_new:
        modify(s, player, frame.source, Stat.USES + frame.ordinal, 1, False, Expiry.TURN)


@inner
def run_effect(s: Record, pool: Record, frame: Record, ins: Record) -> None:
    match ins.op:
        case Op.ADD | Op.SET | Op.GRANT | Op.COPY_ABILITIES:
            change_cards(s, pool, frame, ins)
        case Op.REPEAT:
            frame.pc = ins.a
        case Op.DEAL | Op.LOOK:
            _take_from_deck(s, pool, frame, ins)
        case Op.REARRANGE:
            rearrange(s, pool, player_of(s, frame, ins.a), number(frame, ins.b))
        case Op.MOVE_ENERGY:
            _move_energy(s, pool, frame, ins)
        case Op.SPEND_USE:
            _spend_use(s, pool, frame)
        case Op.PICK_BLIND:
            for owner in range(2):
                among = frame.sets[ins.b, owner]
                frame.sets[ins.a, owner] = random_subset(s, among, min(count(among), number(frame, ins.c)))
        case Op.YELL:
            yell(s, pool, yell_count(pool, s.players[s.current]) if ins.a else number(frame, ins.b))
        case Op.LOSE_SURPLUS:
            lose_surplus(s.players[player_of(s, frame, ins.a)])
        case _:
            for turn in range(2):
                owner = s.leader ^ turn
                if frame.sets[ins.a, owner]:
                    _act_on_cards(s, pool, frame, ins, owner, frame.sets[ins.a, owner])
