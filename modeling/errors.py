"""What a user's mistake raises."""


class InputError(Exception):
    """A mistake in a file, a setting or an argument. The message names the cause and the cure."""


class NoAnswersError(InputError):
    """There is nothing to analyse. For a file that is a mistake; for a live study it is early days."""
