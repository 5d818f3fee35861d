"""Lowering effects."""

from dataclasses import replace
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import (
    ALL_AREAS,
    COLOURS,
    REGISTER,
    Calc,
    Compare,
    Energy,
    Expiry,
    Op,
    Prompt,
    Quantity,
    Stat,
    Who,
    Zone,
)
from penlight.engine.cards.lowering.assembler import Label
from penlight.engine.cards.lowering.picks import PickLowering, is_choice
from penlight.engine.cards.lowering.queries import Held, Stored
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import Role, Unsupported

NO, YES = 0, 1
ALWAYS = t.And(())
_DESTINATIONS = {
    t.Place.HAND: (Zone.HAND, Prompt.TO_HAND),
    t.Place.WAITING_ROOM: (Zone.WAITING_ROOM, Prompt.DISCARD),
    t.Place.SUCCESS: (Zone.SUCCESS, Prompt.TO_SUCCESS),
    t.Place.DECK_TOP: (Zone.DECK, Prompt.TO_DECK_TOP),
    t.Place.DECK_BOTTOM: (Zone.DECK, Prompt.TO_DECK_BOTTOM),
}
_WAITED: t.Cards = (t.In(Who.BOTH, Zone.WAITED),)


def held(register: int, zone: Zone | None = None) -> Any:
    return (Held(register, zone),)


def _at_least(number: Any, amount: Any) -> t.Condition:
    return t.Comparison(number, Compare.AT_LEAST, amount)


def _would_turn(effect: t.Orient) -> t.Cards:
    """Waiting a waited member, or activating an active one, does not happen (1.3.2.1)."""
    return (t.In(Who.BOTH, Zone.STAGE), *((t.Except(_WAITED),) if effect.waited else _WAITED))


