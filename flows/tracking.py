"""Keep MLflow in step with the workspace.

A stage that DVC restores from its cache runs no code, so nothing is logged from inside stages. `sync` logs
whatever has finished, and may be called any number of times.
"""

import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from penlight.flows.environment import prepare
from penlight.flows.lineage import finished_history
from penlight.stages.layout import Layout

NAME = "penlight"  # of the experiment and of the registered model


def store_uri(layout: Layout) -> str:
    return f"sqlite:///{layout.mlruns.absolute() / 'mlflow.db'}"


def tracking_uri(layout: Layout) -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or store_uri(layout)


def sync(layout: Layout, force: bool = False) -> None:
    """Without `force`, trust a note of the last sync: importing MLflow takes seconds."""
    if not (history := finished_history(layout)):
        return
    layout.mlruns.mkdir(exist_ok=True)
    uri = tracking_uri(layout)
    note, state = layout.mlruns / "synced", f"{uri} {history[-1]['origin']['key']}"
    with FileLock(layout.mlruns / "sync.lock"):
        if force or not note.exists() or note.read_text(encoding="utf-8") != state:
            prepare(layout)
            from penlight.flows.logbook import Logbook

            Logbook(layout, NAME, uri, local=uri == store_uri(layout)).record(history)
            note.write_text(state, encoding="utf-8")


def sync_or_say(layout: Layout) -> None:
    """A tracking server that is down for a while is no reason to stop training."""
    try:
        sync(layout)
    except Exception as error:
        print(
            f"MLflow is behind, and `penlight ui` or the next run will catch it up: {error}", file=sys.stderr
        )


def sync_aside(layout: Layout) -> None:
    """In a process of its own, so that one which lasts for weeks does not hold what MLflow and the plots gather."""
    subprocess.run([sys.executable, "-P", "-m", __name__, layout.root])


if __name__ == "__main__":
    sync_or_say(Layout(Path(sys.argv[1])))
