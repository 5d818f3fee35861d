"""A lineage as MLflow shows it: a parent run whose steps are generations, a child run for each, a model."""

import re
import shutil
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run
from mlflow.models import Model

from penlight.flows.lineage import file_hash, last_place
from penlight.stages.layout import Layout
from penlight.stages.plots import draw_plots
from penlight.stages.publish import GENERATION_STAGES, Report, flat, generation_row, read_metrics

ALIAS = "champion"
_SUMMARY = "1-summary"  # MLflow sorts the sections of charts by name
PROXIED = "mlflow-artifacts:/"  # relative to the server's artifact folder, so a workspace can be moved


class Logbook:
    def __init__(self, layout: Layout, name: str, uri: str, local: bool) -> None:
        self.layout, self.name, self.local = layout, name, local
        self.client = MlflowClient(uri, uri)
        self.experiment = self._experiment()
        self.runs = {run.data.tags.get("key"): run for run in self._all_runs()}

    def record(self, history: list[Report]) -> None:
        children, parents = [], {}
        for report in history:
            origin = report["origin"]
            if origin["lineage"] not in parents:
                parents[origin["lineage"]] = self._parent(history[: report["generation"]])
            children.append(self._child(report, parent := parents[origin["lineage"]]))
        compiled = {"generation": 0, "compile": read_metrics(self.layout, "compile", 0)}
        self.client.log_batch(parent.info.run_id, _metrics(compiled, parent))
        with TemporaryDirectory() as folder:
            draw_plots(history, Path(folder))
            self._upload(parent, Path(folder), "plots")
        champion = history[-1]["arena"]["champion"]
        file = self.layout.champion(last_place(self.layout, history))
        self._register(children[champion - 1] if champion else parent, champion, file)
        self.client.set_terminated(parent.info.run_id)

    def _parent(self, history: list[Report]) -> Run:
        """Return the run of the lineage that the last report begins. Its curves start with those that it inherits."""
        origin = history[-1]["origin"]
        run = self._run(
            f"lineage {origin['lineage']}", f"{origin['settings']['game']}-{origin['lineage'][:6]}"
        )
        if run.info.status != "FINISHED":  # set last, so a sync that was cut short is completed
            self.client.log_batch(
                run.info.run_id,
                [m for report in history[:-1] for m in _metrics(report, run)],
                _params(origin),
            )
            self.client.set_terminated(run.info.run_id)
        return run

    def _child(self, report: Report, parent: Run) -> Run:
        number, origin = report["generation"], report["origin"]
        tags = {"mlflow.parentRunId": parent.info.run_id, "verdict": report["arena"]["verdict"]}
        child = self._run(f"{origin['key']} of {parent.info.run_id}", f"generation-{number}", tags)
        if child.info.status != "FINISHED":
            metrics = _metrics(report, child)
            self.client.log_batch(parent.info.run_id, metrics)
            self.client.log_batch(
                child.info.run_id, metrics, [*_params(origin), Param("generation", str(number))]
            )
            if (folder := self.layout.profile_table(number).parent).exists():  # Not from before a rebase.
                self._upload(child, folder, "metrics")
            seconds = sum(report[stage].get("seconds", 0) for stage in GENERATION_STAGES)
            self.client.set_terminated(
                child.info.run_id, end_time=child.info.start_time + int(1000 * seconds)
            )
        return child

    def _register(self, run: Run, generation: int, file: Path) -> None:
        """Point the alias at this champion; the same bytes are registered only once."""
        md5 = file_hash(file)
        if not self.client.search_registered_models(f"name = '{self.name}'"):
            self.client.create_registered_model(self.name, description="Every published champion, as ONNX.")
        if known := self.client.search_model_versions(f"name = '{self.name}' and tags.md5 = '{md5}'"):
            model = known[0]
        else:
            with TemporaryDirectory() as folder:
                shutil.copyfile(file, Path(folder, file.name))
                card = Model().add_flavor("onnx", data=file.name, onnx_version=version("onnx"))
                card.save(Path(folder, "MLmodel"))
                self._upload(run, Path(folder), ALIAS)
            source, tags = f"{run.info.artifact_uri}/{ALIAS}", {"md5": md5, "generation": generation}
            model = self.client.create_model_version(self.name, source, run.info.run_id, tags)
        self.client.set_registered_model_alias(self.name, ALIAS, model.version)

    def _experiment(self) -> str:
        experiment = self.client.get_experiment_by_name(self.name)
        if experiment is None:
            # The tag picks the UI's view of the experiment: training, not language models.
            tags = {"mlflow.experimentKind": "custom_model_development"}
            return self.client.create_experiment(self.name, PROXIED + self.name if self.local else None, tags)
        if experiment.lifecycle_stage == "deleted":
            self.client.restore_experiment(experiment.experiment_id)
        return experiment.experiment_id

    def _all_runs(self) -> Iterator[Run]:
        page = self.client.search_runs([self.experiment])
        yield from page
        while page.token:
            page = self.client.search_runs([self.experiment], page_token=page.token)
            yield from page

    def _run(self, key: str, name: str, tags: Mapping[str, str] = {}) -> Run:
        tags = {"key": key, **tags}
        return self.runs.get(key) or self.client.create_run(self.experiment, tags=tags, run_name=name)

    def _upload(self, run: Run, folder: Path, name: str) -> None:
        if self.local:  # no server runs to resolve a proxied location
            place = run.info.artifact_uri.removeprefix(PROXIED)
            shutil.copytree(folder, self.layout.mlruns / "artifacts" / place / name, dirs_exist_ok=True)
        else:
            self.client.log_artifacts(run.info.run_id, str(folder), name)


def _metrics(report: Report, run: Run) -> list[Metric]:
    """The timestamp is fixed, since MLflow drops only exact repeats."""
    return [
        Metric(re.sub(r"[^\w/. -]", "_", name), value, run.info.start_time, report["generation"])
        for name, value in flat(
            {_SUMMARY: _summary(report)} | {name: report[name] for name in report if name != "origin"}, "/"
        )
        if isinstance(value, int | float)
    ]


def _summary(report: Report) -> dict[str, Any]:
    """The figures to compare runs by, which MLflow shows as a section of their own."""
    if "arena" not in report:
        return {}
    ratings = {
        f"elo vs {name}": rating["elo"] for name, rating in report["arena"].get("opponents", {}).items()
    }
    return ratings | {
        name: value
        for name, value in generation_row(report).items()
        if name not in ("generation", "champion", "score")
    }


def _params(origin: Mapping[str, Any]) -> list[Param]:
    return [Param(name, str(value)) for name, value in flat(origin["settings"], ".")]
