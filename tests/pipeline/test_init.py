"""Making a workspace."""

import subprocess
from pathlib import Path
from typing import Any

import pytest

from penlight import init_workspace, run_workspace
from penlight.engine.cards.sources import DEMO_CARDS, DEMO_DECKS
from penlight.engine.errors import InputError
from penlight.stages.layout import find_workspace
from penlight.stages.params import read_settings


def test_cards_are_copied_and_kept_out_of_git(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no identity"))
    layout = init_workspace(tmp_path / "w", "ci", cards=[DEMO_CARDS] * 2, decks=DEMO_DECKS)

    assert [file.name for file in read_settings(layout.params).cards] == ["1-cards.json", "2-cards.json"]
    committed = subprocess.check_output(["git", "ls-tree", "--name-only", "HEAD"], cwd=layout.root, text=True)
    assert {"cards.dvc", "decks.dvc"} <= set(committed.split())
    assert not {"cards", "decks", ".penlight"} & set(committed.split())
    assert find_workspace(layout.root / "decks") == layout


@pytest.mark.parametrize(
    "wrong",
    [{"size": "huge"}, {"game": "chess"}, {"cards": [Path("absent.json")]}, {"decks": Path("absent")}],
)
def test_bad_input_creates_nothing(wrong: dict[str, Any], tmp_path: Path) -> None:
    with pytest.raises(InputError):
        init_workspace(tmp_path / "w", **wrong)
    assert not (tmp_path / "w").exists()


def test_a_folder_in_use_is_refused(tmp_path: Path) -> None:
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="not an empty folder"):
        init_workspace(tmp_path)


def test_running_outside_a_workspace_says_how_to_make_one(tmp_path: Path) -> None:
    with pytest.raises(InputError, match="penlight init"):
        run_workspace(tmp_path)
