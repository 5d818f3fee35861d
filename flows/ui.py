"""Serve a workspace's Prefect and MLflow pages on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import urlopen

from penlight.flows.environment import prepare
from penlight.flows.server import START_SECONDS, prefect_server, stop_if_unused, wait_until_ready
from penlight.flows.tracking import NAME, sync, tracking_uri
from penlight.stages.layout import Layout


@contextmanager
def serve_ui(layout: Layout) -> Iterator[dict[str, str]]:
    """Yield each UI's address, by name, once both answer."""
    prepare(layout)
    try:
        with prefect_server(layout) as api:
            sync(layout, force=True)
            with _mlflow_server(layout) as mlflow:
                wait_until_ready(layout, api)
                yield {"Prefect": api.rstrip("/").removesuffix("/api") + "/runs", "MLflow": mlflow}
    finally:
        stop_if_unused(layout)


@contextmanager
def _mlflow_server(layout: Layout) -> Iterator[str]:
    uri = tracking_uri(layout)
    if uri.startswith(("http://", "https://")):
        yield uri
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", layout.local / "mlflow.log"
    layout.mlruns.mkdir(exist_ok=True)
    layout.local.mkdir(exist_ok=True)
    options = {
        "backend-store-uri": uri,
        "artifacts-destination": (layout.mlruns.absolute() / "artifacts").as_uri(),
        "host": "127.0.0.1",
        "port": port,
        "workers": 1,
    }
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "mlflow", "server", *(f"--{k}={v}" for k, v in options.items())],
            env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"},  # many processes, all unused
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,  # so that its workers can be stopped with it
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not _answers(f"{url}/health"):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"MLflow's server did not start; see {log}")
            time.sleep(0.2)
        yield _runs_page(url)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def _runs_page(url: str) -> str:
    """MLflow's front page is several clicks from the runs, and set up for language models."""
    try:
        with urlopen(f"{url}/api/2.0/mlflow/experiments/get-by-name?experiment_name={NAME}") as reply:
            experiment = json.load(reply)["experiment"]["experiment_id"]
    except HTTPError:  # no generation has finished yet
        return url
    return f"{url}/#/experiments/{experiment}/runs?workflowType=machine_learning&compareRunsMode=CHART"


def _answers(url: str) -> bool:
    try:
        urlopen(url, timeout=5).close()
    except OSError:
        return False
    return True
