"""Readers of what a card is like: its numbers, icons and abilities, and how they compare with others'."""

from dataclasses import replace

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Calc, Compare, Layer, Stat, Trait, Zone
from penlight.engine.cards.language.nouns import (
    AT_LEAST_ONE,
    LIMITS,
    SIX_COLOURS,
    Bound,
    any_of,
    cards,
    colour_of,
    direction,
    event_of,
    location,
    other_than,
    zone_of,
)
from penlight.engine.cards.language.rules import READERS, as_is, reader, require
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import THIS, Cards, Measure


class Rivals(t.Node):
    """Cards to be compared with: the one meant, or else all of them, or any one of them."""

    cards: Cards
    every: bool | None = None
    measure: Measure | None = None


READERS.update(marker=as_is, that_one=Rivals)


@reader
def bound(number: str, limit: str | None) -> Bound:
    return LIMITS[limit], int(number)


@reader
def exactly(number: str) -> Bound:
    return Compare.EQUAL, int(number)


@reader
def need_of_colour(heart: str) -> Measure:
    return Measure(Stat.NEED, colour_of(heart))


def having(measure: Measure, test: Compare, value: t.Number) -> Cards:
    """Filter by a number, among the cards that have such a number at all: a Live has no cost."""
    return t.LIVE_CARD if measure.stat in (Stat.SCORE, Stat.NEED) else t.MEMBER_CARD, t.Has(
        measure, test, value
    )


@reader
def measured(measure: Measure, bound: Bound) -> Cards:
    return having(measure, *bound)


@reader
def measured_between(measure: Measure, least: str, most: str) -> Cards:
    return cards(measured(measure, bound(least, "以上")), measured(measure, bound(most, "以下")))


@reader
def measured_from(measure: Measure, value: t.Number, margin: str | None, adjective: str) -> Cards:
    if margin is None:
        return having(measure, direction(adjective), value)
    test, calc = (
        (Compare.AT_LEAST, Calc.PLUS)
        if direction(adjective) == Compare.MORE
        else (Compare.AT_MOST, Calc.MINUS)
    )
    return having(measure, test, t.Calculate(value, calc, int(margin)))


@reader
def changed_from_original(original: Measure, adjective: str, measure: Measure) -> Cards:
    require(original == measure and measure.layer == Layer.CURRENT, "two different things are compared")
    return having(replace(measure, layer=Layer.GAINED), direction(adjective), 0)


@reader
def costing(number: str, limit: str) -> Cards:
    return having(Measure(Stat.COST), *bound(number, limit))


@reader
def measured_equal(value: t.Number, measure: Measure) -> Cards:
    return having(measure, Compare.EQUAL, value)


@reader
def measured_up_to(other: Cards, measure: Measure, limit: str) -> Cards:
    return having(measure, LIMITS[limit], t.Total(measure, other))


@reader
def some_one(named: Cards) -> Rivals:
    return Rivals(cards(zone_of(None, Zone.STAGE), named), every=False)


@reader
def all_others(noun: Cards) -> Rivals:
    return Rivals(cards(noun, other_than(THIS)), every=True)


@reader
def all_of(others: Cards, measure: Measure) -> Rivals:
    return Rivals(others, True, measure)


@reader
def measured_against(rivals: Rivals, measure: Measure, adjective: str) -> Cards:
    require(rivals.measure in (None, measure), "two different things are compared")
    test = direction(adjective)
    bar = t.Total if rivals.every is None else t.Most if rivals.every == (test == Compare.MORE) else t.Least
    return having(measure, test, bar(measure, rivals.cards))


@reader
def with_more_hearts(rivals: Rivals) -> Cards:
    return measured_against(rivals, Measure(Stat.HEARTS), "多い")


@reader
def colours(*icons: str) -> tuple[Colour, ...]:
    return tuple(map(colour_of, icons))


@reader
def with_icons(icons: tuple[str, ...], bound: Bound | None) -> Cards:
    measures = (Measure(Stat.BLADES) if i == "<blade>" else Measure(Stat.HEARTS, colour_of(i)) for i in icons)
    return any_of([(t.Has(measure, *(bound or AT_LEAST_ONE)),) for measure in measures])


@reader
def with_all_icons(*hearts: str) -> Cards:
    return cards(*(with_icons((heart,), None) for heart in hearts))


@reader
def with_hearts(bound: Bound) -> Cards:
    return measured(Measure(Stat.HEARTS), bound)


@reader
def without_icons(icons: tuple[str, ...]) -> Cards:
    return other_than(with_icons(icons, None))


@reader
def needing(heart: str, bound: Bound | None) -> Cards:
    return having(need_of_colour(heart), *(bound or AT_LEAST_ONE))


@reader
def with_other_colours(*hearts: str) -> Cards:
    others = [colour for colour in SIX_COLOURS if colour not in colours(*hearts)]
    require(others, "there is no other colour")
    return any_of([(t.Has(Measure(Stat.HEARTS, colour), *AT_LEAST_ONE),) for colour in others])


@reader
def with_marker(marker: str) -> Cards:
    def has(stat: Stat) -> Cards:
        return (t.Has(Measure(stat), *AT_LEAST_ONE),)

    return {
        "<b_all>": (t.Has(Measure(Stat.BLADE_HEART), Compare.EQUAL, int(Colour.ALL)),),
        "<score>": has(Stat.SCORE_ICONS),
        "<draw>": has(Stat.DRAW_ICONS),
        "ブレードハート": any_of(
            [has(Stat.BLADE_HEART), has(Stat.DRAW_ICONS), has(Stat.SCORE_ICONS)]
        ),  # Q112
    }[marker]


@reader
def without_marker(marker: str) -> Cards:
    return other_than(with_marker(marker))


@reader
def with_ability(*triggers: str) -> Cards:
    return (t.HasAbility(tuple(map(event_of, triggers))),)


@reader
def without_ability(*triggers: str) -> Cards:
    return other_than(with_ability(*triggers))


@reader
def sharing(other: Cards, trait: Trait) -> Cards:
    if trait == Trait.COST:
        return having(Measure(Stat.COST), Compare.EQUAL, t.Total(Measure(Stat.COST), other))
    return (t.Shares(trait, other),)


@reader
def not_sharing(other: Cards, trait: Trait) -> Cards:
    return other_than(sharing(other, trait))


@reader
def of_another_group(others: Cards) -> Cards:
    require(location(others), "another group than whose?")
    return (t.Shares(Trait.OTHER_GROUP, others),)


@reader
def containing_name(other: Cards) -> Cards:
    return (t.Shares(Trait.NAME_PART, other),)
