"""The commands that play games: matches, benchmarks and the profile."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from penlight.cli.options import Cards, Decks, GameName, Json, Seed, Threads, report
from penlight.engine.errors import InputError

app = typer.Typer()

_AGENT_HELP = "random, heuristic, best, uct:playouts=200, gumbel:model=FILE,sims=64, puct:..., hybrid:..."
_MAX_GAMES = 100_000_000


@app.command()
def match(
    first: Annotated[str, typer.Argument(metavar="A", help=_AGENT_HELP)],
    second: Annotated[str, typer.Argument(metavar="B")],
    games: Annotated[
        int, typer.Option(min=1, max=_MAX_GAMES, help="Each deal is played from both seats.")
    ] = 1000,
    decks: Decks = None,
    cards: Cards = None,
    game: GameName = "loveca",
    seed: Seed = 0,
    threads: Threads = 0,
    as_json: Json = False,
) -> None:
    """Play A against B. Given two deck files, A holds the first and B the second; else all pairings are played."""
    import penlight
    from penlight.defaults import default_game, named_agent
    from penlight.engine.progress import progress_bar

    agents = named_agent(first), named_agent(second)
    loveca = default_game(game, cards or (), decks or ())
    own_decks = len(decks or ()) == len(loveca.decks) == 2
    setups = (loveca.setup(0, 1), loveca.setup(1, 0)) if own_decks else None
    with progress_bar("Games") as progress:
        result = penlight.match(loveca, *agents, games, seed, threads, setups, progress)
    if own_decks:
        first, second = f"{first} with {loveca.decks[0].name}", f"{second} with {loveca.decks[1].name}"
    text = (
        f"{first} against {second}: {result.score:.1%} "
        f"(95% interval {result.interval[0]:.1%} to {result.interval[1]:.1%})\n"
        f"{result.wins} won, {result.draws} drawn, {result.losses} lost, {result.capped} capped; "
        f"{result.distinct_games} distinct games of {result.turns_per_game:.1f} turns on average"
    )
    report(as_json, asdict(result), text)


class Work(StrEnum):
    ENGINE = "engine"
    SEARCH = "search"
    SELFPLAY = "selfplay"


@app.command()
def bench(
    work: Annotated[Work, typer.Argument(help="Random play, one agent's search, or whole self-play.")],
    agent: Annotated[
        str,
        typer.Option(help="For search and selfplay. With no model, an untrained one of the default size."),
    ] = "gumbel:sims=16",
    games: Annotated[
        int | None, typer.Option(min=1, max=_MAX_GAMES, help="Default: a few seconds' worth.")
    ] = None,
    decks: Decks = None,
    cards: Cards = None,
    game: GameName = "loveca",
    seed: Seed = 0,
    threads: Threads = 1,
    as_json: Json = False,
) -> None:
    """Measure speed. Compilation is not counted."""
    import penlight
    from penlight.defaults import default_game, named_agent, untrained_model
    from penlight.engine.threads import thread_count

    loveca, cores = default_game(game, cards or (), decks or ()), thread_count(threads)
    if work == Work.ENGINE:
        rates = penlight.bench_engine(loveca, games or 25_000 * cores, seed, threads)
    else:
        player = named_agent(agent, model=untrained_model(loveca), gumbel_noise=float(work == Work.SELFPLAY))
        timer = penlight.bench_search if work == Work.SEARCH else penlight.bench_selfplay
        rates = timer(loveca, player, games or (2 if player.kind == "uct" else 256) * cores, seed, threads)
    speeds = [
        f"{rate:,.0f} {name.removesuffix('_per_s')}/s" for name, rate in rates.items() if "_per_" in name
    ]
    report(as_json, rates, f"{', '.join(speeds)} ({rates['games']:,} games in {rates['seconds']:.1f} s)")


@app.command()
def profile(
    sims: Annotated[int, typer.Option(help="Simulations for each choice.")] = 16,
    weight: Annotated[float, typer.Option(help="A leaf's value: 1 the network's, 0 the heuristic's.")] = 1.0,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: an untrained one.")] = None,
    games: Annotated[int, typer.Option(min=1, max=_MAX_GAMES)] = 128,
    decks: Decks = None,
    cards: Cards = None,
    game: GameName = "loveca",
    seed: Seed = 0,
    threads: Annotated[int, typer.Option(help="Parts add up to the wall time only on one.")] = 1,
    as_json: Json = False,
) -> None:
    """Time self-play part by part."""
    import penlight
    from penlight.defaults import default_game, untrained_model

    if threads != 1:
        raise InputError("the profile runs on one thread; `penlight bench selfplay` measures more")
    loveca = default_game(game, cards or (), decks or ())
    text = f"gumbel:sims={sims},neural_weight={weight},gumbel_noise=1"
    timed = penlight.profile(
        loveca, penlight.Agent.parse(text, model=model or untrained_model(loveca)), games, seed
    )
    row = "{part:<16}{seconds:>9.3f}{share:>8.1%}{calls:>12,}{microseconds_per_call:>13.2f}"
    lines = [f"{'part':<16}{'seconds':>9}{'share':>8}{'calls':>12}{'µs per call':>13}"]
    lines += [*(row.format(**part) for part in timed.parts), f"{'wall time':<16}{timed.seconds:>9.3f}"]
    lines.append(
        f"{timed.sims / timed.seconds:,.0f} simulations/s. The games took {timed.chosen_steps:,} chosen steps "
        f"and {timed.automatic_steps:,} automatic ones."
    )
    report(as_json, timed.summary() | {"parts": timed.parts}, "\n".join(lines))
