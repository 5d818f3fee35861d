"""The typed syntax tree of an ability: what the text means, in no particular language.

Four kinds of node combine freely: filters narrow a set of cards, numbers count or measure sets,
conditions compare numbers, and effects act.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import Enum, auto
from typing import Any, TypeAlias, dataclass_transform

from penlight.engine.cards.bytecode import (
    ALL_AREAS,
    Calc,
    Compare,
    Event,
    Layer,
    Quantity,
    Stat,
    Trait,
    Who,
    Zone,
)
from penlight.engine.cards.printed import Colour


class Unsupported(Exception):
    """A text that the compiler cannot play faithfully. The message says why."""


@dataclass_transform(frozen_default=True)
class Node:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


def walk(node: Any) -> Iterator[Any]:
    """Yield a node and all below it."""
    yield node
    if isinstance(node, tuple):
        for item in node:
            yield from walk(item)
    elif is_dataclass(node):
        for field in fields(node):
            yield from walk(getattr(node, field.name))


def rewrite(node: Any, change: Callable[[Any], Any]) -> Any:
    """Rebuild a tree from the leaves up, passing every node through `change`."""
    if isinstance(node, tuple):
        node = tuple(rewrite(item, change) for item in node)
    elif is_dataclass(node) and not isinstance(node, type):
        node = replace(node, **{f.name: rewrite(getattr(node, f.name), change) for f in fields(node)})
    return change(node)


class Measure(Node):
    """A number on a card."""

    stat: Stat
    colour: Colour | None = None
    """For hearts and required hearts; None is all colours together."""
    layer: Layer = Layer.CURRENT


# Filters


class Role(Enum):
    """Which cards, mentioned earlier, a phrase points back to."""

    LATEST = auto()
    MEMBER = auto()  # The latest that are, or just were, on a stage.
    PILE = auto()  # The cards looked at or turned over.
    REST = auto()  # Those of them not yet taken.
    DISCARDED = auto()
    REVEALED = auto()
    CHOSEN = auto()
    PUT = auto()
    TAKEN = auto()
    DRAWN = auto()
    WAITED = auto()
    ACTIVATED = auto()
    DEBUTED = auto()
    EVENT = auto()  # The cards that an announced event is about.
    PARTNERS = auto()  # The other side of a baton touch.


class In(Node):
    who: Who
    zone: Zone


class InArea(Node):
    areas: int


class OnStage(Node):
    """Plain メンバー: a member, on a stage unless the phrase says where (4.5.6)."""


class This(Node):
    pass


class Those(Node):
    role: Role = Role.LATEST


class Tagged(Node):
    """Of a group or unit."""

    tag: str


class Named(Node):
    name: str
    exactly: bool = False


class Has(Node):
    measure: Measure
    test: Compare
    value: Number


class HasAbility(Node):
    """With an ability for one of these events; with none listed, with any ability."""

    events: tuple[Event, ...] = ()


class Shares(Node):
    trait: Trait
    cards: Cards


class AnyOf(Node):
    options: tuple[Cards, ...]


class Except(Node):
    cards: Cards


class Under(Node):
    """The cards under these members."""

    members: Cards


class Facing(Node):
    """The opposing members across from these (4.5.7)."""

    members: Cards


class MoversOf(Node):
    """The cards whose effects have moved these members of the same player this turn."""

    members: Cards


class OfChosenColour(Node):
    """With a heart, or a required heart, of the colour last chosen."""

    stat: Stat


class ChosenKind(Node):
    """Whatever `ChooseKind` settled on."""


class Different(Node):
    """No two of the cards counted or picked share this trait."""

    trait: Trait


class Alike(Node):
    """The card is one of at least `count` that have this trait in common."""

    trait: Trait
    count: int = 2


class SumAtMost(Node):
    """A limit on the cards picked, taken together."""

    measure: Measure
    limit: int


Filter: TypeAlias = (
    In | InArea | OnStage | This | Those | Tagged | Named | Has | HasAbility | Shares | AnyOf | Except
    | ChosenKind | Under | Facing | MoversOf | OfChosenColour | Different | Alike | SumAtMost
)  # fmt: skip
Cards: TypeAlias = tuple[Filter, ...]
"""The cards that pass every filter."""

MEMBER_CARD = In(Who.BOTH, Zone.MEMBERS)
LIVE_CARD = In(Who.BOTH, Zone.LIVES)
THIS: Cards = (This(),)
PLAYER: Cards = (In(Who.ACTOR, Zone.PLAYER),)


def locates(part: object) -> bool:
    """Test whether a filter says where to find the cards, rather than what they are like."""
    if isinstance(part, AnyOf):
        return all(any(map(locates, option)) for option in part.options)
    if isinstance(part, In):
        return part.zone < Zone.WAITED or part.zone >= Zone.PLAYER
    return isinstance(part, This | Those | Under | Facing | MoversOf) or hasattr(part, "register")


# Numbers


class Count(Node):
    cards: Cards


class Total(Node):
    measure: Measure
    cards: Cards


class Most(Node):
    measure: Measure
    cards: Cards


class Least(Node):
    measure: Measure
    cards: Cards


class GroupCount(Node):
    """How many groups occur. A card of several groups supplies them all (Q228)."""

    cards: Cards


class Paid(Node):
    """The amount that the last effect settled: energy paid or returned, a number chosen, hearts lost."""


class ColourCount(Node):
    """How many of `colours` occur among the cards' hearts, required hearts or blade hearts."""

    stat: Stat
    colours: tuple[Colour, ...]
    cards: Cards


