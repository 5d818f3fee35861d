"""Shards on a Dask cluster. Each worker is sent a stage's files once, and sends its results back."""

import functools
import hashlib
import ipaddress
import os
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from penlight.engine.errors import InputError

try:
    from distributed import WorkerPlugin, get_worker
    from prefect_dask import DaskTaskRunner
except ImportError:
    raise InputError(
        "scheduler: needs Penlight's extra `dask`: in its checkout, pip install '.[dask]'"
    ) from None

from penlight.engine.files import write_whole
from penlight.flows.tasks import as_task
from penlight.stages.common import source_hash
from penlight.stages.jobs import Brief, Work
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings

_MODULE = "game.py"


class Cargo(WorkerPlugin):
    """The scheduler hands it to every worker, also to one that joins later."""

    def __init__(self, brief: Brief) -> None:
        root, module = brief.layout.root, Path(brief.settings.game)
        self.files = {
            _MODULE if path == module else str(path.relative_to(root)): path.read_bytes()
            for path in brief.files
        }
        self.models = [str(path.relative_to(root)) for path in brief.models]
        self.settings, self.generation, self.source = brief.settings, brief.generation, source_hash()
        # One for each workspace, so that the next run replaces what a killed one has left.
        self.name = f"penlight-{hashlib.sha256(f'{os.uname().nodename}{root}'.encode()).hexdigest()[:16]}"

    def setup(self, worker: Any) -> None:
        self.folder = Path(worker.local_directory) / self.name
        for name, content in self.files.items():
            write_whole(self.folder / name, content)

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    @functools.cached_property
    def brief(self) -> Brief:
        if source_hash() != self.source:
            raise InputError(
                f"the Dask worker on {os.uname().nodename} has another version of Penlight than this run"
            )
        settings: Settings = self.settings
        if _MODULE in self.files:
            settings = settings.model_copy(update={"game": str(self.folder / _MODULE)})
        return Brief(
            settings, Layout(self.folder), self.generation, tuple(self.folder / name for name in self.models)
        )


def _shard(name: str, work: Work, cargo: str, job: Any) -> Any:
    plugin: Any = get_worker().plugins[cargo]
    return work(plugin.brief, job)


class Cluster:
    def __init__(self, address: str) -> None:
        self._address, self._task = address, as_task(_shard, "shard")
        self.runner: Any = DaskTaskRunner(address=address, client_kwargs={"timeout": 10})

    def __call__(
        self, work: Work, brief: Brief, jobs: Iterable[tuple[str, Any]], _at_once: int
    ) -> Iterator[Any]:
        client, cargo = self._client(), Cargo(brief)
        client.register_plugin(cargo, name=cargo.name)
        running: deque[Any] = deque()
        try:
            for name, job in jobs:
                running.append(self._task.submit(name, work, cargo.name, job))
                if len(running) > 2 * max(1, sum(client.nthreads().values())):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except GeneratorExit:  # The arena has its verdict. Tasks that were cancelled would stay "Running".
            for future in running:
                future.wait()
        client.unregister_worker_plugin(cargo.name)

    def _client(self) -> Any:
        from prefect.context import FlowRunContext

        context: Any = FlowRunContext.get()
        try:
            client = context.task_runner.client  # The flow runs a copy of `runner`.
        except (OSError, ValueError) as error:
            raise InputError(f"scheduler: no Dask scheduler answers at {self._address}: {error}") from None
        if not (workers := client.nthreads()):
            print(f"Waiting for a worker to join {self._address}.", flush=True)
        if not os.environ.get("PREFECT_API_URL") and not all(map(_is_loopback, workers)):
            raise InputError(
                "workers on other machines report to Prefect: set PREFECT_API_URL to a server that they reach"
            )
        return client


def _is_loopback(address: str) -> bool:
    host = address.rpartition("/")[2].rpartition(":")[0].strip("[]")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
