"""Fetching the card list, from a loopback server that each test starts."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from penlight.engine.cards import fetch
from penlight.engine.cards.fetch import fetch_cards, fetched_cards_path
from penlight.engine.errors import InputError

CARDS = '{"T-1-001-E": {"type": "エネルギー", "name": "Spark"}}'.encode()
PAGES = {"/cards": CARDS, "/cut": CARDS[:-5], "/login": b"<html>", "/huge": CARDS + b" " * 5000}


@pytest.fixture
def site(monkeypatch: pytest.MonkeyPatch) -> Iterator[str]:
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path == "/silent":
                finished.wait()
                return
            with suppress(ConnectionError):
                self.send_response(200 if self.path in PAGES else 404)
                self.end_headers()
                self.wfile.write(PAGES.get(self.path, b""))

    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        finished.set()
        server.shutdown()


@pytest.fixture
def old_list(tmp_path: Path) -> Path:
    (tmp_path / "cards.json").write_bytes(b"old")
    return tmp_path / "cards.json"


def test_the_new_list_replaces_the_old(site: str, old_list: Path) -> None:
    assert fetch_cards(f"{site}/cards", old_list) == old_list
    assert old_list.read_bytes() == CARDS
    assert list(old_list.parent.iterdir()) == [old_list]


def test_the_list_goes_to_the_user_data_folder(
    site: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("platformdirs.user_data_path", lambda name, appauthor: tmp_path / name)
    assert fetch_cards(f"{site}/cards") == fetched_cards_path() == tmp_path / "penlight" / "cards.json"
    assert fetched_cards_path().read_bytes() == CARDS


@pytest.mark.parametrize(
    ("page", "limits", "message"),
    [
        ("/absent", {}, "404"),
        ("/login", {}, "not valid JSON"),
        ("/cut", {}, "not valid JSON"),
        ("/huge", {"MAX_CARD_LIST_BYTES": 1000}, "larger than the limit"),
        ("/silent", {"SILENCE_SECONDS": 0.05}, "timed out"),
        ("/cards", {"DOWNLOAD_SECONDS": -1}, "not complete"),
    ],
)
def test_a_failure_keeps_the_old_list(
    site: str, old_list: Path, monkeypatch: pytest.MonkeyPatch, page: str, limits: dict, message: str
) -> None:
    for name, value in limits.items():
        monkeypatch.setattr(fetch, name, value)
    with pytest.raises(InputError, match=f"{page}.*{message}"):
        fetch_cards(site + page, old_list)
    assert old_list.read_bytes() == b"old"


def test_only_web_addresses_are_fetched(old_list: Path) -> None:
    with pytest.raises(InputError, match="not an https"):
        fetch_cards(old_list.as_uri(), old_list)


def test_an_unwritable_place_is_reported(site: str, old_list: Path) -> None:
    with pytest.raises(InputError, match="cannot be written"):
        fetch_cards(f"{site}/cards", old_list / "cards.json")
