"""The commands about environments that cannot be copied: finding them, and the diffusion planner."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from penlight.cli import pipeline
from penlight.cli.options import Json, Seed, Threads, print_table, report
from penlight.engine.errors import InputError

if TYPE_CHECKING:
    from penlight.stages.settings import Settings

envs_app = typer.Typer(help="Find Gymnasium environments.", no_args_is_help=True)
planner_app = typer.Typer(help="The diffusion planner for MiniHack.", no_args_is_help=True)

Model = Annotated[Path | None, typer.Option(metavar="FILE", help="Default: the workspace's champion.")]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=VALUE", help="A setting of the sampler, such as remask_strategy=cap."
    ),
]


@envs_app.command()
def discover(
    family: Annotated[str, typer.Option(help="What every id holds.")] = "MiniHack",
    keywords: Annotated[
        list[str] | None,
        typer.Option("--keyword", help="An id holds one of these. MiniHack's: Room, Corridor, Maze, River."),
    ] = None,
    exclude: Annotated[list[str] | None, typer.Option(help="And none of these. MiniHack's: KeyRoom.")] = None,
    reference: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Default: MiniHack-Room-15x15-v0, or the first that works."),
    ] = None,
    modules: Annotated[
        list[str] | None,
        typer.Option("--import", metavar="MODULE", help="A package that registers the family."),
    ] = None,
    as_json: Json = False,
) -> None:
    """List the environments that work, say why the others do not, and compare their actions."""
    import penlight

    found = penlight.discover(family, keywords, exclude, reference, modules or ())
    reasons, width = {each["id"]: each["reason"] for each in found["broken"]}, 2
    width += max(len(each["id"]) for each in found["actions"])
    lines = [
        f"{each['id']:<{width}}{each['status']:<15}{reasons.get(each['id'], each['count'])}"
        for each in found["actions"]
    ]
    counts = Counter(each["status"].split()[0] for each in found["actions"])
    statuses = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    report(
        as_json,
        found,
        "\n".join([*lines, f"{len(found['working'])} work, {len(reasons)} do not: {statuses}"]),
    )


@planner_app.command()
def train(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A planner's workspace, or a new folder.")
    ] = Path(),
    size: Annotated[
        str | None, typer.Option(metavar="ci|quick|full|published", help="Of a new one.  [default: quick]")
    ] = None,
    generations: Annotated[int | None, typer.Option(metavar="N", help="Cloning is the first.")] = None,
    device: Annotated[str | None, typer.Option(metavar="cpu|cuda", help="Where to train.")] = None,
    as_json: Json = False,
) -> None:
    """Clone the oracle, then run DAgger: `init --game minihack` if need be, then `run`."""
    from contextlib import chdir

    from penlight.defaults import workspace_settings
    from penlight.engine.games.names import MINIHACK
    from penlight.workspace import init_workspace

    if not (folder.is_dir() and any(folder.iterdir())):
        with pipeline.failures_reported():
            init_workspace(folder, size or "quick", MINIHACK)
    elif not ((own := workspace_settings(folder)) and own.is_planner):
        raise InputError(f"{folder.resolve()}: is no planner's workspace; name a new folder to make one")
    elif size:
        print(f"{folder} exists, so its params.yaml sets the size.", file=sys.stderr)
    with chdir(folder):
        pipeline.run(generations=generations, device=device, as_json=as_json)


def _own() -> "Settings | None":
    from penlight.defaults import workspace_settings

    return own if (own := workspace_settings()) and own.is_planner else None


def _planner(model: Path, changes: list[str] | None) -> Any:
    """The sampler is the workspace's, if the model has its shape."""
    from dataclasses import asdict

    from penlight import Sampler, load_planner
    from penlight.engine.cards.textfiles import parse_yaml
    from penlight.stages.params import parse_settings

    planner, own = load_planner(model), _own()
    is_own = own and own.planner.seq_len == planner.model.card.seq_len
    given = own.sampler.model_dump() if own and is_own else asdict(planner.sampler)
    for change in changes or ():
        name, _, value = change.lower().partition("=")
        given[name.strip()] = parse_yaml(value, f"--set {change}")
    planner.sampler = Sampler(**parse_settings({"sampler": given}, None).sampler.model_dump())
    return planner


