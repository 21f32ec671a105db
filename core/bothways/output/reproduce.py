"""The command, or the Python, that gives an analysis again."""

import hashlib
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from bothways.analyses.batch import EVERY_DATASET
from bothways.analyses.registry import KINDS
from bothways.data.dataset import Dataset, Source, number_text
from bothways.data.preparation import preparation_of
from bothways.data.readers import DATASET
from bothways.errors import BothwaysError
from bothways.options import SEED, Kind, Option, Settings
from bothways.points.generator import GENERATOR_OPTIONS
from bothways.project.appearance import SELECTED
from bothways.project.file import SUFFIX
from bothways.project.project import Analysis
from bothways.project.sources import SOURCE_OPTIONS

MAX_EXCLUSIONS = 5000
"""More would not fit on a command line."""
MAX_CHECKED_BYTES = 20_000_000
"""A larger file takes too long to check for changes while the user waits."""


def as_command(analysis: Analysis, dataset: Dataset, saved_as: Path | None) -> str:
    """`saved_as` is a project file that holds the data set as it now is."""
    before = ""
    if (generator := _generator(analysis, dataset)) is not None:
        flags = _flags((*GENERATOR_OPTIONS, SEED), generator)
        # Named after its settings, so that it cannot replace a project of the user's.
        path = f"generated-{hashlib.sha256(repr(flags).encode()).hexdigest()[:8]}{SUFFIX}"
        before = shlex.join(["bothways", "generate", *flags, "--out", path]) + "\n"
        reading = preparation_of(dataset)
    else:
        path, reading = _file(analysis, dataset, saved_as)
    options = (*SOURCE_OPTIONS, *KINDS[analysis.kind].options, SELECTED)
    flags = _flags(options, reading | analysis.settings | analysis.display.only([SELECTED]))
    return before + shlex.join(["bothways", analysis.kind, path, *flags])


def as_python(analysis: Analysis, dataset: Dataset, saved_as: Path | None) -> str:
    if (generator := _generator(analysis, dataset)) is not None:
        data, reading = f"bothways.generate({', '.join(_keywords(generator))})", preparation_of(dataset)
    else:
        path, reading = _file(analysis, dataset, saved_as)
        data = repr(path)
    arguments = "".join(
        f"    {each},\n" for each in (f"data={data}", *_keywords(reading | analysis.settings))
    )
    styled = "".join(f".styled({each})" for each in _keywords(analysis.display.only([SELECTED])))
    return f"import bothways\n\nresult = bothways.{analysis.kind}(\n{arguments}){styled}\nprint(result)\n"


def _can_be_spelled_out(analysis: Analysis, dataset: Dataset) -> bool:
    few = dataset.excluded is None or np.count_nonzero(dataset.excluded) <= MAX_EXCLUSIONS
    return bool(few and not analysis.settings[EVERY_DATASET])


def _generator(analysis: Analysis, dataset: Dataset) -> Settings | None:
    return dataset.generator if _can_be_spelled_out(analysis, dataset) else None


def _file(analysis: Analysis, dataset: Dataset, saved_as: Path | None) -> tuple[str, Settings]:
    """The file to read, and how."""
    source = dataset.source
    if source and _can_be_spelled_out(analysis, dataset) and _still_holds_the_data(source):
        return source.path, source.reading.setting(DATASET, source.table or None) | preparation_of(dataset)
    if saved_as is None:
        what = "its data sets" if analysis.settings[EVERY_DATASET] else "these data as they now are"
        raise BothwaysError(f"Save the project first, so that the text can take {what} from it.")
    return str(saved_as), Settings().setting(
        DATASET, None if analysis.settings[EVERY_DATASET] else dataset.name
    )


def _still_holds_the_data(source: Source) -> bool:
    path = Path(source.path)
    try:
        return (
            not source.edited
            and path.is_file()
            and (
                path.stat().st_size > MAX_CHECKED_BYTES
                or hashlib.sha256(path.read_bytes()).hexdigest() == source.sha256
            )
        )
    except OSError:
        return False


def _flags(options: Iterable[Option[Any]], settings: Settings) -> list[str]:
    words: list[str] = []
    for option in (option for option in options if option in settings):
        value = settings[option]
        if option.kind is Kind.SWITCH:
            if value != option.default:
                words.append(option.flag if value else f"--no-{option.flag[2:]}")
            continue
        texts = [
            number_text(v) if isinstance(v, float) else str(v) for v in (value if option.many else [value])
        ]
        for text in [",".join(texts)] if option.is_numeric and texts else texts:
            words += [f"{option.flag}={text}"] if text.startswith("-") else [option.flag, text]
    return words


def _keywords(settings: Settings) -> list[str]:
    return [f"{key}={list(v) if isinstance(v, tuple) else v!r}" for key, v in settings.given.items()]
