"""Scenes whose results were worked out from the rules, the rulings and the printed texts."""

import re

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


def test_every_ability_of_the_real_decks_has_a_scene(real_game):
    def texts(number):
        return split_abilities(normalise(real_game.pool.catalog.find(number).text))

    covered = {texts(entry.card)[entry.ability - 1] for entry in ABILITY_SCENES}
    numbers = sorted({number for deck in real_game.decks for number in deck.cards})
    missing = {text: f"{n}/{i}" for n in numbers for i, text in enumerate(texts(n), 1) if text not in covered}
    assert not missing, " ".join(missing.values())
    assert len({text for number in numbers for text in texts(number)}) == 145  # card-format.md, section 3
