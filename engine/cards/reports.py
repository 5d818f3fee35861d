"""What `cards show` and `deck check` report."""

from pathlib import Path
from typing import Any

from penlight.engine.cards.compiler import abilities_of, is_innate
from penlight.engine.cards.decks import deck_problems, read_deck
from penlight.engine.cards.disassembler import disassemble
from penlight.engine.cards.english import describe_card, read_ability
from penlight.engine.cards.language.markup import normalise, split_abilities
from penlight.engine.cards.points import read_points
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.scripts import parse_scripts, write_script


def show_card(pool: CardPool, card_id: str) -> dict[str, Any]:
    """Return a card's facts, its `script`, and for each ability its `text`, `english` and `bytecode`."""
    card, abilities, trees = pool.catalog.find(card_id), [], []
    if card.number in pool.rows:
        script = (
            parse_scripts(pool.scripts[card.number], card.number)[0] if card.number in pool.scripts else None
        )
        trees = abilities_of(card, script)
        texts = [""] * len(trees) if script else split_abilities(normalise(card.text))
        index = int(pool.cards[pool.rows[card.number]]["first_ability"])
        for text, ability in zip(texts, trees, strict=True):
            bytecode = [] if is_innate(ability) else disassemble(pool, index)
            index += not is_innate(ability)
            abilities.append({"text": text, "english": read_ability(ability), "bytecode": bytecode})
    return {
        "card": card.number,
        "name": card.name,
        "summary": describe_card(card),
        "text": card.text,
        "abilities": abilities,
        "script": write_script(card, trees),
        "scripted": card.number in pool.scripts,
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
