"""Random and mutated legal decks. Most keep to one group or unit, so that abilities find what they ask for."""

import random
from collections import Counter
from collections.abc import Sequence

from penlight.engine.cards.decks import DECK_SIZES, MAX_COPIES, Deck
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.printed import Kind, PrintedCard

_THEME_WEIGHT = 30
_GROUP_WEIGHT = 8
_MUTATION_RATES = 0.05, 0.6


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


def mutated_decks(pool: CardPool, decks: Sequence[Deck], seed: int, count: int) -> list[Deck]:
    """Return copies of the decks in turn, with some cards swapped for others of about the same cost or score."""
    draw, cards = random.Random(seed), [pool.catalog.find(number) for number in pool.numbers[1:]]
    alike: dict[PrintedCard, tuple[list[str], list[float]]] = {}

    def mutate(deck: Deck) -> Deck:
        rate, chosen = draw.uniform(*_MUTATION_RATES), dict(deck.cards)
        for number in deck.cards:
            if draw.random() < rate:
                old = pool.catalog.find(number)
                if old not in alike:
                    others = [card for card in cards if card.kind == old.kind]
                    alike[old] = [card.number for card in others], [_likeness(old, card) for card in others]
                (new,) = draw.choices(*alike[old])
                if new not in chosen:
                    chosen[new] = chosen.pop(number)
        return Deck(f"{deck.name} mutated", dict(sorted(chosen.items())), deck.energy)

    return [mutate(decks[number % len(decks)]) for number in range(count)]


def _likeness(old: PrintedCard, new: PrintedCard) -> float:
    distance = abs(old.cost - new.cost) + abs(old.score - new.score)
    return 0.25**distance * (_GROUP_WEIGHT if set(old.groups) & set(new.groups) else 1)
