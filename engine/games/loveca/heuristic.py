"""Rules of thumb: curve out with baton touches, and set the Lives that are likely to clear.

They read only what the player to act can see. Passing rates 0, so anything rated lower is declined.
"""

import math

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import AREAS, COLOURS, Does, Energy, Layer, Prompt, Stat, Zone
from penlight.engine.games.loveca.actions import PASS, Verb, split_action
from penlight.engine.games.loveca.choices import candidate_named
from penlight.engine.games.loveca.live_phase import HAVE, NEED, sum_hearts
from penlight.engine.games.loveca.main_phase import baton_partners, card_in_hand, price, source_named
from penlight.engine.games.loveca.modifiers import ability_index, measure, stat_of, total_of
from penlight.engine.games.loveca.outlook import best_single_live, clear_chance, survey
from penlight.engine.games.loveca.quantities import members_in
from penlight.engine.games.loveca.state import PLAYER_SLOT, WINNING_LIVES, Step, copies, dereference
from penlight.engine.games.loveca.turn import GO_FIRST
from penlight.engine.jit import Array, Record, count, inner

_BLADE_WORTH = 0.8  # In hearts.
_COST_WORTH = 0.45  # A dearer member is a better step for the next baton touch.
_SPARE = 1.0  # A card worth less than this is gladly given up.


@inner
def strength(pool: Record, player: Record, members: int) -> float:
    total = 0.0
    while members:
        slot, members = pop(members)
        total += measure(pool, player, slot, Stat.HEARTS, COLOURS, Layer.CURRENT)
        total += _BLADE_WORTH * stat_of(pool, player, slot, Stat.BLADES)
        total += _COST_WORTH * stat_of(pool, player, slot, Stat.COST)
    return total


@inner
def _next_budget(pool: Record, player: Record) -> int:
    """Return the dearest member that next turn's energy and best baton touch will pay for."""
    best = 0
    for area in range(AREAS):
        best = max(best, total_of(pool, player, members_in(player, 1 << area), Stat.COST))
    return best + max(4, player.energy[Energy.ACTIVE] + player.energy[Energy.WAITED] + 1)


@inner
def _worth(s: Record, pool: Record, player: Record, slot: int, hand: int) -> float:
    """Rate a card for keeping, beside the other cards of `hand`."""
    others = hand & ~(1 << slot)
    if has(player.zones[Zone.LIVES], slot):
        reach = 4 + 0.6 * strength(pool, player, player.zones[Zone.STAGE])
        gap = max(0.0, measure(pool, player, slot, Stat.NEED, COLOURS, Layer.CURRENT) - reach)
        plenty = count(others & player.zones[Zone.LIVES])
        return 3.0 + 0.15 * stat_of(pool, player, slot, Stat.SCORE) - 0.25 * gap - 0.5 * plenty
    cost, budget = stat_of(pool, player, slot, Stat.COST), _next_budget(pool, player)
    repeats = count(others & copies(player, slot))
    if cost > budget:
        return 1.6 - 0.12 * (cost - budget) - 0.7 * repeats
    if count(player.zones[Zone.STAGE]) < AREAS and cost <= 4:
        return 2.2 - 0.3 * repeats
    return 2.2 * cost / budget - 0.5 * repeats


@inner
def _play_gain(pool: Record, player: Record, action: int) -> tuple[float, int]:
    """Return what playing a member adds to the stage, and its price."""
    _, card, option = split_action(action)
    slot, partners = card_in_hand(player, card), baton_partners(player, option)
    leaving = partners | members_in(player, 1 << option % AREAS)
    return strength(pool, player, 1 << slot) - strength(pool, player, leaving), price(
        pool, player, slot, partners
    )


