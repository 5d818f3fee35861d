"""Decks: reading them from files, and the rules of deck construction (6.1)."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from penlight.engine.cards.catalog import Catalog, id_key
from penlight.engine.cards.deck_formats import PARSERS, Entry
from penlight.engine.cards.printed import Kind, PrintedCard
from penlight.engine.cards.textfiles import MIB, read_text
from penlight.engine.errors import InputError

DECK_SIZES = {Kind.MEMBER: 48, Kind.LIVE: 12, Kind.ENERGY: 12}
MAX_COPIES = 4
MAX_DECK_BYTES = MIB // 4

_NOT_DECKS = (".", "readme", "desktop.ini", "thumbs.db")


@dataclass(frozen=True)
class Deck:
    name: str
    cards: dict[str, int]
    """The main deck: member or Live card number -> copies, sorted by number."""
    energy: int


def read_deck(path: Path | str, catalog: Catalog) -> Deck:
    """Read a deck list in the format that its extension names. The deck need not be legal."""
    path = Path(path)
    text = read_text(path, MAX_DECK_BYTES)
    parse = PARSERS.get(path.suffix.lower())
    if parse is None:
        raise InputError(f"{path}: the name of a deck list ends in one of {', '.join(PARSERS)}")
    entries = list(parse(text, str(path)))
    has_counts = any(entry.count for entry in entries)  # Otherwise the list has a line for each copy.
    cards: Counter[str] = Counter()
    energy = 0
    for entry in entries:
        card = _card_of(entry, catalog)
        if has_counts and not entry.count:
            raise InputError(f"{entry.place}: no count, unlike other lines; write '{entry.card_id} x 1'")
        if card.kind is Kind.ENERGY:
            energy += entry.count or 1
        else:
            cards[card.number] += entry.count or 1
    if not cards:
        raise InputError(f"{path}: lists no member or Live cards")
    return Deck(path.name.partition(".")[0], dict(sorted(cards.items())), energy or DECK_SIZES[Kind.ENERGY])


def deck_files(folder: Path) -> list[Path]:
    try:
        files = sorted(path for path in folder.iterdir() if not path.is_dir())
    except OSError as error:
        raise InputError(f"{folder}: cannot be read as a folder: {error.strerror}") from error
    return [path for path in files if not path.name.lower().startswith(_NOT_DECKS)]


def read_decks(folder: Path, catalog: Catalog) -> list[Deck]:
    """Read every deck list in a folder, sorted by name."""
    decks: dict[str, Deck] = {}
    for path in deck_files(folder):
        deck = read_deck(path, catalog)
        if deck.name in decks:
            raise InputError(f"{path}: a second deck named {deck.name!r}; rename one of the files")
        decks[deck.name] = deck
    if not decks:
        raise InputError(f"{folder}: holds no deck lists")
    return [decks[name] for name in sorted(decks)]


def deck_problems(deck: Deck, catalog: Catalog) -> list[str]:
    """Return the ways in which a deck breaks the construction rules: none if it is legal."""
    sizes = Counter({Kind.ENERGY: deck.energy})
    for number, copies in deck.cards.items():
        sizes[catalog.find(number).kind] += copies
    wrong_sizes = [
        f"{sizes[kind]} {kind} cards, but a deck needs exactly {size}"
        for kind, size in DECK_SIZES.items()
        if sizes[kind] != size
    ]
    return wrong_sizes + [
        f"{copies} copies of {number}, but at most {MAX_COPIES} are allowed"
        for number, copies in deck.cards.items()
        if copies > MAX_COPIES
    ]


def _card_of(entry: Entry, catalog: Catalog) -> PrintedCard:
    written = f"{entry.card_id} {entry.remark}".strip()
    try:
        card = catalog.get(entry.card_id) or catalog.find(written)
    except InputError as error:
        raise InputError(f"{entry.place}: {error}") from error
    if entry.remark and _letters(entry.remark) != _letters(card.name):
        raise InputError(f"{entry.place}: cannot read {entry.remark!r}; write one card a line, as 'ID x 4'")
    return card


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, id_key(text)))
