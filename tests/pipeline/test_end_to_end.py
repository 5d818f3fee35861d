"""The real pipeline, in one tiny workspace that every test leaves up to date."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.request import urlopen

import pytest
from pipeline.tiny import (
    TINY,
    call,
    dvc,
    edited,
    fetch,
    products,
    set_generations,
    stages_run,
    stale,
    tiny_workspace,
)

from penlight import InputError, run_workspace
from penlight.flows import run
from penlight.flows.lineage import finished_history
from penlight.flows.server import stop_if_unused
from penlight.flows.ui import serve_ui
from penlight.stages.layout import Layout
from penlight.stages.params import change_settings, read_settings
from penlight.stages.publish import GENERATION_STAGES


@pytest.fixture(scope="module")
def layout(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Layout]:
    """One generation, committed, then a second: both by bare `dvc repro`."""
    layout = tiny_workspace(tmp_path_factory.mktemp("pipeline") / "練習 1")
    try:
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
        assert len(finished_history(layout)) == 1


def test_both_uis_show_each_run_once(layout: Layout) -> None:
    assert (layout.mlruns / "mlflow.db").exists()  # bare `dvc repro` has logged; `serve_ui` syncs again
    with serve_ui(layout) as pages:
        prefect, mlflow = pages["Prefect"].removesuffix("/runs"), pages["MLflow"].split("/#")[0]
        flows = fetch(f"{prefect}/api/flow_runs/filter", {})
        assert {run["state_type"] for run in flows} == {"COMPLETED"}
        expected = [f"{stage}-{number}" for stage in (*GENERATION_STAGES, "publish") for number in (1, 2)]
        assert sorted(run["name"] for run in flows) == sorted(["compile-0", *expected])

        tasks = fetch(f"{prefect}/api/task_runs/filter", {"task_runs": {"name": {"like_": "shard-2-"}}})
        assert sorted(task["name"] for task in tasks) == sorted(f"shard-2-{number}" for number in range(16))
        summaries = fetch(f"{prefect}/api/artifacts/filter", {"artifacts": {"key": {"any_": ["train"]}}})
        assert ["validation_policy_loss" in summary["data"] for summary in summaries] == [True, True]

        api = f"{mlflow}/api/2.0/mlflow"
        runs = fetch(f"{api}/runs/search", {"experiment_ids": ["1"]})["runs"]
        *children, parent = sorted(runs, key=lambda run: run["info"]["run_name"])
        assert [run["info"]["run_name"] for run in children] == ["generation-1", "generation-2"]
        assert {"key": "selfplay.games", "value": "384"} in parent["data"]["params"]
        curve = fetch(
            f"{api}/metrics/get-history?run_id={parent['info']['run_id']}&metric_key=train/policy_loss"
        )
        assert [point["step"] for point in curve["metrics"]] == [1, 2]

        model = fetch(f"{api}/registered-models/alias?name=penlight&alias=champion")["model_version"]
        with urlopen(f"{mlflow}/get-artifact?run_id={model['run_id']}&path=champion/champion.onnx") as reply:
            assert reply.read() == layout.best.read_bytes()


def mlflow_runs(layout):
    import mlflow

    runs = mlflow.MlflowClient(f"sqlite:///{layout.mlruns / 'mlflow.db'}").search_runs(["1"])
    return sorted(each.info.run_name.partition("loveca-")[0] or "lineage" for each in runs)


def test_a_long_table_is_rebased_with_no_change_in_the_models(layout, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "LONGEST_TABLE", 1)
    other = tiny_workspace(tmp_path / "other")
    summary = run_workspace(other.root, generations=2)
    assert products(other, 2) == products(layout, 2)
    assert [report["generation"] for report in summary["history"]] == [1, 2]
    assert list(read_settings(other.params).generations) == ["2"] and not other.generation(1).exists()
    assert stale(other) == set()
    assert mlflow_runs(other) == ["generation-1", "generation-2", "lineage"]

    (tag,) = call(other, "git", "tag").split()
    call(other, "git", "checkout", "--force", tag)
    dvc(other, "checkout", "--force")
    assert products(other, 1) == products(layout, 1)


def test_a_moved_workspace_carries_on_after_a_change_and_a_clone_rebuilds_its_history(
    layout, tmp_path, capfd
):
    moved = Layout(
        Path(
            shutil.copytree(
                layout.root, tmp_path / "moved", symlinks=True, ignore=shutil.ignore_patterns("server")
            )
        )
    )
    with (
        edited(moved.params, "game: loveca", "game: connect-four"),
        pytest.raises(InputError, match="--retrain"),
    ):
        run_workspace(moved.root)
    next((moved.root / "decks").iterdir()).unlink()
    summary = run_workspace(moved.root, train={"epochs": 2})
    printed = capfd.readouterr().err
    assert re.search("Changed since generation 2: .*decks.*`train`", printed)
    assert [stage for stage in stages_run(printed) if "@" in stage] == [
        f"{stage}@3" for stage in GENERATION_STAGES
    ]
    for name in ("model", "checkpoint", "champion"):
        assert getattr(moved, name)(0).read_bytes() == getattr(layout, name)(2).read_bytes(), name
    assert len(summary["history"]) == 3
    runs = ["generation-1", "generation-2", "generation-3", "lineage", "lineage"]
    assert mlflow_runs(moved) == runs

    clone = Layout(tmp_path / "clone")
    call(moved, "git", "add", "--all")
    call(moved, "git", "commit", "--message", "Three generations")
    call(moved, "git", "clone", ".", str(clone.root))
    for workspace in (moved, clone):
        dvc(workspace, "remote", "add", "--force", "--local", "--default", "store", str(tmp_path / "store"))
    dvc(moved, "push")
    dvc(clone, "pull")
    assert run_workspace(clone.root)["history"] == summary["history"]
    assert mlflow_runs(clone) == runs


def test_a_workspace_starts_from_a_model_even_into_another_shape(layout, tmp_path):
    from penlight.stages import compile

    for name, file in (("a", layout.model(2)), ("b", layout.checkpoint(2))):
        new = tiny_workspace(tmp_path / name, start=file, network={"width": 99})
        assert read_settings(new.params).network.width == TINY["network"]["width"]
        change_settings(new.params, network={"depth": 1 + (name == "b")})
        compile.run(read_settings(new.params), new, 0)
        assert new.model(0).read_bytes() == layout.model(2).read_bytes()
    with pytest.raises(InputError, match="model for loveca, not for connect-four"):
        tiny_workspace(tmp_path / "c", game="connect-four", start=layout.model(2))


def test_a_change_in_mid_run_costs_no_finished_generation(layout):
    text = layout.lock.read_text()
    start = text.index("train@2:")
    with edited(layout.lock, text, text[:start] + text[start:].replace("epochs: 1", "epochs: 3", 1)):
        first, second = (report["origin"] for report in finished_history(layout))
    assert (first["settings"]["train"]["epochs"], second["settings"]["train"]["epochs"]) == (1, 3)
    assert first["lineage"] != second["lineage"]


def test_nothing_is_retrained_or_replaced_unasked(layout, tmp_path):
    copy = Layout(
        Path(
            shutil.copytree(
                layout.root, tmp_path / "copy", symlinks=True, ignore=shutil.ignore_patterns("server")
            )
        )
    )
    (mine := copy.root / "start/2").mkdir(parents=True)
    shutil.copyfile(layout.model(1), mine / "champion.onnx")
    for change, message in (("start: start/2", "`start` has changed"), ("start: null", "start/2: is needed")):
        with (
            edited(copy.params, "start: null", change),
            edited(copy.params, "seed: 1", "seed: 2"),
            pytest.raises(InputError, match=message),
        ):
            run_workspace(copy.root)
    assert (mine / "champion.onnx").exists()

    shutil.rmtree(copy.root / ".dvc/cache")
    copy.checkpoint(2).unlink()
    with pytest.raises(InputError, match=r"checkpoint\.pt: is missing.*dvc pull"):
        run_workspace(copy.root)

    change_settings(copy.params, start="start/2", generations={"3": {"parent": 0}}, latest=3)
    run._start_over(copy, 100)
    settings = read_settings(copy.params)
    assert (settings.start, settings.base, settings.latest, settings.goal) == (
        None,
        0,
        run.LONGEST_TABLE,
        100,
    )
