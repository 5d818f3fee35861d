"""The folder that generation 0 starts from, if not from random weights. Any of its files may be absent."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from penlight.engine.errors import InputError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Start:
    folder: Path

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.pt"

    @property
    def champion(self) -> Path:
        """Without a checkpoint, training goes on from its weights."""
        return self.folder / "champion.onnx"

    @property
    def window(self) -> Path:
        return self.folder / "window"

    @property
    def history(self) -> Path:
        """The reports of the generations that led here."""
        return self.folder / "history.json"


def history_bytes(reports: list[dict[str, Any]]) -> bytes:
    return json.dumps({"version": FORMAT_VERSION, "generations": reports}, ensure_ascii=False).encode()


def read_reports(path: Path) -> list[dict[str, Any]]:
    if not path.exists():
        return []
    try:
        history = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path}: is damaged: {error}") from None
    if history["version"] != FORMAT_VERSION:
        raise InputError(
            f"{path}: has format version {history['version']}; this release reads {FORMAT_VERSION}"
        )
    return history["generations"]
