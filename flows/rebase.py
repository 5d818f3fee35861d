"""Carrying on: the last finished generation becomes generation 0 of a new table, and the numbering goes on."""

import json
import shutil
import sys
from collections import defaultdict
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ruamel.yaml import YAML

from penlight.engine.errors import InputError
from penlight.engine.files import write_whole
from penlight.flows.commands import DVC, ask, call, git_as_somebody
from penlight.flows.lineage import locked_stages
from penlight.stages.layout import Layout
from penlight.stages.params import change_settings, read_settings
from penlight.stages.publish import Report
from penlight.stages.settings import Settings, generation_table
from penlight.stages.start import Start, history_bytes

FOLDER = "start"
_SOURCES = {
    ".penlight/engine": "Penlight's source",
    ".penlight/stages": "Penlight's source",
    ".penlight/sources": "the cards or the game's file",
    ".penlight/start": "the files that it starts from",
}
_MADE = ("data/compiled", "data/generations", "data/metrics", ".penlight/linked")


def changes_by_stage(layout: Layout) -> dict[str, list[str]]:
    """Say what has changed under each stage that has run. Outputs that are damaged or missing are put back."""
    known, damaged = locked_stages(layout), []
    reasons: dict[str, list[str]] = defaultdict(list)
    for stage, changes in json.loads(ask(layout, *DVC, "status", "--json") if known else "{}").items():
        for change in changes if stage in known and stage not in ("link", "publish") else ():
            if not isinstance(change, dict):
                reasons[stage].append("dvc.yaml")
                continue
            damaged += change.get("changed outs", {})
            for path, how in change.get("changed deps", {}).items():
                if isinstance(how, dict):
                    reasons[stage] += (f"the setting `{name}`" for name in how)
                elif not path.startswith(_MADE):
                    reasons[stage].append(_SOURCES.get(path, path))
    if damaged:
        _restore(layout, damaged)
    return reasons


def _restore(layout: Layout, paths: list[str]) -> None:
    listing = ", ".join(paths[:5]) + f" and {len(paths) - 5} more" * (len(paths) > 5)
    print(f"Damaged or missing, so taken from DVC's cache: {listing}", file=sys.stderr)
    call(layout, *DVC, "checkout", "--quiet", "--force", "--allow-missing", *paths)
    for path in paths:
        if not (layout.root / path).exists():
            raise InputError(
                f"{layout.root / path}: is missing, also from DVC's cache; fetch it with `dvc pull`, "
                "or start over with `penlight run --retrain`"
            )


def reasons_to_redo(changes: dict[str, list[str]], done: int) -> list[str]:
    finished = (reasons for stage, reasons in changes.items() if _generation_of(stage) <= done)
    return list(dict.fromkeys(reason for reasons in finished for reason in reasons))


def _generation_of(stage: str) -> int:
    number = stage.partition("@")[2]
    return int(number) if number.isdecimal() else 0


def check_can_carry_on(settings: Settings, history: list[Report], reasons: list[str]) -> None:
    if {"the setting `start`", _SOURCES[".penlight/start"]} & set(reasons):
        raise InputError(
            "`start` has changed; change it back, or train from it with `penlight run --retrain`"
        )
    before = history[-1]["origin"]["settings"]
    learnt = {
        task for each in history for task in each["origin"]["settings"].get("tasks", {}).get("training", ())
    }
    for task in settings.tasks.unseen:
        if {task, f"MiniHack-{task}-v0"} & learnt:
            raise InputError(f"tasks.unseen: {task} has been trained on; take it out, or add --retrain")
    now = settings.model_dump(mode="json")
    for name in ("game", "method", "history", "planner"):
        if name in before and _plain(old := before[name]) != _plain(new := now[name]):
            raise InputError(
                f"{name} has changed from {old} to {new}, and the trained model cannot follow; "
                "change it back, or start over with `penlight run --retrain`"
            )


