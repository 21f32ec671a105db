"""Carrying out a subcommand."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from bothways.analyses.registry import FIRST, KINDS
from bothways.analyses.result import Result
from bothways.api import functions
from bothways.api.answer import Answer
from bothways.cli import deriving
from bothways.cli.flags import given, parse
from bothways.cli.streams import printing
from bothways.errors import BothwaysError
from bothways.files import check_writable, same_file
from bothways.options import SEED
from bothways.output.formats import FIGURE_FORMATS, ending
from bothways.output.tables.files import TABLE_FORMATS, dataset_table, save_table
from bothways.output.tables.spreadsheet import write_delimited
from bothways.output.text import printable
from bothways.points.generator import GENERATOR_OPTIONS
from bothways.project.appearance import DISPLAY_OPTIONS, STYLE_OPTIONS
from bothways.project.file import SUFFIX, is_project, open_project, save_project
from bothways.project.project import Analysis, Project
from bothways.project.replacing import MATCH, with_other_files
from bothways.project.sources import SOURCE_OPTIONS
from bothways.project.style_file import STYLE
from bothways.project.unasked import worth_reporting

BAD_INPUT = 2


def main(words: list[str]) -> int:
    others = {"generate": _generate, "run": _run, "check": _check}
    others |= dict.fromkeys(deriving.DERIVING_COMMANDS, _derive)
    try:
        with printing():
            arguments = parse(words)
            return others.get(arguments.command, _analyse)(arguments)
    except BothwaysError as error:
        print(f"bothways: {printable(str(error))}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("bothways: There is not enough free memory for this.", file=sys.stderr)
        return 1
    except BrokenPipeError:
        return 1
    except KeyboardInterrupt:
        return 130


def _check(arguments: argparse.Namespace) -> int:
    from bothways.installation.checking import check, report_name

    path = arguments.report or f"{report_name()}.pdf"
    found = check(path)
    print(_json(found.as_json()) if arguments.json else f"{found.verdict}\nThe record is {printable(path)}.")
    return 0 if found.passed else 1


def _generate(arguments: argparse.Namespace) -> int:
    dataset = functions.generate(**given(arguments, (*GENERATOR_OPTIONS, SEED)))
    if arguments.out is None:
        write_delimited(dataset_table(dataset), sys.stdout.buffer)
        return 0
    if is_project(arguments.out):
        project = Project().adding_dataset(dataset).adding_analysis(Analysis(FIRST.title, FIRST.id, 1))
        save_project(project, arguments.out)
    else:
        save_table(dataset_table(dataset), arguments.out)
    spreads = "".join(
        f"; SD of {name} {dataset[name].std(ddof=1):.6g}" for name in ("xn", "yn") if len(dataset) > 1
    )
    print(f"{arguments.out}: {len(dataset):,} rows{spreads}")
    return 0


def _analyse(arguments: argparse.Namespace) -> int:
    _check_outputs(arguments)
    options = given(arguments, (*KINDS[arguments.command].options, *SOURCE_OPTIONS))
    answer = _with_looks(functions.function_for(arguments.command)(data=arguments.file, **options), arguments)
    printed = _json(answer.result.as_json()) if arguments.json else repr(answer)
    _export(answer, arguments)
    if arguments.report:
        answer.report(arguments.report)
    if arguments.save:
        answer.save(arguments.save)
    print(printed)
    return 0


def _derive(arguments: argparse.Namespace) -> int:
    _check_outputs(arguments)
    own = deriving.own_options(arguments.command, getattr(arguments, "analysis", None))
    dataset, answer = deriving.make(arguments, given(arguments, (*own, *deriving.READING)))
    if answer is not None:
        answer = _with_looks(answer, arguments)
        _export(answer, arguments)
        if arguments.report:
            answer.report(arguments.report)
    deriving.tell(arguments, dataset)
    return 0


def _run(arguments: argparse.Namespace) -> int:
    """An analysis that fails is reported, and does not stop the others."""
    _check_outputs(arguments)
    project = _project_to_run(arguments)
    entries: list[tuple[Analysis, Result | str]] = []
    printed: list[Any] = []
    for number, analysis in enumerate(project.analyses.values(), 1):
        job, about = project.job(analysis), {"name": analysis.name, "kind": analysis.kind}
        try:
            answer = _with_looks(Answer(analysis, job.datasets, job.run(), project), arguments)
            answer.result.require_answer()
        except BothwaysError as error:
            print(f"bothways: {printable(f'{analysis.name}: {error}')}", file=sys.stderr)
            entries.append((analysis, str(error)))
            printed.append(
                about | {"error": str(error)} if arguments.json else f"{printable(analysis.name)}\nNo result."
            )
            continue
        entries.append((answer.analysis, answer.result))
        printed.append(
            about | answer.result.as_json() if arguments.json else f"{printable(analysis.name)}\n{answer!r}"
        )
        _export(answer, arguments, f"-{number}" if len(project.analyses) > 1 else "")
    if arguments.report:
        from bothways.output.report.document import save_report

        by_key = dict(zip(project.analyses, entries, strict=True))
        wanted = [by_key[key] for key in worth_reporting(project)]
        save_report(Path(arguments.file).stem, wanted, arguments.report, project=project)
    if arguments.save:
        results = zip(project.analyses.values(), (result for _, result in entries), strict=True)
        found = {project.job(each): result for each, result in results if isinstance(result, Result)}
        save_project(project.recording(found), arguments.save)
    if arguments.json:
        print(_json({"analyses": printed}))
    else:
        print("\n\n".join(printed) or "The project has no analyses.")
    return BAD_INPUT if any(isinstance(result, str) for _, result in entries) else 0


def _project_to_run(arguments: argparse.Namespace) -> Project:
    project = open_project(arguments.file)
    if arguments.data:
        matches = given(arguments, [MATCH]).get(MATCH.key, ())
        return with_other_files(project, arguments.data, matches, arguments.dataset)
    if arguments.dataset or arguments.match:
        raise BothwaysError("--dataset and --match go with --data.")
    return project


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Before the work, so that a slip costs no time and leaves no files."""
    if arguments.page and not (arguments.plot or arguments.table):
        raise BothwaysError("--page picks what --plot or --table saves. Give one of those too.")
    endings = {
        "out": ("table", list(TABLE_FORMATS)),
        "plot": ("figure", list(FIGURE_FORMATS)),
        "table": ("table", list(TABLE_FORMATS)),
        "report": ("report", [".pdf"]),
        "save": ("project", [SUFFIX]),
    }
    found = vars(arguments)
    inputs = [
        *map(found.get, ("file", "criteria", "style")),
        *found.get("files", ()),
        *(found.get("data") or ()),
    ]
    taken = dict.fromkeys(filter(None, inputs), "the input")
    for flag, (what, allowed) in endings.items():
        if (path := found.get(flag)) is None:
            continue
        ending(path, what, allowed)
        check_writable(path)
        clash = next((role for other, role in taken.items() if same_file(path, other)), None)
        if clash and (flag, arguments.command) != ("save", "run"):
            raise BothwaysError(f"--{flag} would write over {path}, which is {clash}. Choose another name.")
        taken[path] = f"the {what}"


def _with_looks(answer: Answer, arguments: argparse.Namespace) -> Answer:
    return answer.styled(
        arguments.page or "plot", **given(arguments, (*DISPLAY_OPTIONS, *STYLE_OPTIONS, STYLE))
    )


def _export(answer: Answer, arguments: argparse.Namespace, tag: str = "") -> None:
    def named(path: str) -> Path:
        return Path(path).with_stem(Path(path).stem + tag)

    if arguments.plot:
        answer.plot(named(arguments.plot), arguments.page or "plot")
    if arguments.table:
        answer.table(named(arguments.table), arguments.page)


def _json(value: object) -> str:
    return json.dumps(value, indent=2, allow_nan=False)
