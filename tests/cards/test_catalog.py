"""Card lists: the official one where it is present, and invented records for each quirk."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from penlight.engine.cards import catalog as catalog_module
from penlight.engine.cards.catalog import Catalog, read_catalog
from penlight.engine.cards.printed import Colour, Kind, PrintedCard
from penlight.engine.cards.records import read_record
from penlight.engine.errors import InputError

MEMBER = {"type": "メンバー", "name": "Ada Lin", "series": "Comets", "cost": 4, "base_heart": {"heart02": 2}}
LIVE = {"type": "ライブ", "name": "Up&Away", "score": 1, "need_heart": {"heart02": 1, "heart0": 2}}
ALL = {"blade_heart": {"b_all": 1}}


def load(folder: Path, *card_lists: dict[str, Any]) -> Catalog:
    paths = [folder / f"cards{n}.json" for n in range(len(card_lists))]
    for path, records in zip(paths, card_lists, strict=True):
        path.write_text(json.dumps(records), encoding="utf-8")
    return read_catalog(paths)


def icons(card: PrintedCard) -> tuple[int, int, int]:
    return card.blade_heart, card.draw_icons, card.score_icons


@pytest.fixture(scope="module")
def official(loveca_data: Path) -> Catalog:
    return read_catalog([loveca_data / "cards.json"])


def test_every_official_card_is_read(official: Catalog) -> None:
    assert Counter(card.kind for card in official) == {Kind.MEMBER: 647, Kind.LIVE: 163, Kind.ENERGY: 448}
    assert [card.number for card in official if card.problem] == []


def test_lost_icons_are_28_draws_and_18_scores(official: Catalog, loveca_data: Path) -> None:
    records = json.loads((loveca_data / "cards.json").read_bytes())
    lost = {official.find(key) for key, record in records.items() if record.get("special_heart") == {}}
    lost -= {official.find(key) for key, record in records.items() if record.get("special_heart")}
    assert Counter((card.draw_icons, card.score_icons) for card in lost) == {(1, 0): 28, (0, 1): 18}
    assert official.find("PL!-bp3-021").draw_icons == official.find("PL!-bp4-026").score_icons == 1


def test_every_live_has_all_or_a_colour_and_a_draw_or_a_score(official: Catalog) -> None:
    possible = {(Colour.ALL, 0, 0), (0, 0, 1)} | {(colour, 1, 0) for colour in range(1, 7)}
    assert {icons(card) for card in official if card.kind is Kind.LIVE} == possible


def test_official_groups_are_named_as_texts_name_them(official: Catalog) -> None:
    groups = {group for card in official for group in card.groups}
    assert groups == {"μ's", "Aqours", "虹ヶ咲", "Liella!", "蓮ノ空", "A-RISE", "SaintSnow", "SunnyPassion"}
    assert official.find("PL!S-bp5-023").groups == ("Aqours", "SaintSnow")
    assert (official.find("PL!-bp5-111").groups, official.find("PL!-bp5-111").units) == (("A-RISE",), ())
    assert (official.find("LL-PR-004").groups, official.find("LL-PR-004").units) == ((), ("AiScReam",))


def test_official_names_are_59_people_and_four_trios(official: Catalog) -> None:
    members = [card for card in official if card.kind is Kind.MEMBER]
    assert len({name for card in members for name in card.names}) == 59
    trios = [card.number for card in members if len(card.names) == len(card.groups) == 3]
    assert trios == ["LL-bp1-001", "LL-bp2-001", "LL-bp3-001", "LL-bp4-001"]


def test_a_member_is_read_with_its_text_untouched() -> None:
    record = MEMBER | {"unit": "Tail ！", "blade_heart": {"b_heart05": 1}, "ability": '"＋１ {{x.png|x}}"'}
    assert read_record("T-1-001-R＋", record) == PrintedCard(
        "T-1-001",
        Kind.MEMBER,
        "Ada Lin",
        names=("AdaLin",),
        groups=("Comets",),
        units=("Tail!",),
        cost=4,
        hearts=(0, 0, 2, 0, 0, 0, 0),
        blade_heart=Colour.BLUE,
        text='"＋１ {{x.png|x}}"',
    )


def test_each_name_of_a_member_has_a_group_but_a_live_has_one_name() -> None:
    trio = read_record("T-1-001-R", MEMBER | {"name": "A&B b&C", "series": "X\nY\nX", "unit": "U"})
    assert (trio.names, trio.groups, trio.units) == (("A", "Bb", "C"), ("X", "Y", "X"), ())
    assert read_record("T-1-001-R", MEMBER | {"name": "A&B"}).groups == ("Comets", "Comets")
    assert read_record("T-1-002-L", LIVE).names == ("Up&Away",)


@pytest.mark.parametrize("prefix", ["", "ラブライブ！"])
def test_both_spellings_of_the_last_series_are_one_group(prefix: str) -> None:
    record = MEMBER | {"series": prefix + "蓮ノ空女学院スクールアイドルクラブ"}
    assert read_record("T-1-001-R", record).groups == ("蓮ノ空",)


@pytest.mark.parametrize("cost", [4, 4.0, "4"])
def test_exported_numbers_are_numbers(cost: object) -> None:
    assert read_record("T-1-001-R", MEMBER | {"cost": cost}).cost == 4


def test_a_lost_icon_comes_from_another_printing(tmp_path: Path) -> None:
    intact, lost = {"T-1-001-L": LIVE | ALL}, {"T-1-001-SRL": LIVE | {"blade_heart": {}}}
    for card_lists in ([intact, lost], [lost, intact], [lost | intact], [intact | lost]):
        (card,) = load(tmp_path, *card_lists)
        assert (icons(card), card.problem) == ((Colour.ALL, 0, 0), "")


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (LIVE | {"blade_heart": {}}, "lost its blade heart"),
        (LIVE | ALL | {"special_heart": {}}, "lost its blade heart"),
        (LIVE | {"special_heart": {"encore": 1}}, "unknown icon 'encore'"),
        (LIVE | {"blade_heart": {"b_all": 2}}, "not a single icon"),
        (LIVE | {"score": None}, "score is missing"),
        (LIVE | {"cost": 1}, "unknown key 'cost'"),
        (MEMBER | {"aura": 1}, "unknown key 'aura'"),
        (MEMBER | {"type": "イベント"}, "type is 'イベント'"),
        (MEMBER | {"cost": 100}, "cost is 100"),
        (MEMBER | {"cost": 2.5}, "cost is 2.5"),
        (MEMBER | {"blade": -1}, "blade is -1"),
        (MEMBER | {"blade": True}, "blade is True"),
        (MEMBER | {"base_heart": {"heart0": 1}}, "unknown icon 'heart0'"),
        (MEMBER | {"base_heart": [1]}, "base_heart is [1]"),
        (MEMBER | {"ability": 7}, "ability is 7"),
        (MEMBER | {"name": "A&B&C", "series": "X\nY"}, "3 names but 2 series"),
    ],
)
def test_a_doubtful_record_spoils_only_its_card(tmp_path: Path, record: dict[str, Any], cause: str) -> None:
    doubtful, sound = load(tmp_path, {"T-1-001-N": record, "T-1-002-N": MEMBER})
    assert cause in doubtful.problem
    assert not sound.problem


def test_a_sound_printing_does_not_hide_a_doubtful_one(tmp_path: Path) -> None:
    for change, cause in [({"aura": 1}, "unknown key"), ({"cost": 5}, "disagree")]:
        (card,) = load(tmp_path, {"T-1-001-N": MEMBER, "T-1-001-P": MEMBER | change})
        assert cause in card.problem


def test_later_files_add_and_override(tmp_path: Path) -> None:
    later = {"T-1-002-P": MEMBER | {"cost": 9}, "T-1-001-N": MEMBER}
    catalog = load(tmp_path, {"T-1-003-N": MEMBER, "T-1-002-N": MEMBER}, later)
    assert [(card.number, card.cost) for card in catalog] == [("T-1-001", 4), ("T-1-002", 9), ("T-1-003", 4)]
    assert len(catalog) == 3


@pytest.mark.parametrize(
    "card_id", ["T!-bp1-001", "t!-BP1-001-r+", " T!-bp1-001-R＋ ", "Ｔ！－ｂｐ１ー００１", "T!-bp1-001-SD2"]
)
def test_any_spelling_finds_the_card(card_id: str) -> None:
    card = read_record("T!-bp1-001-R＋", MEMBER)
    assert Catalog([card]).find(card_id) is card


@pytest.mark.parametrize("typed", ["T-bp2-O17-L", "up&away"])
def test_an_unknown_card_names_the_nearest(typed: str) -> None:
    catalog = Catalog([read_record("T-bp1-001-N", MEMBER), read_record("T-bp2-017-L", LIVE)])
    with pytest.raises(InputError, match=f"unknown card '{typed}'; the nearest is T-bp2-017"):
        catalog.find(typed)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n"a": }', "line 2, column 6: not valid JSON"),
        (b"[]", "not a card list"),
        (b"{}", "not a card list"),
        (b'{"version": "decklist.v0"}', "at 'version': not a card list"),
        (b'{"a": {}, "a": {}}', "'a' appears twice"),
        (b"{\n\x83", "not text in UTF-8"),
        pytest.param(b"[" * 100_000, "nested deeper than the limit", id="deep"),
        pytest.param(b"[" * 33 + b"]" * 33, "nested deeper than the limit", id="just too deep"),
    ],
)
def test_other_files_are_refused(tmp_path: Path, content: bytes, message: str) -> None:
    (tmp_path / "other.json").write_bytes(content)
    with pytest.raises(InputError, match=rf"other\.json.*{message}"):
        read_catalog([tmp_path / "other.json"])


def test_missing_and_oversized_files_are_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    with pytest.raises(InputError, match=r"absent\.json: cannot be read"):
        read_catalog([tmp_path / "absent.json"])
    monkeypatch.setattr(catalog_module, "MAX_CARD_LIST_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        load(tmp_path, {"T-1-001-N": MEMBER})


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
values = scalars | st.dictionaries(st.sampled_from(["heart0", "heart01", "b_all", "draw", "x"]), scalars)
keys = st.sampled_from(sorted({*MEMBER, *LIVE, "blade", "blade_heart", "special_heart", "unit", "ability"}))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from([MEMBER, LIVE]), st.dictionaries(keys, values, max_size=3))
def test_any_record_gives_stats_in_range(record: dict[str, Any], damage: dict[str, Any]) -> None:
    card = read_record("T-1-001-N", record | damage)
    stats = (card.cost, card.blades, card.score, *card.hearts, *icons(card))
    assert all(type(stat) is int and 0 <= stat <= 99 for stat in stats)
