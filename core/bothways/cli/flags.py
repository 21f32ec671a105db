"""The command line's grammar, made from the declared options."""

import argparse
import re
from collections.abc import Iterable
from typing import Any, NoReturn

from bothways.analyses.registry import KINDS
from bothways.data.generator import GENERATOR_OPTIONS
from bothways.errors import BothwaysError
from bothways.options import SEED, Kind, Option
from bothways.project.appearance import DISPLAY_OPTIONS, STYLE_OPTIONS
from bothways.project.sources import SOURCE_OPTIONS
from bothways.version import __version__

_PLACEHOLDERS = {
    Kind.NUMBER: "NUMBER",
    Kind.INTEGER: "N",
    Kind.COLUMN: "COLUMN",
    Kind.TEXT: "TEXT",
    Kind.CHOICE: "CHOICE",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)
        # So that values such as -1e-3 and -5,0,5 are not taken for flags.
        self._negative_number_matcher = re.compile(r"^-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise BothwaysError(f"{message}. See `{self.prog} --help`.")


def _add_options(parser: argparse.ArgumentParser, title: str, options: Iterable[Option[Any]]) -> None:
    group = parser.add_argument_group(title)
    for option in options:
        said = option.help + (f" One of: {', '.join(option.choices)}." if option.kind is Kind.CHOICE else "")
        if option.kind is Kind.SWITCH:
            how: dict[str, Any] = {
                "action": argparse.BooleanOptionalAction if option.default else "store_true"
            }
        else:
            how = {"action": "append" if option.many else "store", "metavar": _PLACEHOLDERS[option.kind]}
            said += (
                f" Default: {option.default}." if option.default not in (None, "") and not option.many else ""
            )
        group.add_argument(option.flag, default=None, help=said.replace("%", "%%"), **how)


def _add_outputs(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="Print strict JSON at full precision.")
    group.add_argument("--plot", metavar="FILE", help="Save the figure as .pdf, .svg, .png or .tiff.")
    group.add_argument("--table", metavar="FILE", help="Save the results as .csv, .xlsx, .md or .tex.")
    group.add_argument(
        "--page", help="Take the figure or table from this page, such as diagnostics, differences or points."
    )
    group.add_argument("--report", metavar="FILE.pdf", help="Save a typeset report.")
    group.add_argument("--save", metavar="PROJECT.bothways", help="Save a project that the window opens.")
    _add_options(parser, "figure", (*DISPLAY_OPTIONS, *STYLE_OPTIONS))


def parser(command: str | None) -> argparse.ArgumentParser:
    """Only the subcommand in use gets its flags, as adding them all would slow every start."""
    top = _Parser(
        prog="bothways",
        usage="bothways [FILE]\n       bothways COMMAND …",
        description="Fit straight lines when both x and y carry error. With no command, open the window.",
    )
    top.add_argument("--version", action="version", version=f"bothways {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", prog="bothways", required=True)
    for kind in KINDS.values():
        usage = f"%(prog)s {'[FILE]' if kind.id == 'simulate' else 'FILE'} [options]"
        each = commands.add_parser(kind.id, help=kind.summary, description=kind.summary, usage=usage)
        if command == kind.id:
            each.add_argument(
                "file",
                metavar="FILE",
                nargs="?" if kind.id == "simulate" else None,
                help="A data file, or a project.",
            )
            _add_options(each, "analysis", kind.options)
            _add_options(each, "reading", SOURCE_OPTIONS)
            _add_outputs(each)
    each = commands.add_parser(
        "generate", help="Make noisy data about a known line.", usage="%(prog)s [options]"
    )
    if command == "generate":
        each.add_argument(
            "--out", metavar="FILE", help="A .csv, .xlsx or .bothways file. By default, CSV is printed."
        )
        _add_options(each, "generator", (*GENERATOR_OPTIONS, SEED))
    each = commands.add_parser(
        "run", help="Run every analysis of a saved project.", usage="%(prog)s PROJECT.bothways [options]"
    )
    if command == "run":
        each.add_argument("file", metavar="PROJECT.bothways")
        _add_outputs(each)
    return top


def given(arguments: argparse.Namespace, options: Iterable[Option[Any]]) -> dict[str, Any]:
    """The values of the flags that were used. A repeated flag, or a list in one flag, gives many."""
    values = {}
    for option in options:
        if (value := getattr(arguments, option.key)) is not None:
            values[option.key] = (
                [item for each in value for item in option.parse(each)] if option.many else value
            )
    return values
