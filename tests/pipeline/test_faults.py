"""Runs that are killed, starved of disk, doubled, spread over a cluster or scheduled."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from importlib import import_module

import pytest
from pipeline.tiny import call, dvc, fetch, products, started, tiny_workspace, wait_for
from sizes import size

from penlight import run_workspace
from penlight.flows.environment import prepare
from penlight.flows.server import prefect_server, stop_if_unused
from penlight.stages.layout import Layout
from penlight.stages.params import change_settings, read_settings
from penlight.stages.publish import GENERATION_STAGES, read_metrics

STAGES = ("compile", *(f"{stage}@1" for stage in GENERATION_STAGES), "publish")


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """The stages as plain functions."""
    layout = tiny_workspace(tmp_path_factory.mktemp("faults") / "calm")
    for stage in ("compile", *GENERATION_STAGES):
        import_module(f"penlight.stages.{stage}").run(
            read_settings(layout.params), layout, int(stage != "compile")
        )
    return layout


def shards_so_far(layout):
    return list(layout.unfinished(1).glob("*/*.parquet"))


def disturb(layout, log, stage, fault):
    """Run `dvc repro`, and strike while `stage` is at work. Return what it printed."""
    alive = layout.local / "alive"
    with started(layout, log, "dvc", "repro") as process:
        wait_for(lambda: f"Running stage '{stage}'" in log.read_text() or process.poll() is not None)
        before = set(alive.glob("process-*"))
        wait_for(lambda: set(alive.glob("process-*")) - before or process.poll() is not None)
        if stage == "selfplay@1":
            wait_for(lambda: shards_so_far(layout))
        fault(process)
        assert process.wait(200) != 0, log.read_text()
    return log.read_text()


SIGNALS = {
    "kill": lambda process: os.killpg(process.pid, signal.SIGKILL),
    "kill DVC alone": lambda process: process.kill(),
    "Ctrl-C": lambda process: os.killpg(process.pid, signal.SIGINT),
}


@pytest.mark.parametrize("shift", range(size(1, len(SIGNALS))))
def test_a_run_that_is_stopped_in_every_stage_gives_the_same_bytes(undisturbed, tmp_path, shift):
    layout, printed = tiny_workspace(tmp_path / "run"), ""
    prepare(layout)
    with prefect_server(layout) as url:
        for number, stage in enumerate(STAGES):
            printed += disturb(
                layout, tmp_path / "log", stage, [*SIGNALS.values()][(number + shift) % len(SIGNALS)]
            )
        dvc(layout, "repro")
        assert re.search(r"Keeping [1-9]\d* of 16 shards", printed)
        assert products(layout, 1) == products(undisturbed, 1)
        assert layout.best.read_bytes() == undisturbed.champion(1).read_bytes()
        for kind in ("flow_runs", "task_runs"):
            wait_for(
                lambda kind=kind: all(
                    run["state_type"] != "RUNNING" for run in fetch(f"{url}/{kind}/filter", {})
                ),
                30,
            )
    stop_if_unused(layout)


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("may not mount a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_run_that_fills_its_disk_says_so_and_gives_the_same_bytes(undisturbed, small_disk, tmp_path):
    layout, ballast = tiny_workspace(small_disk / "run"), small_disk / "ballast"

    def fill(process):
        with ballast.open("ab") as file:
            while process.poll() is None:
                with suppress(OSError):
                    os.posix_fallocate(
                        file.fileno(), ballast.stat().st_size, shutil.disk_usage(small_disk).free
                    )
                time.sleep(0.005)

    for stage in size(["selfplay@1"], STAGES):
        assert re.search("disk is full|No space left", disturb(layout, tmp_path / "log", stage, fill))
        ballast.unlink()
    dvc(layout, "repro")
    stop_if_unused(layout)
    assert products(layout, 1) == products(undisturbed, 1)


def test_a_second_run_is_refused_and_damage_is_named_and_mended(undisturbed, tmp_path, capfd):
    layout, log = tiny_workspace(tmp_path / "run"), tmp_path / "log"
    with started(layout, log, "penlight", "run") as first:
        wait_for(lambda: "Running stage 'compile'" in log.read_text())
        assert "another run is in progress" in call(layout, sys.executable, "-m", "penlight", "run", status=2)
        assert first.wait(200) == 0, log.read_text()

    shard = layout.selfplay(1) / "00003.parquet"
    for file, stage in ((shard, "train"), (layout.model(1), "arena"), (layout.checkpoint(1), "export")):
        whole = file.read_bytes()
        file.write_bytes(whole[: len(whole) // 3] + b"damage" + whole[len(whole) // 3 + 6 :])
        printed = call(layout, ".penlight/bin/python", "-m", "penlight.flows", stage, "1", status=2)
        assert re.search(rf"error: .*{file.name}: .*damaged", printed)
        file.write_bytes(whole)
    shard.write_bytes(b"")
    layout.lock.write_text(layout.lock.read_text()[:777])
    run_workspace(layout.root)
    assert re.search(r"dvc\.lock is damaged.*\n.*Damaged or missing.*1/selfplay", capfd.readouterr().err)
    assert products(layout, 1) == products(undisturbed, 1)


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(undisturbed, tmp_path):
    pytest.importorskip("prefect_dask", reason="needs the extra `dask`")
    layout, log = tiny_workspace(tmp_path / "run"), tmp_path / "log"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    change_settings(layout.params, scheduler=address)
    with ExitStack() as stack:

        def node(name, *arguments):
            (folder := tmp_path / name).mkdir()
            options = "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
            return stack.enter_context(started(Layout(folder), folder / "log", "dask", *arguments, *options))

        node("scheduler", "scheduler", "--host", address)
        options = (
            "worker",
            address,
            "--host",
            "127.0.0.1",
            "--nthreads",
            "1",
            "--no-nanny",
            "--local-directory",
            ".",
        )
        doomed, _ = node("first", *options), node("second", *options)
        with started(layout, log, "dvc", "repro", "arena@1") as process:
            wait_for(lambda: len(shards_so_far(layout)) > 1 or process.poll() is not None)
            assert len(shards_so_far(layout)) < 16
            doomed.kill()
            assert process.wait(200) == 0, log.read_text()
    stop_if_unused(layout)
    assert list((tmp_path / "first").rglob("pool.npz"))
    assert products(layout, 1) == products(undisturbed, 1)
    for key in ("score", "opponents"):
        assert read_metrics(layout, "arena", 1)[key] == read_metrics(undisturbed, "arena", 1)[key]


def test_a_scheduled_run_takes_settings_from_its_form_and_retries_a_passing_fault(tmp_path):
    flaky = f"""
