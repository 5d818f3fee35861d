"""Bytecode as text."""

from penlight.engine.cards.bytecode import (
    COLOURS,
    NO_GUARD,
    NO_TAG,
    OPERANDS,
    REGISTER,
    Event,
    Op,
    Operand,
    Stat,
)
from penlight.engine.cards.english import colour_name, words
from penlight.engine.cards.pool import CardPool


def instructions(pool: CardPool, start: int) -> list[tuple[Op, dict[str, int]]]:
    """Decode from `start` to its END."""
    decoded: list[tuple[Op, dict[str, int]]] = []
    while not decoded or decoded[-1][0] != Op.END:
        op, *operands = pool.code[start + len(decoded)].tolist()
        decoded.append((Op(op), dict(zip(OPERANDS[Op(op)], operands, strict=False))))
    return decoded


def disassemble(pool: CardPool, ability: int) -> list[str]:
    """List one ability of the pool. `s` registers hold sets of cards and `n` registers numbers."""
    guard, body = (int(pool.abilities[ability][part]) for part in ("guard", "body"))
    lines = [] if guard == NO_GUARD else ["guard:", *_listing(pool, guard), "body:"]
    lines += _listing(pool, body)
    for op, operands in instructions(pool, body):
        if op == Op.GRANT:
            lines += [
                f"ability {operands['ability']}:",
                *(f"  {line}" for line in disassemble(pool, operands["ability"])),
            ]
    return lines


def _listing(pool: CardPool, start: int) -> list[str]:
    lines = []
    for address, (op, operands) in enumerate(instructions(pool, start)):
        shown = (
            f"{name}={_operand(pool, OPERANDS[op][name], value, start)}" for name, value in operands.items()
        )
        lines.append(f"{address:3}  {op.name:<16}{' '.join(shown)}".rstrip())
    return lines


def _operand(pool: CardPool, kind: object, value: int, start: int) -> str:
    match kind:
        case Operand.SET:
            return f"s{value}"
        case Operand.RESULT:
            return f"n{value}"
        case Operand.NUMBER if value >= REGISTER:
            return f"n{value - REGISTER}"
        case Operand.LABEL:
            return f"@{value - start}"
        case Operand.TAG:
            return "any" if value == NO_TAG else pool.tags[value]
        case Operand.NAME:
            return pool.names[value]
        case Operand():
            return str(value)
    if kind is Stat and value < Stat.BLADES and value % COLOURS:
        return f"{colour_name(value % COLOURS)}_{words(Stat(value - value % COLOURS))}"
    if kind is Stat and value > Stat.NEGATED:
        return f"negated_{Event(value - Stat.NEGATED).name.lower()}"
    return kind(value).name.lower()  # type: ignore[operator]
