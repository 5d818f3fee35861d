"""The two ways in which Numba's own cache runs the wrong code."""

import os
import subprocess
import sys

import pytest

ENTRY = """
from callee import step
from penlight.engine.jit import entry

@entry
def run(values):
    return step(values[3])
"""
CALLEE = """
from constants import Size, STEP
from penlight.engine.jit import inner

@inner
def step(value):
    return value {} STEP + Size.BIG
"""
CONSTANTS = "from enum import IntEnum\nSTEP = {}\nSize = IntEnum('Size', dict(BIG={}))"
SHARED = """
from penlight.engine.jit import entry, generic

@generic
def answer(state): ...

@entry
def run(states):
    return answer(states[0])
"""
GAME = """
import numpy as np
from penlight.engine.jit import implements, record
from shared import answer, run

STATE = record(field_{0}="i8")

@implements(answer, STATE)
def own_answer(state):
    return {0}

def play():
    return run(np.zeros(1, STATE))
"""


@pytest.fixture
def python(tmp_path):
    def run(code, **environment):
        environment = os.environ | {"PENLIGHT_CACHE": str(tmp_path / "cache"), **environment}
        done = subprocess.run(
            [sys.executable, "-B", "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return done.stdout.strip() or done.stderr.splitlines()[-1], "Compiling" in done.stderr

    return run


def test_a_change_in_another_file_is_compiled_and_nothing_else_is(python, tmp_path):
    def result(operator, step, big, length=4, **environment):
        (tmp_path / "callee.py").write_text(CALLEE.format(operator))
        (tmp_path / "constants.py").write_text(CONSTANTS.format(step, big))
        return python(f"import main, numpy; print(main.run(numpy.arange(4)[:{length}]))", **environment)

    (tmp_path / "main.py").write_text(ENTRY)
    assert result("+", 10, 100) == ("113", True)
    assert result("+", 10, 100) == ("113", False)
    assert result("*", 10, 100) == ("130", True)
    assert result("*", 20, 100) == ("160", True)
    assert result("*", 20, 200) == ("260", True)
    assert result("*", 20, 200, length=3, NUMBA_BOUNDSCHECK="1")[0].startswith("IndexError")


def test_two_games_cached_by_different_processes_keep_their_own_code(python, tmp_path):
    (tmp_path / "shared.py").write_text(SHARED)
    for number in (1, 2):
        (tmp_path / f"game_{number}.py").write_text(GAME.format(number))
        assert python(f"import game_{number}; print(game_{number}.play())") == (str(number), True)
    assert python("import game_1, game_2; print(game_1.play(), game_2.play(), game_1.play())") == (
        "1 2 1",
        False,
    )
