"""Playing a game in smaller steps than `apply` does, so that a scene can stop and look."""

from enum import IntEnum

from penlight.engine.cards.bytecode import Prompt
from penlight.engine.games.contract import Status, reset
from penlight.engine.games.loveca.continuous import update_constants
from penlight.engine.games.loveca.stage import debut
from penlight.engine.games.loveca.state import Step
from penlight.engine.games.loveca.turn import answer, proceed
from penlight.engine.jit import Array, Record, entry, inner


class Command(IntEnum):
    DEAL = 0
    SETTLE = 1
    ANSWER = 2
    NEXT_STEP = 3
    DEBUT = 4


@inner
def _settle(s: Record, pool: Record) -> None:
    """Play to a real choice, a main phase or set phase decision, or the end of this step's check timing."""
    while s.status == Status.ONGOING:
        if s.prompt == Prompt.NONE:
            if not (s.depth or s.untidy or s.pending_count or (s.step == Step.MAIN and not s.passed)):
                break
            proceed(s, pool)
        elif s.action_count == 1 and s.prompt != Prompt.MAIN and s.prompt != Prompt.SET_LIVE:
            answer(s, pool, s.actions[0])
        else:
            break
    update_constants(s, pool)
    if s.prompt == Prompt.NONE or s.status != Status.ONGOING:
        s.action_count = 0


@entry
def carry_out(states: Array, pools: Array, command: int, first: int, second: int) -> None:
    """`first` is the action to ANSWER with, or the slot to DEBUT in the area `second`."""
    s, pool = states[0], pools[0]
    if command == Command.DEAL:
        reset(s, pool, 1, 0)
    elif command == Command.ANSWER:
        answer(s, pool, first)
    elif command == Command.NEXT_STEP:
        proceed(s, pool)
    elif command == Command.DEBUT:
        s.prompt, s.stale = Prompt.NONE, True
        debut(s, pool, s.current, first, second, False, 0)
    _settle(s, pool)
