"""What a phrase leaves out or points back to, where an earlier condition supplies it.

Cards that an action has picked or moved are known only at run time: those are left to the lowering.
"""

from copy import copy
from dataclasses import replace
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Calc, Compare, Who, Zone
from penlight.engine.cards.language import nouns
from penlight.engine.cards.language.nouns import AllOf
from penlight.engine.cards.language.numbers import SAME, Gap
from penlight.engine.cards.language.rules import require
from penlight.engine.cards.tree import Cards, Condition

_POINTERS = {t.Those(), t.Those(t.Role.MEMBER), t.Those(t.Role.PILE)}


class References:
    def __init__(self) -> None:
        self.last_number: t.Number | None = None
        self._last_cards: Cards | None = None
        self._antecedent: Cards | None = None
        """The cards that the last condition spoke of, until an action singles out others."""
        self._has_pile = False
        self._counted: Cards = ()
        self._last_comparison: t.Comparison | None = None

    def condition(self, condition: Condition) -> Condition:
        """Complete a condition, clause by clause."""
        if isinstance(condition, t.And | t.Or):
            return replace(condition, conditions=tuple(map(self.condition, condition.conditions)))
        if SAME in t.walk(condition):
            subject = self._last_cards if isinstance(condition, t.Every) else self.last_number
            require(subject is not None, "a condition has no subject")
            self._note(condition := t.rewrite(condition, lambda node: subject if node == SAME else node))
            return condition
        if isinstance(condition, t.Comparison) and isinstance(condition.left, t.Count):
            condition = replace(condition, left=t.Count(self._placed(condition.left.cards)))
        each_kind = _each_kind(condition)
        antecedent, points_back = self._antecedent, bool(_POINTERS & set(t.walk(condition)))
        self._note(condition := self.resolved(condition))
        self._antecedent = antecedent if points_back else self._antecedent
        return self.resolved(each_kind) if each_kind else condition

    def resolved(self, tree: Any) -> Any:
        pointers = _POINTERS - {t.Those(t.Role.PILE)} if self._has_pile else _POINTERS

        def resolve(node: Any) -> Any:
            if isinstance(node, Gap):
                return self._gap()
            if node is Who.EITHER:
                return Who.BOTH
            if isinstance(node, AllOf):
                return t.AnyOf(node.options)
            if self._antecedent and isinstance(node, tuple) and pointers & set(node):
                return tuple(
                    dict.fromkeys(self._antecedent + tuple(part for part in node if part not in pointers))
                )
            return node

        return t.rewrite(tree, resolve)

    def action(self, effect: t.Effect) -> t.Effect:
        if isinstance(effect, t.Modes):  # Each mode goes on from here, and may single out cards of its own.
            branches = [(copy(self), mode) for mode in effect.modes]
            return replace(effect, modes=tuple(tuple(map(own.action, mode)) for own, mode in branches))
        effect = self.resolved(effect)
        for node in t.walk(effect):
            turns_over = isinstance(node, t.Look | t.Mill | t.RevealTop | t.RevealUntil | t.RevealBlind)
            self._has_pile |= turns_over
            if turns_over or (isinstance(node, t.Pick) and (node.count is not None or node.up_to)):
                self._antecedent = None
        return effect

    def count(self, number: t.Number) -> t.Number:
        """Complete a "for each". Cards with no place are where those of the last one were."""

        def placed(node: Any) -> Any:
            if isinstance(node, t.Count) and t.OnStage() not in node.cards:
                self._counted = nouns.location(node.cards) or self._counted
                return t.Count(nouns.cards(self._counted, node.cards))
            return node

        return self.resolved(t.rewrite(number, placed))

    def _gap(self) -> t.Number:
        last = self._last_comparison
        if last is None or last.test not in (Compare.LESS, Compare.MORE):
            raise t.Unsupported("the difference between what?")
        more, less = (last.left, last.right) if last.test == Compare.MORE else (last.right, last.left)
        return t.Calculate(more, Calc.MINUS, less)

    def _placed(self, cards: Cards) -> Cards:
        """Cards with no place are where those of the last condition were."""
        where = tuple(
            part for part in nouns.location(self._antecedent or ()) if not isinstance(part, t.InArea | t.This)
        )
        is_stage = any(isinstance(part, t.In) and part.zone == Zone.STAGE for part in where)
        return (
            nouns.cards(where, cards)
            if not nouns.location(cards) and (is_stage or t.OnStage() not in cards)
            else cards
        )

    def _note(self, condition: Condition) -> None:
        if isinstance(condition, t.Every):
            self._last_cards = condition.cards
        elif isinstance(condition, t.Comparison):
            self.last_number, self._last_comparison = condition.left, condition
            if isinstance(condition.left, t.Count | t.Total):
                cards = condition.left.cards
                pointer = tuple(part for part in cards if isinstance(part, t.Those))
                self._last_cards = pointer or cards
                if not pointer:
                    self._antecedent = tuple(part for part in cards if not isinstance(part, t.Different))


def _each_kind(condition: Condition) -> Condition | None:
    """「A」と「B」がいる wants both."""
    match condition:
        case t.Comparison(t.Count(cards), Compare.AT_LEAST, 1):
            for part in cards:
                if isinstance(part, AllOf):
                    rest = tuple(other for other in cards if other != part)
                    return t.And(tuple(t.exists(nouns.cards(rest, option)) for option in part.options))
    return None
