"""Lowering the effects that hold other effects: conditions, options, modes, repeats, other actors."""

from dataclasses import replace

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import REGISTER, Calc, Compare, Op, Prompt, Quantity, Who, Zone
from penlight.engine.cards.lowering.assembler import Label
from penlight.engine.cards.lowering.moves import DESTINATIONS, would_turn
from penlight.engine.cards.lowering.picks import Lowering, at_least, is_choice, lowers
from penlight.engine.cards.lowering.queries import held, stored

NO, YES = 0, 1
ALWAYS = t.And(())
_MAX_MODES = 4


def possible(code: Lowering, effects: t.Effects) -> t.Condition:
    """Return the condition under which the effects can be carried out in full."""
    return t.And(tuple(filter(None, (_possible(code, effect) for effect in effects))))


def _possible(code: Lowering, effect: t.Effect) -> t.Condition | None:
    match effect:
        case t.Pay(count, up_to):
            return None if up_to else at_least(t.Read(Who.ACTOR, Quantity.ACTIVE_ENERGY), count)
        case t.ReturnEnergy(count):
            return at_least(t.Read(Who.ACTOR, Quantity.ENERGY), count)
        case t.TuckEnergy(count, under):
            on_stage = t.exists((*under, t.In(Who.BOTH, Zone.STAGE)))
            return t.And((on_stage, at_least(t.Read(Who.ACTOR, Quantity.ENERGY), count)))
        case t.AddEnergy(count):
            return at_least(t.Read(Who.ACTOR, Quantity.ENERGY_DECK), count)
        case t.Mill(who, count) if code.paying:  # Q234
            return at_least(t.Count((t.In(who, Zone.DECK),)), count)
        case t.Modes(modes) if code.paying:
            return t.Or(tuple(possible(code, mode) for mode in modes))
        case t.Orient(pick):
            return _enough(replace(pick, cards=code.located(pick.cards) + would_turn(effect)))
        case t.Move(pick) if pick.cards == (t.Those(),) and code.paying:  # What the cost has just picked.
            return None
        case t.Reposition(pick, tuple(occupants)) if not is_choice(pick):
            return t.And((t.exists(pick.cards), t.exists((*occupants, t.Except(pick.cards)))))
        case t.Reveal(t.Pick(_, None)):  # An empty hand can be shown.
            return None
        case t.Move(pick) | t.Reveal(pick) | t.Debut(pick) | t.Reposition(pick) | t.Choose(pick):
            return _enough(pick)
    if code.paying:
        raise t.Unsupported(f"{type(effect).__name__} is no cost")
    return None


def _enough(pick: t.Pick) -> t.Condition | None:
    cards = tuple(part for part in pick.cards if not isinstance(part, t.SumAtMost))
    return None if pick.up_to else at_least(t.Count(cards), 1 if pick.count is None else pick.count)


@lowers(t.If)
def _if(code: Lowering, effect: t.If) -> None:
    otherwise, end = Label(), Label()
    code.branch(effect.condition, False, otherwise)
    before = dict(code.mentions)
    code.effects(effect.then)
    if effect.otherwise:
        code.jump(end)
        code.mentions = dict(before)
    code.place(otherwise)
    code.effects(effect.otherwise)
    code.mentions |= before  # What a branch that may not have run spoke of hides nothing older.
    code.place(end)


@lowers(t.May)
def _may(code: Lowering, effect: t.May) -> None:
    """Offer effects that can be done in full. If they are one pick or one number, that is where to refuse."""
    refused = Label()
    only = effect.effects[0] if len(effect.effects) == 1 else None
    pick = getattr(only, "pick", None)
    if (pick and is_choice(pick)) or getattr(only, "up_to", False):
        if pick and pick.count != 1:
            code.branch(possible(code, effect.effects), False, refused)
        code.refusable = bool(pick)
        code.effects(effect.effects)
        if code.paying and (pick or only).up_to:  # type: ignore[union-attr]
            code.did = ALWAYS  # Choosing none is a payment (Q217).
    else:
        code.branch(possible(code, effect.effects), False, refused)
        answer = code.ask(1 << NO | 1 << YES, Prompt.CONFIRM)
        code.emit(Op.JUMP_IF, REGISTER + answer, Compare.EQUAL, NO, refused)
        code.effects(effect.effects)
        code.did = at_least(stored(answer), YES)
    code.place(refused)


