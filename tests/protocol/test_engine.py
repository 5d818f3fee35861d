import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import zarr

from penlight import EngineClient, EngineError, Position, make_game
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.export import to_onnx
from penlight.engine.protocol.loop import Engine
from penlight.engine.protocol.notation import make_move, read_start

DRIVER = {
    "Model_Directory": "my models/", "Model_Directory_Contender": "contender/", "UCI_Variant": "breakthrough-5",
    "Context": "gpu", "First_Device_ID": 0, "Last_Device_ID": 0, "Precision": "float16",
    "Allow_Early_Stopping": "false", "Batch_Size": 8, "Centi_Dirichlet_Alpha": 30, "Centi_Dirichlet_Epsilon": 25,
    "Centi_Epsilon_Checks": 0, "Centi_Epsilon_Greedy": 0, "Centi_Node_Temperature": 100,
    "Centi_Resign_Probability": 90, "Centi_Q_Value_Weight": 0, "Centi_Quick_Probability": 0, "Centi_Temperature": 80,
    "EPD_File_Path": "<empty>", "MaxInitPly": 0, "MCTS_Solver": "true", "MeanInitPly": 0,
    "Milli_Policy_Clip_Thresh": 100, "Nodes": 32, "Reuse_Tree": "false", "Search_Type": "mcts",
    "Selfplay_Chunk_Size": 16, "Selfplay_Number_Chunks": 20, "Simulations": 3200, "SyzygyPath": "",
    "Temperature_Moves": 15, "Timeout_MS": 0, "UCI_Chess960": "false",
}  # fmt: skip


@pytest.fixture(scope="module")
def board_model():
    return to_onnx(Checkpoint.fresh(make_game("breakthrough-5"), 0, embedding=4, width=16, depth=1).network)


@pytest.fixture
def folder(tmp_path, board_model, monkeypatch):
    for name in ("my models/old", "contender/new"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / f"{name}.onnx").write_bytes(board_model)
    monkeypatch.chdir(tmp_path)
    return tmp_path


class Conversation:
    """An engine in this process."""

    def __init__(self, **options):
        self.said = []
        self.engine = Engine(lambda line: self.said.append(line.rstrip("\n")))
        self(*(f"setoption name {name} value {value}" for name, value in (DRIVER | options).items()))

    def __call__(self, *commands):
        self.said.clear()
        for command in commands:
            self.engine.obey(command)
        self.engine.finish_search()
        return list(self.said)


def read_pgn(path, game):
    """Replay each game, and yield its tags and its positions."""
    for head, body in re.findall(r"((?:\[.*\]\n)+)\n((?:.+\n)+)", Path(path).read_text()):
        tags = dict(re.findall(r'\[(\w+) "(.*)"\]', head))
        *moves, result = [word for word in body.split() if not word.endswith(".")]
        positions = [read_start(game, tags["FEN"])]
        for move in moves:
            positions.append(positions[-1].copy())
            make_move(positions[-1], move)
        assert positions[-1].is_over and (int(tags["PlyCount"]), tags["Result"]) == (len(moves), result)
        yield tags, positions