@inner
def _rate_play(s: Record, pool: Record, player: Record, action: int) -> float:
    """Rate a play together with the best second one that the energy left over allows."""
    gain, paid = _play_gain(pool, player, action)
    if gain <= 0:
        return -1.0
    _, card, option = split_action(action)
    twice = count(player.zones[Zone.HAND] & copies(player, dereference(card)[1])) > 1
    follow_up = 0.0
    for index in range(s.action_count):
        verb, other_card, other_option = split_action(s.actions[index])
        if verb == Verb.PLAY and other_option % AREAS != option % AREAS and (twice or other_card != card):
            other_gain, other_paid = _play_gain(pool, player, s.actions[index])
            if paid + other_paid <= player.energy[Energy.ACTIVE]:
                follow_up = max(follow_up, other_gain)
    return 1 + gain + 0.99 * follow_up - 0.01 * paid


@inner
def _rate_ability(s: Record, pool: Record, player: Record, index: int) -> float:
    """Rate using an ability, below any useful play."""
    does = pool.abilities[index].does
    hand = player.zones[Zone.HAND]
    lacks_live = (
        not hand & player.zones[Zone.LIVES] and player.zones[Zone.WAITING_ROOM] & player.zones[Zone.LIVES]
    )
    if has(does, Does.GAINS_LIVE) and lacks_live:
        return 0.9
    if has(does, Does.LEAVES_STAGE) or (has(does, Does.WAITS_OWN) and hand & player.zones[Zone.LIVES]):
        return -1.0
    if has(does, Does.DEBUTS):
        return 0.8 if count(player.zones[Zone.STAGE]) < AREAS else -1.0
    if has(does, Does.COSTS_CARDS) and count(hand) < 4:
        return -1.0
    return (
        0.5
        if has(does, Does.GAINS_CARDS) or has(does, Does.GAINS_ENERGY) or has(does, Does.BOOSTS_LIVE)
        else -1.0
    )


@inner
def _live_prospect(s: Record, pool: Record, player: Record, lives: int, draws: int) -> float:
    """Weigh the chance of clearing against the score, which matters if the opponent clears too."""
    if not lives:
        return 0.1
    score = total_of(pool, player, lives, Stat.SCORE)
    chance = clear_chance(s, pool, player, lives, draws, player.zones[Zone.DECK])
    return chance * (0.45 + 0.55 * score / (score + 0.7 * s.turn)) - 0.04 * count(lives)


@inner
def _rate_setting(s: Record, pool: Record, player: Record, slot: int) -> float:
    """Set good Lives first, then cycle spare cards."""
    picked = s.picked[s.to_act]
    lives = (picked | player.zones[Zone.LIVE]) & player.zones[Zone.LIVES]
    spare = _SPARE - _worth(s, pool, player, slot, player.zones[Zone.HAND] & ~picked)
    if not has(player.zones[Zone.LIVES], slot):
        return spare + 0.3
    if stat_of(pool, player, PLAYER_SLOT, Stat.CANNOT_LIVE):
        return spare
    draws = survey(s, pool, player)
    gain = _live_prospect(s, pool, player, lives | 1 << slot, draws) - _live_prospect(
        s, pool, player, lives, draws
    )
    return 10 + gain if gain > 0 else -1.0 if lives else spare


@inner
def _rate_pick(s: Record, pool: Record, action: int) -> float:
    owner, slot = candidate_named(s, pool, action)
    player, mine = s.players[owner], owner == s.to_act
    hand = s.players[s.to_act].zones[Zone.HAND] & ~s.picked[s.to_act] if mine else 0
    side = 1.0 if mine else -1.0
    match s.prompt:
        case Prompt.SET_LIVE:
            return _rate_setting(s, pool, player, slot)
        case Prompt.MULLIGAN:
            cheap = has(player.zones[Zone.MEMBERS], slot) and stat_of(pool, player, slot, Stat.COST) <= 4
            return -1.0 if cheap else 2.0 - _worth(s, pool, player, slot, hand)
        case Prompt.DISCARD:
            return side * (1.8 - _worth(s, pool, player, slot, hand))
        case Prompt.TO_DECK_TOP:
            return side * (_worth(s, pool, player, slot, hand) - _SPARE)
        case Prompt.WON_LIVE:
            return -_worth(s, pool, player, slot, 0)
        case Prompt.WAIT:
            active = not has(player.zones[Zone.WAITED], slot)
            return -side * (0.1 + active * stat_of(pool, player, slot, Stat.BLADES))
        case Prompt.ACTIVATE:
            return side * (
                0.1 + has(player.zones[Zone.WAITED], slot) * stat_of(pool, player, slot, Stat.BLADES)
            )
        case Prompt.BOOST | Prompt.DEBUT:
            return side * strength(pool, player, 1 << slot) / (1 + 9 * has(player.zones[Zone.WAITED], slot))
        case Prompt.REPOSITION | Prompt.NEGATE:
            return -1.0
        case _:
            return side * (10 + _worth(s, pool, player, slot, hand))


