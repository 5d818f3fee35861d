"""Readers of numbers, conditions and events."""

from typing import Any

from penlight.engine.cards.bytecode import AREAS, Area, Calc, Compare, Event, Quantity, Stat, Trait, Who, Zone
from penlight.engine.cards.language import nouns
from penlight.engine.cards.language.nouns import AT_LEAST_ONE, AllOf, Bound, direction, having, whose
from penlight.engine.cards.language.rules import means, reader, require
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import (
    THIS,
    And,
    Calculate,
    Cards,
    ColourCount,
    Comparison,
    Condition,
    Count,
    Different,
    Every,
    Except,
    In,
    Measure,
    Node,
    Not,
    Number,
    Or,
    Read,
    Role,
    Those,
    Total,
    exists,
    rewrite,
)

PARTNERS: Cards = (Those(Role.PARTNERS),)
Single = tuple[Cards, Measure]


class Same(Node):
    """Stands for the subject of the previous condition, which the text leaves out."""


class When(Node):
    event: Event
    only_if: Condition | None = None


SAME: Any = Same()
means(
    same_number=SAME, left_stage=When(Event.LEFT_STAGE), this_moved=When(Event.MOVED), yell=When(Event.YELL)
)


@reader
def left_by_baton_touch(newcomer: Cards) -> When:
    return When(Event.LEFT_STAGE, exists(PARTNERS + newcomer))


# Numbers


@reader
def count(cards: Cards) -> Number:
    return Count(cards)


@reader
def total(cards: Cards, measure: Measure) -> Number:
    return Total(measure, cards)


@reader
def total_hearts(cards: Cards) -> Number:
    return Total(Measure(Stat.HEARTS), cards)


@reader
def total_blades(cards: Cards) -> Number:
    return Total(Measure(Stat.BLADES), cards)


@reader
def total_score(owner: Who | None) -> Number:
    return Read(whose(owner), Quantity.TOTAL_SCORE)


@reader
def energy(owner: Who | None) -> Number:
    return Read(whose(owner), Quantity.ENERGY)


@reader
def single(cards: Cards, measure: Measure) -> Single:
    return cards, measure


@reader
def single_blades(cards: Cards) -> Single:
    return cards, Measure(Stat.BLADES)


def _per(number: Number, unit: str) -> Number:
    require(int(unit) > 0, "for each 0 means nothing")
    return number if int(unit) == 1 else Calculate(number, Calc.DIVIDED_BY, int(unit))


@reader
def per_cards(cards: Cards, unit: str) -> Number:
    return _per(Count(cards), unit)


@reader
def per_energy(owner: Who | None, unit: str) -> Number:
    return _per(energy(owner), unit)


@reader
def per_energy_under(unit: str) -> Number:
    return _per(Total(Measure(Stat.ENERGY_UNDER), THIS), unit)


@reader
def per_done(role: Role, unit: str) -> Number:
    return _per(Count((Those(role),)), unit)


@reader
def per_colour(cards: Cards, colours: tuple[Colour, ...]) -> Number:
    return ColourCount(Stat.HEARTS, colours, cards)


# Conditions


@reader
def condition(*tests: Condition) -> Condition:
    tests = tuple(map(_for_either_player, tests))
    return tests[0] if len(tests) == 1 else And(tests)


def _for_either_player(test: Condition) -> Condition:
    def of(who: Who) -> Condition:
        return rewrite(test, lambda node: who if node is Who.EITHER else node)

    return test if of(Who.MASTER) == test else Or((of(Who.MASTER), of(Who.OPPONENT)))


@reader
def there_are(place: Cards | None, cards: Cards, bound: Bound | None) -> Condition:
    cards = nouns.cards(place, cards)
    for index, part in enumerate(cards):
        if isinstance(part, AllOf):  # 「A」と「B」がいる wants both.
            require(bound is None, "cannot tell whether the number is for each or for all")
            return And(tuple(exists(cards[:index] + one + cards[index + 1 :]) for one in part.options))
    return Comparison(Count(cards), *(bound or AT_LEAST_ONE))


