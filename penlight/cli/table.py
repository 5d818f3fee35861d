"""The commands that open the table in a browser."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from penlight.cli.options import Cards, open_in_browser, report
from penlight.engine.errors import InputError

app = typer.Typer()

Port = Annotated[int, typer.Option(min=0, max=65535, help="On loopback. 0 is any free one.")]
Browser = Annotated[bool, typer.Option(help="Open the page.")]


def _serve(make_app: Callable[[], Any], port: int, browser: bool) -> None:
    from penlight.web.server import listen, server_for

    listener, address = listen(port)
    with suppress(KeyboardInterrupt), listener:
        server = server_for(make_app())
        print(f"The table is at {address}", flush=True)
        print("Press Ctrl-C to stop.", file=sys.stderr)
        if browser:
            open_in_browser(address)
        server.run([listener])


@app.command()
def play(
    decks: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[DECK]...",
            help="Deck lists to choose from, or folders. Default: the workspace's or the demo's.",
        ),
    ] = None,
    agents: Annotated[list[str] | None, typer.Option("--agent", help="Another opponent to offer.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the games. Default: the user's data folder.")
    ] = None,
    cards: Cards = None,
    seed: Annotated[
        int | None, typer.Option(help="The same seed gives the same deals. Default: random ones.")
    ] = None,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Play against the champion, or any agent, in your browser."""
    import platformdirs

    from penlight.defaults import default_game, named_agent, pool_for
    from penlight.engine.files import check_writable
    from penlight.engine.games.loveca.game import Loveca, playable_decks
    from penlight.web.apps import STRENGTHS, table_app

    folder = (save or platformdirs.user_data_path("penlight") / "games").absolute()
    check_writable([folder / "game.json"])
    pool = pool_for(cards, decks) if decks else None
    game: Any = (
        Loveca(pool, playable_decks(pool, decks or ())) if pool else default_game("loveca", cards or ())
    )
    opponents = {
        name: named_agent(text) for name, text in ({text: text for text in agents or ()} | STRENGTHS).items()
    }
    _serve(lambda: table_app(game, opponents, folder, seed), port, browser)


@app.command()
def replay(
    file: Annotated[
        Path, typer.Argument(help="A game that `play`, `match`, `matchup` or the arena has saved.")
    ],
    seat: Annotated[
        int | None, typer.Option(min=1, max=2, help="See only what this player saw. Default: both hands.")
    ] = None,
    cards: Cards = None,
    port: Port = 0,
    browser: Browser = True,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the review as one JSON object instead.")
    ] = False,
) -> None:
    """Step through a saved game, with the chance of winning and the costliest moves."""
    import penlight
    from penlight.defaults import pool_for

    record, pool, viewer = penlight.read_record(file), pool_for(cards, [file]), seat - 1 if seat else None
    try:
        record.positions(pool)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if as_json:
        report(True, penlight.review(pool, record, viewer), "")
        return
    from penlight.web.apps import replay_app

    _serve(lambda: replay_app(pool, record, viewer), port, browser)
