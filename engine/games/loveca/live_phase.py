"""The live phase (8.x): setting Lives, the performance and the judgement."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import COLOURS, Event, Expiry, Prompt, Stat, Zone
from penlight.engine.cards.printed import Colour
from penlight.engine.games.loveca.abilities import announce, begin_replacement, raise_event
from penlight.engine.games.loveca.actions import ask, offer_cards
from penlight.engine.games.loveca.knowledge import see_all_turned_up, watch_set
from penlight.engine.games.loveca.modifiers import blade_heart_of, drop_modifiers, stat_of, total_of
from penlight.engine.games.loveca.quantities import NO_SCORE, total_score
from penlight.engine.games.loveca.state import PLAYER_SLOT, SET_LIMIT, WINNING_LIVES, card_of, in_play
from penlight.engine.games.loveca.zones import allowed_to_succeed, deal, discard, move_cards, relabel
from penlight.engine.jit import Array, Record, count, inner

HAVE, NEED = 0, 1  # Rows of the state's scratch space.


@inner
def set_lives(s: Record, cards: int) -> None:
    if cards:
        player = s.players[s.current]
        relabel(player, cards, Zone.FACE_DOWN)
        watch_set(player.known_to[1 - s.current])
        deal(s, s.current, count(cards), Zone.HAND)
    if s.players[s.current].zones[Zone.MODIFIED] & s.players[s.current].zones[Zone.PLAYER]:
        drop_modifiers(s.players[s.current], 0, 1 << Expiry.SET_PHASE)


@inner
def set_limit(pool: Record, player: Record) -> int:
    return SET_LIMIT + stat_of(pool, player, PLAYER_SLOT, Stat.SET_LIMIT)


@inner
def start_live(s: Record, pool: Record) -> None:
    player = s.players[s.current]
    raise_event(s, pool, Event.LIVE_START, s.current, in_play(player), 0)
    announce(s, pool, Event.ANY_LIVE_START, s.current, player.zones[Zone.PLAYER])


@inner
def turn_up(s: Record, pool: Record) -> None:
    """Turn the set cards face up. Only Lives stay, and none for a player who cannot live (8.3.4)."""
    player = s.players[s.current]
    if player.zones[Zone.FACE_DOWN]:
        move_cards(s, pool, s.current, player.zones[Zone.FACE_DOWN], Zone.LIVE, 0)
        see_all_turned_up(player, player.known_to[1 - s.current])
    staying = 0 if stat_of(pool, player, PLAYER_SLOT, Stat.CANNOT_LIVE) else player.zones[Zone.LIVES]
    discard(s, pool, s.current, player.zones[Zone.LIVE] & ~staying)


@inner
def active_blades(pool: Record, player: Record) -> int:
    return total_of(pool, player, player.zones[Zone.STAGE] & ~player.zones[Zone.WAITED], Stat.BLADES)


@inner
def yell_count(pool: Record, player: Record) -> int:
    return max(0, active_blades(pool, player) + stat_of(pool, player, PLAYER_SLOT, Stat.YELL_COUNT))


@inner
def yell(s: Record, pool: Record, amount: int) -> None:
    """Reveal cards, then draw for each draw icon (8.3.10 to 8.3.12)."""
    player = s.players[s.current]
    cards = deal(s, s.current, amount, Zone.YELL)
    if cards:  # Q113
        deal(s, s.current, total_of(pool, player, cards, Stat.DRAW_ICONS), Zone.HAND)
        raise_event(s, pool, Event.YELL, s.current, in_play(player), 0)


@inner
def sum_hearts(pool: Record, player: Record, cards: int, stat: int, hearts: Array) -> None:
    """Total the hearts, or the required hearts, of `cards` by colour."""
    for colour in range(COLOURS):
        hearts[colour] = 0
    while cards:
        slot, cards = pop(cards)
        if has(player.zones[Zone.MODIFIED], slot):
            for colour in range(COLOURS):
                hearts[colour] += stat_of(pool, player, slot, stat + colour)
        else:
            printed = card_of(pool, player, slot).stats
            for colour in range(COLOURS):
                hearts[colour] += printed[stat + colour]


@inner
def surplus(have: Array, need: Array) -> int:
    """Return the hearts left over once every requirement is met, or -1 if they cannot be (8.3.15)."""
    missing = spare = 0
    for colour in range(COLOURS):
        spare += have[colour] - need[colour]
        if colour != Colour.COLOURLESS:
            missing += max(0, need[colour] - have[colour])
    return spare if missing <= have[Colour.ALL] and spare >= 0 else -1


@inner
def gather_hearts(pool: Record, player: Record, have: Array) -> None:
    """Total the hearts of all members, waited too, and the blade hearts of the yell (8.3.14)."""
    sum_hearts(pool, player, player.zones[Zone.STAGE], Stat.HEARTS, have)
    cards = player.zones[Zone.YELL]
    while cards:
        slot, cards = pop(cards)
        have[blade_heart_of(pool, player, slot)] += 1
    have[Colour.COLOURLESS] = 0  # That counted the cards with no blade heart.


@inner
def _record_surplus(player: Record, have: Array, need: Array, spare: int) -> None:
    """A colour has as many surplus hearts as the check could have done without (Q174)."""
    unused_all = have[Colour.ALL] + 0
    for colour in range(Colour.PINK, Colour.ALL):
        unused_all -= max(0, need[colour] - have[colour])
    for colour in range(Colour.PINK, Colour.ALL):
        player.surplus_hearts[colour] = min(
            spare, have[colour], max(0, have[colour] - need[colour]) + unused_all
        )
    player.surplus_hearts[Colour.COLOURLESS] = spare


@inner
def lose_surplus(player: Record) -> None:
    for colour in range(COLOURS):
        player.surplus_hearts[colour] = 0


@inner
def check_hearts(s: Record, pool: Record) -> None:
    player = s.players[s.current]
    gather_hearts(pool, player, s.scratch[HAVE])
    sum_hearts(pool, player, player.zones[Zone.LIVE], Stat.NEED, s.scratch[NEED])
    spare = surplus(s.scratch[HAVE], s.scratch[NEED])
    player.succeeded, player.failed = spare >= 0, spare < 0
    if player.failed:  # 8.3.16: one failed Live discards them all.
        discard(s, pool, s.current, player.zones[Zone.LIVE])
    else:
        _record_surplus(player, s.scratch[HAVE], s.scratch[NEED], spare)


@inner
def announce_successes(s: Record, pool: Record) -> None:
    for owner in range(2):
        player = s.players[owner]
        if player.zones[Zone.LIVE]:
            player.score_icons = total_of(pool, player, player.zones[Zone.YELL], Stat.SCORE_ICONS)  # Q231
            raise_event(s, pool, Event.LIVE_SUCCESS, owner, in_play(player) | player.zones[Zone.YELL], 0)
            announce(s, pool, Event.ANY_LIVE_SUCCESS, owner, player.zones[Zone.PLAYER])


@inner
def judge(s: Record, pool: Record) -> None:
    """Decide who may move a Live to the success zone (8.4.6, 8.4.7)."""
    totals = (total_score(pool, s.players[0]), total_score(pool, s.players[1]))
    for owner in range(2):
        player = s.players[owner]
        at_match_point = count(player.zones[Zone.SUCCESS]) >= WINNING_LIVES - 1
        needs_lead = at_match_point or stat_of(pool, player, PLAYER_SLOT, Stat.NO_SUCCESS_ON_TIE) > 0
        wins = totals[owner] > totals[1 - owner] or (totals[0] == totals[1] != NO_SCORE and not needs_lead)
        player.won = allowed_to_succeed(pool, player, player.zones[Zone.LIVE]) if wins else 0


@inner
def offer_won_lives(s: Record) -> None:
    if s.players[s.current].won:
        ask(s, s.current, Prompt.WON_LIVE)
        offer_cards(s, s.current, s.players[s.current].won)


@inner
def choose_won_live(s: Record, pool: Record, slot: int) -> None:
    """The move waits for the other player's choice, unless a replacement effect makes it now."""
    player = s.players[s.current]
    player.won = player.zones[Zone.PLAYER] if begin_replacement(s, pool, s.current, slot) else 1 << slot


@inner
def clean_up(s: Record, pool: Record) -> None:
    for turn in range(2):
        owner = s.leader ^ turn
        player = s.players[owner]
        if player.won & player.zones[Zone.LIVE]:
            relabel(player, player.won, Zone.SUCCESS)
            s.untidy = True
        discard(s, pool, owner, player.zones[Zone.LIVE] | player.zones[Zone.YELL])
