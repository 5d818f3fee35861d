"""Readers of a verb's arguments, which may come in any order."""

from collections.abc import Callable
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import ALL_AREAS, Area, Trait, Who
from penlight.engine.cards.language import nouns
from penlight.engine.cards.language.nouns import whose
from penlight.engine.cards.language.numbers import HowMany
from penlight.engine.cards.language.rules import READERS, as_is, means, reader, require
from penlight.engine.cards.tree import Cards, Effect, Measure, Number, Pick

Argument = tuple[tuple[str, Any], ...]
"""Pairs of a role, such as "object", and what fills it."""
ALL_ENERGY = 12

READERS["destination"] = as_is
means(freely=(), face_up=(("face up", True),), shuffling=(("shuffle", True),), revealing=(("reveal", True),))


class Arguments:
    """A verb takes the arguments that it understands, and any left over refuse the reading."""

    def __init__(self, pairs: Argument) -> None:
        self._given = dict(pairs)
        require(len(self._given) == len(pairs), "a verb has the same argument twice")

    def __contains__(self, role: str) -> bool:
        return role in self._given

    def take(self, role: str, default: Any = None) -> Any:
        return self._given.pop(role, default)

    def pick(self, subject: Cards) -> Pick:
        """Take the object with its source and amount. With none of them, the verb is about `subject`."""
        if not ("object" in self or "source" in self):
            if "amount" not in self:
                return Pick(subject)
            self._given["source"] = (t.Those(t.Role.PILE),)  # その中から holds for the whole sentence.
        cards, amount = (
            nouns.cards(self.take("source"), self.take("object"), self.take("limit")),
            self.take("amount", HowMany()),
        )
        alike = [part for part in cards if isinstance(part, t.Alike)]
        require(not alike or amount == HowMany(2), "alike cards are picked in pairs")
        return Pick(cards, amount.count, amount.up_to)

    def plain_count(self) -> Number:
        """Take "N cards", where nothing more can be said of the cards."""
        amount = self.take("amount", HowMany(1 if self.take("top card") else None))
        require(
            self.take("object", ()) == () and amount.count is not None and not amount.up_to,
            "expected a number",
        )
        return amount.count

    def check_all_taken(self) -> None:
        require(not self._given, f"a verb cannot take its {' and '.join(self._given)}")


def verb(meaning: Callable[[Arguments], Effect]) -> Callable[..., tuple[Any, ...]]:
    """Register the reader of a verb. Arguments joined by か or と give it one effect for each."""

    def effect_of(pairs: Argument) -> Effect:
        given = Arguments(pairs)
        effect = meaning(given)
        given.check_all_taken()
        return effect

    def read(*arguments: Argument) -> tuple[Any, ...]:
        pairs = tuple(pair for argument in arguments for pair in argument if pair[1] is not None)
        require(not pairs or pairs[0][0] != "floating", "it belongs to the sentence")
        floating = [value for role, value in pairs if role == "floating"]
        lists = [(role, value) for role, value in pairs if role in ("か", "と")]
        shared = tuple(pair for pair in pairs if pair[0] not in ("floating", "か", "と"))
        require(len(lists) <= 1, "two lists of arguments")
        effects = [effect_of(_with_shared(each, shared)) for each in (lists[0][1] if lists else [()])]
        either = lists and lists[0][0] == "か"
        return (*floating, *([t.Modes(tuple((effect,) for effect in effects))] if either else effects))

    READERS[meaning.__name__] = read
    return read


def _with_shared(own: Argument, shared: Argument) -> Argument:
    """An amount after a list belongs only to the item that has none."""
    own = tuple(pair for pair in own if pair[1] is not None)
    return own + tuple(pair for pair in shared if pair[0] != "amount" or "amount" not in dict(own))


@reader
def direct_object(cards: Cards) -> Argument:
    return (("object", cards),)


@reader
def energy_object(every: str | None) -> Argument:
    return (("energy", True), ("amount", HowMany(ALL_ENERGY))) if every else (("energy", True),)


@reader
def energy_under_object(member: Pick) -> Argument:
    return (("energy under", member),)


@reader
def together(thing: Argument, amount: HowMany) -> Argument:
    return (*thing, ("amount", amount))


@reader
def together_reversed(amount: HowMany, thing: Argument) -> Argument:
    require(not isinstance(amount.count, int) and amount.count, "a plain number follows its noun")
    return together(thing, amount)


@reader
def two_objects(first: Argument, word: str, second: Argument) -> Argument:
    where = nouns.location(dict(first).get("object", ()))
    if "object" in dict(second) and not nouns.location(
        dict(second)["object"]
    ):  # A place named first holds for both.
        second = tuple(
            (role, nouns.cards(where, value) if role == "object" else value) for role, value in second
        )
    return ((word, (first, second)),)


@reader
def each_of_two(first: Cards, second: Cards) -> Argument:
    return two_objects(direct_object(first), "と", direct_object(second))


@reader
def both_objects(first: Argument, second: Argument) -> Argument:
    require(("energy", True) in first + second, "two kinds of card make one noun phrase")
    return two_objects(first, "と", second)


@reader
def how_many(amount: HowMany) -> Argument:
    return (("amount", amount),)


@reader
def hoisted(part: Any) -> Argument:
    return (("floating", part),)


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
def to(_owner: Who | None, *destinations: str) -> Argument:
    """A card goes to its owner's zone, whoever is named (4.1.7)."""
    options = tuple((("destination", destination),) for destination in destinations)
    return options[0] if len(options) == 1 else (("か", options),)


@reader
def to_depth(_owner: Who | None, nth: str) -> Argument:
    require(int(nth) > 0, "there is no 0th card")
    return ("destination", "デッキの上"), ("cards above", int(nth) - 1)


@reader
def under(member: Cards) -> Argument:
    return (("member above", member),)


@reader
def to_area_of(cards: Cards) -> Argument:
    return (("area", cards),)


@reader
def to_facing_area(members: Cards) -> Argument:
    return (("facing", members),)


@reader
def to_last_area_of(cards: Cards) -> Argument:
    return (("last area", cards),)


@reader
def to_other_areas(area: Area) -> Argument:
    return (("areas", ALL_AREAS - (1 << area)),)


@reader
def in_state(state: str) -> Argument:
    return (("waited", state.startswith("ウェイト")),)


@reader
def revealing_one_of_each(trait: Trait) -> Argument:
    return ("limit", (t.Different(trait),)), ("reveal", True)


@reader
def summing_to(measure: Measure, limit: str) -> Argument:
    return (("limit", (t.SumAtMost(measure, int(limit)),)),)


@reader
def until_hand_size(owner: Who | None, size: str) -> Argument:
    return (("hand size", (t.Count(nouns.hand(owner)), int(size))),)
