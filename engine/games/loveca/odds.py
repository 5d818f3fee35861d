"""The exact chance that a yell brings the hearts that some Lives still need.

Hearts are counted by `Colour`, and so are cards, by their blade heart; those with none count as colourless.
"""

import math

import numpy as np

from penlight.engine.cards.bytecode import COLOURS, DECK_SIZE
from penlight.engine.cards.printed import Colour
from penlight.engine.jit import Array, inner, on_stack

_CHOOSE = np.array(
    [[math.comb(n, k) for k in range(DECK_SIZE + 1)] for n in range(DECK_SIZE + 1)], np.float64
)
_CELLS = (DECK_SIZE // 2 + 1) ** 2


@inner
def _choose(n: int, k: int) -> float:
    return _CHOOSE[n, k]


@inner
def _add_colour(ways: Array, useful: int, spare: int, cards: int, wanted: int) -> None:
    """`ways[u, w]` counts the yells with u hearts that fill a coloured gap and w that do not. Let in more cards."""
    for filled in range(useful, -1, -1):
        for other in range(spare, -1, -1):
            before = ways[filled * (spare + 1) + other]
            for drawn in range(1, cards + 1 if before else 0):
                helps = min(drawn, wanted, useful - filled)
                if other + drawn - helps > spare:
                    break
                ways[(filled + helps) * (spare + 1) + other + drawn - helps] += before * _choose(cards, drawn)


@inner
def _enough_in_all(hearts: int, plain: int, draws: int, missing: int) -> float:
    """Count the ways to draw `missing` or more of the cards with hearts."""
    ways = 0.0
    for drawn in range(max(0, missing, draws - plain), min(draws, hearts) + 1):
        ways += _choose(hearts, drawn) * _choose(plain, draws - drawn)
    return ways


@inner
def _chance_from(short: Array, source: Array, draws: int) -> float:
    """`short` is need less have, by colour."""
    size, missing, useful, helpers = 0, 0, short[Colour.ALL] + 0, source[Colour.ALL] + 0
    for colour in range(COLOURS):
        size, missing = size + source[colour], missing + short[colour]
        if Colour.COLOURLESS < colour < Colour.ALL and short[colour] > 0:
            useful, helpers = useful + short[colour], helpers + source[colour]
    draws, plain = min(draws, size), source[Colour.COLOURLESS] + 0
    if missing > draws or useful > min(draws, helpers):
        return 0.0
    if useful <= 0:
        return (
            1.0
            if missing <= 0
            else _enough_in_all(size - plain, plain, draws, missing) / _choose(size, draws)
        )
    ways, spare = on_stack(_CELLS, 0.0).values, draws - useful
    for cell in range((useful + 1) * (spare + 1)):
        ways[cell] = cell == 0
    for colour in range(Colour.PINK, Colour.ALL):
        if short[colour] > 0:
            _add_colour(ways, useful, spare, source[colour], short[colour])
    _add_colour(ways, useful, spare, source[Colour.ALL], useful)
    total = 0.0
    for other in range(spare + 1):
        rest = _enough_in_all(size - plain - helpers, plain, spare - other, missing - useful - other)
        total += ways[useful * (spare + 1) + other] * rest
    return total / _choose(size, draws)


@inner
def chance_to_clear(have: Array, need: Array, deck: Array, waiting_room: Array, draws: int) -> float:
    """A yell that uses up the deck has all of it, and goes on in the refreshed waiting room (10.2)."""
    short, size = on_stack(COLOURS, 0).values, 0
    for colour in range(COLOURS):
        short[colour], size = need[colour] - have[colour], size + deck[colour]
    if draws <= size:
        return _chance_from(short, deck, draws)
    for colour in range(Colour.PINK, COLOURS):
        short[colour] -= deck[colour]
    return _chance_from(short, waiting_room, draws - size)
