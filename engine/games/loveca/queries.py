"""The instructions that only compute. Their operands are listed in `cards.bytecode.OPERANDS`."""

from penlight.engine.bits import below, has, pop
from penlight.engine.cards.bytecode import (
    ALL_AREAS,
    COLOURS,
    FIRST_EFFECT,
    FIRST_NUMBER_QUERY,
    FIRST_QUERY,
    MAX_NUMBER_OPTION,
    REGISTER,
    Area,
    Calc,
    Compare,
    Op,
    Quantity,
    Stat,
    Trait,
    Who,
)
from penlight.engine.games.loveca.modifiers import (
    ability_count,
    ability_index,
    blade_heart_of,
    measure,
    stat_of,
)
from penlight.engine.games.loveca.quantities import areas_of, cards_under, members_in, movers_of, read
from penlight.engine.games.loveca.state import active_player, card_of, reference
from penlight.engine.games.loveca.traits import count_different, has_name, most_alike, share
from penlight.engine.jit import Record, count, inner

_NO_LEAST = 1000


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
        case Who.CHOSEN:
            return frame.chosen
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
        case Calc.MAX:
            return max(left, right)
        case Calc.RANGE:
            return below(min(right, MAX_NUMBER_OPTION) + 1) & ~below(left)
        case Calc.FACING:
            return left & 1 << Area.CENTRE | has(left, Area.LEFT) << Area.RIGHT | has(left, Area.RIGHT)
        case Calc.AND:
            return left & right
        case _:
            return count(left & right)


@inner
def _shares_with_any(s: Record, pool: Record, frame: Record, card: Record, trait: int, others: int) -> bool:
    found, groups = False, 0
    for owner in range(2):
        rest = frame.sets[others, owner]
        while rest:
            slot, rest = pop(rest)
            found |= share(card, card_of(pool, s.players[owner], slot), trait)
            groups |= card_of(pool, s.players[owner], slot).groups
    return card.groups & ~groups != 0 if trait == Trait.OTHER_GROUP else found


@inner
def _events_of(pool: Record, player: Record, slot: int) -> int:
    events = card_of(pool, player, slot).events + 0
    for ordinal in range(ability_count(pool, player, slot)):
        events |= pool.abilities[ability_index(pool, player, slot, ordinal)].events
    return events


@inner
def _adds_value(s: Record, pool: Record, frame: Record, ins: Record, owner: int, slot: int) -> bool:
    """Test whether a card and those of another set can all supply different values."""
    first, second = frame.sets[ins.d, 0] | (1 - owner) << slot, frame.sets[ins.d, 1] | owner << slot
    return count_different(s, pool, first, second, ins.b, ins.c) == count(first) + count(second)


@inner
def _matches(s: Record, pool: Record, frame: Record, ins: Record, owner: int, slot: int) -> bool:
    player = s.players[owner]
    card = card_of(pool, player, slot)
    match ins.op:
        case Op.KEEP_TAG:
            return has(card.groups | card.units, ins.b)
        case Op.KEEP_NAME:
            return has_name(card, ins.b, ins.c != 0)
        case Op.KEEP_STAT:
            return _passes(measure(pool, player, slot, ins.b, ins.c, ins.d), ins.e, number(frame, ins.f))
        case Op.KEEP_ABILITY:
            return _events_of(pool, player, slot) & ins.b != 0
        case Op.KEEP_NEW:
            return _adds_value(s, pool, frame, ins, owner, slot)
        case Op.KEEP_ALIKE:
            among = frame.sets[ins.a]
            return most_alike(s, pool, reference(owner, slot), among[0], among[1], ins.b, ins.c) >= ins.d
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
        case Op.UNDER:
            return cards_under(player, areas_of(player, frame.sets[ins.b, owner]))
        case Op.MOVERS:
            return movers_of(player, areas_of(player, frame.sets[ins.b, owner]))
        case Op.KEEP_FIRST:
            return cards & -cards
    kept = 0
    while cards:
        slot, cards = pop(cards)
        kept |= _matches(s, pool, frame, ins, owner, slot) << slot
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
def _playable_abilities(pool: Record, player: Record, slot: int, event: int) -> int:
    """Return the places on a card of its abilities for `event`, less those bound to another area (Q240)."""
    ordinals, area = 0, areas_of(player, 1 << slot)
    for ordinal in range(ability_count(pool, player, slot)):
        ability = pool.abilities[ability_index(pool, player, slot, ordinal)]
        ordinals |= (
            has(ability.events, event) and (ability.areas == ALL_AREAS or ability.areas & area != 0)
        ) << ordinal
    return ordinals


@inner
def _fold(pool: Record, player: Record, slot: int, ins: Record, so_far: int) -> int:
    match ins.op:
        case Op.COLOURS:
            return so_far | _colours_of(pool, player, slot, ins.c)
        case Op.GROUPS:
            return so_far | card_of(pool, player, slot).groups
        case Op.LAST_AREAS:
            return so_far | 1 << player.last_area[slot]
        case Op.ABILITIES:
            return _playable_abilities(pool, player, slot, ins.c)
    value = measure(pool, player, slot, ins.c, ins.d, ins.e)
    return (
        max(so_far, value)
        if ins.op == Op.MOST
        else min(so_far, value)
        if ins.op == Op.LEAST
        else so_far + value
    )


@inner
def _aggregate(s: Record, pool: Record, frame: Record, ins: Record) -> int:
    """Go through a set card by card. Of no cards, the most is below any stat and the least above any."""
    result = -1 if ins.op == Op.MOST else _NO_LEAST if ins.op == Op.LEAST else 0
    for owner in range(2):
        cards = frame.sets[ins.b, owner]
        while cards:
            slot, cards = pop(cards)
            result = _fold(pool, s.players[owner], slot, ins, result)
    return count(result) if ins.op == Op.GROUPS else result


@inner
def size_of(frame: Record, register: int) -> int:
    return count(frame.sets[register, 0]) + count(frame.sets[register, 1])


@inner
def _new_number(s: Record, pool: Record, frame: Record, ins: Record) -> int:
    match ins.op:
        case Op.COUNT:
            return size_of(frame, ins.b)
        case Op.COUNT_DIFFERENT:
            return count_different(s, pool, frame.sets[ins.b, 0], frame.sets[ins.b, 1], ins.c, ins.d)
        case Op.AREAS:
            return areas_of(s.players[0], frame.sets[ins.b, 0]) | areas_of(s.players[1], frame.sets[ins.b, 1])
        case Op.CALC:
            return _calculate(number(frame, ins.b), ins.c, number(frame, ins.d))
        case Op.READ if ins.c == Quantity.EVENT:
            return frame.event
        case Op.READ:
            total = 0
            for owner in range(2):
                if _includes(s, frame, ins.b, owner):
                    total += read(s, pool, owner, ins.c, ins.d)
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
        elif ins.op == Op.NAME_PLAYER:
            frame.chosen = frame.master ^ number(frame, ins.a)
        elif ins.op < FIRST_NUMBER_QUERY:
            for owner in range(2):
                frame.sets[ins.a, owner] = _new_set(s, pool, frame, ins, owner)
        else:
            frame.numbers[ins.a] = _new_number(s, pool, frame, ins)
