"""Readers of actions. An action with no subject of its own is about `TOPIC`, which the sentence fills in."""

from collections import Counter
from typing import Any

from penlight.engine.cards.bytecode import FORMATIONS, Area, Calc, Event, Stat, Who, Zone
from penlight.engine.cards.language.arguments import Argument, Arguments, HowMany
from penlight.engine.cards.language.nouns import colour_of
from penlight.engine.cards.language.rules import means, reader, require
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import (
    PLAYER,
    THIS,
    Ability,
    ActivateEnergy,
    AddEnergy,
    Amount,
    Calculate,
    Cards,
    Change,
    Choose,
    ChooseColour,
    ChooseKind,
    ChosenKind,
    CountsAs,
    Debut,
    Draw,
    Effect,
    In,
    Innate,
    Look,
    Mill,
    Move,
    Node,
    Number,
    Orient,
    Pay,
    Pick,
    Place,
    Rearrange,
    RecolourHearts,
    RecolourYell,
    Reposition,
    Reveal,
    RevealTop,
    RevealUntil,
    Role,
    Those,
    TuckEnergy,
    Unsupported,
)


class Topic(Node):
    """Stands for the cards marked with は, or for this card if there are none."""


TOPIC: Any = (Topic(),)
SIX_COLOURS = tuple(Colour)[Colour.PINK : Colour.ALL]
_PLACES = {
    "手札": Place.HAND,
    "控え室": Place.WAITING_ROOM,
    "成功ライブカード置き場": Place.SUCCESS,
    "デッキの上": Place.DECK_TOP,
    "デッキの一番上": Place.DECK_TOP,
    "デッキの一番下": Place.DECK_BOTTOM,
}

means(chosen_heart=(Amount(Stat.HEARTS, 1),), need=None, choose_any_colour=ChooseColour(SIX_COLOURS))
means(rearrange=Rearrange(), cannot_live=Change(Pick(PLAYER), (Amount(Stat.CANNOT_LIVE, 1),)))
means(
    no_baton_touch=Innate(Stat.NO_BATON_TOUCH),
    no_success_zone=Innate(Stat.NO_SUCCESS_ZONE),
    double_baton_touch=Innate(Stat.DOUBLE_BATON_TOUCH),
)


def times(value: Number, factor: Number) -> Number:
    if isinstance(value, int) and isinstance(factor, int):
        return value * factor
    return factor if value == 1 else Calculate(factor, Calc.TIMES, value)


def _put_energy(given: Arguments) -> Effect:
    count = given.plain_count()
    if given.take("energy deck"):
        return AddEnergy(count, given.take("waited", False))
    require(given.take("destination") == "このメンバーの下" and isinstance(count, int), "energy goes nowhere")
    return TuckEnergy(count)  # type: ignore[arg-type]


@reader
def put(*arguments: Argument) -> Effect:
    given = Arguments(arguments)
    if given.take("energy"):
        return given.done(_put_energy(given))
    place = _PLACES.get(given.take("destination"))
    require(place, "cards go nowhere")
    if "deck" in given:
        require(place == Place.WAITING_ROOM, "cards go from the top of the deck only to the waiting room")
        return given.done(Mill(given.take("deck"), given.plain_count()))
    pick = given.pick(TOPIC)
    if "excess" in given:
        require(pick == Pick((In(Who.ACTOR, Zone.HAND),)), "only the hand is discarded down to a size")
        pick = Pick(pick.cards, given.take("excess"))
    return given.done(Move(pick, place, given.take("reveal", False)))  # type: ignore[arg-type]


@reader
def draw(*arguments: Argument) -> Effect:
    given = Arguments(arguments)
    return given.done(Draw(given.plain_count()))


@reader
def look(*arguments: Argument) -> Effect:
    given = Arguments(arguments)
    require("deck" in given, "only a deck can be looked at")
    return given.done(Look(given.take("deck"), given.plain_count()))


@reader
def reveal(*arguments: Argument) -> Effect:
    given = Arguments(arguments)
    if "deck" in given:
        return given.done(RevealTop(given.take("deck"), given.plain_count()))
    return given.done(Reveal(given.pick(TOPIC)))


@reader
def reveal_until(cards: Cards) -> Effect:
    return RevealUntil((ChosenKind(),) if cards == (Those(Role.CHOSEN),) else cards)


@reader
def choose(*arguments: Argument) -> Effect:
    given = Arguments(arguments)
    require("amount" in given, "a choice needs a number")
    return given.done(Choose(given.pick(TOPIC)))


