"""The table, in headless Chromium."""

import csv
import json
import re
import shutil
import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import numpy as np
import pytest

from penlight import (
    Agent,
    Batch,
    Loveca,
    Position,
    load_cards,
    load_game,
    match,
    matchup,
    read_record,
    replay_app,
    table_app,
)
from penlight.engine.analysis.narration import small_steps
from penlight.engine.analysis.sight import cards_in
from penlight.engine.analysis.sitting import Sitting
from penlight.engine.cards.bytecode import Prompt, Zone
from penlight.engine.cards.random_decks import random_decks
from penlight.engine.cards.sources import DEMO_CARDS
from penlight.engine.games.position import Action
from penlight.web.server import listen, server_for

playwright = pytest.importorskip("playwright.sync_api")
PHONE = {"width": 375, "height": 720}
NAMES = "<script>document.title='run'</script>", "=1+1"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport=PHONE), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on(
        "request",
        lambda request: request.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(request.url),
    )
    yield page
    page.close()
    assert not faults


@contextmanager
def served(app):
    (listener, address), server = listen(0), server_for(app)
    thread = threading.Thread(target=server.run, args=[[listener]])
    thread.start()
    try:
        yield address
    finally:
        server.should_exit = True
        thread.join()


def click(page, selector):
    """Return the server's answer, once it is drawn."""
    with page.expect_response(re.compile("/api/")) as response:
        page.click(selector)
    answer = response.value.json()
    if "table" in answer:
        page.wait_for_selector(f"body[data-serial='{answer['serial']}']")
    return answer


class Scripted:
    def __init__(self, actions):
        self._actions = iter(actions)

    def choose(self, position, seed):
        return Action(next(self._actions), "")


def games_with_every_prompt(game, count=20_000):
    """Play random games, and choose a few short ones that together ask player 0 every question."""
    random = np.random.default_rng(0)
    setups = random.integers(game.setups, size=count)
    games, asked, clicks, moves = (
        Batch.start(game, np.arange(count), setups),
        np.zeros(count, int),
        np.zeros(count),
        [],
    )
    for _ in range(260):
        actions, counts = games.legal_actions()
        is_mine = (games.states["to_act"] == 0) & (counts > 0)
        asked, clicks = asked | is_mine << games.states["prompt"].astype(int), clicks + is_mine
        moves.append(
            (
                games.states["to_act"].copy(),
                actions[np.arange(count), random.integers(counts.clip(1))],
                counts > 0,
            )
        )
        games.step(moves[-1][1])
    wanted, asked = sum(1 << prompt for prompt in Prompt if prompt), asked * (games.states["status"] != 0)
    while wanted:
        rarity = {
            prompt: 1 / max(1, (asked >> prompt & 1).sum()) for prompt in Prompt if wanted >> prompt & 1
        }
        index = int(
            (sum(worth * (asked >> prompt & 1) for prompt, worth in rarity.items()) / clicks).argmax()
        )
        assert asked[index] & wanted, f"no game asks {list(rarity)}"
        wanted &= ~asked[index]
        yield (
            int(setups[index]),
            index,
            [(who[index], int(code[index])) for who, code, is_on in moves if is_on[index]],
        )


def ever_seen(position):
    """The opponent's cards that are face up or being shown, and those of their deck that player 0 is looking at."""
    them = position.states[0]["players"][1]
    hidden = them["zones"][Zone.DECK] | them["zones"][Zone.HAND] | them["zones"][Zone.FACE_DOWN]
    looked_at = sum(
        1 << int(them["deck"][place]) for place in range(60) if them["known_to"][0]["pinned"] >> place & 1
    )
    return set(
        cards_in(
            position, 1, ~hidden & (1 << 60) - 1 | them["shown"] | looked_at | them["known_to"][0]["in_hand"]
        )
    )


@pytest.fixture
def varied_game(loveca_data, tmp_path):
    """No official card that PL!SP-bp2-006 can discard has two debut abilities to choose from, so one is invented."""
    text = "{{toujyou.png|登場}}カードを1枚引く。\n{{toujyou.png|登場}}カードを2枚引く。"
    twice = {"card_no": "TEST-01-001-N", "type": "メンバー", "name": "Twice", "series": "Liella!", "cost": 2}
    (tmp_path / "more.json").write_text(json.dumps({twice["card_no"]: twice | {"ability": text}}))
    pool = load_cards(loveca_data / "cards.json", loveca_data / "cards_later.json", tmp_path / "more.json")
    rare = random_decks(pool, 0, 20, ["TEST-01-001", "PL!SP-bp2-006", "PL!SP-pb2-006", "PL!N-PR-026"])
    return Loveca(pool, random_decks(pool, 0, 200) + rare)


