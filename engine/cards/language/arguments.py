"""Readers of a verb's arguments, which may come in any order."""

from typing import Any

from penlight.engine.cards.bytecode import Calc, Who, Zone
from penlight.engine.cards.language import nouns
from penlight.engine.cards.language.nouns import whose
from penlight.engine.cards.language.rules import READERS, as_is, means, reader, require
from penlight.engine.cards.tree import Calculate, Cards, Count, Measure, Number, Pick, SumAtMost

Argument = tuple[tuple[str, Any], ...]
HowMany = tuple[Number | None, bool]
"""A count, if any, and whether fewer will do."""

READERS["destination"] = as_is
means(any_number=(None, True), all_of_them=(None, False))
means(in_any_order=(), in_any_mix=(), revealing=(("reveal", True),))


class Arguments:
    """A verb takes the arguments that it understands, and any left over refuse the reading."""

    def __init__(self, arguments: tuple[Argument, ...]) -> None:
        pairs = [pair for argument in arguments for pair in argument if pair[1] is not None]
        self._given = dict(pairs)
        require(len(self._given) == len(pairs), "a verb has the same argument twice")

    def __contains__(self, role: str) -> bool:
        return role in self._given

    def take(self, role: str, default: Any = None) -> Any:
        return self._given.pop(role, default)

    def pick(self, subject: Cards) -> Pick:
        """Take the object with its source and amount. With none of them, the verb is about `subject`."""
        if not ("object" in self or "source" in self):
            require("amount" not in self, "a number of nothing")
            return Pick(subject)
        cards = nouns.cards(self.take("source"), self.take("object"), self.take("limit"))
        return Pick(cards, *self.take("amount", (None, False)))

    def plain_count(self) -> Number:
        """Take "N cards", where nothing more can be said of the cards."""
        count, up_to = self.take("amount", (1 if self.take("top card") else None, False))
        require(
            self.take("object", ()) == () and count is not None and not up_to, "expected a number of cards"
        )
        return count

    def done(self, effect: Any) -> Any:
        require(not self._given, f"a verb cannot take its {' and '.join(self._given)}")
        return effect


@reader
def so_many(number: str) -> HowMany:
    return int(number), False


@reader
def up_to(number: str | Number) -> HowMany:
    return int(number) if isinstance(number, str) else number, True


@reader
def direct_object(cards: Cards, amount: HowMany | None) -> Argument:
    return ("object", cards), ("amount", amount)


@reader
def how_many(amount: HowMany) -> Argument:
    return (("amount", amount),)


@reader
def source(place: Cards) -> Argument:
    return (("source", place),)


@reader
def from_deck(owner: Who | None) -> Argument:
    return (("deck", whose(owner)),)


@reader
def top_card(owner: Who | None) -> Argument:
    return ("deck", whose(owner)), ("top card", True)


@reader
def from_energy_deck(owner: Who | None) -> Argument:
    require(owner in (None, Who.MASTER, Who.ACTOR), "only one's own energy deck can be used")
    return (("energy deck", True),)


@reader
def energy_object(amount: HowMany | None) -> Argument:
    return ("energy", True), ("amount", amount)


@reader
def to(owner: Who | None, destination: str) -> Argument:
    require(owner != Who.OPPONENT, "a card goes to its owner's zone")  # 4.1.7
    return (("destination", destination),)


@reader
def to_area_of(cards: Cards) -> Argument:
    return (("area", cards),)


@reader
def in_state(state: str) -> Argument:
    return (("waited", state.startswith("ウェイト")),)


@reader
def summing_to(measure: Measure, limit: str) -> Argument:
    return (("limit", (SumAtMost(measure, int(limit)),)),)


@reader
def down_to(owner: Who | None, size: str) -> Argument:
    excess = Calculate(Count(nouns.zone_of(owner, Zone.HAND)), Calc.MINUS, int(size))
    return (("excess", excess),)
