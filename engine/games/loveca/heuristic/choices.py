"""Rating every kind of action."""

from penlight.engine.bits import has
from penlight.engine.cards.bytecode import Does, Energy, Prompt, Stat, Zone
from penlight.engine.games.loveca.actions import PASS, Verb, split_action
from penlight.engine.games.loveca.choices import candidate_named
from penlight.engine.games.loveca.heuristic.lives import rate_setting
from penlight.engine.games.loveca.heuristic.plays import rate_ability, rate_play
from penlight.engine.games.loveca.heuristic.weights import WEIGHTS
from penlight.engine.games.loveca.heuristic.worth import rate_mulligan, strength, worth
from penlight.engine.games.loveca.live_phase import HAVE, NEED, sum_hearts
from penlight.engine.games.loveca.main_phase import source_named
from penlight.engine.games.loveca.modifiers import ability_index, stat_of
from penlight.engine.games.loveca.outlook import clear_chance, survey
from penlight.engine.games.loveca.quantities import members_in
from penlight.engine.games.loveca.state import Step
from penlight.engine.games.loveca.turn import GO_FIRST
from penlight.engine.jit import Array, Record, count, inner

_MOST_MAIN_ACTIONS = 8


@inner
def _rate_gain(s: Record, pool: Record, player: Record, slot: int, hand: int) -> float:
    """A Live that can be cleared now comes before any other card."""
    rating = 10 + worth(s, pool, player, slot, hand)
    if has(player.zones[Zone.LIVES], slot) and s.step == Step.MAIN and not hand & player.zones[Zone.LIVES]:
        rating += clear_chance(s, pool, player, 1 << slot, survey(s, pool, player), player.zones[Zone.DECK])
    return rating


@inner
def _rate_pick(s: Record, pool: Record, action: int) -> float:
    owner, slot = candidate_named(s, pool, action)
    player, mine = s.players[owner], owner == s.to_act
    hand = s.players[s.to_act].zones[Zone.HAND] & ~s.picked[s.to_act] if mine else 0
    side = 1.0 if mine else -1.0
    match s.prompt:
        case Prompt.SET_LIVE:
            return rate_setting(s, pool, player, slot)
        case Prompt.MULLIGAN:
            return rate_mulligan(pool, player, slot, hand)
        case Prompt.DISCARD:
            return side * (WEIGHTS.discarded - worth(s, pool, player, slot, hand))
        case Prompt.TO_DECK_TOP:
            return side * (worth(s, pool, player, slot, hand) - WEIGHTS.cycled)
        case Prompt.WON_LIVE:
            return -worth(s, pool, player, slot, 0)
        case Prompt.WAIT:
            active = not has(player.zones[Zone.WAITED], slot)
            return -side * (0.1 + active * stat_of(pool, player, slot, Stat.BLADES))
        case Prompt.ACTIVATE:
            return side * (
                0.1 + has(player.zones[Zone.WAITED], slot) * stat_of(pool, player, slot, Stat.BLADES)
            )
        case Prompt.BOOST | Prompt.DEBUT:
            return (
                side * strength(s, pool, player, 1 << slot) / (1 + 9 * has(player.zones[Zone.WAITED], slot))
            )
        case Prompt.REPOSITION | Prompt.NEGATE:
            return -1.0
        case _:
            return _rate_gain(s, pool, player, slot, hand) if mine else -10 - worth(s, pool, player, slot, 0)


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
            return -strength(s, pool, player, members_in(player, 1 << option))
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
            ratings[index] = rate_play(s, pool, player, action)
        elif verb == Verb.ACTIVATE:
            slot, ordinal = source_named(pool, player, card, option)
            does = pool.abilities[ability_index(pool, player, slot, ordinal)].does
            ratings[index] = (
                rate_ability(s, pool, player, slot, does) if s.main_actions < _MOST_MAIN_ACTIONS else -1.0
            )
        elif verb == Verb.PICK:
            ratings[index] = _rate_pick(s, pool, action)
        else:
            ratings[index] = _rate_answer(s, pool, player, option)
