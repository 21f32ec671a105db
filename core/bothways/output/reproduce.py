"""The command, or the Python, that gives an analysis again."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from bothways.analyses.batch import EVERY_DATASET
from bothways.analyses.registry import KINDS
from bothways.data.dataset import Dataset
from bothways.data.origin import Source
from bothways.data.pairing.derived import derivation
from bothways.data.preparation import preparation_of
from bothways.data.readers import DATASET
from bothways.errors import BothwaysError
from bothways.options import SEED, Kind, Option, Settings, spelled
from bothways.output.shells import command_line, fits_on_a_line
from bothways.points.generator import GENERATOR_OPTIONS
from bothways.project.appearance import SELECTED
from bothways.project.deriving import RECIPES
from bothways.project.file import SUFFIX
from bothways.project.project import Analysis
from bothways.project.sources import FOR_FILE, SOURCE_OPTIONS
from bothways.wording import number_text

MAX_EXCLUSIONS = 5000
"""More would not fit on a command line."""
MAX_CHECKED_BYTES = 20_000_000
"""A larger file takes too long to check for changes while the user waits."""


@dataclass(frozen=True)
class _Input:
    """How a command, or Python, gets a data set."""

    path: str
    python: str
    reading: Settings
    commands: tuple[list[str], ...] = ()
    """The words of those that make the file."""


def as_command(analysis: Analysis, dataset: Dataset, saved_as: Path | None) -> str:
    """`saved_as` is a project file that holds the data set as it now is."""
    options = (*SOURCE_OPTIONS, *KINDS[analysis.kind].options, SELECTED)
    # Where the data take too long a line to spell out, they come from the project.
    for spell_out in (True, False):
        data = _input_of(analysis, dataset, saved_as, spell_out)
        flags = _flags(options, data.reading | analysis.settings | analysis.display.only([SELECTED]))
        commands = (*data.commands, [analysis.kind, data.path, *flags])
        lines = [command_line(["bothways", *words]) for words in commands]
        if all(map(fits_on_a_line, lines)):
            return "\n".join(lines)
    raise BothwaysError("These settings are too long for a command. Give the project to `bothways run`.")


def as_python(analysis: Analysis, dataset: Dataset, saved_as: Path | None) -> str:
    data = _input_of(analysis, dataset, saved_as)
    call = _call(analysis.kind, [f"data={data.python}", *_keywords(data.reading | analysis.settings)])
    styled = "".join(f".styled({each})" for each in _keywords(analysis.display.only([SELECTED])))
    return f"import bothways\n\nresult = {call}{styled}\nprint(result)\n"


def _call(function: str, arguments: Iterable[str]) -> str:
    lines = (f"    {each},".replace("\n", "\n    ") for each in arguments)
    return "\n".join([f"bothways.{function}(", *lines, ")"])


def _input_of(analysis: Analysis, dataset: Dataset, saved_as: Path | None, spell_out: bool = True) -> _Input:
    every = analysis.settings[EVERY_DATASET]
    if spell_out and not every and (found := _spelled_out(dataset)):
        return found
    if saved_as is None:
        what = "its data sets" if every else "these data as they now are"
        raise BothwaysError(f"Save the project first, so that the text can take {what} from it.")
    return _Input(
        str(saved_as), repr(str(saved_as)), Settings().setting(DATASET, None if every else dataset.name)
    )


def _spelled_out(dataset: Dataset) -> _Input | None:
    """From its files or its generator, if they still give it."""
    if dataset.excluded is not None and np.count_nonzero(dataset.excluded) > MAX_EXCLUSIONS:
        return None
    preparation = preparation_of(dataset)
    if (generator := dataset.generator) is not None:
        python = f"bothways.generate({', '.join(_keywords(generator))})"
        return _made_by(
            ["generate", *_flags((*GENERATOR_OPTIONS, SEED), generator), "--out"], python, preparation
        )
    if (source := dataset.source) and _still_holds_the_data(source):
        return _Input(
            source.path,
            repr(source.path),
            source.reading.setting(DATASET, source.table or None) | preparation,
        )
    if (origin := derivation(dataset)) is None or origin.detachment:
        return None
    inputs = [found for each in origin.sources if (found := _spelled_out(each))]
    restored = origin.inherited and (
        dataset.excluded is None or not dataset.excluded[list(origin.inherited)].all()
    )
    if len(inputs) < len(origin.sources) or restored:
        return None
    own = [entry for number, each in enumerate(inputs, 1) for entry in _for_file(number, each.reading)]
    recipe, settings = RECIPES[origin.recipe], origin.settings.setting(FOR_FILE, own or None)
    flags = _flags((*recipe.options(settings.given), FOR_FILE), settings)
    python = _call(recipe.command, [*(each.python for each in inputs), *_keywords(settings)])
    made = _made_by([recipe.command, *(each.path for each in inputs), *flags, "--save"], python, preparation)
    return replace(made, commands=(*(line for each in inputs for line in each.commands), *made.commands))


def _made_by(words: list[str], python: str, preparation: Settings) -> _Input:
    # Named after its settings, so that it cannot replace a project of the user's.
    name = "generated" if words[0] == "generate" else "derived"
    path = f"{name}-{hashlib.sha256(repr(words).encode()).hexdigest()[:8]}{SUFFIX}"
    return _Input(path, python, preparation, ([*words, path],))


def _for_file(number: int, reading: Settings) -> list[str]:
    entries = []
    for option in (option for option in SOURCE_OPTIONS if option in reading):
        values: Any = reading[option] if option.many and not option.is_numeric else [reading[option]]
        entries += [f"{number}: {option.key} = {spelled(value)}" for value in values]
    return entries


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
