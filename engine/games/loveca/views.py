"""What a player sees, as a network's input: small numbers, cards in bags, and a row for each action."""

from enum import IntEnum

import numpy as np

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import AREAS, COLOURS, Energy, Layer, Prompt, Stat, Zone
from penlight.engine.games.contract import view_record
from penlight.engine.games.loveca.actions import SPOTS, Verb, split_action
from penlight.engine.games.loveca.choices import candidate_named, picks_made
from penlight.engine.games.loveca.heuristic.worth import next_budget
from penlight.engine.games.loveca.knowledge import held
from penlight.engine.games.loveca.live_phase import HAVE, NEED, active_blades, sum_hearts
from penlight.engine.games.loveca.main_phase import baton_partners, card_in_hand, price
from penlight.engine.games.loveca.modifiers import measure, stat_of, total_of
from penlight.engine.games.loveca.outlook import clear_chance, shortfall, survey
from penlight.engine.games.loveca.quantities import members_in, total_score
from penlight.engine.games.loveca.state import (
    EMPTY,
    MAX_ACTIONS,
    PLAYER_SLOT,
    SLOTS,
    WINNING_LIVES,
    copies,
    dereference,
)
from penlight.engine.jit import Record, clear_record, count, inner, lowest

CERTAIN = 32
"""Chances and shares are stored in 32nds."""

_COST_BANDS = 6

# Each feature's typical size, by which the network divides it; a tuple gives (how many, typical size).
_SIDE = {
    "successes": 1,
    "hand": 5,
    "deck": 30,
    "waiting_room": 20,
    "waiting_lives": 4,
    "unseen_lives": 8,
    "active_energy": 4,
    "energy": 8,
    "hearts": (COLOURS, 3),
    "blades": 6,
    "costs": (AREAS, 8),
    "waited": (AREAS, 1),
    "locked": (AREAS, 1),
    "blade_heart_shares": (COLOURS, 8),
    "face_down": 2,
    "lives": 1,
    "need": (COLOURS, 3),
    "score": 4,
    "clear_chance": CERTAIN,
    "cannot_live": 1,
    "has_won": 1,
    "reach": 8,  # Hearts on the stage, and those to expect of the yell.
    "match_point": 1,
}
_TABLE = {
    "turn": 6,
    "leads": 1,
    "own_phase": 1,
    "to_act": 1,
    "picks": 2,
    "lives_in_hand": 2,
    "best_clear_chance": CERTAIN,
    "step": (24, 1),
    "prompt": (40, 1),
    "best_live_gain": 16,  # The greatest chance times score of a Live in the hand, in quarters.
    "clearable_lives": 16,  # The sum of their chances, in sixteenths.
    "least_shortfall": 6,
    "best_step_up": 6,  # What the best member in the hand would add to the dearest on the stage next turn.
    "hand_costs": (_COST_BANDS, 2),
}
_ACTION = {
    "verb": (len(Verb), 1),
    "area": (AREAS, 1),
    "answer": (COLOURS, 1),
    "theirs": 1,
    "waited": 1,
    "in_hand": 2,
    "second_ability": 1,
    "partners": 1,
    "price": 4,
    "energy_left": 4,
    "cost_gain": 5,
    "heart_gain": 3,
    "blade_gain": 3,
    "clear_chance": CERTAIN,
    "shortfall": 3,
    "score": 4,
    "chance_lost": CERTAIN // 2,
    "over_budget": 5,
}


class Bag(IntEnum):
    HAND = 0
    STAGE = 1
    LIVES = 2
    WAITING_LIVES = 3
    PICKED = 4
    DECK_TOP = 5
    SUBJECT = 6
    THEIR_STAGE = 7
    THEIR_LIVES = 8
    THEIR_KNOWN_HAND = 9


def _layout(table: dict) -> tuple[np.dtype, list[float]]:
    shapes = {name: size if isinstance(size, tuple) else (0, size) for name, size in table.items()}
    dtype = np.dtype([(name, "i1", many or ()) for name, (many, _) in shapes.items()], align=True)
    return dtype, [1 / size for many, size in shapes.values() for _ in range(many or 1)]


