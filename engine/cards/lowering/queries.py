"""Lowering sets of cards, numbers and conditions."""

from dataclasses import replace
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import COLOURS, REGISTER, Calc, Compare, Layer, Op, Stat, Trait, Who, Zone
from penlight.engine.cards.lowering.assembler import Assembler, Label
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import Unsupported, locates

_ANY_EVENT = -1
_COST = t.Measure(Stat.COST)


class Held(t.Node):
    """A filter: the cards in a set register, last seen in `zone`."""

    register: int
    zone: Zone | None = None
    left_stage: bool = False


class Stored(t.Node):
    """A number: what a number register holds."""

    register: int


def held(register: int, zone: Zone | None = None, left_stage: bool = False) -> Any:
    return (Held(register, zone, left_stage),)


def stored(register: int) -> Any:
    return Stored(register)


def _operands(measure: t.Measure) -> tuple[int, int, Layer]:
    if measure.stat not in (Stat.HEARTS, Stat.NEED):
        return measure.stat, 1, measure.layer
    return (
        (measure.stat, COLOURS, measure.layer)
        if measure.colour is None
        else (measure.stat + measure.colour, 1, measure.layer)
    )


def _as_last_known(part: Any) -> Any:
    """A member that has just left the stage is judged by the cost that it had there (9.11)."""
    match part:
        case t.Has(measure) if measure == _COST:
            return replace(part, measure=t.Measure(Stat.LAST_COST))
        case t.Except(cards):
            return t.Except(tuple(map(_as_last_known, cards)))
    return part


def group_named(cards: t.Cards) -> str | None:
    return next((part.tag for part in cards if isinstance(part, t.Tagged)), None)


