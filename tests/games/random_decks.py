from penlight import Loveca
from penlight.engine.cards.random_decks import random_decks


def random_game(pool, seed, favourites=(), decks=100):
    return Loveca(pool, random_decks(pool, seed, decks, favourites))
