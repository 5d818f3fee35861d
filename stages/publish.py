"""The last stage: the champion, metrics and plot data at fixed paths, which DVC can compare."""

import csv
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from penlight.stages.layout import Layout
from penlight.stages.settings import Settings

GENERATION_STAGES = ("selfplay", "train", "export", "arena", "profile")
LOSSES = ("policy_loss", "validation_policy_loss", "value_loss", "validation_value_loss")

Report = dict[str, Any]  # one generation: {"generation": number, stage: that stage's metrics, ...}


def run(settings: Settings, layout: Layout, generation: int) -> None:
    history = read_history(layout, generation)
    layout.reports.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(layout.champion(generation), layout.best)
    shutil.copyfile(layout.profile_table(generation), layout.reports / "profile.csv")
    (layout.reports / "metrics.json").write_text(json.dumps(headline(history), indent=2) + "\n")
    _write_table(layout.reports / "elo.csv", ratings(history))
    _write_table(layout.reports / "generations.csv", [_row(report) for report in history])


def read_metrics(layout: Layout, stage: str, generation: int) -> dict[str, Any]:
    return json.loads(layout.metrics(stage, generation).read_bytes())


def read_history(layout: Layout, latest: int) -> list[Report]:
    return [
        {"generation": number} | {stage: read_metrics(layout, stage, number) for stage in GENERATION_STAGES}
        for number in range(1, latest + 1)
    ]


def ratings(history: Sequence[Report]) -> list[dict[str, Any]]:
    """One row for each generation and fixed opponent."""
    return [
        {"generation": report["generation"], "opponent": opponent, **result}
        for report in history
        for opponent, result in report["arena"]["opponents"].items()
    ]


def headline(history: Sequence[Report]) -> dict[str, Any]:
    """The champion's strength and the latest generation's main figures."""
    latest = history[-1]
    champion = latest["arena"]["champion"]
    # The champion was rated as a contender, in its own generation. The untrained one never was.
    results = history[champion - 1]["arena"]["opponents"] if champion else {}
    return {"generations": latest["generation"], "champion": champion, "against": results} | _figures(latest)


def _figures(report: Report) -> dict[str, float]:
    played = ("turns_per_game", "first_player_score", "mean_return", "sims_per_s")
    return {name: report["train"][name] for name in LOSSES} | {
        name: report["selfplay"][name] for name in played if name in report["selfplay"]
    }


def _row(report: Report) -> dict[str, Any]:
    gate = {name: report["arena"][name] for name in ("verdict", "champion", "score")}
    return {"generation": report["generation"]} | gate | _figures(report)


def _write_table(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
