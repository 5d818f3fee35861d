"""Resolving abilities (9.6): the instructions that change the game, and the loop that runs them.

The machine is resumable. An instruction that needs a player leaves its frame in the state and returns.
"""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import Expiry, Op, Prompt, Stat, Zone
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca.abilities import change_stat, open_frame, update_constants
from penlight.engine.games.loveca.choices import open_choice
from penlight.engine.games.loveca.modifiers import modify, stat_of
from penlight.engine.games.loveca.queries import number, player_of, run_queries
from penlight.engine.games.loveca.stage import change_position, debut, rearrange
from penlight.engine.games.loveca.state import EFFECT_CAP, MAX_NESTING, card_of, has_room
from penlight.engine.games.loveca.zones import (
    deal,
    look,
    move_cards,
    put_picks_in_deck,
    refresh_below,
    reveal,
)
from penlight.engine.jit import Record, inner, lowest


@inner
def begin_ability(s: Record, pool: Record, master: int, source: int, index: int, event_cards: int) -> None:
    if s.depth == 0:
        s.players[0].shown = s.players[1].shown = 0
    if has_room(s, s.depth, MAX_NESTING):
        open_frame(s.frames[s.depth], master, source, index, pool.abilities[index].body, event_cards)
        s.players[master].shown |= 1 << source
        s.depth += 1


@inner
def move_energy(player: Record, source: int, target: int, amount: int) -> None:
    amount = max(0, min(amount, player.energy[source]))
    player.energy[source] -= amount
    player.energy[target] += amount


@inner
def allowed_to_succeed(pool: Record, player: Record, cards: int) -> int:
    """Leave out the cards that are barred from the success zone (Q125)."""
    rest = cards
    while rest:
        slot, rest = pop(rest)
        if stat_of(pool, player, slot, Stat.NO_SUCCESS_ZONE):
            cards &= ~(1 << slot)
    return cards


@inner
def _act_on_cards(s: Record, pool: Record, frame: Record, ins: Record, owner: int, cards: int) -> None:
    """Carry out an instruction whose first operand is a set, on one player's share of it."""
    player = s.players[owner]
    on_stage = cards & player.zones[Zone.STAGE] & ~player.zones[Zone.OUTGOING]
    match ins.op:
        case Op.REVEAL:
            reveal(s, owner, cards)
        case Op.MOVE:
            cards = allowed_to_succeed(pool, player, cards) if ins.b == Zone.SUCCESS else cards
            move_cards(s, pool, owner, cards, ins.b, 0)
            refresh_below(s, owner, 1)
        case Op.TO_DECK:
            put_picks_in_deck(s, pool, owner, cards, ins.b != 0, frame.actor)
        case Op.ORIENT:
            player.zones[Zone.WAITED] = player.zones[Zone.WAITED] & ~on_stage | (on_stage if ins.b else 0)
        case Op.DEBUT if number(frame, ins.b) >= 0:
            debut(s, pool, owner, lowest(cards), number(frame, ins.b), ins.c != 0, 0)
        case Op.REPOSITION if on_stage and number(frame, ins.b) >= 0:
            change_position(s, pool, owner, lowest(on_stage), number(frame, ins.b))
        case Op.TUCK_ENERGY if on_stage and number(frame, ins.b) >= 0:
            player.energy[number(frame, ins.b)] -= 1
            modify(s, player, lowest(on_stage), Stat.ENERGY_UNDER, 1, False, Expiry.OBJECT)


@inner
def _spend_use(s: Record, pool: Record, frame: Record) -> None:
    player = s.players[frame.master]
    ordinal = frame.ability - card_of(pool, player, frame.source).first_ability
    if has(player.zones[pool.abilities[frame.ability].zone], frame.source) and not frame.source_is_new:
        modify(s, player, frame.source, Stat.USES + ordinal, 1, False, Expiry.TURN)


@inner
def _run_effect(s: Record, pool: Record, frame: Record, ins: Record) -> None:
    match ins.op:
        case Op.ADD | Op.SET:
            change_stat(s, frame, ins)
        case Op.REPEAT:
            frame.pc = ins.a
        case Op.DEAL | Op.LOOK:
            owner, amount = player_of(s, frame, ins.b), number(frame, ins.c)
            cards = (
                deal(s, owner, amount, ins.d) if ins.op == Op.DEAL else look(s, owner, frame.actor, amount)
            )
            frame.sets[ins.a, owner], frame.sets[ins.a, 1 - owner] = cards, 0
        case Op.REARRANGE:
            rearrange(s, pool, player_of(s, frame, ins.a), number(frame, ins.b))
        case Op.MOVE_ENERGY:
            move_energy(s.players[player_of(s, frame, ins.a)], ins.b, ins.c, number(frame, ins.d))
        case Op.SPEND_USE:
            _spend_use(s, pool, frame)
        case _:
            for turn in range(2):
                owner = s.leader ^ turn
                if frame.sets[ins.a, owner]:
                    _act_on_cards(s, pool, frame, ins, owner, frame.sets[ins.a, owner])


@inner
def resume(s: Record, pool: Record) -> None:
    """Run the innermost ability until it ends or needs a player."""
    frame = s.frames[s.depth - 1]
    while s.prompt == Prompt.NONE and s.status == Status.ONGOING:
        update_constants(s, pool)
        ins = run_queries(s, pool, frame)
        if ins.op == Op.END:
            s.depth -= 1
            s.untidy = True
            return
        if ins.op == Op.PICK or ins.op == Op.ASK:
            open_choice(s, frame, ins)
            continue
        frame.pc += 1
        _run_effect(s, pool, frame, ins)
        s.stale = True
        s.effects += 1
        if s.effects >= EFFECT_CAP:
            s.status = Status.DRAWN
