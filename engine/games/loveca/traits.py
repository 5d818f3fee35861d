"""Names, groups and units: which cards share one, and how many different ones a set of cards has."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import NAME_PARTS, NAMES_PER_CARD, NO_TAG, Stat, Trait
from penlight.engine.games.loveca.modifiers import stat_of
from penlight.engine.games.loveca.state import SLOTS, card_of, copies, dereference, has_room, reference
from penlight.engine.jit import Record, count, inner, lowest

_NAMES, _KINDS, _COPIES = 0, 1, 2  # Rows of the state's scratch space.
_MAX_KINDS = 16


@inner
def has_name(card: Record, name: int, exactly: bool) -> bool:
    """Test for a name, or for a name that contains it (2.3.2.2)."""
    found = False
    for index in range(NAMES_PER_CARD if exactly else NAME_PARTS):
        found |= (card.names[index] if exactly else card.name_parts[index]) == name
    return found


@inner
def share(card: Record, other: Record, trait: int) -> bool:
    if trait == Trait.GROUP:
        return card.groups & other.groups != 0
    if trait == Trait.UNIT:
        return card.units & other.units != 0
    found = False
    for index in range(NAMES_PER_CARD):
        found |= other.names[index] != 0 and has_name(card, other.names[index], trait == Trait.NAME)
    return found


@inner
def _name_bit(s: Record, name: int) -> int:
    """Number the names met so far in a count, so that a set of them fits a mask."""
    seen = s.scratch[_NAMES]
    index = 0
    while seen[index] != 0 and seen[index] != name:
        index += 1
    if seen[index] == 0 and has_room(s, index, SLOTS - 1):
        seen[index], seen[index + 1] = name, 0
    return 1 << index


@inner
def _values(s: Record, pool: Record, which: int, trait: int, within: int) -> int:
    """Return a card's values of `trait` as a set. Of several names, only that of the group `within` counts."""
    owner, slot = dereference(which)
    card = card_of(pool, s.players[owner], slot)
    if trait == Trait.COST:
        return 0 if card.is_live else 1 << min(stat_of(pool, s.players[owner], slot, Stat.COST), SLOTS - 2)
    if trait == Trait.GROUP:
        return card.groups
    if trait == Trait.UNIT:
        return card.units
    values = 0
    for index in range(NAMES_PER_CARD):
        group = card.name_groups[index]
        tied_elsewhere = group != NO_TAG and group != within
        if card.names[index] and (within == NO_TAG or not tied_elsewhere):  # Q74, Q105
            values |= _name_bit(s, card.names[index])
    return values


@inner
def _best_matching(s: Record, pool: Record, taken: int, kinds: int, trait: int, within: int) -> int:
    """Apply König's formula: the least, over subsets, of the values reached plus the cards left out."""
    best = SLOTS
    for subset in range(1 << kinds):
        reached, left_out = taken, 0
        for kind in range(kinds):
            if has(subset, kind):
                reached |= _values(s, pool, s.scratch[_KINDS, kind], trait, within)
            else:
                left_out += s.scratch[_COPIES, kind]
        best = min(best, count(reached) + left_out)
    return best


@inner
def count_different(s: Record, pool: Record, first: int, second: int, trait: int, within: int) -> int:
    """Count the most cards, of each player's set, that can each supply a different value of `trait`.

    A card with several values supplies the one that helps most, so this is a maximum matching (Q208).
    """
    s.scratch[_NAMES, 0] = 0
    taken = kinds = 0
    for owner in range(2):
        rest = second if owner else first
        while rest:
            slot = lowest(rest)
            alike = 1 << slot if trait == Trait.COST else rest & copies(s.players[owner], slot)
            values = _values(s, pool, reference(owner, slot), trait, within)
            if count(values) <= 1:
                taken |= values
            elif has_room(s, kinds, _MAX_KINDS):
                s.scratch[_KINDS, kinds], s.scratch[_COPIES, kinds] = reference(owner, slot), count(alike)
                kinds += 1
            rest &= ~alike
    return _best_matching(s, pool, taken, kinds, trait, within)


@inner
def most_alike(s: Record, pool: Record, card: int, first: int, second: int, trait: int, within: int) -> int:
    """Count the cards, of each player's set, that have the commonest of one card's values of `trait`."""
    s.scratch[_NAMES, 0] = most = 0
    values = _values(s, pool, card, trait, within)
    while values:
        value, values = pop(values)
        alike = 0
        for owner in range(2):
            rest = second if owner else first
            while rest:
                slot, rest = pop(rest)
                alike += has(_values(s, pool, reference(owner, slot), trait, within), value)
        most = max(most, alike)
    return most
