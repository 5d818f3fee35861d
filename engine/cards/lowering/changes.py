"""Lowering the effects that change numbers, abilities and energy."""

from dataclasses import replace

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import (
    COLOURS,
    FIRST_ANNOUNCED,
    MAX_NUMBER_OPTION,
    REGISTER,
    Calc,
    Compare,
    Energy,
    Expiry,
    Layer,
    Op,
    Prompt,
    Quantity,
    Stat,
    Who,
    Zone,
)
from penlight.engine.cards.lowering.assembler import Label
from penlight.engine.cards.lowering.moves import require_one
from penlight.engine.cards.lowering.picks import Lowering, at_least, is_choice, lowers
from penlight.engine.cards.lowering.queries import held, stored
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import Role, Unsupported

_NEXT_PHASE = {Stat.SET_LIMIT: Expiry.SET_PHASE, Stat.STAYS_WAITED: Expiry.ACTIVE_PHASE}


def _targets(code: Lowering, pick: t.Pick, prompt: Prompt = Prompt.BOOST) -> int:
    if not is_choice(pick):
        return code.cards(pick.cards)
    if code.constant:
        raise Unsupported("a constant ability makes no choices")
    targets = code.pick(pick, prompt)
    code.mention(code.mentions[Role.LATEST], Role.CHOSEN)
    return targets


def _expiry(code: Lowering, effect: t.Change | t.Grant | t.CopyAbilities | t.Negate) -> Expiry:
    """With no duration, an effect lasts as long as its object (9.2.1.2), and on a player, for the turn."""
    on_player = any(isinstance(part, t.In) and part.zone == Zone.PLAYER for part in effect.pick.cards)
    return (
        Expiry.CONSTANT if code.constant else Expiry.TURN if effect.for_turn or on_player else Expiry.OBJECT
    )


def _colour(code: Lowering, colour: Colour | None) -> int:
    if colour is not None:
        return int(colour)
    if code.colour is None:
        raise Unsupported("no colour was chosen")
    return REGISTER + code.colour


@lowers(t.Change)
def _change(code: Lowering, effect: t.Change) -> None:
    # What the amounts point back to is fixed before the targets are picked.
    amounts = t.rewrite(effect.amounts, lambda node: code.expanded(node) if isinstance(node, tuple) else node)
    targets = _targets(code, effect.pick)
    for amount in amounts:
        offset = _colour(code, amount.colour) if amount.stat in (Stat.HEARTS, Stat.NEED) else 0
        until = Expiry.CONSTANT if code.constant else _NEXT_PHASE.get(amount.stat, _expiry(code, effect))
        with code.scope():
            code.emit(
                Op.SET if effect.sets else Op.ADD,
                targets,
                amount.stat,
                offset,
                code.number(amount.value),
                until,
            )


@lowers(t.Grant)
def _grant(code: Lowering, effect: t.Grant) -> None:
    code.emit(Op.GRANT, _targets(code, effect.pick), effect.ability, _expiry(code, effect))


@lowers(t.CopyAbilities)
def _copy_abilities(code: Lowering, effect: t.CopyAbilities) -> None:
    sources = code.cards(effect.cards)
    code.emit(Op.COPY_ABILITIES, _targets(code, effect.pick), sources, _expiry(code, effect), effect.event)


@lowers(t.Negate)
def _negate(code: Lowering, effect: t.Negate) -> None:
    """Negating what is not there, or is negated already, does not happen (Q106)."""
    if effect.event >= FIRST_ANNOUNCED:
        raise Unsupported("such abilities cannot be negated")
    stat, negated = Stat.NEGATED + effect.event, code.sets.lasting()
    code.cards((*held(_targets(code, effect.pick, Prompt.NEGATE)), t.HasAbility((effect.event,))), negated)
    code.emit(Op.KEEP_STAT, negated, stat, 1, Layer.CURRENT, Compare.EQUAL, 0)
    code.emit(Op.ADD, negated, stat, 0, 1, _expiry(code, effect))
    code.did = t.exists(held(negated))


@lowers(t.RecolourHearts)
def _recolour_hearts(code: Lowering, effect: t.RecolourHearts) -> None:
    require_one(effect.pick, "recolouring")
    member = _targets(code, effect.pick)
    hearts = code.number(t.Total(t.Measure(Stat.HEARTS, layer=Layer.ORIGINAL), held(member)))
    for colour in range(Colour.PINK, Colour.ALL):
        code.emit(Op.SET, member, Stat.HEARTS, colour, 0, Expiry.TURN)
    code.emit(Op.SET, member, Stat.HEARTS, _colour(code, effect.colour), hearts, Expiry.TURN)


