"""Reading one fact of a scene, such as `their.hand.size` or `A.blades`."""

from collections.abc import Callable

import numpy as np

from penlight.engine.bits import members
from penlight.engine.cards.bytecode import COLOURS, Area, Energy, Prompt, Stat, Zone
from penlight.engine.cards.english import words
from penlight.engine.errors import InputError
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.loveca.state import EMPTY, PLAYER_SLOT, ZONES, Step
from penlight.engine.games.loveca.words import current_stats
from penlight.engine.scenes.cast import COLOUR_WORDS
from penlight.engine.scenes.staging import AREA_WORDS

PLAYERS = ("you", "opponent")
_ZONES = {
    "hand": [Zone.HAND],
    "waiting_room": [Zone.WAITING_ROOM],
    "success": [Zone.SUCCESS],
    "lives": [Zone.LIVE, Zone.FACE_DOWN],
    "yell": [Zone.YELL],
    "stage": [Zone.STAGE],
    "under_members": [Zone.UNDER_MEMBER],
}
_ENERGY = {"energy": Energy.ACTIVE, "waited_energy": Energy.WAITED, "energy_deck": Energy.DECK}
_STATS = {stat.name.lower(): stat for stat in (Stat.BLADES, Stat.COST, Stat.SCORE, Stat.ENERGY_UNDER)}
_GAME: dict[str, Callable[[np.void], str | int]] = {
    "turn": lambda s: int(s["turn"]),
    "step": lambda s: words(Step(s["step"])),
    "prompt": lambda s: words(Prompt(s["prompt"])),
    "decider": lambda s: PLAYERS[s["to_act"]] if s["prompt"] != Prompt.NONE else "nobody",
    "first": lambda s: PLAYERS[s["leader"]],
    "result": lambda s: {Status.WON_BY_0: "won", Status.WON_BY_1: "lost"}.get(
        s["status"], words(Status(s["status"]))
    ),
}


class Facts:
    def __init__(self, game: Loveca, state: np.void, path: str) -> None:
        self._game, self._state = game, state
        self._owner = int(path.startswith("their."))
        self._player = state["players"][self._owner]
        self._path = path.removeprefix("their.")

    def read(self) -> str | int | list[str]:
        subject, _, detail = self._path.partition(".")
        if subject in _ZONES or subject in ("deck", "deck_bottom") or (subject in AREA_WORDS and not detail):
            labels = self._labels(subject)
            return len(labels) if detail == "size" else labels if not detail else self._unknown()
        if detail:
            return self._of_card(self.slot(subject), detail, printed=False)
        return _GAME[subject](self._state) if subject in _GAME else self._of_player(subject)

    def printed(self) -> str | int:
        """Read the same fact of a card as it is printed."""
        subject, _, detail = self._path.partition(".")
        return self._of_card(self.slot(subject), detail, printed=True)

    def slot(self, subject: str, zones: tuple[int, ...] = ()) -> int:
        """Find the member in an area, or a card by its label, looking first at those in play."""
        if subject in AREA_WORDS and (slot := self._player["members"][AREA_WORDS[subject]]) != EMPTY:
            return int(slot)
        for zone in zones or (Zone.STAGE, Zone.LIVE, *range(1, ZONES), Zone.DECK):
            for slot in members(self._player["zones"][zone]):
                if self._label(slot) == subject:
                    return slot
        raise InputError(f"there is no {subject} there")

    def _label(self, slot: int) -> str:
        return self._game.pool.numbers[self._player["cards"][slot]]

    def _labels(self, zone: str) -> list[str]:
        if zone in AREA_WORDS:
            return [
                self._label(slot) for slot in self._player["members"][[AREA_WORDS[zone]]] if slot != EMPTY
            ]
        if zone in _ZONES:
            return sorted(
                self._label(slot) for each in _ZONES[zone] for slot in members(self._player["zones"][each])
            )
        return [self._label(slot) for slot in self._player["deck"][: self._player["deck_count"]][::-1]]

    def _stats(self, slot: int) -> list[int]:
        return current_stats(self._game.rules, self._state, self._owner, slot)

    def _of_player(self, fact: str) -> str | int:
        player = self._player
        bonus = sum(self._stats(slot)[Stat.TOTAL_SCORE] for slot in members(player["zones"][Zone.MODIFIED]))
        scores = [self._stats(slot)[Stat.SCORE] for slot in members(player["zones"][Zone.LIVE])]
        facts: dict[str, str | int] = {
            **{name: int(player["energy"][place]) for name, place in _ENERGY.items()},
            "score_bonus": bonus,
            "total_score": sum(scores) + int(player["score_icons"]) + bonus if scores else "none",
            "surplus": int(player["surplus_hearts"][0]),
            "cannot_live": _yes_or_no(self._stats(PLAYER_SLOT)[Stat.CANNOT_LIVE]),
        }
        return facts[fact] if fact in facts else self._unknown()

    def _of_card(self, slot: int, fact: str, printed: bool) -> str | int:
        card = self._game.pool.cards[self._player["cards"][slot]]
        stats = card["stats"].tolist() if printed else self._stats(slot)
        hearts = stats[Stat.NEED if card["is_live"] else Stat.HEARTS :][:COLOURS]
        on_stage = slot in members(self._player["zones"][Zone.STAGE])
        facts: dict[str, str | int] = {
            **{name: stats[stat] for name, stat in _STATS.items()},
            **{name: hearts[colour] for name, colour in COLOUR_WORDS.items()},
            "hearts": sum(hearts),
            "waited": _yes_or_no(slot in members(self._player["zones"][Zone.WAITED])),
            "area": words(Area(self._player["last_area"][slot])) if on_stage else "none",
        }
        return facts[fact] if fact in facts else self._unknown()

    def _unknown(self) -> str:
        raise InputError(f"unknown fact {self._path!r}")


def _yes_or_no(value: object) -> str:
    return "yes" if value else "no"
