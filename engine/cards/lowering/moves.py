"""Lowering the effects that move, show or turn cards."""

from dataclasses import replace

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import (
    ALL_AREAS,
    DECK_SIZE,
    REGISTER,
    Calc,
    Compare,
    DeckEnd,
    Op,
    Prompt,
    Quantity,
    Who,
    Zone,
)
from penlight.engine.cards.lowering.assembler import Label
from penlight.engine.cards.lowering.picks import Lowering, lowers
from penlight.engine.cards.lowering.queries import held, stored
from penlight.engine.cards.tree import Place, Role

DESTINATIONS = {
    Place.HAND: (Zone.HAND, Prompt.TO_HAND),
    Place.WAITING_ROOM: (Zone.WAITING_ROOM, Prompt.DISCARD),
    Place.SUCCESS: (Zone.SUCCESS, Prompt.TO_SUCCESS),
    Place.LIVE_ZONE: (Zone.LIVE, Prompt.TO_LIVE_ZONE),
    Place.UNDER_THIS: (Zone.UNDER_MEMBER, Prompt.TUCK),
    Place.DECK_TOP: (Zone.DECK, Prompt.TO_DECK_TOP),
    Place.DECK_BOTTOM: (Zone.DECK, Prompt.TO_DECK_BOTTOM),
    Place.DECK_BOTTOM_SHUFFLED: (Zone.DECK, Prompt.TO_DECK_BOTTOM),
}
_DECK_ENDS = {
    Place.DECK_TOP: DeckEnd.TOP,
    Place.DECK_BOTTOM: DeckEnd.BOTTOM,
    Place.DECK_BOTTOM_SHUFFLED: DeckEnd.BOTTOM_SHUFFLED,
}
_ROLES = {Zone.HAND: [Role.TAKEN], Zone.WAITING_ROOM: [Role.DISCARDED]}
_WAITED: t.Cards = (t.In(Who.BOTH, Zone.WAITED),)


def would_turn(effect: t.Orient) -> t.Cards:
    """Waiting a waited member, or activating an active one, does not happen (1.3.2.1)."""
    return (t.In(Who.BOTH, Zone.STAGE), *((t.Except(_WAITED),) if effect.waited else _WAITED))


# The deck


def _turn_over(code: Lowering, op: Op, who: Who, count: t.Number, zone: Zone, *roles: Role) -> int:
    pile = code.sets.lasting()
    code.emit(op, pile, who, code.number(count), *[zone] * (op == Op.DEAL))
    code.mention(held(pile, zone), Role.PILE, Role.REST, *roles)
    code.did = t.exists(held(pile))
    return pile


@lowers(t.Draw)
def _draw(code: Lowering, effect: t.Draw) -> None:
    drawn = code.sets.lasting()
    code.emit(Op.DEAL, drawn, Who.ACTOR, code.number(effect.count), Zone.HAND)
    code.mentions[Role.DRAWN], code.did = held(drawn, Zone.HAND), t.exists(held(drawn))


@lowers(t.Mill)
def _mill(code: Lowering, effect: t.Mill) -> None:
    _turn_over(code, Op.DEAL, effect.who, effect.count, Zone.WAITING_ROOM, Role.DISCARDED, Role.PUT)


@lowers(t.Look)
def _look(code: Lowering, effect: t.Look) -> None:
    _turn_over(code, Op.LOOK, effect.who, effect.count, Zone.DECK)


@lowers(t.RevealTop)
def _reveal_top(code: Lowering, effect: t.RevealTop) -> None:
    if effect.count == 1:  # One card can be shown where it lies, and some texts leave it there.
        code.emit(Op.REVEAL, _turn_over(code, Op.LOOK, effect.who, 1, Zone.DECK, Role.REVEALED))
    else:
        _turn_over(code, Op.DEAL, effect.who, effect.count, Zone.RESOLUTION, Role.REVEALED)


