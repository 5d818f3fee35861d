"""Moving cards between zones (4.x), with what each player sees of it."""

from penlight.engine.bits import below, has, pop
from penlight.engine.cards.bytecode import AREAS, DeckEnd, Energy, Event, Stat, Zone
from penlight.engine.games.loveca.abilities import announce, raise_event
from penlight.engine.games.loveca.knowledge import (
    blur,
    cards_at,
    follow_card,
    held,
    see_enter_hand,
    see_hand_cards,
    see_held_card_leave,
    see_place,
    see_top_leave,
    watch_draw,
    watch_hand_to_deck,
    watch_refresh,
)
from penlight.engine.games.loveca.modifiers import drop_modifiers, stat_of
from penlight.engine.games.loveca.quantities import areas_of, cards_under
from penlight.engine.games.loveca.state import EMPTY, ZONES, ZONES_AND_MARKS, dereference
from penlight.engine.jit import Record, count, inner
from penlight.engine.rng import shuffle_into


@inner
def relabel(player: Record, cards: int, zone: int) -> None:
    """Put cards in a zone as new objects (4.1.4). The caller sees to the deck's order and to knowledge."""
    if cards & player.zones[Zone.MODIFIED]:
        player.energy[Energy.STRAY] += _energy_under(player, cards)
        drop_modifiers(player, cards, 0)
    for old in range(ZONES_AND_MARKS):
        player.zones[old] &= ~cards
    player.zones[zone] |= cards


@inner
def _energy_under(player: Record, cards: int) -> int:
    total = 0
    for index in range(player.modifier_count):
        modifier = player.modifiers[index]
        if modifier.stat == Stat.ENERGY_UNDER and has(cards, modifier.slot):
            total += modifier.amount
    return total


@inner
def _place_of(player: Record, slot: int) -> int:
    place = player.deck_count - 1
    while player.deck[place] != slot:
        place -= 1
    return place


@inner
def _slide(player: Record, source: int, target: int) -> None:
    """Move a card within the deck."""
    if source == target:
        return
    slot, step = player.deck[source], 1 if target > source else -1
    for place in range(source, target, step):
        player.deck[place] = player.deck[place + step]
    player.deck[target] = slot
    for viewer in range(2):
        follow_card(player.known_to[viewer], source, target)


@inner
def _lift_top(player: Record, owner: int, to_hand: bool) -> int:
    """Take the top card off the deck's order, and return it as a set. Only its owner sees a drawn card."""
    see_top_leave(player, player.known_to[owner])
    if to_hand:
        watch_draw(player, player.known_to[1 - owner])
    else:
        see_top_leave(player, player.known_to[1 - owner])
    player.deck_count -= 1
    return 1 << player.deck[player.deck_count]


@inner
def move_cards(s: Record, pool: Record, owner: int, cards: int, zone: int, partner: int) -> None:
    """Move cards from anywhere to the hand or a public zone. `partner` is who baton touches with them."""
    player = s.players[owner]
    opposing_view = player.known_to[1 - owner]
    cards &= ~player.zones[zone]
    from_stage = cards & player.zones[Zone.STAGE]
    hidden = cards & (player.zones[Zone.DECK] | held(player))
    player.shown |= cards & ~hidden if zone == Zone.HAND else cards
    recovered = cards & player.zones[Zone.WAITING_ROOM] if zone == Zone.HAND else 0
    if zone == Zone.HAND:
        see_enter_hand(player, opposing_view, cards & ~hidden)
    elif zone == Zone.WAITING_ROOM:
        player.zones[Zone.DISCARDED_FROM_LIVE_ZONE] |= cards & player.zones[Zone.LIVE]
        _announce_discards(s, pool, owner, cards)  # First, so that a member sees its own leaving.
    if from_stage:
        _vacate(pool, player, from_stage)
    while hidden:
        slot, hidden = pop(hidden)
        if has(player.zones[Zone.DECK], slot):
            _slide(player, _place_of(player, slot), player.deck_count - 1)
            _lift_top(player, owner, zone == Zone.HAND)
        else:
            see_held_card_leave(player, opposing_view, slot)
    relabel(player, cards, zone)
    if from_stage:
        s.untidy = True
        if zone == Zone.WAITING_ROOM:
            raise_event(s, pool, Event.LEFT_STAGE, owner, from_stage, partner)
    announce(s, pool, Event.ANY_RECOVERED, owner, recovered)


@inner
def _announce_discards(s: Record, pool: Record, owner: int, cards: int) -> None:
    for zone in range(ZONES if has(s.watched, Event.ANY_DISCARDED) else 0):
        s.origin = zone
        announce(s, pool, Event.ANY_DISCARDED, owner, cards & s.players[owner].zones[zone])


@inner
def _vacate(pool: Record, player: Record, cards: int) -> None:
    player.zones[Zone.OUTGOING] |= cards_under(player, areas_of(player, cards))
    for area in range(AREAS):
        if player.members[area] != EMPTY and has(cards, player.members[area]):
            player.members[area] = EMPTY
    while cards:
        slot, cards = pop(cards)
        player.last_cost[slot] = stat_of(pool, player, slot, Stat.COST)


