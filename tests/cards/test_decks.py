"""Deck lists as people write them, and the rules of deck construction."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from penlight.engine.cards.catalog import Catalog, read_catalog
from penlight.engine.cards.deck_formats import PARSERS, text_entries
from penlight.engine.cards.decks import Deck, deck_problems, read_deck, read_decks
from penlight.engine.cards.printed import Kind, PrintedCard
from penlight.engine.errors import InputError

MEMBERS = [PrintedCard(f"T!-bp1-{n:03}", Kind.MEMBER, "Ada Lin") for n in range(1, 13)]
LIVES = [PrintedCard(f"T!-bp1-{n:03}", Kind.LIVE, "Up, Up & Away") for n in range(21, 24)]
CATALOG = Catalog([*MEMBERS, *LIVES, PrintedCard("T!-bp1-E01", Kind.ENERGY, "")])
MINE = Deck("mine", {"T!-bp1-001": 4, "T!-bp1-021": 2}, 12)

YAML = """\
player_name: Another title
main_deck:
  lives:
    - card_code: T!-bp1-021-L
      count: 2
  members:
    - {card_code: T!-bp1-001-R+, count: 4}
energy_deck:
  - {card_code: T!-bp1-E01-PE, count: 12}
"""
JSON = json.dumps(
    {
        "version": "decklist.v0",
        "main_deck": [
            {"card_code": "T!-bp1-001", "quantity": 4, "preferred_printing_id": "T!-bp1-001-P"},
            {"card_code": "T!-bp1-021", "quantity": 2},
        ],
    },
    indent=1,
)


def read(folder: Path, text: str, name: str = "mine.txt") -> Deck:
    (folder / name).write_bytes(text.encode())
    return read_deck(folder / name, CATALOG)


def test_all_13_real_decks_are_legal(loveca_data: Path) -> None:
    catalog = read_catalog([loveca_data / "cards.json"])
    decks = read_decks(loveca_data / "decks", catalog)
    assert [deck_problems(deck, catalog) for deck in decks] == [[]] * 13
    assert len({number for deck in decks for number in deck.cards}) == 177


@pytest.mark.parametrize(
    "line",
    [
        "T!-bp1-001-R＋ x 4",
        "4 x T!-BP1-001-r+",
        "4xT!-bp1-001",
        "4 T!-bp1-001-SD2",
        "T!-bp1-001-Rx4",
        "T!-bp1-001-SD2 X4",
        "T!-bp1-001×４",
        "４＊Ｔ！－ｂｐ１－００１　",
        "T!-bp1-001\t4",
        '"T!-bp1-001","4",',
        "T!-bp1-001 4枚",
        "- T!-bp1-001 (4)  # the best",
        "4 T!-bp1-001-P Ada Lin",
        "T!-bp1-001-P (AdaLin) x 4",
        "T!-bp1-001-P x 1\nT!-bp1-001-R x 3",
    ],
)
def test_a_line_may_be_typed_in_many_ways(tmp_path: Path, line: str) -> None:
    assert read(tmp_path, f"{line}\nT!-bp1-021-L x 2") == MINE


@pytest.mark.parametrize(
    "heading",
    ["Lives", "Lives (12)", "12 Lives", "【ライブ】１２枚", "Finishers:", "[Songs]", "-----", "Energy x 12"],
)
def test_titles_and_headings_are_passed_over(tmp_path: Path, heading: str) -> None:
    text = f"\ufeff2-11-4 for the 2026 cup\nCard,Count\n\nT!-bp1-021 x 2\n,,\n{heading}\nT!-bp1-001 x 4\n"
    deck = read(tmp_path, text.replace("\n", "\r\n"))
    assert deck == MINE
    assert list(deck.cards) == sorted(deck.cards)


def test_a_list_without_counts_has_a_line_for_each_copy(tmp_path: Path) -> None:
    assert read(tmp_path, "T!-bp1-001-P\n" * 4 + "T!-bp1-021-L\n" * 2) == MINE


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T!-bp1-O21-L x 2", "unknown card 'T!-bp1-O21-L'; the nearest is T!-bp1-021"),
        ("2 x Up, Up & Away", "unknown card .* the nearest is T!-bp1-02"),
        ("Tbp1021", "unknown card"),
        ("Energy x 10", "unknown card"),
        ("T!-bp1-021-L", "no count"),
        ("T!-bp1-021-L2", "no count"),
        ("T!-bp1-021-L x 0", "the count is '0'"),
        ("T!-bp1-021-L x -2", "cannot read"),
        ("T!-bp1-021-L x two", "cannot read"),
        ("1 T!-bp1-021-L 2", "cannot read"),
        ("T!-bp1-021-L x 2, T!-bp1-022-L x 2", "cannot read"),
        pytest.param("T" * 501, "longer than the limit", id="long"),
    ],
)
def test_a_line_that_could_be_a_card_is_never_dropped(tmp_path: Path, line: str, message: str) -> None:
    card = "T!-bp1-001 x 4"
    with pytest.raises(InputError, match=rf"mine\.txt, line 2: {message}"):
        read(tmp_path, f"{card}\n{line}")
    if line != "Tbp1021":  # That could be a title.
        with pytest.raises(InputError, match=rf"mine\.txt, line 1: {message}"):
            read(tmp_path, f"{line}\n{card}")


def test_the_formats_agree(tmp_path: Path) -> None:
    assert read(tmp_path, YAML, "mine.YML") == read(tmp_path, JSON, "mine.decklist.v0.json") == MINE


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", YAML.replace("021", "029"), "line 4: unknown card"),
        ("a.yaml", YAML.replace("count: 4", "count: many"), "line 7: the count is 'many'"),
        ("a.yaml", YAML.replace("count: 4", "copies: 4"), "line 7: .* has no count"),
        ("a.yaml", YAML.replace("card_code", "card"), "main_deck.lives entry 1: expected card_code"),
        ("a.yaml", YAML.replace("energy_deck", "energy"), "energy: cards belong under"),
        ("a.yaml", YAML.replace("members", "lives"), "line 6: not valid YAML"),
        ("a.yaml", "main_deck: !!python/name:builtins.list", "line 1: not valid YAML"),
        ("a.yaml", "main_deck: 60", "main_deck: expected a list"),
        ("a.json", JSON.replace("021", "029"), "line 10: unknown card"),
        ("a.json", JSON.replace("v0", "v1"), "version is 'decklist.v1'"),
        ("a.json", "[]", "not a deck list"),
        ("a.txt", "Only a title", "lists no member or Live cards"),
        ("a.xlsx", "", "ends in one of .txt"),
        pytest.param("a.txt", "\n" * 300_000, "larger than the limit", id="large"),
    ],
)
def test_errors_name_file_place_and_cause(tmp_path: Path, name: str, text: str, message: str) -> None:
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path, text, name)


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "utf-8-sig", "utf-8"])
@pytest.mark.parametrize("title", ["", "私のデッキ", "# 表ソ能①～", "ﾃﾞｯｷ"])
def test_the_usual_encodings_read_alike(tmp_path: Path, encoding: str, title: str) -> None:
    (tmp_path / "mine.txt").write_text(f"{title}\nT!-bp1-001-R＋ × ４", encoding=encoding, newline="\r\n")
    assert read_deck(tmp_path / "mine.txt", CATALOG).cards == {"T!-bp1-001": 4}


@pytest.mark.parametrize("form", ["{1}{0}-R", "{0}-R{1}", "{0}-SD2{1}", "{0}{1}", "{0}-R+x{1}"])
def test_a_count_needs_no_separator(tmp_path: Path, demo_game, form: str) -> None:
    deck = demo_game.decks[0]
    (tmp_path / "mine.txt").write_text("\n".join(form.format(*entry) for entry in deck.cards.items()))
    assert read_deck(tmp_path / "mine.txt", demo_game.pool.catalog).cards == deck.cards


def test_a_folder_gives_its_decks_by_name(tmp_path: Path) -> None:
    for name in ("README.txt", ".hidden.txt"):
        (tmp_path / name).write_text("no deck")
    with pytest.raises(InputError, match="holds no deck lists"):
        read_decks(tmp_path, CATALOG)
    read(tmp_path, YAML, "a-b.yaml")
    read(tmp_path, JSON, "a.json")
    assert [deck.name for deck in read_decks(tmp_path, CATALOG)] == ["a", "a-b"]
    read(tmp_path, YAML, "a.yaml")
    with pytest.raises(InputError, match="a second deck named 'a'"):
        read_decks(tmp_path, CATALOG)
    with pytest.raises(InputError, match="cannot be read as a folder"):
        read_decks(tmp_path / "absent", CATALOG)


def test_construction_rules(tmp_path: Path) -> None:
    legal = "".join(f"{card.number}-N x 4\n" for card in MEMBERS + LIVES)
    assert deck_problems(read(tmp_path, legal), CATALOG) == []
    illegal = legal.replace("023-N x 4", "023-N x 3") + "T!-bp1-001-P x 1\nT!-bp1-E01-PE x 11"
    assert deck_problems(read(tmp_path, illegal), CATALOG) == [
        "49 member cards, but a deck needs exactly 48",
        "11 live cards, but a deck needs exactly 12",
        "11 energy cards, but a deck needs exactly 12",
        "5 copies of T!-bp1-001, but at most 4 are allowed",
    ]


@settings(derandomize=True, deadline=None)
@given(
    card=st.sampled_from(MEMBERS),
    rarity=st.sampled_from(["", "-R＋", "-P+", "-SD2", "-PRLoveLive!Days"]),
    count=st.integers(1, 99),
    sign=st.sampled_from([" x ", "x", "×", " * ", "\t", ",", ", ", " ", ";"]),
    count_first=st.booleans(),
    wide=st.booleans(),
)
def test_typing_habits_combine(
    card: PrintedCard, rarity: str, count: int, sign: str, count_first: bool, wide: bool
) -> None:
    line = f"{count}{sign}{card.number}{rarity}" if count_first else f"{card.number}{rarity}{sign}{count}"
    if wide:
        line = line.upper().translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})
    (entry,) = text_entries(line, "list")
    assert (CATALOG.find(entry.card_id), entry.count, entry.remark) == (card, count, "")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from([YAML, JSON]), st.integers(0, 200), st.text("[]{}:,-&*!?|\"' \n\t\x001x", max_size=4))
def test_a_damaged_list_is_read_or_refused(text: str, at: int, damage: str) -> None:
    for parse in set(PARSERS.values()):
        with suppress(InputError):
            list(parse(text[:at] + damage + text[at + 2 :], "list"))
