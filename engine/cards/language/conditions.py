"""Readers of conditions."""

from dataclasses import replace
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import AREAS, Area, Calc, Compare, Quantity, Stat, Trait, Who, Zone
from penlight.engine.cards.language import nouns, numbers, qualities
from penlight.engine.cards.language.nouns import AT_LEAST_ONE, THOSE, Bound, direction, marked, whose
from penlight.engine.cards.language.numbers import SAME, Single
from penlight.engine.cards.language.qualities import Rivals, having, measured_against
from penlight.engine.cards.language.rules import means, reader, require
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import Cards, Comparison, Condition, Measure, Number, Role, exists

PARTNERS: Cards = (t.Those(Role.PARTNERS),)
Hearts = tuple[Cards, Stat]
_LASTS_A_TURN = (
    *(Zone.YELL, Zone.MOVED, Zone.ENTERED, Zone.DISCARDED_FROM_LIVE_ZONE),
    *(Zone.ACTIVATED_ENERGY, Zone.ACTIVATED_MEMBERS),
    *(Quantity.SURPLUS_HEARTS, Quantity.REFRESHED, Quantity.DEBUTS, Quantity.SUCCEEDED),
)

means(did=t.Did(), woken_energy=Zone.ACTIVATED_ENERGY, woken_members=Zone.ACTIVATED_MEMBERS)


def for_player(tree: Any, stand_in: Who, who: Who) -> Any:
    return t.rewrite(tree, lambda node: who if node is stand_in else node)


def _for_either_player(test: Condition) -> Condition:
    mine, theirs = (for_player(test, Who.EITHER, who) for who in (Who.MASTER, Who.OPPONENT))
    return test if mine == theirs else t.Or((mine, theirs))


@reader
def condition(*tests: Condition) -> Condition:
    tests = tuple(map(_for_either_player, tests))
    return tests[0] if len(tests) == 1 else t.And(tests)


@reader
def any_condition(*tests: Condition) -> Condition:
    return t.Or(tuple(map(_for_either_player, tests)))


@reader
def this_turn_test(test: Condition) -> Condition:
    """このターン adds nothing to a fact that is forgotten at the end of the turn anyway."""
    lasts_a_turn = (
        node is fact or isinstance(node, t.MoversOf) for node in t.walk(test) for fact in _LASTS_A_TURN
    )
    require(any(lasts_a_turn), "no such history is kept")
    return test


# Cards


@reader
def there_are(place: Cards | None, cards: Cards, bound: Bound | None) -> Condition:
    cards = nouns.cards(place, cards)
    require(
        bound is None or not any(isinstance(part, nouns.AllOf) for part in cards),
        "so many of each, or in all?",
    )
    if bound and any(isinstance(part, t.Alike) for part in cards):
        require(bound[0] == Compare.AT_LEAST, "alike cards are counted only from below")
        return exists(
            tuple(replace(part, count=bound[1]) if isinstance(part, t.Alike) else part for part in cards)
        )
    return Comparison(t.Count(cards), *(bound or AT_LEAST_ONE))


@reader
def there_are_in_all(place: Cards | None, cards: Cards, bound: Bound) -> Condition:
    return there_are(
        place, t.rewrite(cards, lambda n: t.AnyOf(n.options) if isinstance(n, nouns.AllOf) else n), bound
    )


@reader
def there_are_none(place: Cards | None, cards: Cards) -> Condition:
    return there_are(place, cards, (Compare.EQUAL, 0))


@reader
def there_are_among(others: Cards, cards: Cards, bound: Bound | None) -> Condition:
    require(any(isinstance(part, t.In) and part.zone == Zone.LIVE for part in others), "not a place")
    return there_are(others, cards, bound)


@reader
def there_are_including(place: Cards, included: Cards, cards: Cards, bound: Bound) -> Condition:
    return t.And((there_are(place, included, None), there_are(place, cards, bound)))


@reader
def is_in(cards: Cards, place: Cards) -> Condition:
    return there_are(place, cards, None)


@reader
def this_is_in(place: Cards) -> Condition:
    return is_in(t.THIS, place)


@reader
def is_yelled(cards: Cards, owner: Who) -> Condition:
    return is_in(cards, nouns.yelled(owner))


@reader
def in_every_area(owner: Who, cards: Cards) -> Condition:
    return there_are(nouns.zone_of(owner, Zone.STAGE), cards, (Compare.EQUAL, AREAS))


@reader
def posted(area: Area, names: Cards) -> tuple[Area, Cards]:
    return area, names


@reader
def all_posted(owner: Who, *posts: tuple[Area, Cards]) -> Condition:
    return t.And(tuple(there_are(nouns.areas_of(owner, area), names, None) for area, names in posts))


@reader
def some_card_has(cards: Cards, predicate: Cards) -> Condition:
    return exists(nouns.cards(cards, predicate))


@reader
def some_card_has_among(place: Cards, cards: Cards, predicate: Cards) -> Condition:
    """The place is that of the cards compared with."""

    def placed(node: Any) -> Any:
        return (
            replace(node, cards=nouns.cards(place, node.cards))
            if isinstance(node, t.Most | t.Least)
            else node
        )

    require(t.rewrite(predicate, placed) != predicate, "nothing is compared")
    return some_card_has(cards, t.rewrite(predicate, placed))


