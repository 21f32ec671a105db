"""The `bothways` command: a subcommand, or else the window. Qt loads only for the window."""

import os
import sys


def main() -> int:
    # The matrices here are small, and a BLAS thread that waits for work takes a whole core from the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = sys.argv[1:]
    if words and _is_for_the_command_line(words[0]):
        from bothways.cli import commands

        return commands.main(words)
    from bothways_gui.desktop import complain, missing_for_a_window

    if problem := missing_for_a_window(words):
        complain(problem)
        return 2
    from bothways_gui.app import run

    return run(words)


def _is_for_the_command_line(word: str) -> bool:
    from bothways.cli.flags import subcommands

    return word in subcommands() or word.startswith("-")
