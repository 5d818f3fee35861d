"""The two uses of the table: playing a game, and stepping through a record."""

import secrets
import threading
from collections.abc import Callable, Mapping
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from penlight.engine.analysis.chances import odds_in
from penlight.engine.analysis.faces import face, faces_in
from penlight.engine.analysis.narration import live_score
from penlight.engine.analysis.records import GameRecord
from penlight.engine.analysis.review import review
from penlight.engine.analysis.sight import BOTH
from penlight.engine.analysis.sitting import PERSON, Sitting
from penlight.engine.cards.pool import CardPool
from penlight.engine.errors import InputError
from penlight.engine.games.loveca import Loveca
from penlight.engine.play.agents import Agent
from penlight.engine.rng import derive_seed
from penlight.web.server import new_app, with_page

STRENGTHS = {
    "Champion": "champion:sims=256",
    "Champion, no search": "champion:sims=0",
    "Rules of thumb": "heuristic",
    "Random": "random",
}
_HINTS = "champion:sims=128,considered=32"


class NewGame(BaseModel):
    deck: int = Field(ge=0)
    opponent_deck: int = Field(ge=0)
    strength: int = Field(ge=0)


class Click(BaseModel):
    serial: int
    """Of the view that was clicked on, so that a second click or an old tab cannot answer the next question."""
    option: int = 0


def _with_faces(pool: CardPool, content: dict[str, Any]) -> JSONResponse:
    return JSONResponse(content | {"faces": faces_in(pool, content)})


def _review(pool: CardPool, record: GameRecord, viewer: int | None) -> dict[str, Any]:
    seats = [{"player": seat.player, "deck": seat.deck} for seat in record.seats]
    return {"mode": "replay", "seats": seats, "viewer": viewer, **review(pool, record, viewer)}


class Room:
    """Holds the one game that is being played, which outlasts a reload."""

    def __init__(
        self, game: Loveca, opponents: Mapping[str, Agent], folder: Path | None, seed: int | None
    ) -> None:
        self.game, self._opponents, self._folder, self._seed = game, opponents, folder, seed
        self.sitting: Sitting | None = None
        self.serial, self._games, self._file = 0, count(), folder

    def view(self) -> dict[str, Any]:
        menu = {"decks": [deck.name for deck in self.game.decks], "strengths": list(self._opponents)}
        view = {"mode": "play", "serial": self.serial, **menu}
        if not self.sitting:
            return view
        seats = [{"player": seat.player, "deck": seat.deck} for seat in self.sitting.record().seats]
        return view | self.sitting.view() | {"seats": seats, "saved": self._file and str(self._file)}

    def start(self, wish: NewGame) -> None:
        if max(wish.deck, wish.opponent_deck) >= len(self.game.decks) or wish.strength >= len(
            self._opponents
        ):
            raise InputError("there is no such deck or opponent")
        name, agent = list(self._opponents.items())[wish.strength]
        deal = derive_seed(
            secrets.randbits(64) if self._seed is None else self._seed, "table", next(self._games)
        )
        self.sitting = Sitting(self.game, self.game.setup(wish.deck, wish.opponent_deck), agent, name, deal)
        self._file = (
            self._folder and self._folder / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}.json"
        )
        self.serial += 1

    def change(self, click: Click, how: Callable[[Sitting], None]) -> None:
        if click.serial != self.serial:
            raise HTTPException(409, "the game has moved on")
        how(self.playing)
        self.serial += 1
        if self._file:
            self.playing.record().save(self._file)

    def finished(self) -> GameRecord:
        """In mid-game, a review would show when the opponent had a choice."""
        if not self.playing.position.is_over:
            raise InputError("the game is not over")
        return self.playing.record()

    @property
    def playing(self) -> Sitting:
        if not self.sitting:
            raise InputError("no game has been started")
        return self.sitting


def table_app(
    game: Loveca,
    opponents: Mapping[str, Agent] | None = None,
    folder: Path | None = None,
    seed: int | None = None,
) -> FastAPI:
    """Offer any two of the game's decks. Games are saved in `folder` as they go. With no seed, deals are random."""
    opponents = opponents or {name: Agent.parse(text) for name, text in STRENGTHS.items()}
    app, room, lock, adviser = (
        new_app(),
        Room(game, opponents, folder, seed),
        threading.Lock(),
        Agent.parse(_HINTS),
    )
    app.state.room = room
    _warm_up(game, opponents, adviser)

    def after(work: Callable[[], Any]) -> JSONResponse:
        """Answer with what `work` returns, or else with the view."""
        with lock:
            return _with_faces(game.pool, work() or room.view())

    @app.get("/api/view")
    def view() -> JSONResponse:
        return after(room.view)

    @app.post("/api/new")
    def new(wish: NewGame) -> JSONResponse:
        return after(lambda: room.start(wish))

    @app.post("/api/choose")
    def choose(click: Click) -> JSONResponse:
        return after(lambda: room.change(click, lambda sitting: sitting.choose(click.option)))

    @app.post("/api/undo")
    def undo(click: Click) -> JSONResponse:
        return after(lambda: room.change(click, Sitting.undo))

    @app.get("/api/hints")
    def hints() -> JSONResponse:
        return after(lambda: {"serial": room.serial, "hints": room.playing.hints(adviser)})

    @app.get("/api/odds")
    def odds() -> JSONResponse:
        return after(lambda: {"serial": room.serial, "odds": room.playing.odds()})

    @app.get("/api/review")
    def own_review() -> JSONResponse:
        return after(lambda: _review(game.pool, room.finished(), PERSON))

    return with_page(app)


def _warm_up(game: Loveca, opponents: Mapping[str, Agent], adviser: Agent) -> None:
    """Load the models and the compiled code now, so that the first click is as quick as any."""
    for deck in game.decks:
        for number in deck.cards:
            face(game.pool, number)
    sitting = Sitting(game, 0, Agent.parse("random"), "", 0)
    for agent in opponents.values():
        agent.choose(sitting.position)
    sitting.hints(adviser)
    odds_in(sitting.position, PERSON, 0)
    live_score(sitting.position, PERSON)
    while not sitting.position.is_over and sitting.view()["table"]["turn"] < 4:
        sitting.choose(0)


def replay_app(pool: CardPool, record: GameRecord, viewer: int | None = BOTH) -> FastAPI:
    app, content = new_app(), _review(pool, record, viewer)

    @app.get("/api/view")
    def view() -> JSONResponse:
        return _with_faces(pool, content)

    return with_page(app)
