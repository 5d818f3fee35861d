"""Lowering sets of cards, numbers and conditions."""

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import (
    COLOURS,
    EVENT_CARDS,
    REGISTER,
    Calc,
    Compare,
    Op,
    Stat,
    Who,
    Zone,
)
from penlight.engine.cards.lowering.assembler import Assembler, Label
from penlight.engine.cards.tree import Unsupported


class Held(t.Node):
    """A filter: the cards in a set register, last seen in `zone`."""

    register: int
    zone: Zone | None = None


class Stored(t.Node):
    """A number: what a number register holds."""

    register: int


def stat_and_span(measure: t.Measure) -> tuple[int, int]:
    if measure.stat in (Stat.HEARTS, Stat.NEED):
        return (measure.stat, COLOURS) if measure.colour is None else (measure.stat + measure.colour, 1)
    return measure.stat, 1


def locates(part: object) -> bool:
    """Test whether a filter says where to find the cards, rather than what they are like."""
    if isinstance(part, t.AnyOf):
        return all(any(map(locates, option)) for option in part.options)
    if isinstance(part, t.In):
        return part.zone < Zone.WAITED or part.zone == Zone.PLAYER
    return isinstance(part, t.This | Held)


class QueryLowering(Assembler):
    def __init__(self) -> None:
        super().__init__()
        self.mentions: dict[t.Role, t.Cards] = {t.Role.PARTNERS: (Held(EVENT_CARDS),)}  # type: ignore[dict-item]
        self.did: t.Condition | None = None
        self.chosen_kind: tuple[int, tuple[t.Cards, ...]] | None = None
        self.default_stage = Who.BOTH  # Q238

    # Sets

    def expanded(self, cards: t.Cards) -> t.Cards:
        """Replace each "those" with the cards it points to."""
        parts: list[t.Filter] = []
        for part in cards:
            if part == t.Those(t.Role.PILE) and t.Role.PILE not in self.mentions:
                part = t.Those()
            if isinstance(part, t.Those) and part.role not in self.mentions:
                raise Unsupported(f"no {part.role.name.lower()} cards to point back to")
            parts += self.mentions[part.role] if isinstance(part, t.Those) else [part]
        return tuple(parts)

    def located(self, cards: t.Cards) -> t.Cards:
        """Return the filters with one that finds the cards first."""
        cards = self.expanded(cards)
        if not any(map(locates, cards)):
            if not any(isinstance(node, t.OnStage | t.Named) for node in t.walk(cards)):
                raise Unsupported("the text does not say where the cards are")
            cards = (t.In(self.default_stage, Zone.STAGE), *cards)
        return tuple(sorted(cards, key=lambda part: not locates(part)))

    def cards(self, cards: t.Cards, into: int | None = None) -> int:
        """Compute a set, into a scratch register unless told which, and return the register."""
        first, *rest = self.located(cards)
        if into is None and not rest and isinstance(first, Held):
            return first.register
        into = self.sets.scratch() if into is None else into
        with self.scope():
            match first:
                case t.In(who, zone):
                    self.emit(Op.ZONE, into, who, zone)
                case t.This():
                    self.emit(Op.THIS, into)
                case Held(register):
                    self.emit(Op.COPY, into, register)
                case t.AnyOf((option, *others)):
                    self.cards(option, into)
                    for other in others:
                        self.emit(Op.UNION, into, self.cards(other))
        on_stage = isinstance(first, t.In) and first.zone == Zone.STAGE
        self.narrow(
            into, tuple(part for part in rest if not (on_stage and part in (t.OnStage(), t.MEMBER_CARD)))
        )
        return into

    def narrow(self, register: int, filters: t.Cards) -> None:
        for part in dict.fromkeys(t.MEMBER_CARD if p == t.OnStage() else p for p in self.expanded(filters)):
            with self.scope():
                self._narrow(register, part)

    def narrowed_copy(self, register: int, filters: t.Cards) -> int:
        copy = self.sets.scratch()
        self.emit(Op.COPY, copy, register)
        self.narrow(copy, filters)
        return copy

    def _narrow(self, register: int, part: object) -> None:
        match part:
            case t.In(who, zone):
                self.emit(Op.KEEP_ZONE, register, who, zone)
            case t.InArea(areas):
                self.emit(Op.KEEP_AREAS, register, areas)
            case t.This() | Held():
                self.emit(Op.KEEP, register, self.cards((part,)))  # type: ignore[arg-type]
            case t.Tagged(tag):
                self.emit(Op.KEEP_TAG, register, tag)
            case t.Named(name, exactly):
                self.emit(Op.KEEP_NAME, register, name, exactly)
            case t.Has(measure, test, value):
                self.emit(
                    Op.KEEP_STAT,
                    register,
                    *stat_and_span(measure),
                    measure.original,
                    test,
                    self.number(value),
                )
            case t.Shares(trait, others):
                self.emit(Op.KEEP_SHARING, register, trait, self.cards(others))
            case t.Except(excluded) if any(map(locates, self.expanded(excluded))):
                self.emit(Op.DROP, register, self.cards(excluded))
            case t.Except(excluded):
                self.emit(Op.DROP, register, self.narrowed_copy(register, excluded))
            case t.AnyOf((first, *others)):
                rest = self.narrowed_copy(register, (t.AnyOf(tuple(others)),) if others[1:] else others[0])
                self.narrow(register, first)
                self.emit(Op.UNION, register, rest)
            case t.ChosenKind() if self.chosen_kind:
                for index, kind in enumerate(self.chosen_kind[1]):
                    other = Label()
                    self.emit(
                        Op.JUMP_IF, REGISTER + self.chosen_kind[0], Compare.DIFFERENT, 1 << index, other
                    )
                    self.narrow(register, kind)
                    self.place(other)
            case _:
                raise Unsupported(f"cannot filter by {type(part).__name__} here")

    # Numbers

    def number(self, number: object) -> int:
        """Compute a number, and return it as an operand."""
        if isinstance(number, int):
            return number
        if isinstance(number, Stored):
            return REGISTER + number.register
        into = self.numbers.scratch()
        with self.scope():
            self.number_into(into, number)
        return REGISTER + into

    def number_into(self, into: int, number: object) -> None:
        match number:
            case t.Count(cards):
                self._count(into, cards)
            case t.Total(measure, cards):
                self.emit(Op.TOTAL, into, self.cards(cards), *stat_and_span(measure), measure.original)
            case t.ColourCount(stat, colours, cards):
                self.emit(Op.COLOURS, into, self.cards(cards), stat)
                self.emit(Op.CALC, into, REGISTER + into, Calc.COUNT_OF_AND, sum({1 << c for c in colours}))
            case t.Read(who, quantity):
                self.emit(Op.READ, into, who, quantity)
            case t.Calculate(left, calc, right):
                self.emit(Op.CALC, into, self.number(left), calc, self.number(right))
            case _:
                self.emit(Op.CALC, into, self.number(number), Calc.PLUS, 0)

    def _count(self, into: int, cards: t.Cards) -> None:
        traits = [part.trait for part in cards if isinstance(part, t.Different)]
        register = self.cards(tuple(part for part in cards if not isinstance(part, t.Different)))
        if not traits:
            self.emit(Op.COUNT, into, register)
            return
        within = next((part.tag for part in cards if isinstance(part, t.Tagged)), None)
        self.emit(Op.COUNT_DIFFERENT, into, register, traits[0], within)
        for trait in traits[1:]:
            # The smaller count is the true one among three cards or fewer, but not among more.
            if not any(
                isinstance(part, t.In) and part.zone == Zone.STAGE and part.who != Who.BOTH for part in cards
            ):
                raise Unsupported("two traits can differ at once only on one stage")
            other = self.numbers.scratch()
            self.emit(Op.COUNT_DIFFERENT, other, register, trait, within)
            self.emit(Op.CALC, into, REGISTER + into, Calc.MIN, REGISTER + other)

    # Conditions

    def branch(self, condition: t.Condition, when: bool, label: Label) -> None:
        """Jump to `label` if the condition comes out as `when`."""
        match condition:
            case t.Comparison(left, test, right):
                with self.scope():
                    passing = test if when else Compare(Compare.ALWAYS - test)
                    self.emit(Op.JUMP_IF, self.number(left), passing, self.number(right), label)
            case t.Not(inner):
                self.branch(inner, not when, label)
            case t.Every(cards, are):
                failing = t.exists((*cards, t.Except(are)))
                self.branch(t.And((t.exists(cards), t.Not(failing))), when, label)
            case t.Did() if self.did:
                self.branch(self.did, when, label)
            case t.And(conditions) | t.Or(conditions):
                settles = isinstance(condition, t.Or)  # The outcome that one part is enough for.
                onward = Label()
                for part in conditions:
                    self.branch(part, settles, label if settles == when else onward)
                if settles != when:
                    self.jump(label)
                self.place(onward)
            case _:
                raise Unsupported("nothing was done before 'if you did'")
