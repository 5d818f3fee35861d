"""The commands about cards and decks."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from penlight.cli.options import Cards, Json, report

if TYPE_CHECKING:
    from penlight.engine.cards.pool import CardPool

cards_app = typer.Typer(help="Fetch, read and check cards.", no_args_is_help=True)
deck_app = typer.Typer(help="Check decks.", no_args_is_help=True)


def _pool(cards: list[Path] | None) -> "CardPool":
    from penlight import load_cards
    from penlight.defaults import default_cards

    return load_cards(*cards or default_cards())


@cards_app.command()
def fetch(
    url: Annotated[str | None, typer.Option(help="Default: the community database, wlt233/llocg_db.")] = None,
    as_json: Json = False,
) -> None:
    """Download the current card list, which becomes the default."""
    from penlight import fetch_cards, load_cards

    path = fetch_cards(url) if url else fetch_cards()
    facts = load_cards(path).coverage()
    summary = f"{facts['playable']} of {facts['with_ability']} cards with abilities are playable."
    report(as_json, {"path": str(path), **facts}, f"Saved {path}\n{summary}")


@cards_app.command()
def show(
    card: Annotated[str, typer.Argument(metavar="ID", help="A card number or printing id.")],
    cards: Cards = None,
    script: Annotated[
        bool, typer.Option("--script", help="Print only the script, to save and edit.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Print a card: its text, an English reading, its bytecode and its script."""
    from penlight import show_card

    facts = show_card(_pool(cards), card)
    lines = [f"{facts['card']}  {facts['name']}", facts["summary"]]
    lines += ["", facts["text"]] * (facts["scripted"] or bool(facts["unsupported"]))
    for ability in facts["abilities"]:
        lines += [
            "",
            *filter(None, [ability["text"]]),
            ability["english"],
            *(f"    {line}" for line in ability["bytecode"]),
        ]
    if facts["unsupported"]:
        lines.append(f"Unsupported: {facts['unsupported']}")
    report(as_json, facts, facts["script"] if script else "\n".join([*lines, "", facts["script"]]))


@cards_app.command("check")
def check_cards(cards: Cards = None, as_json: Json = False) -> None:
    """Count the cards that can be played, and say why the others cannot."""
    facts = _pool(cards).coverage()
    lines = [f"{each['card']}: {each['reason']}" for each in facts["unsupported"]]
    lines.append(f"{facts['playable']} of {facts['with_ability']} cards with abilities are playable.")
    report(as_json, facts, "\n".join(lines))


@deck_app.command("check")
def check(
    file: Annotated[Path, typer.Argument(help="A deck list: .txt, .yaml or decklist.v0 .json.")],
    cards: Cards = None,
    points: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Another table of tournament points.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check that a deck is legal and playable, and add up its tournament points. Exits with 1 if it is not."""
    from penlight import check_deck

    facts = check_deck(_pool(cards), file, points)
    verdict = (
        "not legal" if not facts["legal"] else "legal" if facts["playable"] else "legal, but cannot be played"
    )
    over = ", which is over the tournament limit" * (facts["points"] > facts["points_limit"])
    lines = [f"{facts['name']}: {verdict}", *(f"  {problem}" for problem in facts["problems"])]
    lines.append(
        f"Points: {facts['points']} of {facts['points_limit']} (table of {facts['points_date']}){over}."
    )
    report(as_json, facts, "\n".join(lines))
    raise typer.Exit(0 if facts["playable"] else 1)
