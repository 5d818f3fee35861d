"""A stage's work as Prefect tasks, which are tried again after a fault that may pass."""

import contextvars
import errno
from collections.abc import Iterable, Iterator
from typing import Any

from prefect import Task
from prefect.cache_policies import NO_CACHE

from penlight.engine.errors import InputError, ParityError
from penlight.engine.threads import in_order
from penlight.stages.jobs import Brief, Work


def may_pass(error: BaseException | None) -> bool:
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return not (is_full or isinstance(error, InputError | ParityError))


def _worth_retrying(_task: Any, _run: Any, state: Any) -> bool:
    return may_pass(state.result(raise_on_failure=False))


def as_task(function: Any, name: str) -> Task:
    """The function's first argument names the run."""
    return Task(
        function,
        name=name,
        task_run_name="{name}",
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=2,
        retry_delay_seconds=[1, 10],
        retry_condition_fn=_worth_retrying,
    )


def on_threads_as_tasks(
    work: Work, brief: Brief, jobs: Iterable[tuple[str, Any]], at_once: int
) -> Iterator[Any]:
    def shard(name: str, job: Any) -> Any:
        return work(brief, job)

    task, context = as_task(shard, "shard"), contextvars.copy_context()
    return in_order(lambda named: context.copy().run(task, *named), jobs, at_once)
