"""How a player's Lives stand to fare in the heart check. Abilities still to come are left out."""

from penlight.engine.cards.bytecode import COLOURS, Stat, Zone
from penlight.engine.cards.printed import Colour
from penlight.engine.games.loveca.live_phase import HAVE, NEED, gather_hearts, sum_hearts, yell_count
from penlight.engine.games.loveca.odds import chance_to_clear
from penlight.engine.games.loveca.state import copies
from penlight.engine.jit import Record, count, inner, lowest, on_stack

_LIKELIHOOD_OF_NO_LIVE = 0.1
_LIKELIHOOD_OF_A_LOST_CAUSE = 0.05


@inner
def survey(s: Record, pool: Record, player: Record) -> int:
    """Note a player's hearts in the scratch space for `clear_chance`, and return the yell cards to come."""
    gather_hearts(pool, player, s.scratch[HAVE])
    return 0 if player.zones[Zone.YELL] else yell_count(pool, player)


@inner
def clear_chance(s: Record, pool: Record, player: Record, lives: int, draws: int, source: int) -> float:
    """Return the chance of clearing all of `lives` after yelling `draws` cards from the set `source`."""
    sum_hearts(pool, player, lives, Stat.NEED, s.scratch[NEED])
    deck, waiting_room = on_stack(COLOURS, 0).values, on_stack(COLOURS, 0).values
    for colour in range(COLOURS):
        deck[colour] = count(source & player.by_blade_heart[colour])
        waiting_room[colour] = count(player.zones[Zone.WAITING_ROOM] & player.by_blade_heart[colour])
    return chance_to_clear(s.scratch[HAVE], s.scratch[NEED], deck, waiting_room, draws)


@inner
def shortfall(s: Record) -> int:
    """Return how many hearts the yell has to bring, for the Lives that `clear_chance` last looked at."""
    have, need = s.scratch[HAVE], s.scratch[NEED]
    in_all, coloured = 0, -have[Colour.ALL]
    for colour in range(COLOURS):
        in_all += need[colour] - have[colour]
        coloured += max(0, need[colour] - have[colour]) if colour != Colour.COLOURLESS else 0
    return max(in_all, coloured)


@inner
def best_single_live(s: Record, pool: Record, player: Record, lives: int, draws: int) -> float:
    best = 0.0
    while lives:
        slot = lowest(lives)
        best = max(best, clear_chance(s, pool, player, 1 << slot, draws, player.zones[Zone.DECK]))
        lives &= ~copies(player, slot)
    return best


@inner
def plausibility(s: Record, pool: Record, viewer: int) -> float:
    """Players mostly set Lives that they can clear, so a world where the opponent has not is less likely."""
    other = s.players[1 - viewer]
    if not other.zones[Zone.FACE_DOWN]:
        return 1.0
    lives = (other.zones[Zone.FACE_DOWN] | other.zones[Zone.LIVE]) & other.zones[Zone.LIVES]
    if not lives:
        return _LIKELIHOOD_OF_NO_LIVE
    chance = clear_chance(s, pool, other, lives, survey(s, pool, other), other.zones[Zone.DECK])
    return max(_LIKELIHOOD_OF_A_LOST_CAUSE, chance)
