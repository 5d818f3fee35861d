"""The instructions that only compute. Their operands are listed in `cards.bytecode.OPERANDS`."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import (
    COLOURS,
    FIRST_EFFECT,
    FIRST_QUERY,
    REGISTER,
    Calc,
    Compare,
    Op,
    Stat,
    Who,
)
from penlight.engine.games.loveca.modifiers import blade_heart_of, measure, stat_of
from penlight.engine.games.loveca.quantities import areas_of, members_in, read
from penlight.engine.games.loveca.state import active_player, card_of
from penlight.engine.games.loveca.traits import count_different, has_name, share
from penlight.engine.jit import Record, count, inner


@inner
def number(frame: Record, operand: int) -> int:
    return frame.numbers[operand - REGISTER] if operand >= REGISTER else operand


@inner
def player_of(s: Record, frame: Record, who: int) -> int:
    match who:
        case Who.OPPONENT:
            return 1 - frame.master
        case Who.ACTOR:
            return frame.actor
        case Who.ACTIVE_PLAYER:
            return active_player(s)
        case Who.OTHER_PLAYER:
            return 1 - active_player(s)
        case _:
            return frame.master


@inner
def _includes(s: Record, frame: Record, who: int, owner: int) -> bool:
    return who == Who.BOTH or player_of(s, frame, who) == owner


@inner
def _passes(left: int, test: int, right: int) -> bool:
    ordering = Compare.LESS if left < right else Compare.MORE if left > right else Compare.EQUAL
    return test & ordering != 0


@inner
def _calculate(left: int, calc: int, right: int) -> int:
    match calc:
        case Calc.PLUS:
            return left + right
        case Calc.MINUS:
            return left - right
        case Calc.TIMES:
            return left * right
        case Calc.DIVIDED_BY:
            return left // right
        case Calc.MIN:
            return min(left, right)
        case Calc.AND:
            return left & right
        case _:
            return count(left & right)


@inner
def _shares_with_any(s: Record, pool: Record, frame: Record, card: Record, trait: int, others: int) -> bool:
    found = False
    for owner in range(2):
        rest = frame.sets[others, owner]
        while rest:
            slot, rest = pop(rest)
            found |= share(card, card_of(pool, s.players[owner], slot), trait)
    return found


@inner
def _matches(s: Record, pool: Record, frame: Record, ins: Record, player: Record, slot: int) -> bool:
    card = card_of(pool, player, slot)
    match ins.op:
        case Op.KEEP_TAG:
            return has(card.groups | card.units, ins.b)
        case Op.KEEP_NAME:
            return has_name(card, ins.b, ins.c != 0)
        case Op.KEEP_STAT:
            return _passes(measure(pool, player, slot, ins.b, ins.c, ins.d != 0), ins.e, number(frame, ins.f))
        case _:
            return _shares_with_any(s, pool, frame, card, ins.b, ins.c)


@inner
def _new_set(s: Record, pool: Record, frame: Record, ins: Record, owner: int) -> int:
    """Compute one player's half of the result of a set instruction."""
    player, cards = s.players[owner], frame.sets[ins.a, owner]
    match ins.op:
        case Op.ZONE:
            return player.zones[ins.c] if _includes(s, frame, ins.b, owner) else 0
        case Op.THIS:
            return 1 << frame.source if owner == frame.master and not frame.source_is_new else 0
        case Op.PICKED:
            return s.picked[owner]
        case Op.COPY:
            return frame.sets[ins.b, owner]
        case Op.UNION:
            return cards | frame.sets[ins.b, owner]
        case Op.KEEP:
            return cards & frame.sets[ins.b, owner]
        case Op.DROP:
            return cards & ~frame.sets[ins.b, owner]
        case Op.KEEP_ZONE:
            return cards & player.zones[ins.c] if _includes(s, frame, ins.b, owner) else 0
        case Op.KEEP_AREAS:
            return cards & members_in(player, number(frame, ins.b))
        case Op.KEEP_FIRST:
            return cards & -cards
    kept = 0
    while cards:
        slot, cards = pop(cards)
        kept |= _matches(s, pool, frame, ins, player, slot) << slot
    return kept


@inner
def _colours_of(pool: Record, player: Record, slot: int, stat: int) -> int:
    if stat == Stat.BLADE_HEART:
        return 1 << blade_heart_of(pool, player, slot)
    colours = 0
    for colour in range(COLOURS):
        colours |= (stat_of(pool, player, slot, stat + colour) > 0) << colour
    return colours


@inner
def _aggregate(s: Record, pool: Record, frame: Record, ins: Record) -> int:
    """Sum a stat over a set, or collect its colours."""
    result = 0
    for owner in range(2):
        player, cards = s.players[owner], frame.sets[ins.b, owner]
        while cards:
            slot, cards = pop(cards)
            if ins.op == Op.TOTAL:
                result += measure(pool, player, slot, ins.c, ins.d, ins.e != 0)
            else:
                result |= _colours_of(pool, player, slot, ins.c)
    return result


@inner
def size_of(frame: Record, register: int) -> int:
    return count(frame.sets[register, 0]) + count(frame.sets[register, 1])


@inner
def _new_number(s: Record, pool: Record, frame: Record, ins: Record) -> int:
    match ins.op:
        case Op.COUNT:
            return size_of(frame, ins.b)
        case Op.COUNT_DIFFERENT:
            return count_different(s, pool, frame.sets[ins.b], ins.c, ins.d)
        case Op.AREAS:
            return areas_of(s.players[0], frame.sets[ins.b, 0]) | areas_of(s.players[1], frame.sets[ins.b, 1])
        case Op.CALC:
            return _calculate(number(frame, ins.b), ins.c, number(frame, ins.d))
        case Op.READ:
            total = 0
            for owner in range(2):
                if _includes(s, frame, ins.b, owner):
                    total += read(s, pool, s.players[owner], ins.c)
            return total
        case _:
            return _aggregate(s, pool, frame, ins)


@inner
def run_queries(s: Record, pool: Record, frame: Record) -> Record:
    """Run up to the next instruction that is no query, and return it. Queries only jump forward."""
    while True:
        ins = pool.code[frame.pc]
        if not FIRST_QUERY <= ins.op < FIRST_EFFECT:
            return ins
        frame.pc += 1
        if ins.op == Op.JUMP_IF:
            if _passes(number(frame, ins.a), ins.b, number(frame, ins.c)):
                frame.pc = ins.d
        elif ins.op == Op.ACT_AS:
            frame.actor = player_of(s, frame, ins.a)
        elif ins.op <= Op.KEEP_FIRST:
            for owner in range(2):
                frame.sets[ins.a, owner] = _new_set(s, pool, frame, ins, owner)
        else:
            frame.numbers[ins.a] = _new_number(s, pool, frame, ins)
