"""What `dvc.yaml` runs, in the workspace: `python -m penlight.flows STAGE GENERATION`, or `... link`."""

import gc
import sys
from importlib import import_module
from pathlib import Path

from penlight.engine.errors import InputError, ParityError
from penlight.flows.environment import prepare
from penlight.flows.link import link
from penlight.flows.server import prefect_server, wait_until_ready
from penlight.stages.layout import Layout
from penlight.stages.settings import read_settings


def run_stage(layout: Layout, stage: str, generation: str = "0") -> None:
    settings = read_settings(layout.params)
    if stage == "link":
        link(settings, layout)
        return
    prepare(layout)
    with prefect_server(layout) as url:
        # Imports make many objects and no garbage; collecting them, now and at exit, only costs time.
        gc.disable()
        import_module(f"penlight.stages.{stage}")  # while the server starts
        from prefect.settings import PREFECT_API_URL, temporary_settings

        from penlight.flows.stage import run_flow

        gc.freeze()
        gc.enable()
        wait_until_ready(layout, url)
        with temporary_settings({PREFECT_API_URL: url}):
            run_flow(stage, settings, layout, int(generation))


def main() -> int:
    layout = Layout(Path.cwd())
    try:
        run_stage(layout, *sys.argv[1:])
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        if layout.local.is_dir():  # DVC hides our exit status from `penlight run`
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
