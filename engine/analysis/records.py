"""A game of Loveca as a small file: both decks, the seed of the deal, and the actions."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from penlight.engine.cards.decks import Deck
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.textfiles import MIB, parse_json, read_text
from penlight.engine.errors import InputError
from penlight.engine.files import save
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.loveca.state import ENERGY_CARDS
from penlight.engine.games.position import Position
from penlight.engine.play.table import Played

FORMAT, FORMAT_VERSION = "penlight-game", 1
_MAX_ACTIONS = 20_000


class Seat(BaseModel):
    player: str = Field(max_length=1000)
    deck: str = Field(max_length=1000)
    cards: list[tuple[str, Annotated[int, Field(ge=1, le=60)]]] = Field(max_length=60)
    """Numbers and counts, in the order that the shuffle starts from."""


class GameRecord(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: str = FORMAT
    version: int = FORMAT_VERSION
    seats: tuple[Seat, Seat]
    deal: str = Field(pattern="^[0-9a-f]{16}$")
    """In hexadecimal, since many readers of JSON round long numbers."""
    actions: list[Annotated[int, Field(ge=0, lt=1 << 16)]] = Field(max_length=_MAX_ACTIONS)
    result: str
    turns: int

    @classmethod
    def of(
        cls,
        game: Loveca,
        players: Sequence[str],
        setup: int,
        deal: int,
        actions: list[int],
        status: int,
        turns: int,
    ) -> "GameRecord":
        first, second = (
            Seat(player=player, deck=game.decks[index].name, cards=_listing(game, index))
            for player, index in zip(players, divmod(setup, len(game.decks)), strict=True)
        )
        result = Status(status).name.lower()
        return cls(
            seats=(first, second), deal=f"{deal % 2**64:016x}", actions=actions, result=result, turns=turns
        )

    def text(self) -> str:
        return self.model_dump_json() + "\n"

    def save(self, path: Path) -> None:
        save(path, self.text().encode())

    def start(self, pool: CardPool) -> Position:
        decks = [Deck(seat.deck, dict(seat.cards), ENERGY_CARDS) for seat in self.seats]
        game, deal = (
            Loveca(pool, decks, as_listed=True),
            int.from_bytes(bytes.fromhex(self.deal), signed=True),
        )
        return Position.dealt(game, deal, game.setup(0, 1))

    def positions(self, pool: CardPool) -> list[Position]:
        """Return the position before each action, and the last."""
        positions, hint = [self.start(pool)], "have the cards changed since it was played?"
        for number, action in enumerate(self.actions, start=1):
            positions.append(positions[-1].copy())
            try:
                positions[-1].step(action)
            except InputError:
                raise InputError(f"action {number} is not legal; {hint}") from None
        if (positions[-1].status.name.lower(), positions[-1].states["turn"][0]) != (self.result, self.turns):
            raise InputError(f"its actions lead to another result than it states; {hint}")
        return positions


def _listing(game: Loveca, index: int) -> list[tuple[str, int]]:
    return list(Counter(game.pool.numbers[row] for row in game.rules["decks"][0, index]).items())


def read_record(path: Path | str) -> GameRecord:
    document = parse_json(read_text(Path(path), MIB), str(path))
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path}: not a record of a game; `penlight play` and `--save` write those")
    if (version := document.get("version")) != FORMAT_VERSION:
        raise InputError(
            f"{path}: has format version {json.dumps(version)}; this release reads {FORMAT_VERSION}"
        )
    try:
        return GameRecord.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None


class Scribe:
    """Notes the actions of a batch of games. Give its `record` to `table.play` as the watcher."""

    def __init__(self, game: Loveca) -> None:
        self._game = game
        self._rounds: list[np.ndarray] = []

    def record(self, states: np.ndarray, games: np.ndarray, decisions: np.ndarray) -> None:
        self._rounds.append(np.stack([games, decisions["action"]]))

    def records(self, played: Played, players: Sequence[str]) -> Iterator[GameRecord]:
        """For a batch of pairs, in which the players change seats."""
        games, actions = np.concatenate(self._rounds, axis=1)
        for index in range(len(played.status)):
            setup, deal, status, turns = (
                int(column[index]) for column in (played.setups, played.seeds, played.status, played.turns)
            )
            seated = players[::-1] if index % 2 else players
            yield GameRecord.of(
                self._game, seated, setup, deal, actions[games == index].tolist(), status, turns
            )
