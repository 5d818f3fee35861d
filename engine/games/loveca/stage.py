"""Members on the stage: debuts, moves between areas, and the rule processes that tidy up (10.x)."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import AREAS, FORMATIONS, Energy, Event, Zone
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca.abilities import announce, raise_event
from penlight.engine.games.loveca.continuous import update_constants
from penlight.engine.games.loveca.quantities import cards_under
from penlight.engine.games.loveca.state import EMPTY, WINNING_LIVES
from penlight.engine.games.loveca.zones import discard, move_cards, refresh_below
from penlight.engine.jit import Record, count, inner, lowest

_MANY = 100


@inner
def debut(s: Record, pool: Record, owner: int, slot: int, area: int, waited: bool, partners: int) -> None:
    """Put a member in an area. Whatever was there stays until the next check timing (10.4, Q141)."""
    player = s.players[owner]
    card = 1 << slot
    if player.members[area] != EMPTY:
        player.zones[Zone.OUTGOING] |= 1 << player.members[area] | cards_under(player, 1 << area)
        s.untidy = True
    from_hand = card if partners else card & player.zones[Zone.HAND]
    from_waiting_room = card & player.zones[Zone.WAITING_ROOM]
    move_cards(s, pool, owner, card, Zone.STAGE, 0)
    player.zones[Zone.CAME_FROM_HAND] |= from_hand
    player.zones[Zone.CAME_FROM_WAITING_ROOM] |= from_waiting_room
    player.movers[area] = 0
    player.members[area], player.last_area[slot] = slot, area
    player.zones[Zone.ENTERED] |= card
    player.zones[Zone.WAITED] |= card if waited else 0
    player.zones[Zone.BATON_TOUCHED] |= card if partners else 0
    for index in range(s.pending_count):
        trigger = s.pending[index]
        trigger.source_is_new |= trigger.master == owner and trigger.source == slot
    player.zones[Zone.DEBUTED] |= card
    player.debuts = min(player.debuts + 1, _MANY)
    s.stale = True
    if has(s.watched, Event.ANY_DEBUT):
        update_constants(s, pool)  # 9.9.3
    raise_event(s, pool, Event.DEBUT, owner, card, partners)
    announce(s, pool, Event.ANY_DEBUT, owner, card)
    refresh_below(s, owner, 1)


@inner
def rearrange(s: Record, pool: Record, owner: int, formation: int) -> None:
    """Move all of a player's members at once. Only those whose area changes have moved (11.11)."""
    player = s.players[owner]
    frame, targets = s.frames[s.depth - 1], FORMATIONS[formation]
    members = (player.members[0], player.members[1], player.members[2])
    movers = (player.movers[0], player.movers[1], player.movers[2])
    moved = 0
    for area in range(AREAS):
        moves = members[area] != EMPTY and targets[area] != area
        moved |= 1 << members[area] if moves else 0
        player.members[targets[area]] = members[area]
        player.movers[targets[area]] = movers[area] | (moves and frame.master == owner) << frame.source
    following = moved | player.zones[Zone.UNDER_MEMBER]
    while following:
        slot, following = pop(following)
        player.last_area[slot] = targets[player.last_area[slot]]
    player.zones[Zone.MOVED] |= moved
    raise_event(s, pool, Event.MOVED, owner, moved, 0)
    for area in range(AREAS):
        if members[area] != EMPTY:
            s.origin = area
            announce(s, pool, Event.ANY_MOVED, owner, moved & 1 << members[area])


@inner
def change_position(s: Record, pool: Record, owner: int, slot: int, area: int) -> None:
    """Swap a member with whatever is in another area (11.10)."""
    source = s.players[owner].last_area[slot]
    for formation in range(len(FORMATIONS)):
        if FORMATIONS[formation][source] == area != source == FORMATIONS[formation][area]:
            rearrange(s, pool, owner, formation)


@inner
def _misplaced(player: Record) -> int:
    zones = player.zones
    return zones[Zone.OUTGOING] | zones[Zone.RESOLUTION] | zones[Zone.LIVE] & zones[Zone.MEMBERS]


@inner
def run_rule_processes(s: Record, pool: Record) -> None:
    winners = 0
    for turn in range(2):
        owner = s.leader ^ turn
        player = s.players[owner]
        discard(s, pool, owner, _misplaced(player))
        player.energy[Energy.DECK] += player.energy[Energy.STRAY]
        player.energy[Energy.STRAY] = 0
        winners |= (count(player.zones[Zone.SUCCESS]) >= WINNING_LIVES) << owner
    s.untidy = False
    if winners:
        s.status = Status.DRAWN if count(winners) == 2 else Status.WON_BY_0 + lowest(winners)