@lowers(t.RevealUntil)
def _reveal_until(code: Lowering, effect: t.RevealUntil) -> None:
    """The cards leave the deck as they are shown, so a refresh does not take them in (Q166)."""
    pile, card, end = code.sets.lasting(), code.sets.lasting(), Label()
    again = code.place(Label())
    code.emit(Op.DEAL, card, Who.ACTOR, 1, Zone.RESOLUTION)
    code.branch(t.exists(held(card)), False, end)
    code.emit(Op.UNION, pile, card)
    code.narrow(card, effect.cards)
    code.branch(t.exists(held(card)), True, end)
    code.emit(Op.REPEAT, again)
    code.place(end)
    code.mentions |= {Role.LATEST: held(card), Role.REVEALED: held(pile, Zone.RESOLUTION)}


@lowers(t.Yell)
def _yell(code: Lowering, effect: t.Yell) -> None:
    code.emit(Op.YELL, effect.count is None, code.number(effect.count or 0))


# Cards in any zone


@lowers(t.Choose)
def _choose(code: Lowering, effect: t.Choose) -> None:
    code.pick(effect.pick, Prompt.SELECT)
    code.mention(code.mentions[Role.LATEST], Role.CHOSEN)


@lowers(t.Reveal)
def _reveal(code: Lowering, effect: t.Reveal) -> None:
    code.emit(Op.REVEAL, code.pick(effect.pick, Prompt.REVEAL))
    code.mention(code.mentions[Role.LATEST], Role.REVEALED)


@lowers(t.RevealBlind)
def _reveal_blind(code: Lowering, effect: t.RevealBlind) -> None:
    cards = code.sets.lasting()
    code.emit(Op.PICK_BLIND, cards, code.cards(effect.cards), effect.count)
    code.emit(Op.REVEAL, cards)
    code.mention(held(cards, Zone.HAND), Role.REVEALED)


def _still_there(code: Lowering, pick: t.Pick) -> t.Pick:
    """A card named earlier is out of reach if it has moved on since."""
    roles = {part.role for part in pick.cards if isinstance(part, t.Those)}
    zone = code.home if pick.cards == t.THIS else code.zone_of(pick.cards)
    named_earlier = pick.cards == t.THIS or (roles and (Role.PILE not in code.mentions or zone != Zone.DECK))
    return (
        replace(pick, cards=(*pick.cards, t.In(Who.BOTH, zone)))
        if named_earlier and zone is not None
        else pick
    )


@lowers(t.Move)
def _move(code: Lowering, effect: t.Move) -> None:
    (zone, prompt), pick = DESTINATIONS[effect.to], _still_there(code, effect.pick)
    room = t.Calculate(t.Count((*t.THIS, t.In(Who.BOTH, Zone.STAGE))), Calc.TIMES, DECK_SIZE)
    from_stage = code.zone_of(pick.cards) == Zone.STAGE
    cards = code.pick(
        pick,
        prompt,
        room if zone == Zone.UNDER_MEMBER else None,
        ordered=effect.to in (Place.DECK_TOP, Place.DECK_BOTTOM),
    )
    if effect.reveal:
        code.emit(Op.REVEAL, cards)
    if zone == Zone.DECK:
        code.emit(Op.TO_DECK, cards, _DECK_ENDS[effect.to], effect.under)
    elif zone == Zone.UNDER_MEMBER:
        code.emit(Op.TUCK, cards, code.cards(t.THIS))
    else:
        code.emit(Op.MOVE, cards, zone)
    code.mention(
        held(cards, zone, from_stage), Role.PUT, *_ROLES.get(zone, []), *[Role.REVEALED] * effect.reveal
    )


# Members


