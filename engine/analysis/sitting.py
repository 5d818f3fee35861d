"""A game between a person and an agent. All that it tells the person is what they may see."""

from collections import Counter
from dataclasses import asdict
from itertools import combinations
from typing import Any

from penlight.engine.analysis.advice import best_moves
from penlight.engine.analysis.chances import odds_in
from penlight.engine.analysis.narration import Line, narrate
from penlight.engine.analysis.records import GameRecord
from penlight.engine.analysis.sight import cards_in, decision, sight
from penlight.engine.bits import members
from penlight.engine.cards.bytecode import Prompt, Zone
from penlight.engine.errors import InputError
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.loveca.state import SET_LIMIT
from penlight.engine.games.position import Position
from penlight.engine.play.agents import Agent
from penlight.engine.rng import derive_seed

PERSON = 0
_HINT_SEARCHES, _HINTS, _MOST_ODDS = 8, 3, 12


class Sitting:
    def __init__(self, game: Loveca, setup: int, opponent: Agent, name: str, deal: int) -> None:
        self.game, self.name, self._setup, self._opponent, self._deal = game, name, setup, opponent, deal
        self.position = Position.dealt(game, deal, setup)
        self._actions: list[int] = []
        self._log: list[Line] = []
        self._before_picks: list[Position] = []
        self._let_opponent_play()

    def view(self) -> dict[str, Any]:
        question = None if self.position.is_over else decision(self.position) | {"can_undo": self._can_undo}
        return {"table": sight(self.position, PERSON), "decision": question, "log": self._log}

    def choose(self, option: int) -> None:
        """Take one of the decision's options, and let the opponent answer."""
        state = self.position.states[0]
        if not 0 <= option < state["action_count"]:
            raise InputError(f"there is no option {option}")
        self._before_picks = [
            *self._before_picks[: len(members(state["picked"][PERSON]))],
            self.position.copy(),
        ]
        self._play(int(state["actions"][option]))
        self._let_opponent_play()

    @property
    def _can_undo(self) -> bool:
        """A pick for the mulligan or the Live shows nothing until the last is made."""
        state = self.position.states[0]
        return bool(state["prompt"] in (Prompt.MULLIGAN, Prompt.SET_LIVE) and state["picked"][PERSON])

    def undo(self) -> None:
        if not self._can_undo:
            raise InputError("there is no pick to take back")
        self.position = self._before_picks.pop()
        self._actions.pop()

    def hints(self, agent: Agent) -> list[dict[str, Any]]:
        if self.position.is_over:
            return []
        legal = self.position.legal_codes()
        moves = best_moves(agent, [self.position] * _HINT_SEARCHES, _HINTS, len(self._actions))
        return [
            {"option": legal.index(move.code), "text": move.text, "chance": move.chance, "then": move.then}
            for move in moves
        ]

    def odds(self) -> list[dict[str, Any]]:
        """For the Lives that are set; else for each way to set those in the hand, with any that are picked."""
        state, zones = self.position.states[0], self.position.states[0]["players"][PERSON]["zones"]
        if zones[Zone.YELL]:
            return []
        held = members(zones[Zone.HAND] & zones[Zone.LIVES])
        choices = [
            sum(1 << slot for slot in slots)
            for size in range(SET_LIMIT)
            for slots in combinations(held, size + 1)
        ]
        if set_already := int((zones[Zone.FACE_DOWN] | zones[Zone.LIVE]) & zones[Zone.LIVES]):
            choices = [set_already]
        picked = int(state["picked"][PERSON] & zones[Zone.LIVES]) * (state["prompt"] == Prompt.SET_LIVE)
        wanted = Counter(cards_in(self.position, PERSON, picked))
        distinct = {tuple(cards_in(self.position, PERSON, lives)): lives for lives in choices}
        picks = len(members(state["picked"][PERSON])) if state["prompt"] == Prompt.SET_LIVE else 0
        odds = [  # Each card that is set is replaced from the deck before the yell.
            odds_in(
                self.position,
                PERSON,
                lives,
                drawn_first=0 if set_already else picks + len(names) - wanted.total(),
            )
            for names, lives in distinct.items()
            if wanted <= Counter(names)
        ]
        return [asdict(each) for each in odds if len(each.lives) == 1 or each.chance > 0 or len(odds) == 1][
            :_MOST_ODDS
        ]

    def record(self) -> GameRecord:
        """It holds the deal, and so every hidden card."""
        status, turns = self.position.status, int(self.position.states["turn"][0])
        return GameRecord.of(
            self.game, ["You", self.name], self._setup, self._deal, list(self._actions), status, turns
        )

    def _play(self, code: int) -> None:
        self._log += narrate(self.position, code, PERSON)
        self.position.step(code)
        self._actions.append(code)

    def _let_opponent_play(self) -> None:
        while not self.position.is_over and self.position.to_act != PERSON:
            self._play(self._opponent.choose(self.position, derive_seed(self._deal, len(self._actions))).code)
