"""The one error that users are meant to read."""


class InputError(ValueError):
    """Something that the user supplied is wrong. The message names the file, the place and the cause."""