@lowers(t.RecolourYell)
def _recolour_yell(code: Lowering, effect: t.RecolourYell) -> None:
    recolouring = sum({1 << colour for colour in effect.colours}) * COLOURS + effect.to
    code.emit(Op.SET, code.cards(t.PLAYER), Stat.RECOLOUR_YELL, 0, recolouring, Expiry.TURN)


@lowers(t.ChooseColour)
def _choose_colour(code: Lowering, effect: t.ChooseColour) -> None:
    if not effect.colours:
        raise Unsupported("a choice among no colours")
    code.colour = code.ask(sum({1 << colour for colour in effect.colours}), Prompt.COLOUR)


@lowers(t.LoseSurplus)
def _lose_surplus(code: Lowering, effect: t.LoseSurplus) -> None:
    code.paid = code.numbers.lasting()
    code.number_into(code.paid, t.Read(Who.ACTOR, Quantity.SURPLUS_HEARTS))
    code.did = at_least(stored(code.paid), 0)
    code.emit(Op.LOSE_SURPLUS, Who.ACTOR)


# Energy


def _ask_how_much(code: Lowering, most: t.Number, about: int | None = None) -> int:
    code.paid = code.ask(t.Calculate(0, Calc.RANGE, most), Prompt.NUMBER, about)
    code.did = at_least(stored(code.paid), 1)
    return REGISTER + code.paid


@lowers(t.ChooseNumber)
def _choose_number(code: Lowering, effect: t.ChooseNumber) -> None:
    _ask_how_much(code, MAX_NUMBER_OPTION)


def _turn_energy(code: Lowering, effect: t.Pay | t.ActivateEnergy, source: Energy, target: Energy) -> None:
    there = t.Read(Who.ACTOR, Quantity.ACTIVE_ENERGY if source == Energy.ACTIVE else Quantity.WAITED_ENERGY)
    count = (
        _ask_how_much(code, t.Calculate(effect.count, Calc.MIN, there))
        if effect.up_to
        else code.number(effect.count)
    )
    code.emit(Op.MOVE_ENERGY, Who.ACTOR, source, target, count)


@lowers(t.Pay)
def _pay(code: Lowering, effect: t.Pay) -> None:
    _turn_energy(code, effect, Energy.ACTIVE, Energy.WAITED)


@lowers(t.ActivateEnergy)
def _activate_energy(code: Lowering, effect: t.ActivateEnergy) -> None:
    _turn_energy(code, effect, Energy.WAITED, Energy.ACTIVE)


@lowers(t.AddEnergy)
def _add_energy(code: Lowering, effect: t.AddEnergy) -> None:
    state = Energy.WAITED if effect.waited else Energy.ACTIVE
    code.emit(Op.MOVE_ENERGY, Who.ACTOR, Energy.DECK, state, code.number(effect.count))


def _ask_which_energy(code: Lowering, about: int | None = None) -> int:
    """Active or waited, as the player likes (Q157)."""
    return code.ask_now(t.Read(Who.ACTOR, Quantity.ENERGY_STATES), Prompt.ENERGY_STATE, about)


@lowers(t.ReturnEnergy)
def _return_energy(code: Lowering, effect: t.ReturnEnergy) -> None:
    for _ in range(effect.count):
        with code.scope():
            state = _ask_which_energy(code)
            for source in (Energy.ACTIVE, Energy.WAITED):
                other = Label()
                code.emit(Op.JUMP_IF, state, Compare.DIFFERENT, int(source), other)
                code.emit(Op.MOVE_ENERGY, Who.ACTOR, source, Energy.DECK, 1)
                code.place(other)


@lowers(t.TuckEnergy)
def _tuck_energy(code: Lowering, effect: t.TuckEnergy) -> None:
    member, end = code.cards((*effect.under, t.In(Who.ACTOR, Zone.STAGE))), Label()
    code.branch(t.exists(held(member)), False, end)
    for _ in range(effect.count):
        with code.scope():
            code.emit(Op.TUCK_ENERGY, member, _ask_which_energy(code, member))
    code.place(end)


@lowers(t.UntuckEnergy)
def _untuck_energy(code: Lowering, effect: t.UntuckEnergy) -> None:
    require_one(effect.pick, "returning energy")
    under = t.Measure(Stat.ENERGY_UNDER)
    member = code.pick(
        replace(effect.pick, cards=(*effect.pick.cards, t.Has(under, Compare.MORE, 0))), Prompt.SELECT
    )
    code.emit(Op.UNTUCK_ENERGY, member, _ask_how_much(code, t.Total(under, held(member)), member))
