"""The errors that users are meant to read."""


class InputError(ValueError):
    """Something that the user supplied is wrong. The message names the file, the place and the cause."""


class ParityError(RuntimeError):
    """A GPU and the CPU disagree about the same game."""
