"""Pictures of a run, drawn from its reports."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from penlight.stages.publish import Report, is_planners, ratings


def draw_plots(history: Sequence[Report], folder: Path) -> None:
    """Write elo.png (for a planner, win_rates.png), losses.png, throughput.png and profile.png."""
    strength = {"win_rates": _win_rates} if is_planners(history[-1]) else {"elo": _elo}
    for name, draw in (
        strength | {"losses": _losses, "throughput": _throughput, "profile": _profile}
    ).items():
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        draw(figure, history)
        figure.savefig(folder / f"{name}.png")


def _by_generation(axes: Axes, title: str, label: str) -> Axes:
    axes.set(title=title, xlabel="generation", ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid(alpha=0.3)
    return axes


def _series(history: Sequence[Report], stage: str, name: str) -> tuple[list[int], list[float]]:
    return [report["generation"] for report in history], [report[stage][name] for report in history]


def _elo(figure: Figure, history: Sequence[Report]) -> None:
    axes = _by_generation(figure.add_subplot(), "Elo against fixed agents, with its interval", "Elo")
    axes.axhline(0, color="grey", linewidth=1)
    _with_intervals(axes, history, "opponent", ("elo", "elo_low", "elo_high"))
    figure.legend(loc="outside right upper")


def _win_rates(figure: Figure, history: Sequence[Report]) -> None:
    axes = _by_generation(figure.add_subplot(), "Fresh levels won, with the interval", "win rate")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _with_intervals(axes, history, "task", ("win_rate", "low", "high"))
    figure.legend(loc="outside right upper")


def _with_intervals(axes: Axes, history: Sequence[Report], kind: str, keys: tuple[str, str, str]) -> None:
    for name in history[-1]["arena"][f"{kind}s"]:
        rows = [row for row in ratings(history) if row[kind] == name]
        x, middle, low, high = ([row[key] for row in rows] for key in ("generation", *keys))
        (line,) = axes.plot(x, middle, "o-", label=name)
        axes.vlines(x, low, high, color=line.get_color())


def _losses(figure: Figure, history: Sequence[Report]) -> None:
    for axes, head in zip(
        figure.subplots(1, 2),
        ("plan", "goal") if is_planners(history[-1]) else ("policy", "value"),
        strict=True,
    ):
        _by_generation(axes, f"{head.capitalize()} loss", "loss")
        axes.plot(*_series(history, "train", f"{head}_loss"), "o-", label="training")
        axes.plot(*_series(history, "train", f"validation_{head}_loss"), "o--", label="validation")
        axes.legend()


def _throughput(figure: Figure, history: Sequence[Report]) -> None:
    unit, name = ("steps/s", "steps_per_s") if is_planners(history[-1]) else ("simulations/s", "sims_per_s")
    axes = _by_generation(figure.add_subplot(), "Self-play throughput", unit)
    axes.bar(*_series(history, "selfplay", name))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def _profile(figure: Figure, history: Sequence[Report]) -> None:
    shares = history[-1]["profile"]["shares"]
    parts = sorted(shares, key=shares.get)
    axes = figure.add_subplot(title=f"Self-play time by part, generation {history[-1]['generation']}")
    axes.bar_label(axes.barh(parts, [shares[part] for part in parts]), fmt="{:.1%}", padding=3)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.margins(x=0.1)
