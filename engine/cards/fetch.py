"""Downloading the official cards, which Penlight may not ship, from the community database."""

import tempfile
import time
from pathlib import Path

from penlight.engine.cards.catalog import MAX_CARD_LIST_BYTES, parse_card_list
from penlight.engine.cards.textfiles import MIB, decode
from penlight.engine.errors import InputError

CARDS_URL = "https://raw.githubusercontent.com/wlt233/llocg_db/master/json/cards.json"
SILENCE_SECONDS = 30.0
DOWNLOAD_SECONDS = 300.0


def fetched_cards_path() -> Path:
    """Return where `fetch_cards` keeps the card list for this user. It may not exist yet."""
    from platformdirs import user_data_path

    return user_data_path("penlight", appauthor=False) / "cards.json"


def fetch_cards(url: str = CARDS_URL, to: Path | None = None) -> Path:
    """Download a card list and return its path. Whatever goes wrong, the previous list stays as it was."""
    to = to or fetched_cards_path()
    data = _download(url)
    parse_card_list(decode(data, url, MAX_CARD_LIST_BYTES), url)
    try:
        to.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=to.parent, prefix=".fetch-") as scratch:
            draft = Path(scratch, to.name)
            draft.write_bytes(data)
            draft.replace(to)
    except OSError as error:
        raise InputError(f"{to}: cannot be written: {error.strerror}") from error
    return to


def _download(url: str) -> bytes:
    """Return the body at `url`, cut off once it is over the size limit."""
    from http.client import HTTPException
    from urllib.request import urlopen

    if not url.lower().startswith(("https://", "http://")):
        raise InputError(f"{url}: not an https:// or http:// address")
    deadline = time.monotonic() + DOWNLOAD_SECONDS
    data = bytearray()
    try:
        with urlopen(url, timeout=SILENCE_SECONDS) as response:
            while len(data) <= MAX_CARD_LIST_BYTES and (chunk := response.read1(MIB)):
                data += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError(f"still not complete after {DOWNLOAD_SECONDS:g} seconds")
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"{url}: download failed: {error}") from error
    return bytes(data)
