"""`penlight run`: bring a workspace up to a number of generations, without costing it a trained model."""

import os
import sys
from pathlib import Path
from typing import Any

from penlight.engine.devices import CPU, check_device_name
from penlight.engine.errors import InputError
from penlight.flows.commands import DVC, PipelineError, call
from penlight.flows.crashes import dead_runs, report_crashes
from penlight.flows.disk import check_room, full_disk_named, mend_lock
from penlight.flows.environment import prepare
from penlight.flows.lineage import finished_history, last_place
from penlight.flows.link import link
from penlight.flows.locks import only_one
from penlight.flows.rebase import check_same_game, reasons_to_redo, rebase, remember, tidy
from penlight.flows.server import stop_if_unused
from penlight.flows.tracking import sync
from penlight.stages.layout import Layout, find_workspace
from penlight.stages.params import change_settings, read_settings
from penlight.stages.publish import headline, read_history
from penlight.stages.settings import generation_table

LONGEST_TABLE = 30
"""DVC reads and writes the whole table at every stage, so a longer run is made of several."""
MAX_GENERATIONS = 100_000


def open_workspace(start: Path = Path()) -> Layout:
    if layout := find_workspace(start):
        return layout
    raise InputError(f"{start.resolve()}: not in a workspace; make one with `penlight init DIR` and go there")


def run_workspace(
    folder: Path = Path(),
    generations: int | None = None,
    more: int | None = None,
    retrain: bool = False,
    **changes: Any,
) -> dict[str, Any]:
    """Train up to `generations` in all, or `more` than have finished, after making `changes` to the settings.

    The summary returned holds what `data/reports/metrics.json` does, the champion's path as `model`, and every
    stage's metrics as `history`.
    """
    layout = open_workspace(folder)
    if generations is not None and more is not None:
        raise InputError("give --generations or --more, not both")
    for name, count in (("generations", generations), ("more", more)):
        if count is not None and not 1 <= count <= MAX_GENERATIONS:
            raise InputError(f"--{name} must be from 1 to {MAX_GENERATIONS:,}, not {count}")
    with only_one(layout, "run"), full_disk_named(layout):
        with only_one(layout, "stage"):  # A bare `dvc repro` holds no lock on the run.
            _get_ready(layout, changes)
        try:
            _plan(layout, generations, more, retrain)
            _repro(layout)
            while (settings := read_settings(layout.params)).goal > settings.latest:
                _extend(layout, settings.goal)
                _repro(layout)
        finally:
            _leave(layout)
        history = read_history(layout, read_settings(layout.params).latest)
    return headline(history) | {"model": str(layout.best), "history": history}


def _get_ready(layout: Layout, changes: dict[str, Any]) -> None:
    check_room(layout)
    if check_device_name(changes.get("device") or read_settings(layout.params).device) != CPU:
        from penlight.engine.gpu.device import open_device

        open_device("cuda")  # Refuse before any setting or output changes.
    change_settings(layout.params, **changes)  # This also saves the file in a form that DVC reads.
    mend_lock(layout)
    tidy(layout)
    link(read_settings(layout.params), layout)  # This may be another installation than the last run's.


def _plan(layout: Layout, generations: int | None, more: int | None, retrain: bool) -> None:
    settings, reasons = read_settings(layout.params), reasons_to_redo(layout) if layout.lock.exists() else []
    history = finished_history(layout)
    done, place = max(len(history), settings.base), last_place(layout, history)
    goal = generations or (done + more if more else max(settings.goal, settings.latest))
    if retrain:
        if place:
            remember(layout, history)
        latest = min(goal := more or goal, LONGEST_TABLE)
        change_settings(
            layout.params, start=None, generations=generation_table(latest), latest=latest, goal=goal
        )
        _set_table(layout, goal)
    elif reasons and history:
        check_same_game(settings, history)
        goal = max(goal, done + 1)
        print(
            f"Changed since generation {done}: {', '.join(reasons)}. Carrying on from it, up to generation {goal}; "
            "`penlight run --retrain` would start over instead.",
            file=sys.stderr,
        )
        _rebase(layout, goal)
    elif goal <= settings.base:
        raise InputError(
            f"this workspace carries on from generation {settings.base}; ask for more, or add --retrain"
        )
    elif goal > done >= settings.base + LONGEST_TABLE:
        _extend(layout, goal)
    else:
        _set_table(layout, goal)


def _set_table(layout: Layout, goal: int) -> None:
    base = read_settings(layout.params).base
    latest = min(goal, max(base + LONGEST_TABLE, len(finished_history(layout))))
    change_settings(
        layout.params, generations=generation_table(latest, base), latest=latest, goal=goal * (goal > latest)
    )
    link(read_settings(layout.params), layout)


def _extend(layout: Layout, goal: int) -> None:
    print(
        f"The table is long, which slows DVC. Carrying on from its end, up to generation {goal}.",
        file=sys.stderr,
    )
    _rebase(layout, goal)


def _rebase(layout: Layout, goal: int) -> None:
    history, base = finished_history(layout), read_settings(layout.params).base
    if len(history) >= base:  # Otherwise an interrupted run has rebased already.
        sync(layout)
        change_settings(layout.params, goal=goal)
        rebase(layout, history, last_place(layout, history), len(history) + 1)
        tidy(layout)
    _set_table(layout, goal)


def _repro(layout: Layout) -> None:
    layout.refusal.unlink(missing_ok=True)
    try:
        call(layout, *DVC, "repro", chore=lambda: sync_or_say(layout))
    except PipelineError:
        if layout.refusal.exists() and (message := layout.refusal.read_text(encoding="utf-8")):
            raise InputError(message) from None
        raise
    sync(layout)  # `publish` has not, if DVC restored it from the cache.


def sync_or_say(layout: Layout) -> None:
    """A tracking server that is down for a while is no reason to stop training."""
    try:
        sync(layout)
    except Exception as error:
        print(f"MLflow is behind, and will catch up: {error}", file=sys.stderr)


def _leave(layout: Layout) -> None:
    """The workspace's own server notices dead runs by itself, but a team's has to be told."""
    if (url := os.environ.get("PREFECT_API_URL")) and dead_runs(layout):
        prepare(layout)
        from httpx import HTTPError

        try:
            report_crashes(layout, url)
        except HTTPError as error:
            print(f"Prefect was not told of a stopped run, and will be by the next: {error}", file=sys.stderr)
    stop_if_unused(layout)
