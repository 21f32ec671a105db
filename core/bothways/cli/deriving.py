"""The subcommands that make a data set from others."""

import argparse
import json
import sys
from typing import Any

from bothways.api.answer import Answer
from bothways.api.deriving import derived
from bothways.data.dataset import Dataset
from bothways.data.pairing.options import PAIRING_OPTIONS
from bothways.errors import BothwaysError
from bothways.options import Option
from bothways.output.pages.derivation import account_json
from bothways.output.tables.files import dataset_table
from bothways.output.tables.spreadsheet import write_delimited
from bothways.output.text import printable
from bothways.project.deriving import RECIPES, adding_derived, first_analysis
from bothways.project.file import save_project
from bothways.project.project import Job, Project
from bothways.project.sources import FOR_FILE, SOURCE_OPTIONS

DERIVING_COMMANDS = {
    "pair": (
        "Pair the rows of a long table, or those of two files by a key or by time.",
        " FILE [FILE]",
        [
            "results.csv --by Sample,Analyte --side Instrument --value Result --repeats last",
            "old-analyser.csv new-analyser.csv --by Sample --out paired.csv",
            "station.csv logger.csv --every 1h --complete 75% --out hourly.csv",
        ],
    ),
    "stack": (
        "Put files with the same columns one below another.",
        " FILE FILE…",
        ["old-analyser.csv new-analyser.csv --out both.csv"],
    ),
    "transpose": ("Turn a file's rows into columns.", " FILE", ["variables-in-rows.csv --out turned.csv"]),
    "apply": (
        "Fit a line to one file, and convert another file's readings with it.",
        " FILE OTHER",
        ["hourly.csv logger.csv --method y-on-x --column Logger --find x --out converted.csv"],
    ),
}
READING = (*SOURCE_OPTIONS, FOR_FILE)


def own_options(command: str, analysis: str | None) -> tuple[Option[Any], ...]:
    """`apply` also takes the options of its analysis."""
    return PAIRING_OPTIONS if command == "pair" else RECIPES[command].options({"analysis": analysis})


def make(arguments: argparse.Namespace, options: dict[str, Any]) -> tuple[Dataset, Answer | None]:
    """The new data set, and its first analysis if anything of that is to be saved."""
    dataset = derived(arguments.command, arguments.files, options | {"out": arguments.out})
    if arguments.save:
        save_project(adding_derived(Project(), dataset), arguments.save)
    if not (arguments.plot or arguments.table or arguments.report):
        return dataset, None
    if (analysis := first_analysis(dataset, 0)) is None:
        raise BothwaysError(f"{arguments.command} draws nothing. Save its data with --out.")
    result = Job(analysis.kind, (dataset,), analysis.settings).run()
    return dataset, Answer(analysis, [dataset], result)


def tell(arguments: argparse.Namespace, dataset: Dataset) -> None:
    """With no file to write, the rows are printed, and the account goes to the standard error."""
    found = account_json(dataset)
    if arguments.json:
        print(json.dumps(found, indent=2, allow_nan=False))
        return
    saved = arguments.out or arguments.save or arguments.report or arguments.plot or arguments.table
    lines = [f"{arguments.out or dataset.name}: {len(dataset):,} rows", found["how"]]
    lines += [f"- {entry['text']}" for entry in found["account"]]
    print("\n".join(map(printable, lines)), file=sys.stdout if saved else sys.stderr)
    if not saved:
        write_delimited(dataset_table(dataset), sys.stdout.buffer)
