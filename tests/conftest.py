from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def loveca_data() -> Path:
    """The folder of official cards, rulings and decks, which may not be kept in this repository."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "loveca"
    if not (folder / "cards.json").is_file():
        pytest.skip("the official card data is not in ../shared/loveca")
    return folder
