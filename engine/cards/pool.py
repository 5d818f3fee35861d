"""A pool of compiled cards, and the file that holds one."""

import io
import json
import zipfile
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from penlight.engine.cards.bytecode import ABILITY, CARD, INSTRUCTION
from penlight.engine.cards.catalog import Catalog
from penlight.engine.cards.decks import Deck, deck_problems
from penlight.engine.cards.language.markup import has_ability
from penlight.engine.cards.printed import Kind, PrintedCard
from penlight.engine.cards.verifier import verify
from penlight.engine.errors import InputError

FORMAT = "penlight-cards"
FORMAT_VERSION = 1
_TABLES = {"cards": CARD, "abilities": ABILITY, "code": INSTRUCTION}


@dataclass(frozen=True, eq=False)
class CardPool:
    catalog: Catalog
    """Every card as printed, playable or not."""
    numbers: tuple[str, ...]
    """The card number of each row of `cards`. Row 0 is blank."""
    unsupported: dict[str, str]
    """Card number -> why it cannot be played."""
    scripts: dict[str, str]
    """Card number -> its script, for the cards that were compiled from one."""
    tags: tuple[str, ...]
    names: tuple[str, ...]
    cards: np.ndarray
    abilities: np.ndarray
    code: np.ndarray

    @cached_property
    def rows(self) -> dict[str, int]:
        return {number: row for row, number in enumerate(self.numbers)}

    def printed(self, row: int) -> PrintedCard:
        return self.catalog.find(self.numbers[row])

    def problems(self, deck: Deck) -> list[str]:
        """Return why a deck cannot be played: nothing, if it can."""
        return deck_problems(deck, self.catalog) + [
            f"{number} is unsupported: {self.unsupported[number]}"
            for number in deck.cards
            if number in self.unsupported
        ]

    def coverage(self) -> dict[str, Any]:
        """Count the card numbers that have abilities, and those of them that can be played."""
        with_ability = [card for card in self.catalog if card.kind != Kind.ENERGY and has_ability(card.text)]
        return {
            "with_ability": len(with_ability),
            "playable": sum(card.number in self.rows for card in with_ability),
            "scripted": len(self.scripts),
            "unsupported": [{"card": card, "reason": reason} for card, reason in self.unsupported.items()],
        }

    def to_bytes(self) -> bytes:
        header = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "printed": [asdict(card) for card in self.catalog],
            **{name: getattr(self, name) for name in ("numbers", "unsupported", "scripts", "tags", "names")},
        }
        text = np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8)
        file = io.BytesIO()
        np.savez_compressed(
            file, header=text, **{name: getattr(self, name).view(np.uint8) for name in _TABLES}
        )
        return file.getvalue()

    def save(self, path: Path) -> None:
        path.write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: Path) -> "CardPool":
        try:
            with np.load(path, allow_pickle=False) as file:
                header = json.loads(file["header"].tobytes())
                if (header["format"], header["version"]) != (FORMAT, FORMAT_VERSION):
                    raise ValueError(
                        f"it has version {header['version']}, and this release reads {FORMAT_VERSION}"
                    )
                tables = {name: file[name].view(dtype) for name, dtype in _TABLES.items()}
            verify(**tables)
            catalog = Catalog(map(_printed_card, header["printed"]))
            lists: dict[str, Any] = {name: tuple(header[name]) for name in ("numbers", "tags", "names")}
            return cls(
                catalog, unsupported=header["unsupported"], scripts=header["scripts"], **lists, **tables
            )
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(f"{path}: cannot be read as compiled cards: {error}") from error


def _printed_card(fields: dict) -> PrintedCard:
    tuples: dict[str, Any] = {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    tuples["kind"] = Kind(fields["kind"])
    return PrintedCard(**fields | tuples)
