"""The instruction set, and the tables that the compiler hands to the engine.

An ability runs on a small register machine. A *set* register holds cards of both players; a *number*
register holds an integer. Queries only compute, so constant abilities and the checks of a cost can run
them at any time. Effects change the game, and two of them, PICK and ASK, wait for a player.

Values of these enums reach compiled files and network features: add new ones at the end.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from penlight.engine.cards.printed import Colour
from penlight.engine.jit import record

DECK_SIZE = 60
AREAS = 3
SET_REGISTERS = 12
NUMBER_REGISTERS = 12
EVENT_CARDS = 0
"""The set register that starts out holding the other cards of the event, such as baton partners."""
REGISTER = 1 << 20
"""A number operand of REGISTER + n reads register n; a smaller one is its own value."""
MAX_ABILITIES_PER_CARD = 4
MAX_GAINED_ABILITIES = 8
NAMES_PER_CARD = 3
MAX_NUMBER_OPTION = 30
"""A freely chosen number is offered up to this, which is above every printed cost."""


class Zone(IntEnum):
    """The sets of cards that each player has. A card is in exactly one zone, and may bear marks."""

    DECK = 0
    HAND = 1
    STAGE = 2
    FACE_DOWN = 3
    LIVE = 4
    SUCCESS = 5
    WAITING_ROOM = 6
    YELL = 7
    RESOLUTION = 8
    UNDER_MEMBER = 9
    # Marks, lost when the card changes zone (4.1.4).
    WAITED = 10
    ENTERED = 11
    MOVED = 12
    BATON_TOUCHED = 13
    OUTGOING = 14
    MODIFIED = 15
    CAME_FROM_HAND = 16
    CAME_FROM_WAITING_ROOM = 17
    # Fixed for the game.
    MEMBERS = 18
    LIVES = 19
    PLAYER = 20  # Not a card: the target of effects on the player.
    # This turn's history, which a card keeps wherever it goes.
    DEBUTED = 21
    DISCARDED_FROM_LIVE_ZONE = 22
    ACTIVATED_ENERGY = 23  # Its effect did so.
    ACTIVATED_MEMBERS = 24


class Area(IntEnum):
    LEFT = 0
    CENTRE = 1
    RIGHT = 2


ALL_AREAS = 0b111
FORMATIONS = ((0, 1, 2), (1, 0, 2), (0, 2, 1), (2, 1, 0), (1, 2, 0), (2, 0, 1))
"""Each way to rearrange a stage: where the members on the left, in the centre and on the right go."""


class Who(IntEnum):
    MASTER = 0
    OPPONENT = 1
    BOTH = 2
    ACTOR = 3  # Whoever carries out the instruction: the master, unless ACT_AS says otherwise.
    ACTIVE_PLAYER = 4
    OTHER_PLAYER = 5
    CHOSEN = 6
    EITHER = 7  # Only in a parse: a condition has to hold for one player or the other.


class Stat(IntEnum):
    """The numbers of a card or a player, all of which modifiers can change."""

    HEARTS = 0  # + Colour
    NEED = 8  # + Colour
    BLADES = 16
    COST = 17
    SCORE = 18
    BLADE_HEART = 19  # A Colour, or 0.
    DRAW_ICONS = 20
    SCORE_ICONS = 21
    TOTAL_SCORE = 22
    ENERGY_UNDER = 23
    PLAY_COST = 24  # What is added to the cost of playing it.
    LAST_COST = 25  # Its cost on the stage, now or when it left (9.11).
    YELL_COUNT = 26
    SET_LIMIT = 27
    NO_BATON_TOUCH = 28
    DOUBLE_BATON_TOUCH = 29
    NO_SUCCESS_ZONE = 30
    CANNOT_LIVE = 31
    RECOLOUR_YELL = 32  # The set of old colours * COLOURS + the new colour.
    GAINED_ABILITY = 33  # An index into the pool's abilities.
    STAYS_WAITED = 34
    NO_ACTIVATION = 35
    NO_SUCCESS_ON_TIE = 36
    BATON_TOUCH_TAG = 37  # 1 + the tag of the cards that may baton touch with it all the same.
    USES = 44  # + the ability's place on its card
    NEGATED = 56  # + Event


COLOURS = 8
STATS = 64
SIGNED_STATS = sum(
    1 << stat for stat in (Stat.SCORE, Stat.TOTAL_SCORE, Stat.PLAY_COST, Stat.YELL_COUNT, Stat.SET_LIMIT)
)
"""The others stop at 0."""


class Layer(IntEnum):
    CURRENT = 0
    ORIGINAL = 1  # After effects that set it, before those that add (9.9.1).
    GAINED = 2  # The difference.


class Expiry(IntEnum):
    TURN = 0  # "Until the end of the live" is the same moment (8.4.11).
    OBJECT = 1
    CONSTANT = 2  # Recomputed whenever anything changes.
    SET_PHASE = 3  # The end of its player's next Live card set phase.
    ACTIVE_PHASE = 4  # Likewise.


class Energy(IntEnum):
    """Where energy cards are, apart from those under a member."""

    DECK = 0
    ACTIVE = 1
    WAITED = 2
    STRAY = 3  # Left behind by a member, until the next check timing (4.5.5).


class Quantity(IntEnum):
    ENERGY = 0
    ACTIVE_ENERGY = 1
    TOTAL_SCORE = 2
    TURN = 3
    REFRESHED = 4
    IN_LIVE_PHASE = 5
    SURPLUS_HEARTS = 6  # Of one colour, or with colourless, of all.
    # Sets of options for ASK.
    ENERGY_STATES = 7
    UNLOCKED_AREAS = 8
    EMPTY_AREAS = 9
    FORMATIONS = 10
    WAITED_ENERGY = 11
    IN_MAIN_PHASE = 12
    DEBUTS = 13  # This turn.
    FAILED_LAST_TURN = 14
    CAUSED_IT = 15  # An effect of this player's is resolving.
    ENERGY_DECK = 16
    EVENT = 17  # The one that triggered this ability.
    ORIGIN = 18  # The zone, or on the stage the area, that the cards of an event came from.
    SUCCEEDED = 19  # In this turn's Live.


class Trait(IntEnum):
    NAME = 0
    GROUP = 1
    UNIT = 2
    COST = 3
    NAME_PART = 4  # For sharing only: the name contains the other card's name.
    OTHER_GROUP = 5  # For sharing only: the card has a group that none of the others has.


class Compare(IntEnum):
    """The set of orderings that pass, so that `7 - test` is its negation."""

    LESS = 1
    EQUAL = 2
    AT_MOST = 3
    MORE = 4
    DIFFERENT = 5
    AT_LEAST = 6
    ALWAYS = 7


class Calc(IntEnum):
    PLUS = 0
    MINUS = 1
    TIMES = 2
    DIVIDED_BY = 3
    MIN = 4
    AND = 5
    COUNT_OF_AND = 6
    MAX = 7
    RANGE = 8  # The set of the numbers from left to right.
    FACING = 9  # The areas that face the set of areas on the left (4.5.7).


class Event(IntEnum):
    """When an ability works."""

    CONSTANT = 0
    ACTIVATED = 1
    DEBUT = 2
    LIVE_START = 3
    LIVE_SUCCESS = 4
    LEFT_STAGE = 5
    MOVED = 6
    YELL = 7
    # These are announced to both players, with the cards concerned; each ability's guard picks its own.
    ANY_DEBUT = 8
    ANY_WAITED = 9
    ANY_DISCARDED = 10
    ANY_RECOVERED = 11
    ANY_PLACED_FACE_UP = 12
    ANY_ENERGY_PLACED = 13
    ANY_LIVE_START = 14
    ANY_LIVE_START_RESOLVED = 15
    ANY_LIVE_SUCCESS_RESOLVED = 16
    ANY_LIVE_SUCCESS = 17
    ANY_MOVED = 18
    # A replacement (9.10): the ability runs in place of this card's going to the success zone.
    WOULD_SUCCEED = 19


FIRST_ANNOUNCED = Event.ANY_DEBUT.value


class DeckEnd(IntEnum):
    TOP = 0
    BOTTOM = 1
    BOTTOM_SHUFFLED = 2


class Prompt(IntEnum):
    """What a player is being asked."""

    NONE = 0
    TURN_ORDER = 1
    MULLIGAN = 2
    MAIN = 3
    SET_LIVE = 4
    WON_LIVE = 5
    NEXT_ABILITY = 6
    # Cards, by what will happen to them.
    SELECT = 7
    TO_HAND = 8
    DISCARD = 9
    TO_DECK_TOP = 10
    TO_DECK_BOTTOM = 11
    TO_SUCCESS = 12
    DEBUT = 13
    REVEAL = 14
    WAIT = 15
    ACTIVATE = 16
    BOOST = 17
    REPOSITION = 18
    # Options.
    CONFIRM = 19
    DEBUT_AREA = 20
    NEW_AREA = 21
    FORMATION = 22
    COLOUR = 23
    MODE = 24  # An option is the set of modes taken.
    ENERGY_STATE = 25
    NUMBER = 26
    PLAYER = 27  # 0 is the master, 1 the opponent.
    ABILITY = 28
    TO_LIVE_ZONE = 29  # Cards.
    NEGATE = 30  # Cards.
    TUCK = 31  # Cards.


class PickRule(IntEnum):
    FREE = 0
    OR_NONE = 1  # The player may refuse before the first card.
    IN_ORDER = 2  # Each pick matters, even when every candidate will be taken.


class Op(IntEnum):
    END = 0
    FAIL = 1  # A guard does not hold, or a cost is refused.
    JUMP_IF = 2
    ACT_AS = 3
    NAME_PLAYER = 4
    # Queries that give a set.
    ZONE = 8
    THIS = 9
    PICKED = 10
    COPY = 11
    UNION = 12
    KEEP = 13
    DROP = 14
    KEEP_ZONE = 15
    KEEP_AREAS = 16
    KEEP_FIRST = 17
    KEEP_TAG = 18
    KEEP_NAME = 19
    KEEP_STAT = 20
    KEEP_SHARING = 21
    KEEP_ABILITY = 22
    KEEP_NEW = 23
    KEEP_ALIKE = 24
    UNDER = 25
    MOVERS = 26
    # Queries that give a number.
    COUNT = 40
    COUNT_DIFFERENT = 41
    TOTAL = 42
    MOST = 43
    LEAST = 44
    COLOURS = 45
    GROUPS = 46
    AREAS = 47
    LAST_AREAS = 48
    ABILITIES = 49
    READ = 50
    CALC = 51
    # Effects.
    ADD = 64
    SET = 65
    GRANT = 66
    REPEAT = 67
    PICK = 68
    ASK = 69
    DEAL = 70
    LOOK = 71
    REVEAL = 72
    MOVE = 73
    TO_DECK = 74
    ORIENT = 75
    DEBUT = 76
    REPOSITION = 77
    REARRANGE = 78
    MOVE_ENERGY = 79
    TUCK_ENERGY = 80
    UNTUCK_ENERGY = 81
    SPEND_USE = 82
    PICK_BLIND = 83
    INVOKE = 84
    YELL = 85
    LOSE_SURPLUS = 86
    TUCK = 87
    COPY_ABILITIES = 88


FIRST_QUERY = Op.JUMP_IF.value
FIRST_NUMBER_QUERY = Op.COUNT.value
FIRST_EFFECT = Op.ADD.value


class Operand(IntEnum):
    SET = 0
    RESULT = 1  # A number register to write.
    NUMBER = 2
    LABEL = 3
    PLAIN = 4
    TAG = 5
    NAME = 6
    ABILITY = 7


_SET, _RESULT, _NUMBER, _LABEL, _PLAIN, _TAG, _NAME, _ABILITY = Operand
_MEASURE: dict[str, Any] = {"stat": Stat, "span": _PLAIN, "layer": Layer}

OPERANDS: dict[Op, dict[str, Operand | type[IntEnum]]] = {
    Op.END: {},
    Op.FAIL: {},
    Op.JUMP_IF: {"left": _NUMBER, "test": Compare, "right": _NUMBER, "to": _LABEL},
    Op.ZONE: {"into": _SET, "of": Who, "zone": Zone},
    Op.THIS: {"into": _SET},
    Op.PICKED: {"into": _SET},
    Op.COPY: {"into": _SET, "cards": _SET},
    Op.UNION: {"into": _SET, "cards": _SET},
    Op.KEEP: {"in": _SET, "cards": _SET},
    Op.DROP: {"from": _SET, "cards": _SET},
    Op.KEEP_ZONE: {"in": _SET, "of": Who, "zone": Zone},
    Op.KEEP_AREAS: {"in": _SET, "areas": _NUMBER},
    Op.KEEP_TAG: {"in": _SET, "tag": _TAG},
    Op.KEEP_NAME: {"in": _SET, "name": _NAME, "exactly": _PLAIN},
    Op.KEEP_STAT: {"in": _SET, **_MEASURE, "test": Compare, "value": _NUMBER},
    Op.KEEP_SHARING: {"in": _SET, "trait": Trait, "with": _SET},
    Op.KEEP_FIRST: {"in": _SET},
    Op.KEEP_ABILITY: {"in": _SET, "events": _PLAIN},
    Op.KEEP_NEW: {"in": _SET, "trait": Trait, "within": _TAG, "beside": _SET},
    Op.KEEP_ALIKE: {"in": _SET, "trait": Trait, "within": _TAG, "least": _PLAIN},
    Op.COUNT: {"into": _RESULT, "cards": _SET},
    Op.COUNT_DIFFERENT: {"into": _RESULT, "cards": _SET, "trait": Trait, "within": _TAG},
    Op.TOTAL: {"into": _RESULT, "cards": _SET, **_MEASURE},
    Op.MOST: {"into": _RESULT, "cards": _SET, **_MEASURE},
    Op.LEAST: {"into": _RESULT, "cards": _SET, **_MEASURE},
    Op.GROUPS: {"into": _RESULT, "cards": _SET},
    Op.LAST_AREAS: {"into": _RESULT, "cards": _SET},
    Op.ABILITIES: {"into": _RESULT, "card": _SET, "event": Event},
    Op.COLOURS: {"into": _RESULT, "cards": _SET, "stat": Stat},
    Op.AREAS: {"into": _RESULT, "cards": _SET},
    Op.READ: {"into": _RESULT, "of": Who, "quantity": Quantity, "colour": Colour},
    Op.CALC: {"into": _RESULT, "left": _NUMBER, "calc": Calc, "right": _NUMBER},
    Op.ACT_AS: {"who": Who},
    Op.NAME_PLAYER: {"answer": _NUMBER},
    Op.ADD: {"to": _SET, "stat": Stat, "offset": _NUMBER, "amount": _NUMBER, "until": Expiry},
    Op.SET: {"of": _SET, "stat": Stat, "offset": _NUMBER, "value": _NUMBER, "until": Expiry},
    Op.REPEAT: {"from": _LABEL},
    Op.PICK: {
        "into": _SET,
        "among": _SET,
        "least": _NUMBER,
        "most": _NUMBER,
        "prompt": Prompt,
        "rules": _PLAIN,
        "again": _LABEL,
    },
    Op.ASK: {"into": _RESULT, "options": _NUMBER, "prompt": Prompt, "about": _SET},
    Op.DEAL: {"into": _SET, "of": Who, "count": _NUMBER, "to": Zone},
    Op.LOOK: {"into": _SET, "of": Who, "count": _NUMBER},
    Op.REVEAL: {"cards": _SET},
    Op.MOVE: {"cards": _SET, "to": Zone},
    Op.TO_DECK: {"cards": _SET, "end": DeckEnd, "under": _PLAIN},
    Op.ORIENT: {"cards": _SET, "waited": _PLAIN},
    Op.DEBUT: {"card": _SET, "area": _NUMBER, "waited": _PLAIN},
    Op.REPOSITION: {"card": _SET, "area": _NUMBER},
    Op.REARRANGE: {"of": Who, "formation": _NUMBER},
    Op.MOVE_ENERGY: {"of": Who, "from": Energy, "to": Energy, "count": _NUMBER},
    Op.TUCK_ENERGY: {"under": _SET, "from": _NUMBER},
    Op.UNTUCK_ENERGY: {"under": _SET, "count": _NUMBER},
    Op.SPEND_USE: {},
    Op.GRANT: {"to": _SET, "ability": _ABILITY, "until": Expiry},
    Op.PICK_BLIND: {"into": _SET, "among": _SET, "count": _NUMBER},
    Op.INVOKE: {"card": _SET, "ability": _NUMBER, "event": Event},
    Op.YELL: {"again": _PLAIN, "count": _NUMBER},
    Op.UNDER: {"into": _SET, "members": _SET},
    Op.MOVERS: {"into": _SET, "members": _SET},
    Op.TUCK: {"cards": _SET, "under": _SET},
    Op.COPY_ABILITIES: {"to": _SET, "from": _SET, "until": Expiry, "event": Event},
    Op.LOSE_SURPLUS: {"of": Who},
}
"""Each instruction's operands in order. The assembler, the verifier and the disassembler all read this."""


