"""Choosing which pending automatic ability resolves next (9.5.3)."""

from penlight.engine.cards.bytecode import Prompt
from penlight.engine.games.loveca.abilities import begin_ability, can_be_played
from penlight.engine.games.loveca.actions import Verb, ability_action, ask, offer
from penlight.engine.games.loveca.state import active_player
from penlight.engine.jit import Record, copy_record, inner


@inner
def _action_of(s: Record, trigger: Record) -> int:
    return ability_action(s, Verb.RESOLVE, trigger.master, trigger.source, trigger.ordinal)


@inner
def _offer_in_order(s: Record, action: int) -> None:
    """Offer an action once, keeping the list sorted: the order of triggering depends on which copy is where."""
    for index in range(s.action_count):
        if s.actions[index] == action:
            return
    offer(s, action)
    index = s.action_count - 1
    while index > 0 and s.actions[index - 1] > action:
        s.actions[index], s.actions[index - 1] = s.actions[index - 1], action
        index -= 1


@inner
def offer_pending(s: Record) -> None:
    master = 1 - active_player(s)
    for index in range(s.pending_count):
        if s.pending[index].master == active_player(s):
            master = active_player(s)
    ask(s, master, Prompt.NEXT_ABILITY)
    for index in range(s.pending_count):
        if s.pending[index].master == master:
            _offer_in_order(s, _action_of(s, s.pending[index]))


@inner
def play_pending(s: Record, pool: Record, action: int) -> None:
    chosen = 0
    while _action_of(s, s.pending[chosen]) != action:
        chosen += 1
    trigger = s.pending[chosen]
    if trigger.source_is_new or can_be_played(pool, s.players[trigger.master], trigger):
        begin_ability(s, pool, trigger)
    s.pending_count -= 1
    for index in range(chosen, s.pending_count):
        copy_record(s.pending[index], s.pending[index + 1])
