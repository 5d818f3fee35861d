"""Where each file of a workspace lies. `dvc.yaml` names the same paths."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def params(self) -> Path:
        return self.root / "params.yaml"

    @property
    def lock(self) -> Path:
        return self.root / "dvc.lock"

    @property
    def local(self) -> Path:
        """What belongs to this machine alone, and can be deleted between runs."""
        return self.root / ".penlight"

    @property
    def refusal(self) -> Path:
        """The message of the last stage that refused its input."""
        return self.local / "refusal.txt"

    @property
    def mlruns(self) -> Path:
        return self.root / "mlruns"

    @property
    def game(self) -> Path:
        """What tells this game from another, so that later stages need depend on no setting of it."""
        return self.root / "data/compiled/game.json"

    @property
    def pool(self) -> Path:
        return self.root / "data/compiled/pool.npz"

    @property
    def decks(self) -> Path:
        return self.root / "data/compiled/decks.json"

    def generation(self, generation: int) -> Path:
        return self.root / "data/generations" / str(generation)

    def selfplay(self, generation: int) -> Path:
        """A folder of Parquet shards."""
        return self.generation(generation) / "selfplay"

    def unfinished(self, generation: int) -> Path:
        """Shards are written here first, since DVC deletes a stage's outputs before it runs."""
        return self.generation(generation) / "selfplay.unfinished"

    def window(self, generation: int) -> Path:
        """A folder: the replay window that training hands to the next generation."""
        return self.generation(generation) / "window"

    def checkpoint(self, generation: int) -> Path:
        return self.generation(generation) / "checkpoint.pt"

    def model(self, generation: int) -> Path:
        return self.generation(generation) / "model.onnx"

    def champion(self, generation: int) -> Path:
        """The best model up to and including this generation."""
        return self.generation(generation) / "champion.onnx"

    def games(self, generation: int) -> Path:
        """A folder of the arena's records."""
        return self.generation(generation) / "games"

    # Measurements have a tree of their own, so that `publish` can depend on all of them as one folder.
    def metrics(self, stage: str, generation: int) -> Path:
        return self.root / "data/metrics" / str(generation) / f"{stage}.json"

    @property
    def earlier(self) -> Path:
        """The reports of the generations before the table."""
        return self.metrics("history", 0)

    def profile_table(self, generation: int) -> Path:
        return self.metrics("profile", generation).with_suffix(".csv")

    @property
    def best(self) -> Path:
        """The latest generation's champion."""
        return self.root / "data/champion.onnx"

    @property
    def reports(self) -> Path:
        """A folder: the metrics and plots that DVC compares between commits and experiments."""
        return self.root / "data/reports"


def find_workspace(start: Path = Path()) -> Layout | None:
    """The workspace that `start` lies in."""
    start = start.resolve()
    for folder in (start, *start.parents):
        pipeline = folder / "dvc.yaml"
        if pipeline.is_file() and b"penlight.flows" in pipeline.read_bytes():
            return Layout(folder)
    return None