@reader
def there_are_none(place: Cards | None, cards: Cards) -> Condition:
    return Comparison(Count(nouns.cards(place, cards)), Compare.EQUAL, 0)


@reader
def there_are_including(place: Cards, included: Cards, cards: Cards, bound: Bound) -> Condition:
    return And((there_are(place, included, None), there_are(place, cards, bound)))


@reader
def is_in(cards: Cards, place: Cards) -> Condition:
    return exists(cards + place)


@reader
def in_every_area(owner: Who, cards: Cards) -> Condition:
    return there_are(nouns.zone_of(owner, Zone.STAGE), cards, (Compare.EQUAL, AREAS))


@reader
def posted(area: Area, names: Cards) -> tuple[Area, Cards]:
    return area, names


@reader
def all_posted(owner: Who, *posts: tuple[Area, Cards]) -> Condition:
    return And(tuple(there_are(nouns.area_of(owner, area), names, None) for area, names in posts))


@reader
def number_is(number: Number, bound: Bound) -> Condition:
    return Comparison(number, *bound)


@reader
def same_number_is(bound: Bound) -> Condition:
    return Comparison(SAME, *bound)


@reader
def single_is(single: Single, bound: Bound) -> Condition:
    return exists(single[0] + having(single[1], *bound))


@reader
def single_has_hearts(cards: Cards, heart: str, bound: Bound) -> Condition:
    return single_is((cards, Measure(Stat.HEARTS, nouns.colour_of(heart))), bound)


@reader
def single_against(single: Single, other: Cards, adjective: str) -> Condition:
    cards, measure = single
    return And((exists(other), exists(cards + having(measure, direction(adjective), Total(measure, other)))))


@reader
def number_against(number: Number, other: Number, adjective: str) -> Condition:
    return Comparison(number, direction(adjective), other)


@reader
def number_against_player(number: Number, player: Who, adjective: str) -> Condition:
    def theirs(node: Any) -> Any:
        return player if isinstance(node, Who) and node != Who.BOTH else node

    require(rewrite(number, theirs) != number, "a player is compared with themself")
    return Comparison(number, direction(adjective), rewrite(number, theirs))


@reader
def all_are(cards: Cards, are: Cards) -> Condition:
    return Every(cards, are)


@reader
def same_cards_are_not(are: Cards) -> Condition:
    require(are != nouns.those(), "それ以外 is a word of its own")
    return Every(SAME, (Except(are),))


@reader
def all_differ(cards: Cards | None, trait: Trait) -> Condition:
    cards = cards or nouns.those()
    return Comparison(Count((*cards, Different(trait))), Compare.EQUAL, Count(cards))


@reader
def hearts_total_is(cards: Cards, heart: str, bound: Bound) -> Condition:
    return Comparison(Total(Measure(Stat.HEARTS, nouns.colour_of(heart)), cards), *bound)


@reader
def has_colours(cards: Cards, kind: str, colours: tuple[Colour, ...], bound: Bound) -> Condition:
    return Comparison(
        ColourCount(Stat.HEARTS if kind == "ハート" else Stat.BLADE_HEART, colours, cards), *bound
    )


@reader
def has_all_colours(cards: Cards, kind: str, colours: tuple[Colour, ...]) -> Condition:
    return has_colours(cards, kind, colours, (Compare.EQUAL, len(set(colours))))


@reader
def by_baton_touch(partners: Cards | None, number: str | None) -> Condition:
    return Comparison(Count(nouns.cards(PARTNERS, partners)), Compare.AT_LEAST, int(number or 1))


@reader
def has_not_moved(cards: Cards) -> Condition:
    return Not(exists((*cards, In(Who.BOTH, Zone.MOVED))))


@reader
def refreshed(owner: Who) -> Condition:
    return Comparison(Read(owner, Quantity.REFRESHED), *AT_LEAST_ONE)


@reader
def in_live_phase_of_turn(turn: str) -> Condition:
    return And(
        (
            Comparison(Read(Who.MASTER, Quantity.TURN), Compare.EQUAL, int(turn)),
            Comparison(Read(Who.MASTER, Quantity.IN_LIVE_PHASE), *AT_LEAST_ONE),
        )
    )