@reader
def debut(*arguments: Argument) -> Effect:
    given = Arguments(arguments)
    where = given.take("destination", "ステージ")
    require(where.startswith(("ステージ", "メンバーのいない")), "members debut on the stage")
    return given.done(Debut(given.pick(TOPIC), "いない" in where, given.take("waited", False)))


@reader
def wait(*arguments: Argument) -> Effect:
    given = Arguments(arguments)
    return given.done(Orient(given.pick(TOPIC), waited=True))


@reader
def activate(*arguments: Argument) -> Effect:
    given = Arguments(arguments)
    if given.take("energy"):
        return given.done(ActivateEnergy(given.plain_count()))
    return given.done(Orient(given.pick(TOPIC), waited=False))


@reader
def reposition(*arguments: Argument) -> Effect:
    given = Arguments(arguments)
    area = given.take("area")
    return given.done(Reposition(given.pick(TOPIC), area and (In(Who.ACTOR, Zone.STAGE), *area)))


@reader
def shift(source: Area, target: Area) -> tuple[Area, Area]:
    return source, target


@reader
def rotate(*shifts: tuple[Area, Area]) -> Effect:
    formation = tuple(dict(shifts).get(area) for area in Area)
    require(formation in FORMATIONS, "two members would share an area")
    return Rearrange(FORMATIONS.index(formation))


@reader
def pay(icons: str) -> Effect:
    return Pay(icons.count("<E>"))


@reader
def icons(*icons: str) -> tuple[Amount, ...]:
    return tuple(
        Amount(Stat.BLADES, count) if icon == "<blade>" else Amount(Stat.HEARTS, count, colour_of(icon))
        for icon, count in Counter(icons).items()
    )


@reader
def quoted(text: str) -> tuple[Amount, ...]:
    from penlight.engine.cards.language.abilities import parse_ability  # Abilities nest.

    match parse_ability(text[1:-1]):
        case Ability((Event.CONSTANT,), (Change(_, (Amount(Stat.TOTAL_SCORE, int()),) as amounts),)):
            return amounts
    raise Unsupported("cannot grant such an ability")


@reader
def gains(amounts: tuple[Amount, ...], number: str | None) -> Effect:
    scaled = (Amount(each.stat, times(each.value, int(number or 1)), each.colour) for each in amounts)
    return Change(Pick(TOPIC), tuple(scaled))


@reader
def change_score(cards: Cards | None, signed: str) -> Effect:
    return Change(Pick(cards or THIS), (Amount(Stat.SCORE, int(signed)),))


@reader
def change_total_score(signed: str) -> Effect:
    return Change(Pick(PLAYER), (Amount(Stat.TOTAL_SCORE, int(signed)),))


def _sign(verb: str) -> int:
    return -1 if verb[0] in "減少" else 1


@reader
def change_need(_: None, colours: tuple[Colour, ...], verb: str) -> Effect:
    amounts = (Amount(Stat.NEED, count * _sign(verb), colour) for colour, count in Counter(colours).items())
    return Change(Pick(TOPIC), tuple(amounts))


@reader
def set_need(_: None, colours: tuple[Colour, ...]) -> Effect:
    amounts = (
        Amount(Stat.NEED, colours.count(colour), colour) for colour in (Colour.COLOURLESS, *SIX_COLOURS)
    )
    return Change(Pick(TOPIC), tuple(amounts), sets=True)


@reader
def change_cost_in_hand(per: Number | None, number: str, verb: str) -> Effect:
    amount = Amount(Stat.COST, times(int(number) * _sign(verb), per or 1))
    return Change(Pick((*THIS, In(Who.MASTER, Zone.HAND))), (amount,))


@reader
def recolour_hearts(cards: Cards, amount: HowMany | None, heart: str | tuple[Amount]) -> Effect:
    return RecolourHearts(Pick(cards, *amount or ()), colour_of(heart) if isinstance(heart, str) else None)


@reader
def recolour_yell(colours: tuple[Colour, ...], to: str) -> Effect:
    return RecolourYell(colours, colour_of(to))


@reader
def choose_colour(colours: tuple[Colour, ...]) -> Effect:
    return ChooseColour(colours)


@reader
def choose_kind(*kinds: Cards) -> Effect:
    return ChooseKind(kinds)


@reader
def counts_as(*tags: str) -> Effect:
    return CountsAs(tuple(tag[1:-1] for tag in tags))