_side, _side_scales = _layout(_SIDE)
_table, _table_scales = _layout(_TABLE)
_action, _action_scales = _layout(_ACTION)
_features = np.dtype([("table", _table), ("mine", _side), ("theirs", _side)], align=True)
FEATURE_SCALES = np.array(_table_scales + 2 * _side_scales, np.float32)
ACTION_SCALES = np.array(_action_scales, np.float32)
VIEW = view_record(_features, _action, max_items=4 * SLOTS, max_actions=MAX_ACTIONS)


@inner
def _small(value: int) -> int:
    return max(-127, min(127, value))


@inner
def _observe_side(s: Record, pool: Record, player: Record, lives: int, unseen: int, side: Record) -> int:
    """Describe one player, whose known `lives` are still to be judged. Return the yell cards to come."""
    zones = player.zones
    side.successes, side.has_won = count(zones[Zone.SUCCESS]), player.won != 0
    side.hand, side.deck, side.face_down = (
        count(zones[Zone.HAND]),
        player.deck_count,
        count(zones[Zone.FACE_DOWN]),
    )
    side.waiting_room = count(zones[Zone.WAITING_ROOM])
    side.waiting_lives = count(zones[Zone.WAITING_ROOM] & zones[Zone.LIVES])
    side.unseen_lives = count(unseen & zones[Zone.LIVES])
    side.active_energy = player.energy[Energy.ACTIVE]
    side.energy = player.energy[Energy.ACTIVE] + player.energy[Energy.WAITED]
    side.blades = _small(active_blades(pool, player))
    side.cannot_live = stat_of(pool, player, PLAYER_SLOT, Stat.CANNOT_LIVE) > 0
    for area in range(AREAS):
        slot = player.members[area]
        if slot != EMPTY:
            side.costs[area] = _small(stat_of(pool, player, slot, Stat.COST))
            side.waited[area], side.locked[area] = (
                has(zones[Zone.WAITED], slot),
                has(zones[Zone.ENTERED], slot),
            )
    draws, share = survey(s, pool, player), CERTAIN / max(1, count(unseen))
    reach = draws * count(unseen & ~player.by_blade_heart[0]) / max(1, count(unseen))
    for colour in range(COLOURS):
        reach += s.scratch[HAVE, colour]
        side.hearts[colour] = _small(s.scratch[HAVE, colour])
        side.blade_heart_shares[colour] = share * count(unseen & player.by_blade_heart[colour])
    side.reach, side.match_point = _small(int(reach + 0.5)), side.successes >= WINNING_LIVES - 1
    if lives:
        side.lives = count(lives)
        unshown = total_of(pool, player, lives & ~zones[Zone.LIVE], Stat.SCORE)
        side.score = _small(unshown + max(0, total_score(pool, player)))
        side.clear_chance = CERTAIN * clear_chance(s, pool, player, lives, draws, unseen)
        for colour in range(COLOURS):
            side.need[colour] = _small(s.scratch[NEED, colour])
    return draws


@inner
def _observe_lives_in_hand(
    s: Record, pool: Record, player: Record, lives: int, draws: int, table: Record
) -> None:
    best, gain, clearable, least = 0.0, 0.0, 0.0, 12
    table.lives_in_hand = count(lives)
    while lives:
        slot = lowest(lives)
        chance = clear_chance(s, pool, player, 1 << slot, draws, player.zones[Zone.DECK])
        best, gain = max(best, chance), max(gain, chance * stat_of(pool, player, slot, Stat.SCORE))
        clearable, least = clearable + chance * count(lives & copies(player, slot)), min(least, shortfall(s))
        lives &= ~copies(player, slot)
    table.best_clear_chance, table.least_shortfall = CERTAIN * best, _small(least)
    table.best_live_gain, table.clearable_lives = _small(int(4 * gain)), _small(int(16 * clearable))


