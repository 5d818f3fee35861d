"""The planner's sections of `params.yaml`. The defaults suit two CPU cores."""

from typing import Literal

from pydantic import ValidationInfo, field_validator

from penlight.engine.games.names import TRAINING_TASKS, UNSEEN_TASKS
from penlight.stages.section import Section, setting


class Tasks(Section):
    training: tuple[str, ...] = setting(TRAINING_TASKS, "learnt from", strict=False, min_length=1)
    unseen: tuple[str, ...] = setting(UNSEEN_TASKS, "only measured", strict=False)
    levels: int = setting(48, "fresh levels of each, in every arena", ge=1, le=100_000)

    @field_validator("training", "unseen")
    @classmethod
    def _short_and_distinct(cls, tasks: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        tasks = tuple(task.removeprefix("MiniHack-").removesuffix("-v0") for task in tasks)
        named = [*info.data.get("training", ()), *tasks]
        if twice := [task for task in tasks if named.count(task) > 1]:
            raise ValueError(f"{twice[0]} is named twice among the tasks")
        return tasks

    @property
    def splits(self) -> dict[str, tuple[str, ...]]:
        return {"training": self.training, "unseen": self.unseen}


class Shape(Section):
    view: Literal["tiles", "glyphs"] = setting(
        "tiles", "tiles, with the player's trail, or the screen's glyphs"
    )
    crop: int = setting(9, "side of the local stream's square", ge=1, le=79)
    channels: int = setting(12, "of the narrower convolutions; the others have twice as many", ge=1, le=1024)
    width: int = setting(64, "numbers in each token", ge=1, le=8192)
    depth: int = setting(2, "layers of the transformer", ge=1, le=256)
    heads: int = setting(4, "of attention; a divisor of the width", ge=1)
    seq_len: int = setting(8, "moves in a plan", ge=1, le=500)
    schedule: Literal["linear", "cosine", "cosine_sq"] = setting("linear", "linear, cosine or cosine_sq")

    @field_validator("heads")
    @classmethod
    def _divides_width(cls, heads: int, info: ValidationInfo) -> int:
        if info.data.get("width", heads) % heads:
            raise ValueError(f"must divide the width, which is {info.data['width']}")
        return heads


class Sampling(Section):
    diffusion_steps_eval: int = setting(4, "calls of the transformer for each plan", ge=1, le=1000)
    temperature: float = setting(0.5, "0 takes the likeliest move", ge=0)
    top_p: float = setting(0.9, "moves are drawn from the likeliest that reach this chance", gt=0, le=1)
    remask_strategy: Literal["rescale", "cap", "conf"] = setting("conf", "rescale, cap or conf")
    eta: float = setting(0.15, "how much is masked again", ge=0, le=1)
    replan_every: int = setting(2, "moves played of each plan", ge=1)
    lock_prefix: bool = setting(False, "a plan begins with the moves played so far, as published")
    physics_aware_sampling: bool = setting(False, "conf only: doubt an early move into a wall")


class Collecting(Section):
    demonstrations: int = setting(2000, "cloning: the oracle's episodes of each task", ge=2)
    episodes: int = setting(1500, "DAgger: the planner's episodes in a generation", ge=1)
    slack: float = setting(1.5, "a win teaches too, if it took so many times the oracle's steps", ge=0)
    corrections: int = setting(3, "places in such an episode from which the oracle plays on", ge=0, le=500)
    diffusion_steps_collect: int = setting(2, "steps of the greedy sampler, which plays them", ge=1, le=1000)


class Imitation(Section):
    cloning_steps: int = setting(3000, "in generation 1", ge=1)
    cloning_rate: float = setting(0.003, "falls to a tenth along a cosine", gt=0)
    dagger_steps: int = setting(1500, "in each later generation", ge=1)
    dagger_rate: float = setting(0.001, "stays constant", gt=0)
    buffer: int = setting(1_000_000, "DAgger learns from so many of the latest windows", ge=1000)
    batch_size: int = setting(256, "windows in each step", ge=1)
    ema: float = setting(0.99, "the weights that play are an average with this decay", ge=0, lt=1)
    mixed_precision: bool = setting(True, "bfloat16 on a CPU that has it; a GPU always uses it")
    threads: int = setting(2, "torch's threads; their number changes the weights", ge=1)
