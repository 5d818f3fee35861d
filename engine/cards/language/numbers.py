"""Readers of numbers and amounts."""

from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Calc, Compare, Layer, Quantity, Stat, Who
from penlight.engine.cards.language.nouns import THOSE, colour_of, direction, whose
from penlight.engine.cards.language.rules import READERS, means, reader, require
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import Cards, Measure, Number, Role


class Same(t.Node):
    """Stands for the subject of the previous condition, which the text leaves out."""


class Gap(t.Node):
    """Stands for the difference between the two sides of the previous comparison."""


class Single(t.Node):
    """A number on one card, such as "that member's cost"."""

    cards: Cards
    measure: Measure


class HowMany(t.Node):
    count: Number | None = None
    up_to: bool = False


SAME: Any = Same()
READERS.update(count=t.Count, group_count=t.GroupCount, single=Single)
means(that_many=t.Count(THOSE), that_difference=Gap())
means(same_number=SAME, any_number=HowMany(up_to=True), all_of_them=HowMany())


def times(value: Number, factor: Number) -> Number:
    if isinstance(value, int) and isinstance(factor, int):
        return value * factor
    return factor if value == 1 else value if factor == 1 else t.Calculate(factor, Calc.TIMES, value)


@reader
def total(cards: Cards | None, measure: Measure) -> Number:
    return t.Total(measure, THOSE if cards is None else cards)


@reader
def total_hearts(cards: Cards) -> Number:
    return t.Total(Measure(Stat.HEARTS), cards)


@reader
def total_blades(cards: Cards) -> Number:
    return t.Total(Measure(Stat.BLADES), cards)


@reader
def hearts_of_colour(cards: Cards, heart: str) -> Number:
    return t.Total(Measure(Stat.HEARTS, colour_of(heart)), cards)


@reader
def energy_under(cards: Cards) -> Number:
    return t.Total(Measure(Stat.ENERGY_UNDER), cards)


@reader
def total_score(owner: Who | None) -> Number:
    return t.Read(whose(owner), Quantity.TOTAL_SCORE)


@reader
def energy(owner: Who | None) -> Number:
    return t.Read(whose(owner), Quantity.ENERGY)


@reader
def active_energy(owner: Who | None) -> Number:
    return t.Read(whose(owner), Quantity.ACTIVE_ENERGY)


@reader
def surplus(owner: Who | None, colour: Colour = Colour.COLOURLESS) -> Number:
    return t.Read(whose(owner), Quantity.SURPLUS_HEARTS, colour)


@reader
def done_count(role: Role) -> Number:
    return t.Count((t.Those(role),))


@reader
def single_blades(cards: Cards) -> Single:
    return Single(cards, Measure(Stat.BLADES))


@reader
def single_original_blades(cards: Cards) -> Single:
    return Single(cards, Measure(Stat.BLADES, layer=Layer.ORIGINAL))


@reader
def single_original_cost(cards: Cards) -> Single:
    return Single(cards, Measure(Stat.COST, layer=Layer.ORIGINAL))


@reader
def value_of(single: Single) -> Number:
    require(any(isinstance(part, t.This | t.Those) for part in single.cards), "the value of which card?")
    return t.Total(single.measure, single.cards)


@reader
def plus(number: Number, more: str) -> Number:
    return t.Calculate(number, Calc.PLUS, int(more))


@reader
def offset(number: Number, by: str, adjective: str) -> Number:
    return t.Calculate(number, Calc.PLUS if direction(adjective) == Compare.MORE else Calc.MINUS, int(by))


@reader
def per(counted: Cards | Number, unit: str | None) -> Number:
    number = t.Count(counted) if isinstance(counted, tuple) else counted
    require(int(unit or 1) > 0, "for each 0 means nothing")
    return number if int(unit or 1) == 1 else t.Calculate(number, Calc.DIVIDED_BY, int(unit or 1))


@reader
def per_value(single: Single, unit: str) -> Number:
    return per(value_of(single), unit)


@reader
def per_paid(unit: str | None) -> Number:
    return per(t.Paid(), unit)


@reader
def per_colour(cards: Cards, colours: tuple[Colour, ...]) -> Number:
    return t.ColourCount(Stat.HEARTS, colours, cards)


@reader
def so_many(number: str | Number) -> HowMany:
    return HowMany(int(number) if isinstance(number, str) else number)


@reader
def so_many_plus(number: Number, more: str) -> HowMany:
    return HowMany(plus(number, more))


@reader
def as_many_as(cards: Cards) -> HowMany:
    return HowMany(t.Count(cards))


@reader
def up_to(number: str | Number) -> HowMany:
    return HowMany(so_many(number).count, up_to=True)
