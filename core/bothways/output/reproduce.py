"""The command, or the Python, that gives an analysis again."""

import shlex
from pathlib import Path
from typing import Any

from bothways.analyses.batch import EVERY_DATASET
from bothways.analyses.registry import KINDS
from bothways.data.dataset import Dataset, number_text
from bothways.data.preparation import preparation_of
from bothways.data.readers import DATASET
from bothways.errors import BothwaysError
from bothways.options import Kind, Settings
from bothways.project.project import Analysis
from bothways.project.sources import SOURCE_OPTIONS


class NeedsSavedProject(BothwaysError):
    """The data exist nowhere but in the project."""


def _data(analysis: Analysis, dataset: Dataset, saved_as: Path | None) -> tuple[str, Settings]:
    """The file to read, and how."""
    source, every = dataset.source, analysis.settings[EVERY_DATASET]
    if source and not source.edited and not every:
        return source.path, source.reading.setting(DATASET, source.table or None) | preparation_of(dataset)
    if saved_as is None:
        raise NeedsSavedProject(
            "These data exist only in the project. Save it, so that the text can refer to it."
        )
    return str(saved_as), Settings().setting(DATASET, None if every else dataset.name)


def as_command(analysis: Analysis, dataset: Dataset, saved_as: Path | None) -> str:
    """`saved_as` is a project file that holds the data set as it now is."""
    path, reading = _data(analysis, dataset, saved_as)
    settings, words = reading | analysis.settings, ["bothways", analysis.kind, path]
    for option in (*SOURCE_OPTIONS, *KINDS[analysis.kind].options):
        if option not in settings:
            continue
        value: Any = settings[option]
        if option.kind is Kind.SWITCH:
            words += [option.flag] * value
            continue
        texts = [
            number_text(each) if isinstance(each, float) else str(each)
            for each in (value if option.many else [value])
        ]
        for text in [",".join(texts)] if option.is_numeric and texts else texts:
            words += [f"{option.flag}={text}"] if text.startswith("-") else [option.flag, text]
    return shlex.join(words)


def as_python(analysis: Analysis, dataset: Dataset, saved_as: Path | None) -> str:
    def keywords(settings: Settings) -> list[str]:
        return [
            f"{key}={list(value) if isinstance(value, tuple) else value!r}"
            for key, value in settings.given.items()
        ]

    if dataset.generator is not None and not analysis.settings[EVERY_DATASET]:
        data, reading = (
            f"bothways.generate({', '.join(keywords(dataset.generator))})",
            preparation_of(dataset),
        )
    else:
        path, reading = _data(analysis, dataset, saved_as)
        data = repr(path)
    arguments = "".join(f"    {each},\n" for each in (f"data={data}", *keywords(reading | analysis.settings)))
    return f"import bothways\n\nresult = bothways.{analysis.kind}(\n{arguments})\nprint(result)\n"
