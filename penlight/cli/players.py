"""The commands for players that answer in the terminal: matchups, odds and advice."""

import re
import unicodedata
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from penlight.cli.options import Cards, Json, Seed, Threads, print_table, report
from penlight.engine.errors import InputError

if TYPE_CHECKING:
    from penlight.engine.analysis.results import Matchup

app = typer.Typer()
_CARDS_SHOWN = 4


def _file(meaning: str) -> Any:
    return typer.Option(metavar="FILE", help=meaning)


def _cards(meaning: str) -> Any:
    return typer.Option(metavar="'ID, ID x2'", help=meaning)


@app.command(context_settings={"ignore_unknown_options": True})
def matchup(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="DECK... [--field DECK...] [--swap OLD NEW]...", help="Deck lists, or folders of them."
        ),
    ],
    interval: Annotated[
        str, typer.Option(metavar="PERCENT", help="Half the width of each 95% interval.")
    ] = "2%",
    agent: Annotated[str, typer.Option(help="Who plays both sides.")] = "champion:sims=16",
    html: Annotated[Path | None, _file("Write a report with a heat map and every card.")] = None,
    csv: Annotated[Path | None, _file("Write the pairings; or the changes, after a swap.")] = None,
    cards_csv: Annotated[Path | None, _file("Write the results by card.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep every game, for `replay`.")] = None,
    cards: Cards = None,
    seed: Seed = 0,
    threads: Threads = 0,
    as_json: Json = False,
) -> None:
    """Play decks against each other or, with --field, only against those that follow it.

    --swap OLD NEW measures a change of cards in the first deck, on the same deals. It replaces all copies, or as many
    as in 'OLD x2', and can be repeated.
    """
    import penlight
    from penlight.defaults import named_agent, pool_for
    from penlight.engine.files import check_writable
    from penlight.engine.games.loveca.game import playable_decks
    from penlight.engine.progress import progress_bar

    paths, field, swaps = _split(words)
    check_writable([path for path in (html, csv, cards_csv) if path], [*paths, *field])
    pool = pool_for(cards, paths)
    decks, others = playable_decks(pool, paths), playable_decks(pool, field)
    others = [deck for deck in others if deck not in decks] or others
    with progress_bar("Pairings") as progress:
        result = penlight.matchup(
            pool, decks, others, swaps, _share(interval), named_agent(agent), seed, threads, save, progress
        )
    if not as_json:
        _print_matchup(
            result, is_one_deck=bool(swaps) or len(result.decks) == 2 or (bool(others) and len(decks) == 1)
        )
    report(as_json, result.to_dict(), f"Scores count a draw as a half, with 95% intervals.\n{result.caveat}")
    if html:
        result.save_html(html)
    for path, table in ((csv, "changes" if swaps else "pairings"), (cards_csv, "cards")):
        if path:
            result.save_csv(path, table)


def _split(words: list[str]) -> tuple[list[Path], list[Path], list[tuple[str, str]]]:
    """Return the decks, the field and the swaps. Typer's options cannot take several values and repeat."""
    lists: list[list[Path]] = [[]]
    swaps, rest = [], iter(part for word in words for part in re.split("(?<=^--field)=", word))
    for word in rest:
        if word == "--swap":
            swaps.append((next(rest, ""), next(rest, "")))
        elif word == "--field":
            lists.append([])
        elif word.startswith("--"):
            raise InputError(f"no such option: {word}; see `penlight matchup --help`")
        else:
            lists[-1].append(Path(word))
    if not all(lists):
        raise InputError("name your decks first, and after --field those of the field")
    return lists[0], [path for more in lists[1:] for path in more], swaps


def _share(text: str) -> float:
    """Read 2%, 2 and 0.02 alike. Without the sign, a number from 0.1 to 0.25 could be either."""
    written = re.fullmatch(r"±?(\d*[.,]?\d+) ?(%?)", unicodedata.normalize("NFKC", text).strip())
    number = float(written[1].replace(",", ".")) if written else 0.1
    if not (written and written[2]) and 0.1 <= number <= 0.25:
        raise InputError(f"--interval: write a percentage with its sign, such as 2%, not {text!r}")
    return number / 100 if (written and written[2]) or number > 0.25 else number