class Read(Node):
    who: Who
    quantity: Quantity
    colour: Colour = Colour.COLOURLESS


class Calculate(Node):
    left: Number
    calc: Calc
    right: Number


Number: TypeAlias = int | Count | Total | Most | Least | GroupCount | Paid | ColourCount | Read | Calculate


# Conditions


class Comparison(Node):
    left: Number
    test: Compare
    right: Number


class Every(Node):
    """There are such cards, and all of them pass the filters `are`."""

    cards: Cards
    are: Cards


class Did(Node):
    """The previous instruction was carried out in full."""


class FirstCopy(Node):
    """Of the copies of this card that are where it is, it is the one that counts."""


class And(Node):
    conditions: tuple[Condition, ...]


class Or(Node):
    conditions: tuple[Condition, ...]


class Not(Node):
    condition: Condition


Condition: TypeAlias = Comparison | Every | Did | FirstCopy | And | Or | Not


def exists(cards: Cards) -> Comparison:
    return Comparison(Count(cards), Compare.AT_LEAST, 1)


# Effects


class Pick(Node):
    """The cards that an effect works on: all that match, or as many as the actor chooses."""

    cards: Cards
    count: Number | None = None
    up_to: bool = False
    """Fewer will do. With no count, any number."""


class Place(Enum):
    HAND = auto()
    WAITING_ROOM = auto()
    DECK_TOP = auto()
    DECK_BOTTOM = auto()
    DECK_BOTTOM_SHUFFLED = auto()
    SUCCESS = auto()
    LIVE_ZONE = auto()
    UNDER_THIS = auto()


class Draw(Node):
    count: Number


class Mill(Node):
    who: Who
    count: Number


class Look(Node):
    who: Who
    count: Number


class RevealTop(Node):
    who: Who
    count: Number


class RevealUntil(Node):
    """Turn over the deck card by card until one matches."""

    cards: Cards


class Choose(Node):
    pick: Pick


class Reveal(Node):
    pick: Pick


class Move(Node):
    pick: Pick
    to: Place
    reveal: bool = False
    under: int = 0
    """How many cards of the deck's top stay above it."""


class RevealBlind(Node):
    """Cards of a hidden zone are picked unseen, which is to say at random."""

    cards: Cards
    count: int


class Orient(Node):
    pick: Pick
    waited: bool


class Debut(Node):
    pick: Pick
    empty_area: bool = False
    waited: bool = False
    in_area_of: Cards | None = None
    """Into the area where these cards last stood."""


