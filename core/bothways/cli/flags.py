"""The command line's grammar, made from the declared options."""

import argparse
import re
from collections.abc import Iterable
from typing import Any, NoReturn

from bothways.analyses.registry import KINDS
from bothways.analyses.result import AnalysisKind
from bothways.errors import BothwaysError, did_you_mean
from bothways.inference.intervals import INTERVAL_OPTIONS
from bothways.methods.registry import METHOD, METHOD_OPTIONS
from bothways.options import SEED, Kind, Option
from bothways.points.declared_errors import ERROR_OPTIONS
from bothways.points.generator import GENERATOR_OPTIONS
from bothways.points.observations import DATA_OPTIONS, GROUP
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
_EXAMPLES = {
    "fit": [
        "data.csv",
        "data.csv --x old --y new --method deming --x-sd 1 --y-sd 2 --plot figure.pdf",
        "data.csv --log-x --log-y --group site --method geometric-mean --json",
    ],
    "agree": ["data.csv --levels 15,100 --allowable-percent 5 --report report.pdf"],
    "loop": ["data.csv --over yfe=0,0.25,0.5,0.75,1 --plot figure.pdf"],
    "optimise": ["data.csv --method orthogonal --plot search.pdf"],
    "simulate": ["data.csv --x-sd 1 --y-sd 2", "--x-noise 10 --y-noise 5 --replicates 2000"],
    "generate": ["--x-noise 10 --y-noise 5 --seed 2 --out noisy.csv"],
    "run": ["study.bothways --report study.pdf"],
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **settings)
        # So that values such as -1e-3 and -5,0,5 are not taken for flags.
        self._negative_number_matcher = re.compile(r"^-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise BothwaysError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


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
            if option.many:
                said += (
                    " Repeat it for more."
                    if option.kind in (Kind.COLUMN, Kind.TEXT)
                    else " Give more with commas."
                )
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
        "--page",
        help="The page to save, such as summary, diagnostics, differences or points.",
    )
    group.add_argument("--report", metavar="FILE.pdf", help="Save a typeset report.")
    group.add_argument("--save", metavar="PROJECT.bothways", help="Save a project that the window opens.")
    _add_options(parser, "figure", (*DISPLAY_OPTIONS, *STYLE_OPTIONS))


def _add_analysis(parser: argparse.ArgumentParser, kind: AnalysisKind) -> None:
    """What is particular to this analysis comes first."""
    nargs = "?" if kind.id == "simulate" else None
    parser.add_argument("file", metavar="FILE", nargs=nargs, help="A data file, or a project.")
    sections = {
        "columns": [option for option in (*DATA_OPTIONS, GROUP) if option not in ERROR_OPTIONS],
        "methods": (METHOD, *METHOD_OPTIONS),
        **{title.lower(): options for title, options in kind.sections.items()},
        "errors": ERROR_OPTIONS,
        "intervals": INTERVAL_OPTIONS,
        "more": kind.options,
    }
    waiting = set(kind.options)
    for title, options in sections.items():
        _add_options(parser, title, [option for option in options if option in waiting])
        waiting -= set(options)
    _add_options(parser, "reading", SOURCE_OPTIONS)
    _add_outputs(parser)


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
    summaries = {kind.id: kind.summary for kind in KINDS.values()}
    summaries |= {
        "generate": "Make noisy data about a known line.",
        "run": "Run every analysis of a saved project.",
    }
    inputs = {"simulate": " [FILE]", "generate": "", "run": " PROJECT.bothways"}
    for name, summary in summaries.items():
        examples = "".join(f"\n  bothways {name} {example}" for example in _EXAMPLES[name])
        usage = f"%(prog)s{inputs.get(name, ' FILE')} [options]"
        commands.add_parser(name, help=summary, description=f"{summary}\n\nexamples:{examples}", usage=usage)
    command = words[0] if words else ""
    chosen = commands.choices.get(command, top)
    if command in KINDS:
        _add_analysis(chosen, KINDS[command])
    elif command == "generate":
        chosen.add_argument(
            "--out", metavar="FILE", help="A .csv, .xlsx or .bothways file. By default, CSV is printed."
        )
        _add_options(chosen, "generator", (*GENERATOR_OPTIONS, SEED))
    elif command == "run":
        chosen.add_argument("file", metavar="PROJECT.bothways")
        _add_outputs(chosen)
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
