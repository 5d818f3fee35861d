"""Readers of the parts of a sentence that are not actions: they say how, when or by whom actions are done."""

from enum import Enum, auto
from typing import Any

from penlight.engine.cards.bytecode import Who
from penlight.engine.cards.language.arguments import HowMany
from penlight.engine.cards.language.rules import READERS, as_is, means, reader
from penlight.engine.cards.language.verbs import pay
from penlight.engine.cards.tree import Cards, Condition, Did, Effect, May, Modes, Node, Not, Number, Pick


class Word(Enum):
    THEN = auto()
    MOREOVER = auto()
    INSTEAD = auto()
    OTHERWISE = auto()
    FOR_TURN = auto()
    ONE_MODE = auto()
    SEVERAL_MODES = auto()


class Provided(Node):
    condition: Condition


class OnlyIf(Node):
    condition: Condition


class ForEach(Node):
    number: Number


class Subject(Node):
    subject: Who | Pick


READERS.update(provided=Provided, only_if=OnlyIf, for_each=ForEach, player_topic=Subject, when=as_is)
means(then=Word.THEN, moreover=Word.MOREOVER, instead=Word.INSTEAD, otherwise=Word.OTHERWISE)
means(for_turn=Word.FOR_TURN, choose_mode=Word.ONE_MODE, choose_modes=Word.SEVERAL_MODES)
means(if_did=Provided(Did()), if_did_not=Provided(Not(Did())))


@reader
def sentence(*parts: Any) -> tuple[Any, ...]:
    return tuple(each for part in parts for each in (part if isinstance(part, tuple) else (part,)))


@reader
def card_topic(cards: Cards, amount: HowMany | None) -> Subject:
    return Subject(Pick(cards, *amount or ()))


@reader
def may(effect: Effect) -> Effect:
    return May((effect,))


@reader
def either_action(*effects: Effect) -> Effect:
    return Modes(tuple((effect,) for effect in effects))


@reader
def unless_paid(icons: str) -> tuple[Effect, Provided]:
    return may(pay(icons)), Provided(Not(Did()))  # Q92
