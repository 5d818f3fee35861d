"""From the text of one ability to its tree: icons, cost, sentences and modes."""

import re
from dataclasses import replace
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import ALL_AREAS, Area, Event, Who, Zone
from penlight.engine.cards.language.discourse import Discourse
from penlight.engine.cards.language.events import When
from penlight.engine.cards.language.markup import TRIGGER, split_cost, split_sentences
from penlight.engine.cards.language.parser import parse_sentence
from penlight.engine.cards.language.parts import Provided, Rider, Subject, Word
from penlight.engine.cards.language.references import References
from penlight.engine.cards.language.riders import amend, with_zone
from penlight.engine.cards.language.rules import require

_HEADER = re.compile(rf"({TRIGGER}(?:/{TRIGGER})*)((?:<(?:once|twice|left|centre|right)>)*)(.+)")
_MODE = "・"
Sentence = tuple[Any, ...]


def parse_ability(text: str) -> t.Ability:
    """Parse one normalised ability. Every character counts, or the ability is `Unsupported`."""
    try:
        return _parse(text)
    except t.Unsupported as refusal:
        raise refusal if "▶" in str(refusal) else t.Unsupported(f"{refusal}, in: ▶{text}") from None


def _parse(text: str) -> t.Ability:
    header = _HEADER.fullmatch(text)
    if not header:
        raise t.Unsupported(f"expected a trigger icon at ▶{text}")
    require(text.endswith("。"), f"the text stops short: {text}▶")
    *costs, body = split_cost(header[3])
    require(len(costs) <= 1, "more than one cost")
    ability, references = _from_icons(re.findall(r"\w+", header[1] + header[2])), References()
    if costs:
        ability = _with_cost(ability, parse_sentence(costs[0]), references)
    blocks, riders = _read_sentences(body)
    if not ability.events:
        ability, blocks[0][0] = _with_event(ability, blocks[0][0], references)
    ability = replace(ability, effects=_effects(blocks[0], blocks[1:], references))
    for rider in riders:
        ability = amend(ability, rider)
    return with_zone(ability)


def _from_icons(icons: list[str]) -> t.Ability:
    events = tuple(Event[icon.upper()] for icon in icons if icon.upper() in Event.__members__)
    require(len(set(icons)) == len(icons) and not {"once", "twice"} <= set(icons), "an icon is repeated")
    timed = set(events) <= {Event.DEBUT, Event.LIVE_START, Event.LIVE_SUCCESS} and "automatic" not in icons
    require(timed or len(events) + ("automatic" in icons) == 1, "these triggers do not combine")
    areas = sum(1 << area for area in Area if area.name.lower() in icons)
    return t.Ability(events, (), areas=areas or ALL_AREAS, limit=("once" in icons) + 2 * ("twice" in icons))


def _read_sentences(body: str) -> tuple[list[list[Sentence]], list[Rider]]:
    """Return the main sentences and then those of each mode; and the riders, which come last."""
    blocks: list[list[Sentence]] = [[]]
    riders = []
    for text in split_sentences(body):
        parts = parse_sentence(text.removeprefix(_MODE))
        if isinstance(parts[-1], Rider) and parts[:-1] in ((), (Subject(Who.MASTER),)):
            riders.append(parts[-1])
            continue
        require(not riders, "a sentence follows the ability's closing terms")
        blocks += [[]] * text.startswith(_MODE)
        blocks[-1].append(parts)
    require(blocks[0], "no effect")
    return blocks, riders


def _with_event(ability: t.Ability, opening: Sentence, references: References) -> tuple[t.Ability, Sentence]:
    """Take the event off the front of an automatic ability."""
    when = opening[0]
    if isinstance(when, Provided) and when.as_event and any(node is Zone.YELL for node in t.walk(when)):
        when = When((Event.YELL,), when.condition)  # Tested as the yell happens (Q120).
    require(isinstance(when, When) and opening[1:], "an automatic ability names no event")
    only_if = when.only_if and references.condition(when.only_if)
    if Event.YELL in when.events:  # "Those cards" are the whole yell, whichever of them the event spoke of.
        references.condition(t.exists((t.In(Who.MASTER, Zone.YELL),)))
    return replace(ability, events=when.events, only_if=only_if, zone=when.zone), opening[1:]


def _with_cost(ability: t.Ability, parts: Sentence, references: References) -> t.Ability:
    """A closing てもよい makes the whole cost optional."""
    if not ability.events:
        ability, parts = _with_event(ability, parts, references)
    if isinstance(parts[0], Provided) and parts[1:]:
        ability, parts = replace(ability, provided=references.condition(parts[0].condition)), parts[1:]
    optional = isinstance(parts[-1], t.May)
    discourse = Discourse(references)
    discourse.add((*parts[:-1], *parts[-1].effects) if optional else parts)
    return replace(ability, cost=discourse.effects(), optional=optional)


def _effects(main: list[Sentence], modes: list[list[Sentence]], references: References) -> t.Effects:
    if modes:
        several_if = None
        match main[-1]:
            case (Provided(condition), Word.INSTEAD, Word.SEVERAL_MODES):
                several_if, main = References().condition(condition), main[:-1]
        require(main and main[-1][-1] == Word.ONE_MODE and len(modes) > 1, "modes with no choice of them")
        choice = t.Modes(tuple(_effects(mode, [], References()) for mode in modes), several_if)
        main = [*main[:-1], (*main[-1][:-1], choice)]
    discourse = Discourse(references)
    for parts in main:
        discourse.add(parts)
    return discourse.effects()