@inner
def _observe_members_in_hand(pool: Record, player: Record, members: int, table: Record) -> None:
    dearest, budget = next_budget(pool, player)
    while members:
        slot, members = pop(members)
        cost = stat_of(pool, player, slot, Stat.COST)
        table.hand_costs[min(max(0, cost - 1) // 3, _COST_BANDS - 1)] += 1
        if cost <= budget:
            table.best_step_up = max(table.best_step_up, _small(cost - dearest))


@inner
def _fill_bag(view: Record, bag: int, player: Record, cards: int) -> None:
    size = view.item_count
    while cards:
        slot, cards = pop(cards)
        view.items[size], view.bags[size] = player.cards[slot], bag
        size += 1
    view.item_count = size


@inner
def _fill_bags(s: Record, viewer: int, picked: int, lives: int, view: Record) -> None:
    mine, theirs = s.players[viewer], s.players[1 - viewer]
    view.item_count = 0
    _fill_bag(view, Bag.HAND, mine, mine.zones[Zone.HAND] & ~picked)
    _fill_bag(view, Bag.STAGE, mine, mine.zones[Zone.STAGE])
    _fill_bag(view, Bag.LIVES, mine, lives)
    _fill_bag(view, Bag.WAITING_LIVES, mine, mine.zones[Zone.WAITING_ROOM] & mine.zones[Zone.LIVES])
    _fill_bag(view, Bag.PICKED, mine, picked)
    if mine.deck_count and has(mine.known_to[viewer].pinned, mine.deck_count - 1):
        _fill_bag(view, Bag.DECK_TOP, mine, 1 << mine.deck[mine.deck_count - 1])
    if s.depth:
        owner, slot = dereference(s.about)
        _fill_bag(view, Bag.SUBJECT, s.players[owner], 1 << slot if has(s.players[owner].shown, slot) else 0)
    _fill_bag(view, Bag.THEIR_STAGE, theirs, theirs.zones[Zone.STAGE])
    _fill_bag(view, Bag.THEIR_LIVES, theirs, theirs.zones[Zone.LIVE])
    _fill_bag(view, Bag.THEIR_KNOWN_HAND, theirs, theirs.known_to[viewer].in_hand)
    _fill_bag(view, Bag.THEIR_KNOWN_HAND, theirs, theirs.known_to[viewer].maybe_set)


@inner
def _compare_members(pool: Record, player: Record, slot: int, leaving: int, row: Record) -> None:
    cost, blades = stat_of(pool, player, slot, Stat.COST), stat_of(pool, player, slot, Stat.BLADES)
    hearts = measure(pool, player, slot, Stat.HEARTS, COLOURS, Layer.CURRENT)
    while leaving:
        old, leaving = pop(leaving)
        cost -= stat_of(pool, player, old, Stat.COST)
        blades -= stat_of(pool, player, old, Stat.BLADES)
        hearts -= measure(pool, player, old, Stat.HEARTS, COLOURS, Layer.CURRENT)
    row.cost_gain, row.blade_gain, row.heart_gain = _small(cost), _small(blades), _small(hearts)


@inner
def _observe_play(pool: Record, player: Record, card: int, option: int, row: Record) -> None:
    slot, partners = card_in_hand(player, card), baton_partners(player, option)
    row.area[option % AREAS], row.partners = 1, count(partners)
    row.price = price(pool, player, slot, partners)
    row.energy_left = player.energy[Energy.ACTIVE] - row.price
    _compare_members(pool, player, slot, partners | members_in(player, 1 << option % AREAS), row)


@inner
def _observe_pick(
    s: Record, pool: Record, action: int, lives: int, draws: int, chance: int, row: Record
) -> None:
    owner, slot = candidate_named(s, pool, action)
    player = s.players[owner]
    row.theirs, row.waited = owner != s.to_act, has(player.zones[Zone.WAITED], slot)
    if has(player.zones[Zone.STAGE], slot):
        row.area[player.last_area[slot]] = 1
        _compare_members(pool, player, slot, 0, row)
    elif owner == s.to_act and has(player.zones[Zone.LIVES], slot):
        together = 1 << slot | (lives if s.prompt == Prompt.SET_LIVE else 0)
        row.clear_chance = CERTAIN * clear_chance(s, pool, player, together, draws, player.zones[Zone.DECK])
        row.shortfall, row.score = _small(shortfall(s)), _small(total_of(pool, player, together, Stat.SCORE))
        row.chance_lost = chance - row.clear_chance if together != 1 << slot else 0
    elif owner == s.to_act:
        row.over_budget = _small(stat_of(pool, player, slot, Stat.COST) - next_budget(pool, player)[1])


@inner
def _observe_answer(s: Record, pool: Record, player: Record, option: int, row: Record) -> None:
    row.answer[option % COLOURS] = 1
    if s.prompt == Prompt.COLOUR:
        sum_hearts(pool, player, player.zones[Zone.LIVE], Stat.NEED, s.scratch[NEED])
        row.shortfall = _small(s.scratch[NEED, option] - s.scratch[HAVE, option])
    elif s.prompt == Prompt.DEBUT_AREA or s.prompt == Prompt.NEW_AREA:
        player = s.players[dereference(s.about)[0]]
        row.area[option] = 1
        row.cost_gain = _small(-total_of(pool, player, members_in(player, 1 << option), Stat.COST))


@inner
def _observe_actions(s: Record, pool: Record, lives: int, draws: int, view: Record) -> None:
    player = s.players[s.to_act]
    for index in range(view.action_count):
        verb, card, option = split_action(s.actions[index])
        owner, slot = dereference(card)
        row = view.named_actions[index]
        clear_record(row)
        row.verb[verb] = 1
        names_card = verb != Verb.PASS and verb != Verb.ANSWER
        view.action_items[index] = s.players[owner].cards[slot] if names_card else 0
        if names_card and owner == s.to_act:
            row.in_hand = count(player.zones[Zone.HAND] & ~s.picked[owner] & copies(player, slot))
        if verb == Verb.PLAY:
            _observe_play(pool, player, card, option, row)
        elif verb == Verb.PICK:
            _observe_pick(s, pool, s.actions[index], lives, draws, view.named.mine.clear_chance, row)
        elif verb == Verb.ANSWER:
            _observe_answer(s, pool, player, option, row)
        elif verb == Verb.PASS:
            row.energy_left = player.energy[Energy.ACTIVE]
        else:
            row.second_ability = option >= SPOTS
            if option % SPOTS < AREAS:
                row.area[option % SPOTS] = 1


@inner
def observe(s: Record, pool: Record, viewer: int, view: Record) -> None:
    mine, theirs, table = s.players[viewer], s.players[1 - viewer], view.named.table
    acts = s.to_act == viewer
    picked = s.picked[viewer] if acts else 0
    setting = picked if s.prompt == Prompt.SET_LIVE else 0
    lives = (mine.zones[Zone.LIVE] | mine.zones[Zone.FACE_DOWN] | setting) & mine.zones[Zone.LIVES]
    hand = mine.zones[Zone.HAND] & ~picked

    clear_record(view.named)
    _observe_side(
        s, pool, theirs, theirs.zones[Zone.LIVE], theirs.zones[Zone.DECK] | held(theirs), view.named.theirs
    )
    draws = _observe_side(s, pool, mine, lives, mine.zones[Zone.DECK], view.named.mine)
    table.turn, table.step[s.step], table.prompt[s.prompt] = min(s.turn, 30), 1, 1
    table.leads, table.own_phase, table.to_act = s.leader == viewer, s.current == viewer, acts
    table.picks = picks_made(s) if acts else 0
    _observe_lives_in_hand(s, pool, mine, hand & mine.zones[Zone.LIVES], draws, table)
    _observe_members_in_hand(pool, mine, hand & mine.zones[Zone.MEMBERS], table)
    _fill_bags(s, viewer, picked, lives, view)
    view.action_count = s.action_count if acts else 0
    _observe_actions(s, pool, lives, draws, view)
