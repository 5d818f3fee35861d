"""Random legal decks. Most keep to one group or unit, so that abilities find what they ask for."""

import random
from collections import Counter
from collections.abc import Sequence

from penlight.engine.cards.decks import DECK_SIZES, MAX_COPIES, Deck
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.printed import Kind

_THEME_WEIGHT = 30


def random_decks(pool: CardPool, seed: int, count: int, favourites: Sequence[str] = ()) -> list[Deck]:
    draw = random.Random(seed)
    cards = [pool.catalog.find(number) for number in pool.numbers[1:]]
    themes = [{card for card in cards if tag in card.groups + card.units} for tag in pool.tags]
    favoured = {pool.catalog.find(number) for number in favourites}

    def deck() -> Deck:
        theme, chosen = favoured or draw.choice([*themes, set(), set(), set()]), Counter[str]()
        for kind in (Kind.MEMBER, Kind.LIVE):
            of_kind = [card for card in cards if card.kind == kind]
            order = sorted(of_kind, key=lambda card: draw.random() / (_THEME_WEIGHT if card in theme else 1))
            copies = [card.number for card in order for _ in range(draw.randint(1, MAX_COPIES))]
            chosen.update(copies[: DECK_SIZES[kind]])
        return Deck("random", dict(chosen), DECK_SIZES[Kind.ENERGY])

    return [deck() for _ in range(count)]
