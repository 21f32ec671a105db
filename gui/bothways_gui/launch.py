"""The `bothways` command: a subcommand, or else the window. Qt loads only for the window."""

import sys

SUBCOMMANDS = ("fit", "agree", "loop", "optimise", "simulate", "generate", "run")


def main() -> int:
    words = sys.argv[1:]
    if words and (words[0] in SUBCOMMANDS or words[0].startswith("-")):
        from bothways.cli import commands

        return commands.main(words)
    from bothways_gui.desktop import missing_for_a_window

    if problem := missing_for_a_window(words):
        print(f"bothways: {problem}", file=sys.stderr)
        return 2
    from bothways_gui.app import run

    return run(words)
