"""The real pipeline, in one tiny workspace that every test leaves up to date."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

import pytest

from penlight.flows.lineage import read_lineage
from penlight.flows.server import stop_if_unused
from penlight.flows.ui import serve_ui
from penlight.stages.layout import Layout
from penlight.stages.publish import GENERATION_STAGES
from penlight.templates import write_workspace_files
from penlight.templates.sizes import sized_settings
from penlight.workspace import init_workspace, run_workspace, set_generations

TINY = {
    "cards": ["cards/cards.json"],
    "decks": "decks",
    "network": {"embedding": 4, "width": 16, "depth": 1},
    "selfplay": {"games": 24, "generators": 12, "sims": 4},
    "train": {"epochs": 1, "validation_share": 0.25, "threads": 1},
    "arena": {"sims": 4, "max_pairs": 4, "rating_games": 8},
    "profile": {"games": 4},
}


def call(layout: Layout, *command: str, status: int = 0) -> str:
    done = subprocess.run(
        command, cwd=layout.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def dvc(layout: Layout, *arguments: str, status: int = 0) -> str:
    return call(layout, sys.executable, "-m", "dvc", *arguments, status=status)


def stages_run(output: str) -> list[str]:
    return re.findall(r"Running stage '(.+)'", output)


def stale(layout: Layout) -> set[str]:
    return set(json.loads(dvc(layout, "status", "--json")))


@contextmanager
def edited(file: Path, old: str, new: str) -> Iterator[None]:
    before = file.read_bytes()
    assert old.encode() in before
    file.write_bytes(before.replace(old.encode(), new.encode(), 1))
    try:
        yield
    finally:
        file.write_bytes(before)


def fetch(url: str, body: dict[str, Any] | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, data, {"Content-Type": "application/json"})) as reply:
        return json.load(reply)


@pytest.fixture(scope="module")
def layout(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Layout]:
    """One generation, committed, then a second: both by bare `dvc repro`."""
    with pytest.MonkeyPatch.context() as patch:
        outside = ("PREFECT_", "MLFLOW_")  # never write to a team's servers
        for name in [name for name in os.environ if name.startswith(outside)]:
            patch.delenv(name)
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@localhost")
        layout = init_workspace(tmp_path_factory.mktemp("pipeline") / "練習 1", "ci")
        write_workspace_files(layout.root, sized_settings("ci", **TINY))
        try:
            set_generations(layout, 1)
            dvc(layout, "repro")
            call(layout, "git", "add", "--all")
            call(layout, "git", "commit", "--message", "One generation")
            set_generations(layout, 2)
            (layout.root.parent / "raised.log").write_text(dvc(layout, "repro"))
            yield layout
        finally:
            stop_if_unused(layout)


def test_raising_the_generations_runs_only_the_new_one(layout: Layout) -> None:
    ran = stages_run((layout.root.parent / "raised.log").read_text())
    assert ran == [*(f"{stage}@2" for stage in GENERATION_STAGES), "publish"]


def test_a_second_run_does_nothing_but_report(layout: Layout, capfd: pytest.CaptureFixture[str]) -> None:
    summary = run_workspace(layout.root)
    printed = capfd.readouterr()
    assert (printed.out, stages_run(printed.err)) == ("", [])
    assert layout.best.read_bytes() == layout.model(summary["champion"]).read_bytes()


def test_tracked_files_hold_no_machine_paths(layout: Layout) -> None:
    for place in (layout.root.parent, Path(sys.prefix), (layout.local / "engine").resolve()):
        call(layout, "git", "grep", "--fixed-strings", str(place), status=1)


def test_a_change_invalidates_the_stages_that_read_it(layout: Layout) -> None:
    with edited(layout.params, "threads: 0", "threads: 1"):
        assert stale(layout) == set()
    with edited(layout.params, "max_pairs: 4", "max_pairs: 5"):
        assert stale(layout) == {"arena@1", "arena@2"}
    for file in (layout.root / "cards/cards.json", next((layout.root / "decks").iterdir())):
        with edited(file, "\n", "\n\n"):
            assert "compile" in stale(layout)


def test_another_source_invalidates_every_stage(layout: Layout, tmp_path: Path) -> None:
    link = layout.local / "engine"
    source = link.readlink()
    (tmp_path / "rules.py").write_text("changed = True")
    try:
        link.unlink()
        link.symlink_to(tmp_path)
        assert stale(layout) >= {"compile", *(f"{stage}@2" for stage in GENERATION_STAGES)}
    finally:
        link.unlink()
        link.symlink_to(source)


def test_a_stage_refuses_any_bad_setting_before_it_starts(layout: Layout) -> None:
    with edited(layout.params, "max_pairs:", "max_pair:"):
        output = call(layout, ".penlight/bin/python", "-m", "penlight.flows", "compile", "0", status=2)
    assert "the nearest is arena.max_pairs" in output
    assert "Traceback" not in output


def test_dvc_compares_metrics_and_plots(layout: Layout) -> None:
    changes = json.loads(dvc(layout, "metrics", "diff", "--json"))["data/reports/metrics.json"]
    assert changes["generations"] == {"old": 1, "new": 2, "diff": 1}
    plots = json.loads(dvc(layout, "plots", "diff", "--json"))
    assert len(plots["data"]) == 5
    assert "errors" not in plots


def test_a_clone_pulls_everything_and_reruns_nothing(layout: Layout, tmp_path: Path) -> None:
    clone = Layout(tmp_path / "clone")
    call(layout, "git", "clone", ".", str(clone.root))
    for workspace in (layout, clone):
        dvc(workspace, "remote", "add", "--local", "--default", "store", str(tmp_path / "store"))
    dvc(layout, "push", "--all-branches")
    dvc(clone, "pull")
    path = f"PATH={Path(sys.executable).parent}:{os.environ['PATH']}"
    assert stages_run(call(clone, "env", path, "dvc", "repro")) == ["link"]
    assert clone.best.read_bytes() == layout.champion(1).read_bytes()


def test_a_generation_whose_files_are_not_the_locked_ones_is_not_tracked(layout: Layout) -> None:
    with edited(layout.metrics("arena", 2), "{", "{ "):
        lineage = read_lineage(layout, 2)
    assert lineage is not None
    assert len(lineage.generations) == 1


def test_both_uis_show_each_run_once(layout: Layout) -> None:
    assert (layout.mlruns / "mlflow.db").exists()  # bare `dvc repro` has logged; `serve_ui` syncs again
    with serve_ui(layout) as pages:
        prefect, mlflow = pages["Prefect"].removesuffix("/runs"), pages["MLflow"].split("/#")[0]
        flows = fetch(f"{prefect}/api/flow_runs/filter", {})
        assert {run["state_type"] for run in flows} == {"COMPLETED"}
        expected = [f"{stage}-{number}" for stage in (*GENERATION_STAGES, "publish") for number in (1, 2)]
        assert sorted(run["name"] for run in flows) == sorted(["compile-0", *expected])

        api = f"{mlflow}/api/2.0/mlflow"
        runs = fetch(f"{api}/runs/search", {"experiment_ids": ["1"]})["runs"]
        *children, parent = sorted(runs, key=lambda run: run["info"]["run_name"])
        assert [run["info"]["run_name"] for run in children] == ["generation-1", "generation-2"]
        assert {"key": "selfplay.games", "value": "24"} in parent["data"]["params"]
        curve = fetch(
            f"{api}/metrics/get-history?run_id={parent['info']['run_id']}&metric_key=train/policy_loss"
        )
        assert [point["step"] for point in curve["metrics"]] == [1, 2]

        model = fetch(f"{api}/registered-models/alias?name=penlight&alias=champion")["model_version"]
        with urlopen(f"{mlflow}/get-artifact?run_id={model['run_id']}&path=champion/champion.onnx") as reply:
            assert reply.read() == layout.best.read_bytes()
