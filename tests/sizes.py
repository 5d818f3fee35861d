import os


def size(quick, full):
    """`make verify` runs the long checks at full size; `make test` runs a seeded slice."""
    return full if os.environ.get("PENLIGHT_VERIFY") else quick
