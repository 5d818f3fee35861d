"""The command line. Commands import the library when they run, so that `--help` answers at once."""

import sys

import typer

from penlight.cli import cards, gym, pipeline, planner, play, players, table
from penlight.engine.errors import InputError, ParityError

app = typer.Typer(
    help="Penlight teaches itself the Love Live! Official Card Game.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(table.app)
app.add_typer(players.app)
app.add_typer(pipeline.app)
app.add_typer(play.app)
app.add_typer(cards.cards_app, name="cards")
app.add_typer(cards.deck_app, name="deck")
app.add_typer(gym.app, name="gym")
app.add_typer(planner.envs_app, name="envs")
app.add_typer(planner.planner_app, name="planner")


def main() -> None:
    try:
        app(prog_name="penlight")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except ParityError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
