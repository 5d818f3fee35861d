"""The instruction set, and the tables that the compiler hands to the engine.

An ability runs on a small register machine. A *set* register holds cards of both players; a *number*
register holds an integer. Queries only compute, so constant abilities and the checks of a cost can run
them at any time. Effects change the game, and two of them, PICK and ASK, wait for a player.

Values of these enums reach compiled files and network features: add new ones at the end.
"""

from enum import IntEnum

import numpy as np

from penlight.engine.jit import record

DECK_SIZE = 60
AREAS = 3
SET_REGISTERS = 12
NUMBER_REGISTERS = 8
EVENT_CARDS = 0
"""The set register that starts out holding the other cards of the event, such as baton partners."""
REGISTER = 1 << 20
"""A number operand of REGISTER + n reads register n; a smaller one is its own value."""
MAX_ABILITIES_PER_CARD = 4
NAMES_PER_CARD = 3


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
    # Fixed for the game.
    MEMBERS = 16
    LIVES = 17
    PLAYER = 18  # Not a card: the target of effects on the player.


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
    EITHER = 6  # Only in a parse: a condition has to hold for one player or the other.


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
    USES = 24  # + the ability's place on its card
    NO_BATON_TOUCH = 28
    DOUBLE_BATON_TOUCH = 29
    NO_SUCCESS_ZONE = 30
    CANNOT_LIVE = 31
    RECOLOUR_YELL = 32  # The set of old colours * COLOURS + the new colour.


COLOURS = 8
STATS = 40


class Expiry(IntEnum):
    TURN = 0  # "Until the end of the live" is the same moment (8.4.11).
    OBJECT = 1
    CONSTANT = 2  # Recomputed whenever anything changes.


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
    SURPLUS_HEARTS = 6
    # Sets of options for ASK.
    ENERGY_STATES = 7
    UNLOCKED_AREAS = 8
    EMPTY_AREAS = 9
    FORMATIONS = 10


class Trait(IntEnum):
    NAME = 0
    GROUP = 1
    UNIT = 2
    COST = 3
    NAME_PART = 4  # For sharing only: the name contains the other card's name.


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


class PickRule(IntEnum):
    FREE = 0
    OR_NONE = 1  # The player may refuse before the first card.
    IN_ORDER = 2  # Each pick matters, even when every candidate will be taken.


class Op(IntEnum):
    END = 0
    FAIL = 1
    # Queries.
    JUMP_IF = 2
    ZONE = 3
    THIS = 4
    PICKED = 5
    COPY = 6
    UNION = 7
    KEEP = 8
    DROP = 9
    KEEP_ZONE = 10
    KEEP_AREAS = 11
    KEEP_TAG = 12
    KEEP_NAME = 13
    KEEP_STAT = 14
    KEEP_SHARING = 15
    KEEP_FIRST = 16
    COUNT = 17
    COUNT_DIFFERENT = 18
    TOTAL = 19
    COLOURS = 20
    AREAS = 21
    READ = 22
    CALC = 23
    ACT_AS = 24
    # Effects.
    ADD = 64
    SET = 65
    REPEAT = 66
    PICK = 67
    ASK = 68
    DEAL = 69
    LOOK = 70
    REVEAL = 71
    MOVE = 72
    TO_DECK = 73
    ORIENT = 74
    DEBUT = 75
    REPOSITION = 76
    REARRANGE = 77
    MOVE_ENERGY = 78
    TUCK_ENERGY = 79
    SPEND_USE = 80


FIRST_QUERY = Op.JUMP_IF.value
FIRST_EFFECT = Op.ADD.value


class Operand(IntEnum):
    SET = 0
    RESULT = 1  # A number register to write.
    NUMBER = 2
    LABEL = 3
    PLAIN = 4
    TAG = 5
    NAME = 6


_SET, _RESULT, _NUMBER, _LABEL, _PLAIN, _TAG, _NAME = Operand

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
    Op.KEEP_STAT: {
        "in": _SET,
        "stat": Stat,
        "span": _PLAIN,
        "original": _PLAIN,
        "test": Compare,
        "value": _NUMBER,
    },
    Op.KEEP_SHARING: {"in": _SET, "trait": Trait, "with": _SET},
    Op.KEEP_FIRST: {"in": _SET},
    Op.COUNT: {"into": _RESULT, "cards": _SET},
    Op.COUNT_DIFFERENT: {"into": _RESULT, "cards": _SET, "trait": Trait, "within": _TAG},
    Op.TOTAL: {"into": _RESULT, "cards": _SET, "stat": Stat, "span": _PLAIN, "original": _PLAIN},
    Op.COLOURS: {"into": _RESULT, "cards": _SET, "stat": Stat},
    Op.AREAS: {"into": _RESULT, "cards": _SET},
    Op.READ: {"into": _RESULT, "of": Who, "quantity": Quantity},
    Op.CALC: {"into": _RESULT, "left": _NUMBER, "calc": Calc, "right": _NUMBER},
    Op.ACT_AS: {"who": Who},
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
    Op.TO_DECK: {"cards": _SET, "bottom": _PLAIN},
    Op.ORIENT: {"cards": _SET, "waited": _PLAIN},
    Op.DEBUT: {"card": _SET, "area": _NUMBER, "waited": _PLAIN},
    Op.REPOSITION: {"card": _SET, "area": _NUMBER},
    Op.REARRANGE: {"of": Who, "formation": _NUMBER},
    Op.MOVE_ENERGY: {"of": Who, "from": Energy, "to": Energy, "count": _NUMBER},
    Op.TUCK_ENERGY: {"under": _SET, "from": _NUMBER},
    Op.SPEND_USE: {},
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
CONSTANT_LAYERS = 3

MAX_OPERANDS = 7
INSTRUCTION = record(op="i4", a="i4", b="i4", c="i4", d="i4", e="i4", f="i4", g="i4")
ABILITY = record(
    guard="i4",  # Queries that reach END if it can be played or triggers, and FAIL if not.
    body="i4",
    does="i4",
    events="i2",
    zone="i1",  # Where the card has to be (9.3.4).
    areas="i1",
    limit="i1",  # Uses per turn, or 0 for no limit.
    layer="i1",  # Constants apply by layer: costs, hearts and blades, scores (9.9.1.6).
)
CARD = record(
    stats=("i1", STATS),
    groups="i8",
    units="i8",
    names=("i2", NAMES_PER_CARD),  # 0 for none.
    name_parts=("i2", NAME_PARTS),  # Every known name that this card's name contains.
    name_groups=("i1", NAMES_PER_CARD),  # The group that each of several names is tied to.
    is_live="i1",
    events="i2",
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
    decks=("i2", (MAX_DECKS, DECK_SIZE)),  # Sorted, so that copies are neighbours.
    deck_count="i8",
)
