"""Bytecode as text."""

from penlight.engine.cards.bytecode import COLOURS, NO_GUARD, NO_TAG, OPERANDS, REGISTER, Op, Operand, Stat
from penlight.engine.cards.english import colour_name, words
from penlight.engine.cards.pool import CardPool


def instructions(pool: CardPool, start: int, last: Op = Op.END) -> list[tuple[Op, dict[str, int]]]:
    """Decode from `start` to the first `last`: END for a body, FAIL for a guard."""
    decoded: list[tuple[Op, dict[str, int]]] = []
    while not decoded or decoded[-1][0] != last:
        op, *operands = pool.code[start + len(decoded)].tolist()
        decoded.append((Op(op), dict(zip(OPERANDS[Op(op)], operands, strict=False))))
    return decoded


def disassemble(pool: CardPool, ability: int) -> list[str]:
    """List one ability of the pool. `s` registers hold sets of cards and `n` registers numbers."""
    guard, body = (int(pool.abilities[ability][part]) for part in ("guard", "body"))
    lines = [] if guard == NO_GUARD else ["guard:", *_listing(pool, guard, Op.FAIL), "body:"]
    return lines + _listing(pool, body, Op.END)


def _listing(pool: CardPool, start: int, last: Op) -> list[str]:
    lines = []
    for address, (op, operands) in enumerate(instructions(pool, start, last)):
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
    return kind(value).name.lower()  # type: ignore[operator]
