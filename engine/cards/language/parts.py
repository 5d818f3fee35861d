"""Readers of the parts of a sentence that are not actions: they say how, when or by whom actions are done."""

from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Stat, Who
from penlight.engine.cards.language import nouns
from penlight.engine.cards.language.arguments import Argument
from penlight.engine.cards.language.changes import icons
from penlight.engine.cards.language.events import OPPOSING_LIVE_START, When
from penlight.engine.cards.language.numbers import times
from penlight.engine.cards.language.rules import READERS, means, reader, require
from penlight.engine.cards.language.verbs import pay, put
from penlight.engine.cards.tree import Condition, Effect, Number, Pick


class Word(Enum):
    THEN = auto()
    MOREOVER = auto()
    INSTEAD = auto()
    OTHERWISE = auto()
    FOR_TURN = auto()
    THIS_TURN = auto()
    ONE_MODE = auto()
    SEVERAL_MODES = auto()


class Provided(t.Node):
    condition: Condition
    as_event: bool = False
    """It was said with とき, and so is the trigger if the ability has no other."""


class Later(t.Node):
    when: When


class ForEach(t.Node):
    number: Number


class Subject(t.Node):
    subject: Who | tuple[Pick, ...]


class Rider(t.Node):
    """A sentence that amends what the ability has said so far."""


class OnlyIf(Rider):
    condition: Condition


class Discount(Rider):
    cost: type
    amount: Number


class AtMost(Rider):
    limit: int
    of: t.Amount | type
    """One kind of amount, the cards yelled, or the cards counted."""


class DoesNotStack(Rider):
    pass


class NotBelowZero(Rider):
    pass


class RepeatUpTo(Rider):
    times: int


READERS.update(
    provided=Provided,
    only_if=OnlyIf,
    for_each=ForEach,
    player_topic=Subject,
    not_below_zero=NotBelowZero,
    does_not_stack=DoesNotStack,
)
means(then=Word.THEN, moreover=Word.MOREOVER, instead=Word.INSTEAD, otherwise=Word.OTHERWISE)
means(
    for_turn=Word.FOR_TURN,
    this_turn=Word.THIS_TURN,
    choose_mode=Word.ONE_MODE,
    choose_modes=Word.SEVERAL_MODES,
)
means(
    if_did=Provided(t.Did()),
    if_did_not=Provided(t.Not(t.Did())),
    at_opposing_live_start=Later(OPPOSING_LIVE_START),
)


def _flat(*parts: Any) -> tuple[Any, ...]:
    return tuple(each for part in parts for each in (part if isinstance(part, tuple) else (part,)))


@reader
def sentence(*parts: Any) -> tuple[Any, ...]:
    for part, following in pairwise(_flat(*parts)):
        require(
            part != Word.THIS_TURN or not isinstance(following, Provided | When), "no such history is kept"
        )
    return tuple(Word.FOR_TURN if part == Word.THIS_TURN else part for part in _flat(*parts))


@reader
def when_true(condition: Condition) -> Provided:
    return Provided(condition, as_event=True)


@reader
def card_topic(first: Pick, second: Pick | None = None) -> Subject:
    if second is None:
        return Subject((first,))
    require(first.count or any(isinstance(part, t.Those | t.This) for part in first.cards), "one noun phrase")
    return Subject((first, beside(first, second)))


def beside(earlier: Pick, pick: Pick) -> Pick:
    """A second subject with no place of its own has that of the first."""
    where = tuple(part for part in nouns.location(earlier.cards) if not isinstance(part, t.This | t.Those))
    return pick if nouns.location(pick.cards) else replace(pick, cards=nouns.cards(where, pick.cards))


@reader
def may(action: Any) -> tuple[Any, ...]:
    effects = tuple(part for part in _flat(action) if isinstance(part, Effect))
    return (*(part for part in _flat(action) if part not in effects), t.May(effects))


@reader
def either_action(*actions: Any) -> Effect:
    require(all(isinstance(part, Effect) for part in _flat(*actions)), "a phrase is out of place")
    return t.Modes(tuple(map(_flat, actions)))


@reader
def unless_paid(icons: str) -> tuple[Any, ...]:
    return *may(pay(icons)), Provided(t.Not(t.Did()))  # Q92


@reader
def unless_put(*arguments: Argument) -> tuple[Any, ...]:
    return *may(put(*arguments)), Provided(t.Not(t.Did()))


@reader
def energy_discount(per: Number, icons: str) -> Rider:
    return Discount(t.Pay, times(icons.count("<E>"), per))


@reader
def discard_discount(per: Number, number: str) -> Rider:
    return Discount(t.Pick, times(int(number), per))


@reader
def at_most(icon: str, number: str) -> Rider:
    return AtMost(int(number), icons(icon)[0] if icon.startswith("<") else t.Amount(Stat.TOTAL_SCORE, 1))


@reader
def yells_at_most(number: str) -> Rider:
    return AtMost(int(number), t.Yell)


@reader
def counts_at_most(number: str) -> Rider:
    return AtMost(int(number), t.Count)


@reader
def repeat_up_to(number: str) -> Rider:
    return RepeatUpTo(int(number))
