import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from penlight import Scene

COLOURS = ("pink", "red", "blue")
counts = st.lists(st.integers(0, 2), min_size=3, max_size=3)


def some_assignment_works(hearts, lives):
    """Try every colour for every ALL heart, then hand the hearts out one requirement at a time."""
    for recoloured in itertools.product(*(COLOURS if heart == "all" else [heart] for heart in hearts)):
        left = list(recoloured)
        try:
            for colour in (
                colour
                for needs, _ in lives
                for colour, n in zip(COLOURS, needs, strict=True)
                for _ in range(n)
            ):
                left.remove(colour)
        except ValueError:
            continue
        if len(left) >= sum(colourless for _, colourless in lives):
            return True
    return False


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    stage=st.lists(st.integers(0, 4), min_size=3, max_size=3),
    yell=st.lists(st.sampled_from([*COLOURS, "all", None]), max_size=6),
    lives=st.lists(st.tuples(counts, st.integers(0, 3)), min_size=1, max_size=2),
)
def test_the_heart_check_agrees_with_brute_force(stage, yell, lives):
    def traits(numbers):
        return " ".join(f"{colour}={n}" for colour, n in zip(COLOURS, numbers, strict=True))

    script = [f"A := member blades={len(yell)} {traits(stage)}"]
    script += [f"{heart} := member blade_heart={heart}" for heart in (*COLOURS, "all")]
    script += [f"L{i} := live {traits(needs)} colourless={n}" for i, (needs, n) in enumerate(lives)]
    script += ["centre: A", f"deck: {' '.join(heart or 'F' for heart in yell)}"]
    script += [f"lives: {' '.join(f'L{i}' for i in range(len(lives)))}", "go heart check"]
    hearts = [colour for colour, n in zip(COLOURS, stage, strict=True) for _ in range(n)] + list(
        filter(None, yell)
    )
    cleared = Scene("\n".join(script)).read("lives.size") == len(lives)
    assert cleared == some_assignment_works(hearts, lives)
