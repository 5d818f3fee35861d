"""Options that several commands share."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

Cards = Annotated[
    list[Path] | None,
    typer.Option(
        "--cards",
        metavar="FILE",
        help="A card list; repeat it to add later ones. Default: the workspace's, the fetched one, or the demo.",
    ),
]
Decks = Annotated[
    list[Path] | None,
    typer.Option(
        "--deck",
        metavar="FILE",
        help="A deck list, or a folder of them. Default: the workspace's or the demo's.",
    ),
]
GAMES = "loveca, breakthrough-4 to -8, connect-four, gym-ID or FILE.py."
GameName = Annotated[
    str | None, typer.Option("--game", help=f"{GAMES} Default: the workspace's, else loveca.")
]
History = Annotated[
    int | None, typer.Option(min=1, help="Frames that a network sees. Default: the workspace's, or 1.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same games.")]
Threads = Annotated[int, typer.Option(min=0, max=4096, help="0 is all cores. No result depends on it.")]
Device = Annotated[str, typer.Option(metavar="cpu|cuda", help="Where the games are played.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def report(as_json: bool, facts: dict[str, Any], text: str) -> None:
    print(json.dumps(facts, ensure_ascii=False) if as_json else text)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first column names the rows, and the others hold figures."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = (
        Column(header, justify="right" if at else "left", overflow="fold")
        for at, header in enumerate(headers)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, width=None if sys.stdout.isatty() else 1000).print(table)


def open_in_browser(address: str) -> None:
    """With no screen, `webbrowser` would take over the terminal with a text browser."""
    import webbrowser

    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        webbrowser.open(address)
