"""The main phase (7.7): playing members and activated abilities."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import AREAS, Energy, Event, Prompt, Stat, Zone
from penlight.engine.games.loveca.abilities import begin_ability, consider, functions
from penlight.engine.games.loveca.actions import (
    PASS,
    SPOTS,
    Baton,
    Verb,
    ability_action,
    ask,
    card_action,
    offer,
    second_partner_area,
    split_action,
)
from penlight.engine.games.loveca.modifiers import ability_count, stat_of, total_of
from penlight.engine.games.loveca.quantities import areas_of, areas_without, members_in
from penlight.engine.games.loveca.stage import debut
from penlight.engine.games.loveca.state import EMPTY, MAIN_ACTION_CAP, card_of, copies, dereference
from penlight.engine.games.loveca.zones import move_cards, move_energy, refresh_below, reveal
from penlight.engine.jit import Record, inner, lowest

_NO_BATON = -1000


@inner
def _baton_value(pool: Record, player: Record, area: int) -> int:
    """Return what a baton touch with the member in `area` saves; far below zero if there can be none."""
    slot = player.members[area]
    if slot == EMPTY or has(player.zones[Zone.ENTERED], slot):
        return _NO_BATON
    return stat_of(pool, player, slot, Stat.COST)


@inner
def _accept_baton_touch(pool: Record, player: Record, partners: int, newcomer: int) -> bool:
    accept, tags = True, card_of(pool, player, newcomer).groups | card_of(pool, player, newcomer).units
    while partners:
        slot, partners = pop(partners)
        stats = card_of(pool, player, slot).stats
        accept &= not stats[Stat.NO_BATON_TOUCH] or has(tags << 1, stats[Stat.BATON_TOUCH_TAG])
    return accept


@inner
def _play_cost(pool: Record, player: Record, slot: int) -> int:
    return max(0, stat_of(pool, player, slot, Stat.COST) + stat_of(pool, player, slot, Stat.PLAY_COST))


@inner
def _offer_plays(s: Record, pool: Record, player: Record) -> None:
    energy = player.energy[Energy.ACTIVE]
    choosy = player.refuses_baton & player.zones[Zone.STAGE]
    unlocked = areas_without(player, Zone.ENTERED)
    saves = (_baton_value(pool, player, 0), _baton_value(pool, player, 1), _baton_value(pool, player, 2))
    cards = player.zones[Zone.HAND] & player.zones[Zone.MEMBERS] if unlocked else 0
    while cards:
        slot = lowest(cards)
        cards &= ~copies(player, slot)
        cost = _play_cost(pool, player, slot)
        batons = Baton.ALSO_PREVIOUS if stat_of(pool, player, slot, Stat.DOUBLE_BATON_TOUCH) else Baton.ONE
        play = card_action(s, Verb.PLAY, s.current, slot, 0)
        for area in range(AREAS):
            if cost <= energy and has(unlocked, area):
                offer(s, play + area)
            for baton in range(Baton.ONE, batons + 1 if cost > 0 else 0):  # 9.6.2.3.2
                second = 0 if baton == Baton.ONE else saves[second_partner_area(area, baton)]
                option = area + AREAS * baton
                if cost - saves[area] - second <= energy and (
                    not choosy or _accept_baton_touch(pool, player, baton_partners(player, option), slot)
                ):
                    offer(s, play + option)


@inner
def _offer_abilities(s: Record, pool: Record, player: Record, slot: int) -> None:
    for ordinal in range(ability_count(pool, player, slot)):
        if functions(s, pool, consider(s, pool, s.current, slot, ordinal, Event.ACTIVATED)):
            offer(s, ability_action(s, Verb.ACTIVATE, s.current, slot, ordinal))


@inner
def _offer_activations(s: Record, pool: Record, player: Record) -> None:
    areas = areas_of(player, player.activated_in_play | player.gained)
    while areas:
        area, areas = pop(areas)
        _offer_abilities(s, pool, player, player.members[area])
    for zone in (Zone.HAND, Zone.WAITING_ROOM):
        cards = player.activated_elsewhere & player.zones[zone]
        while cards:
            _offer_abilities(s, pool, player, lowest(cards))
            cards &= ~copies(player, lowest(cards))


@inner
def offer_main_actions(s: Record, pool: Record) -> None:
    ask(s, s.current, Prompt.MAIN)
    if s.main_actions < MAIN_ACTION_CAP:  # Or a losing player could void the game by looping.
        _offer_plays(s, pool, s.players[s.current])
        _offer_activations(s, pool, s.players[s.current])
    offer(s, PASS)


@inner
def card_in_hand(player: Record, card: int) -> int:
    return lowest(player.zones[Zone.HAND] & copies(player, dereference(card)[1]))


@inner
def baton_partners(player: Record, option: int) -> int:
    area, baton = option % AREAS, option // AREAS
    return members_in(player, 1 << area | 1 << second_partner_area(area, baton)) if baton else 0


@inner
def price(pool: Record, player: Record, slot: int, partners: int) -> int:
    return max(0, _play_cost(pool, player, slot) - total_of(pool, player, partners, Stat.COST))


@inner
def _play_member(s: Record, pool: Record, card: int, option: int) -> None:
    """Play a member from the hand (9.6.2)."""
    player = s.players[s.current]
    slot, partners = card_in_hand(player, card), baton_partners(player, option)
    move_energy(player, Energy.ACTIVE, Energy.WAITED, price(pool, player, slot, partners))
    if partners:
        move_cards(s, pool, s.current, 1 << slot, Zone.RESOLUTION, 0)
        move_cards(s, pool, s.current, partners, Zone.WAITING_ROOM, 1 << slot)
        refresh_below(s, s.current, 1)
    debut(s, pool, s.current, slot, option % AREAS, False, partners)


@inner
def source_named(pool: Record, player: Record, card: int, option: int) -> tuple[int, int]:
    """Return the slot of the card that an ACTIVATE action names, and the ability's place on it."""
    first, spot, ordinal = dereference(card)[1], option % SPOTS, option // SPOTS
    if spot < AREAS:
        return player.members[spot] + 0, ordinal
    zone = pool.abilities[card_of(pool, player, first).first_ability + ordinal].zone
    return lowest(player.zones[zone] & copies(player, first)), ordinal


@inner
def _activate(s: Record, pool: Record, card: int, option: int) -> None:
    slot, ordinal = source_named(pool, s.players[s.current], card, option)
    begin_ability(s, pool, consider(s, pool, s.current, slot, ordinal, Event.ACTIVATED))
    reveal(s, s.current, 1 << slot)


@inner
def take_main_action(s: Record, pool: Record, action: int) -> None:
    verb, card, option = split_action(action)
    s.main_actions += 1
    if verb == Verb.PLAY:
        _play_member(s, pool, card, option)
    elif verb == Verb.ACTIVATE:
        _activate(s, pool, card, option)
    else:
        s.passed = True