@inner
def _rate_answer(s: Record, pool: Record, player: Record, option: int) -> float:
    match s.prompt:
        case Prompt.TURN_ORDER:
            return 1.0 * (option == GO_FIRST)
        case Prompt.CONFIRM:
            does = pool.abilities[s.frames[s.depth - 1].ability].does
            loses_blades = has(does, Does.WAITS_OWN) and not has(does, Does.GAINS_CARDS)
            saves_energy = (
                has(does, Does.COSTS_ENERGY) and s.step == Step.MAIN and not does >> Does.GAINS_CARDS
            )
            return -1.0 * option if loses_blades or saves_energy else 1.0 * option
        case Prompt.COLOUR:
            survey(s, pool, player)
            sum_hearts(pool, player, player.zones[Zone.LIVE], Stat.NEED, s.scratch[NEED])
            return float(s.scratch[NEED, option] - s.scratch[HAVE, option])
        case Prompt.DEBUT_AREA:
            return -strength(pool, player, members_in(player, 1 << option))
        case Prompt.NUMBER:
            return float(option)
        case Prompt.MODE:
            return count(option) + 0.01 * option
        case Prompt.ENERGY_STATE:
            return 1.0 * (option == Energy.WAITED)
        case _:
            return 0.0


@inner
def rate_actions(s: Record, pool: Record, ratings: Array) -> None:
    player = s.players[s.to_act]
    for index in range(s.action_count):
        action = s.actions[index] + 0
        verb, card, option = split_action(action)
        if action == PASS or verb == Verb.RESOLVE:
            ratings[index] = 0
        elif verb == Verb.PLAY:
            ratings[index] = _rate_play(s, pool, player, action)
        elif verb == Verb.ACTIVATE:
            slot, ordinal = source_named(pool, player, card, option)
            ability = ability_index(pool, player, slot, ordinal)
            ratings[index] = _rate_ability(s, pool, player, ability) if s.main_actions < 8 else -1.0
        elif verb == Verb.PICK:
            ratings[index] = _rate_pick(s, pool, action)
        else:
            ratings[index] = _rate_answer(s, pool, player, option)


@inner
def _standing(pool: Record, player: Record) -> float:
    won = count(player.zones[Zone.SUCCESS] | player.won & -player.won & player.zones[Zone.LIVE])
    cards = count(player.zones[Zone.HAND] | player.zones[Zone.FACE_DOWN])
    return (
        0.4 * won * (1 + won / WINNING_LIVES)
        + 0.035 * strength(pool, player, player.zones[Zone.STAGE])
        + 0.02 * cards
    )


@inner
def estimate(s: Record, pool: Record) -> float:
    player = s.players[s.to_act]
    lives = (player.zones[Zone.HAND] | player.zones[Zone.FACE_DOWN] | player.zones[Zone.LIVE]) & player.zones[
        Zone.LIVES
    ]
    prospect = 0.3 * (best_single_live(s, pool, player, lives, survey(s, pool, player)) - 0.5)
    return math.tanh(_standing(pool, player) - _standing(pool, s.players[1 - s.to_act]) + prospect)
