"""Scenes whose results were worked out from the rules, the rulings and the printed texts."""

import re
from pathlib import Path

import pytest
from scenes.tables import read_tables

from penlight.engine.cards.language.markup import normalise, split_abilities
from penlight.engine.scenes import Scene

ABILITY_SCENES = read_tables("abilities")


def play(entry, request):
    declarations = f"this := {entry.card}\n" * bool(entry.card) + entry.preamble
    is_real = re.search(r"(PL!\w*|LL)-\w+-", declarations + entry.body)
    scene = Scene(declarations, request.getfixturevalue("real_cards") if is_real else None).run(entry.body)
    assert re.search(r" = |\bcan(not)? ", entry.body), "the scene checks nothing"
    assert scene.read("prompt") in ("none", "main", "set live"), f"a decision is left open:\n{scene.position}"


@pytest.mark.parametrize("entry", ABILITY_SCENES, ids=str)
def test_ability(entry, request):
    play(entry, request)


@pytest.mark.parametrize("entry", read_tables("rules"), ids=str)
def test_rule(entry, request):
    play(entry, request)


def test_every_ability_has_a_scene(real_cards):
    def texts(number):
        return split_abilities(normalise(real_cards.catalog.find(number).text))

    covered = {texts(entry.card)[entry.ability - 1] for entry in ABILITY_SCENES}
    places = {text: f"{n}/{i}" for n in real_cards.numbers[:0:-1] for i, text in enumerate(texts(n), 1)}
    assert not sorted(place for text, place in places.items() if text not in covered)


# Shops, sleeves, judges and forgotten steps; a spoken answer's wording; and Q61, which gives way to Q177.
NOT_ABOUT_THE_ENGINE = {1, 2, *range(8, 16), 20, 21, 22, 185, 61}


def test_every_ruling_has_a_test():
    named = {entry.subject for entry in read_tables("rules")}
    named |= {
        f"Q{n}"
        for n in re.findall(r"q(\d+)_", (Path(__file__).parents[1] / "games/test_opening.py").read_text())
    }
    assert [n for n in range(1, 267) if f"Q{n}" not in named and n not in NOT_ABOUT_THE_ENGINE] == []
