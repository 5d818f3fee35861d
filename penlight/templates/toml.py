"""Settings from a TOML file in the form that the project rust-mcts uses."""

import math
import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Any

from penlight.engine.cards.textfiles import MIB, read_text
from penlight.engine.errors import InputError
from penlight.stages.settings import Policies, Settings
from penlight.templates.sizes import merged, sized_settings

_REMOTE = "localhost:1337"
_PUCT = {
    "c_base": "selfplay.c_base",
    "c_init": "selfplay.c_init",
    "discount": "discount",
    "root_dirichlet_alpha": "selfplay.dirichlet_alpha",
    "root_exploration_fraction": "selfplay.dirichlet_fraction",
    "value_support": "network.value_support",
}
_SETTINGS = {
    "game.history": "history",
    "game.remote": "gym.remote",
    **{f"self_play.{name}": f"selfplay.{name}" for name in ("batch_size", "evaluators", "generators")},
    "mcts.playouts": "selfplay.sims",
    **{
        f"policies.{kind}.{name}": f"policies.{kind}.{name}"
        for kind, names in Policies().model_dump().items()
        for name in names
    },
    **{f"{method}.puct.{name}": setting for method in ("alpha", "mu") for name, setting in _PUCT.items()},
    **{f"mu.{name}": f"network.{name}" for name in ("reward_support", "repr_shape")},
    **{f"mu.{name}": f"train.{name}" for name in ("unroll_steps", "td_steps")},
    "training.batch": "train.batch_size",
    "training.weight_decay": "train.weight_decay",
}
"""Each key's place in `params.yaml`."""
_NO_EFFECT = {
    "training.epoch": "train.epochs counts passes over the window",
    "training.n_epoch": "`penlight run --generations` sets the length",
    "training.save_replay_freq": "every generation's games are saved",
    "training.checkpoint_freq": "every generation's model is exported",
}
_KNOWN = {*_SETTINGS, *_NO_EFFECT, "game.kind", "game.size", "game.name", "training.replay_buffer"}
_REQUIRED = (
    "game.kind",
    "self_play.batch_size",
    "self_play.evaluators",
    "self_play.generators",
    "mcts.playouts",
)


def read_toml(path: Path, size: str = "quick", method: str | None = None) -> tuple[Settings, dict[str, str]]:
    """Return the settings, and the reason for each key that has no effect. What the file leaves open follows `size`."""
    try:
        keys = dict(_flat(tomllib.loads(read_text(path, MIB))))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    try:
        return _translate(keys, size, method)
    except InputError as error:
        raise InputError(
            "\n".join(f"{path}: {_in_its_words(line, keys)}" for line in str(error).splitlines())
        ) from None


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        key = prefix + name.lower()
        yield from _flat(value, f"{key}.") if isinstance(value, dict) else [(key, value)]


def _in_its_words(fault: str, keys: dict[str, Any]) -> str:
    setting, colon, cause = fault.partition(":")
    return (" or ".join(key for key in keys if _SETTINGS.get(key) == setting) or setting) + colon + cause


def _translate(keys: dict[str, Any], size: str, method: str | None) -> tuple[Settings, dict[str, str]]:
    for key in sorted(keys.keys() - _KNOWN):
        raise InputError(
            f"{key}: unknown key; the nearest is {get_close_matches(key, _KNOWN, n=1, cutoff=0)[0]}"
        )
    kind = str(keys.get("game.kind", "gym")).lower()
    if kind not in ("breakthrough", "gym"):
        raise InputError(f"game.kind: should be Breakthrough or Gym, not {keys['game.kind']!r}")
    naming = "game.name" if kind == "gym" else "game.size"
    for key in (*_REQUIRED, naming):
        if key not in keys:
            raise InputError(f"{key}: is missing")
    tables = {key.partition(".")[0] for key in keys}
    method = method or ("mu" if kind == "gym" or tables & {"alpha", "mu"} == {"mu"} else "alpha")
    if method not in tables:
        raise InputError(f"has no [{method}] table, which the method {method} needs")

    other = "alpha" if method == "mu" else "mu"
    unused = {key: f"the method is {method}" for key in keys if key.startswith(f"{other}.")}
    foreign = ("game.size",) if kind == "gym" else ("game.name", "game.remote")
    unused |= {key: f"the game is {keys['game.kind']}" for key in foreign if key in keys}
    unused |= {key: reason for key, reason in _NO_EFFECT.items() if key in keys}

    given = {"selfplay.search": "puct", "network.value_support": 0, "network.reward_support": 0}
    given |= {"gym.remote": _REMOTE} if kind == "gym" else {}
    given |= {_SETTINGS[key]: value for key, value in keys.items() if key in _SETTINGS and key not in unused}
    changes: dict[str, Any] = reduce(merged, (_nested(*pair) for pair in given.items()), {})
    game = f"{kind}-{keys[naming]}"
    selfplay = sized_settings(size, game, method, **changes).selfplay
    # A generation is one game from each generator.
    changes["selfplay"]["games"] = games = max(2, max(1, selfplay.evaluators) * selfplay.generators)
    changes["profile"] = {"games": min(16, selfplay.generators)}
    if (kept := keys.get("training.replay_buffer")) is not None:
        if type(kept) is not int or kept < 1:
            raise InputError(f"training.replay_buffer: should be a number of games, not {kept!r}")
        changes = merged(changes, {"train": {"window": math.ceil(kept / games)}})
    return sized_settings(size, game, method, **changes), unused


def _nested(name: str, value: Any) -> dict[str, Any]:
    first, _, rest = name.partition(".")
    return {first: _nested(rest, value) if rest else value}
