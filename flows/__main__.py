"""What `dvc.yaml` runs, in the workspace: `python -m penlight.flows STAGE GENERATION`, or `... link`."""

import gc
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from penlight.engine.errors import InputError, ParityError
from penlight.flows.crashes import report_crashes
from penlight.flows.disk import check_room, full_disk_named, keep_lock
from penlight.flows.environment import prepare
from penlight.flows.link import link
from penlight.flows.locks import only_one
from penlight.flows.server import prefect_server, wait_until_ready
from penlight.stages import stage_module
from penlight.stages.layout import Layout
from penlight.stages.params import read_settings


def run_stage(layout: Layout, stage: str, generation: str = "0") -> None:
    settings = read_settings(layout.params)
    if stage == "link":
        link(settings, layout)
        return
    check_room(layout)
    keep_lock(layout)
    prepare(layout)
    with prefect_server(layout) as url:
        # Imports make many objects and no garbage; collecting them, now and at exit, only costs time.
        gc.disable()
        stage_module(stage, settings.is_planner)  # while the server starts
        from prefect.settings import PREFECT_API_URL, temporary_settings

        from penlight.flows.stage import check_server, run_flow

        gc.freeze()
        gc.enable()
        wait_until_ready(layout, url)
        with temporary_settings({PREFECT_API_URL: url}):
            check_server()
            report_crashes(layout, url)
            run_flow(stage, settings, layout, int(generation))
    if stage == "publish":
        from penlight.flows.tracking import sync_or_say

        sync_or_say(layout)


def _leave_with(parent: int) -> None:
    """A killed DVC would not note our outputs, and the next one would delete them under our hands."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def main() -> int:
    layout = Layout(Path.cwd())
    threading.Thread(target=_leave_with, args=[os.getppid()], daemon=True).start()
    try:
        with only_one(layout, "stage"), full_disk_named(layout):
            run_stage(layout, *sys.argv[1:])
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        with suppress(OSError):  # DVC hides our exit status from `penlight run`
            layout.refusal.write_text(str(error), encoding="utf-8")
        return 2
    except ParityError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
