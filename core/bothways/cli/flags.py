"""The command line's grammar, made from the declared options."""

import argparse
import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NoReturn

from bothways.analyses.registry import KINDS
from bothways.analyses.result import AnalysisKind
from bothways.analyses.sections import sections
from bothways.cli.deriving import DERIVING_COMMANDS, READING, own_options
from bothways.errors import BothwaysError, did_you_mean
from bothways.methods.registry import METHOD, METHOD_OPTIONS
from bothways.options import SEED, Kind, Option
from bothways.points.data_options import DATA_OPTIONS, GROUP
from bothways.points.declared_errors import ERROR_OPTIONS
from bothways.points.generator import GENERATOR_OPTIONS
from bothways.project.appearance import DISPLAY_OPTIONS, STYLE_OPTIONS
from bothways.project.replacing import MATCH
from bothways.project.sources import SOURCE_OPTIONS
from bothways.project.style_file import STYLE
from bothways.version import __version__

_PLACEHOLDERS = {
    Kind.NUMBER: "NUMBER",
    Kind.INTEGER: "N",
    Kind.COLUMN: "COLUMN",
    Kind.TEXT: "TEXT",
    Kind.TABLE: "FILE",
    Kind.CHOICE: "CHOICE",
    Kind.FORMULA: "FORMULA",
}
_OTHER_COMMANDS = {
    "generate": (
        "Make noisy data about a known line.",
        "",
        ["--x-noise 10 --y-noise 5 --seed 2 --out noisy.csv"],
    ),
    "run": (
        "Run every analysis of a saved project.",
        " PROJECT.bothways",
        ["study.bothways --report study.pdf"],
    ),
    "check": (
        "Check this installation against known answers, and save a dated PDF.",
        "",
        ["--report check.pdf"],
    ),
}


