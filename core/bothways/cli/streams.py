"""Standard output, whether it is a terminal, a file or a pipe."""

import codecs
import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_PLAIN = {
    "−": "-",
    "–": "-",
    "·": "*",
    "±": "+-",
    "∞": "inf",
    "“": '"',
    "”": '"',
    "…": "...",
    "χ": "chi",
    "²": "2",
}


@contextmanager
def printing() -> Iterator[None]:
    """Files and pipes get UTF-8. A pipe that has closed raises BrokenPipeError on every system."""
    codecs.register_error("bothways", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            as_it_is = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if as_it_is else "utf-8", errors="bothways")
    try:
        try:
            yield
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL) or error.filename:
            raise
        # What is left in the buffer would fail again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise BrokenPipeError from error


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """For an output that lacks a letter. A minus sign in particular must not be lost."""
    assert isinstance(error, UnicodeEncodeError)
    return _PLAIN.get(error.object[error.start], "?"), error.start + 1
