"""Compiling a catalog of cards into the tables of a pool."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import (
    ABILITY,
    CARD,
    FIRST_ANNOUNCED,
    INSTRUCTION,
    MAX_ABILITIES_PER_CARD,
    MAX_CARDS,
    MAX_CODE,
    MAX_OPERANDS,
    MAX_TAGS,
    NAME_PARTS,
    NAMES_PER_CARD,
    NO_GUARD,
    NO_TAG,
    OPERANDS,
    Event,
    Op,
    Operand,
    Stat,
)
from penlight.engine.cards.catalog import Catalog
from penlight.engine.cards.english import read_ability
from penlight.engine.cards.language.abilities import parse_ability
from penlight.engine.cards.language.markup import normalise, split_abilities
from penlight.engine.cards.lowering.abilities import Program, lower
from penlight.engine.cards.lowering.assembler import Instruction
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.printed import Kind, PrintedCard
from penlight.engine.cards.scripts import Script, fingerprint, scripts_by_card, write_script
from penlight.engine.errors import InputError


@dataclass
class CompiledCard:
    programs: list[Program] = field(default_factory=list)
    innate: list[t.Effect] = field(default_factory=list)


def parse_card(card: PrintedCard) -> list[t.Ability]:
    """Return a card's abilities as trees, or raise `Unsupported`."""
    return [parse_ability(text) for text in split_abilities(normalise(card.text))]


def abilities_of(card: PrintedCard, script: Script | None) -> list[t.Ability]:
    if script and script.text != fingerprint(card.text):
        raise t.Unsupported(
            f"its script, in {script.source}, was written for another text; "
            f"check it against the card, then write `text {fingerprint(card.text)}`"
        )
    return list(script.abilities) if script else parse_card(card)


def is_innate(ability: t.Ability) -> bool:
    """Test for a constant that is a plain property of the card, and so needs no code."""
    plain = ability == t.Ability((Event.CONSTANT,), ability.effects)
    return plain and all(isinstance(effect, t.Innate | t.CountsAs) for effect in ability.effects)


def compile_card(card: PrintedCard, script: Script | None = None) -> CompiledCard:
    if card.problem:
        raise t.Unsupported(card.problem)
    compiled = CompiledCard()
    for ability in abilities_of(card, script):
        if is_innate(ability):
            compiled.innate += ability.effects
        else:
            compiled.programs.append(_lowered(ability, card))
    if len(compiled.programs) > MAX_ABILITIES_PER_CARD or len(card.names) > NAMES_PER_CARD:
        raise t.Unsupported(f"more than {MAX_ABILITIES_PER_CARD} abilities or {NAMES_PER_CARD} names")
    return compiled


def _lowered(ability: t.Ability, card: PrintedCard) -> Program:
    try:
        return lower(ability, card.kind == Kind.LIVE)
    except t.Unsupported as refusal:
        raise t.Unsupported(f"{refusal}, in: ▶{read_ability(ability)}") from None


def compile_catalog(catalog: Catalog, own_scripts: Sequence[Script] = ()) -> CardPool:
    """Compile every member and Live. One that cannot be compiled is left out, with the reason."""
    scripts = scripts_by_card(catalog, own_scripts)
    compiled, unsupported = {}, {}
    for card in catalog:
        if card.kind != Kind.ENERGY:
            try:
                compiled[card] = compile_card(card, scripts.get(card.number))
            except t.Unsupported as reason:
                unsupported[card.number] = str(reason)
    linker = _Linker(len(compiled))
    for index, (card, result) in enumerate(compiled.items(), start=1):
        linker.add(linker.cards[index], card, result)
    for index, card in enumerate(compiled, start=1):
        linker.add_name_parts(linker.cards[index], card)
    if max(len(linker.cards), len(linker.abilities)) > MAX_CARDS or len(linker.code) > MAX_CODE:
        raise InputError(f"the card lists hold more than {MAX_CARDS} cards or abilities, or too much code")
    return CardPool(
        catalog,
        numbers=("", *(card.number for card in compiled)),
        unsupported=unsupported,
        scripts={
            card.number: write_script(card, scripts[card.number].abilities)
            for card in compiled
            if card.number in scripts
        },
        tags=tuple(linker.tags),
        names=tuple(linker.names),
        cards=linker.cards,
        abilities=_table(linker.abilities, ABILITY),
        code=_table(linker.code, INSTRUCTION),
    )


def _events(abilities: list[t.Ability]) -> int:
    return sum({1 << event for ability in abilities for event in ability.events})


