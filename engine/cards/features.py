"""A card as a row of numbers: its statistics and what its bytecode does.

A network reads cards only through these, so it can play cards that it has never seen. Each enum has a
block with room to spare, so that a new instruction or prompt moves no column.
"""

import numpy as np

from penlight.engine.cards.bytecode import COLOURS, NO_GUARD, REGISTER, STATS, Op, Stat, Zone
from penlight.engine.cards.disassembler import instructions
from penlight.engine.cards.pool import CardPool

_COSTS = 18
CARD_FEATURES = np.dtype(
    [
        ("is_member", "f4"),
        ("is_live", "f4"),
        ("stats", "f4", STATS),
        ("total_hearts", "f4"),
        ("total_need", "f4"),
        ("blade_heart", "f4", COLOURS),
        ("events", "f4", 32),
        ("does", "f4", 16),
        ("ops", "f4", 128),
        ("prompts", "f4", 40),
        ("changes", "f4", STATS),
        ("dealt_to", "f4", 16),
        ("energy_from", "f4", 4),
        ("looked_at", "f4"),
        ("cost", "f4", _COSTS),
    ]
)
_TYPICAL = np.full(STATS, 3, np.float32)
_TYPICAL[[Stat.COST, Stat.SCORE]] = 8, 4


def card_features(pool: CardPool) -> np.ndarray:
    """Return [cards, features] float32, with all zeros for the blank card."""
    rows = np.zeros(len(pool.cards), CARD_FEATURES)
    stats = pool.cards["stats"]
    rows["is_live"] = pool.cards["is_live"]
    rows["is_member"] = 1 - pool.cards["is_live"]
    rows["stats"] = stats / _TYPICAL
    rows["stats"][:, Stat.BLADE_HEART] = 0
    rows["blade_heart"] = np.eye(COLOURS)[stats[:, Stat.BLADE_HEART]]
    rows["cost"] = np.eye(_COSTS)[stats[:, Stat.COST].clip(0, _COSTS - 1)] * rows["is_member"][:, None]
    rows["total_hearts"] = stats[:, Stat.HEARTS : Stat.HEARTS + COLOURS].sum(axis=1) / 4
    rows["total_need"] = stats[:, Stat.NEED : Stat.NEED + COLOURS].sum(axis=1) / 8
    for row, card in zip(rows, pool.cards, strict=True):
        for ability in pool.abilities[card["first_ability"] :][: card["ability_count"]]:
            _add_ability(row, pool, ability)
    features = rows.view(np.float32).reshape(len(rows), -1)
    features[0] = 0
    return features


def _add_ability(row: np.void, pool: CardPool, ability: np.void) -> None:
    for block in ("events", "does"):
        row[block] = np.maximum(row[block], int(ability[block]) >> np.arange(len(row[block])) & 1)
    guard = [] if ability["guard"] == NO_GUARD else instructions(pool, ability["guard"])
    for op, operands in guard + instructions(pool, ability["body"]):
        row["ops"][op] = 0.5
        amount = operands.get("amount", operands.get("count", 1))
        size = 0.5 if amount >= REGISTER else np.clip(amount / 2, -2, 2)
        match op:
            case Op.PICK | Op.ASK:
                row["prompts"][operands["prompt"]] = 1
            case Op.ADD | Op.SET:
                row["changes"][operands["stat"] + (operands["offset"] < REGISTER) * operands["offset"]] += (
                    size
                )
            case Op.DEAL:
                row["dealt_to"][Zone(operands["to"])] += size
            case Op.MOVE_ENERGY:
                row["energy_from"][operands["from"]] += size
            case Op.GRANT:
                _add_ability(row, pool, pool.abilities[operands["ability"]])
            case Op.LOOK:
                row["looked_at"] += size
