"""One record of the community card database (wlt233/llocg_db) -> a `PrintedCard`."""

import re
import reprlib
from dataclasses import replace
from typing import Any

from penlight.engine.cards.printed import Colour, Kind, PrintedCard, fold
from penlight.engine.cards.textfiles import whole_number

Record = dict[str, Any]

MAX_STAT = 99
LOST_ICON = "the card list has lost its blade heart icon, and no other printing shows it"
KINDS = {"メンバー": Kind.MEMBER, "ライブ": Kind.LIVE, "エネルギー": Kind.ENERGY}

_COSMETIC_KEYS = {"card_no", "faq", "rare", "rare_list", "product", "img", "_img"}
_COMMON_KEYS = _COSMETIC_KEYS | {"type", "name", "series", "unit", "ability"}
_KEYS = {
    Kind.MEMBER: _COMMON_KEYS | {"cost", "blade", "base_heart", "blade_heart"},
    Kind.LIVE: _COMMON_KEYS | {"score", "need_heart", "blade_heart", "special_heart"},
    Kind.ENERGY: _COMMON_KEYS,
}
_HEARTS = ("heart0", "heart01", "heart02", "heart03", "heart04", "heart05", "heart06")
_BLADE_HEARTS = {f"b_{_HEARTS[colour]}": Colour(colour) for colour in range(1, 7)} | {"b_all": Colour.ALL}

_GROUP_OF_SERIES = {  # Folded, and named as ability texts name them.
    "ラブライブ!": "μ's",
    "ラブライブ!サンシャイン!!": "Aqours",
    "ラブライブ!虹ヶ咲学園スクールアイドル同好会": "虹ヶ咲",
    "ラブライブ!スーパースター!!": "Liella!",
    "蓮ノ空女学院スクールアイドルクラブ": "蓮ノ空",
    "ラブライブ!蓮ノ空女学院スクールアイドルクラブ": "蓮ノ空",
}
_GROUPS = {*_GROUP_OF_SERIES.values(), "A-RISE", "SaintSnow", "SunnyPassion"}


class _BadRecord(Exception):
    """The message becomes the card's `problem`."""


def read_record(printing: str, record: Record) -> PrintedCard:
    """Return the card that a printing shows, as far as it can be read; `problem` says what stopped that."""
    record = {key: value for key, value in record.items() if value is not None}
    number = fold(printing).rpartition("-")[0] or printing
    likely_kind = Kind.LIVE if "need_heart" in record else Kind.MEMBER
    card = PrintedCard(number, kind_of(record) or likely_kind, name="")
    try:
        card = replace(card, name=_string(record, "name"), text=_string(record, "ability"))
        _check_keys(card.kind, record)
        card = _with_affiliations(card, record)
        card = _with_stats(card, record)
        return _with_icons(card, record)
    except _BadRecord as error:
        return replace(card, problem=str(error))


def kind_of(record: Record) -> Kind | None:
    return KINDS.get(fold(str(record.get("type"))))


def _check_keys(kind: Kind, record: Record) -> None:
    if not kind_of(record):
        raise _BadRecord(f"type is {reprlib.repr(record.get('type'))}, not one of {', '.join(KINDS)}")
    if unknown := sorted(record.keys() - _KEYS[kind]):
        raise _BadRecord(f"unknown key {unknown[0]!r} on this {kind} card")
    required = {Kind.MEMBER: ("name", "cost"), Kind.LIVE: ("name", "score", "need_heart")}
    for key in required.get(kind, ()):
        if record.get(key, "") == "":
            raise _BadRecord(f"{key} is missing")


def _with_affiliations(card: PrintedCard, record: Record) -> PrintedCard:
    names = _split(card.name, "&") if card.kind is Kind.MEMBER else [fold(card.name)]
    groups = [_GROUP_OF_SERIES.get(series, series) for series in _split(_string(record, "series"), "\n")]
    units = _split(_string(record, "unit"), "/\n")
    groups += [unit for unit in units if unit in _GROUPS and unit not in groups]  # Rivals have no series.
    units = [unit for unit in units if unit not in _GROUPS]
    if len(names) > 1:  # 2.4.2.1: a group for each name, and no unit
        groups, units = groups * len(names) if len(groups) == 1 else groups, []
        if len(groups) != len(names):
            raise _BadRecord(f"{len(names)} names but {len(groups)} series")
    return replace(card, names=tuple(names), groups=tuple(groups), units=tuple(units))


def _with_stats(card: PrintedCard, record: Record) -> PrintedCard:
    if card.kind is Kind.LIVE:
        hearts = _counts(record, "need_heart", _HEARTS)
    else:
        hearts = _counts(record, "base_heart", _HEARTS[1:])
    return replace(
        card,
        cost=_stat(record.get("cost", 0), "cost"),
        blades=_stat(record.get("blade", 0), "blade"),
        score=_stat(record.get("score", 0), "score"),
        hearts=tuple(hearts.get(key, 0) for key in _HEARTS),
    )


def _with_icons(card: PrintedCard, record: Record) -> PrintedCard:
    """Read the yell icons. The database writes `{}` where it has dropped one."""
    blade_hearts = _counts(record, "blade_heart", tuple(_BLADE_HEARTS))
    special = _counts(record, "special_heart", ("draw", "score"))
    if list(blade_hearts.values()) not in ([], [1]):
        raise _BadRecord(f"blade_heart is {blade_hearts}, not a single icon")
    colour = next((_BLADE_HEARTS[key] for key in blade_hearts), 0)
    if record.get("blade_heart") == {} and "score" not in special:
        raise _BadRecord(LOST_ICON)
    if record.get("special_heart") == {}:  # Every Live has ALL, or a colour and a draw, or a score.
        if colour == Colour.ALL:
            raise _BadRecord(LOST_ICON)
        special = {"draw": 1} if colour else {"score": 1}
    draws, scores = special.get("draw", 0), special.get("score", 0)
    return replace(card, blade_heart=int(colour), draw_icons=draws, score_icons=scores)


def _split(text: str, separators: str) -> list[str]:
    return [fold(part) for part in re.split(f"[{separators}]", text) if part.strip()]


def _string(record: Record, key: str) -> str:
    value = record.get(key, "")
    if not isinstance(value, str):
        raise _BadRecord(f"{key} is {reprlib.repr(value)}, not text")
    return value


def _stat(value: object, name: str) -> int:
    stat = whole_number(value)
    if stat is None or stat > MAX_STAT:
        raise _BadRecord(f"{name} is {reprlib.repr(value)}, not a whole number from 0 to {MAX_STAT}")
    return stat


def _counts(record: Record, key: str, icons: tuple[str, ...]) -> dict[str, int]:
    counts = record.get(key, {})
    if not isinstance(counts, dict):
        raise _BadRecord(f"{key} is {reprlib.repr(counts)}, not an object of icon counts")
    if unknown := sorted(counts.keys() - icons):
        raise _BadRecord(f"unknown icon {unknown[0]!r} in {key}")
    return {icon: _stat(count, f"{key}.{icon}") for icon, count in counts.items()}
