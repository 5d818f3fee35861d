"""From sentences to effects: what each condition, subject and duration governs, and what "it" is.

Within a sentence, such a part governs all that follows. Across sentences, the rules are those of 9.6.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from penlight.engine.cards.bytecode import Who
from penlight.engine.cards.language.conditions import SAME
from penlight.engine.cards.language.nouns import AllOf
from penlight.engine.cards.language.parts import ForEach, Provided, Subject, Word
from penlight.engine.cards.language.rules import require
from penlight.engine.cards.language.verbs import TOPIC, times
from penlight.engine.cards.tree import (
    THIS,
    ActivateEnergy,
    And,
    AnyOf,
    As,
    Cards,
    Change,
    Comparison,
    Condition,
    Count,
    Did,
    Different,
    Draw,
    Effect,
    Effects,
    Every,
    If,
    Innate,
    Look,
    May,
    Mill,
    Number,
    Pick,
    RecolourHearts,
    RecolourYell,
    RevealTop,
    RevealUntil,
    Role,
    Those,
    Unsupported,
    rewrite,
    walk,
)


@dataclass
class _Branch:
    """An `If` that later sentences may still add to."""

    condition: Condition
    then: list[Any] = field(default_factory=list)
    otherwise: list[Any] = field(default_factory=list)


@dataclass
class _Scope:
    """What the parts so far in a sentence say of the actions to come."""

    actor: Who = Who.MASTER
    topic: Pick = field(default=Pick(THIS))
    factor: Number = 1
    for_turn: bool = False
    unused: set[str] = field(default_factory=set)


class Discourse:
    """Takes the sentences of an ability one by one."""

    def __init__(self) -> None:
        self._effects: list[Any] = []
        self._open = self._effects
        self._last_branch: _Branch | None = None
        self._last_subject: Any = None
        self._antecedent: Cards | None = None
        """The cards that the last condition spoke of, until an action singles out others."""
        self._scope = _Scope()

    def effects(self) -> Effects:
        return _frozen(self._effects)

    def add(self, parts: tuple[Any, ...]) -> None:
        self._scope = scope = _Scope(for_turn=self._scope.for_turn and Word.INSTEAD in parts)
        acted = False
        for part in parts:
            match part:
                case Provided(condition):
                    self._branch(condition, () if acted else parts)
                    acted = True
                case Word.OTHERWISE:
                    require(self._last_branch, "それ以外 follows no condition")
                    self._open = self._last_branch.otherwise  # type: ignore[union-attr]
                case Word.FOR_TURN:
                    scope.for_turn = True
                    scope.unused.add("a duration")
                case Word.THEN | Word.MOREOVER:
                    pass
                case Word.INSTEAD:
                    require(any(isinstance(each, Provided) for each in parts), "代わりに has no condition")
                case ForEach(number):
                    scope.factor = self._resolved(number)
                    scope.unused.add("a count")
                case Subject(Pick() as pick):
                    scope.topic, scope.actor = self._resolved(pick), Who.MASTER
                    scope.unused.add("a subject")
                case Subject(Who() as who):
                    scope.actor = who
                case _:
                    require(isinstance(part, Effect), "a phrase is out of place")
                    self._act(part)
                    acted = True
        require(isinstance(parts[-1], Effect), "a sentence ends with no action")
        require(not scope.unused, f"nothing takes {' and '.join(sorted(scope.unused))}")

    def _branch(self, condition: Condition, opening: tuple[Any, ...]) -> None:
        """Open a condition. If it opens a sentence, whose parts are `opening`, it may close earlier ones."""
        branch, last = _Branch(self._completed(condition)), self._last_branch
        if Word.INSTEAD in opening:
            require(self._open, "代わりに replaces nothing")
            replaced = self._open if last and self._open is last.then else self._open[-1:]
            branch.otherwise = list(replaced)
            del self._open[-len(replaced) :]
        elif opening and Word.MOREOVER not in opening and not self._continues(branch.condition, opening):
            self._open = self._effects
        self._open.append(branch)
        self._open, self._last_branch = branch.then, branch

    def _continues(self, condition: Condition, parts: tuple[Any, ...]) -> bool:
        """Test whether a condition is about the results of the branch still open."""
        if Word.THEN in parts:  # Q97
            return False
        results = {node for node in walk(condition) if isinstance(node, Did | Those)}
        older = {
            node
            for node in walk(self._last_branch and self._last_branch.condition)
            if isinstance(node, Those)
        }
        return bool(results - older)

    def _completed(self, condition: Condition) -> Condition:
        """Fill in what a condition leaves out or points back to, clause by clause."""
        if isinstance(condition, And):
            return And(tuple(map(self._completed, condition.conditions)))
        if SAME in walk(condition):
            wanted = tuple if isinstance(condition, Every) else Number
            require(isinstance(self._last_subject, wanted), "a condition has no subject")
            return rewrite(condition, lambda node: self._last_subject if node == SAME else node)
        condition = self._resolved(condition)
        match condition:
            case Every(cards):
                self._last_subject = cards
            case Comparison(left):
                self._last_subject = left
                if isinstance(left, Count) and not any(isinstance(part, Those) for part in left.cards):
                    self._antecedent = tuple(part for part in left.cards if not isinstance(part, Different))
        return condition

    def _resolved(self, tree: Any) -> Any:
        def resolve(node: Any) -> Any:
            if node is Who.EITHER:
                return Who.BOTH
            if isinstance(node, AllOf):
                return AnyOf(node.options)
            if self._antecedent and isinstance(node, tuple) and {Those(), Those(Role.PILE)} & set(node):
                return self._antecedent + tuple(part for part in node if not isinstance(part, Those))
            return node

        return rewrite(tree, resolve)

    def _act(self, effect: Effect) -> None:
        effect = rewrite(self._resolved(effect), self._in_scope)
        for node in walk(effect):
            turns_over = isinstance(node, Look | Mill | RevealTop | RevealUntil)
            if turns_over or (isinstance(node, Pick) and (node.count is not None or node.up_to)):
                self._antecedent = None
        self._open.append(effect if self._scope.actor == Who.MASTER else As(self._scope.actor, (effect,)))

    def _in_scope(self, node: Any) -> Any:
        scope = self._scope
        if node == Pick(TOPIC) or (node == scope.topic == Pick(THIS)):
            scope.unused.discard("a subject")
            return scope.topic
        if isinstance(node, Change | RecolourHearts | RecolourYell):
            scope.unused.discard("a duration")
            require(scope.for_turn or isinstance(node, Change), "a recolouring needs a duration")
        if isinstance(node, Change):
            node = replace(node, for_turn=scope.for_turn)
        if isinstance(node, Innate) and scope.topic == Pick(THIS):
            scope.unused.discard("a subject")
        if scope.factor != 1 and isinstance(node, Effect) and not isinstance(node, May):
            scope.unused.discard("a count")
            return _scaled(node, scope.factor)
        return node


def _scaled(effect: Effect, factor: Number) -> Effect:
    if isinstance(effect, Change) and not effect.sets:
        return replace(
            effect, amounts=tuple(replace(a, value=times(a.value, factor)) for a in effect.amounts)
        )
    if isinstance(effect, Draw | Look | Mill | RevealTop | ActivateEnergy):
        return replace(effect, count=times(effect.count, factor))
    raise Unsupported("cannot do this once for each")


def _frozen(items: list[Any]) -> Effects:
    return tuple(
        If(item.condition, _frozen(item.then), _frozen(item.otherwise)) if isinstance(item, _Branch) else item
        for item in items
    )