def _plain(value: Any) -> Any:
    return Path(value).name.lower() if isinstance(value, str) else value


def rebase(layout: Layout, history: list[Report], place: int) -> None:
    """Until the settings name the new folder nothing has changed, and after that `tidy` can finish the work."""
    done = len(history)
    start = Start(layout.root / FOLDER / str(done))
    if start.history.exists():  # Only a rebase writes one, and it writes it first.
        shutil.rmtree(start.folder)
    elif any(start.folder.glob("[!.]*")):
        raise InputError(
            f"{start.folder}: is needed to carry on from generation {done}; move yours elsewhere"
        )
    write_whole(start.history, history_bytes(history))
    copies = {start.checkpoint: layout.checkpoint(place), start.champion: layout.champion(place)}
    copies |= {start.window / shard.name: shard for shard in layout.window(place).glob("*.parquet")}
    for copy, source in copies.items():
        write_whole(copy, _checked(source))
    remember(layout, history)
    table = generation_table(done + 1, done)
    change_settings(layout.params, start=f"{FOLDER}/{done}", generations=table, latest=done + 1)


def _checked(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; is a `dvc pull` due?") from None


def remember(layout: Layout, history: list[Report]) -> None:
    """Tag a commit with `dvc.lock` and its settings, beside the branch, so that the old table can be checked out."""
    tag = f"generation-{len(history)}-{history[-1]['origin']['key'][:6]}"
    git = git_as_somebody(layout)
    with TemporaryDirectory() as folder:
        index, params = {"GIT_INDEX_FILE": str(Path(folder, "index"))}, Path(folder, "params.yaml")
        shutil.copyfile(layout.params, params)
        change_settings(params, **history[-1]["origin"]["settings"])
        ask(layout, *git, "read-tree", "HEAD", **index)
        ask(
            layout,
            *git,
            "add",
            "--",
            "dvc.lock",
            "dvc.yaml",
            *(each.name for each in layout.root.glob("*.dvc")),
            **index,
        )
        blob, prefix = (
            ask(layout, *git, "hash-object", "-w", str(params)),
            ask(layout, *git, "rev-parse", "--show-prefix"),
        )
        ask(
            layout,
            *git,
            "update-index",
            "--add",
            "--cacheinfo",
            f"100644,{blob},{prefix}params.yaml",
            **index,
        )
        tree = ask(layout, *git, "write-tree", **index)
    commit = ask(layout, *git, "commit-tree", tree, "-p", "HEAD", "-m", f"Generations up to {len(history)}")
    ask(layout, *git, "update-ref", f"refs/tags/{tag}", commit)
    print(f"The git tag {tag} keeps the table up to generation {len(history)}.", file=sys.stderr)


def tidy(layout: Layout) -> None:
    """Drop from the workspace and the lock what a rebase has left behind. DVC's cache keeps it."""
    settings, own = read_settings(layout.params), layout.root / FOLDER
    if settings.start is None or settings.start.parent != own or not settings.start.is_dir():
        return
    stages = locked_stages(layout)
    old = [name for name in stages if 0 < _generation_of(name) <= settings.base]
    if not old and layout.root.joinpath(f"{FOLDER}.dvc").exists():
        return
    for folder in own.iterdir():
        if folder.name.isdigit() and int(folder.name) < settings.base and Start(folder).history.exists():
            shutil.rmtree(folder)
    call(layout, *DVC, "add", "--quiet", FOLDER)
    call(layout, "git", "add", f"{FOLDER}.dvc")
    for number in set(map(_generation_of, old)):
        shutil.rmtree(layout.generation(number), ignore_errors=True)
        shutil.rmtree(layout.metrics("arena", number).parent, ignore_errors=True)
    if old:
        text = BytesIO()
        YAML().dump(
            {"schema": "2.0", "stages": {name: stages[name] for name in stages if name not in old}}, text
        )
        write_whole(layout.lock, text.getvalue())