def subcommands() -> dict[str, tuple[str, str, Sequence[str]]]:
    """Each one's summary, input and examples."""
    return {
        **{k.id: (k.summary, " FILE" if k.needs_data else " [FILE]", k.examples) for k in KINDS.values()},
        **DERIVING_COMMANDS,
        **_OTHER_COMMANDS,
    }


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **settings)
        # So that values such as -1e-3 and -5,0,5 are not taken for flags.
        self._negative_number_matcher = re.compile(r"^-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise BothwaysError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def _help(option: Option[Any]) -> str:
    said = [option.help]
    if option.kind is Kind.CHOICE:
        said.append(f"One of: {', '.join(option.choices)}.")
    if option.many:
        said.append(
            "Repeat it for more." if option.kind in (Kind.COLUMN, Kind.TEXT) else "Give more with commas."
        )
    elif option.kind is not Kind.SWITCH and option.default not in (None, ""):
        said.append(f"Default: {option.default}.")
    return " ".join(said).replace("%", "%%")


def _add_options(parser: argparse.ArgumentParser, title: str, options: Iterable[Option[Any]]) -> None:
    group = parser.add_argument_group(title)
    for option in options:
        how: dict[str, Any]
        if option.kind is Kind.SWITCH:
            how = {"action": "store_true" if option.default is False else argparse.BooleanOptionalAction}
        else:
            how = {"action": "append" if option.many else "store", "metavar": _PLACEHOLDERS[option.kind]}
        group.add_argument(option.flag, default=None, help=_help(option), **how)


def _add_outputs(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="Print strict JSON at full precision.")
    group.add_argument("--plot", metavar="FILE", help="Save the figure as .pdf, .svg, .png or .tiff.")
    group.add_argument("--table", metavar="FILE", help="Save the results as .csv, .xlsx, .md or .tex.")
    group.add_argument(
        "--page", help="The page to save, such as summary, diagnostics, differences or points."
    )
    group.add_argument("--report", metavar="FILE.pdf", help="Save a typeset report.")
    group.add_argument("--save", metavar="PROJECT.bothways", help="Save a project that the window opens.")
    _add_options(parser, "figure", (*DISPLAY_OPTIONS, *STYLE_OPTIONS, STYLE))


def _add_analysis(parser: argparse.ArgumentParser, kind: AnalysisKind) -> None:
    """What is particular to this analysis comes first."""
    nargs = None if kind.needs_data else "?"
    parser.add_argument("file", metavar="FILE", nargs=nargs, help="A data file, or a project.")
    first: dict[str, Sequence[Option[Any]]] = {
        "columns": [option for option in (*DATA_OPTIONS, GROUP) if option not in ERROR_OPTIONS],
        "methods": (METHOD, *METHOD_OPTIONS),
        "errors": ERROR_OPTIONS,
    }
    rest = sections(kind, chain(*first.values()))
    own = {each.title.lower(): each.options for each in rest if each.own}
    for title, options in (own | first | {each.title.lower(): each.options for each in rest}).items():
        _add_options(parser, title, [option for option in dict.fromkeys(options) if option in kind.options])
    _add_options(parser, "reading", SOURCE_OPTIONS)
    _add_outputs(parser)


def _add_flags(parser: argparse.ArgumentParser, command: str, words: list[str]) -> None:
    if command in KINDS:
        _add_analysis(parser, KINDS[command])
    elif command == "generate":
        parser.add_argument(
            "--out", metavar="FILE", help="A .csv, .xlsx or .bothways file. By default, CSV is printed."
        )
        _add_options(parser, "generator", (*GENERATOR_OPTIONS, SEED))
    elif command in DERIVING_COMMANDS:
        parser.add_argument("files", metavar="FILE", nargs="+", help="A data file, or a project.")
        parser.add_argument("--out", metavar="FILE", help="A .csv or .xlsx file. By default, CSV is printed.")
        _add_options(parser, command, own_options(command, dict(pairwise(words)).get("--analysis")))
        _add_options(parser, "reading", READING)
        _add_outputs(parser)
    elif command == "run":
        parser.add_argument("file", metavar="PROJECT.bothways")
        parser.add_argument(
            "--data",
            metavar="FILE",
            action="append",
            help="Use this file in place of the project's own data.",
        )
        parser.add_argument("--dataset", metavar="NAME", help="With --data, the data set to replace.")
        _add_options(parser, "other data", [MATCH])
        _add_outputs(parser)
    elif command == "check":
        parser.add_argument("--report", metavar="FILE.pdf", help="By default, it is named after the time.")
        parser.add_argument("--json", action="store_true", help="Print every value as JSON.")


def parse(words: list[str]) -> argparse.Namespace:
    """Only the subcommand in use gets its flags, as adding them all would slow every start."""
    top = _Parser(
        prog="bothways",
        usage="bothways [FILE]\n       bothways COMMAND …",
        description="Fit straight lines when both x and y carry error.\nWith no command, open the window.",
        epilog="`bothways COMMAND --help` gives a command's options, with examples.",
    )
    top.add_argument("--version", action="version", version=f"bothways {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", prog="bothways", required=True)
    for name, (summary, takes, lines) in subcommands().items():
        examples = "".join(f"\n  bothways {name} {line}" for line in lines)
        usage = f"%(prog)s{takes} [options]"
        commands.add_parser(name, help=summary, description=f"{summary}\n\nexamples:{examples}", usage=usage)
    command = words[0] if words else ""
    chosen = commands.choices.get(command, top)
    _add_flags(chosen, command, words)
    arguments, unknown = top.parse_known_args(words)
    if unknown:
        hint = did_you_mean(unknown[0], re.findall(r"--[\w-]+", chosen.format_help()))
        raise BothwaysError(f"The command does not take “{unknown[0]}”.{hint} See `{chosen.prog} --help`.")
    return arguments


def given(arguments: argparse.Namespace, options: Iterable[Option[Any]]) -> dict[str, Any]:
    """The values of the flags that were used. A repeated flag, or a list in one flag, gives many."""
    values = {}
    for option in options:
        if (value := getattr(arguments, option.key)) is not None:
            values[option.key] = (
                [item for each in value for item in option.parse(each)] if option.many else value
            )
    return values
