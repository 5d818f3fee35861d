"""Running a scene's statements. The language is described in docs/scenes.md."""

import re

import numpy as np

from penlight.engine.cards.bytecode import Prompt, Zone
from penlight.engine.cards.catalog import Catalog
from penlight.engine.cards.compiler import compile_catalog
from penlight.engine.cards.english import words
from penlight.engine.cards.pool import CardPool
from penlight.engine.errors import InputError
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.loveca.actions import PASS
from penlight.engine.games.loveca.state import Step
from penlight.engine.games.position import Position, check_room
from penlight.engine.scenes.cast import Cast
from penlight.engine.scenes.facts import PLAYERS, Facts
from penlight.engine.scenes.staging import AREA_WORDS, Side, open_main_phase
from penlight.engine.scenes.stepping import Command, carry_out

_STEPS = {words(step): step for step in Step if step >= Step.ACTIVE}
_SHARED_STEPS = (Step.LIVE_SUCCESS, Step.JUDGE, Step.CLEAN_UP, Step.END_OF_TURN)


class Scene:
    """A position set out by a script. A check that fails is an `AssertionError`."""

    def __init__(self, script: str, cards: CardPool | None = None) -> None:
        self._cast = Cast(cards)
        self._sides = (Side(), Side())
        self._turn, self._leader = 3, 0
        self._position: Position | None = None
        self._goal: tuple[Step, int, int] | None = None
        self.run(script)

    @property
    def position(self) -> Position:
        """The game as it stands. Once it is asked for, the setting is fixed."""
        self._position = self._position or self._begin()
        return self._position

    def run(self, script: str) -> "Scene":
        for number, line in enumerate(script.splitlines(), start=1):
            for statement in filter(None, map(str.strip, line.partition("#")[0].split(";"))):
                try:
                    self._run(statement)
                except (InputError, AssertionError) as error:
                    table = f"\n{self._position.describe(0)}" if self._position else ""
                    raise type(error)(f"line {number}, '{statement}': {error}{table}") from None
        return self

    def read(self, fact: str) -> str | int | list[str]:
        return self._facts(fact).read()

    def _run(self, statement: str) -> None:
        verb, _, rest = statement.partition(" ")
        if match := re.fullmatch(r"(\S+) *:= *(.*)", statement):
            self._cast.declare(match[1], match[2])
        elif match := re.fullmatch(r"([\w.]+): *(.*)", statement):
            self._set(match[1], match[2])
        elif match := re.fullmatch(r"(\S+) += *(.*)", statement):
            self._check(match[1], match[2])
        elif verb in ("can", "cannot"):
            self._check_offer(rest, verb == "can")
        elif verb == "go":
            self._go(rest)
        elif verb == "enter":
            self._enter(*rest.rpartition(" ")[::2])
        else:
            self._carry_out(Command.ANSWER, self.position.find_action(statement).code)

    def _set(self, key: str, value: str) -> None:
        if self._position:
            raise InputError("the setting comes before any action or check")
        if key == "turn" and re.fullmatch(r"\d{1,3}", value):
            self._turn = int(value)
        elif key == "first" and value in PLAYERS:
            self._leader = PLAYERS.index(value)
        else:
            self._sides[key.startswith("their.")].set(key.removeprefix("their."), value, self._cast)

    def _begin(self) -> Position:
        decks = [side.deck_list(self._cast) for side in self._sides]
        pool = compile_catalog(Catalog(self._cast.cards.values()), self._cast.scripts)
        if len(pool.catalog) != len(self._cast.cards):
            raise InputError("two labels differ only in letter case")
        for label, reason in pool.unsupported.items():
            raise InputError(f"{label} is unsupported: {reason}")
        game = Loveca.unchecked(pool, decks)
        states = np.zeros(1, game.state)
        carry_out(states, game.rules, Command.DEAL.value, 0, 0)
        for side, player in zip(self._sides, states[0]["players"], strict=True):
            side.lay_out(player, pool)
        open_main_phase(states[0], self._turn, self._leader)
        carry_out(states, game.rules, Command.SETTLE.value, 0, 0)
        return Position(game, states)

    def _facts(self, path: str) -> Facts:
        assert isinstance(self.position.game, Loveca)
        return Facts(self.position.game, self.position.states[0], path)

    def _check(self, path: str, wanted: str) -> None:
        facts = self._facts(path)
        found = facts.read()
        expected: object = wanted
        if isinstance(found, list):
            expected = labels = self._cast.labels(wanted)
            if path.endswith("deck"):
                found = found[: len(labels)] if labels else found
            elif path.endswith("deck_bottom"):
                found = found[-len(labels) :]
            else:
                labels.sort()
        elif re.fullmatch(r"[+-]\d+", wanted) and "." in path.removeprefix("their."):
            expected = int(facts.printed()) + int(wanted)
        elif re.fullmatch(r"-?\d+", wanted):
            expected = int(wanted)
        if found != expected:
            raise AssertionError(f"expected {expected}, found {found}")

    def _check_offer(self, text: str, wanted: bool) -> None:
        if bool(self.position.matching_actions(text)) != wanted:
            raise AssertionError(
                f"the legal actions are: {'; '.join(map(str, self.position.legal_actions()))}"
            )

    def _enter(self, label: str, area: str) -> None:
        state = self.position.states[0]
        if state["prompt"] != Prompt.MAIN or area not in AREA_WORDS:
            raise InputError("a member can enter an area only in a main phase")
        slot = self._facts("their." * int(state["current"])).slot(label, (Zone.HAND,))
        self._carry_out(Command.DEBUT, slot, AREA_WORDS[area].value)

    def _go(self, target: str) -> None:
        name, state = target.removeprefix("their "), self.position.states[0]
        if name not in _STEPS:
            raise InputError(f"unknown step; there are: {', '.join(_STEPS)}")
        if state["prompt"] not in (Prompt.NONE, Prompt.MAIN, Prompt.SET_LIVE):
            raise InputError("a decision is open")
        self._goal = _STEPS[name], int(name != target), int(state["turn"]) + 1
        self._carry_out(*self._onward())

    def _onward(self) -> tuple[Command, int]:
        return Command.NEXT_STEP if self.position.states[0]["prompt"] == Prompt.NONE else Command.ANSWER, PASS

    def _carry_out(self, command: Command, first: int, second: int = 0) -> None:
        """Do one thing, and then go on towards the goal, if there is one, as far as no choice is needed."""
        states, state = self.position.states, self.position.states[0]
        while True:
            step_before = state["step"], state["current"]
            carry_out(states, self.position.game.rules, command.value, first, second)
            check_room(states)
            if (
                self._goal
                and state["step"] == self._goal[0]
                and step_before != (state["step"], state["current"])
            ):
                arrived = state["current"] == self._goal[1] or state["step"] in _SHARED_STEPS
                self._goal = None if arrived else self._goal
            if not self._goal or state["status"] != Status.ONGOING:
                return
            if state["turn"] > self._goal[2]:
                raise AssertionError(f"the {words(self._goal[0])} step never came")
            if state["prompt"] not in (Prompt.NONE, Prompt.MAIN, Prompt.SET_LIVE):
                return
            command, first = self._onward()
