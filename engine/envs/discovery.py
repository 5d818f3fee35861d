"""Finding the environments of a family that work, and checking that their actions mean the same."""

import importlib
import sys
import warnings
from collections.abc import Sequence
from contextlib import closing, redirect_stdout
from typing import Any

from penlight.engine.envs.registry import make_env, registry
from penlight.engine.errors import InputError

FAMILY = "MiniHack"
NAVIGATION = {
    "keywords": ("Room", "Corridor", "Maze", "River"),
    "exclude": ("KeyRoom",),
    "reference": "MiniHack-Room-15x15-v0",
}
"""The defaults for MiniHack."""


def discover(
    family: str = FAMILY,
    keywords: Sequence[str] | None = None,
    exclude: Sequence[str] | None = None,
    reference: str | None = None,
    modules: Sequence[str] = (),
) -> dict[str, Any]:
    """Try each id that holds `family` and one of `keywords`, but none of `exclude`, in any letter case.

    For MiniHack, these default to its navigation tasks. For another family, they default to all its ids, and the
    reference to the first that works. `modules` are imported first, to register theirs.
    """
    defaults: dict[str, Any] = NAVIGATION if family.lower() == FAMILY.lower() else {}
    keywords = defaults.get("keywords", ()) if keywords is None else keywords
    if exclude is None:  # What is asked for by name is not excluded.
        exclude = [
            word for word in defaults.get("exclude", ()) if not any(_holds(each, [word]) for each in keywords)
        ]
    exclude = [word for word in exclude if word]
    with redirect_stdout(sys.stderr), warnings.catch_warnings(action="ignore"):  # Environments chatter.
        for module in modules:
            _import(module)
        names = [
            name
            for name in sorted(registry(family))
            if _holds(name, [family]) and _holds(name, keywords or [""]) and not _holds(name, exclude)
        ]
        if not names:
            raise InputError(
                f"no registered id holds {family!r} and passes the keywords {list(keywords)} and the exclusions "
                f"{exclude}; does the family need --import MODULE?"
            )
        found = {name: _try(name) for name in names}
        working = {name: actions for name, actions in found.items() if isinstance(actions, list)}
        reference = reference or defaults.get("reference") or next(iter(working), None)
        standard = (working.get(reference) or _try(reference)) if reference else []
    if isinstance(standard, str):
        raise InputError(f"the reference does not work: {standard}")
    return {
        "reference": reference,
        "working": list(working),
        "broken": [{"id": name, "reason": found[name]} for name in names if name not in working],
        "actions": [
            {
                "id": name,
                "status": "REFERENCE" if name == reference else compare(working.get(name), standard),
                "count": len(working.get(name, ())),
            }
            for name in names
        ],
    }


def compare(actions: Sequence[Any] | None, reference: Sequence[Any]) -> str:
    if actions is None:
        return "CRASHED"
    if any(own != theirs for own, theirs in zip(actions, reference, strict=False)):
        return "CONFLICT"
    extra = len(actions) - len(reference)
    return f"{'SUPERSET' if extra > 0 else 'SUBSET'} ({extra:+})" if extra else "EXACT"


def _import(module: str) -> None:
    try:
        importlib.import_module(module)
    except (ImportError, TypeError, ValueError) as error:
        raise InputError(f"cannot import {module!r}: {error}") from None


def _holds(name: str, words: Sequence[str]) -> bool:
    return any(word.lower() in name.lower() for word in words)


def _try(name: str) -> list[Any] | str:
    """Return the environment's actions, or why it cannot be made."""
    try:
        with closing(make_env(name)) as env:
            return _actions(env)
    except InputError as error:
        return str(error).removeprefix(f"{name}: ")
    except Exception as error:  # Anything may go wrong in another package's constructor.
        return f"{type(error).__name__}: {error}"


def _actions(env: Any) -> list[Any]:
    """Their meanings, where the environment gives them, else their numbers, else the whole space."""
    if hasattr(env.unwrapped, "get_action_meanings"):
        return list(env.unwrapped.get_action_meanings())
    if hasattr(env.unwrapped, "actions"):
        return list(env.unwrapped.actions)
    return list(range(env.action_space.n)) if hasattr(env.action_space, "n") else [env.action_space]
