"""A position as one player describes it, and the worlds that it may stand for."""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from penlight.engine.cards.bytecode import DECK_SIZE, Expiry, Stat
from penlight.engine.cards.decks import Deck
from penlight.engine.errors import InputError
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.position import Position
from penlight.engine.scenes.staging import AREA_WORDS, Side, add_modifier, open_main_phase

ME, THEM = 0, 1


@dataclass
class Half:
    """One player's half of the table, with the keys of a scene."""

    seen: Side = field(default_factory=lambda: Side(numbers={"energy": 0}))
    unseen: dict[str, int] = field(default_factory=dict)
    """How many more cards are in the `hand`, among the face-down `lives`, and in the `waiting_room`."""
    used: list[str] = field(default_factory=list)
    """Areas whose members have used up their abilities for this turn."""

    @property
    def cards(self) -> Counter[str]:
        return Counter(number for zone in self.seen.cards.values() for number in zone)

    @property
    def deck_size(self) -> int:
        return DECK_SIZE - self.cards.total() - sum(self.unseen.values())

    def misfit(self, deck: Deck) -> str:
        """Say why these cannot be that deck's cards, if they cannot."""
        for number, count in (self.cards - Counter(deck.cards)).items():
            held = deck.cards.get(number, 0)
            return f"{deck.name} has {held} of {number}, not {held + count}"
        return ""

    def likelihood(self, deck: Deck) -> float:
        """Return a number in proportion to the chance that this deck would have shown these cards."""
        return float(
            math.prod(math.perm(deck.cards.get(number, 0), count) for number, count in self.cards.items())
        )

    def completed(self, deck: Deck, random: np.random.Generator) -> Side:
        rest = random.permutation(list((Counter(deck.cards) - self.cards).elements())).tolist()
        cards = dict(self.seen.cards)
        for zone, count in self.unseen.items():
            cards[zone], rest = cards.get(zone, []) + rest[:count], rest[count:]
        return Side(cards | {"deck": rest}, self.seen.marks, self.seen.numbers)


@dataclass
class Described:
    deck: Deck
    me: Half
    them: Half = field(default_factory=Half)
    opponents: list[Deck] = field(default_factory=list)
    """The lists that the opponent may be playing."""
    turn: int = 1
    leader: int = ME
    phase: str = "main"

    def world(self, game: Loveca, opponent: int, random: np.random.Generator) -> Position:
        """Lay out the table with a guess at the unseen cards. This deck is the game's first. No decision is open."""
        position = Position.start(game, setup=game.setup(0, opponent))
        state, halves = position.states[0], ((self.me, self.deck), (self.them, game.decks[opponent]))
        for player, (half, deck) in zip(state["players"], halves, strict=True):
            if misfit := half.misfit(deck):
                raise InputError(misfit)
            half.completed(deck, random).lay_out(player, game.pool)
            _use_up(game, player, half.used)
        _make_known(game, state["players"][THEM], self.them.seen.cards.get("hand", []))
        open_main_phase(state, self.turn, self.leader)
        return position


def _use_up(game: Loveca, player: np.void, areas: list[str]) -> None:
    for slot in (player["members"][AREA_WORDS[area]] for area in areas):
        card = game.pool.cards[player["cards"][slot]]
        for ordinal, limit in enumerate(
            game.pool.abilities["limit"][card["first_ability"] :][: card["ability_count"]]
        ):
            if limit:
                add_modifier(player, int(slot), Stat.USES + ordinal, limit, Expiry.TURN)


def _make_known(game: Loveca, player: np.void, hand: list[str]) -> None:
    """Knowledge counts copies from the first one up."""
    for number, count in Counter(hand).items():
        first = player["cards"].tolist().index(game.pool.rows[number])
        player["known_to"][ME]["in_hand"] |= (1 << count) - 1 << first
