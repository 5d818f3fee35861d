"""A Prefect deployment that adds generations to a workspace, on a schedule or on demand."""

import os
from pathlib import Path
from typing import Annotated, Any

from prefect import flow, serve
from prefect.artifacts import create_table_artifact
from prefect.client.schemas.schedules import CronSchedule
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect.types.entrypoint import EntrypointType
from pydantic import Field, ValidationError, create_model

from penlight.engine.errors import InputError
from penlight.flows.crashes import report_crashes, watched
from penlight.flows.locks import only_one
from penlight.flows.run import run_workspace
from penlight.flows.server import prefect_server, stop_if_unused, wait_until_ready
from penlight.flows.stage import check_server
from penlight.stages import settings as sections
from penlight.stages.layout import Layout
from penlight.stages.params import read_settings
from penlight.stages.planner.settings import Collecting, Imitation, Sampling
from penlight.stages.publish import generation_row

_WORKSPACE = "PENLIGHT_WORKSPACE"


def _form(section: Any) -> Any:
    """Return a section's settings as fields that may be left empty."""
    fields: Any = {
        name: (field.rebuild_annotation() | None, Field(None, description=field.description))
        for name, field in section.model_fields.items()
    }
    return create_model(f"{section.__name__}Form", __module__=__name__, **fields)


SelfPlayForm, TrainForm, ArenaForm = map(_form, (sections.SelfPlay, sections.Train, sections.Arena))
LessonsForm, ImitationForm, SamplerForm = map(_form, (Collecting, Imitation, Sampling))


@flow(name="add-generations", flow_run_name="add-{generations}-generations")
def add_generations(
    generations: Annotated[int, Field(ge=1)] = 1,
    selfplay: SelfPlayForm = SelfPlayForm(),  # type: ignore[valid-type]  # noqa: B008
    train: TrainForm = TrainForm(),  # type: ignore[valid-type]  # noqa: B008
    arena: ArenaForm = ArenaForm(),  # type: ignore[valid-type]  # noqa: B008
) -> None:
    """Train on from the last finished generation.

    Args:
        generations: How many to add.
        selfplay: An empty field keeps its value in params.yaml. A filled one is saved there.
        train: Likewise.
        arena: Likewise.
    """
    _add(generations, selfplay=selfplay, train=train, arena=arena)


@flow(name="add-planner-generations", flow_run_name="add-{generations}-generations")
def add_planner_generations(
    generations: Annotated[int, Field(ge=1)] = 1,
    lessons: LessonsForm = LessonsForm(),  # type: ignore[valid-type]  # noqa: B008
    imitation: ImitationForm = ImitationForm(),  # type: ignore[valid-type]  # noqa: B008
    sampler: SamplerForm = SamplerForm(),  # type: ignore[valid-type]  # noqa: B008
) -> None:
    """Add rounds of DAgger. An empty field keeps its value in params.yaml, and a filled one is saved there."""
    _add(generations, lessons=lessons, imitation=imitation, sampler=sampler)


def _add(generations: int, **forms: Any) -> None:
    from prefect import get_client, runtime

    layout = Layout(Path(os.environ[_WORKSPACE]))
    changes = {name: form.model_dump(mode="json", exclude_none=True) for name, form in forms.items()}
    with watched(layout) as process:
        with get_client(sync_client=True) as client:
            client.update_flow_run(runtime.flow_run.id, tags=[*runtime.flow_run.tags, process])
        summary = run_workspace(layout.root, more=generations, **changes)
    create_table_artifact(
        [generation_row(report) for report in summary["history"][-generations:]], key="generations"
    )


def serve_schedule(layout: Layout, cron: str | None) -> None:
    """Serve until interrupted. Call `environment.prepare` before importing this module."""
    try:
        schedules: Any = [CronSchedule(cron=cron)] if cron else []
    except ValidationError:
        raise InputError(
            f"--cron: {cron!r} is not a cron line such as '0 3 * * *', which is daily at 03:00 UTC"
        ) from None
    before = dict(os.environ)
    try:
        with (
            only_one(layout, "schedule"),
            prefect_server(layout) as url,
            temporary_settings({PREFECT_API_URL: url}),
        ):
            wait_until_ready(layout, url)
            check_server()
            report_crashes(layout, url)
            os.environ[_WORKSPACE] = str(layout.root)
            served = add_planner_generations if read_settings(layout.params).is_planner else add_generations
            deployment: Any = served.to_deployment(
                layout.root.name.translate(str.maketrans("/%&><", "-----")),
                schedules=schedules,
                concurrency_limit=1,
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
            print(
                f"Serving {url.removesuffix('/api')}/deployments/deployment/{deployment.apply()}", flush=True
            )
            serve(deployment, limit=1, print_starting_message=False)
    finally:
        os.environ.clear()
        os.environ.update(before)
        stop_if_unused(layout)
