"""The course of a game (7.x): what happens next, and what an action does."""

from penlight.engine.bits import pop
from penlight.engine.cards.bytecode import AREAS, Energy, Expiry, Prompt, Stat, Zone
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca.actions import PASS, ask, offer, offer_answers, offer_cards, split_action
from penlight.engine.games.loveca.check_timing import offer_pending, play_pending
from penlight.engine.games.loveca.choices import answer_choice, candidate_named, note_pick, picks_made
from penlight.engine.games.loveca.continuous import update_constants
from penlight.engine.games.loveca.live_phase import (
    announce_successes,
    check_hearts,
    choose_won_live,
    clean_up,
    judge,
    lose_surplus,
    offer_won_lives,
    set_limit,
    set_lives,
    start_live,
    turn_up,
    yell,
    yell_count,
)
from penlight.engine.games.loveca.main_phase import offer_main_actions, take_main_action
from penlight.engine.games.loveca.modifiers import drop_modifiers, stat_of
from penlight.engine.games.loveca.opening import OPENING_ENERGY, OPENING_HAND, mulligan
from penlight.engine.games.loveca.stage import run_rule_processes
from penlight.engine.games.loveca.state import ENERGY_CARDS, FIRST_HISTORY, TURN_CAP, ZONE_SETS, Step
from penlight.engine.games.loveca.vm import resume
from penlight.engine.games.loveca.zones import deal, move_energy
from penlight.engine.jit import Record, inner

GO_FIRST, GO_SECOND = 0, 1


@inner
def offer_turn_order(s: Record, chooser: int) -> None:
    ask(s, chooser, Prompt.TURN_ORDER)
    offer_answers(s, 1 << GO_FIRST | 1 << GO_SECOND)


@inner
def offer_hand(s: Record, pool: Record) -> None:
    """Offer the next card to mulligan or to set, or to stop."""
    ask(s, s.current, Prompt.MULLIGAN if s.step == Step.MULLIGAN else Prompt.SET_LIVE)
    if s.step == Step.MULLIGAN or picks_made(s) < set_limit(pool, s.players[s.current]):
        offer_cards(s, s.current, s.players[s.current].zones[Zone.HAND] & ~s.picked[s.current])
    offer(s, PASS)


@inner
def _answer_hand(s: Record, pool: Record, action: int) -> None:
    if action != PASS:
        note_pick(s, pool, action)
        offer_hand(s, pool)
        return
    cards, s.picked[s.current] = s.picked[s.current], 0
    if s.step == Step.MULLIGAN:
        mulligan(s, cards)
    else:
        set_lives(s, cards)


@inner
def _end_turn(s: Record) -> None:
    """Let effects expire (8.4.11). A player who alone moved a Live goes first next turn (8.4.13)."""
    if (s.players[0].won != 0) != (s.players[1].won != 0):
        s.leader = s.current = s.players[1].won != 0
    for owner in range(2):
        player = s.players[owner]
        drop_modifiers(player, 0, 1 << Expiry.TURN)
        player.zones[Zone.ENTERED] = player.zones[Zone.MOVED] = player.zones[Zone.BATON_TOUCHED] = 0
        for history in range(FIRST_HISTORY, ZONE_SETS):
            player.zones[history] = 0
        player.won = player.score_icons = player.debuts = 0
        player.refreshed, player.failed, player.failed_before = False, False, player.failed
        for area in range(AREAS):
            player.movers[area] = 0
        player.succeeded = False
        lose_surplus(player)
    s.effects = 0
    if s.turn >= TURN_CAP:
        s.status = Status.CAPPED


@inner
def _activate_all(s: Record, pool: Record, player: Record) -> None:
    move_energy(player, Energy.WAITED, Energy.ACTIVE, ENERGY_CARDS)
    waited = player.zones[Zone.WAITED]
    while waited:
        update_constants(s, pool)
        slot, waited = pop(waited)
        if not stat_of(pool, player, slot, Stat.STAYS_WAITED):
            player.zones[Zone.WAITED] &= ~(1 << slot)
    if player.modifier_count:
        drop_modifiers(player, 0, 1 << Expiry.ACTIVE_PHASE)


