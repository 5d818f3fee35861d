"""Each stage as a Prefect flow."""

import os
from typing import Any

from prefect import flow, get_client, tags
from prefect.artifacts import create_markdown_artifact

from penlight.engine.errors import InputError
from penlight.flows.crashes import watched
from penlight.flows.tasks import as_task, on_threads_as_tasks
from penlight.stages import stage_module
from penlight.stages.layout import Layout
from penlight.stages.publish import flat, read_headline, read_metrics
from penlight.stages.settings import Settings

_SHARDED = ("selfplay", "arena")


def run_flow(stage: str, settings: Settings, layout: Layout, generation: int) -> None:
    """Run `penlight.stages.<stage>` as a flow of that name, on the server in Prefect's settings."""
    body, title = stage_module(stage, settings.is_planner), f"{stage}-{generation}"
    workers: Any = on_threads_as_tasks
    if settings.scheduler and stage in _SHARDED:
        from penlight.flows.cluster import Cluster

        workers = Cluster(settings.scheduler)

    def attempt(name: str) -> None:
        body.run(settings, layout, generation, *[workers] * (stage in _SHARDED))

    @flow(
        name=stage,
        description=body.__doc__,
        flow_run_name=title,
        task_runner=getattr(workers, "runner", None),
    )
    def stage_flow(generation: int) -> None:
        as_task(attempt, stage)(title)
        figures = read_headline(layout) if stage == "publish" else read_metrics(layout, stage, generation)
        create_markdown_artifact(_table(title, figures), key=stage, description=f"Summary of {title}")

    with watched(layout) as process, tags(process, f"generation-{generation}"):
        stage_flow(generation)


def _table(title: str, figures: dict[str, Any]) -> str:
    rows = (f"| {name} | {_shown(value)} |" for name, value in flat(figures, " / "))
    return "\n".join([f"## {title}", "", "| Figure | Value |", "|---|---|", *rows])


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def check_server() -> None:
    if url := os.environ.get("PREFECT_API_URL"):
        with get_client(sync_client=True) as client:
            if fault := client.api_healthcheck():
                raise InputError(f"PREFECT_API_URL: no answer from {url} ({fault}); unset it to run locally")