import os, sys
if "penlight.flows" in sys.orig_argv and "selfplay" in sys.orig_argv:
    from penlight.stages import selfplay
    play = selfplay.play_shards
    def once_unlucky(*arguments):
        if not os.path.exists({str(tmp_path / "struck")!r}):
            open({str(tmp_path / "struck")!r}, "w").close()
            raise ConnectionError
        return play(*arguments)
    selfplay.play_shards = once_unlucky
"""
    (tmp_path / "sitecustomize.py").write_text(flaky)
    layout, log = tiny_workspace(tmp_path / "run"), tmp_path / "log"
    assert "not a cron line" in call(
        layout, sys.executable, "-m", "penlight", "schedule", "--cron", "daily", status=2
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path))
        with started(layout, log, "penlight", "schedule", "--cron", "0 3 29 2 *") as server:
            origin, deployment = wait_for(
                lambda: re.search(r"(http://[\d.:]+)/\S+/(\S+)\n", log.read_text())
            ).groups()
            served = fetch(f"{origin}/api/deployments/{deployment}")
            assert served["schedules"][0]["schedule"]["cron"] == "0 3 29 2 *"
            assert served["global_concurrency_limit"]["limit"] == 1
            form = {"parameters": {"selfplay": {"games": 48}}}
            run = fetch(f"{origin}/api/deployments/{deployment}/create_flow_run", form)["id"]

            def ended():
                return (state := fetch(f"{origin}/api/flow_runs/{run}"))["end_time"] and state["state_type"]

            assert wait_for(ended, pause=1) == "COMPLETED", log.read_text()
            os.killpg(server.pid, signal.SIGINT)
            server.wait(60)
    assert (tmp_path / "struck").exists()
    assert read_metrics(layout, "selfplay", 1)["games"] == read_settings(layout.params).selfplay.games == 48
