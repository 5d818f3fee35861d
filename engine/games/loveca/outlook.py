"""A quick estimate of the chance that Lives pass the heart check. It leaves out abilities still to come."""

import math

from penlight.engine.bits import pop
from penlight.engine.cards.bytecode import COLOURS, Stat, Zone
from penlight.engine.cards.printed import Colour
from penlight.engine.games.loveca.live_phase import HAVE, NEED, gather_hearts, sum_hearts, yell_count
from penlight.engine.jit import Record, count, inner

_LOGISTIC_TO_NORMAL = 1.7


@inner
def _at_least(hits: int, draws: int, good: int, size: int) -> float:
    """Approximate the chance of `hits` or more good cards among `draws` from a deck of `size`."""
    if hits <= 0:
        return 1.0
    if hits > draws or good == 0:
        return 0.0
    share = good / size
    spread = math.sqrt(draws * share * (1 - share) + 0.01)
    return 1 / (1 + math.exp(_LOGISTIC_TO_NORMAL * (hits - 0.5 - draws * share) / spread))


@inner
def survey(s: Record, pool: Record, player: Record) -> int:
    """Note a player's hearts in the scratch space for `clear_chance`, and return the yell cards to come."""
    gather_hearts(pool, player, s.scratch[HAVE])
    return 0 if player.zones[Zone.YELL] else yell_count(pool, player)


@inner
def clear_chance(s: Record, pool: Record, player: Record, lives: int, draws: int, source: int) -> float:
    """Estimate the chance of clearing all of `lives` after yelling `draws` cards from the set `source`."""
    have, need = s.scratch[HAVE], s.scratch[NEED]
    sum_hearts(pool, player, lives, Stat.NEED, need)
    size = count(source)
    wild = useful = count(source & player.by_blade_heart[Colour.ALL])
    missing, coloured, each_colour = 0, -have[Colour.ALL], 1.0
    for colour in range(COLOURS):
        short = need[colour] - have[colour]
        missing += short
        if short > 0 and colour != Colour.COLOURLESS:
            matching = count(source & player.by_blade_heart[colour])
            coloured += short
            useful += matching
            each_colour *= _at_least(short - have[Colour.ALL], draws, matching + wild, size)
    enough = _at_least(missing, draws, count(source & ~player.by_blade_heart[0]), size)
    return min(enough, each_colour, _at_least(coloured, draws, useful, size))


@inner
def best_single_live(s: Record, pool: Record, player: Record, lives: int, draws: int) -> float:
    best = 0.0
    while lives:
        slot, lives = pop(lives)
        best = max(best, clear_chance(s, pool, player, 1 << slot, draws, player.zones[Zone.DECK]))
    return best
