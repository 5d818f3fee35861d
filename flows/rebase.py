"""Carrying on: the last finished generation becomes generation 0 of a new table, and the numbering goes on."""

import json
import shutil
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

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


def reasons_to_redo(layout: Layout) -> list[str]:
    """Return what has changed under the finished stages. Outputs that are damaged or missing are put back."""
    known, reasons, damaged = locked_stages(layout), {}, []
    for stage, changes in json.loads(ask(layout, *DVC, "status", "--json")).items():
        for change in changes if stage in known and stage not in ("link", "publish") else ():
            if not isinstance(change, dict):
                reasons["dvc.yaml"] = True
                continue
            damaged += change.get("changed outs", {})
            for path, how in change.get("changed deps", {}).items():
                if isinstance(how, dict):
                    reasons |= dict.fromkeys((f"the setting `{name}`" for name in how), True)
                elif not path.startswith(_MADE):
                    reasons[_SOURCES.get(path, path)] = True
    if damaged:
        print(
            f"Damaged or missing, so taken from DVC's cache if it has them: {', '.join(damaged)}",
            file=sys.stderr,
        )
        call(layout, *DVC, "checkout", "--quiet", "--force", "--allow-missing", *damaged)
    return list(reasons)


def check_same_game(settings: Settings, history: list[Report]) -> None:
    before = history[-1]["origin"]["settings"]
    for name in ("game", "method", "history"):
        if (
            Path(old := str(before[name])).name.lower()
            != Path(new := str(getattr(settings, name))).name.lower()
        ):
            raise InputError(
                f"{name} has changed from {old} to {new}, and the trained model cannot follow; "
                "change it back, or start over with `penlight run --retrain`"
            )


def rebase(layout: Layout, history: list[Report], place: int, latest: int) -> None:
    """Until the settings name the new folder nothing has changed, and after that `tidy` can finish the work."""
    done = len(history)
    start = Start(layout.root / FOLDER / str(done))
    if place:
        shutil.rmtree(start.folder, ignore_errors=True)
        copies = {start.checkpoint: layout.checkpoint(place), start.champion: layout.champion(place)}
        copies |= {start.window / shard.name: shard for shard in layout.window(place).glob("*.parquet")}
        for copy, source in copies.items():
            write_whole(copy, _checked(source))
        write_whole(start.history, history_bytes(history))
        remember(layout, history)
    change_settings(
        layout.params, start=f"{FOLDER}/{done}", generations=generation_table(latest, done), latest=latest
    )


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
    if settings.start is None or settings.start.parent != own:
        return
    stages = locked_stages(layout)
    old = [name for name in stages if 0 < int(name.partition("@")[2] or 0) <= settings.base]
    if not old and layout.root.joinpath(f"{FOLDER}.dvc").exists():
        return
    for folder in own.iterdir():
        if folder.name.isdigit() and int(folder.name) < settings.base:
            shutil.rmtree(folder)
    call(layout, *DVC, "add", "--quiet", FOLDER)
    for number in {int(name.partition("@")[2]) for name in old}:
        shutil.rmtree(layout.generation(number), ignore_errors=True)
        shutil.rmtree(layout.metrics("arena", number).parent, ignore_errors=True)
    if old:
        text = BytesIO()
        YAML().dump(
            {"schema": "2.0", "stages": {name: stages[name] for name in stages if name not in old}}, text
        )
        write_whole(layout.lock, text.getvalue())
