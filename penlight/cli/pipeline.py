"""The commands that make, run and show a workspace."""

import json
import os
import shlex
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from penlight.cli.options import GAMES
from penlight.engine.errors import InputError

app = typer.Typer()
_ROWS_SHOWN = 30


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    size: Annotated[str, typer.Option(metavar="ci|quick|full", help="How long to train.")] = "quick",
    game: Annotated[str | None, typer.Option(help=f"{GAMES}  [default: loveca]")] = None,
    method: Annotated[
        str | None, typer.Option(metavar="alpha|mu", help="Default: mu for Gym, else alpha.")
    ] = None,
    toml: Annotated[
        Path | None, typer.Option("--from", metavar="FILE.toml", help="Settings of rust-mcts.")
    ] = None,
    cards: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A card list; repeat it to add later ones.")
    ] = None,
    decks: Annotated[Path | None, typer.Option(metavar="DIR", help="A folder of deck lists.")] = None,
    device: Annotated[str, typer.Option(metavar="cpu|cuda", help="Where to play and train.")] = "cpu",
    start: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Train on from a checkpoint.pt, a model.onnx or `champion`."),
    ] = None,
) -> None:
    """Make a workspace to train in: on the demo pool, unless cards or decks are given."""
    from penlight.workspace import init_from_toml, init_workspace

    if toml and (game or cards or decks or start):
        raise InputError("--from names the game itself; leave out --game, --cards, --decks and --start")
    with _failures_reported():
        if toml:
            for key, reason in init_from_toml(folder, toml, size, method, device).items():
                print(f"{key} has no effect here: {reason}.")
        else:
            init_workspace(folder, size, game or "loveca", cards or (), decks, method, start, device=device)
    print(f"Made a {size} workspace. To train:\n\n    cd {shlex.quote(str(folder))}\n    penlight run")


@app.command()
def run(
    generations: Annotated[
        int | None, typer.Option(metavar="N", help="Generations wanted in all; finished ones are kept.")
    ] = None,
    more: Annotated[
        int | None, typer.Option(metavar="N", help="Or: generations to add to the finished ones.")
    ] = None,
    retrain: Annotated[bool, typer.Option("--retrain", help="Start over, where it would carry on.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Change the Dask `scheduler` first.")
    ] = None,
    device: Annotated[
        str | None, typer.Option(metavar="cpu|cuda", help="Change the setting `device` first.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as one JSON object.")] = False,
) -> None:
    """Train: run what is out of date, by `dvc repro`, then print a summary."""
    from penlight.flows.run import run_workspace

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    changes = {
        name: value for name, value in {"device": device, "scheduler": scheduler}.items() if value is not None
    }
    with _failures_reported():
        summary = run_workspace(Path(), generations, more, retrain, **changes)
    if as_json:
        print(json.dumps(summary))
    else:
        _print_summary(summary)


@app.command()
def ui() -> None:
    """Show this workspace's runs in Prefect and MLflow, until Ctrl-C."""
    import webbrowser

    from penlight.flows.run import open_workspace
    from penlight.flows.tracking import sync_aside
    from penlight.flows.ui import serve_ui

    layout = open_workspace()
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    print("Starting Prefect and MLflow...", file=sys.stderr)
    with suppress(KeyboardInterrupt), serve_ui(layout) as addresses:
        for name, address in addresses.items():
            print(f"{name + ':':<9}{address}", flush=True)
            # With no screen, `webbrowser` would take over the terminal with a text browser.
            if sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
                webbrowser.open(address)
        print("Press Ctrl-C to stop.", file=sys.stderr)
        while True:
            time.sleep(60)
            sync_aside(layout)


@app.command()
def schedule(
    cron: Annotated[
        str | None,
        typer.Option(metavar="'M H D M W'", help="When to add a generation, in UTC. Default: on demand."),
    ] = None,
) -> None:
    """Serve a Prefect deployment that adds generations, until Ctrl-C."""
    from penlight.flows.environment import prepare
    from penlight.flows.run import open_workspace

    prepare(layout := open_workspace())
    from penlight.flows.schedule import serve_schedule

    with suppress(KeyboardInterrupt):
        serve_schedule(layout, cron)


@contextmanager
def _failures_reported() -> Iterator[None]:
    from penlight.flows.commands import PipelineError

    try:
        yield
    except PipelineError as error:
        print(f"error: {error}", file=sys.stderr)
        raise typer.Exit(1) from None


def _result(rating: dict[str, float]) -> str:
    if "return" in rating:
        return f"{rating['return']:.1f} to {rating['their_return']:.1f}"
    return f"{rating['score']:.1%}"


def _print_summary(summary: dict[str, Any]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    opponents = list(summary["history"][-1]["arena"]["opponents"])
    headers = ["Gen", "Games", "Sims/s", "vs champion", "Verdict", *(f"vs {name}" for name in opponents)]
    table = Table(
        *(Column(header, justify="right") for header in headers), box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1)
    )
    for report in summary["history"][-_ROWS_SHOWN:]:
        played, arena = report["selfplay"], report["arena"]
        table.add_row(
            str(report["generation"]),
            f"{played['games']:,}",
            f"{played['sims_per_s']:,.0f}",
            f"{arena['score']:.0%} ({arena['score_low']:.0%}-{arena['score_high']:.0%})",
            arena["verdict"],
            *(_result(arena["opponents"][name]) if name in arena["opponents"] else "" for name in opponents),
        )
    Console(markup=False).print(table)
    print(f"The champion is generation {summary['champion']}: {os.path.relpath(summary['model'])}")
