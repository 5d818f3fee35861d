"""Instructions, labels and registers, as one ability is being put together."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from penlight.engine.cards.bytecode import EVENT_CARDS, NUMBER_REGISTERS, OPERANDS, SET_REGISTERS, Compare, Op
from penlight.engine.cards.tree import Unsupported

MAX_INSTRUCTIONS = 256
Instruction = tuple[Any, ...]
"""An `Op` and its operands. Names and tags are still text, and labels count from the ability's start."""


@dataclass(eq=False)
class Label:
    position: int = -1


class Registers:
    """Lasting registers are handed out from the bottom, so they start at zero; scratch ones from the top."""

    def __init__(self, first: int, size: int) -> None:
        self._next_lasting = first
        self._next_scratch = self._lowest_scratch = size

    def lasting(self) -> int:
        self._next_lasting += 1
        self._check()
        return self._next_lasting - 1

    def scratch(self) -> int:
        self._next_scratch -= 1
        self._lowest_scratch = min(self._lowest_scratch, self._next_scratch)
        self._check()
        return self._next_scratch

    @contextmanager
    def scope(self) -> Iterator[None]:
        mark = self._next_scratch
        yield
        self._next_scratch = mark

    def _check(self) -> None:
        if self._next_lasting > self._lowest_scratch:
            raise Unsupported("the ability needs more registers than the machine has")


class Assembler:
    def __init__(self) -> None:
        self.sets = Registers(EVENT_CARDS + 1, SET_REGISTERS)
        self.numbers = Registers(0, NUMBER_REGISTERS)
        self._code: list[Instruction] = []

    def emit(self, op: Op, *operands: Any) -> None:
        assert len(operands) == len(OPERANDS[op]), op
        self._code.append((op, *operands))
        if len(self._code) > MAX_INSTRUCTIONS:
            raise Unsupported(f"the ability needs more than {MAX_INSTRUCTIONS} instructions")

    def place(self, label: Label) -> Label:
        label.position = len(self._code)
        return label

    def jump(self, label: Label) -> None:
        self.emit(Op.JUMP_IF, 0, Compare.ALWAYS, 0, label)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Free the scratch registers taken inside."""
        with self.sets.scope(), self.numbers.scope():
            yield

    def code(self) -> tuple[Instruction, ...]:
        return tuple(tuple(x.position if isinstance(x, Label) else x for x in each) for each in self._code)
