"""Lowering a whole ability."""

from dataclasses import dataclass

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Does, Event, Op, Stat, Who, Zone
from penlight.engine.cards.lowering.assembler import Instruction, Label
from penlight.engine.cards.lowering.effects import EffectLowering


@dataclass(frozen=True)
class Program:
    """An ability's code, not yet placed in a pool."""

    guard: tuple[Instruction, ...]
    body: tuple[Instruction, ...]
    zone: Zone
    does: int
    layer: int


def lower(ability: t.Ability, is_live: bool) -> Program:
    if ability.cost and Event.CONSTANT in ability.events:
        raise t.Unsupported("a constant ability has no cost")
    home = Zone.WAITING_ROOM if Event.LEFT_STAGE in ability.events else Zone.LIVE if is_live else Zone.STAGE
    home = ability.zone or home
    return Program(_guard(ability, home), _body(ability, home), home, _outline(ability), _layer(ability))


def _paying(code: EffectLowering, paying: bool) -> None:
    code.paying, code.default_stage = paying, Who.ACTOR if paying else Who.BOTH


def _guard(ability: t.Ability, home: Zone) -> tuple[Instruction, ...]:
    activated = Event.ACTIVATED in ability.events
    if not (ability.only_if or (activated and ability.cost)):
        return ()
    code, fail = EffectLowering(home), Label()
    if ability.only_if:
        code.branch(ability.only_if, False, fail)
    if activated:
        _paying(code, True)
        code.branch(code.possible(ability.cost), False, fail)
    code.emit(Op.END)
    code.place(fail)
    code.emit(Op.FAIL)
    return code.code()


def _body(ability: t.Ability, home: Zone) -> tuple[Instruction, ...]:
    code, end = EffectLowering(home, constant=Event.CONSTANT in ability.events), Label()
    _paying(code, True)
    if ability.optional:
        code.effects((t.May(ability.cost),))
        code.branch(t.Did(), False, end)  # A refused ability was never played (Q227).
    elif Event.ACTIVATED not in ability.events:
        code.branch(code.possible(ability.cost), False, end)
    if not ability.optional:
        code.effects(ability.cost)
    _paying(code, False)
    effects = ability.effects
    if (
        ability.limit and not ability.cost and isinstance(effects[0], t.May)
    ):  # Refusing it spends no use (Q233).
        refused = Label()
        code.effects(effects[:1])
        code.branch(t.Did(), False, refused)
        code.emit(Op.SPEND_USE)
        code.place(refused)
        effects = effects[1:]
    elif ability.limit:
        code.emit(Op.SPEND_USE)
    code.effects(effects)
    code.place(end)
    code.emit(Op.END)
    return code.code()


def _layer(ability: t.Ability) -> int:
    stats = {node.stat for node in t.walk(ability.effects) if isinstance(node, t.Amount)}
    return 0 if Stat.COST in stats else 2 if stats & {Stat.SCORE, Stat.TOTAL_SCORE} else 1


def _outline(ability: t.Ability) -> int:
    does = set()
    for node in t.walk(ability):
        match node:
            case t.Pay() | t.TuckEnergy():
                does.add(Does.COSTS_ENERGY)
            case t.Move(pick, t.Place.WAITING_ROOM) if t.In(Who.ACTOR, Zone.HAND) in pick.cards:
                does.add(Does.COSTS_CARDS)
            case t.Move(pick, t.Place.WAITING_ROOM) if t.This() in pick.cards:
                does.add(Does.LEAVES_STAGE)
            case t.Orient(_, True) if node in t.walk(ability.cost):
                does.add(Does.WAITS_OWN)
            case t.Move(pick, t.Place.HAND):
                does |= {Does.GAINS_CARDS, *[Does.GAINS_LIVE] * (t.LIVE_CARD in pick.cards)}
            case t.Draw():
                does.add(Does.GAINS_CARDS)
            case t.ActivateEnergy() | t.AddEnergy():
                does.add(Does.GAINS_ENERGY)
            case t.Change() | t.RecolourHearts():
                does.add(Does.BOOSTS_LIVE)
            case t.Debut():
                does.add(Does.DEBUTS)
    return sum(1 << each for each in does)
