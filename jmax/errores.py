"""The one exception that reaches the user as a message instead of a traceback."""


class ErrorJmax(Exception):
    """A fault of the input or the environment. Its text is plain, translated and complete."""
