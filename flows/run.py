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
from penlight.flows.rebase import (
    FOLDER,
    changes_by_stage,
    check_can_carry_on,
    reasons_to_redo,
    rebase,
    remember,
    tidy,
)
from penlight.flows.server import stop_if_unused
from penlight.flows.tracking import sync_aside
from penlight.stages.layout import Layout, find_workspace
from penlight.stages.params import change_settings, read_settings
from penlight.stages.publish import headline, read_history
from penlight.stages.settings import generation_table

LONGEST_TABLE = 10
"""DVC reads and writes the whole table at every stage, at 50 ms a row, so a longer run is made of several."""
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
            if retrain:
                _start_over(layout, generations or more)
            else:
                _plan(layout, generations, more)
            _repro(layout)
            while (settings := read_settings(layout.params)).goal > settings.latest:
                _carry_on(layout, settings.goal)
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


def _start_over(layout: Layout, goal: int | None) -> None:
    """Go back to random weights, or to those that the workspace was given to start from."""
    settings, history, given = read_settings(layout.params), finished_history(layout), Path(FOLDER, "0")
    if last_place(layout, history):
        remember(layout, history)
    goal = goal or max(settings.goal, settings.latest)
    changes = _table(goal, 0, 0)
    if settings.base and (settings.start is None or settings.start.name == str(settings.base)):
        changes["start"] = str(given) if (layout.root / given).is_dir() else None
    change_settings(layout.params, **changes)


def _plan(layout: Layout, generations: int | None, more: int | None) -> None:
    settings = read_settings(layout.params)
    link(settings, layout)  # This may be another installation than the last run's.
    changes, history = changes_by_stage(layout), finished_history(layout)
    done, is_new = max(len(history), settings.base), bool(last_place(layout, history))
    goal = generations or (done + more if more else max(settings.goal, settings.latest))
    if is_new and (reasons := reasons_to_redo(changes, done)):
        check_can_carry_on(settings, history, reasons)
        _carry_on(layout, max(goal, done + 1), f"Changed since generation {done}: {', '.join(reasons)}")
        print("`penlight run --retrain` would have started over instead.", file=sys.stderr)
    elif goal <= settings.base:
        raise InputError(
            f"this workspace carries on from generation {settings.base}; ask for more, or add --retrain"
        )
    elif goal > done >= settings.base + LONGEST_TABLE:
        _carry_on(layout, goal)
    else:
        change_settings(layout.params, **_table(goal, settings.base, done))


def _table(goal: int, base: int, done: int) -> dict[str, Any]:
    """Finished generations keep their rows, even where an earlier one is to be published."""
    latest = min(goal, max(base + LONGEST_TABLE, done))
    return {
        "generations": generation_table(max(latest, done), base),
        "latest": latest,
        "goal": goal * (goal > latest),
    }


def _carry_on(layout: Layout, goal: int, reason: str = "The table is long, which slows DVC") -> None:
    history = finished_history(layout)
    if not (place := last_place(layout, history)):
        raise PipelineError(f"{layout.lock} shows no finished generation to carry on from")
    print(f"{reason}. Carrying on from generation {place}, up to {goal}.", file=sys.stderr)
    sync_aside(layout)
    change_settings(layout.params, goal=goal)
    rebase(layout, history, place)
    tidy(layout)
    change_settings(layout.params, **_table(goal, place, place))


def _repro(layout: Layout) -> None:
    link(read_settings(layout.params), layout)
    layout.refusal.unlink(missing_ok=True)
    try:
        call(layout, *DVC, "repro", chore=lambda: sync_aside(layout))
    except PipelineError:
        if layout.refusal.exists() and (message := layout.refusal.read_text(encoding="utf-8")):
            raise InputError(message) from None
        raise
    sync_aside(layout)  # `publish` has not, if DVC restored it from the cache.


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
