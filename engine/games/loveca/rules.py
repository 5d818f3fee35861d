"""Loveca's side of the game contract."""

from penlight.engine.cards.bytecode import Op, Prompt
from penlight.engine.games import contract
from penlight.engine.games.loveca import heuristic, outlook, views
from penlight.engine.games.loveca.choices import offer_picks
from penlight.engine.games.loveca.continuous import update_constants
from penlight.engine.games.loveca.main_phase import offer_main_actions
from penlight.engine.games.loveca.opening import seat
from penlight.engine.games.loveca.queries import run_queries
from penlight.engine.games.loveca.resample import redraw
from penlight.engine.games.loveca.state import STATE
from penlight.engine.games.loveca.turn import offer_hand, offer_turn_order, play_on
from penlight.engine.jit import Record, clear_record, implements, inner
from penlight.engine.rng import mix, random_below

implements(contract.apply, STATE)(play_on)
implements(contract.observe, STATE)(views.observe)
implements(contract.rate_actions, STATE)(heuristic.rate_actions)
implements(contract.plausibility, STATE)(outlook.plausibility)
implements(contract.estimate, STATE)(heuristic.estimate)


@implements(contract.reset, STATE)
def reset(s: Record, pool: Record, setup: int, seed: int) -> None:
    clear_record(s)
    s.rng = mix(seed, 0)
    seat(s, pool, s.players[0], pool.decks[setup // pool.deck_count])
    seat(s, pool, s.players[1], pool.decks[setup % pool.deck_count])
    offer_turn_order(s, random_below(s, 2))


@inner
def _reopen_decision(s: Record, pool: Record) -> None:
    """Start the open decision afresh: its options and its picks so far came from cards now redrawn."""
    s.picked[0] = s.picked[1] = 0
    if s.depth:
        frame = s.frames[s.depth - 1]
        if pool.code[frame.pc].op == Op.PICK:
            frame.pc = pool.code[frame.pc].g
            offer_picks(s, frame, run_queries(s, pool, frame))
    elif s.prompt == Prompt.MAIN:
        offer_main_actions(s, pool)
    elif s.prompt == Prompt.MULLIGAN or s.prompt == Prompt.SET_LIVE:
        offer_hand(s, pool)


@implements(contract.resample, STATE)
def resample(s: Record, pool: Record, player: int, seed: int) -> None:
    s.rng = mix(seed, 0)
    for owner in range(2):
        redraw(s, owner, player)
    s.stale = s.constants_applied or s.players[1 - player].constant_in_hand != 0
    update_constants(s, pool)
    if s.to_act != player and s.action_count:
        _reopen_decision(s, pool)
