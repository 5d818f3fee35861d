"""Redraw the hidden cards from one player's knowledge.

Nothing here reads where a hidden card really is, except to choose among copies, so a seed gives the
same world whatever the truth.
"""

from penlight.engine.bits import below, has, pop
from penlight.engine.cards.bytecode import SET_REGISTERS, Zone
from penlight.engine.games.loveca.knowledge import cards_at, held, must_be_held
from penlight.engine.games.loveca.state import copies
from penlight.engine.jit import Record, count, inner, lowest
from penlight.engine.rng import random_member, random_subset, shuffle_into

_SHUFFLED, _OLD_DECK = 0, 1  # Rows of the state's scratch space.


@inner
def _claim(player: Record, free: int, known: int, favoured: int) -> int:
    """Choose free copies to stand for `known` cards."""
    claimed = 0
    while known:
        slot, known = pop(known)
        alike = copies(player, slot) & free & ~claimed
        claimed |= 1 << lowest(alike & favoured if alike & favoured else alike)
    return claimed


@inner
def _place_clues(s: Record, player: Record, k: Record, free: int, room: int) -> tuple[int, int, int, int]:
    """Scatter each clue's cards. Return those put in the deck, their places, those held, and the late ones."""
    placed = filled = kept = late = 0
    for index in range(k.clue_count):
        room -= must_be_held(k.clues[index])
    for index in range(k.clue_count):
        clue = k.clues[index]
        cards = _claim(player, free & ~placed & ~kept, clue.cards, 0)
        drawn = random_subset(s, cards, must_be_held(clue))
        cards &= ~drawn
        # Bits above the deck stand for further seats in the hand.
        seats = clue.places | below(min(clue.held - count(drawn), room)) << player.deck_count
        while cards:
            slot, cards = pop(cards)
            seat = random_member(s, seats)
            seats &= ~(1 << seat)
            if seat < player.deck_count:
                player.deck[seat] = slot
                placed |= 1 << slot
                filled |= 1 << seat
            else:
                drawn |= 1 << slot
                room -= 1
        kept |= drawn
        late |= random_subset(s, drawn, count(drawn) - clue.early)
    return placed, filled, kept, late


@inner
def _deal_rest(s: Record, player: Record, cards: int, places: int) -> int:
    """Fill `places` from `cards` at random, and return the cards left over."""
    shuffled = s.scratch[_SHUFFLED]
    shuffle_into(s, cards, shuffled, 0)
    for index in range(count(places)):
        place, places = pop(places)
        player.deck[place] = shuffled[index]
        cards &= ~(1 << shuffled[index])
    return cards


@inner
def _split_held(s: Record, player: Record, k: Record, in_hand: int, maybe_set: int, others: int) -> None:
    """Choose the face-down cards among those that were in the hand when Lives were set."""
    cards = in_hand | maybe_set | others
    face_down = player.zones[Zone.FACE_DOWN]
    if face_down:
        early = count(cards) - max(k.late, count(in_hand))
        maybe_set |= random_subset(s, others, early - count(maybe_set))
        face_down = random_subset(s, maybe_set, count(face_down))
    player.zones[Zone.FACE_DOWN] = face_down
    player.zones[Zone.HAND] = cards & ~face_down


@inner
def _follow_in_frames(s: Record, owner: int, old_deck: int, old_hand: int) -> None:
    """Make the abilities in progress hold the cards that now lie where their unseen cards lay."""
    player = s.players[owner]
    hand = player.zones[Zone.HAND] & ~player.shown
    shuffle_into(s, hand, s.scratch[_SHUFFLED], 0)
    for depth in range(s.depth):
        sets = s.frames[depth].sets
        for register in range(SET_REGISTERS):
            unseen = sets[register, owner] & (old_deck | old_hand) & ~player.shown
            successors = 0
            for place in range(player.deck_count if unseen & old_deck else 0):
                if has(unseen, s.scratch[_OLD_DECK, place]):
                    successors |= 1 << player.deck[place]
            for index in range(min(count(unseen & old_hand), count(hand))):
                successors |= 1 << s.scratch[_SHUFFLED, index]
            sets[register, owner] = sets[register, owner] & ~unseen | successors


@inner
def redraw(s: Record, owner: int, viewer: int) -> None:
    """Redraw the cards of `owner` that `viewer` cannot see."""
    player = s.players[owner]
    k = player.known_to[viewer]
    old_deck = player.zones[Zone.DECK]
    old_held = 0 if owner == viewer else held(player)
    for place in range(player.deck_count if s.depth else 0):
        s.scratch[_OLD_DECK, place] = player.deck[place]

    free = (old_deck | old_held) & ~cards_at(player, k.pinned)
    in_hand = _claim(player, free, k.in_hand, player.shown & old_held)
    maybe_set = _claim(player, free & ~in_hand, k.maybe_set, 0)
    free &= ~(in_hand | maybe_set)
    placed, filled, kept, late = _place_clues(
        s, player, k, free, count(old_held) - count(in_hand | maybe_set)
    )
    kept |= _deal_rest(s, player, free & ~(placed | kept), below(player.deck_count) & ~(k.pinned | filled))

    if owner != viewer:
        _split_held(s, player, k, in_hand | late, maybe_set, kept & ~late)
        player.zones[Zone.DECK] = (old_deck | old_held) & ~held(player)
    # The other player's clues are about the true world, and may not hold in this one.
    player.known_to[1 - viewer].clue_count = 0
    if s.depth:
        _follow_in_frames(s, owner, old_deck, old_held)
