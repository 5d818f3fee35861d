"""The engine's options. `Centi_` means hundredths and `Milli_` thousandths."""

from typing import NamedTuple

from penlight.engine.errors import InputError
from penlight.engine.games.names import MAX_HISTORY

Value = bool | int | str
EMPTY = "<empty>"
MAX_SIMS = 1_000_000


class Option(NamedTuple):
    default: Value
    least: int = 0
    most: int = MAX_SIMS


_EFFECTIVE = {
    "Model_Directory": Option("model"),
    "Model_Directory_Contender": Option("model_contender"),
    "UCI_Variant": Option("loveca"),
    "History": Option(1, 1, MAX_HISTORY),
    "Cards": Option(""),
    "Decks": Option(""),
    "Seed": Option(0, 0, 2**63 - 1),
    "Threads": Option(2, 1, 4096),
    "Context": Option("cpu"),
    "First_Device_ID": Option(0),
    "Nodes": Option(800),
    "Simulations": Option(3200),
    "Centi_CPuct_Init": Option(250),
    "CPuct_Base": Option(19652, 1),
    "Centi_Dirichlet_Alpha": Option(20, 1),
    "Centi_Dirichlet_Epsilon": Option(25, 0, 100),
    "Centi_Temperature": Option(80),
    "Centi_Temperature_Decay": Option(92, 0, 100),
    "Temperature_Moves": Option(15),
    "Milli_Policy_Clip_Thresh": Option(10, 0, 1000),
    "Selfplay_Chunk_Size": Option(128, 1, 65_536),
    "Selfplay_Number_Chunks": Option(640, 1),
}
WITHOUT_EFFECT = {
    "Last_Device_ID": Option(0),
    "Precision": Option("float32"),
    "Batch_Size": Option(8, 1),
    "Search_Type": Option("mcts"),
    **dict.fromkeys(("Allow_Early_Stopping", "MCTS_Solver", "Reuse_Tree", "UCI_Chess960"), Option(False)),
    **dict.fromkeys(("EPD_File_Path", "SyzygyPath"), Option("")),
    **dict.fromkeys(("MaxInitPly", "MeanInitPly", "Timeout_MS", "Centi_Q_Value_Weight"), Option(0)),
    **dict.fromkeys(
        ("Centi_Epsilon_Checks", "Centi_Epsilon_Greedy", "Centi_Node_Random_Factor"), Option(0, 0, 100)
    ),
    **dict.fromkeys(("Centi_Quick_Probability", "Centi_Quick_Dirichlet_Epsilon"), Option(0, 0, 100)),
    "Quick_Nodes": Option(100),
    "Centi_Node_Temperature": Option(100),
    "Centi_Resign_Probability": Option(0, 0, 100),
    "Centi_Resign_Threshold": Option(-90, -100, 100),
}
OPTIONS = _EFFECTIVE | WITHOUT_EFFECT
_NAMES = {name.lower(): name for name in OPTIONS}


def find_option(name: str) -> str | None:
    return _NAMES.get(name.lower())


def read_value(name: str, text: str) -> Value:
    option = OPTIONS[name]
    if isinstance(option.default, bool):
        if text.lower() not in ("true", "false"):
            raise InputError(f"{name} should be true or false, not {text!r}")
        return text.lower() == "true"
    if isinstance(option.default, int):
        return whole_number(name, text, option.least, option.most)
    if name == "Context" and text.lower() not in ("cpu", "gpu"):
        raise InputError(f"Context should be cpu or gpu, not {text!r}")
    return text.lower() if name == "Context" else text


def whole_number(name: str, text: str, least: int, most: int) -> int:
    if not (text.removeprefix("-").isdecimal() and len(text) < 30 and least <= int(text) <= most):
        raise InputError(f"{name} should be a whole number from {least} to {most}, not {text!r}")
    return int(text)


def write_value(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def declaration(name: str) -> str:
    """Return the option's line in the reply to `uci`."""
    default, least, most = OPTIONS[name]
    kind = {bool: "check", int: "spin", str: "string"}[type(default)]
    limits = f" min {least} max {most}" * (kind == "spin")
    return f"option name {name} type {kind} default {write_value(default) or EMPTY}{limits}"
