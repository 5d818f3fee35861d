"""What one player, the viewer, can deduce about where one player's hidden cards are.

Both deck lists are open, so the viewer knows which cards are hidden, only not where each is. Knowledge
is updated from what the viewer sees and from nothing else. Its sets of cards count copies from the first
one up, because nobody can tell which copy they saw.
"""

from penlight.engine.bits import below, has, pop
from penlight.engine.cards.bytecode import Zone
from penlight.engine.games.loveca.state import MAX_CLUES, copies
from penlight.engine.jit import Record, copy_record, count, highest, inner, lowest


@inner
def held(player: Record) -> int:
    """Return the cards that only their owner sees."""
    return player.zones[Zone.HAND] | player.zones[Zone.FACE_DOWN]


@inner
def _with(player: Record, known: int, cards: int) -> int:
    while cards:
        slot, cards = pop(cards)
        known |= 1 << lowest(copies(player, slot) & ~known)
    return known


@inner
def _without(player: Record, known: int, cards: int) -> int:
    while cards:
        slot, cards = pop(cards)
        if known & copies(player, slot):
            known &= ~(1 << highest(known & copies(player, slot)))
    return known


@inner
def known_held(player: Record, k: Record) -> int:
    return _with(player, k.in_hand, k.maybe_set)


@inner
def cards_at(player: Record, places: int) -> int:
    cards = 0
    while places:
        place, places = pop(places)
        cards |= 1 << player.deck[place]
    return cards


@inner
def _remove_clue(k: Record, index: int) -> None:
    k.clue_count -= 1
    copy_record(k.clues[index], k.clues[k.clue_count])


@inner
def must_be_held(clue: Record) -> int:
    return max(clue.surely_held, count(clue.cards) - count(clue.places))


@inner
def _draw_conclusions(player: Record, k: Record) -> None:
    """Turn each clue that leaves only one possibility into a fact."""
    for index in range(k.clue_count - 1, -1, -1):
        clue = k.clues[index]
        clue.held = min(clue.held, count(clue.cards))
        all_alike = clue.cards and not clue.cards & ~copies(player, lowest(clue.cards))
        if all_alike and not clue.held and count(clue.cards) == count(clue.places):
            k.pinned |= clue.places
        elif must_be_held(clue) == count(clue.cards) and not (clue.cards and player.zones[Zone.FACE_DOWN]):
            k.in_hand = _with(player, k.in_hand, clue.cards)
        else:
            continue
        _remove_clue(k, index)


@inner
def _add_clue(player: Record, k: Record, cards: int, places: int, may_be_held: int, with_hand: bool) -> None:
    """Add a clue, merged with those that share its places or, `with_hand`, that reach the hand."""
    surely_held = 0
    for index in range(k.clue_count - 1, -1, -1):
        clue = k.clues[index]
        if clue.places & places or (with_hand and clue.held) or k.clue_count == MAX_CLUES:
            cards = _with(player, cards, clue.cards)
            places |= clue.places
            may_be_held += clue.held
            surely_held += 0 if with_hand else must_be_held(clue)
            _remove_clue(k, index)
    clue = k.clues[k.clue_count]
    clue.cards, clue.places, clue.surely_held = cards, places, surely_held
    clue.held = clue.early = may_be_held
    k.clue_count += 1
    _draw_conclusions(player, k)


@inner
def _has_every_copy(player: Record, clue: Record, slot: int) -> bool:
    """Test whether a hidden card that is now seen has to be one of the clue's."""
    alike = copies(player, slot)
    return count(clue.cards & alike) == count(alike & (held(player) | player.zones[Zone.DECK]))


@inner
def see_place(player: Record, k: Record, place: int) -> None:
    """The viewer sees the card at one place of the deck."""
    k.pinned |= 1 << place
    slot = player.deck[place]
    for index in range(k.clue_count):
        clue = k.clues[index]
        if has(clue.places, place):
            if clue.cards & copies(player, slot) and not _has_every_copy(player, clue, slot):
                clue.surely_held = max(0, clue.surely_held - 1)
            clue.places &= ~(1 << place)
            clue.cards = _without(player, clue.cards, 1 << slot)
            _draw_conclusions(player, k)
            return


