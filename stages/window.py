"""The replay window is training's own output, since a DVC stage cannot depend on a range of others."""

import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from penlight.stages.common import output
from penlight.stages.layout import Layout


def carry_window(
    layout: Layout, parent: int, generation: int, keep: Callable[[dict[str, Path]], Iterable[str]]
) -> list[Path]:
    """`keep` chooses among the parent's window and the new shards, whose names begin with their generation."""
    shards = {path.name: path for path in layout.window(parent).glob("*.parquet")}
    shards |= {f"{generation:05}-{path.name}": path for path in layout.selfplay(generation).glob("*.parquet")}
    folder = layout.window(generation)
    shutil.rmtree(folder, ignore_errors=True)
    return [shutil.copyfile(shards[name], output(folder / name)) for name in sorted(keep(shards))]