def test_whole_games_by_clicking_through_every_kind_of_choice(page, varied_game):
    game, prompts, guarded = varied_game, Counter(), 0
    app = table_app(Loveca(game.pool, game.decks[:1]))
    with served(app) as address:
        for setup, deal, moves in games_with_every_prompt(game):
            opponent = Scripted(code for who, code in moves if who == 1)
            app.state.room.sitting, truth = (
                Sitting(game, setup, opponent, "Scripted", deal),
                Position.dealt(game, deal, setup),
            )
            mine, theirs = (set(game.decks[index].cards) for index in divmod(setup, len(game.decks)))
            secret = theirs - mine
            with page.expect_response(re.compile("/api/view")) as response:
                page.goto(address)
            answers = [response.value.json()]
            for number, (who, code) in enumerate(moves):
                if who == 0:
                    if number % 25 == 0:
                        answers += [click(page, "#hints"), click(page, "#odds")]
                    sent = json.dumps(answers, ensure_ascii=False)
                    assert not [card for card in secret if card in sent]
                    guarded += len(secret)
                    prompts[page.get_attribute("[data-prompt]", "data-prompt")] += 1
                    assert page.locator("[data-option]").count() == truth.states["action_count"][0]
                    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
                    answers = [
                        click(page, f"[data-option='{truth.states['actions'][0].tolist().index(code)}']")
                    ]
                secret -= set().union(*(ever_seen(after) for _, _, after in small_steps(truth, code)))
                truth.step(code)
            assert (
                page.inner_text("#result") == {0: "You won", 1: "Scripted won", None: "A draw"}[truth.winner]
            )
            sent = json.dumps([answers, click(page, "#review")], ensure_ascii=False)
            assert not [card for card in secret if card in sent]
    assert set(prompts) == {prompt.name.lower() for prompt in Prompt if prompt} and guarded > 1000


@pytest.fixture
def oddly_named(tmp_path):
    cards = json.loads(DEMO_CARDS.read_bytes())
    for number, card in enumerate(cards.values()):
        card["name"] = f"{NAMES[number % 2]} {card['name']}"
    (tmp_path / "cards.json").write_text(json.dumps(cards))
    game = load_game([tmp_path / "cards.json"])
    return Loveca(
        game.pool, [replace(deck, name=name) for deck, name in zip(game.decks, NAMES, strict=False)]
    )


def assert_names_are_text(page, own_scripts):
    assert all(name in page.text_content("body") for name in NAMES)
    assert page.locator("script").count() == own_scripts and page.title() != "run"


def test_a_game_against_the_champion_survives_a_reload_and_is_saved(page, oddly_named, tmp_path):
    with served(table_app(oddly_named, folder=tmp_path / "games", seed=1)) as address:
        page.goto(address)
        assert "knows your deck list, but not your hand" in page.inner_text("form")
        view = click(page, "#deal")
        while view["decision"]:
            if view["serial"] % 10 == 0:
                before = page.inner_text("main")
                page.reload()
                page.wait_for_selector("[data-prompt]")
                assert page.inner_text("main") == before
            click(page, "#hints")
            view = click(page, "#help .option")
        assert_names_are_text(page, 1)
        page.click(".near .face")
        assert page.is_visible("dialog .details")
    (saved,) = (tmp_path / "games").iterdir()
    assert read_record(saved).positions(oddly_named.pool)[-1].winner == view["table"]["winner"]


def test_a_replay_steps_through_a_match_game(page, oddly_named, tmp_path):
    match(oddly_named, "random", "heuristic", 1, setups=(1, 2), save=tmp_path / "games")
    record = read_record(tmp_path / "games/00001.json")
    with served(replay_app(oddly_named.pool, record)) as address:
        page.goto(address)
        page.click("#next")
        page.keyboard.press("ArrowRight")
        assert f"2 of {len(record.actions)}" in page.inner_text("#panel")
        assert page.locator("#graph circle").count() == page.locator(".mistake").count() > 0
        page.click(".mistake")
        assert "Better by" in page.inner_text("#move")
        page.click("#last")
        assert page.inner_text("#status") == "heuristic won"
        assert_names_are_text(page, 1)


def test_the_report_and_the_csv_keep_names_as_text(page, oddly_named, tmp_path):
    result = matchup(oddly_named.pool, oddly_named.decks, interval=0.2, agent="heuristic")
    result.save_html(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    assert_names_are_text(page, 0)
    assert f"{result.scores[0][1]:.1%}" in page.inner_text(
        "#heat-map"
    ) and "program's results" in page.inner_text(".note")
    result.save_csv(tmp_path / "cards.csv", "cards")
    with (tmp_path / "cards.csv").open(encoding="utf-8-sig") as file:
        cells = [cell for row in csv.reader(file) for cell in row if "1+1" in cell]
    assert len(cells) > 20 and all(cell.startswith("'=") for cell in cells)


def test_only_its_own_page_is_answered(demo_game):
    def status(path, body=None, **headers):
        data = body and json.dumps(body).encode()
        try:
            return urlopen(
                Request(address + path, data, {"Content-Type": "application/json", **headers})
            ).status
        except HTTPError as error:
            return error.code

    wish = {"deck": 0, "opponent_deck": 0, "strength": 0}
    with served(table_app(demo_game, {"random": Agent.parse("random")})) as address:
        assert (
            status("api/view", Host="table.example")
            == status("api/new", wish, Origin="http://localhost:1")
            == 403
        )
        assert (status("api/hints"), status("docs"), status("api/new", wish | {"deck": 9})) == (400, 404, 400)
        assert status("api/new", wish, Origin=address.rstrip("/")) == 200
        assert status("api/choose", {"serial": 1, "option": 500}) == 400
        assert [status("api/choose", {"serial": 1}) for _ in range(2)] == [200, 409]
        assert status("api/new", wish | {"more": "x" * 2000}) == 413
