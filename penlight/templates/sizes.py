"""The settings that a new workspace starts with: how each game, method and size differs from the defaults."""

from functools import reduce
from typing import Any

from penlight.engine.errors import InputError
from penlight.engine.games.names import LOVECA, MINIHACK, check_game_name, is_gym
from penlight.stages.params import parse_settings
from penlight.stages.settings import Settings, generation_table

Changes = dict[str, Any]

_BOARDS: Changes = {
    "arena": {"opponents": ["random", "uct"], "sims": 64, "max_pairs": 128, "rating_games": 200}
}
_QUICK: dict[str, Changes] = {
    LOVECA: {
        "latest": 8,
        "network": {"embedding": 32, "depth": 3},
        "selfplay": {"mutated_decks": 0.5, "random_decks": 0.03, "int8": True},
        "train": {
            "window": 1,
            "learning_rate": 0.003,
            "weight_decay": 0.03,
            "validation_share": 0.02,
            "search_value_share": 0.0,
            "td_lambda": 0.85,
            "mixed_precision": True,
        },
    },
    "alpha": _BOARDS
    | {
        "latest": 6,
        "network": {"embedding": 32, "width": 128},
        "selfplay": {"games": 8192, "sims": 32},
        "train": {"window": 2, "epochs": 2.0},
    },
    "mu": _BOARDS
    | {
        "latest": 8,
        "network": {"width": 192, "repr_shape": [96], "value_support": 1, "reward_support": 1},
        "selfplay": {"games": 8192, "sims": 24},
        "train": {"window": 2, "epochs": 1.0, "batch_size": 256, "unroll_steps": 3, "td_steps": 4},
    },
    "gym": {
        "latest": 8,
        "discount": 0.997,
        "network": {"width": 64, "repr_shape": [32], "value_support": 20, "reward_support": 20},
        "selfplay": {"games": 128, "generators": 64},
        "train": {"window": 8, "epochs": 4.0, "batch_size": 256, "td_steps": 50, "threads": 1},
        "arena": {"opponents": ["random"], "max_pairs": 16, "rating_games": 32},
        "profile": {"games": 16},
    },
}
SIZES: dict[str, Changes] = {
    "ci": {
        "latest": 2,
        "network": {"width": 64},
        "selfplay": {"games": 64, "generators": 32, "sims": 8},
        "arena": {"sims": 8, "max_pairs": 16, "rating_games": 32},
        "profile": {"games": 16},
    },
    "quick": {},
    "full": {"latest": 20, "selfplay": {"sims": 32}, "train": {"window": 3}},
}
_FULL_LOVECA: Changes = {
    "latest": 24,
    "selfplay": {"games": 20480, "warm_up": 8, "sims": 16},
    "train": {"window": 1, "batch_size": 1024, "learning_rate": 0.002},
    # Late generations gain too little for a test to be sure of, so the likelier of the two is champion.
    "arena": {"max_pairs": 384, "elo0": -15.0, "elo1": 10.0},
}
_PLANNER: dict[str, Changes] = {
    "ci": {
        "latest": 2,
        "tasks": {"levels": 2},
        "planner": {"channels": 4, "width": 16, "depth": 1},
        "lessons": {"demonstrations": 8, "episodes": 8, "corrections": 1},
        "imitation": {"cloning_steps": 50, "dagger_steps": 20, "batch_size": 32},
    },
    "quick": {"latest": 3},
    "full": {
        "latest": 6,
        "lessons": {"demonstrations": 6000, "episodes": 3000},
        "imitation": {"cloning_steps": 8000, "dagger_steps": 3000},
    },
    "published": {
        "latest": 10,
        "goal": 601,
        "tasks": {"levels": 25},
        "planner": {"view": "glyphs", "channels": 32, "width": 256, "depth": 4, "seq_len": 64},
        "sampler": {"diffusion_steps_eval": 10, "replan_every": 16},
        "lessons": {"demonstrations": 5000, "episodes": 30, "corrections": 0, "diffusion_steps_collect": 5},
        "imitation": {
            "cloning_steps": 60_000,
            "cloning_rate": 0.0003,
            "dagger_steps": 100,
            "dagger_rate": 0.00003,
            "buffer": 10_000,
            "batch_size": 2048,
            "ema": 0.999,
        },
    },
}


def merged(first: Changes, second: Changes) -> Changes:
    return first | {
        name: merged(first[name], value) if isinstance(first.get(name), dict) else value
        for name, value in second.items()
    }


def sized_settings(size: str, game: str = LOVECA, method: str | None = None, **changes: Any) -> Settings:
    """With no `method`, Gym gets MuZero, MiniHack the planner, and the others AlphaZero."""
    game = check_game_name(game)
    sizes = _PLANNER if game == MINIHACK else SIZES
    if size not in sizes:
        raise InputError(f"unknown size {size!r}; choose from {', '.join(sizes)}")
    method = method or ("remdm" if game == MINIHACK else "mu" if is_gym(game) else "alpha")
    quick = _QUICK.get("gym" if is_gym(game) else game if game == LOVECA else method, {"latest": 1})
    layers = quick, sizes[size], _FULL_LOVECA if (size, game) == ("full", LOVECA) else {}, changes
    document: Changes = reduce(merged, layers, {"game": game, "method": method})
    return parse_settings(document | {"generations": generation_table(document["latest"])}, None)
