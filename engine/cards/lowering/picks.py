"""Lowering the choice of the cards that an effect works on."""

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import DECK_SIZE, REGISTER, Calc, Compare, Op, PickRule, Prompt, Zone
from penlight.engine.cards.lowering.assembler import Label
from penlight.engine.cards.lowering.queries import Held, QueryLowering, Stored, locates


def is_choice(pick: t.Pick) -> bool:
    return pick.count is not None or pick.up_to


class PickLowering(QueryLowering):
    def __init__(self) -> None:
        super().__init__()
        self.paying = False
        """A cost is being lowered: all or nothing, and from one's own cards only (9.4.2)."""
        self.refusable = False
        """The next pick is also the answer to a "may"."""

    def zone_of(self, cards: t.Cards) -> Zone | None:
        zones = (part.zone for part in self.located(cards) if isinstance(part, t.In | Held) and locates(part))
        return next((zone for zone in zones if zone is not None), None)

    def pick(self, pick: t.Pick, prompt: Prompt, room: t.Number | None = None, ordered: bool = False) -> int:
        """Have the actor pick, no more cards than there is `room` for, and return their lasting register."""
        picked = self.sets.lasting()
        refusable, self.refusable = self.refusable, False
        zone = self.zone_of(pick.cards)
        if is_choice(pick) or ordered:
            with self.scope():
                self._ask(picked, pick, prompt, room, ordered, refusable)
        else:
            self.cards(pick.cards, picked)
        held: t.Cards = (Held(picked, zone),)  # type: ignore[assignment]
        if t.Those(t.Role.PILE) in pick.cards and t.Role.REST in self.mentions:
            self.mentions[t.Role.REST] += (t.Except(held),)
        self.mentions[t.Role.LATEST] = held
        full = pick.count if isinstance(pick.count, int) and not pick.up_to else 1
        self.did = t.Comparison(t.Count(held), Compare.AT_LEAST, full)
        return picked

    def _ask(
        self, picked: int, pick: t.Pick, prompt: Prompt, room: t.Number | None, ordered: bool, refusable: bool
    ) -> None:
        limits = [part for part in pick.cards if isinstance(part, t.Different | t.SumAtMost)]
        cards = tuple(part for part in pick.cards if part not in limits)
        if t.Those(t.Role.PILE) in cards and t.Role.REST in self.mentions:
            cards = tuple(t.Those(t.Role.REST) if part == t.Those(t.Role.PILE) else part for part in cards)
        wanted = DECK_SIZE if pick.count is None else pick.count
        most = self.number(wanted if room is None else t.Calculate(wanted, Calc.MIN, room))
        least = 0 if pick.up_to or self._may_find_nothing(pick) else most
        rules = PickRule.OR_NONE * refusable | PickRule.IN_ORDER * (ordered or bool(limits))
        again = self.place(Label())
        candidates = self.sets.scratch()
        self.cards(cards, candidates)
        for limit in limits:
            self._apply_limit(candidates, limit)
        self.emit(Op.PICK, picked, candidates, least, most, prompt, rules, again)

    def _may_find_nothing(self, pick: t.Pick) -> bool:
        """A search of a hidden zone for cards of some kind may come up empty (4.1.2.3)."""
        describes = any(not locates(part) for part in pick.cards if not isinstance(part, t.Those))
        hidden = self.zone_of(pick.cards) in (Zone.HAND, Zone.DECK)
        return is_choice(pick) and describes and hidden and not self.paying

    def _apply_limit(self, candidates: int, limit: t.Different | t.SumAtMost) -> None:
        with self.scope():
            so_far = self.sets.scratch()
            self.emit(Op.PICKED, so_far)
            held: t.Cards = (Held(so_far),)  # type: ignore[assignment]
            if isinstance(limit, t.SumAtMost):
                left = t.Calculate(limit.limit, Calc.MINUS, t.Total(limit.measure, held))
                self.narrow(candidates, (t.Has(limit.measure, Compare.AT_MOST, left),))
            else:
                self.narrow(candidates, (t.Except((t.Shares(limit.trait, held),)),))

    def ask(self, options: t.Number | Stored, prompt: Prompt, about: int | None = None) -> int:
        """Have the actor choose one of a set of options, and return the lasting register of the answer."""
        answer = self.numbers.lasting()
        self.ask_into(answer, options, prompt, about)
        return answer

    def ask_into(
        self, answer: int, options: t.Number | Stored, prompt: Prompt, about: int | None = None
    ) -> int:
        with self.scope():
            self.emit(
                Op.ASK, answer, self.number(options), prompt, self.cards(t.THIS) if about is None else about
            )
        return REGISTER + answer