def _within(estimate: Any, sign: str = "") -> str:
    return f"{estimate.mean:{sign}.1%} ±{50 * (estimate.high - estimate.low):.1f}" if estimate else "-"


def _print_matchup(result: "Matchup", is_one_deck: bool) -> None:
    print_table(
        ["Pairing", "Games", "Score", "Going first", "Going second", "Turns", "Capped"],
        (
            [
                f"{each.deck} vs {each.opponent}",
                f"{each.games:,}",
                *map(_within, (each.score, each.going_first, each.going_second)),
                f"{each.turns:.1f}",
                str(each.capped),
            ]
            for each in result.pairings
        ),
    )
    if result.changes:
        rows = [
            [each.opponent, f"{each.before:.1%}", f"{each.after:.1%}", _within(each.change, "+")]
            for each in result.changes
        ]
        rows += [["On average", "", "", _within(result.overall_change, "+")]] * (len(rows) > 1)
        print_table(["Against", "Before the swap", "After", "Change"], rows)
    elif len(result.decks) > 2:
        ranked = sorted(result.overall.items(), key=lambda pair: -pair[1].mean)
        print_table(["Deck", "On average"], [[deck, _within(score)] for deck, score in ranked])
    if is_one_deck and not result.changes:
        own = [card for card in result.cards if card.deck == result.decks[0]]
        print_table(
            [f"Best and worst cards of {result.decks[0]}", "In the first six", "Drawn at any time"],
            [
                [f"{card.card} {card.name}", _within(card.opening_gain, "+"), _within(card.drawn_gain, "+")]
                for card in own[:_CARDS_SHOWN] + own[-_CARDS_SHOWN:]
            ],
        )


@app.command()
def odds(
    deck: Annotated[Path | None, typer.Argument(metavar="[DECK]", help="A deck list.")] = None,
    lives: Annotated[
        list[str] | None, typer.Option("--live", metavar="ID", help="The Lives to clear together.")
    ] = None,
    stage: Annotated[list[str] | None, _cards("The members, from left to right; - is a gap.")] = None,
    waited: Annotated[list[str] | None, _cards("Those of them that are waited.")] = None,
    hand: Annotated[
        list[str] | None, _cards("Cards that are not in the deck. The Lives come from here, if listed.")
    ] = None,
    waiting_room: Annotated[list[str] | None, _cards("Likewise; a refresh brings these back.")] = None,
    success: Annotated[list[str] | None, _cards("Likewise.")] = None,
    position: Annotated[
        Path | None, _file("Instead of the deck and all those: a position, as for `advise`.")
    ] = None,
    energy: Annotated[int, typer.Option(min=0, max=12, help="Some constant abilities ask.")] = 0,
    blades: Annotated[int, typer.Option(min=-60, max=60, help="Blades that abilities add.")] = 0,
    hearts: Annotated[str, typer.Option(metavar="'pink=1, all=2'", help="Hearts that abilities add.")] = "",
    want: Annotated[list[str] | None, _cards("For the opening hand: any of these.")] = None,
    at_least: Annotated[int, typer.Option(help="And how many.")] = 1,
    cards: Cards = None,
    as_json: Json = False,
) -> None:
    """The exact chance of clearing Lives or, with no --live, of opening hands."""
    import penlight
    from penlight.defaults import pool_for
    from penlight.engine.analysis.chances import own_half
    from penlight.engine.analysis.described import Described
    from penlight.engine.games.loveca.game import playable_decks

    zones = {"hand": hand, "waiting_room": waiting_room, "success": success}
    is_described = stage or waited or energy or any(zones.values())
    if bool(deck) == bool(position) or (position and is_described) or (deck and deck.is_dir()):
        raise InputError("give one deck list with its cards, or only --position")
    if (want and lives) or (not lives and (is_described or blades or hearts)):
        raise InputError("--live goes with the stage and the other zones, and --want with the deck alone")
    pool = pool_for(cards, [deck or position or Path()])
    if deck:
        described = Described(
            playable_decks(pool, [deck])[0], own_half(pool, stage, waited or (), energy, **zones)
        )
    else:
        described = penlight.read_position(position or Path(), pool)
    if lives:
        setting = f"with {energy} energy and no opposing member" if deck else "in this position"
        _print_live_odds(
            pool, setting, penlight.live_odds(pool, described, lives, blades, _hearts(hearts)), as_json
        )
        return
    rows = penlight.opening_odds(pool, described.deck, want, at_least)
    if not as_json:
        print_table(
            [f"At least {at_least} of", "Copies", "First six", "After a mulligan", "By turn 1"],
            (
                [row.wanted, str(row.copies), *map("{:.1%}".format, list(asdict(row).values())[2:])]
                for row in rows
            ),
        )
    report(
        as_json,
        {"at_least": at_least, "opening": [*map(asdict, rows)]},
        "The mulligan sends back every other card.",
    )


