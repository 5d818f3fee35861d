"""`params.yaml`: what is accepted, and how the rest is refused."""

import re
import subprocess
from pathlib import Path

import pytest
from pipeline.tiny import set_generations
from ruamel.yaml import YAML

from penlight.engine.errors import InputError
from penlight.stages.layout import Layout
from penlight.stages.params import change_settings, parse_settings, read_settings, read_yaml
from penlight.stages.settings import Settings
from penlight.templates import workspace_files, write_workspace_files
from penlight.templates.sizes import SIZES, sized_settings

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def layout(tmp_path: Path) -> Layout:
    write_workspace_files(tmp_path, sized_settings("ci"))
    return Layout(tmp_path)


@pytest.mark.parametrize("size", SIZES)
def test_settings_survive_being_written(size: str, tmp_path: Path) -> None:
    settings = sized_settings(size, cards=["カード #1, new.json", "true"], decks="my: decks")
    write_workspace_files(tmp_path, settings)
    assert parse_settings(read_yaml(tmp_path / "params.yaml"), tmp_path) == settings


def test_the_checkout_is_what_make_config_writes() -> None:
    if subprocess.run(["git", "diff", "--quiet", "params.yaml"], cwd=CHECKOUT).returncode:
        pytest.skip("params.yaml has local changes")
    files = workspace_files(sized_settings("quick"))
    for name in ("params.yaml", "dvc.yaml", ".dvcignore", ".dvc/plots/elo.json"):
        assert (CHECKOUT / name).read_text(encoding="utf-8") == files[name], name


@pytest.mark.parametrize("game", ["loveca", "connect-four", "minihack"])
def test_every_setting_but_threads_is_some_stages_param(game) -> None:
    files = {
        name: YAML(typ="safe").load(workspace_files(sized_settings("quick", game))[name])
        for name in ("dvc.yaml", "params.yaml")
    }
    stages = files["dvc.yaml"]["stages"].values()
    watched = {name.partition(".")[0] for stage in stages for name in stage.get("do", stage)["params"]}
    assert set(files["params.yaml"]) ^ watched == {"threads", "scheduler", "generations", "goal"}


def test_every_setting_is_in_the_manual() -> None:
    manual = "".join(
        (CHECKOUT / f"docs/{page}.md").read_text(encoding="utf-8") for page in ("pipeline", "planner")
    )
    for name, value in Settings().model_dump().items():
        section = isinstance(value, dict) and name != "generations"
        for key in [f"{name}.{inner}" for inner in value] if section else [name]:
            assert f"`{key}`" in manual


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\ntrain:\n  epoch: 3", "line 3: train.epoch: unknown setting; the nearest is train.epochs"),
        ("batch_size: 64", "line 1: batch_size: unknown setting; the nearest is train.batch_size"),
        ("selfplay:\n  games: true", "line 2: selfplay.games: should be a valid integer, not True"),
        ("selfplay:\n  search: mcts", "line 2: selfplay.search: should be 'gumbel' or 'puct', not 'mcts'"),
        ("selfplay:\n  neural_weight: 1.5", "line 2: selfplay.neural_weight: should be less than or equal"),
        ("train:\n  epochs: .inf", "line 2: train.epochs: should be a finite number"),
        ("arena:\n  elo0: 10\n  elo1: 5", "line 3: arena.elo1: must be above elo0"),
        ("arena:\n  opponents: [random, random]", "line 2: arena.opponents: names an agent twice"),
        ("cards: cards.json", "line 1: cards: should be a list"),
        ("cards: []", "line 1: cards: should not be empty"),
        ("seed: 1\nlatest: 99", "line 2: latest: is not in the table"),
        ("generations:\n  '1': {parent: 1}", "line 1: generations: row 1 must be"),
        ("seed: 1\nseed: 2", "line 2: not valid YAML: found duplicate key"),
        ("seed: " + "[" * 5000, "line 1: nested deeper than the limit of 32"),
        ("a: &a [1]\nb: [" + "*a, " * 17 + "]", "line 2: has more than the limit of 16 aliases"),
        ("#" * 300_000, "larger than the limit"),
        ("", "expected settings"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_line(text: str, message: str, layout: Layout) -> None:
    layout.params.write_text(text)
    with pytest.raises(InputError, match=rf"params\.yaml[,:] {re.escape(message)}"):
        read_settings(layout.params)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_file_reads_the_same_however_it_was_saved_and_is_then_saved_for_dvc(encoding, layout):
    typed = "# 設定\n\nSEED：１２\ndecks: 私の　デッキ１\nSelfPlay:\n\u3000games:６４\n  search = Gumbel  # 探索\narena:\n\telo0: −５．０\n"
    layout.params.write_text(typed.replace("−", "－"), encoding=encoding, newline="\r\n")
    settings = read_settings(layout.params)
    assert (settings.seed, settings.decks.name, settings.selfplay.games, settings.arena.elo0) == (
        12,
        "私の　デッキ１",
        64,
        -5,
    )
    change_settings(layout.params)
    assert YAML().load(layout.params.read_text(encoding="utf-8"))["selfplay"] == {
        "games": 64,
        "search": "gumbel",
    }
    assert "# 探索" in layout.params.read_text(encoding="utf-8")


def test_setting_the_generations_changes_nothing_else(layout: Layout) -> None:
    before = layout.params.read_text()
    set_generations(layout, 11)
    assert len(read_settings(layout.params).generations) == read_settings(layout.params).latest == 11
    set_generations(layout, sized_settings("ci").latest)
    assert layout.params.read_text() == before