class QueryLowering(Assembler):
    def __init__(self, home: Zone) -> None:
        super().__init__()
        self.mentions: dict[t.Role, t.Cards] = {}
        self.did: t.Condition | None = None
        self.home = home
        self.colour: int | None = None
        """The register of the colour last chosen."""
        self.paid: int | None = None
        self.chosen_kind: tuple[int, tuple[t.Cards, ...]] | None = None
        self.default_stage = Who.BOTH  # Q238

    # Sets

    def expanded(self, cards: t.Cards) -> t.Cards:
        """Replace each "those" with the cards it points to."""
        parts: list[t.Filter] = []
        for part in cards:
            if (
                isinstance(part, t.Those)
                and part.role in (t.Role.PILE, t.Role.MEMBER)
                and part.role not in self.mentions
            ):
                part = t.Those()
            if isinstance(part, t.Those) and part.role not in self.mentions:
                raise Unsupported(f"no {part.role.name.lower()} cards to point back to")
            parts += self.mentions[part.role] if isinstance(part, t.Those) else [part]
        return tuple(parts)

    def located(self, cards: t.Cards) -> t.Cards:
        """Return the filters, led by the narrowest one that finds the cards."""
        cards = self.expanded(cards)
        if not any(map(locates, cards)):
            for part in cards:
                if isinstance(part, t.In) and part.zone == Zone.LIVES and part.who != Who.BOTH:
                    return (t.In(part.who, Zone.LIVE), *cards)
            if not any(isinstance(node, t.OnStage | t.Named) for node in t.walk(cards)):
                raise Unsupported("the text does not say where the cards are")
            cards = (t.In(self.default_stage, Zone.STAGE), *cards)
        return tuple(sorted(cards, key=lambda part: (not isinstance(part, Held | t.This), not locates(part))))

    def has_left_stage(self, cards: t.Cards) -> bool:
        first, *rest = self.located(cards)
        return isinstance(first, Held) and first.left_stage and not any(map(locates, rest))

    def cards(self, cards: t.Cards, into: int | None = None) -> int:
        """Compute a set, into a scratch register unless told which, and return the register."""
        first, *rest = self.located(cards)
        if into is None and not rest and isinstance(first, Held):
            return first.register
        into = self.sets.scratch() if into is None else into
        with self.scope():
            self._find(into, first)
        if isinstance(first, t.In) and first.zone == Zone.STAGE:
            rest = [part for part in rest if part not in (t.OnStage(), t.MEMBER_CARD)]
        self.narrow(into, tuple(map(_as_last_known, rest) if self.has_left_stage(cards) else rest))
        return into

    def _find(self, into: int, part: Any) -> None:
        match part:
            case t.In(who, zone):
                self.emit(Op.ZONE, into, who, zone)
            case t.This():
                self.emit(Op.THIS, into)
            case Held(register):
                self.emit(Op.COPY, into, register)
            case t.Under(members) | t.MoversOf(members):
                self.emit(Op.UNDER if isinstance(part, t.Under) else Op.MOVERS, into, self.cards(members))
            case t.Facing(members):
                self.emit(Op.ZONE, into, Who.OPPONENT, Zone.STAGE)
                self.emit(Op.KEEP_AREAS, into, self.number(self.areas_facing(members)))
            case t.AnyOf((option, *others)):
                self.cards(option, into)
                for other in others:
                    with self.scope():
                        self.emit(Op.UNION, into, self.cards(other))
            case _:
                raise Unsupported("a choice among no kinds of card")

    def areas_facing(self, members: t.Cards) -> t.Number:
        areas = self.numbers.scratch()
        self.emit(Op.AREAS, areas, self.cards(members))
        return t.Calculate(stored(areas), Calc.FACING, 0)

    def narrow(self, register: int, filters: t.Cards) -> None:
        parts = dict.fromkeys(
            t.MEMBER_CARD if part == t.OnStage() else part for part in self.expanded(filters)
        )
        for part in sorted(parts, key=lambda part: isinstance(part, t.Alike)):
            with self.scope():
                if isinstance(part, t.Alike):
                    self.emit(Op.KEEP_ALIKE, register, part.trait, group_named(filters), part.count)
                else:
                    self._narrow(register, part)

    def narrowed_copy(self, register: int, filters: t.Cards) -> int:
        copy = self.sets.scratch()
        self.emit(Op.COPY, copy, register)
        self.narrow(copy, filters)
        return copy

    def _narrow(self, register: int, part: Any) -> None:
        match part:
            case t.In(who, zone):
                self.emit(Op.KEEP_ZONE, register, who, zone)
            case t.InArea(areas):
                self.emit(Op.KEEP_AREAS, register, areas)
            case t.This() | Held() | t.Under() | t.Facing() | t.MoversOf():
                self.emit(Op.KEEP, register, self.cards((part,)))  # type: ignore[arg-type]
            case t.Tagged(tag):
                self.emit(Op.KEEP_TAG, register, tag)
            case t.Named(name, exactly):
                self.emit(Op.KEEP_NAME, register, name, exactly)
            case t.Has(measure, test, value):
                self.emit(Op.KEEP_STAT, register, *_operands(measure), test, self.number(value))
            case t.HasAbility(events):
                self.emit(Op.KEEP_ABILITY, register, sum({1 << event for event in events}) or _ANY_EVENT)
            case t.Shares(trait, others):
                self.emit(Op.KEEP_SHARING, register, trait, self.cards(others))
            case t.Except(excluded) if any(map(locates, excluded)):
                self.emit(Op.DROP, register, self.cards(excluded))
            case t.Except(excluded):
                self.emit(Op.DROP, register, self.narrowed_copy(register, excluded))
            case t.AnyOf((first, *others)):
                self._narrow_to_any(register, first, others)
            case t.OfChosenColour(Stat.HEARTS | Stat.NEED as stat) if self.colour is not None:
                self._narrow_by_case(
                    register,
                    self.colour,
                    {int(c): (t.Has(t.Measure(stat, c), Compare.MORE, 0),) for c in Colour},
                )
            case t.ChosenKind() if self.chosen_kind:
                answer, kinds = self.chosen_kind
                self._narrow_by_case(register, answer, {1 << index: kind for index, kind in enumerate(kinds)})
            case _:
                raise Unsupported(f"cannot filter by {type(part).__name__} here")

    def _narrow_by_case(self, register: int, answer: int, cases: dict[int, t.Cards]) -> None:
        for value, filters in cases.items():
            other = Label()
            self.emit(Op.JUMP_IF, REGISTER + answer, Compare.DIFFERENT, value, other)
            self.narrow(register, filters)
            self.place(other)

    def _narrow_to_any(self, register: int, first: t.Cards, others: list[t.Cards]) -> None:
        whole = self.narrowed_copy(register, ())
        self.narrow(register, first)
        for other in others:
            with self.scope():
                self.emit(Op.UNION, register, self.narrowed_copy(whole, other))

    # Numbers

    def number(self, number: Any) -> int:
        """Compute a number, and return it as an operand."""
        if isinstance(number, int):
            return number
        if isinstance(number, Stored):
            return REGISTER + number.register
        into = self.numbers.scratch()
        with self.scope():
            self.number_into(into, number)
        return REGISTER + into

    def number_into(self, into: int, number: Any) -> None:
        match number:
            case t.Count(cards):
                self._count(into, cards)
            case t.Total(measure, cards) | t.Most(measure, cards) | t.Least(measure, cards):
                measure = (
                    t.Measure(Stat.LAST_COST) if measure == _COST and self.has_left_stage(cards) else measure
                )
                self.emit(Op[type(number).__name__.upper()], into, self.cards(cards), *_operands(measure))
            case t.GroupCount(cards):
                self.emit(Op.GROUPS, into, self.cards(cards))
            case t.ColourCount(stat, colours, cards) if stat in (Stat.HEARTS, Stat.NEED, Stat.BLADE_HEART):
                self.emit(Op.COLOURS, into, self.cards(cards), stat)
                self.emit(Op.CALC, into, REGISTER + into, Calc.COUNT_OF_AND, sum({1 << c for c in colours}))
            case t.Read(who, quantity, colour):
                self.emit(Op.READ, into, who, quantity, colour)
            case t.Calculate(left, calc, right):
                self.emit(Op.CALC, into, self.number(left), calc, self.number(right))
            case t.Paid() if self.paid is not None:
                self.number_into(into, Stored(self.paid))
            case int() | Stored():
                self.emit(Op.CALC, into, self.number(number), Calc.PLUS, 0)
            case _:
                raise Unsupported(f"cannot work out {type(number).__name__} here")

    def _count(self, into: int, cards: t.Cards) -> None:
        traits = [part.trait for part in cards if isinstance(part, t.Different)]
        register = self.cards(tuple(part for part in cards if not isinstance(part, t.Different)))
        if not traits:
            self.emit(Op.COUNT, into, register)
            return
        self.emit(Op.COUNT_DIFFERENT, into, register, traits[0], group_named(cards))
        other = self.numbers.scratch()
        for trait in traits[1:]:
            # The smaller count is the true one among three cards or fewer, but not among more.
            if not any(isinstance(p, t.In) and p.zone == Zone.STAGE and p.who != Who.BOTH for p in cards):
                raise Unsupported("two traits can differ at once only on one stage")
            self.emit(Op.COUNT_DIFFERENT, other, register, trait, group_named(cards))
            self.emit(Op.CALC, into, REGISTER + into, Calc.MIN, REGISTER + other)
        for part in cards if Trait.NAME in traits else ():
            if isinstance(part, t.AnyOf) and all(
                isinstance(p, t.Named) for option in part.options for p in option
            ):
                self._count_names(other, register, part.options)
                self.emit(Op.CALC, into, REGISTER + into, Calc.MIN, REGISTER + other)

    def _count_names(self, into: int, register: int, names: tuple[t.Cards, ...]) -> None:
        """Among listed names, a card with several counts only by the one on the list."""
        self.number_into(into, 0)
        for name in names:
            with self.scope():
                found = t.Calculate(t.Count(held(register) + name), Calc.MIN, 1)
                self.emit(Op.CALC, into, REGISTER + into, Calc.PLUS, self.number(found))

    # Conditions

    def branch(self, condition: t.Condition, when: bool, label: Label) -> None:
        """Jump to `label` if the condition comes out as `when`."""
        match condition:
            case t.Comparison(left, test, right) if test != Compare.ALWAYS:
                with self.scope():
                    passing = test if when else Compare(Compare.ALWAYS - test)
                    self.emit(Op.JUMP_IF, self.number(left), passing, self.number(right), label)
            case t.Not(inner):
                self.branch(inner, not when, label)
            case t.Every(cards, are):
                failing = t.exists((*cards, t.Except(are)))
                self.branch(t.And((t.exists(cards), t.Not(failing))), when, label)
            case t.FirstCopy():
                with self.scope():
                    copies = self.cards((t.In(Who.MASTER, self.home), t.Shares(Trait.NAME, t.THIS)))
                    self.emit(Op.KEEP_FIRST, copies)
                    self.branch(t.exists(held(copies) + t.THIS), when, label)
            case t.Did() if self.did:
                self.branch(self.did, when, label)
            case t.And((only,)) | t.Or((only,)):
                self.branch(only, when, label)
            case t.And(conditions) | t.Or(conditions):
                settles = isinstance(condition, t.Or)  # The outcome that one part is enough for.
                onward = Label()
                for part in conditions:
                    self.branch(part, settles, label if settles == when else onward)
                if settles != when:
                    self.jump(label)
                self.place(onward)
            case _:
                raise Unsupported("a condition asks about something that was not done")

    def fail_unless(self, condition: t.Condition) -> None:
        if condition != t.And(()):
            onward = Label()
            self.branch(condition, True, onward)
            self.emit(Op.FAIL)
            self.place(onward)