@inner
def _perform_step(s: Record, pool: Record) -> None:
    player = s.players[s.current]
    match s.step:
        case Step.OPENING_HANDS:
            for owner in range(2):
                deal(s, owner, OPENING_HAND, Zone.HAND)
        case Step.MULLIGAN | Step.SET_LIVES:
            offer_hand(s, pool)
        case Step.OPENING_ENERGY:
            for owner in range(2):
                move_energy(s.players[owner], Energy.DECK, Energy.ACTIVE, OPENING_ENERGY)
        case Step.NEW_TURN:
            s.turn += 1
        case Step.ACTIVE:
            _activate_all(s, pool, player)
            s.passed, s.main_actions = False, 0
        case Step.ENERGY:
            move_energy(player, Energy.DECK, Energy.ACTIVE, 1)
        case Step.DRAW:
            deal(s, s.current, 1, Zone.HAND)
        case Step.CHOOSE_WON:
            offer_won_lives(s)
        case Step.CLEAN_UP:
            clean_up(s, pool)
        case Step.END_OF_TURN:
            _end_turn(s)
        case _:
            _perform_step_that_reads_stats(s, pool)


@inner
def _perform_step_that_reads_stats(s: Record, pool: Record) -> None:
    update_constants(s, pool)
    match s.step:
        case Step.MAIN:
            offer_main_actions(s, pool)
        case Step.TURN_UP:
            turn_up(s, pool)
        case Step.LIVE_START:
            start_live(s, pool)
        case Step.YELL:
            yell(s, pool, yell_count(pool, s.players[s.current]))
        case Step.HEART_CHECK:
            check_hearts(s, pool)
        case Step.LIVE_SUCCESS:
            announce_successes(s, pool)
        case Step.JUDGE:
            judge(s, pool)


@inner
def _go_to_next_step(s: Record) -> None:
    step = s.step + 0
    if step == Step.MAIN and not s.passed:
        return
    if step == Step.TURN_UP and not s.players[s.current].zones[Zone.LIVE]:  # 8.3.6
        step = Step.HEART_CHECK + 0
    s.step = Step.NEW_TURN + 0 if step == Step.END_OF_TURN else step + 1
    match step:
        case Step.MULLIGAN | Step.SET_LIVES | Step.CHOOSE_WON:
            _hand_over(s, step)
        case Step.MAIN:
            _hand_over(s, Step.ACTIVE)
        case Step.HEART_CHECK:
            _hand_over(s, Step.TURN_UP)


@inner
def _hand_over(s: Record, start: int) -> None:
    """End a phase that each player has in turn. After the first player's, the second's begins at `start`."""
    s.current ^= 1
    if s.current != s.leader:
        s.step = start


@inner
def answer(s: Record, pool: Record, action: int) -> None:
    prompt, s.prompt = s.prompt, Prompt.NONE
    match prompt:
        case Prompt.MAIN:
            take_main_action(s, pool, action)
            s.stale |= action != PASS
        case Prompt.MULLIGAN | Prompt.SET_LIVE:
            _answer_hand(s, pool, action)
            s.stale |= action == PASS
        case Prompt.NEXT_ABILITY:
            play_pending(s, pool, action)
        case Prompt.WON_LIVE:
            choose_won_live(s, pool, candidate_named(s, pool, action)[1])
        case Prompt.TURN_ORDER:
            s.first = s.leader = s.current = s.to_act ^ split_action(action)[2]
        case _:
            answer_choice(s, pool, action)


@inner
def proceed(s: Record, pool: Record) -> None:
    """Do the next thing that needs no player: the ability in progress, the check timing, or the next step."""
    if s.depth:
        resume(s, pool)
    elif s.untidy:
        run_rule_processes(s, pool)
        s.stale = True
    elif s.pending_count:
        offer_pending(s)
    else:
        _go_to_next_step(s)
        _perform_step(s, pool)
        s.stale |= s.prompt == Prompt.NONE


@inner
def play_on(s: Record, pool: Record, action: int) -> None:
    """Answer the open decision, if any, with `action`; then play up to one with a real choice."""
    while s.status == Status.ONGOING:
        if s.prompt == Prompt.NONE:
            proceed(s, pool)
        else:
            answer(s, pool, action)
        if s.prompt != Prompt.NONE:
            if s.action_count > 1:
                break
            action = s.actions[0] + 0
        s.automatic_steps += 1
    update_constants(s, pool)
    if s.status != Status.ONGOING:
        s.action_count = 0