def _hearts(text: str) -> list[int]:
    from penlight.engine.scenes.cast import COLOUR_WORDS

    counts, colours = [0] * len(COLOUR_WORDS), list(COLOUR_WORDS)[1:]
    for part in filter(str.strip, re.split("[,;、]", unicodedata.normalize("NFKC", text).lower())):
        colour, count = re.sub(r"[\W\d]", "", part), re.findall(r"-?\d+", part) or ["1"]
        if colour not in colours or len(count) > 1 or not 0 <= int(count[0]) <= 99:
            raise InputError(
                f"--hearts: cannot read {part.strip()!r}; write as in pink=1, of {', '.join(colours)}"
            )
        counts[COLOUR_WORDS[colour]] += int(count[0])
    return counts


def _print_live_odds(pool: Any, setting: str, found: Any, as_json: bool) -> None:
    from penlight.engine.analysis.chances import abilities_left_out

    have, need = (
        ", ".join(f"{n} {colour}" for colour, n in each.items()) or "none"
        for each in (found.have, found.need)
    )
    refresh = ", and then from the refreshed waiting room" * (found.yell > found.deck)
    left_out = {card: abilities_left_out(pool, card) for card in found.left_out}
    lives = " and ".join(f"{pool.catalog.find(card).name} ({card})" for card in found.lives)
    lines = [
        f"{found.chance:.2%} to clear {lives}",
        f"Needs {need}. The stage has {have}.",
        f"The yell reveals {found.yell} cards from a deck of {found.deck}{refresh}.",
        f"Constant abilities are counted, {setting}."
        + " These are left out; --blades and --hearts can stand for them:" * bool(left_out),
        *(f"  {card}: {text}" for card, texts in left_out.items() for text in texts),
    ]
    report(as_json, asdict(found) | {"left_out": left_out}, "\n".join(lines))


@app.command()
def advise(
    position: Annotated[
        Path, typer.Argument(help="A YAML file of what you can see; docs/players.md has one.")
    ],
    moves: Annotated[int, typer.Option(min=1, max=32, help="How many to list.")] = 5,
    agent: Annotated[str, typer.Option(help="Any agent that searches.")] = "champion:sims=256,considered=32",
    cards: Cards = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """The best moves of a position, each with its chance of winning."""
    import penlight
    from penlight.defaults import named_agent, pool_for

    pool, adviser = pool_for(cards, [position]), named_agent(agent)
    described = penlight.read_position(position, pool)
    try:
        advice = penlight.advise(pool, described, adviser, moves, seed)
    except InputError as error:
        raise InputError(f"{position}: {error}") from None
    lines = []
    for move in advice.moves:
        lines += [f"{move.chance:6.1%}  {move.text}", *(f"          then {text}" for text in move.then)]
    if len(advice.opponents) > 1:
        lines.append(
            "Their list: " + ", ".join(f"{name} {share:.0%}" for name, share in advice.opponents.items())
        )
    lines.append(
        f"Chances are the estimates of {adviser.name}. They are too sure for decks unlike those it trained on."
    )
    report(as_json, asdict(advice), "\n".join(lines))
