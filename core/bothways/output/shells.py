"""Writing a command for this system's shell."""

import re
import shlex
import sys
from collections.abc import Sequence

from bothways.errors import BothwaysError

WINDOWS = sys.platform == "win32"
MAX_WINDOWS_LINE = 8191
"""Command Prompt takes no more."""
# What Command Prompt or PowerShell acts on even between double quotes. No escape works in both.
_NOT_QUOTABLE = re.compile(r"\$[\w{(?^$:]|[`“”„\r\n]|%[\w()]+(:[^%]*)?%")


def command_line(words: Sequence[str]) -> str:
    return " ".join(map(_for_windows, words)) if WINDOWS else shlex.join(words)


def fits_on_a_line(command: str) -> bool:
    return not WINDOWS or len(command) <= MAX_WINDOWS_LINE


def _for_windows(word: str) -> str:
    """Quoted so that Command Prompt and PowerShell read it alike."""
    if found := _NOT_QUOTABLE.search(word):
        raise BothwaysError(
            f"A Windows shell would act on the {found[0]!r} in “{word[:80]}”. Rename it, or copy as Python."
        )
    if re.fullmatch(r"[\w./\\:=-]+", word, re.ASCII):
        return word
    # Backslashes are doubled only where a quote follows them.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