def test_a_driver_gets_exact_replies_and_files_that_are_complete_when_it_kills_the_engine(folder):
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [Path(sys.executable).with_name("penlight-engine")], stdin=pipe, stdout=pipe
    ) as engine:

        def ask(commands, *closing):
            engine.stdin.write("".join(f"{command}\n" for command in commands).encode())
            engine.stdin.flush()
            lines = [engine.stdout.readline()]
            while lines[-1] not in closing:
                assert lines[-1], lines
                lines.append(engine.stdout.readline())
            return lines

        assert len(DRIVER) == 33
        lines = ask(
            [*(f"setoption name {name} value {value}" for name, value in DRIVER.items()), "isready"],
            b"readyok\n",
        )
        assert [line for line in lines if b"Updated" in line] == [
            f"info string Updated option {n} to {v}\n".encode() for n, v in DRIVER.items()
        ]
        assert b"info string Option MCTS_Solver has no effect in Penlight\n" in lines
        active = ask(["activeuci"], b"readyok\n")[:-1]
        assert all(re.fullmatch(rb"option name \w+ value .+\n", line) for line in active)
        assert b"option name Model_Directory value my models/\n" in active
        ask(["selfplay 0"], b"readyok\n")
        summary, score, verdict = ask(["arena 10"], b"keep\n", b"replace\n")[-3:]
        engine.kill()

    found = re.fullmatch(rb"Score of Contender vs Producer: new-old: (\d+) - 0 - (\d+) \[0\.\d0\]\n", score)
    wins, losses = map(int, found.groups())
    assert (summary, wins + losses, verdict) == (
        b"Arena summary\n",
        10,
        b"replace\n" if wins > losses else b"keep\n",
    )
    assert (folder / "arena_results.csv").read_text() == f"new,old,{wins},0,{losses}\n"
    game = make_game("breakthrough-5")
    arena = [tags for tags, _ in read_pgn("arena_games_gpu_0.pgn", game)]
    assert [tags["White"] for tags in arena] == ["new", "old"] * 5
    assert sum((tags["White"] == "new") == (tags["Result"] == "1-0") for tags in arena) == wins

    data, games = zarr.open_group("data_gpu_0.zarr", mode="r"), list(read_pgn("games_gpu_0.pgn", game))
    assert data.metadata.zarr_format == 2 and (folder / "gameIdx_gpu_0.txt").read_text() == str(len(games))
    assert {name: (array.dtype.name, array.shape, array.chunks[0]) for name, array in data.arrays()} == {
        "x": ("int16", (320, 3, 5, 5), 16),
        "y_policy": ("float32", (320, 75), 16),
        "y_best_move_q": ("float32", (320,), 16),
        "start_indices": ("int32", (320,), 16),
        **dict.fromkeys(("y_value", "plys_to_end", "phase_vector"), ("int16", (320,), 16)),
    }
    lengths = [len(positions) - 1 for _, positions in games]
    assert data["start_indices"][: len(games) + 2].tolist() == [0, *np.cumsum(lengths[:-1]), 320, 0]
    rows = [
        (position, positions[-1].winner, len(positions) - 1 - ply)
        for _, positions in games
        for ply, position in enumerate(positions[:-1])
    ]
    columns = (data[name][:] for name in ("x", "y_policy", "y_value", "plys_to_end"))
    for row, ((position, winner, left), x, policy, value, plys) in enumerate(
        zip(rows, *columns, strict=False)
    ):
        assert np.array_equal(x, position.observe().features.reshape(5, 5, 3).T)
        assert policy[[action.code for action in position.legal_actions()]].sum() == pytest.approx(1)
        assert policy[policy > 0].min() >= 0.1 or policy.max() < 0.1
        assert (value, plys) == (1 if winner == position.to_act else -1, min(left, 320 - row))


def test_a_second_selfplay_leaves_no_stale_rows_and_an_arena_leaves_its_files_alone(folder):
    say = Conversation()
    say("selfplay 0", "selfplay 2", "arena 3", "arena 2")
    data = zarr.open_group("data_gpu_0.zarr", mode="r")
    assert not data["x"][data["start_indices"][2] :].any()
    assert (folder / "gameIdx_gpu_0.txt").read_text() == "2"
    assert len(list(read_pgn("arena_games_gpu_0.pgn", make_game("breakthrough-5")))) == 5


