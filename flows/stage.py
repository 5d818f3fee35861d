"""Each stage as a Prefect flow."""

import os
from importlib import import_module

from prefect import flow, get_client, get_run_logger
from prefect.states import Failed, State

from penlight.engine.errors import InputError
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings


def run_flow(stage: str, settings: Settings, layout: Layout, generation: int) -> None:
    """Run `penlight.stages.<stage>` as a flow of that name, on the server in Prefect's settings."""
    _check_server()
    body = import_module(f"penlight.stages.{stage}")

    @flow(name=stage, description=body.__doc__, flow_run_name=f"{stage}-{{generation}}")
    def stage_flow(generation: int) -> State | None:
        try:
            body.run(settings, layout, generation)
        except InputError as error:
            return Failed(message=str(error), data=error)  # raising it here would log a traceback
        if stage == "publish":
            from penlight.flows.tracking import sync

            sync(layout)
        else:
            get_run_logger().info(layout.metrics(stage, generation).read_text(encoding="utf-8"))
        return None

    stage_flow(generation)


def _check_server() -> None:
    if url := os.environ.get("PREFECT_API_URL"):
        with get_client(sync_client=True) as client:
            if fault := client.api_healthcheck():
                raise InputError(f"PREFECT_API_URL: no answer from {url} ({fault}); unset it to run locally")
