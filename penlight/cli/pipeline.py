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

from penlight.cli.options import open_in_browser, print_table
from penlight.engine.errors import InputError
from penlight.engine.games.names import CHOICES

app = typer.Typer()
_ROWS_SHOWN = 30


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    size: Annotated[
        str, typer.Option(metavar="ci|quick|full", help="How long to train. minihack also has `published`.")
    ] = "quick",
    game: Annotated[str | None, typer.Option(help=f"{CHOICES}.  [default: loveca]")] = None,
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
    with failures_reported():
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
    with failures_reported():
        summary = run_workspace(Path(), generations, more, retrain, **changes)
    if as_json:
        print(json.dumps(summary))
    else:
        _print_summary(summary)


@app.command()
def ui() -> None:
    """Show this workspace's runs in Prefect and MLflow, until Ctrl-C."""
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
            open_in_browser(address)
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
def failures_reported() -> Iterator[None]:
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


def _search_row(report: dict[str, Any]) -> dict[str, str]:
    played, arena = report["selfplay"], report["arena"]
    return {
        "Games": f"{played['games']:,}",
        "Sims/s": f"{played['sims_per_s']:,.0f}",
        "vs champion": "{score:.0%} ({score_low:.0%}-{score_high:.0%})".format(**arena),
        "Verdict": arena["verdict"],
    } | {f"vs {name}": _result(rating) for name, rating in arena["opponents"].items()}


def _planner_row(report: dict[str, Any]) -> dict[str, str]:
    played, arena = report["selfplay"], report["arena"]
    return {"Phase": played["phase"], "Windows": f"{played['positions']:,}", "Verdict": arena["verdict"]} | {
        f"{split.capitalize()} tasks": "{win_rate:.0%} ({low:.0%}-{high:.0%})".format(**rate)
        for split, rate in arena["splits"].items()
    }


def _print_summary(summary: dict[str, Any]) -> None:
    from penlight.stages.publish import is_planners

    reports = summary["history"][-_ROWS_SHOWN:]
    row_of = _planner_row if is_planners(reports[-1]) else _search_row
    rows = [{"Gen": str(report["generation"])} | row_of(report) for report in reports]
    print_table(list(rows[-1]), [[row.get(header, "") for header in rows[-1]] for row in rows])
    print(f"The champion is generation {summary['champion']}: {os.path.relpath(summary['model'])}")
