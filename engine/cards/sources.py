"""Loading cards from card lists or a compiled file."""

import hashlib
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from penlight.engine.cards.catalog import MAX_CARD_LIST_BYTES, read_catalog
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.textfiles import read_start
from penlight.engine.files import write_whole
from penlight.engine.jit.cache import cache_folder

DEMO_CARDS = Path(str(files("penlight.data"))) / "cards.json"
DEMO_DECKS = DEMO_CARDS.with_name("decks")
COMPILED_SUFFIX = ".npz"
SCRIPT_SUFFIX = ".script"


def load_cards(*paths: Path | str) -> CardPool:
    """Compile card lists and scripts, later ones adding to earlier, or load a compiled file. Default: the demo.

    The result is cached on disk, so only the first call for the same lists takes time.
    """
    lists = [Path(path) for path in paths] or [DEMO_CARDS]
    if len(lists) == 1 and lists[0].suffix == COMPILED_SUFFIX:
        return CardPool.load(lists[0])
    cached = cache_folder() / "cards" / f"{_fingerprint(lists)}{COMPILED_SUFFIX}"
    if not cached.exists():
        from penlight.engine.cards.compiler import compile_catalog  # The parser is slow to import.
        from penlight.engine.cards.scripts import read_scripts

        catalog = read_catalog([path for path in lists if path.suffix != SCRIPT_SUFFIX])
        scripts = [script for path in lists if path.suffix == SCRIPT_SUFFIX for script in read_scripts(path)]
        print(f"Compiling {len(catalog)} cards. This happens once for each card list.", file=sys.stderr)
        write_whole(cached, compile_catalog(catalog, scripts).to_bytes())
    return CardPool.load(cached)


def _fingerprint(lists: Sequence[Path]) -> str:
    compiler = sorted(path for path in Path(__file__).parent.rglob("*.*") if path.suffix != ".pyc")
    digest = hashlib.sha256()
    for text in [
        *(read_start(path, MAX_CARD_LIST_BYTES + 1) for path in lists),
        *map(Path.read_bytes, compiler),
    ]:
        digest.update(hashlib.sha256(text).digest())
    return digest.hexdigest()[:24]
