"""A card as it is printed, before its text is compiled."""

import unicodedata
from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Kind(StrEnum):
    MEMBER = "member"
    LIVE = "live"
    ENERGY = "energy"


class Colour(IntEnum):
    """Heart colours, in the card database's order (2.1.1)."""

    COLOURLESS = 0
    PINK = 1
    RED = 2
    YELLOW = 3
    GREEN = 4
    BLUE = 5
    PURPLE = 6
    ALL = 7


@dataclass(frozen=True)
class PrintedCard:
    """One card number. All its printings play alike."""

    number: str
    kind: Kind
    name: str
    names: tuple[str, ...] = ()
    """Folded names: three for a member named A&B&C, else one."""
    groups: tuple[str, ...] = ()
    """Folded group names. On a member with several names, the nth group belongs to the nth name."""
    units: tuple[str, ...] = ()
    """Folded unit names."""
    cost: int = 0
    blades: int = 0
    score: int = 0
    hearts: tuple[int, ...] = (0,) * 7
    """A member's hearts or a Live's required hearts, indexed by `Colour` up to purple."""
    blade_heart: int = 0
    """The `Colour` that the card adds in a yell, or 0 for none."""
    draw_icons: int = 0
    score_icons: int = 0
    text: str = ""
    """Ability text, exactly as the database has it."""
    problem: str = ""
    """Why the record cannot be trusted, which makes the card unsupported; empty if it can."""


def fold(text: str) -> str:
    """Return the form in which names, groups and units are compared: one width, no spaces."""
    return "".join(unicodedata.normalize("NFKC", text).split())
