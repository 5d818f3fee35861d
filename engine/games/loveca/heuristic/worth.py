"""What cards and positions are worth."""

import math

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import AREAS, COLOURS, Does, Energy, Event, Layer, Stat, Zone
from penlight.engine.games.loveca.heuristic.weights import WEIGHTS
from penlight.engine.games.loveca.modifiers import measure, stat_of, total_of
from penlight.engine.games.loveca.outlook import best_single_live, survey
from penlight.engine.games.loveca.quantities import members_in
from penlight.engine.games.loveca.state import WINNING_LIVES, card_of, copies
from penlight.engine.jit import Record, count, inner

OPENING_BUDGET = 4
_MIDDLING_COST = 10
_EASY_SCORE = 2


@inner
def can(pool: Record, player: Record, slot: int, event: int, deed: int) -> bool:
    """Test whether a card has an ability that does this at that event."""
    card, found = card_of(pool, player, slot), False
    for index in range(card.first_ability, card.first_ability + card.ability_count):
        found |= has(pool.abilities[index].events, event) and has(pool.abilities[index].does, deed)
    return found


@inner
def expected_hearts(pool: Record, player: Record, members: int) -> float:
    total = WEIGHTS.blade * total_of(pool, player, members, Stat.BLADES)
    while members:
        slot, members = pop(members)
        total += measure(pool, player, slot, Stat.HEARTS, COLOURS, Layer.CURRENT)
    return total


@inner
def strength(s: Record, pool: Record, player: Record, members: int) -> float:
    cost = max(0.0, WEIGHTS.cost - WEIGHTS.cost_fading * s.turn)
    total = expected_hearts(pool, player, members) + cost * total_of(pool, player, members, Stat.COST)
    while members:
        slot, members = pop(members)
        total += WEIGHTS.live_ability * can(pool, player, slot, Event.LIVE_START, Does.BOOSTS_LIVE)
    return total


@inner
def next_budget(pool: Record, player: Record) -> tuple[int, int]:
    """Return the cost of the dearest member on the stage, and the most that next turn's baton touch can pay for."""
    best = 0
    for area in range(AREAS):
        best = max(best, total_of(pool, player, members_in(player, 1 << area), Stat.COST))
    return best, best + max(OPENING_BUDGET, player.energy[Energy.ACTIVE] + player.energy[Energy.WAITED] + 1)


@inner
def _costing(pool: Record, player: Record, cards: int, least: int, most: int) -> int:
    found, cards = 0, cards & player.zones[Zone.MEMBERS]
    while cards:
        slot, cards = pop(cards)
        found += least <= stat_of(pool, player, slot, Stat.COST) <= most
    return found


@inner
def _live_worth(pool: Record, player: Record, slot: int, others: int) -> float:
    reach = WEIGHTS.live_reach + expected_hearts(pool, player, player.zones[Zone.STAGE])
    gap = max(0.0, measure(pool, player, slot, Stat.NEED, COLOURS, Layer.CURRENT) - reach)
    gain = WEIGHTS.live + WEIGHTS.live_score * stat_of(pool, player, slot, Stat.SCORE)
    return gain - WEIGHTS.live_gap * gap - WEIGHTS.live_plenty * count(others & player.zones[Zone.LIVES])


@inner
def worth(s: Record, pool: Record, player: Record, slot: int, hand: int) -> float:
    """Rate a card for keeping, beside the other cards of `hand`."""
    others = hand & ~(1 << slot)
    if has(player.zones[Zone.LIVES], slot):
        return _live_worth(pool, player, slot, others)
    cost, (dearest, budget) = stat_of(pool, player, slot, Stat.COST), next_budget(pool, player)
    repeats = count(others & copies(player, slot))
    if cost > budget:
        return WEIGHTS.dear - WEIGHTS.dear_gap * (cost - budget) - WEIGHTS.dear_repeat * repeats
    bonus = WEIGHTS.fetcher * can(pool, player, slot, Event.ACTIVATED, Does.GAINS_LIVE)
    if cost <= OPENING_BUDGET and count(player.zones[Zone.STAGE]) < AREAS:
        return (
            bonus + WEIGHTS.filler - WEIGHTS.filler_plenty * _costing(pool, player, others, 0, OPENING_BUDGET)
        )
    rivals = _costing(pool, player, others, cost, budget)
    share = cost / budget * (1.0 if cost > dearest else WEIGHTS.no_step)
    return bonus + WEIGHTS.step_up * share - WEIGHTS.step_up_plenty * rivals


@inner
def _opening_kind(pool: Record, player: Record, slot: int) -> int:
    if has(player.zones[Zone.LIVES], slot):
        return 4 + (stat_of(pool, player, slot, Stat.SCORE) > _EASY_SCORE)
    cost = stat_of(pool, player, slot, Stat.COST)
    return (cost > 2) + (cost > OPENING_BUDGET) + (cost > _MIDDLING_COST)


@inner
def rate_mulligan(pool: Record, player: Record, slot: int, hand: int) -> float:
    """Keep a curve: so many cards of each kind, and the dearest of a kind go first."""
    members = WEIGHTS.kept_twos, WEIGHTS.kept_fours, WEIGHTS.kept_middling, WEIGHTS.kept_dear
    lives = WEIGHTS.kept_easy_lives, WEIGHTS.kept_hard_lives
    kept, kind, alike = members + lives, _opening_kind(pool, player, slot), 0
    while hand:
        other, hand = pop(hand)
        alike += _opening_kind(pool, player, other) == kind
    size = stat_of(pool, player, slot, Stat.COST) + stat_of(pool, player, slot, Stat.SCORE)
    return 1.0 + size if alike > kept[kind] else -1.0


@inner
def _standing(s: Record, pool: Record, player: Record) -> float:
    won = count(player.zones[Zone.SUCCESS] | player.won & -player.won & player.zones[Zone.LIVE])
    cards = count(player.zones[Zone.HAND] | player.zones[Zone.FACE_DOWN])
    stage = strength(s, pool, player, player.zones[Zone.STAGE])
    return 0.4 * won * (1 + won / WINNING_LIVES) + 0.035 * stage + 0.02 * cards


@inner
def estimate(s: Record, pool: Record) -> float:
    player = s.players[s.to_act]
    held = player.zones[Zone.HAND] | player.zones[Zone.FACE_DOWN] | player.zones[Zone.LIVE]
    chance = best_single_live(s, pool, player, held & player.zones[Zone.LIVES], survey(s, pool, player))
    lead = _standing(s, pool, player) - _standing(s, pool, s.players[1 - s.to_act])
    return math.tanh(lead + 0.3 * (chance - 0.5))