@planner_app.command("eval")
def evaluate(
    model: Model = None,
    levels: Annotated[int, typer.Option(help="Of each task. Training never draws them.")] = 300,
    baselines: Annotated[bool, typer.Option(help="Play the oracle and random moves too.")] = True,
    picture: Annotated[Path, typer.Option(metavar="FILE", help="Level 0 of each task.")] = Path(
        "episodes.png"
    ),
    changes: Changes = None,
    seed: Seed = 0,
    threads: Threads = 0,
    as_json: Json = False,
) -> None:
    """Measure win rates on the training tasks and the unseen ones. The planner acts alone."""
    from penlight.defaults import workspace_champion
    from penlight.engine.planner.actors import play_levels
    from penlight.engine.planner.evaluation import SPLITS, evaluate_planner
    from penlight.engine.planner.picture import draw_episodes
    from penlight.engine.progress import progress_bar

    own = _own()
    if not (model := model or (workspace_champion() if own else None)):
        raise InputError(
            "there is no planner here; give --model, or train one with `penlight planner train DIR`"
        )
    planner, splits = _planner(model, changes), own.tasks.splits if own else SPLITS
    draw_episodes(
        [play_levels(planner, task, [0], seed)[0] for tasks in splits.values() for task in tasks], picture
    )
    with progress_bar("Tasks") as progress:
        facts = evaluate_planner(planner, levels, splits, seed, threads, baselines, progress)
    if not as_json:
        print_table(["Task", *map(str.capitalize, facts["players"]), "Published"], _rows(facts, splits))
    note = f"Wins on {levels} levels of each task, with 95% intervals. {picture} shows an episode of each."
    report(as_json, facts | {"picture": str(picture)}, note)


def _rows(facts: dict[str, Any], splits: Any) -> list[list[str]]:
    def cells(kind: str, name: str) -> list[str]:
        return [
            "{win_rate:.1%} ({low:.0%}-{high:.0%})".format(**each[kind][name])
            for each in facts["players"].values()
        ]

    rows = []
    for split, tasks in splits.items():
        published = f"{facts['published'][split]:.1%}" if facts["published"] else ""
        rows += [[f"  {task}", *cells("tasks", task), ""] for task in tasks]
        rows += [[f"All {split}", *cells("splits", split), published]] if tasks else []
    return rows


@planner_app.command()
def bench(
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: an untrained one.")] = None,
    size: Annotated[str, typer.Option(metavar="quick|published", help="Of the untrained one.")] = "published",
    plans: Annotated[int, typer.Option(min=1, max=1_000_000)] = 100,
    changes: Changes = None,
    device: Annotated[str, typer.Option(metavar="cpu|cuda", help="On a GPU, both ways are PyTorch.")] = "cpu",
    as_json: Json = False,
) -> None:
    """Time planning on one thread, beside the whole model in eager PyTorch at every step."""
    from penlight import bench_planner
    from penlight.defaults import untrained_model
    from penlight.engine.planner.tasks import MiniHack

    model = model or untrained_model(MiniHack(), size)
    rates = bench_planner(model, _planner(model, changes).sampler, plans, device)
    text = (
        "{plans_per_s:,.1f} plans/s, {diffusion_steps_per_s:,.0f} diffusion steps/s, with {parameters:,} parameters\n"
        "{speed_up:.2f} times eager PyTorch's {eager_plans_per_s:,.1f} plans/s; "
        "the logits differ by {largest_logit_difference:.1e} at most"
    )
    report(as_json, rates, text.format(**rates))
