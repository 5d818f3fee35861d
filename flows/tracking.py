"""Keep MLflow in step with the workspace.

A stage that DVC restores from its cache runs no code, so nothing is logged from inside stages. `sync` logs
whatever has finished, and may be called any number of times.
"""

import os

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