def test_loveca_rows_describe_their_slots(folder, model, demo_game):
    shutil.copyfile(model, "loveca.onnx")
    say = Conversation(UCI_Variant="loveca", Model_Directory=".", Nodes=4, Selfplay_Chunk_Size=512)
    assert say("selfplay 2")[-1] == "readyok"
    data, (tags, positions) = (
        zarr.open_group("data_gpu_0.zarr", mode="r"),
        next(read_pgn("games_gpu_0.pgn", demo_game)),
    )
    assert data["x"].shape[:3] == (10240, 1, 1) and tags["FEN"].startswith("decks ")
    for position, x, slots, policy in zip(
        positions[:-1], *(data[name][:1024] for name in ("x", "actions", "y_policy")), strict=False
    ):
        assert slots[slots >= 0].tolist() == [action.code for action in position.legal_actions()]
        assert policy[slots >= 0].sum() == pytest.approx(1)
        assert np.array_equal(x[0, 0, : len(features := position.observe().features)], features)
    assert int(say(f"position fen {tags['FEN']}", "go nodes 8")[-1].split()[1]) in [
        a.code for a in positions[0].legal_actions()
    ]


def test_a_new_model_is_taken_up_between_batches_and_a_broken_one_is_not(folder, board_model):
    say = Conversation(Threads=1)
    say("isready")

    def publish(name, content, time):
        (folder / "my models" / name).write_bytes(content)
        os.utime(folder / "my models" / name, (time, time))

    publish("broken.onnx", b"half a model", 2**31)
    assert any("Keeping the model" in line for line in say("isready"))
    write = say.engine._write
    say.engine._write = lambda line: (
        "games/min" in line and publish("newer.onnx", board_model, 2**32),
        write(line),
    )
    say("selfplay 4")
    assert re.findall(r'White "(\w+)"', (folder / "games_gpu_0.pgn").read_text()) == [
        "old",
        "old",
        "newer",
        "newer",
    ]


@pytest.mark.parametrize("models", ["my models", "nowhere"])
@pytest.mark.parametrize("go", [["go nodes 500"], ["go movetime 200"], ["go infinite", "isready"]])
def test_go_finds_the_only_defence(folder, models, go):
    say = Conversation(Model_Directory=models)
    say("go nodes 1")  # Compiling takes longer than the move time.
    say.engine.obey("position fen ....o/o..../...../...../.x... o moves a4a3 b1c2 a3a2")
    assert say(*go)[-1].startswith("bestmove c2")
    assert say("position fen ....o/...../...../o..../.x... x", "go nodes 500")[-1] == "bestmove b1a2"


@pytest.mark.parametrize(
    ("command", "replies"),
    [
        ("fly away", ["Unknown command: fly away"]),
        ("setoption name Wings value 2", ["info string Given option Wings does not exist"]),
        ("setoption name nODES value 7", ["info string Updated option Nodes to 7"]),
        (
            "setoption name Nodes value -1",
            ["info string Error: Nodes should be a whole number from 0 to 1000000, not '-1'"],
        ),
        (
            "arena x",
            ["info string Error: arena should be a whole number from 1 to 100000000, not 'x'", "keep"],
        ),
    ],
)
def test_replies(command, replies):
    assert Conversation()(command) == replies


def test_an_arena_never_judges_a_contender_that_is_gone_and_go_never_a_refused_position(folder):
    say = Conversation()
    say("arena 2")
    (folder / "contender/new.onnx").write_bytes(b"half a model")
    error, verdict = say("arena 2")
    assert "not a Penlight model" in error and verdict == "keep"
    assert say("position startpos moves z9", "go nodes 2")[-1] == "bestmove (none)"


def test_the_client_drives_the_engine(folder):
    with EngineClient(options=DRIVER | {"MCTS_Solver": True}) as client:
        assert client.arena(2, {"centi_temperature": 60}) in (True, False)
        active = client.active_options()
        expected = {
            "Centi_Temperature": 80,
            "Centi_Resign_Threshold": -90,
            "MCTS_Solver": True,
            "SyzygyPath": "",
        }
        assert all(
            active[name] == value and type(active[name]) is type(value) for name, value in expected.items()
        )
        for options in ({"Wings": 2}, {"Nodes": "many"}, {"Precision": "a\nquit"}):
            with pytest.raises(EngineError):
                client.set_options(options)
        with pytest.raises(EngineError, match="not a legal move"):
            client.go(["a1a5"], nodes=2)
        Position.start(make_game("breakthrough-5")).step(client.go(nodes=8))
