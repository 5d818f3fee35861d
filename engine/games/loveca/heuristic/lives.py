"""Setting Lives: the combination that is likeliest to clear and then to outscore the opponent."""

import math

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import Does, Event, Stat, Zone
from penlight.engine.games.loveca.heuristic.weights import WEIGHTS
from penlight.engine.games.loveca.heuristic.worth import can, expected_hearts, worth
from penlight.engine.games.loveca.live_phase import set_limit
from penlight.engine.games.loveca.modifiers import stat_of, total_of
from penlight.engine.games.loveca.outlook import clear_chance, survey
from penlight.engine.games.loveca.state import PLAYER_SLOT, WINNING_LIVES
from penlight.engine.jit import Record, count, inner

_HEARTS_FOR_ANY_LIVE = 5


@inner
def _boosters(pool: Record, player: Record, cards: int) -> int:
    found = 0
    while cards:
        slot, cards = pop(cards)
        found += can(pool, player, slot, Event.LIVE_START, Does.BOOSTS_LIVE)
    return found


@inner
def _chance_to_outscore(s: Record, pool: Record, score: float) -> float:
    rival = s.players[1 - s.to_act]
    has_set = WEIGHTS.rival_has_set if rival.zones[Zone.FACE_DOWN] else 0.0
    hearts = expected_hearts(pool, rival, rival.zones[Zone.STAGE])
    clears = (WEIGHTS.rival_sets if s.to_act == s.leader else has_set) * min(
        1.0, hearts / _HEARTS_FOR_ANY_LIVE
    )
    ties_win = count(s.players[s.to_act].zones[Zone.SUCCESS]) < WINNING_LIVES - 1
    lead = score + 0.5 * ties_win - WEIGHTS.rival_score * hearts - WEIGHTS.rival_base
    return 1 - min(1.0, clears) / (1 + math.exp(lead / WEIGHTS.rival_spread))


@inner
def _prospect(s: Record, pool: Record, player: Record, lives: int, draws: int) -> float:
    if not lives:
        return 0.0
    deck, held = player.zones[Zone.DECK], player.zones[Zone.HAND] & player.zones[Zone.LIVES]
    icons = (
        draws
        * total_of(pool, player, deck & player.zones[Zone.LIVES], Stat.SCORE_ICONS)
        / max(1, count(deck))
    )
    score = (
        total_of(pool, player, lives, Stat.SCORE)
        + icons
        + WEIGHTS.score_ability * _boosters(pool, player, lives)
    )
    spent = WEIGHTS.live_spent * count(lives) / (1 + WEIGHTS.spare_live * count(held & ~lives))
    return clear_chance(s, pool, player, lives, draws, deck) * _chance_to_outscore(s, pool, score) - spent


@inner
def _best_with(s: Record, pool: Record, player: Record, lives: int, room: int, draws: int) -> float:
    """Return the best prospect of `lives` with up to two more, as `room` allows."""
    best = _prospect(s, pool, player, lives, draws)
    seconds = player.zones[Zone.HAND] & player.zones[Zone.LIVES] & ~lives if room > 0 else 0
    while seconds:
        second, seconds = pop(seconds)
        best = max(best, _prospect(s, pool, player, lives | 1 << second, draws))
        thirds = seconds if room > 1 else 0
        while thirds:
            third, thirds = pop(thirds)
            best = max(best, _prospect(s, pool, player, lives | 1 << second | 1 << third, draws))
    return best


@inner
def rate_setting(s: Record, pool: Record, player: Record, slot: int) -> float:
    """Set good Lives first, then cycle spare cards."""
    picked = s.picked[s.to_act]
    lives = (picked | player.zones[Zone.LIVE]) & player.zones[Zone.LIVES]
    spare = WEIGHTS.cycled - worth(s, pool, player, slot, player.zones[Zone.HAND] & ~picked)
    if not has(player.zones[Zone.LIVES], slot) or stat_of(pool, player, PLAYER_SLOT, Stat.CANNOT_LIVE):
        return spare
    draws = survey(s, pool, player) + int(
        WEIGHTS.yell_ability * _boosters(pool, player, player.zones[Zone.STAGE]) + 0.5
    )
    room, now = set_limit(pool, player) - count(picked) - 1, _prospect(s, pool, player, lives, draws)
    gain = _best_with(s, pool, player, lives | 1 << slot, room, draws) - now
    return 10 + gain if gain > 0 else -1.0 if now > 0 else spare
