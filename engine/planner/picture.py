"""A picture of episodes: what the player saw of each level, and the way that it took."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from penlight.engine.errors import InputError
from penlight.engine.planner.chart import Tile
from penlight.engine.planner.dungeon import Episode
from penlight.engine.planner.tasks import STEPS

_COLOURS = {
    Tile.UNKNOWN: "#e4e4e8",
    Tile.ROCK: "#9a9aa2",
    Tile.WALL: "#55555e",
    Tile.FLOOR: "#ffffff",
    Tile.DOOR: "#d9a860",
    Tile.LOCKED_DOOR: "#8a5a1c",
    Tile.BOULDER: "#7fb2c9",
    Tile.STAIRS: "#18b04a",
}


def draw_episodes(episodes: Sequence[Episode], path: Path) -> None:
    columns = min(3, len(episodes))
    rows = math.ceil(len(episodes) / columns)
    figure = Figure(figsize=(max(8, 4.2 * columns), 2.7 * rows + 0.6), layout="constrained")
    for number, episode in enumerate(episodes, start=1):
        _draw(figure.add_subplot(rows, columns, number), episode)
    keys = [
        Patch(facecolor=colour, edgecolor="grey", label=tile.name.lower().replace("_", " "))
        for tile, colour in _COLOURS.items()
    ]
    title = "The path starts at the dot, and turns from blue to red."
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), title=title, frameon=False)
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be written: {error}") from None


def _draw(axes: Axes, episode: Episode) -> None:
    tiles, last = episode.chart["tiles"][0], episode.moves[-1] % len(STEPS)
    way = np.array(episode.path + [np.add(episode.path[-1], STEPS[last])] * episode.is_won)[:, ::-1]
    axes.imshow(tiles, cmap=ListedColormap(list(_COLOURS.values())), vmin=0, vmax=len(Tile) - 1)
    drift = (
        way + np.linspace(-0.2, 0.2, len(way))[:, None]
    )  # So that the way back does not hide the way there.
    legs = list(np.stack([drift[:-1], drift[1:]], 1))
    axes.add_collection(LineCollection(legs, array=np.arange(len(legs)), cmap="coolwarm", linewidth=1.6))
    axes.plot(*drift[0], "o", color="#3b4cc0")
    rows, columns = np.nonzero(tiles)
    result = f"{'won in' if episode.is_won else 'lost after'} {len(episode.moves)} steps"
    axes.set(xlim=(columns.min() - 1.5, columns.max() + 1.5), ylim=(rows.max() + 1.5, rows.min() - 1.5))
    axes.set(xticks=[], yticks=[], facecolor=_COLOURS[Tile.UNKNOWN])
    axes.set_title(f"{episode.task}, level {episode.level}: {result}", fontsize=10)