@lowers(t.Orient)
def _orient(code: Lowering, effect: t.Orient) -> None:
    pick = effect.pick
    if code.paying or code.refusable:
        pick = replace(pick, cards=code.located(pick.cards) + would_turn(effect))
    members = code.pick(pick, Prompt.WAIT if effect.waited else Prompt.ACTIVATE)
    turned = code.sets.lasting()
    code.cards((*held(members), t.In(Who.BOTH, Zone.STAGE)), turned)
    code.emit(Op.ORIENT, turned, effect.waited)
    code.mentions[Role.WAITED if effect.waited else Role.ACTIVATED] = held(turned, Zone.STAGE)
    code.did = t.rewrite(code.did, lambda node: held(turned) if node == held(members) else node)


@lowers(t.Debut)
def _debut(code: Lowering, effect: t.Debut) -> None:
    areas: t.Number = t.Read(
        Who.ACTOR, Quantity.EMPTY_AREAS if effect.empty_area else Quantity.UNLOCKED_AREAS
    )
    if effect.in_area_of is not None:
        named = code.numbers.scratch()
        code.emit(Op.LAST_AREAS, named, code.cards(effect.in_area_of))
        areas = t.Calculate(areas, Calc.AND, stored(named))
    pick = _still_there(code, effect.pick)
    pick = replace(pick, cards=(*pick.cards, t.In(Who.ACTOR, Zone.MEMBERS)))
    cards = code.pick(pick, Prompt.DEBUT, room=t.Calculate(areas, Calc.COUNT_OF_AND, ALL_AREAS))
    code.emit(Op.REVEAL, cards)  # Before the area is asked, or a resampled world could hold a Live there.
    waiting, card, end = code.narrowed_copy(cards, ()), code.sets.scratch(), Label()
    again = code.place(Label())
    code.branch(t.exists(held(waiting)), False, end)
    code.emit(Op.COPY, card, waiting)
    code.emit(Op.KEEP_FIRST, card)
    code.emit(Op.DEBUT, card, code.ask_now(areas, Prompt.DEBUT_AREA, card), effect.waited)
    code.emit(Op.DROP, waiting, card)
    code.emit(Op.REPEAT, again)
    code.place(end)
    code.mention(held(cards, Zone.STAGE), Role.DEBUTED)


def require_one(pick: t.Pick, what: str) -> None:
    in_one_area = any(isinstance(part, t.InArea) and part.areas.bit_count() == 1 for part in pick.cards)
    if not (pick.count == 1 or in_one_area or any(isinstance(part, t.This | t.Those) for part in pick.cards)):
        raise t.Unsupported(f"{what} is for one member at a time")


@lowers(t.Reposition)
def _reposition(code: Lowering, effect: t.Reposition) -> None:
    require_one(effect.pick, "a position change")
    member, areas, end = code.pick(effect.pick, Prompt.REPOSITION), code.numbers.scratch(), Label()
    code.emit(Op.AREAS, areas, member)
    code.emit(Op.JUMP_IF, REGISTER + areas, Compare.EQUAL, 0, end)
    if effect.to_area_of:
        code.emit(Op.AREAS, areas, code.cards((*effect.to_area_of, t.Except(held(member)))))
    else:
        code.emit(Op.CALC, areas, ALL_AREAS, Calc.MINUS, REGISTER + areas)
    code.emit(Op.CALC, areas, REGISTER + areas, Calc.AND, effect.areas & ALL_AREAS)
    if effect.facing:
        code.emit(Op.CALC, areas, REGISTER + areas, Calc.AND, code.number(code.areas_facing(effect.facing)))
    code.emit(Op.REPOSITION, member, code.ask_now(stored(areas), Prompt.NEW_AREA, member))
    code.place(end)


@lowers(t.Rearrange)
def _rearrange(code: Lowering, effect: t.Rearrange) -> None:
    formation = effect.formation
    if formation is None:
        formation = code.ask_now(t.Read(Who.ACTOR, Quantity.FORMATIONS), Prompt.FORMATION)
    code.emit(Op.REARRANGE, Who.ACTOR, formation)
