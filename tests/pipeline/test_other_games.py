import shutil
from importlib import import_module
from pathlib import Path

import pytest

from penlight import InputError, init_from_toml, init_workspace, run_workspace
from penlight.stages.layout import Layout
from penlight.stages.params import read_settings
from penlight.stages.publish import GENERATION_STAGES, headline, read_history
from penlight.templates.sizes import sized_settings
from penlight.templates.toml import read_toml

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT.parent / "shared/specs/settings-samples"
needs_samples = pytest.mark.skipif(
    not SAMPLES.is_dir(), reason="the sample settings are not in ../shared/specs"
)
SMALLEST = """
[game]
kind = "Breakthrough"
size = 4
[self_play]
batch_size = 4
evaluators = 1
generators = 8
[mcts]
playouts = 5
[alpha.puct]
c_init = 2
[policies.ppa]
alpha = 0.5
"""


def test_a_users_game_goes_through_the_whole_pipeline(tmp_path):
    shutil.copyfile(ROOT / "examples/nim.py", tmp_path / "mine.py")
    init_workspace(tmp_path / "run", "ci", str(tmp_path / "mine.py"), method="mu", latest=1)
    (tmp_path / "mine.py").unlink()
    summary = run_workspace(tmp_path / "run")
    assert Path(summary["model"]).is_file() and "reward_loss" in summary["history"][0]["train"]


@pytest.mark.parametrize("game", ["connect-four", "gym-CartPole-v1"])
def test_the_stages_run_on_other_games(game, tmp_path):
    settings, layout = sized_settings("ci", game, history=2, latest=1), Layout(tmp_path)
    for stage in ("compile", *GENERATION_STAGES, "publish"):
        import_module(f"penlight.stages.{stage}").run(settings, layout, int(stage != "compile"))
    assert ("mean_return" in headline(read_history(layout, 1))) == game.startswith("gym")


@needs_samples
def test_the_breakthrough_sample_gives_either_method(tmp_path):
    unused = init_from_toml(tmp_path / "alpha", SAMPLES / "breakthrough.toml")
    alpha, mu = (
        read_settings(tmp_path / "alpha/params.yaml"),
        read_toml(SAMPLES / "breakthrough.toml", method="mu")[0],
    )
    assert {"training.n_epoch", "mu.td_steps"} <= unused.keys() and "training.batch" not in unused
    assert (alpha.game, alpha.method, alpha.history, alpha.discount) == ("breakthrough-5", "alpha", 2, 0.997)
    assert (alpha.selfplay.sims, alpha.selfplay.games, alpha.selfplay.batch_size, alpha.train.window) == (
        600,
        512,
        64,
        10,
    )
    assert (
        alpha.network.value_support,
        mu.network.value_support,
        mu.network.repr_shape,
        mu.train.td_steps,
    ) == (0, 1, (5, 5, 16), 300)


@needs_samples
def test_the_breakout_sample_names_the_default_server_and_has_no_alpha():
    settings, _ = read_toml(SAMPLES / "breakout.toml")
    assert (settings.game, settings.method, settings.gym.remote) == (
        "gym-Breakout-v0",
        "mu",
        "localhost:1337",
    )
    with pytest.raises(InputError, match=r"no \[alpha\] table"):
        read_toml(SAMPLES / "breakout.toml", method="alpha")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("playouts = 5", "playout = 5", "nearest is mcts.playouts"),
        ("playouts = 5", "playouts = 0", "mcts.playouts: should be greater"),
        ("\nsize = 4", "", "game.size: is missing"),
        ("\nsize = 4", "\nsize = 3", "breakthrough-4 to"),
        ("\nsize = 4", "\nsize 4", "line 4"),
    ],
)
def test_a_bad_toml_file_is_refused_in_its_own_words(tmp_path, old, new, message):
    (tmp_path / "good.toml").write_text(SMALLEST)
    assert read_toml(tmp_path / "good.toml")[0].policies.ppa.alpha == 0.5
    (tmp_path / "bad.toml").write_text(SMALLEST.replace(old, new))
    with pytest.raises(InputError, match=rf"bad\.toml: .*{message}"):
        read_toml(tmp_path / "bad.toml")


@pytest.mark.parametrize(
    ("game", "method"), [("loveca", "mu"), ("gym-CartPole-v1", "alpha"), ("connect-four", "beta")]
)
def test_a_method_that_does_not_suit_the_game_is_refused(game, method):
    with pytest.raises(InputError, match="method: "):
        sized_settings("ci", game, method)
