"""When abilities work: the conditions of playing one, triggers (9.7) and replacements (9.10)."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import (
    ALL_AREAS,
    AREAS,
    EVENT_CARDS,
    FIRST_ANNOUNCED,
    NO_GUARD,
    Event,
    Op,
    Stat,
    Zone,
)
from penlight.engine.games.loveca.modifiers import (
    ability_count,
    ability_index,
    stat_of,
)
from penlight.engine.games.loveca.queries import run_queries
from penlight.engine.games.loveca.state import MAX_NESTING, MAX_PENDING, card_of, has_room
from penlight.engine.jit import Record, clear_record, copy_record, inner


@inner
def consider(s: Record, pool: Record, master: int, source: int, ordinal: int, event: int) -> Record:
    """Describe a use of a card's nth ability. The record returned holds until the next call."""
    use = s.candidate
    use.master, use.source, use.ordinal, use.event = master, source, ordinal, event
    use.ability = ability_index(pool, s.players[master], source, ordinal)
    use.event_owner, use.event_cards, use.source_is_new = master, 0, False
    return use


@inner
def open_frame(frame: Record, use: Record, pc: int) -> None:
    clear_record(frame)
    frame.master = frame.actor = use.master
    frame.source, frame.source_is_new, frame.pc = use.source, use.source_is_new, pc
    frame.ability, frame.ordinal, frame.event = use.ability, use.ordinal, use.event
    frame.sets[EVENT_CARDS, use.event_owner] = use.event_cards


@inner
def can_be_played(pool: Record, player: Record, use: Record) -> bool:
    """Test that an ability is not negated (9.3.2), and has a use left this turn (11.2)."""
    if not has(player.zones[Zone.MODIFIED], use.source):
        return True
    if use.event < FIRST_ANNOUNCED and stat_of(pool, player, use.source, Stat.NEGATED + use.event):
        return False
    limit = pool.abilities[use.ability].limit
    return limit == 0 or stat_of(pool, player, use.source, Stat.USES + use.ordinal) < limit


@inner
def functions(s: Record, pool: Record, use: Record) -> bool:
    """Test whether an ability answers to its event here and now (9.3.4, 11.7)."""
    player, ability = s.players[use.master], pool.abilities[use.ability]
    if not (has(ability.events, use.event) and has(player.zones[ability.zone], use.source)):
        return False
    if ability.areas != ALL_AREAS and not has(ability.areas, player.last_area[use.source]):
        return False
    if not can_be_played(pool, player, use):
        return False
    if ability.guard == NO_GUARD:
        return True
    open_frame(s.scratch_frame, use, ability.guard)
    return run_queries(s, pool, s.scratch_frame).op == Op.END


@inner
def _trigger(
    s: Record, pool: Record, event: int, master: int, listeners: int, owner: int, cards: int
) -> None:
    player = s.players[master]
    while listeners:
        slot, listeners = pop(listeners)
        if not (has(card_of(pool, player, slot).events, event) or has(player.gained, slot)):
            continue
        for ordinal in range(ability_count(pool, player, slot)):
            use = consider(s, pool, master, slot, ordinal, event)
            use.event_owner, use.event_cards = owner, cards
            if functions(s, pool, use) and has_room(s, s.pending_count, MAX_PENDING):
                copy_record(s.pending[s.pending_count], use)
                s.pending_count += 1


@inner
def raise_event(s: Record, pool: Record, event: int, owner: int, subjects: int, partners: int) -> None:
    """Make pending the abilities that `event` triggers on the cards that it happens to."""
    _trigger(s, pool, event, owner, subjects, owner, partners)


@inner
def announce(s: Record, pool: Record, event: int, owner: int, cards: int) -> None:
    """Tell all cards of both players that `event` has happened to some of `owner`'s."""
    if cards and has(s.watched, event):
        for master in range(2):
            _trigger(
                s, pool, event, master, s.players[master].watchers | s.players[master].gained, owner, cards
            )


@inner
def begin_ability(s: Record, pool: Record, use: Record) -> None:
    if s.depth == 0:
        s.players[0].shown = s.players[1].shown = 0
    if has_room(s, s.depth, MAX_NESTING):
        player, frame = s.players[use.master], s.frames[s.depth]
        open_frame(frame, use, pool.abilities[use.ability].body)
        frame.area = player.last_area[use.source] if has(player.zones[Zone.STAGE], use.source) else AREAS
        player.shown |= 1 << use.source
        s.players[use.event_owner].shown |= use.event_cards
        s.depth += 1


@inner
def begin_replacement(s: Record, pool: Record, owner: int, slot: int) -> bool:
    """If an ability of the card takes over its move to the success zone, begin it. It applies once (9.10)."""
    card = card_of(pool, s.players[owner], slot)
    if not has(card.events, Event.WOULD_SUCCEED) or (
        s.depth and s.frames[s.depth - 1].event == Event.WOULD_SUCCEED
    ):
        return False
    ordinal = 0
    while not has(pool.abilities[card.first_ability + ordinal].events, Event.WOULD_SUCCEED):
        ordinal += 1
    begin_ability(s, pool, consider(s, pool, owner, slot, ordinal, Event.WOULD_SUCCEED))
    return True
