"""A state's check of itself, for tests to call after every step."""

from enum import IntEnum

from penlight.engine.bits import below, has, pop
from penlight.engine.cards.bytecode import ALL_AREAS, DECK_SIZE, Energy, Stat, Zone
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca.knowledge import cards_at, held, known_held
from penlight.engine.games.loveca.modifiers import total_of
from penlight.engine.games.loveca.quantities import areas_without, cards_under, members_in
from penlight.engine.games.loveca.state import ENERGY_CARDS, ZONES, copies
from penlight.engine.jit import Record, count, inner


class Fault(IntEnum):
    NONE = 0
    OVERFLOW = 1
    NO_LEGAL_ACTION = 2
    REPEATED_ACTION = 3
    CARD_MADE_OR_LOST = 4
    ENERGY_MADE_OR_LOST = 5
    DECK_OUT_OF_STEP = 6
    STAGE_OUT_OF_STEP = 7
    REFRESH_MISSED = 8
    FALSE_KNOWLEDGE = 9


@inner
def _missing(player: Record, known: int, cards: int) -> int:
    """Count the `known` cards for which `cards` has no copy."""
    missing = 0
    while known:
        alike = copies(player, pop(known)[0])
        missing += max(0, count(known & alike) - count(cards & alike))
        known &= ~alike
    return missing


@inner
def _knowledge_is_true(player: Record, k: Record) -> bool:
    true = _missing(player, k.in_hand, player.zones[Zone.HAND]) == 0
    true &= _missing(player, known_held(player, k), held(player)) == 0
    accounted = k.pinned
    for index in range(k.clue_count):
        clue = k.clues[index]
        there = cards_at(player, clue.places)
        true &= clue.places & accounted == 0 and _missing(player, clue.cards, there) <= clue.held
        true &= _missing(player, clue.cards, there | held(player)) == 0
        true &= count(clue.cards) - _missing(player, clue.cards, held(player)) >= clue.surely_held
        accounted |= clue.places
    return true and accounted & ~below(player.deck_count) == 0


@inner
def _player_fault(pool: Record, player: Record) -> int:
    zones, cards, total = player.zones, 0, 0
    for zone in range(ZONES):
        cards |= zones[zone]
        total += count(zones[zone])
    if cards != below(DECK_SIZE) or total != DECK_SIZE:
        return Fault.CARD_MADE_OR_LOST
    energy = total_of(pool, player, zones[Zone.STAGE], Stat.ENERGY_UNDER)
    for place in range(Energy.STRAY + 1):
        energy += player.energy[place] if player.energy[place] >= 0 else ENERGY_CARDS
    if energy != ENERGY_CARDS:
        return Fault.ENERGY_MADE_OR_LOST
    if (
        cards_at(player, below(player.deck_count)) != zones[Zone.DECK]
        or count(zones[Zone.DECK]) != player.deck_count
    ):
        return Fault.DECK_OUT_OF_STEP
    standing = zones[Zone.STAGE] & ~zones[Zone.OUTGOING]
    if members_in(player, ALL_AREAS) != standing or zones[Zone.STAGE] & zones[Zone.LIVES]:
        return Fault.STAGE_OUT_OF_STEP
    while standing:
        slot, standing = pop(standing)
        if not has(members_in(player, 1 << player.last_area[slot]), slot):
            return Fault.STAGE_OUT_OF_STEP
    if cards_under(player, areas_without(player, Zone.STAGE)):
        return Fault.STAGE_OUT_OF_STEP
    if player.deck_count == 0 and zones[Zone.WAITING_ROOM]:
        return Fault.REFRESH_MISSED
    if not (
        _knowledge_is_true(player, player.known_to[0]) and _knowledge_is_true(player, player.known_to[1])
    ):
        return Fault.FALSE_KNOWLEDGE
    return Fault.NONE


@inner
def find_fault(s: Record, pool: Record) -> int:
    if s.status == Status.OVERFLOWED:
        return Fault.OVERFLOW + 0
    if s.status == Status.ONGOING and s.action_count == 0:
        return Fault.NO_LEGAL_ACTION + 0
    for index in range(s.action_count):
        for earlier in range(index):
            if s.actions[index] == s.actions[earlier]:
                return Fault.REPEATED_ACTION + 0
    return max(_player_fault(pool, s.players[0]) + 0, _player_fault(pool, s.players[1]) + 0)
