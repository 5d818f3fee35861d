"""From the text of one ability to its tree: icons, cost, sentences and modes."""

import re
from dataclasses import replace
from typing import Any

from penlight.engine.cards.bytecode import ALL_AREAS, Area, Event, Who, Zone
from penlight.engine.cards.language.conditions import When
from penlight.engine.cards.language.discourse import Discourse
from penlight.engine.cards.language.markup import split_cost, split_sentences
from penlight.engine.cards.language.parser import parse_sentence
from penlight.engine.cards.language.parts import OnlyIf, Provided, Word
from penlight.engine.cards.language.rules import require
from penlight.engine.cards.tree import (
    THIS,
    Ability,
    And,
    Condition,
    Effects,
    In,
    May,
    Modes,
    Pick,
    Unsupported,
    exists,
    walk,
)

_TRIGGER = r"<(?:debut|live_start|live_success|activated|automatic|constant)>"
_HEADER = re.compile(rf"({_TRIGGER}(?:/{_TRIGGER})*)((?:<(?:once|twice|left|centre|right)>)*)(.+)")
_MODE = "・"


def parse_ability(text: str) -> Ability:
    """Parse one normalised ability. Every character counts, or the ability is `Unsupported`."""
    header = _HEADER.fullmatch(text)
    if not header:
        raise Unsupported(f"expected a trigger icon at ▶{text}")
    require(text.endswith("。"), f"the text stops short: {text}▶")
    *costs, body = split_cost(header[3])
    require(len(costs) <= 1, f"more than one cost in: ▶{text}")
    ability = _from_icons(re.findall(r"\w+", header[1] + header[2]))
    sentences = [
        (each.startswith(_MODE), parse_sentence(each.removeprefix(_MODE))) for each in split_sentences(body)
    ]
    require(sentences, f"no effect in: {text}▶")
    ability, sentences = _with_conditions_of_use(ability, sentences)
    ability = replace(ability, effects=_effects(sentences))
    if costs:
        ability = _with_cost(ability, parse_sentence(costs[0]))
    if Pick((*THIS, In(Who.MASTER, Zone.HAND))) in walk(ability.effects):
        ability = replace(ability, zone=Zone.HAND)
    return ability


def _from_icons(icons: list[str]) -> Ability:
    events = tuple(Event[icon.upper()] for icon in icons if icon.upper() in Event.__members__)
    require(len(set(icons)) == len(icons), "an icon is repeated")
    timed = set(events) <= {Event.DEBUT, Event.LIVE_START, Event.LIVE_SUCCESS} and "automatic" not in icons
    require(timed or len(events) + ("automatic" in icons) == 1, "these triggers do not combine")
    areas = sum(1 << area for area in Area if area.name.lower() in icons)
    return Ability(events, (), areas=areas or ALL_AREAS, limit=("once" in icons) + 2 * ("twice" in icons))


def _both(first: Condition | None, second: Condition | None) -> Condition | None:
    return And((first, second)) if first and second else first or second


def _with_conditions_of_use(ability: Ability, sentences: list[Any]) -> tuple[Ability, list[Any]]:
    """Take out the event that opens an automatic ability, and a last sentence on when it can be played."""
    if not ability.events:
        is_mode, (when, *rest) = sentences[0]
        require(isinstance(when, When) and rest, "an automatic ability names no event")
        ability = replace(ability, events=(when.event,), only_if=when.only_if)
        sentences = [(is_mode, tuple(rest)), *sentences[1:]]
    match sentences[-1][1]:
        case (OnlyIf(condition),):
            sentences = sentences[:-1]
            for zone in (Zone.HAND, Zone.WAITING_ROOM):
                if condition == exists((*THIS, In(Who.ACTOR, zone))):
                    return replace(ability, zone=zone), sentences
            ability = replace(ability, only_if=_both(ability.only_if, condition))
    return ability, sentences


def _with_cost(ability: Ability, parts: tuple[Any, ...]) -> Ability:
    """A closing てもよい makes the whole cost optional."""
    optional = isinstance(parts[-1], May)
    discourse = Discourse()
    discourse.add((*parts[:-1], *parts[-1].effects) if optional else parts)
    return replace(ability, cost=discourse.effects(), optional=optional)


def _effects(sentences: list[tuple[bool, tuple[Any, ...]]]) -> Effects:
    first_mode = next((index for index, (is_mode, _) in enumerate(sentences) if is_mode), len(sentences))
    main = [parts for _, parts in sentences[:first_mode]]
    modes: list[Discourse] = []
    for is_mode, parts in sentences[first_mode:]:
        if is_mode:
            modes.append(Discourse())
        modes[-1].add(parts)
    if modes:
        several_if = None
        match main[-1:]:
            case [(Provided(condition), Word.INSTEAD, Word.SEVERAL_MODES)]:
                several_if, main = condition, main[:-1]
        require(
            main and main[-1][-1] == Word.ONE_MODE and 2 <= len(modes) <= 4, "modes with no choice of them"
        )
        main[-1] = (*main[-1][:-1], Modes(tuple(mode.effects() for mode in modes), several_if))
    discourse = Discourse()
    for parts in main:
        discourse.add(parts)
    return discourse.effects()
