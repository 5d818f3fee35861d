"""The client against stand-in engines."""

import sys

import pytest

from penlight import EngineClient, EngineError

STAND_IN = """
import sys, time
options = {}
print("A banner")
for line in sys.stdin:
    print(line, end="", file=open("heard.txt", "a"), flush=True)
    command, *words = line.split()
    if command == "setoption" and words[1] != "Ignored":
        options[words[1]] = words[3]
    if command == "activeuci":
        print("info string between", *(f"option name {n} value {v}" for n, v in options.items()), sep="\\r\\n")
    if command == "selfplay":
        %s
    if command != "setoption":
        print("replace" if command == "arena" else "readyok", end="\\r\\n", flush=True)
"""


@pytest.fixture
def client(tmp_path):
    return lambda on_selfplay, **options: EngineClient(
        [sys.executable, "-c", STAND_IN % on_selfplay], options, tmp_path
    )


def test_an_engine_that_dies_is_reported_with_its_code_and_last_words(client):
    with client("print('out of cheese', file=sys.stderr); sys.exit(3)") as engine:
        for _ in range(2):
            with pytest.raises(EngineError, match=r"exit code 3.*out of cheese"):
                engine.selfplay()


def test_a_flood_on_stderr_blocks_nothing(client):
    with client("sys.stderr.write('x' * 5_000_000)", Nodes=8) as engine:
        engine.selfplay(timeout=60)
        assert engine.active_options() == {"Nodes": 8}


@pytest.mark.parametrize(
    "behaviour", ["time.sleep(999)", "[print('info', flush=True) or time.sleep(0.01) for _ in range(99999)]"]
)
def test_an_engine_that_never_answers_is_killed_at_the_deadline(client, behaviour):
    engine = client(behaviour)
    with pytest.raises(EngineError, match=r"did not answer `selfplay 0` in time \(exit code -9\)"):
        engine.selfplay(timeout=0.3)
    engine.close()


def test_an_option_that_was_not_taken_is_noticed(client):
    with pytest.raises(EngineError, match="Ignored"):
        client("pass", Ignored=1)


def test_arena_options_are_sent_once_and_put_back(client, tmp_path):
    with client("pass", Centi_Temperature=80) as engine:
        assert engine.arena(10, {"Centi_Temperature": 60})
    heard = [
        line.split()[-1]
        for line in (tmp_path / "heard.txt").read_text().splitlines()
        if line[0] in "sq" or "arena" in line
    ]
    assert heard == ["80", "60", "10", "80", "quit"]
