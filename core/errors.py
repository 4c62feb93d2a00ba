"""The one exception that users are meant to read."""


class InputError(ValueError):
    """Input that cannot be used. The text names the cause, in words for the person who gave it."""
