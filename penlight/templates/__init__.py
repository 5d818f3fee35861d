"""The files that make a folder a workspace. `make config` writes the checkout's own from here."""

from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from penlight.engine.games.names import LOVECA
from penlight.stages.settings import Section, Settings

DVC_CONFIG = """\
[core]
    analytics = false
    check_update = false
"""


def workspace_files(settings: Settings) -> dict[str, str]:
    """The text of each file, by its path in the workspace."""
    here = Path(__file__).parent
    header = "# Every setting of the pipeline. `dvc repro` reruns the stages that read a changed one."
    pipeline = (here / "pipeline.yaml").read_text().splitlines(keepends=True)
    return {
        "params.yaml": "\n".join([header, "", *_commented(settings), ""]),
        "dvc.yaml": "".join(
            line for line in pipeline if settings.game == LOVECA or "# Loveca only" not in line
        ),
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
        if name in ("cards", "decks") and plain["game"] != LOVECA:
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
