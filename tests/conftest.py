from pathlib import Path

import pytest

from penlight.engine.cards.sources import load_cards
from penlight.engine.games.loveca import load_game


@pytest.fixture(scope="session")
def loveca_data() -> Path:
    """The folder of official cards, rulings and decks, which may not be kept in this repository."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "loveca"
    if not (folder / "cards.json").is_file():
        pytest.skip("the official card data is not in ../shared/loveca")
    return folder


@pytest.fixture(scope="session")
def real_cards(loveca_data):
    return load_cards(loveca_data / "cards.json", loveca_data / "cards_later.json")


@pytest.fixture(scope="session")
def real_game(loveca_data):
    return load_game([loveca_data / "cards.json"], [loveca_data / "decks"])


@pytest.fixture(scope="session")
def demo_game():
    return load_game()


@pytest.fixture(scope="session")
def checkpoint(demo_game):
    from penlight.engine.nets.checkpoint import Checkpoint

    return Checkpoint.fresh(demo_game, seed=1, embedding=8, width=32, depth=2)


@pytest.fixture(scope="session")
def model(checkpoint, tmp_path_factory):
    """A small untrained network. It reads cards by their features, so it plays any pool."""
    from penlight.engine.nets.export import to_onnx

    path = tmp_path_factory.mktemp("model") / "model.onnx"
    path.write_bytes(to_onnx(checkpoint.network))
    return path
