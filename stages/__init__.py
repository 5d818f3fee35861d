"""One plain function for each stage of the pipeline: files in, files out."""

from importlib import import_module
from types import ModuleType

_PLANNERS_OWN = ("selfplay", "train", "arena", "profile")


def stage_module(stage: str, is_planner: bool) -> ModuleType:
    return import_module(f"{__name__}{'.planner' * (is_planner and stage in _PLANNERS_OWN)}.{stage}")