@inner
def blur(player: Record, k: Record, places: int) -> None:
    """The cards at `places` may have been reordered out of the viewer's sight."""
    if k.pinned & places or k.clue_count:
        cards = _with(player, 0, cards_at(player, k.pinned & places))
        k.pinned &= ~places
        _add_clue(player, k, cards, places, 0, False)


@inner
def _moved_bit(mask: int, source: int, target: int) -> int:
    rest = (mask & below(source)) | (mask >> 1 & ~below(source))
    return (rest & below(target)) | (rest & ~below(target)) << 1 | (mask >> source & 1) << target


@inner
def follow_card(k: Record, source: int, target: int) -> None:
    """A card goes from one place of the deck to another, and those between close up."""
    k.pinned = _moved_bit(k.pinned, source, target)
    for index in range(k.clue_count):
        k.clues[index].places = _moved_bit(k.clues[index].places, source, target)


@inner
def see_top_leave(player: Record, k: Record) -> None:
    top = player.deck_count - 1
    if k.clue_count:
        see_place(player, k, top)
    k.pinned &= ~(1 << top)


@inner
def see_enter_hand(player: Record, k: Record, cards: int) -> None:
    k.in_hand = _with(player, k.in_hand, cards)
    k.late += count(cards)


@inner
def watch_draw(player: Record, k: Record) -> None:
    """The top card goes to the hand, face down to the viewer."""
    top = player.deck_count - 1
    if has(k.pinned, top):
        k.pinned &= ~(1 << top)
        see_enter_hand(player, k, 1 << player.deck[top])
        return
    k.late += 1
    for index in range(k.clue_count):
        clue = k.clues[index]
        if has(clue.places, top):
            clue.places &= ~(1 << top)
            clue.held += 1
            _draw_conclusions(player, k)
            return


@inner
def see_held_card_leave(player: Record, k: Record, slot: int) -> None:
    """A card of the hand, or a face-down one, is shown. It may be any copy that could be there."""
    card, alike = 1 << slot, copies(player, slot)
    from_hand = has(player.zones[Zone.HAND], slot)
    k.late = max(0, k.late - from_hand)
    if from_hand and k.in_hand & alike:
        k.in_hand = _without(player, k.in_hand, card)
    elif k.maybe_set & alike:
        k.maybe_set = _without(player, k.maybe_set, card)
    elif k.clue_count:
        for index in range(k.clue_count):
            clue = k.clues[index]
            clue.early = min(clue.held, clue.early + from_hand)
            if clue.held and clue.cards & alike:
                clue.held -= _has_every_copy(player, clue, slot)
                clue.surely_held = max(0, clue.surely_held - 1)
                clue.cards = _without(player, clue.cards, card)
        _draw_conclusions(player, k)


@inner
def see_hand_cards(player: Record, k: Record, cards: int) -> None:
    """Cards are revealed and stay in the hand."""
    rest = cards
    while rest:
        slot, rest = pop(rest)
        see_held_card_leave(player, k, slot)
    k.in_hand = _with(player, k.in_hand, cards)


@inner
def watch_hand_to_deck(player: Record, k: Record, places: int) -> None:
    """Unseen cards of the hand have gone to `places`: any known card may be among them."""
    cards = known_held(player, k)
    k.in_hand = k.maybe_set = k.late = 0
    _add_clue(player, k, cards, places, count(cards), True)


@inner
def watch_set(k: Record) -> None:
    k.maybe_set, k.in_hand, k.late = k.in_hand, 0, 0
    for index in range(k.clue_count):
        k.clues[index].early = k.clues[index].held


@inner
def see_all_turned_up(player: Record, k: Record) -> None:
    k.in_hand, k.maybe_set = known_held(player, k), 0
    _draw_conclusions(player, k)


@inner
def watch_refresh(player: Record, k: Record, sees_hand: bool, added: int) -> None:
    """`added` cards are about to go under the deck. None of the cards hidden so far can be among them."""
    places = below(player.deck_count) & ~k.pinned
    unseen = 0 if sees_hand else held(player)
    known = known_held(player, k)
    cards = _without(player, _with(player, 0, cards_at(player, places) | unseen), known)
    k.clue_count = 0
    _add_clue(player, k, cards, places, count(unseen) - count(known), False)
    k.pinned <<= added
    k.clues[0].places <<= added
