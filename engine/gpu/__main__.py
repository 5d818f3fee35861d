"""`python -m penlight.engine.gpu`: compare a GPU with the CPU, then time it. It needs none of the pipeline."""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from penlight.engine.errors import InputError, ParityError


def main() -> int:
    parser = argparse.ArgumentParser("python -m penlight.engine.gpu", description=__doc__)
    add = parser.add_argument
    add(
        "--cards",
        type=Path,
        action="append",
        default=[],
        help="a compiled pool.npz, or card lists; default: the demo",
    )
    add(
        "--deck",
        type=Path,
        action="append",
        default=[],
        help="a deck or a folder; default: random legal decks",
    )
    add("--game", help="another game than Loveca")
    add("--games", type=int, default=100_000, help="random games to compare")
    add("--minutes", type=float, default=8, help="larger batches are left out to end within this time")
    add("--device", default="cuda", help="cpu runs the same steps without a GPU")
    add("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("PENLIGHT_CACHE", folder)  # A borrowed host is left as it was found.
        from penlight.engine.gpu.check import check, checked_game

        try:
            game = checked_game(options.game, options.cards, options.deck)
            lines = sys.stderr if options.json else sys.stdout
            facts = check(game, options.device, options.games, 60 * options.minutes, lines)
        except (InputError, ParityError) as error:
            print(f"error: {error}", file=sys.stderr)
            return 2 if isinstance(error, InputError) else 1
    if options.json:
        print(json.dumps(facts))
    return 0


if __name__ == "__main__":
    sys.exit(main())
