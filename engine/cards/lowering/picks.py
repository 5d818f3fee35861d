"""Lowering the choice of the cards that an effect works on, and the dispatch of effects to their code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import DECK_SIZE, REGISTER, Calc, Compare, Op, PickRule, Prompt, Who, Zone
from penlight.engine.cards.lowering.assembler import Label
from penlight.engine.cards.lowering.queries import Held, QueryLowering, group_named, held
from penlight.engine.cards.tree import Role, locates

_Lowerer = TypeVar("_Lowerer", bound=Callable[..., None])
_LOWERERS: dict[type, Callable[..., None]] = {}
_PILE, _REST = t.Those(Role.PILE), t.Those(Role.REST)


def lowers(kind: type) -> Callable[[_Lowerer], _Lowerer]:
    """Register the function that emits the code of one kind of effect."""

    def register(function: _Lowerer) -> _Lowerer:
        _LOWERERS[kind] = function
        return function

    return register


def is_choice(pick: t.Pick) -> bool:
    return pick.count is not None or pick.up_to


def at_least(number: Any, amount: Any) -> t.Condition:
    return t.Comparison(number, Compare.AT_LEAST, amount)


class Lowering(QueryLowering):
    """One ability's code in the making, with what its text has established so far."""

    def __init__(self, home: Zone, constant: bool = False) -> None:
        super().__init__(home)
        self.constant = constant
        self._actor = Who.MASTER
        self.paying = False
        """A cost is being lowered: all or nothing, and from one's own cards only (9.4.2)."""
        self.refusable = False
        """The next pick is also the answer to a "may"."""

    def effects(self, effects: t.Effects) -> None:
        for effect in effects:
            if type(effect) not in _LOWERERS:
                raise t.Unsupported(f"{type(effect).__name__} is only for a plain constant ability")
            if self.constant and not isinstance(
                effect, t.If | t.Change | t.Grant | t.CopyAbilities | t.Negate
            ):
                raise t.Unsupported(f"a constant ability cannot {type(effect).__name__}")
            with self.scope():
                _LOWERERS[type(effect)](self, effect)

    @contextmanager
    def acting_as(self, who: Who) -> Iterator[None]:
        if who in (Who.ACTOR, self._actor):
            yield
            return
        outer, self._actor = self._actor, who
        self.emit(Op.ACT_AS, who)
        yield
        self.emit(Op.ACT_AS, outer)
        self._actor = outer

    def mention(self, cards: t.Cards, *roles: Role) -> None:
        members = any(
            isinstance(part, Held) and (part.zone == Zone.STAGE or part.left_stage) for part in cards
        )
        self.mentions |= dict.fromkeys((Role.LATEST, *roles, *[Role.MEMBER] * members), cards)

    def zone_of(self, cards: t.Cards) -> Zone | None:
        zones = (part.zone for part in self.located(cards) if isinstance(part, t.In | Held) and locates(part))
        return next((zone for zone in zones if zone is not None), None)

    def pick(self, pick: t.Pick, prompt: Prompt, room: t.Number | None = None, ordered: bool = False) -> int:
        """Have the actor pick, no more cards than there is `room` for, and return their lasting register."""
        picked, zone = self.sets.lasting(), self.zone_of(pick.cards)
        refusable, self.refusable = self.refusable, False
        if is_choice(pick) or ordered:
            with self.scope():
                self._ask(
                    picked, pick, prompt, room, PickRule.OR_NONE * refusable | PickRule.IN_ORDER * ordered
                )
        else:
            self.cards(pick.cards, picked)
        if _PILE in pick.cards and Role.REST in self.mentions:
            self.mentions[Role.REST] += (t.Except(held(picked)),)
        self.mention(held(picked, zone))
        self.did = at_least(
            t.Count(held(picked)), pick.count if isinstance(pick.count, int) and not pick.up_to else 1
        )
        return picked

    def _ask(self, picked: int, pick: t.Pick, prompt: Prompt, room: t.Number | None, rules: int) -> None:
        limits = [part for part in pick.cards if isinstance(part, t.Different | t.SumAtMost | t.Alike)]
        cards = tuple(part for part in pick.cards if not isinstance(part, t.Different | t.SumAtMost))
        if Role.REST in self.mentions:
            cards = tuple(_REST if part == _PILE else part for part in cards)
        wanted = DECK_SIZE if pick.count is None else pick.count
        most = self.number(wanted if room is None else t.Calculate(wanted, Calc.MIN, room))
        least = 0 if pick.up_to or self._may_find_nothing(pick) else most
        again = self.place(Label())
        candidates = self.cards(cards, self.sets.scratch())
        for limit in limits:
            with self.scope():
                self._apply_limit(candidates, limit, group_named(cards))
        self.emit(
            Op.PICK, picked, candidates, least, most, prompt, rules | PickRule.IN_ORDER * bool(limits), again
        )

    def _may_find_nothing(self, pick: t.Pick) -> bool:
        """A search of a hidden zone for cards of some kind may come up empty (4.1.2.3)."""
        describes = any(not locates(part) and part != t.In(Who.ACTOR, Zone.MEMBERS) for part in pick.cards)
        return (
            is_choice(pick)
            and describes
            and not self.paying
            and self.zone_of(pick.cards) in (Zone.HAND, Zone.DECK)
        )

    def _apply_limit(
        self, candidates: int, limit: t.Different | t.SumAtMost | t.Alike, group: str | None
    ) -> None:
        so_far = self.sets.scratch()
        self.emit(Op.PICKED, so_far)
        if isinstance(limit, t.Different):
            self.emit(Op.KEEP_NEW, candidates, limit.trait, group, so_far)
        elif isinstance(limit, t.SumAtMost):
            left = t.Calculate(limit.limit, Calc.MINUS, t.Total(limit.measure, held(so_far)))
            self.narrow(candidates, (t.Has(limit.measure, Compare.AT_MOST, left),))
        else:
            first_pick = Label()
            self.branch(t.exists(held(so_far)), False, first_pick)
            self.emit(Op.KEEP_SHARING, candidates, limit.trait, so_far)
            self.place(first_pick)

    def ask(self, options: Any, prompt: Prompt, about: int | None = None, into: int | None = None) -> int:
        """Have the actor choose from a set of options. Return the answer's register, by default a lasting one."""
        into = self.numbers.lasting() if into is None else into
        with self.scope():
            self.emit(
                Op.ASK, into, self.number(options), prompt, self.cards(t.THIS) if about is None else about
            )
        return into

    def ask_now(self, options: Any, prompt: Prompt, about: int | None = None) -> int:
        """Like `ask`, for an answer that is used at once. Return it as an operand."""
        return REGISTER + self.ask(options, prompt, about, self.numbers.scratch())
