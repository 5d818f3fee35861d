"""Lowering a whole ability."""

from dataclasses import dataclass

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import EVENT_CARDS, FIRST_ANNOUNCED, Does, Event, Op, Stat, Who, Zone
from penlight.engine.cards.lowering import changes  # noqa: F401 (it registers its effects)
from penlight.engine.cards.lowering.assembler import Instruction, Label
from penlight.engine.cards.lowering.control import possible
from penlight.engine.cards.lowering.picks import Lowering
from penlight.engine.cards.lowering.queries import held

# A constant applies after those whose results its condition can read (9.9.1.6). Abilities come first, as 0.
_LAYERS = {Stat.SCORE: 1, Stat.NEED: 1, Stat.COST: 2, Stat.TOTAL_SCORE: 4}
_HEARTS_AND_BLADES = 3


@dataclass(frozen=True)
class Program:
    """An ability's code, not yet placed in a pool."""

    ability: t.Ability
    guard: tuple[Instruction, ...]
    body: tuple[Instruction, ...]
    zone: Zone
    does: int
    layer: int


def lower(ability: t.Ability, is_live: bool) -> Program:
    if not ability.events or (Event.CONSTANT in ability.events and (ability.cost or ability.events[1:])):
        raise t.Unsupported("an ability needs an event, and a constant one has no other and no cost")
    home = Zone.WAITING_ROOM if Event.LEFT_STAGE in ability.events else Zone.LIVE if is_live else Zone.STAGE
    home = home if ability.zone is None else ability.zone
    body = tuple(_with_granted(instruction, is_live) for instruction in _body(ability, home))
    return Program(ability, _guard(ability, home), body, home, _outline(ability), _layer(ability))


def _with_granted(instruction: Instruction, is_live: bool) -> Instruction:
    return tuple(lower(each, is_live) if isinstance(each, t.Ability) else each for each in instruction)


def _begin(ability: t.Ability, home: Zone) -> Lowering:
    """Start the code, with the cards of the event as what can be pointed back to."""
    code = Lowering(home, constant=Event.CONSTANT in ability.events)
    if Event.DEBUT in ability.events:
        code.mentions[t.Role.PARTNERS] = held(EVENT_CARDS, Zone.WAITING_ROOM, left_stage=True)
    elif Event.LEFT_STAGE in ability.events:
        code.mentions[t.Role.PARTNERS] = held(EVENT_CARDS)
    if max(ability.events) >= FIRST_ANNOUNCED:
        code.mention(
            held(EVENT_CARDS, Zone.WAITING_ROOM if Event.ANY_DISCARDED in ability.events else None),
            t.Role.EVENT,
            t.Role.MEMBER,
        )
    return code


def _paying(code: Lowering, paying: bool) -> None:
    code.paying, code.default_stage = paying, Who.ACTOR if paying else Who.BOTH


def _guard(ability: t.Ability, home: Zone) -> tuple[Instruction, ...]:
    code, activated = _begin(ability, home), Event.ACTIVATED in ability.events
    if ability.only_if:
        code.fail_unless(ability.only_if)
    if activated:
        _paying(code, True)
        code.fail_unless(possible(code, ability.cost))
    if code.code():
        code.emit(Op.END)
    return code.code()


def _body(ability: t.Ability, home: Zone) -> tuple[Instruction, ...]:
    code, effects = _begin(ability, home), ability.effects
    if ability.provided:
        code.fail_unless(ability.provided)
    _pay_cost(code, ability)
    if ability.limit and not ability.cost and effects and isinstance(effects[0], t.May):
        refused = Label()
        code.effects(effects[:1])
        code.branch(t.Did(), False, refused)  # Refusing it spends no use (Q233).
        code.emit(Op.SPEND_USE)
        code.place(refused)
        effects = effects[1:]
    elif ability.limit:
        code.emit(Op.SPEND_USE)
    code.effects(effects)
    code.emit(Op.END)
    return code.code()


def _pay_cost(code: Lowering, ability: t.Ability) -> None:
    """An ability whose cost is refused, or cannot be paid, was never played (Q227)."""
    _paying(code, True)
    if ability.optional:
        code.effects((t.May(ability.cost),))
        code.fail_unless(t.Did())
    else:
        code.fail_unless(t.And(()) if Event.ACTIVATED in ability.events else possible(code, ability.cost))
        code.effects(ability.cost)
    _paying(code, False)


def _layer(ability: t.Ability) -> int:
    nodes = list(t.walk(ability.effects))
    stats = {node.stat for node in nodes if isinstance(node, t.Amount)}
    if any(isinstance(node, t.Grant | t.CopyAbilities | t.Negate) for node in nodes):
        return 0
    return max((_LAYERS.get(stat, _HEARTS_AND_BLADES) for stat in stats), default=0)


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
