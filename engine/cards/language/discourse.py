"""From sentences to effects: what each condition, subject, count and duration governs.

Within a sentence, such a part governs all that follows. Across sentences, the rules are those of 9.6.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Quantity, Who, Zone
from penlight.engine.cards.language.events import When
from penlight.engine.cards.language.nouns import THOSE
from penlight.engine.cards.language.numbers import times
from penlight.engine.cards.language.parts import ForEach, Later, Provided, Subject, Word, beside
from penlight.engine.cards.language.references import References
from penlight.engine.cards.language.rules import require
from penlight.engine.cards.language.verbs import TOPIC, LoseThose
from penlight.engine.cards.tree import Condition, Effect, Effects, Number, Pick

_THIS = Pick(t.THIS)


@dataclass
class _Branch:
    """An `If`, or a delayed trigger, that later sentences may still add to."""

    head: Condition | When
    parent: list[Any]
    then: list[Any] = field(default_factory=list)
    otherwise: list[Any] = field(default_factory=list)


@dataclass
class _Scope:
    """What the parts so far in a sentence say of the actions to come."""

    actor: Who = Who.MASTER
    topics: tuple[Pick, ...] = (_THIS,)
    factor: Number = 1
    for_turn: bool = False
    unused: set[str] = field(default_factory=set)


class Discourse:
    """Takes the sentences of an ability one by one."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._effects: list[Any] = []
        self._open = self._effects
        self._last_branch: _Branch | None = None
        self._scope = _Scope()

    def effects(self) -> Effects:
        return _frozen(self._effects)

    def add(self, parts: tuple[Any, ...]) -> None:
        parts = _with_whole_option(parts)
        inherits = Word.INSTEAD in parts or Word.MOREOVER in parts
        self._scope = _Scope(for_turn=self._scope.for_turn and inherits)
        for index, part in enumerate(parts):
            if isinstance(part, Provided):
                opens = not any(isinstance(earlier, Provided | Effect) for earlier in parts[:index])
                self._branch(self._references.condition(part.condition), parts if opens else ())
            elif isinstance(part, Effect):
                self._act(part)
            else:
                self._qualify(part)
        require(
            Word.INSTEAD not in parts or any(isinstance(p, Provided) for p in parts),
            "代わりに has no condition",
        )
        require(isinstance(parts[-1], Effect), "a sentence ends with no action")
        require(not self._scope.unused, f"nothing takes {' and '.join(sorted(self._scope.unused))}")

    def _qualify(self, part: Any) -> None:
        scope = self._scope
        match part:
            case Word.OTHERWISE if self._last_branch:
                self._open = self._last_branch.otherwise
            case Word.FOR_TURN:
                scope.for_turn = True
                scope.unused.add("a duration")
            case ForEach(number):
                scope.factor = self._references.count(number)
                scope.unused.add("a count")
            case Subject(Who() as who):
                require(who not in (Who.EITHER, Who.CHOSEN), "who acts?")
                scope.actor = Who.MASTER if who == Who.ACTOR else who
            case Subject(tuple(picks)):
                picks = (
                    picks
                    if scope.topics == (_THIS,)
                    else tuple(beside(scope.topics[0], pick) for pick in picks)
                )
                scope.topics, scope.actor = self._references.resolved(picks), Who.MASTER
                scope.unused.add("a subject")
            case Later(when):
                self._open.append(_Branch(when, self._open))
                self._open = self._open[-1].then
            case _:
                require(part in (Word.THEN, Word.MOREOVER, Word.INSTEAD), "a phrase is out of place")

    def _branch(self, condition: Condition, opening: tuple[Any, ...]) -> None:
        """Open a condition. If it opens a sentence, whose parts are `opening`, it may close earlier ones."""
        last, replaced = self._last_branch, []
        if Word.INSTEAD in opening:
            inside = last is not None and self._open is last.then
            self._open = last.parent if last and inside and Word.MOREOVER not in opening else self._open
            require(self._open, "代わりに replaces nothing")
            replaced = [self._open.pop()]
        elif opening and Word.MOREOVER not in opening and not self._continues(condition, opening):
            self._open = self._effects
        self._last_branch = _Branch(condition, self._open, otherwise=replaced)
        self._open.append(self._last_branch)
        self._open = self._last_branch.then

    def _continues(self, condition: Condition, parts: tuple[Any, ...]) -> bool:
        """Test whether a condition is about the results of the branch still open."""
        if Word.THEN in parts:  # Q97
            return False
        results = {node for node in t.walk(condition) if isinstance(node, t.Did | t.Those)}
        older = {
            node for node in t.walk(self._last_branch and self._last_branch.head) if isinstance(node, t.Those)
        }
        return bool(results - older)

    def _act(self, effect: Effect) -> None:
        scope, last = self._scope, self._references.last_number
        if isinstance(effect, LoseThose):
            effect = t.LoseSurplus()
            require(isinstance(last, t.Read) and last.quantity == Quantity.SURPLUS_HEARTS, "lose what?")
        has_topic = Pick(TOPIC) in t.walk(effect) or (
            isinstance(effect, t.Innate) and scope.topics == (_THIS,)
        )
        if has_topic:
            scope.unused.discard("a subject")
        for topic in scope.topics if has_topic else (_THIS,):
            done = self._references.action(self._in_scope(effect, topic))
            self._open.append(done if scope.actor == Who.MASTER else t.As(scope.actor, (done,)))
        if (
            has_topic and len(scope.topics) == 1 and scope.topics[0].count
        ):  # A second verb means the same cards.
            scope.topics = (Pick((*THOSE, *scope.topics[0].cards)),)

    def _in_scope(self, effect: Effect, topic: Pick) -> Effect:
        """Apply the subject, duration and count. A granted ability has its own."""
        scope = self._scope
        match effect:
            case t.May(effects) | t.If(_, effects):
                inner = tuple(self._in_scope(each, topic) for each in effects)
                return t.May(inner) if isinstance(effect, t.May) else replace(effect, then=inner)
            case t.Modes(modes):
                return replace(
                    effect, modes=tuple(tuple(self._in_scope(each, topic) for each in m) for m in modes)
                )
        if getattr(effect, "pick", None) == Pick(TOPIC):
            effect = replace(effect, pick=topic)  # type: ignore[arg-type]
        if isinstance(effect, t.Change | t.Grant | t.CopyAbilities | t.Negate) and scope.for_turn:
            effect = replace(effect, for_turn=True)
        recolours = isinstance(effect, t.RecolourHearts | t.RecolourYell)
        require(scope.for_turn or not recolours, "a recolouring needs a duration")
        if recolours or hasattr(effect, "for_turn") or isinstance(effect, t.LoseSurplus):
            scope.unused.discard("a duration")
        if scope.factor == 1:
            return effect
        scope.unused.discard("a count")
        return _scaled(effect, scope.factor)


