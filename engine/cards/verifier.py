"""Checking compiled tables. The engine trusts them, and indexes by them with no checks of its own."""

import numpy as np

from penlight.engine.cards.bytecode import (
    COLOURS,
    CONSTANT_LAYERS,
    MAX_ABILITIES_PER_CARD,
    MAX_CARDS,
    MAX_CODE,
    NUMBER_REGISTERS,
    OPERANDS,
    REGISTER,
    SET_REGISTERS,
    STATS,
    Op,
    Operand,
    Stat,
    Zone,
)

_LIMITS = {Operand.SET: SET_REGISTERS, Operand.RESULT: NUMBER_REGISTERS}


def verify(cards: np.ndarray, abilities: np.ndarray, code: np.ndarray) -> None:
    """Raise `ValueError` unless every index and jump is in range, and only REPEAT and PICK go back."""
    _check(0 < len(code) <= MAX_CODE and max(len(cards), len(abilities)) <= MAX_CARDS, "a table's size")
    _check(np.isin(code["op"], list(Op)) & (code["op"][-1] <= Op.FAIL), "an instruction")
    for op, operands in OPERANDS.items():
        addresses = np.flatnonzero(code["op"] == op)
        for field, (name, kind) in zip(code.dtype.names[1:], operands.items(), strict=False):  # type: ignore[index]
            _check(_valid(op, kind, code[field][addresses], addresses, len(code)), f"'{name}' of {op.name}")
    for field in ("guard", "body"):
        _check(_within(abilities[field], len(code)), "the start of an ability")
    _check(_within(code["b"][code["op"] == Op.GRANT], len(abilities)), "a granted ability")
    _check(_within(abilities["layer"], CONSTANT_LAYERS), "the layer of an ability")
    _check(_within(abilities["zone"], len(Zone)), "the zone of an ability")
    _check(_within(cards["ability_count"], MAX_ABILITIES_PER_CARD + 1), "a number of abilities")
    _check(_within(cards["first_ability"] + cards["ability_count"], len(abilities) + 1), "a card's abilities")
    _check(_within(cards["stats"][:, Stat.BLADE_HEART], COLOURS), "a blade heart")


def _valid(op: Op, kind: object, values: np.ndarray, addresses: np.ndarray, size: int) -> np.ndarray | bool:
    if kind is Operand.LABEL:
        return _within(values, size) & ((values > addresses) == (op == Op.JUMP_IF))
    if kind is Operand.NUMBER:
        return values < REGISTER + NUMBER_REGISTERS
    if kind is Stat:
        return _within(values, STATS)
    if isinstance(kind, Operand):
        return kind not in _LIMITS or _within(values, _LIMITS[kind])
    return np.isin(values, list(kind))  # type: ignore[call-overload]


def _within(values: np.ndarray, limit: int) -> np.ndarray:
    return (values >= 0) & (values < limit)


def _check(valid: np.ndarray | bool, what: str) -> None:
    if not np.all(valid):
        raise ValueError(f"{what} is out of range")