@reader
def some_card_is_oriented(cards: Cards, state: str) -> Condition:
    return some_card_has(cards, nouns.oriented(state))


@reader
def is_extreme(group: Cards, cards: Cards, adjective: str, measure: Measure) -> Condition:
    """A tie for the most counts."""
    extreme = t.Most if direction(adjective) == Compare.MORE else t.Least
    cards = tuple(part for part in cards if part != t.In(Who.ACTOR, Zone.STAGE))
    return exists(nouns.cards(group, cards, having(measure, Compare.EQUAL, extreme(measure, group))))


@reader
def all_are(cards: Cards, are: Cards) -> Condition:
    return t.Every(cards, are)


@reader
def same_cards_are(are: Cards) -> Condition:
    return t.Every(SAME, are)


@reader
def same_cards_are_not(are: Cards) -> Condition:
    return t.Every(SAME, (t.Except(are),))


@reader
def all_differ(cards: Cards | None, trait: Trait) -> Condition:
    return Comparison(
        t.Count((*(cards or THOSE), t.Different(trait))), Compare.EQUAL, t.Count(cards or THOSE)
    )


# Numbers


@reader
def number_is(number: Number, bound: Bound) -> Condition:
    return Comparison(number, *bound)


@reader
def same_number_is(bound: Bound) -> Condition:
    return Comparison(SAME, *bound)


@reader
def number_is_positive(number: Number) -> Condition:
    require(isinstance(number, t.Read), "a number cannot just be")
    return Comparison(number, *AT_LEAST_ONE)


@reader
def number_is_one_of(number: Number, *values: str) -> Condition:
    return t.Or(tuple(Comparison(number, Compare.EQUAL, int(value)) for value in values))


@reader
def number_against(number: Number, other: Number, margin: str | None, adjective: str) -> Condition:
    if margin is None:
        return Comparison(number, direction(adjective), other)
    more, less = (number, other) if direction(adjective) == Compare.MORE else (other, number)
    return Comparison(t.Calculate(more, Calc.MINUS, less), Compare.AT_LEAST, int(margin))


@reader
def number_against_player(number: Number, player: Who, margin: str | None, adjective: str) -> Condition:
    theirs = t.rewrite(number, lambda node: player if isinstance(node, Who) and node != Who.BOTH else node)
    require(theirs != number, "a player is compared with themself")
    return number_against(number, theirs, margin, adjective)


@reader
def number_is_level(number: Number) -> Condition:
    def of(who: Who) -> Number:
        def narrowed(node: Any) -> Any:
            shared = isinstance(node, t.Read) or (isinstance(node, t.In) and t.locates(node))
            return replace(node, who=who) if shared and node.who == Who.BOTH else node

        return t.rewrite(number, narrowed)

    require(of(Who.MASTER) != number, "the same as what?")
    return Comparison(of(Who.MASTER), Compare.EQUAL, of(Who.OPPONENT))


@reader
def single_is(single: Single, bound: Bound) -> Condition:
    return some_card_has(single.cards, having(single.measure, *bound))


@reader
def singles_total_is(single: Single, bound: Bound) -> Condition:
    return Comparison(t.Total(single.measure, single.cards), *bound)


@reader
def single_against(single: Single, other: Cards, adjective: str) -> Condition:
    """With nobody to compare with, the comparison fails."""
    return t.And(
        (
            exists(other),
            some_card_has(single.cards, measured_against(Rivals(other), single.measure, adjective)),
        )
    )


@reader
def single_against_single(single: Single, other: Single, adjective: str) -> Condition:
    require(single.measure == other.measure, "two different things are compared")
    return single_against(single, other.cards, adjective)


@reader
def hearts_in_all(cards: Cards, bound: Bound) -> Condition:
    return Comparison(numbers.total_hearts(cards), *bound)


@reader
def singles_are_level(single: Single) -> Condition:
    most, least = (extreme(single.measure, single.cards) for extreme in (t.Most, t.Least))
    return t.And(
        (Comparison(t.Count(single.cards), Compare.AT_LEAST, 2), Comparison(most, Compare.EQUAL, least))
    )


@reader
def has_energy_under(cards: Cards, bound: Bound | None) -> Condition:
    return Comparison(numbers.energy_under(cards), *(bound or AT_LEAST_ONE))


@reader
def all_energy_active(owner: Who | None) -> Condition:
    return Comparison(t.Read(whose(owner), Quantity.WAITED_ENERGY), Compare.EQUAL, 0)


# Hearts


@reader
def hearts_of(cards: Cards) -> Hearts:
    return cards, Stat.HEARTS


@reader
def blade_hearts_of(cards: Cards) -> Hearts:
    return cards, Stat.BLADE_HEART


@reader
def need_of(cards: Cards) -> Hearts:
    return cards, Stat.NEED