@lowers(t.Modes)
def _modes(code: Lowering, effect: t.Modes) -> None:
    """An option is a set of modes, which resolve in printed order (Q191)."""
    if not 2 <= len(effect.modes) <= _MAX_MODES:
        raise t.Unsupported(f"a choice has 2 to {_MAX_MODES} modes")
    end, options = Label(), code.numbers.scratch()
    picks = [getattr(each, "pick", None) for mode in effect.modes for each in mode]
    if picks and all(pick and pick == picks[0] and not is_choice(pick) for pick in picks):
        code.branch(t.exists(picks[0].cards), False, end)  # type: ignore[union-attr]
    code.number_into(options, 0)
    for index, mode in enumerate(effect.modes):
        _add_if(code, possible(code, mode) if code.paying else ALWAYS, options, 1 << (1 << index))
    if effect.several_if:
        subsets = range(1, 1 << len(effect.modes))
        _add_if(code, effect.several_if, options, sum(1 << each for each in subsets if each.bit_count() > 1))
    with code.acting_as(effect.chooser):
        answer = code.ask(stored(options), Prompt.MODE)
    for index, mode in enumerate(effect.modes):
        _if(code, t.If(at_least(t.Calculate(stored(answer), Calc.AND, 1 << index), 1), mode))
    code.place(end)


def _add_if(code: Lowering, condition: t.Condition, register: int, amount: int) -> None:
    skip = Label()
    code.branch(condition, False, skip)
    code.emit(Op.CALC, register, REGISTER + register, Calc.PLUS, amount)
    code.place(skip)


@lowers(t.Repeat)
def _repeat(code: Lowering, effect: t.Repeat) -> None:
    """If the steps open with an option, refusing it is how to stop."""
    rounds, end = code.numbers.lasting(), Label()
    again = code.place(Label())
    opens_with_option = any(isinstance(first, t.May) for first in effect.effects[:1])
    if opens_with_option:
        code.effects(effect.effects[:1])
        code.branch(t.Did(), False, end)
    code.effects(effect.effects[opens_with_option:])
    code.emit(Op.CALC, rounds, REGISTER + rounds, Calc.PLUS, 1)
    code.emit(Op.JUMP_IF, REGISTER + rounds, Compare.MORE, effect.times, end)
    if not opens_with_option:
        code.emit(Op.JUMP_IF, code.ask_now(1 << NO | 1 << YES, Prompt.CONFIRM), Compare.EQUAL, NO, end)
    code.emit(Op.REPEAT, again)
    code.place(end)


@lowers(t.As)
def _as(code: Lowering, effect: t.As) -> None:
    if effect.who != Who.BOTH:
        with code.acting_as(effect.who):
            code.effects(effect.effects)
        return
    for each in effect.effects:
        _both(code, each)


def _both(code: Lowering, effect: t.Effect) -> None:
    """The active player chooses first, and cards from hidden zones move only once both have (1.3.4)."""
    picks, results = [], []
    for who in (Who.ACTIVE_PLAYER, Who.OTHER_PLAYER):
        with code.acting_as(who):
            if isinstance(effect, t.Move) and effect.to in (t.Place.WAITING_ROOM, t.Place.HAND):
                picks.append(held(code.pick(effect.pick, DESTINATIONS[effect.to][1])))
            else:
                code.effects((effect,))
                results.append(dict(code.mentions))
    for role, cards in results[0].items() if results else ():
        if cards != results[1][role]:
            code.mentions[role] = (t.AnyOf((cards, results[1][role])),)
    if picks and isinstance(effect, t.Move):
        code.effects((replace(effect, pick=t.Pick((t.AnyOf(tuple(picks)),))),))


@lowers(t.ChoosePlayer)
def _choose_player(code: Lowering, effect: t.ChoosePlayer) -> None:
    code.emit(Op.NAME_PLAYER, code.ask_now(0b11, Prompt.PLAYER))


@lowers(t.ChooseKind)
def _choose_kind(code: Lowering, effect: t.ChooseKind) -> None:
    options = sum(1 << (1 << index) for index in range(len(effect.kinds[:_MAX_MODES])))
    code.chosen_kind = code.ask(options, Prompt.MODE), effect.kinds


@lowers(t.Invoke)
def _invoke(code: Lowering, effect: t.Invoke) -> None:
    card, abilities = code.cards(effect.cards), code.numbers.scratch()
    code.emit(Op.ABILITIES, abilities, card, effect.event)
    code.emit(Op.INVOKE, card, code.ask_now(stored(abilities), Prompt.ABILITY, card), effect.event)
