"""Keep a killed run from staying "Running" in Prefect.

A run is tagged with the name of a file that its process keeps locked. If the file is there and the lock is free,
the process has died.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from penlight.flows.locks import locked, try_lock
from penlight.stages.layout import Layout


def _folder(layout: Layout) -> Path:
    return layout.local / "alive"


@contextmanager
def watched(layout: Layout) -> Iterator[str]:
    """Yield the tag. A run that ends in an error keeps its file too, since some of its tasks may be left open."""
    path = _folder(layout) / f"process-{uuid.uuid4().hex[:8]}"
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(new := path.with_name(f"new-{path.name}")):
        new.rename(path)
        yield path.name
        path.unlink()


def dead_runs(layout: Layout) -> list[Path]:
    dead = []
    for path in _folder(layout).glob("process-*"):
        try:
            with path.open() as file:
                dead += [path] * try_lock(file)
        except FileNotFoundError:  # It has just ended.
            continue
    return dead


def report_crashes(layout: Layout, url: str) -> None:
    if not (dead := dead_runs(layout)):
        return
    from prefect import get_client
    from prefect.client.schemas.filters import FlowRunFilter
    from prefect.settings import PREFECT_API_URL, temporary_settings
    from prefect.states import Crashed

    crashed: Any = Crashed(message="Its process was stopped.")
    with temporary_settings({PREFECT_API_URL: url}), get_client(sync_client=True) as client:
        for path in dead:
            tagged = FlowRunFilter.model_validate({"tags": {"all_": [path.name]}})
            for run in client.read_flow_runs(flow_run_filter=tagged):
                if not (run.state and run.state.is_final()):
                    client.set_flow_run_state(run.id, crashed, force=True)
                unfinished = {"state": {"type": {"any_": ["PENDING", "RUNNING", "SCHEDULED"]}}}
                query = {"flow_runs": {"id": {"any_": [str(run.id)]}}, "task_runs": unfinished}
                for task in client.request("POST", "/task_runs/filter", json=query).json():
                    client.set_task_run_state(task["id"], crashed, force=True)
            path.unlink(missing_ok=True)
