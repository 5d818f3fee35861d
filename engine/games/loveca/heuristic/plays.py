"""The main phase: members to play, and abilities to use."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import AREAS, Does, Energy, Event, Stat, Zone
from penlight.engine.cards.printed import Colour
from penlight.engine.games.loveca.actions import Verb, split_action
from penlight.engine.games.loveca.heuristic.weights import WEIGHTS
from penlight.engine.games.loveca.heuristic.worth import can, strength
from penlight.engine.games.loveca.main_phase import baton_partners, card_in_hand, price
from penlight.engine.games.loveca.modifiers import stat_of, total_of
from penlight.engine.games.loveca.outlook import best_single_live, survey
from penlight.engine.games.loveca.quantities import members_in
from penlight.engine.games.loveca.state import copies, dereference
from penlight.engine.jit import Record, count, inner


@inner
def _wanted_hearts(pool: Record, player: Record, joining: int, leaving: int) -> int:
    """Count the change in coloured hearts that some Live in the hand asks for."""
    change = 0
    for colour in range(Colour.PINK, Colour.ALL):
        lives, wanted = player.zones[Zone.HAND] & player.zones[Zone.LIVES], 0
        while lives:
            slot, lives = pop(lives)
            wanted = max(wanted, stat_of(pool, player, slot, Stat.NEED + colour))
        if wanted:
            stage, hearts = player.zones[Zone.STAGE], Stat.HEARTS + colour
            change += min(wanted, total_of(pool, player, stage & ~leaving | joining, hearts))
            change -= min(wanted, total_of(pool, player, stage, hearts))
    return change


@inner
def _play_gain(s: Record, pool: Record, player: Record, action: int) -> tuple[float, int]:
    """Return what playing a member gains, and its price."""
    _, card, option = split_action(action)
    slot, partners = card_in_hand(player, card), baton_partners(player, option)
    leaving = partners | members_in(player, 1 << option % AREAS)
    gain = strength(s, pool, player, 1 << slot) - strength(s, pool, player, leaving) - WEIGHTS.card_played
    gain += WEIGHTS.wanted_heart * _wanted_hearts(pool, player, 1 << slot, leaving)
    gain += WEIGHTS.debut_cards * can(pool, player, slot, Event.DEBUT, Does.GAINS_CARDS)
    gain += WEIGHTS.debut_energy * can(pool, player, slot, Event.DEBUT, Does.GAINS_ENERGY)
    gain += WEIGHTS.debut_live * can(pool, player, slot, Event.DEBUT, Does.GAINS_LIVE)
    return gain, price(pool, player, slot, partners)


@inner
def rate_play(s: Record, pool: Record, player: Record, action: int) -> float:
    """Rate a play together with the best second one that the energy left over allows."""
    gain, paid = _play_gain(s, pool, player, action)
    if gain <= 0:
        return -1.0
    _, card, option = split_action(action)
    twice = count(player.zones[Zone.HAND] & copies(player, dereference(card)[1])) > 1
    follow_up = 0.0
    for index in range(s.action_count):
        verb, other_card, other_option = split_action(s.actions[index])
        if verb == Verb.PLAY and other_option % AREAS != option % AREAS and (twice or other_card != card):
            other_price = price(
                pool, player, card_in_hand(player, other_card), baton_partners(player, other_option)
            )
            if paid + other_price <= player.energy[Energy.ACTIVE]:
                follow_up = max(follow_up, _play_gain(s, pool, player, s.actions[index])[0])
    return 1 + gain + WEIGHTS.follow_up * follow_up - 0.01 * paid


@inner
def _wants_a_live(s: Record, pool: Record, player: Record) -> bool:
    lives, draws = player.zones[Zone.LIVES], survey(s, pool, player)
    held = best_single_live(s, pool, player, player.zones[Zone.HAND] & lives, draws)
    fetched = best_single_live(s, pool, player, player.zones[Zone.WAITING_ROOM] & lives, draws)
    return held < WEIGHTS.fetch_below and fetched > held


@inner
def rate_ability(s: Record, pool: Record, player: Record, slot: int, does: int) -> float:
    """Most abilities wait until the energy is spent. A member that is to leave goes first, to free its area."""
    hand = player.zones[Zone.HAND]
    if has(does, Does.GAINS_LIVE) and _wants_a_live(s, pool, player):
        if not has(does, Does.LEAVES_STAGE):
            return 0.9
        return 100.0 if strength(s, pool, player, 1 << slot) < WEIGHTS.fetch_strength else -1.0
    if has(does, Does.DEBUTS):
        return 0.8 if has(does, Does.LEAVES_STAGE) or count(player.zones[Zone.STAGE]) < AREAS else -1.0
    if has(does, Does.LEAVES_STAGE) or (has(does, Does.COSTS_CARDS) and count(hand) < WEIGHTS.least_hand):
        return -1.0
    blades = stat_of(pool, player, slot, Stat.BLADES)
    if has(does, Does.WAITS_OWN) and hand & player.zones[Zone.LIVES] and blades > WEIGHTS.wait_for_cards:
        return -1.0
    return 0.5 if does >> Does.GAINS_CARDS else -1.0
