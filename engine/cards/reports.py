"""What `cards show` and `deck check` report."""

from pathlib import Path
from typing import Any

from penlight.engine.cards.compiler import is_innate
from penlight.engine.cards.decks import deck_problems, read_deck
from penlight.engine.cards.disassembler import disassemble
from penlight.engine.cards.english import describe_card, read_ability
from penlight.engine.cards.language.abilities import parse_ability
from penlight.engine.cards.language.markup import normalise, split_abilities
from penlight.engine.cards.points import read_points
from penlight.engine.cards.pool import CardPool


def show_card(pool: CardPool, card_id: str) -> dict[str, Any]:
    """Return a card's facts, and for each ability its `text`, `english` and `bytecode`."""
    card, abilities = pool.catalog.find(card_id), []
    if card.number in pool.rows:
        index = int(pool.cards[pool.rows[card.number]]["first_ability"])
        for text in split_abilities(normalise(card.text)):
            ability = parse_ability(text)
            bytecode = [] if is_innate(ability) else disassemble(pool, index)
            index += not is_innate(ability)
            abilities.append({"text": text, "english": read_ability(ability), "bytecode": bytecode})
    return {
        "card": card.number,
        "name": card.name,
        "summary": describe_card(card),
        "text": card.text,
        "abilities": abilities,
        "unsupported": pool.unsupported.get(card.number),
    }


def check_deck(pool: CardPool, path: Path | str, points: Path | None = None) -> dict[str, Any]:
    """Check a deck file. `legal` is by the construction rules; tournament points are reported beside it."""
    deck, table = read_deck(Path(path), pool.catalog), read_points(points)
    return {
        "name": deck.name,
        "legal": not deck_problems(deck, pool.catalog),
        "playable": not pool.problems(deck),
        "problems": pool.problems(deck),
        "cards": deck.cards,
        "points": table.total(deck),
        "points_limit": table.limit,
        "points_date": str(table.date),
    }
