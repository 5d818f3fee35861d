"""Readers of the events that trigger automatic abilities."""

from dataclasses import replace

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Area, Compare, Event, Quantity, Who, Zone
from penlight.engine.cards.language import conditions, nouns
from penlight.engine.cards.language.nouns import AT_LEAST_ONE, marked, zone_of
from penlight.engine.cards.language.rules import means, reader, require
from penlight.engine.cards.tree import Cards, Condition, Role, exists

CONCERNED: Cards = (t.Those(Role.EVENT),)
_RESOLVED = {
    Event.LIVE_START: Event.ANY_LIVE_START_RESOLVED,
    Event.LIVE_SUCCESS: Event.ANY_LIVE_SUCCESS_RESOLVED,
}


class When(t.Node):
    events: tuple[Event, ...]
    only_if: Condition | None = None
    zone: Zone | None = None


def all_of(*tests: Condition | None) -> Condition | None:
    given = tuple(filter(None, tests))
    return t.And(given) if len(given) > 1 else next(iter(given), None)


def concerns(*filters: Cards) -> Condition:
    return exists(CONCERNED + nouns.cards(*filters))


def _is_players(owner: Who) -> Condition:
    return concerns(zone_of(owner, Zone.PLAYER))


def _came_from(origin: int) -> Condition:
    return t.Comparison(t.Read(Who.MASTER, Quantity.ORIGIN), Compare.EQUAL, int(origin))


def _as_they_stood(members: Cards) -> Condition | None:
    """Test members by the area that they were in before the event (Q255, Q263)."""
    places = [part for part in members if isinstance(part, t.In) and part.zone == Zone.STAGE]
    require(places, "whose members?")
    areas = [part for part in members if isinstance(part, t.InArea)]
    origins = [t.Or(tuple(_came_from(area) for area in Area if part.areas >> area & 1)) for part in areas]
    rest = tuple(part for part in members if part not in [*places, *areas])
    return all_of(*origins, concerns(zone_of(places[0].who, Zone.MEMBERS), rest))


OPPOSING_LIVE_START = When((Event.ANY_LIVE_START,), _is_players(Who.OPPONENT))
means(
    this_debuts=When((Event.DEBUT,)), this_moves=When((Event.MOVED,)), this_leaves=When((Event.LEFT_STAGE,))
)
means(
    yell=When((Event.YELL,), exists(zone_of(Who.MASTER, Zone.YELL))),
    live_succeeds=When((Event.ANY_LIVE_SUCCESS,), _is_players(Who.MASTER)),
    is_recovered=When((Event.ANY_RECOVERED,), concerns(t.THIS), Zone.HAND),
    is_placed_face_up=When((Event.ANY_PLACED_FACE_UP,), concerns(t.THIS)),
)


@reader
def any_event(*happenings: When) -> When:
    if len(happenings) == 1:
        return happenings[0]
    events = tuple(event for each in happenings for event in each.events)
    require(
        Event.LEFT_STAGE not in events and not any(each.zone for each in happenings), "events in two zones"
    )
    if not any(each.only_if for each in happenings):
        return When(events)
    which = t.Read(Who.MASTER, Quantity.EVENT)
    cases = (
        all_of(t.Comparison(which, Compare.EQUAL, int(e)), w.only_if) for w in happenings for e in w.events
    )
    return When(events, t.Or(tuple(filter(None, cases))))


@reader
def event(during: Condition | None, cause: Condition | None, *happenings: When) -> When:
    when = any_event(*happenings)
    require(cause or Event.ANY_ENERGY_PLACED not in when.events, "only energy placed by an effect is noticed")
    return replace(when, only_if=all_of(during, cause, when.only_if))


@reader
def cause(owner: Who | None) -> Condition:
    return t.Comparison(t.Read(Who.BOTH if owner is None else owner, Quantity.CAUSED_IT), *AT_LEAST_ONE)


@reader
def left_by_baton_touch(newcomer: Cards) -> When:
    return When((Event.LEFT_STAGE,), conditions.replaced_by(newcomer))


@reader
def member_debuts(owner: Who, members: Cards, baton_touching: str | None) -> When:
    how = marked(Zone.BATON_TOUCHED) if baton_touching else ()
    return When((Event.ANY_DEBUT,), concerns(zone_of(owner, Zone.STAGE), members, how))


@reader
def nth_debut(owner: Who, number: str) -> When:
    nth = conditions.debut_count_is(owner, number, None)
    return When((Event.ANY_DEBUT,), all_of(concerns(zone_of(owner, Zone.STAGE)), nth))


@reader
def becomes_waited(members: Cards) -> When:
    """By the time that the event is announced, they are no longer active."""
    require(not any(isinstance(part, t.Those) for part in members), "an event opens its ability")
    return When(
        (Event.ANY_WAITED,), concerns(tuple(part for part in members if part not in nouns.oriented("")))
    )


@reader
def energy_is_placed(owner: Who) -> When:
    return When((Event.ANY_ENERGY_PLACED,), _is_players(owner))


@reader
def cards_are_discarded(owner: Who, zone: Zone | None = None) -> When:
    return When(
        (Event.ANY_DISCARDED,),
        all_of(None if zone is None else _came_from(zone), concerns(nouns.owned_by(owner))),
    )


@reader
def member_moves(members: Cards, to: Area | None = None) -> When:
    require(t.This() not in members or to is not None, "this member's own move is an event of its own")
    arrival = None if to is None else concerns((t.InArea(1 << to),))
    return When(
        (Event.ANY_MOVED,),
        all_of(arrival, concerns(members) if members == t.THIS else _as_they_stood(members)),
    )


@reader
def ability_resolves(members: Cards, trigger: str) -> When:
    require(nouns.event_of(trigger) in _RESOLVED, "no such event is announced")
    return When((_RESOLVED[nouns.event_of(trigger)],), _as_they_stood(members))
