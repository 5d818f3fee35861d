"""Laying out a scene's opening position."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from penlight.engine.cards.bytecode import DECK_SIZE, Area, Energy, Expiry, Prompt, Stat, Zone
from penlight.engine.cards.pool import CardPool
from penlight.engine.errors import InputError
from penlight.engine.games.loveca.state import ENERGY_CARDS, ZONES, Step
from penlight.engine.scenes.cast import FILLER, Cast

AREA_WORDS = {area.name.lower(): area for area in Area}
_ZONES = {
    "hand": Zone.HAND,
    "deck": Zone.DECK,
    "waiting_room": Zone.WAITING_ROOM,
    "success": Zone.SUCCESS,
    "lives": Zone.FACE_DOWN,
    **dict.fromkeys(AREA_WORDS, Zone.STAGE),
    **{f"{area}.under": Zone.UNDER_MEMBER for area in AREA_WORDS},
}
_MARKS = {"waited": Zone.WAITED, "entered": Zone.ENTERED, "moved": Zone.MOVED}
_NUMBERS = ("energy", "waited_energy", "energy_deck", "deck_size", *(f"{a}.energy_under" for a in AREA_WORDS))


@dataclass
class Side:
    """One player's part of the opening position."""

    cards: dict[str, list[str]] = field(default_factory=dict)
    marks: dict[str, list[str]] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)

    def set(self, key: str, value: str, cast: Cast) -> None:
        if key in _ZONES:
            self.cards[key] = cast.labels(value)
            if key in AREA_WORDS and len(self.cards[key]) > 1:
                raise InputError("an area holds one member")
        elif key in _MARKS and set(value.split()) <= set(AREA_WORDS):
            self.marks[key] = value.split()
        elif key in _NUMBERS and value.isdecimal() and int(value) <= DECK_SIZE:
            self.numbers[key] = int(value)
        else:
            raise InputError(
                f"cannot set {key} to {value!r}; there are: {', '.join([*_ZONES, *_MARKS, *_NUMBERS])}"
            )

    def deck_list(self, cast: Cast) -> list[str]:
        """Return all 60 cards. Fillers make up the number, at the bottom of the deck."""
        labels = [label for zone in self.cards.values() for label in zone]
        if len(labels) > DECK_SIZE:
            raise InputError(f"a player has {len(labels)} cards, more than {DECK_SIZE}")
        return labels + cast.labels(FILLER) * (DECK_SIZE - len(labels))

    def lay_out(self, player: np.void, pool: CardPool) -> None:
        slots: dict[str, list[int]] = {}
        for slot in reversed(range(DECK_SIZE)):
            slots.setdefault(pool.numbers[player["cards"][slot]], []).append(slot)
        placed = {key: [slots[label].pop() for label in labels] for key, labels in self.cards.items()}
        deck = (placed.pop("deck", []) + slots.get(FILLER, []))[: self.numbers.get("deck_size")]
        player["deck"][: len(deck)], player["deck_count"] = deck[::-1], len(deck)
        player["zones"][:ZONES] = 0
        for key, zone_slots in {**placed, "deck": deck}.items():
            player["zones"][_ZONES[key]] |= sum(1 << slot for slot in zone_slots)
            if _ZONES[key] == Zone.UNDER_MEMBER:
                player["last_area"][zone_slots] = AREA_WORDS[key.removesuffix(".under")]
            if key in AREA_WORDS and zone_slots:
                self._seat_member(player, key, zone_slots[0])
        numbers = Counter({"energy": 8} | self.numbers)
        used = sum(number for key, number in numbers.items() if "energy" in key)
        player["energy"][[Energy.ACTIVE, Energy.WAITED]] = numbers["energy"], numbers["waited_energy"]
        player["energy"][Energy.DECK] = numbers.get("energy_deck", max(0, ENERGY_CARDS - used))

    def _seat_member(self, player: np.void, area: str, slot: int) -> None:
        player["members"][AREA_WORDS[area]], player["last_area"][slot] = slot, AREA_WORDS[area]
        for mark, areas in self.marks.items():
            player["zones"][_MARKS[mark]] |= (area in areas) << slot
        if energy := self.numbers.get(f"{area}.energy_under"):
            add_modifier(player, slot, Stat.ENERGY_UNDER, energy, Expiry.OBJECT)


def add_modifier(player: np.void, slot: int, stat: int, amount: int, expiry: Expiry) -> None:
    player["modifiers"][player["modifier_count"]] = amount, slot, stat, False, expiry
    player["modifier_count"] += 1
    player["zones"][Zone.MODIFIED] |= 1 << slot


def open_main_phase(state: np.void, turn: int, leader: int) -> None:
    state["turn"], state["first"], state["leader"] = turn, leader, leader
    state["step"], state["prompt"], state["current"], state["stale"] = Step.MAIN, Prompt.NONE, 0, True
