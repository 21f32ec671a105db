"""The failures that a user can cause. Each message is fit to show as it is."""

import difflib
from collections.abc import Iterable


class BothwaysError(ValueError):
    """Bad input. The message names the cause."""


class NoAnswerError(BothwaysError):
    """These points define no line, or no interval, by this method. Other methods may still answer."""


class AmbiguousFileError(BothwaysError):
    """A file can be read in two ways. The reading option `key` settles it."""

    def __init__(self, message: str, key: str) -> None:
        super().__init__(message)
        self.key = key


def did_you_mean(given: str, known: Iterable[str]) -> str:
    """A sentence to end a message with, or nothing."""
    return "".join(f" Did you mean {near}?" for near in difflib.get_close_matches(given, list(known), n=1))
