"""The last stage: the champion, metrics and plot data at fixed paths, which DVC can compare."""

import csv
import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from penlight.stages.layout import Layout
from penlight.stages.settings import Settings
from penlight.stages.start import read_reports

GENERATION_STAGES = ("selfplay", "train", "export", "arena", "profile")
_FIGURES = {
    "train": [f"{part}{head}_loss" for head in ("policy", "value", "plan") for part in ("", "validation_")],
    "selfplay": ["turns_per_game", "first_player_score", "mean_return", "sims_per_s", "steps_per_s"],
}

Report = dict[str, Any]  # one generation: {"generation": number, stage: that stage's metrics, ...}


def run(settings: Settings, layout: Layout, generation: int) -> None:
    history = read_history(layout, generation)
    layout.reports.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(layout.champion(generation), layout.best)
    shutil.copyfile(layout.profile_table(generation), layout.reports / "profile.csv")
    (layout.reports / "metrics.json").write_text(json.dumps(headline(history), indent=2) + "\n")
    _write_table(layout.reports / ("tasks.csv" if settings.is_planner else "elo.csv"), ratings(history))
    _write_table(layout.reports / "generations.csv", [generation_row(report) for report in history])


def read_metrics(layout: Layout, stage: str, generation: int) -> dict[str, Any]:
    return json.loads(layout.metrics(stage, generation).read_bytes())


def read_headline(layout: Layout) -> dict[str, Any]:
    return json.loads((layout.reports / "metrics.json").read_bytes())


def read_report(layout: Layout, generation: int) -> Report:
    return {"generation": generation} | {
        stage: read_metrics(layout, stage, generation) for stage in GENERATION_STAGES
    }


def earlier_reports(layout: Layout) -> list[Report]:
    return read_reports(layout.earlier)


def read_history(layout: Layout, latest: int) -> list[Report]:
    earlier = [
        {name: report[name] for name in report if name != "origin"} for report in earlier_reports(layout)
    ]
    return earlier + [read_report(layout, number) for number in range(len(earlier) + 1, latest + 1)]


def flat(tree: Mapping[str, Any], separator: str) -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        if isinstance(value, Mapping):
            yield from ((f"{name}{separator}{inner}", leaf) for inner, leaf in flat(value, separator))
        else:
            yield name, value


def is_planners(report: Report) -> bool:
    return "tasks" in report["arena"]


def ratings(history: Sequence[Report]) -> list[dict[str, Any]]:
    """One row for each generation and fixed opponent, or for a planner each task."""
    kind = "task" if is_planners(history[-1]) else "opponent"
    return [
        {"generation": report["generation"], kind: name, **result}
        for report in history
        for name, result in report["arena"][f"{kind}s"].items()
    ]


def headline(history: Sequence[Report]) -> dict[str, Any]:
    """The champion's strength and the latest generation's main figures."""
    latest = history[-1]
    champion = latest["arena"]["champion"]
    # The champion was rated as a contender, in its own generation. That of generation 0 never was.
    results = (
        history[champion - 1]["arena"]["splits" if is_planners(latest) else "opponents"] if champion else {}
    )
    return {"generations": latest["generation"], "champion": champion, "against": results} | _figures(latest)


def _figures(report: Report) -> dict[str, float]:
    return {
        name: report[stage][name]
        for stage, names in _FIGURES.items()
        for name in names
        if name in report[stage]
    }


def generation_row(report: Report) -> dict[str, Any]:
    arena = report["arena"]
    gate = {name: arena[name] for name in ("verdict", "champion", "score") if name in arena}
    gate |= {f"{split}_win_rate": rate["win_rate"] for split, rate in arena.get("splits", {}).items()}
    return {"generation": report["generation"]} | gate | _figures(report)


def _write_table(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(
            file, list(dict.fromkeys(name for row in rows for name in row)), lineterminator="\n"
        )
        writer.writeheader()
        writer.writerows(rows)