@reader
def hearts_total_is(hearts: Hearts, heart: str, bound: Bound) -> Condition:
    require(hearts[1] != Stat.BLADE_HEART, "blade hearts are counted by card")
    return Comparison(t.Total(Measure(hearts[1], nouns.colour_of(heart)), hearts[0]), *bound)


@reader
def has_colours(hearts: Hearts, colours: tuple[Colour, ...], bound: Bound) -> Condition:
    return Comparison(t.ColourCount(hearts[1], colours, hearts[0]), *bound)


@reader
def has_all_colours(hearts: Hearts, colours: tuple[Colour, ...]) -> Condition:
    return has_colours(hearts, colours, (Compare.EQUAL, len(set(colours))))


@reader
def has_surplus(player: Who, heart: str | None, bound: Bound | None) -> Condition:
    colour = nouns.colour_of(heart) if heart else Colour.COLOURLESS
    return Comparison(numbers.surplus(player, colour), *(bound or AT_LEAST_ONE))


@reader
def has_no_surplus(player: Who) -> Condition:
    return has_surplus(player, None, (Compare.EQUAL, 0))


@reader
def has_succeeded(player: Who) -> Condition:
    return Comparison(t.Read(player, Quantity.SUCCEEDED), *AT_LEAST_ONE)


@reader
def succeeded_exactly(player: Who) -> Condition:
    return t.And((has_succeeded(player), has_no_surplus(player)))


# What has happened


@reader
def by_baton_touch(partners: Cards | None, number: str | None) -> Condition:
    return Comparison(t.Count(nouns.cards(PARTNERS, partners)), Compare.AT_LEAST, int(number or 1))


@reader
def not_by_baton_touch(partners: Cards | None, number: str | None) -> Condition:
    return t.Not(by_baton_touch(partners, number))


@reader
def replaced_by(newcomer: Cards) -> Condition:
    return by_baton_touch(newcomer, None)


@reader
def has_moved(cards: Cards) -> Condition:
    return some_card_has(cards, marked(Zone.MOVED))


@reader
def was_moved_by(owner: Who, tags: Cards, members: Cards) -> Condition:
    require(owner == Who.MASTER, "no such history is kept")
    return exists(nouns.cards((t.MoversOf(members),), tags))


@reader
def came_from(zone: Zone, other_than: str | None) -> Condition:
    marks = {Zone.HAND: Zone.CAME_FROM_HAND, Zone.WAITING_ROOM: Zone.CAME_FROM_WAITING_ROOM}
    require(zone in marks, "no such history is kept")
    came = nouns.other_than(marked(marks[zone])) if other_than else marked(marks[zone])
    return some_card_has((*t.THIS, t.In(Who.MASTER, Zone.STAGE)), came)


@reader
def has_not_moved(cards: Cards) -> Condition:
    return t.Not(has_moved(cards))


@reader
def has_debuted(owner: Who, members: Cards) -> Condition:
    """After このターン, 登場している is history, and counts members that have left (Q160)."""
    return there_are(nouns.zone_of(owner, Zone.DEBUTED), members, None)


@reader
def debut_count_is(owner: Who, number: str, limit: str | None) -> Condition:
    return Comparison(t.Read(owner, Quantity.DEBUTS), *qualities.bound(number, limit))


@reader
def left_live_zone(cards: Cards, owner: Who) -> Condition:
    return there_are(nouns.zone_of(owner, Zone.DISCARDED_FROM_LIVE_ZONE), cards, None)


@reader
def has_activated(owner: Who, tags: Cards, history: Zone) -> Condition:
    require(owner == Who.MASTER, "no such history is kept")
    return there_are(nouns.zone_of(owner, history), tags, None)


@reader
def refreshed(owner: Who) -> Condition:
    return Comparison(t.Read(owner, Quantity.REFRESHED), *AT_LEAST_ONE)


@reader
def in_live_phase_of_turn(turn: str) -> Condition:
    in_live_phase = Comparison(t.Read(Who.MASTER, Quantity.IN_LIVE_PHASE), *AT_LEAST_ONE)
    return t.And((Comparison(t.Read(Who.MASTER, Quantity.TURN), Compare.EQUAL, int(turn)), in_live_phase))


@reader
def in_main_phase(owner: Who) -> Condition:
    return Comparison(t.Read(owner, Quantity.IN_MAIN_PHASE), *AT_LEAST_ONE)


# What this ability has done


@reader
def did_to(cards: Cards, bound: Bound | None, role: Role) -> Condition:
    if role in (Role.WAITED, Role.ACTIVATED):  # The state that they had before goes without saying.
        before = nouns.oriented("ウェイト" if role == Role.ACTIVATED else "")
        cards = tuple(part for part in cards if part not in before)
    return there_are((t.Those(role),), cards, bound)


@reader
def did_to_so_many(bound: Bound, cards: Cards, role: Role) -> Condition:
    return did_to(cards, bound, role)


@reader
def has_lost(_player: Who, bound: Bound) -> Condition:
    return t.And((t.Did(), Comparison(t.Paid(), *bound)))


@reader
def became(single: Single, bound: Bound) -> Condition:
    return t.And((t.Did(), single_is(single, bound)))
