"""Making an environment from Gymnasium's registry."""

import importlib
import importlib.util
import warnings
from difflib import get_close_matches
from typing import Any

from penlight.engine.errors import InputError


def registry(family: str = "") -> dict[str, Any]:
    """Return the registry, with the environments of MiniHack or Atari if `family`, an id or part of one, needs them."""
    is_minihack = "minihack" in family.lower()
    try:
        import gymnasium

        with warnings.catch_warnings(action="ignore"):  # of its use of pkg_resources
            importlib.import_module("minihack" if is_minihack else "gymnasium")
    except ImportError as error:
        extra = "minihack" if is_minihack else "gym"
        raise InputError(
            f"this needs Penlight's extra `{extra}`: in its checkout, pip install '.[{extra}]' ({error})"
        ) from None
    if not is_minihack and family not in gymnasium.registry and importlib.util.find_spec("ale_py"):
        atari = importlib.import_module("ale_py")
        atari.ALEInterface.setLoggerMode(atari.LoggerMode.Error)
    return gymnasium.registry


def make_env(name: str, **options: Any) -> Any:
    """Take only an id that is registered already: `gymnasium.make("module:Env")` would import that module."""
    known = registry(name)
    import gymnasium

    if name not in known:
        nearest = get_close_matches(name, known, n=1, cutoff=0)[0]
        raise InputError(f"{name!r} is not a registered Gym environment; the nearest is {nearest}")
    try:
        return gymnasium.make(known[name], disable_env_checker=True, **options)
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"{name}: {error}") from None
