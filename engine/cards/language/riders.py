"""Applying the sentences that amend an ability: where it works, what it costs, how far it goes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Calc, Event, Quantity, Stat, Who, Zone
from penlight.engine.cards.language import parts
from penlight.engine.cards.language.events import all_of
from penlight.engine.cards.language.rules import require

_AWAY_FROM_PLAY = (Zone.HAND, Zone.WAITING_ROOM, Zone.SUCCESS, Zone.YELL)


def amend(ability: t.Ability, rider: parts.Rider) -> t.Ability:
    match rider:
        case parts.OnlyIf(condition):
            zone = zone_of_this(condition)
            only_that = isinstance(condition, t.Comparison) and zone
            return replace(
                ability, zone=zone, only_if=all_of(ability.only_if, None if only_that else condition)
            )
        case parts.Discount(kind, amount):
            return replace(ability, cost=_changed(ability.cost, lambda node: _cheaper(node, kind, amount)))
        case parts.AtMost(limit, of):
            return replace(ability, effects=_changed(ability.effects, lambda node: _capped(node, limit, of)))
        case parts.DoesNotStack():
            require(ability.events == (Event.CONSTANT,), "only constants can be kept from stacking")
            return replace(ability, effects=(t.If(t.FirstCopy(), ability.effects),))
        case parts.RepeatUpTo(times):
            return replace(ability, effects=(t.Repeat(ability.effects, times),))
    return replace(ability, effects=_changed(ability.effects, _floored))


def with_zone(ability: t.Ability) -> t.Ability:
    """A constant that speaks of this card in another zone works there (9.3.4)."""
    return (
        replace(ability, zone=zone_of_this(ability.effects))
        if ability.events == (Event.CONSTANT,)
        else ability
    )


def zone_of_this(tree: Any) -> Zone | None:
    phrases = (node for node in t.walk(tree) if isinstance(node, tuple) and t.This() in node)
    zones = (part.zone for phrase in phrases for part in phrase if isinstance(part, t.In))
    return next((zone for zone in zones if zone in _AWAY_FROM_PLAY), None)


def _changed(tree: Any, change: Callable[[Any], Any]) -> Any:
    changed = t.rewrite(tree, change)
    require(changed != tree, "a sentence amends something that the ability does not do")
    return changed


def _cheaper(node: Any, kind: type, amount: t.Number) -> Any:
    if isinstance(node, t.Pay | t.Pick) and isinstance(node, kind) and node.count is not None:
        return replace(node, count=t.Calculate(node.count, Calc.MINUS, amount))
    return node


def _capped(node: Any, limit: int, of: t.Amount | type) -> Any:
    match node:
        case t.Count() if of is t.Count:
            return t.Calculate(node, Calc.MIN, limit)
        case t.Yell(count) if of is t.Yell and count:
            return t.Yell(t.Calculate(count, Calc.MIN, limit))
        case t.Amount(stat, value, colour) if isinstance(of, t.Amount) and not isinstance(value, int):
            if (Stat.HEARTS if stat == Stat.NEED else stat, colour) == (of.stat, of.colour):
                lessens = isinstance(value, t.Calculate) and isinstance(value.right, int) and value.right < 0
                return replace(
                    node, value=t.Calculate(value, *((Calc.MAX, -limit) if lessens else (Calc.MIN, limit)))
                )
    return node


def _floored(node: Any) -> Any:
    if (
        isinstance(node, t.Amount)
        and node.stat == Stat.TOTAL_SCORE
        and isinstance(node.value, int)
        and node.value < 0
    ):
        to_zero = t.Calculate(0, Calc.MINUS, t.Read(Who.MASTER, Quantity.TOTAL_SCORE))
        return replace(node, value=t.Calculate(t.Calculate(to_zero, Calc.MIN, 0), Calc.MAX, node.value))
    return node
