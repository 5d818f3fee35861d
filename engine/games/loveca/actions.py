"""Actions, and the list of them that a decision offers.

An action is a verb, a card and an option in 16 bits. It names a card by its first copy, never by its
position in a hand, so it means the same in every sampled world.
"""

from enum import IntEnum

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import AREAS, Zone
from penlight.engine.games.loveca.state import (
    MAX_ACTIONS,
    copies,
    dereference,
    first_copy,
    has_room,
    reference,
)
from penlight.engine.jit import Record, count, inner, lowest


class Verb(IntEnum):
    PASS = 0
    PLAY = 1  # Option: area + AREAS * Baton.
    ACTIVATE = 2  # Option: spot + SPOTS * the ability's place on its card.
    RESOLVE = 3  # Likewise.
    PICK = 4  # Option: spot.
    ANSWER = 5  # Option: the answer.


class Baton(IntEnum):
    NONE = 0
    ONE = 1
    ALSO_NEXT = 2  # And the member one area to the right, wrapping round,
    ALSO_PREVIOUS = 3  # or to the left.


SPOTS = 4
"""A spot tells copies apart: a member's area, or else AREAS, plus a picked Live's rank among its copies."""
PASS = 0
_CARD_SHIFT = 6
_VERB_SHIFT = 13


@inner
def make_action(verb: int, card: int, option: int) -> int:
    return verb << _VERB_SHIFT | card << _CARD_SHIFT | option


@inner
def split_action(action: int) -> tuple[int, int, int]:
    """Return the verb, the card's reference and the option."""
    return action >> _VERB_SHIFT, action % (1 << _VERB_SHIFT) >> _CARD_SHIFT, action % (1 << _CARD_SHIFT)


@inner
def second_partner_area(area: int, baton: int) -> int:
    return (area + baton - Baton.ONE) % AREAS


@inner
def card_action(s: Record, verb: int, owner: int, slot: int, option: int) -> int:
    return make_action(verb, reference(owner, first_copy(s.players[owner], slot)), option)


@inner
def ability_action(s: Record, verb: int, owner: int, slot: int, ordinal: int) -> int:
    player = s.players[owner]
    spot = player.last_area[slot] if has(player.zones[Zone.STAGE], slot) else AREAS
    return card_action(s, verb, owner, slot, spot + SPOTS * ordinal)


@inner
def ask(s: Record, player: int, prompt: int) -> None:
    """Open a decision, with no actions yet."""
    s.to_act = player
    s.prompt = prompt
    s.action_count = 0


@inner
def offer(s: Record, action: int) -> None:
    if has_room(s, s.action_count, MAX_ACTIONS):
        s.actions[s.action_count] = action
        s.action_count += 1


@inner
def offer_answers(s: Record, options: int) -> None:
    while options:
        option, options = pop(options)
        offer(s, make_action(Verb.ANSWER, 0, option))


@inner
def offer_cards(s: Record, owner: int, cards: int) -> None:
    """Offer a pick of each of `cards`, with copies that cannot differ as one."""
    player = s.players[owner]
    for area in range(AREAS):
        slot = player.members[area]
        if slot >= 0 and has(cards, slot):
            offer(s, card_action(s, Verb.PICK, owner, slot, area))
    cards &= ~player.zones[Zone.STAGE]
    while cards:
        slot = lowest(cards)
        alike = cards & copies(player, slot)
        may_differ = s.depth > 0 and alike & player.zones[Zone.LIVE] & player.zones[Zone.MODIFIED] != 0
        for rank in range(count(alike) if may_differ else 1):
            offer(s, card_action(s, Verb.PICK, owner, slot, AREAS + rank))
        cards &= ~alike


@inner
def picked_slot(s: Record, action: int, candidates: int) -> int:
    """Find the card that a PICK names among its owner's `candidates`."""
    _, card, spot = split_action(action)
    owner, first = dereference(card)
    player = s.players[owner]
    if spot < AREAS:
        return player.members[spot]
    alike = candidates & copies(player, first) & ~player.zones[Zone.STAGE]
    for _ in range(spot - AREAS):
        alike = pop(alike)[1]
    return lowest(alike)