class EffectLowering(PickLowering):
    def __init__(self, home: Zone, constant: bool = False) -> None:
        super().__init__()
        self.home = home
        self._constant = constant
        self._colour: int | None = None

    def effects(self, effects: t.Effects) -> None:
        for effect in effects:
            if self._constant and not isinstance(effect, t.If | t.Change):
                raise Unsupported(f"a constant ability cannot {type(effect).__name__}")
            lower = getattr(self, f"_{type(effect).__name__.lower()}", None)
            if lower is None:
                raise Unsupported(f"{type(effect).__name__} is only for a plain constant ability")
            with self.scope():
                lower(effect)

    # Whether an effect can be carried out in full

    def possible(self, effects: t.Effects) -> t.Condition:
        return t.And(tuple(filter(None, map(self._possible, effects))))

    def _possible(self, effect: t.Effect) -> t.Condition | None:
        match effect:
            case t.Pay(count):
                return _at_least(t.Read(Who.ACTOR, Quantity.ACTIVE_ENERGY), count)
            case t.TuckEnergy(count):
                on_stage = t.exists((*t.THIS, t.In(Who.BOTH, Zone.STAGE)))
                return t.And((on_stage, _at_least(t.Read(Who.ACTOR, Quantity.ENERGY), count)))
            case t.Mill(who, count) if self.paying:  # Q234
                return _at_least(t.Count((t.In(who, Zone.DECK),)), count)
            case t.Modes(modes) if self.paying:
                return t.Or(tuple(map(self.possible, modes)))
            case t.Orient(pick):
                return self._enough(replace(pick, cards=self.located(pick.cards) + _would_turn(effect)))
            case t.Move(pick) | t.Reveal(pick) | t.Debut(pick) | t.Reposition(pick) | t.Choose(pick):
                return self._enough(pick)
        if self.paying:
            raise Unsupported(f"{type(effect).__name__} is no cost")
        return None

    def _enough(self, pick: t.Pick) -> t.Condition | None:
        cards = tuple(part for part in pick.cards if not isinstance(part, t.SumAtMost))
        return None if pick.up_to else _at_least(t.Count(cards), 1 if pick.count is None else pick.count)

    # Control

    def _if(self, effect: t.If) -> None:
        otherwise, end = Label(), Label()
        self.branch(effect.condition, False, otherwise)
        before = dict(self.mentions)
        self.effects(effect.then)
        if effect.otherwise:
            self.jump(end)
            self.mentions = dict(before)
        self.place(otherwise)
        self.effects(effect.otherwise)
        self.mentions |= before  # What a branch that may not have run spoke of hides nothing older.
        self.place(end)

    def _may(self, effect: t.May) -> None:
        """Offer effects that can be done in full. If they open with a pick, passing on it is the refusal."""
        refused = Label()
        pick = getattr(effect.effects[0], "pick", None)
        if len(effect.effects) == 1 and pick and is_choice(pick):
            if pick.count != 1:
                self.branch(self.possible(effect.effects), False, refused)
            self.refusable = True
            self.effects(effect.effects)
            if self.paying and pick.up_to:  # Q217
                self.did = ALWAYS
        else:
            self.branch(self.possible(effect.effects), False, refused)
            answer = self.ask(1 << NO | 1 << YES, Prompt.CONFIRM)
            self.emit(Op.JUMP_IF, REGISTER + answer, Compare.EQUAL, NO, refused)
            self.effects(effect.effects)
            self.did = _at_least(Stored(answer), YES)
        self.place(refused)

    def _modes(self, effect: t.Modes) -> None:
        """An option is a set of modes, which resolve in printed order (Q191)."""
        options = self.numbers.scratch()
        self.number_into(options, 0)
        for index, mode in enumerate(effect.modes):
            self._add_if(self.possible(mode) if self.paying else ALWAYS, options, 1 << (1 << index))
        if effect.several_if:
            subsets = range(1, 1 << len(effect.modes))
            self._add_if(effect.several_if, options, sum(1 << s for s in subsets if s.bit_count() > 1))
        answer = self.ask(Stored(options), Prompt.MODE)
        for index, mode in enumerate(effect.modes):
            taken = _at_least(t.Calculate(Stored(answer), Calc.AND, 1 << index), 1)  # type: ignore[arg-type]
            self._if(t.If(taken, mode))

    def _add_if(self, condition: t.Condition, register: int, amount: int) -> None:
        skip = Label()
        self.branch(condition, False, skip)
        self.emit(Op.CALC, register, REGISTER + register, Calc.PLUS, amount)
        self.place(skip)

    def _as(self, effect: t.As) -> None:
        if effect.who != Who.BOTH:
            self.emit(Op.ACT_AS, effect.who)
            self.effects(effect.effects)
        else:
            for each in effect.effects:
                self._both(each)
        self.emit(Op.ACT_AS, Who.MASTER)

    def _both(self, effect: t.Effect) -> None:
        """The active player chooses first, and cards from hidden zones move only once both have (1.3.4)."""
        together = isinstance(effect, t.Move) and effect.to in (t.Place.WAITING_ROOM, t.Place.HAND)
        picks = []
        for who in (Who.ACTIVE_PLAYER, Who.OTHER_PLAYER):
            self.emit(Op.ACT_AS, who)
            if isinstance(effect, t.Move) and together:
                picks.append(held(self.pick(effect.pick, _DESTINATIONS[effect.to][1])))
            else:
                self.effects((effect,))
        if isinstance(effect, t.Move) and together:
            self._move(replace(effect, pick=t.Pick((t.AnyOf(tuple(picks)),))))

    # The deck

    def _turn_over(self, op: Op, who: Who, count: t.Number, zone: Zone, *roles: Role) -> int:
        pile = self.sets.lasting()
        self.emit(op, pile, who, self.number(count), *[zone] * (op == Op.DEAL))
        for role in (Role.LATEST, Role.PILE, Role.REST, *roles):
            self.mentions[role] = held(pile, zone)
        self.did = t.exists(held(pile))
        return pile

    def _draw(self, effect: t.Draw) -> None:
        self.emit(Op.DEAL, self.sets.scratch(), Who.ACTOR, self.number(effect.count), Zone.HAND)
        self.did = None

    def _mill(self, effect: t.Mill) -> None:
        self._turn_over(Op.DEAL, effect.who, effect.count, Zone.WAITING_ROOM, Role.DISCARDED)

    def _look(self, effect: t.Look) -> None:
        self._turn_over(Op.LOOK, effect.who, effect.count, Zone.DECK)

    def _revealtop(self, effect: t.RevealTop) -> None:
        if effect.count == 1:  # One card can be shown where it lies, and some texts leave it there.
            self.emit(Op.REVEAL, self._turn_over(Op.LOOK, effect.who, 1, Zone.DECK, Role.REVEALED))
        else:
            self._turn_over(Op.DEAL, effect.who, effect.count, Zone.RESOLUTION, Role.REVEALED)

    def _revealuntil(self, effect: t.RevealUntil) -> None:
        """The cards leave the deck as they are shown, so a refresh does not take them in (Q166)."""
        pile, card, end = self.sets.lasting(), self.sets.lasting(), Label()
        again = self.place(Label())
        self.emit(Op.DEAL, card, Who.ACTOR, 1, Zone.RESOLUTION)
        self.branch(t.exists(held(card)), False, end)
        self.emit(Op.UNION, pile, card)
        self.narrow(card, effect.cards)
        self.branch(t.exists(held(card)), True, end)
        self.emit(Op.REPEAT, again)
        self.place(end)
        self.mentions |= {Role.LATEST: held(card), Role.REVEALED: held(pile, Zone.RESOLUTION)}

    # Cards

    def _choose(self, effect: t.Choose) -> None:
        self.pick(effect.pick, Prompt.SELECT)
        self.mentions[Role.CHOSEN] = self.mentions[Role.LATEST]

    def _reveal(self, effect: t.Reveal) -> None:
        self.emit(Op.REVEAL, self.pick(effect.pick, Prompt.REVEAL))
        self.mentions[Role.REVEALED] = self.mentions[Role.LATEST]

    def _move(self, effect: t.Move) -> None:
        zone, prompt = _DESTINATIONS[effect.to]
        pick, source = effect.pick, self.zone_of(effect.pick.cards)
        source = self.home if pick.cards == t.THIS else source
        if source is not None and self._is_pointer(pick):  # A card that has moved on since is out of reach.
            pick = replace(pick, cards=(*pick.cards, t.In(Who.BOTH, source)))
        cards = self.pick(pick, prompt, ordered=zone == Zone.DECK)
        if effect.reveal:
            self.emit(Op.REVEAL, cards)
            self.mentions[Role.REVEALED] = held(cards, zone)
        if zone == Zone.DECK:
            self.emit(Op.TO_DECK, cards, effect.to == t.Place.DECK_BOTTOM)
        else:
            self.emit(Op.MOVE, cards, zone)
        self.mentions[Role.LATEST] = held(cards, zone)
        if zone == Zone.WAITING_ROOM:
            self.mentions[Role.DISCARDED] = held(cards, zone)

    def _is_pointer(self, pick: t.Pick) -> bool:
        earlier = (part.role for part in pick.cards if isinstance(part, t.Those))
        return pick.cards == t.THIS or bool(set(earlier) - {Role.PILE, Role.REST})

    def _orient(self, effect: t.Orient) -> None:
        pick = effect.pick
        if self.paying or self.refusable:
            pick = replace(pick, cards=self.located(pick.cards) + _would_turn(effect))
        members = self.pick(pick, Prompt.WAIT if effect.waited else Prompt.ACTIVATE)
        self.narrow(members, _would_turn(effect))
        self.emit(Op.ORIENT, members, effect.waited)

    def _debut(self, effect: t.Debut) -> None:
        areas = t.Read(Who.ACTOR, Quantity.EMPTY_AREAS if effect.empty_area else Quantity.UNLOCKED_AREAS)
        cards = self.pick(effect.pick, Prompt.DEBUT, room=t.Calculate(areas, Calc.COUNT_OF_AND, ALL_AREAS))
        waiting, card, end = self.narrowed_copy(cards, ()), self.sets.scratch(), Label()
        again = self.place(Label())
        self.branch(t.exists(held(waiting)), False, end)
        self.emit(Op.COPY, card, waiting)
        self.emit(Op.KEEP_FIRST, card)
        self.emit(
            Op.DEBUT,
            card,
            self.ask_into(self.numbers.scratch(), areas, Prompt.DEBUT_AREA, card),
            effect.waited,
        )
        self.emit(Op.DROP, waiting, card)
        self.emit(Op.REPEAT, again)
        self.place(end)
        self.mentions[Role.LATEST] = held(cards, Zone.STAGE)

    def _reposition(self, effect: t.Reposition) -> None:
        if effect.pick.count != 1 and effect.pick.cards != t.THIS and not is_one(effect.pick.cards):
            raise Unsupported("a position change is for one member")
        member, areas, end = self.pick(effect.pick, Prompt.REPOSITION), self.numbers.scratch(), Label()
        self.emit(Op.AREAS, areas, member)
        self.emit(Op.JUMP_IF, REGISTER + areas, Compare.EQUAL, 0, end)
        if effect.to_area_of:
            self.emit(Op.AREAS, areas, self.cards((*effect.to_area_of, t.Except(held(member)))))
        else:
            self.emit(Op.CALC, areas, ALL_AREAS, Calc.MINUS, REGISTER + areas)
        self.emit(Op.REPOSITION, member, self.ask_into(areas, Stored(areas), Prompt.NEW_AREA, member))
        self.place(end)

    def _rearrange(self, effect: t.Rearrange) -> None:
        formation = effect.formation
        if formation is None:
            options = t.Read(Who.ACTOR, Quantity.FORMATIONS)
            formation = self.ask_into(self.numbers.scratch(), options, Prompt.FORMATION)
        self.emit(Op.REARRANGE, Who.ACTOR, formation)

    # Stats

    def _targets(self, pick: t.Pick) -> int:
        if is_choice(pick) and self._constant:
            raise Unsupported("a constant ability makes no choices")
        return self.pick(pick, Prompt.BOOST) if is_choice(pick) else self.cards(pick.cards)

    def _colour_operand(self, colour: Colour | None) -> int:
        if colour is None and self._colour is None:
            raise Unsupported("no colour was chosen")
        return REGISTER + self._colour if colour is None and self._colour is not None else int(colour or 0)

    def _change(self, effect: t.Change) -> None:
        targets = self._targets(effect.pick)
        expiry = Expiry.TURN if effect.for_turn or effect.pick.cards == t.PLAYER else Expiry.OBJECT
        for amount in effect.amounts:
            offset = self._colour_operand(amount.colour) if amount.stat in (Stat.HEARTS, Stat.NEED) else 0
            with self.scope():
                operands = targets, amount.stat, offset, self.number(amount.value)
                self.emit(
                    Op.SET if effect.sets else Op.ADD,
                    *operands,
                    Expiry.CONSTANT if self._constant else expiry,
                )

    def _recolourhearts(self, effect: t.RecolourHearts) -> None:
        if effect.pick.count != 1 and effect.pick.cards != t.THIS:
            raise Unsupported("original hearts are recoloured for one member at a time")
        member = self._targets(effect.pick)
        hearts = self.number(t.Total(t.Measure(Stat.HEARTS, original=True), held(member)))
        for colour in range(Colour.PINK, Colour.ALL):
            self.emit(Op.SET, member, Stat.HEARTS, colour, 0, Expiry.TURN)
        self.emit(Op.SET, member, Stat.HEARTS, self._colour_operand(effect.colour), hearts, Expiry.TURN)

    def _recolouryell(self, effect: t.RecolourYell) -> None:
        recolouring = sum({1 << colour for colour in effect.colours}) * COLOURS + effect.to
        self.emit(Op.SET, self.cards(t.PLAYER), Stat.RECOLOUR_YELL, 0, recolouring, Expiry.TURN)

    def _choosecolour(self, effect: t.ChooseColour) -> None:
        self._colour = self.ask(sum({1 << colour for colour in effect.colours}), Prompt.COLOUR)

    def _choosekind(self, effect: t.ChooseKind) -> None:
        options = sum(1 << (1 << index) for index in range(len(effect.kinds)))
        self.chosen_kind = self.ask(options, Prompt.MODE), effect.kinds

    # Energy

    def _pay(self, effect: t.Pay) -> None:
        self.emit(Op.MOVE_ENERGY, Who.ACTOR, Energy.ACTIVE, Energy.WAITED, self.number(effect.count))

    def _activateenergy(self, effect: t.ActivateEnergy) -> None:
        self.emit(Op.MOVE_ENERGY, Who.ACTOR, Energy.WAITED, Energy.ACTIVE, self.number(effect.count))

    def _addenergy(self, effect: t.AddEnergy) -> None:
        state = Energy.WAITED if effect.waited else Energy.ACTIVE
        self.emit(Op.MOVE_ENERGY, Who.ACTOR, Energy.DECK, state, self.number(effect.count))

    def _tuckenergy(self, effect: t.TuckEnergy) -> None:
        member, state = self.cards(t.THIS), self.numbers.scratch()
        for _ in range(effect.count):  # Active or waited, as the player likes (Q157).
            options = t.Read(Who.ACTOR, Quantity.ENERGY_STATES)
            self.emit(Op.TUCK_ENERGY, member, self.ask_into(state, options, Prompt.ENERGY_STATE, member))


def is_one(cards: t.Cards) -> bool:
    return any(isinstance(part, t.InArea) and part.areas.bit_count() == 1 for part in cards)
