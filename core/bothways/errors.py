"""The failures that a user can cause. Each message is fit to show as it is."""


class BothwaysError(ValueError):
    """Bad input. The message names the cause."""


class NoAnswerError(BothwaysError):
    """These points define no line, or no interval, by this method. Other methods may still answer."""


class AmbiguousFileError(BothwaysError):
    """A file can be read in two ways. The reading option `key` settles it."""

    def __init__(self, message: str, key: str) -> None:
        super().__init__(message)
        self.key = key
