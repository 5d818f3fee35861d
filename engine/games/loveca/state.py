"""The record that holds one game.

A player's 60 cards keep their *slots*, 0 to 59, all game, with copies side by side. A set of cards is a
bit mask of slots, and a *place* is a position in the deck, counted from the bottom.
"""

from enum import IntEnum

from penlight.engine.bits import below
from penlight.engine.cards.bytecode import (
    AREAS,
    COLOURS,
    CONSTANT_LAYERS,
    DECK_SIZE,
    NUMBER_REGISTERS,
    SET_REGISTERS,
    Energy,
    Zone,
)
from penlight.engine.games.contract import Status
from penlight.engine.jit import Record, highest, inner, lowest, record

ENERGY_CARDS = 12
WINNING_LIVES = 3
SET_LIMIT = 3
EMPTY = -1
PLAYER_SLOT = DECK_SIZE
SLOTS = 64
ZONES = Zone.WAITED.value
FIRST_HISTORY = Zone.DEBUTED.value
ZONE_SETS = len(Zone)
ZONES_AND_MARKS = Zone.MEMBERS.value

TURN_CAP = 200
MAIN_ACTION_CAP = 64
EFFECT_CAP = 20_000
"""Effects in one turn. Only a loop that nobody can stop gets this far, and it is a draw (12.1.1.3)."""

MAX_ACTIONS = 384
MAX_MODIFIERS = 64
MAX_PENDING = 64
MAX_NESTING = 4
MAX_CLUES = 6


class Step(IntEnum):
    """The steps of a game. A check timing follows each."""

    TURN_ORDER = 0
    OPENING_HANDS = 1
    MULLIGAN = 2
    OPENING_ENERGY = 3
    NEW_TURN = 4
    ACTIVE = 5
    ENERGY = 6
    DRAW = 7
    MAIN = 8
    SET_LIVES = 9
    TURN_UP = 10
    LIVE_START = 11
    YELL = 12
    HEART_CHECK = 13
    LIVE_SUCCESS = 14
    JUDGE = 15
    CHOOSE_WON = 16
    CLEAN_UP = 17
    END_OF_TURN = 18


MODIFIER = record(amount="i2", slot="i1", stat="i1", sets="?", expiry="i1")
CLUE = record(
    cards="i8",  # These cards, copies not told apart,
    places="i8",  # lie somewhere in these places of the deck,
    held="i1",  # but for at most this many that have reached the hand,
    surely_held="i1",  # and at least this many.
    early="i1",  # At most this many were there in time to be set face down.
)
KNOWLEDGE = record(
    pinned="i8",  # Places whose card is known.
    in_hand="i8",  # Cards known to be in the hand,
    maybe_set="i8",  # and those known to be in the hand or face down.
    late="i4",  # At least this many cards of the hand arrived after the Lives were set.
    clue_count="i4",
    clues=(CLUE, MAX_CLUES),
)
PLAYER = record(
    zones=("i8", ZONE_SETS),
    first_copies="i8",
    constant_in_play="i8",  # Cards by the abilities they have, so that most are never looked at.
    constant_in_hand="i8",
    activated_in_play="i8",
    activated_elsewhere="i8",
    by_layer=("i8", CONSTANT_LAYERS),
    refuses_baton="i8",
    watchers="i8",
    gained="i8",  # Cards that have gained an ability.
    shown="i8",  # Cards whose identity both players have seen during this ability.
    won="i8",  # The Lives that could, and then the one that will, go to the success zone.
    movers=("i8", AREAS),  # The player's cards whose effects have moved each area's member this turn.
    by_blade_heart=("i8", COLOURS),
    energy=("i1", len(Energy)),
    members=("i1", AREAS),
    deck_count="i1",
    modifier_count="i1",
    score_icons="i1",
    refreshed="?",
    succeeded="?",
    failed="?",  # This turn's Live,
    failed_before="?",  # and last turn's.
    debuts="i1",
    surplus_hearts=("i2", COLOURS),  # By colour, and under colourless, in all.
    cards=("i2", SLOTS),  # Each slot's card in the pool.
    deck=("i1", SLOTS),
    last_area=("i1", SLOTS),  # Where a card is on the stage, or last was (9.11).
    last_cost=("i1", SLOTS),
    known_to=(KNOWLEDGE, 2),  # What each player knows of this player's hidden cards.
    modifiers=(MODIFIER, MAX_MODIFIERS),
)
TRIGGER = record(  # One use of an ability.
    event_cards="i8",
    ability="i2",
    master="i1",
    source="i1",
    ordinal="i1",  # The ability's place on its card.
    event="i1",
    event_owner="i1",
    source_is_new="?",  # It has left and come back since, as another object (4.1.4).
)
FRAME = record(
    sets=("i8", (SET_REGISTERS, 2)),
    numbers=("i4", NUMBER_REGISTERS),
    pc="i4",
    ability="i2",
    master="i1",
    actor="i1",
    source="i1",
    ordinal="i1",
    event="i1",
    chosen="i1",
    source_is_new="?",
    area="i1",  # Where the source was when the ability was played (Q255); AREAS off the stage.
)
STATE = record(
    rng="i8",
    picked=("i8", 2),  # The cards chosen so far in the decision at hand.
    automatic_steps="i4",
    effects="i4",
    watched="i4",  # The announced events that either deck has a use for.
    turn="i2",
    action_count="i2",
    status="i1",
    to_act="i1",
    prompt="i1",
    about="i1",  # The card that the question is about, as a reference.
    origin="i1",  # Of the event being announced.
    step="i1",
    first="i1",  # The first player of turn 1,
    leader="i1",  # and of this turn.
    current="i1",  # Whose phase it is.
    main_actions="i1",
    passed="?",
    stale="?",  # Constant abilities need recomputing.
    constants_applied="?",
    untidy="?",  # A rule process may be due.
    depth="i1",
    pending_count="i1",
    players=(PLAYER, 2),
    candidate=TRIGGER,  # The ability being looked at or begun.
    scratch_frame=FRAME,
    scratch=("i2", (3, SLOTS)),
    order=("i1", 2 * SLOTS),  # References to the picked cards, in the order of picking.
    frames=(FRAME, MAX_NESTING),
    actions=("u2", MAX_ACTIONS),
    pending=(TRIGGER, MAX_PENDING),
)


@inner
def reference(owner: int, slot: int) -> int:
    """Name one card of either player by one number."""
    return owner * SLOTS + slot


@inner
def dereference(card: int) -> tuple[int, int]:
    """Return a reference's owner and slot."""
    return card // SLOTS, card % SLOTS


@inner
def card_of(pool: Record, player: Record, slot: int) -> Record:
    return pool.cards[player.cards[slot]]


@inner
def first_copy(player: Record, slot: int) -> int:
    return highest(player.first_copies & below(slot + 1))


@inner
def copies(player: Record, slot: int) -> int:
    """Return all copies of a card, itself included."""
    return below(lowest(player.first_copies & ~below(slot + 1))) & ~below(first_copy(player, slot))


@inner
def in_play(player: Record) -> int:
    return player.zones[Zone.STAGE] | player.zones[Zone.LIVE]


@inner
def active_player(s: Record) -> int:
    """Return who goes first when both players have something to do (7.2)."""
    return s.leader if s.step == Step.SET_LIVES or s.step >= Step.LIVE_SUCCESS else s.current


@inner
def has_room(s: Record, used: int, capacity: int) -> bool:
    """Check a fixed-size list before it grows. A game that outgrows one stops; nothing is dropped."""
    if used >= capacity:
        s.status = Status.OVERFLOWED
    return used < capacity
