from collections import Counter

import pytest

from penlight import InputError, discover

gymnasium = pytest.importorskip("gymnasium")


class Made(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, actions):
        if actions is None:
            raise RuntimeError("no such level file")
        self.actions = actions


@pytest.fixture
def family():
    lists = {
        "Ref": "NES",
        "Same": "NES",
        "More": "NESWX",
        "Fewer": "NE",
        "Longer": "NSEW",
        "Odd": "S",
        "Bad": None,
    }
    for name, actions in lists.items():
        gymnasium.register(f"Toy-{name}-v0", Made, kwargs={"actions": actions})
    yield
    for name in lists:
        del gymnasium.registry[f"Toy-{name}-v0"]


def test_minihack_has_the_published_navigation_tasks():
    pytest.importorskip("minihack")
    found = discover()
    assert (len(found["working"]), found["broken"]) == (56, [])
    assert Counter(each["status"] for each in found["actions"]) == {
        "REFERENCE": 1,
        "EXACT": 42,
        "SUPERSET (+2)": 6,
        "SUPERSET (+3)": 3,
        "SUPERSET (+4)": 4,
    }


def test_every_status_and_a_reason_for_what_is_broken(family):
    found = discover("toy-", reference="Toy-Ref-v0")
    assert {each["id"][4:-3]: (each["status"], each["count"]) for each in found["actions"]} == {
        "Bad": ("CRASHED", 0),
        "Fewer": ("SUBSET (-1)", 2),
        "Longer": ("CONFLICT", 4),
        "More": ("SUPERSET (+2)", 5),
        "Odd": ("CONFLICT", 1),
        "Ref": ("REFERENCE", 3),
        "Same": ("EXACT", 3),
    }
    assert found["broken"] == [{"id": "Toy-Bad-v0", "reason": "RuntimeError: no such level file"}]


def test_keywords_exclusions_and_the_reference_are_options(family):
    found = discover("Toy-", ["er", "same"], ["long"])
    assert (found["working"], found["reference"]) == (["Toy-Fewer-v0", "Toy-Same-v0"], "Toy-Fewer-v0")
    with pytest.raises(InputError, match=r"reference does not work.*no such level"):
        discover("Toy-", reference="Toy-Bad-v0")
    with pytest.raises(InputError, match="no registered id"):
        discover("Nothing-")
