"""Readers of actions. One with no subject of its own is about `TOPIC`, which the sentence fills in."""

from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import ALL_AREAS, FORMATIONS, Area, Calc, Who, Zone
from penlight.engine.cards.language import nouns
from penlight.engine.cards.language.arguments import ALL_ENERGY, Arguments, verb
from penlight.engine.cards.language.nouns import SIX_COLOURS, THOSE, event_of
from penlight.engine.cards.language.numbers import HowMany
from penlight.engine.cards.language.rules import READERS, means, reader, require
from penlight.engine.cards.tree import Cards, Effect, Pick, Place


class Topic(t.Node):
    """Stands for the cards marked with は, or for this card if there are none."""


class LoseThose(t.LoseSurplus):
    """It means surplus hearts only after a condition about them."""


TOPIC: Any = (Topic(),)
_PLACES = {
    "手札": Place.HAND,
    "控え室": Place.WAITING_ROOM,
    "成功ライブカード置き場": Place.SUCCESS,
    "ライブカード置き場": Place.LIVE_ZONE,
    **dict.fromkeys(("デッキの上", "デッキの一番上"), Place.DECK_TOP),
    **dict.fromkeys(("デッキの下", "デッキの一番下", "一番下"), Place.DECK_BOTTOM),
}

READERS.update(choose_colour=t.ChooseColour)
means(choose_any_colour=t.ChooseColour(SIX_COLOURS), choose_player=t.ChoosePlayer(), rearrange=t.Rearrange())
means(yell_again=t.Yell(), lose_surplus=t.LoseSurplus(), lose_those=LoseThose())


@reader
def subject(cards: Cards, amount: HowMany | None) -> Pick:
    return Pick(cards, amount.count, amount.up_to) if amount else Pick(cards)


def _put_energy(given: Arguments) -> Effect:
    count = given.plain_count()
    if given.take("energy deck"):
        return t.AddEnergy(count, given.take("waited", False))
    if not isinstance(count, int) or count > ALL_ENERGY:
        raise t.Unsupported("expected a plain number of energy")
    if "member above" in given:
        return t.TuckEnergy(count, given.take("member above"))
    require(given.take("destination") == "エネルギーデッキ", "energy goes nowhere")
    return t.ReturnEnergy(count)


def _place(given: Arguments) -> Place:
    place = (
        Place.UNDER_THIS if given.take("member above") == t.THIS else _PLACES.get(given.take("destination"))
    )
    if place is None:
        raise t.Unsupported("cards go nowhere")
    require(
        given.take("face up", False) == (place == Place.LIVE_ZONE), "only the Live zone takes cards face up"
    )
    return Place.DECK_BOTTOM_SHUFFLED if place == Place.DECK_BOTTOM and given.take("shuffle") else place


@verb
def put(given: Arguments) -> Effect:
    if given.take("energy"):
        return _put_energy(given)
    if "energy under" in given:
        wanted = "エネルギーデッキ", HowMany(up_to=True)
        require((given.take("destination"), given.take("amount")) == wanted, "cannot move that energy so")
        return t.UntuckEnergy(given.take("energy under"))
    place = _place(given)
    if "deck" in given:
        require(place == Place.WAITING_ROOM, "cards go from the top of the deck only to the waiting room")
        return t.Mill(given.take("deck"), given.plain_count())
    pick = given.pick(THOSE)
    if "hand size" in given:
        hand, size = given.take("hand size")
        require(pick == Pick(nouns.hand(None)), "only the hand is discarded down to a size")
        pick = Pick(pick.cards, t.Calculate(hand, Calc.MINUS, size))
    return t.Move(pick, place, given.take("reveal", False), given.take("cards above", 0))


@verb
def draw(given: Arguments) -> Effect:
    if "hand size" in given:
        hand, size = given.take("hand size")
        require(given.take("object", ()) == (), "any card is drawn")
        return t.Draw(t.Calculate(size, Calc.MINUS, hand))
    return t.Draw(given.plain_count())


@verb
def look(given: Arguments) -> Effect:
    require("deck" in given, "only a deck can be looked at")
    return t.Look(given.take("deck"), given.plain_count())


@verb
def reveal(given: Arguments) -> Effect:
    return (
        t.RevealTop(given.take("deck"), given.plain_count())
        if "deck" in given
        else t.Reveal(given.pick(THOSE))
    )


@verb
def choose(given: Arguments) -> Effect:
    require("amount" in given, "a choice needs a number")
    return t.Choose(given.pick(THOSE))


@verb
def debut(given: Arguments) -> Effect:
    where = given.take("destination", "ステージ")
    require(where.startswith(("ステージ", "メンバーのいない")), "members debut on the stage")
    return t.Debut(given.pick(THOSE), "いない" in where, given.take("waited", False), given.take("last area"))


@verb
def wait(given: Arguments) -> Effect:
    return t.Orient(given.pick(TOPIC), waited=True)


@verb
def activate(given: Arguments) -> Effect:
    if given.take("energy"):
        amount = given.take("amount")
        require(amount, "how much energy?")
        return t.ActivateEnergy(ALL_ENERGY if amount.count is None else amount.count, amount.up_to)
    return t.Orient(given.pick(TOPIC), waited=False)


@verb
def reposition(given: Arguments) -> Effect:
    area = given.take("area")
    occupant = area and nouns.cards(() if nouns.location(area) else nouns.zone_of(None, Zone.STAGE), area)
    return t.Reposition(given.pick(TOPIC), occupant, given.take("areas", ALL_AREAS), given.take("facing"))


@reader
def reveal_blind(cards: Cards, _picker: Who, number: str) -> Effect:
    require(any(isinstance(part, t.In) and part.zone == Zone.HAND for part in cards), "only a hand is unseen")
    return t.RevealBlind(cards, int(number))


@reader
def reveal_until(cards: Cards) -> Effect:
    return t.RevealUntil((t.ChosenKind(),) if cards == (t.Those(t.Role.CHOSEN),) else cards)


@reader
def choose_kind(*kinds: Cards) -> Effect:
    return t.ChooseKind(kinds)


@reader
def shift(source: Area, target: Area) -> tuple[Area, Area]:
    return source, target


@reader
def rotate(*shifts: tuple[Area, Area]) -> Effect:
    formation = tuple(dict(shifts).get(area) for area in Area)
    require(formation in FORMATIONS, "two members would share an area")
    return t.Rearrange(FORMATIONS.index(formation))


@reader
def pay(icons: str, amount: HowMany | None = None) -> Effect:
    require(amount is None or icons == "<E>", "energy is counted twice")
    return pay_amount(amount) if amount else t.Pay(icons.count("<E>"))


@reader
def pay_amount(amount: HowMany) -> Effect:
    require(amount != HowMany(), "how much energy?")
    return t.Pay(ALL_ENERGY if amount.count is None else amount.count, amount.up_to)


@reader
def yell_more(amount: HowMany) -> Effect:
    require(amount.count is not None and not amount.up_to, "expected a number")
    return t.Yell(amount.count)


@reader
def never_trigger(cards: Cards, trigger: str) -> Effect:
    return t.Negate(Pick(cards), event_of(trigger))


@reader
def invoke(cards: Cards, trigger: str) -> Effect:
    return t.Invoke(cards, event_of(trigger))


@reader
def negate(pick: Pick, trigger: str, *floating: Any) -> tuple[Any, ...]:
    return (*floating, t.Negate(pick, event_of(trigger)))
