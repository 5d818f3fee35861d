"""Changing a few cards of a deck, so that the same shuffle deals the same hands but for those."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from penlight.engine.cards.card_lists import read_card_list
from penlight.engine.cards.decks import Deck
from penlight.engine.cards.pool import CardPool
from penlight.engine.errors import InputError


def swapped(pool: CardPool, deck: Deck, swaps: Sequence[tuple[str, str]]) -> tuple[Deck, Deck]:
    """Return the deck before and after, listed so that the cards that stay keep their places.

    All copies of an old card leave, unless either card has a count, as in `ID x2`.
    """
    counts, runs = Counter(deck.cards), [[number] for number in deck.cards]
    for texts in swaps:
        place = f"the swap of {texts[0]} for {texts[1]}"
        entries = [read_card_list(text, pool.catalog, place) for text in texts]
        if any(len(each) != 1 for each in entries):
            raise InputError(f"{place}: name one card on each side")
        (old, leaving), (new, coming) = entries[0][0], entries[1][0]
        copies = leaving or coming or counts[old]
        if not 0 < copies <= counts[old]:
            raise InputError(f"{place}: {deck.name} has {counts[old]} of {old}")
        if old == new or (coming or copies) != copies:
            raise InputError(f"{place}: {'they are the same card' if old == new else 'the counts differ'}")
        counts.update({old: -copies, new: copies})
        _join(runs, old, new, place)
    order = [number for run in runs for number in run]
    before = replace(deck, cards={number: deck.cards[number] for number in order if number in deck.cards})
    after = Deck(
        f"{deck.name}, swapped", {number: counts[number] for number in order if counts[number]}, deck.energy
    )
    if problems := pool.problems(after):
        raise InputError(
            f"after the swap, {deck.name} has {'; '.join(problems)}. To swap fewer, write 'ID x2'"
        )
    return before, after


def _join(runs: list[list[str]], old: str, new: str, place: str) -> None:
    """Make the two cards neighbours, and keep those that earlier swaps have made so."""
    first, second = (next((run for run in runs if card in run), [card]) for card in (old, new))
    if first is second or old not in (first[0], first[-1]) or new not in (second[0], second[-1]):
        raise InputError(
            f"{place}: a card can be in two swaps at most, and swaps cannot go round in a circle"
        )
    runs[:] = [run for run in runs if run is not second]
    first[:] = first[:: 1 if first[-1] == old else -1] + second[:: 1 if second[0] == new else -1]
