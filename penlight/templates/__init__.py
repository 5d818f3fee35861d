"""The files that make a folder a workspace. `make config` writes the checkout's own from here."""

from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from penlight.engine.errors import InputError
from penlight.stages.settings import Section, Settings, generation_table


def _size(generations: int, **sections: dict[str, Any]) -> dict[str, Any]:
    return {"generations": generation_table(generations), "latest": generations, **sections}


# How each size differs from the defaults in `Settings`.
SIZES = {
    "ci": _size(
        2,
        network={"width": 64},
        selfplay={"games": 64, "games_per_shard": 32, "sims": 8},
        arena={"sims": 8, "max_pairs": 16, "rating_games": 32},
        profile={"games": 16},
    ),
    "quick": _size(5),
    "full": _size(
        20,
        selfplay={"games": 8192, "sims": 32},
        train={"window": 3},
        arena={"sims": 32, "max_pairs": 1024, "rating_games": 800},
    ),
}

DVC_CONFIG = """\
[core]
    analytics = false
    check_update = false
"""


def sized_settings(size: str, **changes: Any) -> Settings:
    if size not in SIZES:
        raise InputError(f"unknown size {size!r}; choose from {', '.join(SIZES)}")
    return Settings.model_validate(SIZES[size] | changes)


def workspace_files(settings: Settings) -> dict[str, str]:
    """The text of each file, by its path in the workspace."""
    here = Path(__file__).parent
    header = "# Every setting of the pipeline. `dvc repro` reruns the stages that read a changed one."
    return {
        "params.yaml": "\n".join([header, "", *_commented(settings), ""]),
        "dvc.yaml": (here / "pipeline.yaml").read_text(),
        ".dvcignore": "__pycache__\n*.unfinished\n",
        ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
        ".dvc/config": DVC_CONFIG,
        ".dvc/plots/elo.json": (here / "elo.json").read_text(),
    }


def write_workspace_files(root: Path, settings: Settings) -> None:
    for name, text in workspace_files(settings).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def _commented(section: Section, indent: str = "") -> Iterator[str]:
    plain = section.model_dump(mode="json")
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, Section):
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
