"""The one exception that a user's mistake raises."""


class InputError(Exception):
    """A mistake in a file, a setting or an argument. The message names the cause and the cure."""