class Does(IntEnum):
    """What an ability costs and gives, in outline, for rules of thumb and network features."""

    COSTS_ENERGY = 0
    COSTS_CARDS = 1
    WAITS_OWN = 2
    LEAVES_STAGE = 3
    GAINS_CARDS = 4
    GAINS_LIVE = 5
    GAINS_ENERGY = 6
    BOOSTS_LIVE = 7
    DEBUTS = 8


NO_GUARD = 0
NO_TAG = -1
MAX_TAGS = 63
NAME_PARTS = 8
CONSTANT_LAYERS = 5

MAX_OPERANDS = 7
INSTRUCTION = record(op="i4", a="i4", b="i4", c="i4", d="i4", e="i4", f="i4", g="i4")
ABILITY = record(
    guard="i4",  # Queries that reach END if it can be played or triggers, and FAIL if not.
    body="i4",
    does="i4",
    events="i4",
    zone="i1",  # Where the card has to be (9.3.4).
    areas="i1",
    limit="i1",  # Uses per turn, or 0 for no limit.
    layer="i1",  # The order in which constants apply (9.9.1.6).
)
CARD = record(
    stats=("i1", STATS),
    groups="i8",
    units="i8",
    names=("i2", NAMES_PER_CARD),  # 0 for none.
    name_parts=("i2", NAME_PARTS),  # Every known name that this card's name contains.
    name_groups=("i1", NAMES_PER_CARD),  # The group that each of several names is tied to.
    is_live="i1",
    events="i4",
    watches="i4",  # The announced events of its abilities, and of those that it grants.
    first_ability="i2",
    ability_count="i1",
)

MAX_CARDS = 1 << 13
MAX_CODE = 1 << 17
MAX_DECKS = 1 << 10
POOL: np.dtype = record(
    cards=(CARD, MAX_CARDS),  # Card 0 is blank.
    abilities=(ABILITY, MAX_CARDS),
    code=(INSTRUCTION, MAX_CODE),
    decks=("i2", (MAX_DECKS, DECK_SIZE)),  # Copies are neighbours.
    deck_count="i8",
)
