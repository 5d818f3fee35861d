"""The files that make a folder a workspace. `make config` writes the checkout's own from here."""

from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from penlight.engine.games.names import LOVECA
from penlight.stages.section import Section
from penlight.stages.settings import Settings

DVC_CONFIG = """\
[core]
    analytics = false
    check_update = false
"""

_FOR_THE_PLANNER = {
    "      - history\n      - discount\n": "",
    "      - network\n      - gym.max_steps\n": "      - planner\n      - tasks\n",
    "[seed, device, selfplay]\n      deps:\n": (
        "[seed, tasks, sampler, lessons]\n      deps:\n        - data/metrics/${item.parent}/arena.json\n"
    ),
    "[seed, device, train]": "[seed, device, imitation]",
    "[seed, device, arena, policies]": "[seed, tasks, sampler]",
    "[seed, selfplay, profile]": "[seed, tasks, sampler]",
    "elo.csv": "tasks.csv",
}
"""Its stages are the same, but read other settings."""


def workspace_files(settings: Settings) -> dict[str, str]:
    """The text of each file, by its path in the workspace."""
    here = Path(__file__).parent
    header = "# Every setting of the pipeline. `dvc repro` reruns the stages that read a changed one."
    return {
        "params.yaml": "\n".join([header, "", *_commented(settings), ""]),
        "dvc.yaml": _pipeline(settings),
        ".dvcignore": "__pycache__\n*.unfinished\n",
        ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
        ".dvc/config": DVC_CONFIG,
        ".dvc/plots/elo.json": (here / "elo.json").read_text(),
    }


def _pipeline(settings: Settings) -> str:
    lines = Path(__file__).with_name("pipeline.yaml").read_text().splitlines(keepends=True)
    text = "".join(line for line in lines if settings.game == LOVECA or "# Loveca only" not in line)
    if not settings.is_planner:
        return text
    text = text[: text.index("\nplots:") + 1] + Path(__file__).with_name("planner_plots.yaml").read_text()
    for old, new in _FOR_THE_PLANNER.items():
        text = text.replace(old, new)
    return text


def write_workspace_files(root: Path, settings: Settings) -> None:
    for name, text in workspace_files(settings).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def _commented(section: Section, indent: str = "") -> Iterator[str]:
    plain = section.model_dump(mode="json")
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if name in getattr(section, "unused", ()):
            continue
        if isinstance(value, Section) and indent:
            yield from (f"{f'{indent}{name}:':<32}  # {field.description}", *_commented(value, f"{indent}  "))
        elif isinstance(value, Section):
            yield from ("", f"# {field.description}", f"{name}:", *_commented(value, "  "))
        elif name == "generations":
            yield from ("", f"# {field.description}", f"{name}:")
            yield from (f"  '{number}': {{parent: {row.parent}}}" for number, row in value.items())
        else:
            line = f"{indent}{name}: {_inline(plain[name])}"
            yield f"{line:<32}  # {field.description}"


def _inline(value: Any) -> str:
    """As DVC would write it, so that its edits change no other line."""
    yaml, text = YAML(), StringIO()
    yaml.default_flow_style, yaml.width = True, 4096
    yaml.dump([value], text)
    return text.getvalue().strip()[1:-1]