def _table(rows: list[tuple[int, ...]], dtype: np.dtype) -> np.ndarray:
    table = np.zeros(len(rows), dtype)  # Zeroed padding, so that the same cards give the same bytes.
    table[:] = rows
    return table


class _Linker:
    """Numbers the names and tags, and lays all code end to end."""

    def __init__(self, cards: int) -> None:
        self.cards = np.zeros(cards + 1, CARD)
        self.abilities: list[tuple[int, ...]] = []
        self.code: list[tuple[int, ...]] = []
        self.tags: dict[str, int] = {}
        self.names: dict[str, int] = {"": 0}
        self._starts: dict[tuple[Instruction, ...], int] = {}
        self._place(((Op.END,),))  # Address 0 means no guard.

    def add(self, row: np.void, card: PrintedCard, compiled: CompiledCard) -> None:
        is_live = card.kind == Kind.LIVE
        stats, units = row["stats"], list(card.units)
        stats[Stat.NEED if is_live else Stat.HEARTS :][: len(card.hearts)] = card.hearts
        stats[[Stat.BLADES, Stat.COST, Stat.SCORE]] = card.blades, card.cost, card.score
        stats[[Stat.BLADE_HEART, Stat.DRAW_ICONS, Stat.SCORE_ICONS]] = (
            card.blade_heart,
            card.draw_icons,
            card.score_icons,
        )
        for innate in compiled.innate:
            if isinstance(innate, t.CountsAs):
                units += innate.units
            elif isinstance(innate, t.Innate):
                stats[innate.stat] = 1
                stats[Stat.BATON_TOUCH_TAG] += 1 + self._tag(innate.except_for) if innate.except_for else 0
        row["is_live"] = is_live
        row["groups"] = sum({1 << self._tag(group) for group in card.groups})
        row["units"] = sum({1 << self._tag(unit) for unit in units})
        row["names"][: len(card.names)] = [self._name(name) for name in card.names]
        row["name_groups"] = NO_TAG
        if len(card.names) == len(card.groups) > 1:
            row["name_groups"][: len(card.groups)] = [self._tag(group) for group in card.groups]
        rows = [self._ability_row(program) for program in compiled.programs]  # Granted abilities go first.
        row["first_ability"], row["ability_count"] = len(self.abilities), len(rows)
        self.abilities += rows
        trees = [program.ability for program in compiled.programs]
        row["events"] = _events(trees) | bool(compiled.innate) << Event.CONSTANT
        nested = [node for node in t.walk(tuple(trees)) if isinstance(node, t.Ability)]
        row["watches"] = _events(nested) >> FIRST_ANNOUNCED << FIRST_ANNOUNCED

    def add_name_parts(self, row: np.void, card: PrintedCard) -> None:
        parts = [index for part, index in self.names.items() if index and any(part in n for n in card.names)]
        if len(parts) > NAME_PARTS:
            raise InputError(f"the name of {card.number} contains more than {NAME_PARTS} other names")
        row["name_parts"][: len(parts)] = parts

    def _ability_row(self, program: Program) -> tuple[int, ...]:
        ability, guard = program.ability, self._place(program.guard) if program.guard else NO_GUARD
        where = program.zone, ability.areas
        return (
            guard,
            self._place(program.body),
            program.does,
            _events([ability]),
            *where,
            ability.limit,
            program.layer,
        )

    def _place(self, code: tuple[Instruction, ...]) -> int:
        if code not in self._starts:
            granted = {
                each: self._add_granted(each) for line in code for each in line if isinstance(each, Program)
            }
            start = self._starts[code] = len(self.code)
            for op, *operands in code:
                pairs = zip(OPERANDS[op].values(), operands, strict=True)
                linked = [self._operand(kind, granted.get(value, value), start) for kind, value in pairs]
                self.code.append((op, *linked, *[0] * (MAX_OPERANDS - len(linked))))
        return self._starts[code]

    def _add_granted(self, program: Program) -> int:
        self.abilities.append(self._ability_row(program))
        return len(self.abilities) - 1

    def _operand(self, kind: object, value: int | str | None, start: int) -> int:
        if isinstance(value, str):
            return self._tag(value) if kind is Operand.TAG else self._name(value)
        if value is None:
            return NO_TAG
        return value + start if kind is Operand.LABEL else int(value)

    def _tag(self, tag: str) -> int:
        if self.tags.setdefault(tag, len(self.tags)) >= MAX_TAGS:
            raise InputError(f"the card lists name more than {MAX_TAGS} groups and units, up to {tag}")
        return self.tags[tag]

    def _name(self, name: str) -> int:
        return self.names.setdefault(name, len(self.names))
