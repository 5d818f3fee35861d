"""Loveca with a pool of cards and a pool of decks."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from penlight.engine.cards.bytecode import MAX_DECKS, POOL
from penlight.engine.cards.decks import Deck, read_deck, read_decks
from penlight.engine.cards.features import CARD_FEATURES, card_features
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.sources import DEMO_DECKS, load_cards
from penlight.engine.errors import InputError
from penlight.engine.games.contract import Encoding, Game, column_names
from penlight.engine.games.loveca import rules, views, words  # noqa: F401 (rules defines the contract)
from penlight.engine.games.loveca.state import ENERGY_CARDS, STATE


class Loveca(Game):
    """Every ordered pair of the decks is a setup: number `i * len(decks) + j` seats deck i against deck j."""

    name = "loveca"
    state = STATE
    view = views.VIEW
    hides_cards = True

    def __init__(self, pool: CardPool, decks: Sequence[Deck], as_listed: bool = False) -> None:
        """A shuffle starts from the cards in the order of their numbers or, `as_listed`, in that of the deck."""
        if not 1 <= len(decks) <= MAX_DECKS:
            raise InputError(f"a game needs 1 to {MAX_DECKS} decks, not {len(decks)}")
        for deck in decks:
            if problems := pool.problems(deck):
                raise InputError(f"the deck {deck.name} cannot be played: " + "; ".join(problems))
        self._seat(pool, decks, as_listed)

    @classmethod
    def unchecked(cls, pool: CardPool, lists: Sequence[Sequence[str]]) -> "Loveca":
        """Take any lists of 60 playable card numbers, legal or not, as scenes need."""
        game = cls.__new__(cls)
        game._seat(pool, [Deck("scene", Counter(numbers), ENERGY_CARDS) for numbers in lists])
        return game

    def _seat(self, pool: CardPool, decks: Sequence[Deck], as_listed: bool = False) -> None:
        self.pool, self.decks, self.setups = pool, tuple(decks), len(decks) ** 2
        self.usual_setup = min(1, self.setups - 1)
        self.rules = np.zeros(1, POOL)
        for table in ("cards", "abilities", "code"):
            self.rules[table][0, : len(getattr(pool, table))] = getattr(pool, table)
        for row, deck in zip(self.rules["decks"][0], decks, strict=False):
            rows = [pool.rows[number] for number in Counter(deck.cards).elements()]
            row[:] = rows if as_listed else sorted(rows)
        self.rules["deck_count"] = len(decks)

    def setup(self, first: int, second: int) -> int:
        """Return the setup that gives player 0 the deck at index `first`, and player 1 that at `second`."""
        return first * len(self.decks) + second

    @cached_property
    def encoding(self) -> Encoding:
        columns = {
            "features": column_names(self.view["named"]),
            "bags": [bag.name.lower() for bag in views.Bag],
            "action_features": column_names(self.view["named_actions"].base),
            "item_features": column_names(CARD_FEATURES),
        }
        return Encoding(
            columns, views.FEATURE_SCALES, views.ACTION_SCALES, card_features(self.pool), self.pool.numbers
        )

    def describe_action(self, state: np.void, action: int) -> str:
        return words.describe_action(self.pool, state, action)

    def describe_position(self, state: np.void, player: int) -> str:
        return words.describe_position(self.pool, self.rules, state, player)


def load_game(cards: Sequence[Path | str] = (), decks: Sequence[Path | str] = ()) -> Loveca:
    """Load card lists, and deck files or folders of them. Either defaults to the demo's."""
    pool = load_cards(*cards)
    return Loveca(pool, playable_decks(pool, decks or [DEMO_DECKS]))


def playable_decks(pool: CardPool, paths: Sequence[Path | str]) -> list[Deck]:
    """Read deck files, or folders of them, and refuse a deck that is illegal or has an unsupported card."""
    loaded = []
    for path in map(Path, paths):
        for deck in read_decks(path, pool.catalog) if path.is_dir() else [read_deck(path, pool.catalog)]:
            if problems := pool.problems(deck):
                raise InputError(f"{path}: the deck {deck.name} cannot be played: " + "; ".join(problems))
            loaded.append(deck)
    return loaded