class Reposition(Node):
    pick: Pick
    to_area_of: Cards | None = None
    areas: int = ALL_AREAS
    facing: Cards | None = None


class Rearrange(Node):
    formation: int | None = None
    """An index into `FORMATIONS`, or None for the actor's choice."""


class Amount(Node):
    """So much of one stat. Hearts with no colour have the colour last chosen."""

    stat: Stat
    value: Number
    colour: Colour | None = None


class Change(Node):
    """Add to stats, or set them. In a constant ability it holds while that does."""

    pick: Pick
    amounts: tuple[Amount, ...]
    sets: bool = False
    for_turn: bool = False


class CopyAbilities(Node):
    """Give the printed abilities of other cards, for one event."""

    pick: Pick
    cards: Cards
    event: Event
    for_turn: bool = False


class Grant(Node):
    """Give an ability. Given to the player, it is a delayed trigger."""

    pick: Pick
    ability: Ability
    for_turn: bool = False


class Negate(Node):
    pick: Pick
    event: Event
    for_turn: bool = False


class Invoke(Node):
    cards: Cards
    event: Event


class Yell(Node):
    """Yell so many more cards, or with no count, all over again."""

    count: Number | None = None


class ChooseNumber(Node):
    """Settles what `Paid` is."""


class LoseSurplus(Node):
    pass


class RecolourHearts(Node):
    pick: Pick
    colour: Colour | None


class RecolourYell(Node):
    colours: tuple[Colour, ...]
    to: Colour


class Pay(Node):
    count: Number
    up_to: bool = False


class ActivateEnergy(Node):
    count: Number
    up_to: bool = False


class AddEnergy(Node):
    count: Number
    waited: bool


class TuckEnergy(Node):
    count: int
    under: Cards = THIS


class ReturnEnergy(Node):
    """Put energy back in the energy deck."""

    count: int


class UntuckEnergy(Node):
    """Put any amount of the energy under a member back in the energy deck."""

    pick: Pick


class ChoosePlayer(Node):
    """Settles who `Who.CHOSEN` is."""


class ChooseColour(Node):
    colours: tuple[Colour, ...]


class ChooseKind(Node):
    kinds: tuple[Cards, ...]


class Modes(Node):
    modes: tuple[Effects, ...]
    several_if: Condition | None = None
    chooser: Who = Who.ACTOR


class Repeat(Node):
    """Do these, and then again up to `times` more."""

    effects: Effects
    times: int


class If(Node):
    condition: Condition
    then: Effects
    otherwise: Effects = ()


class May(Node):
    effects: Effects


class As(Node):
    """Another player carries these out; with BOTH, each does."""

    who: Who
    effects: Effects


class Innate(Node):
    """A property that the card has wherever it is."""

    stat: Stat
    except_for: str | None = None
    """The group or unit that may baton touch with it all the same."""


class CountsAs(Node):
    units: tuple[str, ...]


Effect: TypeAlias = (
    Draw | Mill | Look | RevealTop | RevealUntil | Choose | Reveal | Move | Orient | Debut | Reposition
    | Rearrange | Change | RecolourHearts | RecolourYell | Pay | ActivateEnergy | AddEnergy | TuckEnergy
    | ChooseColour | ChooseKind | Modes | If | May | As | Innate | CountsAs | RevealBlind | Grant | Negate
    | Invoke | Yell | CopyAbilities | ChooseNumber | LoseSurplus | ReturnEnergy | UntuckEnergy
    | ChoosePlayer | Repeat
)  # fmt: skip
Effects: TypeAlias = tuple[Effect, ...]


class Ability(Node):
    events: tuple[Event, ...]
    effects: Effects
    cost: Effects = ()
    optional: bool = False
    """The cost may be refused."""
    only_if: Condition | None = None
    """Tested when the ability triggers or is played."""
    provided: Condition | None = None
    """Tested as it resolves, before the cost."""
    zone: Zone | None = None
    """Where the card has to be, if not in play."""
    areas: int = ALL_AREAS
    limit: int = 0
