"""Calling git and DVC in a workspace."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from penlight.flows.environment import NO_CALLS_HOME
from penlight.stages.layout import Layout

DVC = (sys.executable, "-P", "-m", "dvc")
_SECONDS_BETWEEN_CHORES = 120


class PipelineError(RuntimeError):
    """git, DVC or a stage failed, for a reason that it has printed."""


def call(layout: Layout, *command: str, chore: Callable[[], None] = lambda: None) -> None:
    """Its output goes to stderr, which leaves stdout to the report. `chore` is done now and then meanwhile."""
    process = subprocess.Popen(command, cwd=layout.root, env=NO_CALLS_HOME | os.environ, stdout=2)
    try:
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_BETWEEN_CHORES)
                break
            chore()
    except KeyboardInterrupt:
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)  # Ctrl-C reaches it too.
        raise
    finally:
        process.terminate()
        status = process.wait()
    _check(command, status)


def ask(layout: Layout, *command: str, **variables: str) -> str:
    env = NO_CALLS_HOME | os.environ | variables
    done = subprocess.run(command, cwd=layout.root, env=env, stdout=subprocess.PIPE, encoding="utf-8")
    _check(command, done.returncode)
    return done.stdout.strip()


def git_as_somebody(layout: Layout) -> list[str]:
    """Return how to call git for a commit, which needs a name."""
    known = subprocess.run(["git", "var", "GIT_COMMITTER_IDENT"], cwd=layout.root, capture_output=True)
    return [
        "git",
        *["-c", "user.name=Penlight", "-c", "user.email=penlight@localhost"] * bool(known.returncode),
    ]


def _check(command: Sequence[str], status: int) -> None:
    if status:
        raise PipelineError(f"`{shlex.join(command)}` failed with status {status}")
