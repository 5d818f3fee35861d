"""The cards of a scene: real ones by number, and invented ones by their traits."""

import re
from dataclasses import replace
from typing import Any

from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.printed import Colour, Kind, PrintedCard, fold
from penlight.engine.cards.scripts import Script, parse_scripts
from penlight.engine.errors import InputError

FILLER = "F"
_NUMBERS = ("cost", "blades", "score", "draw_icons", "score_icons")
COLOUR_WORDS = {colour.name.lower(): colour for colour in Colour}


class Cast:
    """Labels and the cards that they stand for. M, M1, M2, ... and L, L1, ... are plain unless declared."""

    def __init__(self, pool: CardPool | None) -> None:
        self._pool = pool
        self.scripts: list[Script] = []
        self._declared: dict[str, str] = {}
        self.cards: dict[str, PrintedCard] = {}
        """The cards in use, each with its label as its number."""

    def declare(self, label: str, description: str) -> None:
        self._declared[label] = description

    def labels(self, text: str) -> list[str]:
        """Read a list such as "A B*3". A lone "-" is empty."""
        labels = []
        for word in text.split():
            label, _, times = word.partition("*")
            if not re.fullmatch(r"\d{0,2}", times):
                raise InputError(f"cannot read the count in {word!r}")
            labels += [self.card(label).number] * int(times or 1) if label != "-" else []
        return labels

    def card(self, label: str) -> PrintedCard:
        if label not in self.cards:
            plain = {"M": "member", "F": "member", "L": "live"}.get(label.rstrip("0123456789"), label)
            kind, *traits = self._declared.get(label, plain).split() or [""]
            card = (
                _invent(label, Kind(kind), traits)
                if kind in ("member", "live")
                else self._real(label, kind, traits)
            )
            self.cards[label] = replace(card, number=label)
        return self.cards[label]

    def _real(self, label: str, number: str, rest: list[str]) -> PrintedCard:
        if rest:
            raise InputError(f"a real card takes no traits: {' '.join(rest)}")
        if self._pool is None:
            raise InputError(f"{number} is not declared, and the scene was given no cards")
        card = self._pool.catalog.find(number)
        self.scripts += [
            replace(s, card=label) for s in parse_scripts(self._pool.scripts.get(card.number, ""), number)
        ]
        return card


def _invent(label: str, kind: Kind, traits: list[str]) -> PrintedCard:
    fields: dict[str, Any] = {"cost": 2} if kind == Kind.MEMBER else {"score": 1}
    hearts, name = [0] * Colour.ALL, f"<{label}>"
    for key, _, value in (trait.partition("=") for trait in traits):
        is_number = re.fullmatch(r"\d{1,2}", value)
        if key in _NUMBERS and is_number:
            fields[key] = int(value)
        elif key in COLOUR_WORDS and key != "all" and is_number:
            hearts[COLOUR_WORDS[key]] = int(value)
        elif key == "blade_heart" and value in COLOUR_WORDS:
            fields[key] = int(COLOUR_WORDS[value])
        elif key in ("group", "unit"):
            fields[f"{key}s"] = tuple(map(fold, value.split("&")))
        elif key == "name":
            name = value
        elif key == "text":
            fields[key] = value
        else:
            raise InputError(f"cannot read the trait {key}={value}")
    names = tuple(map(fold, name.split("&") if kind == Kind.MEMBER else [name]))
    return PrintedCard(label, kind, name, names, hearts=tuple(hearts), **fields)
