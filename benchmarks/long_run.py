"""What a long run costs beside its work: generations 271 to 300 of a tiny workspace, with a made-up past."""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.request import Request, urlopen

import psutil

import penlight
from penlight.flows.lineage import finished_history
from penlight.flows.rebase import rebase, tidy
from penlight.stages.layout import Layout

PAST, LAST = 270, 300
PASSING = {"penlight.flows", "penlight.flows.tracking"}
STAGES = ("selfplay", "train", "export", "arena", "profile")


def with_a_past(folder: Path) -> Layout:
    layout = penlight.init_workspace(folder, "ci", latest=1)
    penlight.run_workspace(layout.root)
    (report,) = finished_history(layout)
    past = [
        report | {"generation": n, "origin": report["origin"] | {"key": str(n)}} for n in range(1, PAST + 1)
    ]
    rebase(layout, past, 1)
    tidy(layout)
    return layout


def seconds_of_work(layout: Layout, stage: str, generation: str) -> float:
    """The stage's own function, as Prefect timed it."""
    query = {"task_runs": {"name": {"any_": [f"{stage}-{generation}"]}}}
    url = (layout.local / "server/address").read_text() + "/task_runs/filter"
    with urlopen(Request(url, json.dumps(query).encode(), {"Content-Type": "application/json"})) as reply:
        return json.load(reply)[0]["total_run_time"]


def import_seconds(stage: str) -> float:
    """The stage's own libraries, such as torch, are not orchestration."""
    program = f"import gc; gc.disable(); import penlight.stages.{stage}; import os; os._exit(0)"
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], check=True)
    return time.perf_counter() - start


def footprint(layout: Layout) -> str:
    """Of the processes that last: `penlight run`, DVC and Prefect's server."""
    lasting = [
        process
        for process in psutil.process_iter(["cwd", "cmdline"])
        if process.info["cwd"] == str(layout.root) and not PASSING & set(process.info["cmdline"])
    ]
    disk = int(subprocess.check_output(["du", "-sk", layout.root]).split()[0]) / 1024
    memory = sum(process.memory_info().rss for process in lasting) / 2**20
    return (
        f"{memory:.0f} MB, {sum(process.num_fds() for process in lasting)} open files, {disk:.1f} MB on disk"
    )


def main(folder: Path) -> None:
    layout, command = (
        with_a_past(folder),
        [sys.executable, "-m", "penlight", "run", "--generations", str(LAST)],
    )
    run = subprocess.Popen(
        command, cwd=layout.root, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
    )
    starts = []
    for line in run.stderr:
        if found := re.match(r"Running stage '(\w+)@?(\d*)'", line):
            starts.append((*found.groups(), time.perf_counter()))
            if found[1] == "train" and int(found[2]) % 5 == 0:
                print(f"generation {found[2]}: {footprint(layout)}", flush=True)
            if found[1] == "publish":
                last = list(zip(starts[-26:], starts[-25:], strict=False))
                costs = [(a[0], b[2] - a[2] - seconds_of_work(layout, *a[:2])) for a, b in last]
    assert run.wait() == 0
    for stage in STAGES:
        beside = median(seconds for name, seconds in costs if name == stage)
        print(
            f"{stage}: {beside:.1f} s beside its work, of which {import_seconds(stage):.1f} s import its libraries"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve() / "workspace")
