"""Numbers about a player that both the rules and card texts ask for."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import AREAS, FORMATIONS, Energy, Quantity, Stat, Zone
from penlight.engine.games.loveca.modifiers import total_of
from penlight.engine.games.loveca.state import EMPTY, Step
from penlight.engine.jit import Record, inner

NO_SCORE = -1000
"""The total of a player with no Live: below any score, and equal to another missing one (8.4.3)."""


@inner
def total_score(pool: Record, player: Record) -> int:
    lives = player.zones[Zone.LIVE]
    if not lives:
        return NO_SCORE
    bonus = total_of(pool, player, player.zones[Zone.MODIFIED], Stat.TOTAL_SCORE)
    return total_of(pool, player, lives, Stat.SCORE) + player.score_icons + bonus


@inner
def areas_of(player: Record, cards: int) -> int:
    """Return the set of areas that hold one of `cards`."""
    areas = 0
    for area in range(AREAS):
        if player.members[area] != EMPTY and has(cards, player.members[area]):
            areas |= 1 << area
    return areas


@inner
def members_in(player: Record, areas: int) -> int:
    cards = 0
    for area in range(AREAS):
        if player.members[area] != EMPTY and has(areas, area):
            cards |= 1 << player.members[area]
    return cards


@inner
def cards_under(player: Record, areas: int) -> int:
    cards, rest = 0, player.zones[Zone.UNDER_MEMBER] & ~player.zones[Zone.OUTGOING]
    while rest:
        slot, rest = pop(rest)
        cards |= has(areas, player.last_area[slot]) << slot
    return cards


@inner
def movers_of(player: Record, areas: int) -> int:
    cards = 0
    for area in range(AREAS):
        cards |= player.movers[area] if has(areas, area) else 0
    return cards


@inner
def areas_without(player: Record, zone: int) -> int:
    return areas_of(player, player.zones[zone]) ^ ((1 << AREAS) - 1)


@inner
def _different_formations(player: Record) -> int:
    """Return one formation for each stage that can result. Empty areas make several alike."""
    formations = results = 0
    for index in range(len(FORMATIONS)):
        result = 0
        for area in range(AREAS):
            result = result * AREAS + (0 if player.members[area] == EMPTY else FORMATIONS[index][area])
        if not has(results, result):
            results |= 1 << result
            formations |= 1 << index
    return formations


@inner
def read(s: Record, pool: Record, owner: int, quantity: int, colour: int) -> int:
    player = s.players[owner]
    active, waited = player.energy[Energy.ACTIVE], player.energy[Energy.WAITED]
    match quantity:
        case Quantity.ENERGY:
            return active + waited
        case Quantity.ACTIVE_ENERGY:
            return active
        case Quantity.TOTAL_SCORE:
            return total_score(pool, player)
        case Quantity.TURN:
            return s.turn
        case Quantity.REFRESHED:
            return player.refreshed
        case Quantity.IN_LIVE_PHASE:
            return s.step >= Step.SET_LIVES
        case Quantity.SURPLUS_HEARTS:
            return player.surplus_hearts[colour]
        case Quantity.WAITED_ENERGY:
            return waited
        case Quantity.ENERGY_DECK:
            return player.energy[Energy.DECK]
        case Quantity.IN_MAIN_PHASE:
            return s.step == Step.MAIN and s.current == owner
        case Quantity.ORIGIN:
            return s.origin
        case Quantity.SUCCEEDED:
            return player.succeeded
        case Quantity.DEBUTS:
            return player.debuts
        case Quantity.FAILED_LAST_TURN:
            return player.failed_before
        case Quantity.CAUSED_IT:
            return s.depth > 0 and s.frames[s.depth - 1].master == owner
        case Quantity.ENERGY_STATES:
            return min(active, 1) << Energy.ACTIVE | min(waited, 1) << Energy.WAITED
        case Quantity.UNLOCKED_AREAS:  # 9.6.2.1.2.1
            return areas_without(player, Zone.ENTERED)
        case Quantity.EMPTY_AREAS:
            return areas_without(player, Zone.STAGE)
        case _:
            return _different_formations(player)