def _with_whole_option(parts: tuple[Any, ...]) -> tuple[Any, ...]:
    """In "choose a card, and you may put it there", the choosing is part of the option."""
    match parts[-2:]:
        case ((t.Choose(pick) | t.Reveal(pick)) as first, t.May((t.Move() as move,))) if move.pick == Pick(
            THOSE
        ):
            return (*parts[:-2], t.May((replace(move, pick=pick, reveal=isinstance(first, t.Reveal)),)))
    return parts


def _scaled(effect: Effect, factor: Number) -> Effect:
    if isinstance(effect, t.Change) and not effect.sets:
        return replace(
            effect, amounts=tuple(replace(a, value=times(a.value, factor)) for a in effect.amounts)
        )
    if isinstance(effect, t.Draw | t.Look | t.Mill | t.RevealTop | t.ActivateEnergy | t.AddEnergy):
        return replace(effect, count=times(effect.count, factor))
    if isinstance(effect, t.Yell) and effect.count:
        return t.Yell(times(effect.count, factor))
    raise t.Unsupported("cannot do this once for each")


def _frozen(items: list[Any]) -> Effects:
    return tuple(_closed(item) if isinstance(item, _Branch) else item for item in items)


def _closed(branch: _Branch) -> Effect:
    if isinstance(branch.head, When):
        delayed = t.Ability(
            branch.head.events, _frozen(branch.then), only_if=branch.head.only_if, zone=Zone.PLAYER, limit=1
        )
        return t.Grant(Pick(t.PLAYER), delayed, for_turn=True)
    return t.If(branch.head, _frozen(branch.then), _frozen(branch.otherwise))
