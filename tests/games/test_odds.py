from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from penlight.engine.games.loveca.odds import chance_to_clear
from penlight.engine.jit import entry

ANY, ALL = 0, 7
colours = st.sampled_from([0, 1, 2, 6, 7])


@entry
def chance(have, need, deck, waiting_room, draws):
    return chance_to_clear(have, need, deck, waiting_room, draws)


def can_pay(hearts, needs):
    """Rule 8.3.15, heart by heart: exact colours first, then ALL hearts, then anything for what takes any."""
    hearts = [heart for heart in hearts if heart != ANY]
    for need in sorted(needs, reverse=True):
        fitting = sorted(heart for heart in hearts if need in (heart, ANY) or heart == ALL)
        if not fitting:
            return False
        hearts.remove(fitting[0])
    return True


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(colours.filter(bool), max_size=3),
    st.lists(colours.filter(lambda colour: colour != ALL), max_size=7),
    st.lists(colours, max_size=10),
    st.lists(colours, max_size=7),
    st.integers(0, 9),
)
def test_the_chance_is_the_share_of_all_yells_that_clear(have, need, deck, waiting_room, draws):
    yells = list(combinations(deck, draws)) or [
        (*deck, *rest) for rest in combinations(waiting_room, min(draws - len(deck), len(waiting_room)))
    ]
    expected = np.mean([can_pay([*have, *yell], need) for yell in yells])
    counts = (np.bincount(np.array(cards, int), minlength=8) for cards in (have, need, deck, waiting_room))
    assert chance(*counts, draws) == pytest.approx(expected, abs=1e-12)
