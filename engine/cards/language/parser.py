"""Parsing one sentence. It has to have exactly one meaning.

Lark compiles the grammar. Its Earley parser would take a minute over a card list, so the rules are run
top-down here, keeping every meaning of every rule at every position. A refused reading ends at once.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lark import Lark

from penlight.engine.cards.language import (  # noqa: F401 (they fill READERS)
    changes,
    conditions,
    events,
    nouns,
    numbers,
    parts,
    qualities,
    verbs,
)
from penlight.engine.cards.language.rules import READERS
from penlight.engine.cards.tree import Unsupported

MAX_SENTENCE = 300
MAX_READINGS = 500
MAX_WORK = 100_000

Reading = tuple[int, tuple[Any, ...]]
"""Where a phrase ends, and the values that it hands to the rule around it."""


@dataclass
class _Fork:
    """The alternatives of one rule, as a trie of their symbols."""

    onward: dict[str, "_Fork"] = field(default_factory=lambda: defaultdict(_Fork))
    finish: list[Callable[[tuple[tuple[Any, ...], ...]], tuple[Any, ...]]] = field(default_factory=list)


@functools.cache
def _grammar() -> tuple[dict[str, _Fork], dict[str, re.Pattern[str]]]:
    source = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    lark = Lark(source, start="sentence", maybe_placeholders=True)
    rules: dict[str, _Fork] = defaultdict(_Fork)
    for rule in lark.rules:
        fork = rules[str(rule.origin.name)]
        for symbol in rule.expansion:
            fork = fork.onward[str(symbol.name)]
        fork.finish.append(functools.partial(_meaning, rule))
    return rules, {terminal.name: re.compile(terminal.pattern.to_regexp()) for terminal in lark.terminals}


def _meaning(rule: Any, matched: tuple[tuple[Any, ...], ...]) -> tuple[Any, ...]:
    """Apply a rule's reader, under Lark's conventions for dropped tokens, [placeholders] and inlining."""
    values: list[Any] = []
    pairs = zip(rule.expansion, matched, strict=True)
    for is_placeholder in rule.options.empty_indices or [False] * len(matched):
        symbol, found = (None, (None,)) if is_placeholder else next(pairs)
        if not getattr(symbol, "filter_out", False) or rule.options.keep_all_tokens:
            values += found
    inlined = rule.origin.name.startswith("_") or (rule.options.expand1 and len(values) == 1)
    return (
        tuple(values) if inlined and not rule.alias else (READERS[rule.alias or rule.origin.name](*values),)
    )


class _Parse:
    def __init__(self, text: str) -> None:
        self._text = text
        self._rules, self._terminals = _grammar()
        self._known: dict[tuple[str, int], list[Reading]] = {}
        self._open: dict[tuple[str, int], bool] = {}
        """The rules being read, and whether each has been needed inside itself."""
        self._work = self.furthest = 0
        self.refusal = (0, "")

    def readings(self, symbol: str, start: int) -> list[Reading]:
        if terminal := self._terminals.get(symbol):
            match = terminal.match(self._text, start)
            if not match:
                return []
            self.furthest = max(self.furthest, match.end())
            return [(match.end(), (match[0],))]
        key = symbol, start
        if key in self._open:
            self._open[key] = True
        elif key not in self._known:
            self._read_rule(symbol, start)
        return self._known[key]

    def _read_rule(self, symbol: str, start: int) -> None:
        """Read a rule. One that can begin with itself is read again until it finds nothing new."""
        fork, older = self._rules[symbol], len(self._known)
        found = self._known[symbol, start] = []
        self._open[symbol, start], size = False, -1
        while size < len(found):
            size = len(found)
            self._follow(fork, start, (), found, skip=symbol)
            for end, values in found if symbol in fork.onward else ():  # A repetition grows as it is read.
                self._follow(fork.onward[symbol], end, (values,), found)
            if not self._open[symbol, start]:
                break
            for key in [key for key in list(self._known)[older + 1 :] if key[1] == start]:
                del self._known[key]  # These were read with too little of this rule.
        del self._open[symbol, start]

    def _follow(
        self, fork: _Fork, at: int, matched: tuple[Any, ...], found: list[Reading], skip: str = ""
    ) -> None:
        self._work += 1
        if self._work > MAX_WORK or len(found) > MAX_READINGS:
            raise Unsupported(f"too many ways to read: ▶{self._text}")
        for finish in fork.finish:
            try:
                reading = at, finish(matched)
            except Unsupported as refusal:
                self.refusal = max(self.refusal, (at, str(refusal)))
                continue
            if reading not in found:
                found.append(reading)
        for symbol, onward in fork.onward.items():
            for end, values in tuple(self.readings(symbol, at)) if symbol != skip else ():
                self._follow(onward, end, (*matched, values), found)


def _between_digits(text: str, index: int) -> bool:
    return text[index - 1 : index].isdigit() and text[index + 1 : index + 2].isdigit()


@functools.cache
def parse_sentence(sentence: str) -> tuple[Any, ...]:
    """Return the parts of a normalised sentence, in order."""
    if len(sentence) > MAX_SENTENCE:
        raise Unsupported(f"a sentence is longer than {MAX_SENTENCE} characters")
    kept = [
        index
        for index, character in enumerate(sentence)
        if character != "、" or _between_digits(sentence, index)
    ]
    parse = _Parse("".join(sentence[index] for index in kept))
    meanings = [values[0] for end, values in parse.readings("sentence", 0) if end == len(kept)]
    if len(meanings) == 1:
        return meanings[0]
    if meanings:
        raise Unsupported(f"more than one meaning in: ▶{sentence}")
    stop = [*kept, len(sentence)][parse.furthest]
    reason = parse.refusal[1] if parse.refusal[0] == parse.furthest > 0 else "unknown wording"
    raise Unsupported(f"{reason} at ▶ in: {sentence[:stop]}▶{sentence[stop:]}")
