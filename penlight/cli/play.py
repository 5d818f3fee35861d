"""The commands that play games: matches, benchmarks and the profile."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from penlight.cli.options import Cards, Decks, Device, GameName, History, Json, Seed, Threads, report
from penlight.engine.devices import CPU, check_device_name
from penlight.engine.errors import InputError

app = typer.Typer()

_AGENT_HELP = "random, heuristic, champion, best, uct:playouts=200, gumbel:model=FILE,sims=64, ..."
_MAX_GAMES = 100_000_000
_CORES_IN_A_GPU = 128  # Only to give a benchmark enough games.


@app.command()
def match(
    names: Annotated[list[str], typer.Argument(metavar="A B [C ...]", help=_AGENT_HELP)],
    games: Annotated[
        int,
        typer.Option(min=1, max=_MAX_GAMES, help="For each pairing. Each deal is played from both seats."),
    ] = 1000,
    decks: Decks = None,
    cards: Cards = None,
    game: GameName = None,
    history: History = None,
    seed: Seed = 0,
    threads: Threads = 0,
    device: Device = "cpu",
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep every game, for `replay`.")] = None,
    as_json: Json = False,
) -> None:
    """Play A against B, or a round robin of more.

    Given two agents and two deck files, A holds the first and B the second; else all pairings of decks are played.
    """
    import penlight
    from penlight.defaults import default_game, named_agent
    from penlight.engine.progress import progress_bar

    if len(names) < 2:
        raise InputError("a match needs at least two agents")
    if save and len(names) > 2:
        raise InputError("--save keeps the games of two agents, not of a round robin")
    agents, (first, second, *_) = [named_agent(name) for name in names], names
    played = default_game(game, cards or (), decks or (), history)
    if len(agents) > 2:
        with progress_bar("Games") as progress:
            standings = penlight.round_robin(played, agents, games, seed, threads, progress, device)
        _report_ratings(as_json, names, *standings)
        return
    setups = None
    if isinstance(played, penlight.Loveca) and len(decks or ()) == len(played.decks) == 2:
        setups = played.setup(0, 1), played.setup(1, 0)
        first, second = f"{first} with {played.decks[0].name}", f"{second} with {played.decks[1].name}"
    with progress_bar("Games") as progress:
        result = penlight.match(
            played, agents[0], agents[1], games, seed, threads, setups, progress, device, save
        )
    text = (
        f"{first} against {second}: {result.score:.1%} "
        f"(95% interval {result.interval[0]:.1%} to {result.interval[1]:.1%})\n"
        f"{result.wins} won, {result.draws} drawn, {result.losses} lost, {result.capped} capped; "
        f"{result.distinct_games} distinct games of {result.turns_per_game:.1f} turns on average"
    )
    if result.returns:
        text += "\nMean return: {:.1f} against {:.1f}".format(*result.returns)
    report(as_json, asdict(result), text)


def _report_ratings(
    as_json: bool, names: list[str], ratings: list[Any], results: dict[tuple[int, int], Any]
) -> None:
    ranked = sorted(zip(names, ratings, strict=True), key=lambda pair: -pair[1].elo)
    width = max(map(len, [*names, "agent"]))
    lines = [f"{'agent':<{width}}{'Elo':>7}{'95% interval':>17}{'score':>8}"]
    lines += [
        f"{name:<{width}}{rating.elo:>+7.0f}{'{:+.0f} to {:+.0f}'.format(*rating.interval):>17}{rating.score:>8.1%}"
        for name, rating in ranked
    ]
    facts = {
        "ratings": [{"agent": name, **asdict(rating)} for name, rating in ranked],
        "matches": [{"agents": [names[a], names[b]], **asdict(result)} for (a, b), result in results.items()],
    }
    report(as_json, facts, "\n".join(lines))


@app.command()
def perft(
    depth: Annotated[int, typer.Option(help="Moves in each sequence.")],
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Count the move sequences from the start, to check a game's rules."""
    import penlight
    from penlight.defaults import default_game

    nodes = penlight.perft(_copyable(default_game(game)), depth)
    report(as_json, {"nodes": nodes}, f"{nodes:,}")


def _copyable(game: Any) -> Any:
    if game.players == 1:
        raise InputError(
            f"{game.name} is not one of Penlight's own games; `match` and `bench selfplay` can run it"
        )
    return game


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
    game: GameName = None,
    history: History = None,
    seed: Seed = 0,
    threads: Threads = 1,
    device: Device = "cpu",
    as_json: Json = False,
) -> None:
    """Measure speed. Compilation is not counted."""
    import penlight
    from penlight.defaults import default_game, named_agent, untrained_model
    from penlight.engine.play.agents import KINDS
    from penlight.engine.threads import thread_count

    played, cores = default_game(game, cards or (), decks or (), history), thread_count(threads)
    cores = cores if check_device_name(device) == CPU else _CORES_IN_A_GPU
    if work == Work.ENGINE:
        rates = penlight.bench_engine(_copyable(played), games or 25_000 * cores, seed, threads, device)
    else:
        model = (
            untrained_model(played)
            if "model" in KINDS.get(penlight.Agent.kind_of(agent), {"model"})
            else None
        )
        as_trained = work == Work.SELFPLAY
        player = named_agent(
            agent,
            model=model,
            gumbel_noise=float(as_trained),
            int8=int(as_trained and played.name == "loveca"),
        )
        games = games or (2 if "playouts" in player.settings else 256) * cores
        if work == Work.SEARCH:
            rates = penlight.bench_search(_copyable(played), player, games, seed, threads, device)
        else:
            rates = penlight.bench_selfplay(played, player, games, seed, threads, device)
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
    game: GameName = None,
    history: History = None,
    seed: Seed = 0,
    threads: Annotated[int, typer.Option(help="Parts add up to the wall time only on one.")] = 1,
    as_json: Json = False,
) -> None:
    """Time self-play part by part."""
    import penlight
    from penlight.defaults import default_game, untrained_model

    if threads != 1:
        raise InputError("the profile runs on one thread; `penlight bench selfplay` measures more")
    played = default_game(game, cards or (), decks or (), history)
    text = f"gumbel:sims={sims},neural_weight={weight},gumbel_noise=1,int8={int(played.name == 'loveca')}"
    timed = penlight.profile(
        played, penlight.Agent.parse(text, model=model or untrained_model(played)), games, seed
    )
    row = "{part:<16}{seconds:>9.3f}{share:>8.1%}{calls:>12,}{microseconds_per_call:>13.2f}"
    lines = [f"{'part':<16}{'seconds':>9}{'share':>8}{'calls':>12}{'µs per call':>13}"]
    lines += [*(row.format(**part) for part in timed.parts), f"{'wall time':<16}{timed.seconds:>9.3f}"]
    lines.append(
        f"{timed.sims / timed.seconds:,.0f} simulations/s. The games took {timed.chosen_steps:,} chosen steps "
        f"and {timed.automatic_steps:,} automatic ones."
    )
    report(as_json, timed.summary() | {"parts": timed.parts}, "\n".join(lines))
