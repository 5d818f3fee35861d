import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from penlight.cli import main
from penlight.engine.cards.sources import DEMO_CARDS, DEMO_DECKS

ROOT = Path(__file__).parents[2]


@pytest.fixture
def penlight(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["penlight", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert stop.value.code == code, err
        return json.loads(out) if "--json" in arguments else err if code == 2 else out

    return run


def test_match(penlight):
    result = penlight("match", "heuristic", "random", "--games", 51, "--json")
    assert (
        result["wins"] + result["draws"] + result["losses"] + result["capped"]
        == result["distinct_games"]
        == 51
    )
    assert result["interval"][0] <= result["score"] <= result["interval"][1]


def test_with_two_decks_each_agent_keeps_its_own(penlight):
    fast, slow = ("--deck", DEMO_DECKS / "firefly.txt"), ("--deck", DEMO_DECKS / "dynamo.yaml")
    first, second = (
        penlight("match", "heuristic", "heuristic", *a, *b, "--json") for a, b in [(fast, slow), (slow, fast)]
    )
    assert first["score"] + second["score"] == pytest.approx(1, abs=0.03)
    assert not first["interval"][0] < 0.5 < first["interval"][1]


def test_bench_and_profile(penlight):
    assert {"steps_per_s", "turns_per_s", "games_per_s"} <= penlight(
        "bench", "engine", "--games", 9, "--json"
    ).keys()
    for work, agent in [("search", "uct:playouts=2"), ("selfplay", "puct:sims=2")]:
        assert penlight("bench", work, "--agent", agent, "--games", 2, "--json")["sims_per_s"] > 0
    assert "state encoding" in penlight("profile", "--sims", 2, "--weight", 0.5, "--games", 2)


def test_cards_and_decks(penlight, tmp_path):
    coverage = penlight("cards", "check", "--json")
    assert coverage["playable"] == coverage["with_ability"] > 0
    deck = penlight("deck", "check", DEMO_DECKS / "firefly.txt", "--json")
    assert (deck["legal"], deck["problems"], sum(deck["cards"].values())) == (True, [], 60)
    assert any(
        "END" in penlight("cards", "show", number.lower(), "--cards", DEMO_CARDS) for number in deck["cards"]
    )
    (tmp_path / "short.txt").write_text(f"{next(iter(deck['cards']))} x 5")
    assert "5 copies" in penlight("deck", "check", tmp_path / "short.txt", code=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["match", "best", "random"], "none here"),
        (["match", "gumbel:model=lost.onnx", "random"], "lost.onnx"),
        (["match", f"gumbel:model={DEMO_CARDS}", "random"], "not a Penlight model"),
        (["match", "random", "random", "--deck", "lost.txt"], "lost.txt"),
        (["match", "random", "random", "--game", "go"], "unknown game"),
        (["cards", "show", "DEMO-99"], "nearest"),
        (["profile", "--weight", "2"], "from 0 to 1"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(penlight, arguments, message):
    assert message in penlight(*arguments, code=2)


def test_playing_imports_no_training_or_pipeline_library(model):
    code = (
        "import sys, penlight, penlight.cli, penlight.defaults\n"
        f"penlight.match(penlight.load_game(), 'gumbel:sims=2,model={model}', 'heuristic', 2)\n"
        "print({'torch', 'prefect', 'mlflow', 'dvc', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/scenes.md"])
def test_the_python_examples_in_the_docs_run(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})