@inner
def allowed_to_succeed(pool: Record, player: Record, cards: int) -> int:
    """Leave out the cards that are barred from the success zone (Q125)."""
    rest = cards
    while rest:
        slot, rest = pop(rest)
        if stat_of(pool, player, slot, Stat.NO_SUCCESS_ZONE):
            cards &= ~(1 << slot)
    return cards


@inner
def _refresh(s: Record, owner: int) -> None:
    """Shuffle the waiting room and put it under the deck (10.2)."""
    player = s.players[owner]
    cards = player.zones[Zone.WAITING_ROOM]
    added = count(cards)
    for viewer in range(2):
        watch_refresh(player, player.known_to[viewer], viewer == owner, added)
    for place in range(player.deck_count - 1, -1, -1):
        player.deck[place + added] = player.deck[place]
    shuffle_into(s, cards, player.deck, 0)
    player.deck_count += added
    player.refreshed = True
    relabel(player, cards, Zone.DECK)


@inner
def refresh_below(s: Record, owner: int, needed: int) -> None:
    """Refresh if the deck holds fewer than `needed` cards."""
    if s.players[owner].deck_count < needed and s.players[owner].zones[Zone.WAITING_ROOM]:
        _refresh(s, owner)


@inner
def discard(s: Record, pool: Record, owner: int, cards: int) -> None:
    if cards:
        move_cards(s, pool, owner, cards, Zone.WAITING_ROOM, 0)
        refresh_below(s, owner, 1)


@inner
def deal(s: Record, owner: int, amount: int, zone: int) -> int:
    """Move cards from the top of the deck one at a time, refreshing on the way, and return them."""
    player = s.players[owner]
    dealt = 0
    for _ in range(amount):
        if player.deck_count == 0:
            break
        card = _lift_top(player, owner, zone == Zone.HAND)
        player.zones[Zone.DECK] &= ~card
        player.zones[zone] |= card
        dealt |= card
        refresh_below(s, owner, 1)
    if zone != Zone.HAND:
        player.shown |= dealt
    return dealt


@inner
def look(s: Record, owner: int, viewer: int, amount: int) -> int:
    """Show the top cards to one player, who is then free to reorder them, and return them (5.7)."""
    player = s.players[owner]
    refresh_below(s, owner, amount)
    deepest = max(0, player.deck_count - max(0, amount))
    for place in range(deepest, player.deck_count):
        see_place(player, player.known_to[viewer], place)
    places = below(player.deck_count) & ~below(deepest)
    blur(player, player.known_to[1 - viewer], places)
    return cards_at(player, places)


@inner
def reveal(s: Record, owner: int, cards: int) -> None:
    """Show cards to both players, and leave them where they are."""
    player = s.players[owner]
    player.shown |= cards
    see_hand_cards(player, player.known_to[1 - owner], cards & player.zones[Zone.HAND])
    cards &= player.zones[Zone.DECK]
    while cards:
        slot, cards = pop(cards)
        for viewer in range(2):
            see_place(player, player.known_to[viewer], _place_of(player, slot))


@inner
def _push_on_deck(s: Record, pool: Record, owner: int, slot: int) -> bool:
    """Put a card from another zone on top. Return whether the opponent cannot tell which it is."""
    player = s.players[owner]
    secret = has(player.zones[Zone.HAND] & ~player.shown, slot)
    if not secret:
        move_cards(s, pool, owner, 1 << slot, Zone.RESOLUTION, 0)
        player.known_to[1 - owner].pinned |= 1 << player.deck_count
    player.known_to[owner].pinned |= 1 << player.deck_count
    player.deck[player.deck_count] = slot
    player.deck_count += 1
    relabel(player, 1 << slot, Zone.DECK)
    return secret


@inner
def put_picks_in_deck(
    s: Record, pool: Record, owner: int, cards: int, end: int, under: int, actor: int
) -> None:
    """Put the cards just picked in the deck, the first pick highest, `under` so many cards from the top.

    The order is the actor's secret (4.1.5), and after a shuffle nobody's.
    """
    player = s.players[owner]
    amount, secret = count(cards), False
    if end == DeckEnd.BOTTOM_SHUFFLED:
        shuffle_into(s, cards, s.order, 0)
    for index in range(amount):
        slot = dereference(s.order[amount - 1 - index if end == DeckEnd.TOP else index])[1]
        if not has(player.zones[Zone.DECK], slot):
            secret |= _push_on_deck(s, pool, owner, slot)
        _slide(
            player,
            _place_of(player, slot),
            max(0, player.deck_count - 1 - under) if end == DeckEnd.TOP else 0,
        )
    places = below(amount) << (
        max(0, player.deck_count - amount - under) if end == DeckEnd.TOP else 0
    )  # Q226
    for viewer in range(2):
        if viewer != actor or end == DeckEnd.BOTTOM_SHUFFLED:
            blur(player, player.known_to[viewer], places)
    if secret:
        watch_hand_to_deck(player, player.known_to[1 - owner], places)


@inner
def move_energy(player: Record, source: int, target: int, amount: int) -> int:
    """Move as much as there is, up to `amount`, and return how much that was."""
    amount = max(0, min(amount, player.energy[source]))
    player.energy[source] -= amount
    player.energy[target] += amount
    return amount
