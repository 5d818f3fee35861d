"""What is printed on a card, with its English reading, for drawing it."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from penlight.engine.cards.language.markup import pieces
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.reports import show_card


@lru_cache(maxsize=8192)
def face(pool: CardPool, number: str) -> dict[str, Any]:
    card = pool.catalog.find(number)
    english = [ability["english"] for ability in show_card(pool, number)["abilities"]]
    printed = {name: value for name, value in asdict(card).items() if name not in ("names", "problem")}
    return printed | {"text": pieces(card.text), "english": english}


def faces_in(pool: CardPool, content: Any) -> dict[str, dict[str, Any]]:
    """Return the face of each card that some plain data names, and of no other."""
    if isinstance(content, str):
        return {content: face(pool, content)} if content and content in pool.rows else {}
    parts = content.values() if isinstance(content, dict) else content if isinstance(content, list) else ()
    return {number: found for part in parts for number, found in faces_in(pool, part).items()}
