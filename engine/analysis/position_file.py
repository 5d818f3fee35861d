"""Reading a position from YAML. docs/players.md gives the format."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from penlight.engine.analysis.described import ME, THEM, Described, Half
from penlight.engine.cards.bytecode import DECK_SIZE
from penlight.engine.cards.card_lists import read_cards
from penlight.engine.cards.decks import Deck
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.printed import Kind
from penlight.engine.cards.textfiles import MIB, parse_yaml, read_text, tidy_yaml, whole_number
from penlight.engine.errors import InputError
from penlight.engine.games.loveca.game import playable_decks
from penlight.engine.games.loveca.opening import OPENING_HAND
from penlight.engine.games.loveca.state import ENERGY_CARDS, SET_LIMIT, TURN_CAP, WINNING_LIVES
from penlight.engine.scenes.staging import AREA_WORDS

PHASES = ("mulligan", "main", "set_lives")
_MAX_OPPONENTS = 64
_UNDER = [f"{area}.under" for area in AREA_WORDS]
_ENERGY = ["energy", "waited_energy", *(f"{area}.energy_under" for area in AREA_WORDS)]
_MARKS = ("waited", "entered", "used")
_HALF = [*AREA_WORDS, "hand", "waiting_room", "success", "deck_size", *_MARKS, *_ENERGY, *_UNDER]
_SPELLINGS = {
    "center": "centre",
    "opponents": "opponent",
    "you": "me",
    "set": "set_lives",
    "live": "set_lives",
}


def _word(text: Any) -> str:
    word = re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", str(text)).strip().lower())
    return ".".join(_SPELLINGS.get(part, part) for part in word.split("."))


def _entries(mapping: Any, known: Collection[str], place: str, path: Path) -> Iterator[tuple[str, Any, str]]:
    """Yield each key, its value, and its place for messages."""
    if not isinstance(mapping, dict):
        raise InputError(f"{place}: expected lines of `name: value`")
    seen = set()
    for key, value in mapping.items():
        line = getattr(mapping, "lc").data.get(key, [0])[0] + 1  # noqa: B009
        where, name = f"{path}, line {line}: {key}", _word(key)
        if name not in known:
            raise InputError(
                f"{where}: unknown; the nearest is {get_close_matches(name, known, n=1, cutoff=0)[0]}"
            )
        if name in seen:
            raise InputError(f"{where}: appears twice")
        seen.add(name)
        if value is not None:
            yield name, value, where


def _number(value: Any, place: str, least: int, most: int) -> int:
    number = whole_number(unicodedata.normalize("NFKC", str(value)))
    if number is None or not least <= number <= most:
        raise InputError(f"{place}: should be a whole number from {least} to {most}, not {value!r}")
    return number


def _choice(value: Any, place: str, choices: Collection[str]) -> str:
    if _word(value) not in choices:
        raise InputError(f"{place}: should be one of {', '.join(choices)}, not {value!r}")
    return _word(value)


def read_position(path: Path | str, pool: CardPool) -> Described:
    """The deck files that it names lie beside it."""
    path = Path(path)
    text = tidy_yaml(read_text(path, MIB // 16), lambda name, _: name in ("deck", "opponent", "opponents"))
    document = parse_yaml(
        re.sub(r"\A(\s*)[^\s#:{-][^:\n]*$", r"\1", text, flags=re.MULTILINE), str(path), True
    )
    known = ("deck", "opponent", "turn", "first", "phase", "me", "them")
    given = {name: (value, place) for name, value, place in _entries(document, known, str(path), path)}
    for name in ("deck", "me"):
        if name not in given:
            raise InputError(f"{path}: {name}: is missing")

    def read(name: str, default: Any, reader: Callable[..., Any], *arguments: Any) -> Any:
        return reader(*given[name], *arguments) if name in given else default

    decks = read("deck", [], _decks, path.parent, pool)
    if len(decks) != 1:
        raise InputError(f"{given['deck'][1]}: should be one deck list")
    position = Described(
        decks[0],
        read("me", None, _half, path, pool, False),
        read("them", Half(), _half, path, pool, True),
        read("opponent", [], _decks, path.parent, pool),
        read("turn", 0, _number, 1, TURN_CAP),
        THEM if read("first", "me", _choice, ("me", "them", "opponent")) != "me" else ME,
        read("phase", "main", _choice, PHASES),
    )
    mine, theirs = given["me"][1], given.get("them", ("", f"{path}: them"))[1]
    if position.phase == "mulligan":
        _check_mulligan(position, mine, theirs)
    _check_decks(position, mine, theirs)
    return position


def _decks(value: Any, place: str, folder: Path, pool: CardPool) -> list[Deck]:
    names = value if isinstance(value, list) else [value]
    if isinstance(value, str) and not (folder / value).expanduser().exists():
        names = re.split(r"\s*[,;、，]\s*", value.strip("［］"))
    if len(names) > _MAX_OPPONENTS:
        raise InputError(f"{place}: more than the limit of {_MAX_OPPONENTS} lists")
    try:
        return playable_decks(
            pool, [folder / Path(str(name).replace("\\", "/")).expanduser() for name in names]
        )
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _half(mapping: Any, place: str, path: Path, pool: CardPool, is_theirs: bool) -> Half:
    half, deck_size = Half(), None
    seen, known = half.seen, [*_HALF, *["known_in_hand", "face_down"] * is_theirs]
    for name, value, where in _entries(mapping, known, place, path):
        if name in _ENERGY:
            seen.numbers[name] = _number(value, where, 0, ENERGY_CARDS)
        elif name in _MARKS:
            words = re.findall(r"\w+", unicodedata.normalize("NFKC", str(value)))
            seen.marks[name] = [_choice(word, where, AREA_WORDS) for word in words]
        elif name == "deck_size":
            deck_size = _number(value, where, 0, DECK_SIZE)
        elif name == "face_down":
            half.unseen["lives"] = _number(value, where, 0, SET_LIMIT)
        elif name == "hand" and is_theirs:
            half.unseen["hand"] = _number(value, where, 0, DECK_SIZE)
        else:
            seen.cards[name.removeprefix("known_in_")] = _zone(name, value, where, pool)
    if is_theirs:
        if "hand" not in half.unseen:
            raise InputError(f"{place}: hand: is missing; give the number of cards in it")
        half.unseen["hand"] -= len(seen.cards.get("hand", []))
    if deck_size is not None:
        half.unseen["waiting_room"] = half.deck_size - deck_size
    _check_half(half, place)
    half.used = seen.marks.pop("used", [])
    return half


def _zone(name: str, value: Any, place: str, pool: CardPool) -> list[str]:
    cards = read_cards(value, pool.catalog, place)
    kind = Kind.LIVE if name == "success" else Kind.MEMBER if name in AREA_WORDS else None
    most = {Kind.LIVE: WINNING_LIVES - 1, Kind.MEMBER: 1, None: DECK_SIZE}[kind]
    if len(cards) > most:
        raise InputError(f"{place}: holds at most {most}, not {len(cards)}")
    for card in map(pool.catalog.find, cards):
        if kind and card.kind != kind:
            raise InputError(f"{place}: {card.number} is no {kind} card")
    return cards


def _check_half(half: Half, place: str) -> None:
    seen = half.seen
    needing = [
        key.partition(".")[0] for key, held in (seen.cards | seen.numbers).items() if "." in key and held
    ]
    for area in [*needing, *(area for areas in seen.marks.values() for area in areas)]:
        if not seen.cards.get(area):
            raise InputError(f"{place}: speaks of the member in the {area} area, but has none there")
    if sum(seen.numbers.values()) > ENERGY_CARDS:
        raise InputError(
            f"{place}: has more than {ENERGY_CARDS} energy in all; `energy` counts only the active"
        )
    if half.unseen.get("hand", 0) < 0:
        raise InputError(f"{place}: `hand` is the size of the whole hand, known cards included")
    if half.deck_size < 0 or half.unseen.get("waiting_room", 0) < 0:
        raise InputError(f"{place}: has more than {DECK_SIZE} cards in all")


def _check_mulligan(position: Described, mine: str, theirs: str) -> None:
    position.them.unseen.setdefault("hand", OPENING_HAND)
    for half, place in ((position.me, mine), (position.them, theirs)):
        held = len(half.seen.cards.get("hand", [])) + half.unseen.get("hand", 0)
        if (held, half.deck_size, sum(half.seen.numbers.values())) != (
            OPENING_HAND,
            DECK_SIZE - OPENING_HAND,
            0,
        ):
            raise InputError(
                f"{place}: at the mulligan there is a hand of {OPENING_HAND} cards, and nothing else"
            )


def _check_decks(position: Described, mine: str, theirs: str) -> None:
    if misfit := position.me.misfit(position.deck):
        raise InputError(f"{mine}: {misfit}")
    misfits = [position.them.misfit(deck) for deck in position.opponents]
    if misfits and all(misfits):
        raise InputError(f"{theirs}: fits none of the opponent's lists: {'; '.join(misfits)}")
