"""The functions of `bothways`. Each takes the command line's options as keywords."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from inspect import cleandoc
from pathlib import Path
from typing import Any

import numpy as np

from bothways.analyses.batch import EVERY_DATASET
from bothways.analyses.registry import KINDS
from bothways.analyses.simulate.analysis import SimulationResult
from bothways.analyses.simulate.truth import TRUTH_OPTIONS
from bothways.api.answer import Answer
from bothways.api.inputs import gather, is_many, is_whole_table, parse_loading
from bothways.data.dataset import Dataset
from bothways.data.editing import delete_rows
from bothways.data.formula import passes_filter
from bothways.data.pairing.derived import derivation
from bothways.errors import BothwaysError
from bothways.options import SEED, Option, Settings, spelled
from bothways.points import generator
from bothways.points.data_options import FILTER
from bothways.points.declared_errors import X, Y
from bothways.project.file import open_project
from bothways.project.project import Analysis, Job
from bothways.project.replacing import MATCH, with_other_files
from bothways.project.sources import SOURCE_OPTIONS, load_datasets, ready_for_analysis

Values = Iterable[Any]
_SOURCE_KEYS = {option.key for option in SOURCE_OPTIONS}


def analyse(kind: str, x: Any = None, y: Any = None, *, data: Any = None, **options: Any) -> Answer:
    """Run any registered analysis."""
    if data is None and y is None and is_whole_table(x):
        data, x = x, None
    reading = Settings.parse(SOURCE_OPTIONS, {key: options.pop(key) for key in _SOURCE_KEYS & options.keys()})
    options |= {"x": x, "y": y}
    if data is None and not all(map(is_many, (x, y))):
        raise BothwaysError("Give both x and y as lists of numbers, or a file or table that holds them.")
    datasets = gather(data, options, reading)
    settings = parse_loading(KINDS[kind].options, options)
    datasets = ready_for_analysis(datasets, reading, settings[EVERY_DATASET])
    settings = _as_paired(kind, datasets, settings)
    result = Job(kind, tuple(datasets), settings).run()
    result.require_answer()
    return Answer(Analysis(KINDS[kind].title, kind, 0, settings), datasets, result)


def _as_paired(kind: str, datasets: Sequence[Dataset], settings: Settings) -> Settings:
    """A pairing knows its X and Y, their replicates and its groups. They hold unless X or Y is named."""
    origin = derivation(datasets[0]) if len(datasets) == 1 else None
    if origin is None or X.column not in origin.suggested or X.column in settings or Y.column in settings:
        return settings
    return origin.suggested.only(KINDS[kind].options) | settings


def fit(
    x: Values | str | Path | None = None,
    y: Values | str | None = None,
    *,
    data: Any = None,
    method: str | Sequence[str] | None = None,
    x_sd: float | Values | None = None,
    y_sd: float | Values | None = None,
    x_cv: float | str | None = None,
    y_cv: float | str | None = None,
    group: str | Values | None = None,
    log_x: bool | None = None,
    log_y: bool | None = None,
    through_origin: bool | None = None,
    interval: str | None = None,
    level: float | str | None = None,
    **options: Any,
) -> Answer:
    """Fit straight lines: by `method`, or by the usual five.

    >>> fit([1, 2, 3, 4, 5], [20, 10, 40, 30, 50], method="geometric-mean").slope
    10.0

    `x` and `y` are lists, arrays or data-frame columns; or the names of columns in `data`, which is a path, a
    data frame or a mapping. `x_sd` and `y_sd` are one number each, or one for each point.
    """
    return analyse("fit", **_spread(locals()))


def agree(
    x: Values | str | Path | None = None,
    y: Values | str | None = None,
    *,
    data: Any = None,
    levels: float | Values | None = None,
    allowable_bias: float | Values | None = None,
    allowable_percent: float | Values | None = None,
    method: str | Sequence[str] | None = None,
    differences: str | None = None,
    group: str | Values | None = None,
    **options: Any,
) -> Answer:
    """Judge a new method of measurement, `y`, against `x`: at `levels`, against `allowable_bias` or
    `allowable_percent`. The result has `fits`, `levels` and `bland_altman`.
    """
    return analyse("agree", **_spread(locals()))


def calibrate(
    x: Values | str | Path | None = None,
    y: Values | str | None = None,
    *,
    data: Any = None,
    weights: str | None = None,
    predict_x: float | Values | None = None,
    readings: int | None = None,
    dilution: float | None = None,
    alpha: float | None = None,
    standard_addition: bool | None = None,
    **options: Any,
) -> Answer:
    """Calibrate readings, `y`, against the standards' amounts, `x`, and read `predict_x` from the line.

    The result has `standards`, `lack_of_fit`, `detection` and `unknowns`.
    """
    return analyse("calibrate", **_spread(locals()))


def _spread(arguments: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = arguments["options"]
    return {key: value for key, value in arguments.items() if key != "options"} | options


def loop(x: Any = None, y: Any = None, *, data: Any = None, **options: Any) -> Answer:
    """Repeat a fit `over` one or two options, inner first: `{"yfe": [0, 0.5, 1]}` or `"yfe=0:1:11"`."""
    if isinstance(options.get("over"), dict):
        options["over"] = [
            f"{key}={','.join(map(str, values)) if is_many(values) else values}"
            for key, values in options["over"].items()
        ]
    return analyse("loop", x, y, data=data, **options)


def optimise(x: Any = None, y: Any = None, *, data: Any = None, **options: Any) -> Answer:
    """Find a line by iteration. The result has `converged`, `trace` and `closed_form`."""
    return analyse("optimise", x, y, data=data, **options)


def simulate(x: Any = None, y: Any = None, *, data: Any = None, **options: Any) -> Answer:
    """Find which method suits data like these; or, with no data, like the generator's."""
    if x is None and data is None:
        keys = {option.key for option in (*generator.GENERATOR_OPTIONS, SEED)}
        data = generate(**{key: value for key, value in options.items() if key in keys})
    answer = analyse("simulate", x, y, data=data, **options)
    if not isinstance(result := answer.result, SimulationResult):
        return answer
    unused: Sequence[Option[Any]]
    if result.from_generator:
        unused, why = TRUTH_OPTIONS, "a truth taken from data. Set truth to data, or change the generator."
    else:
        unused, why = generator.GENERATOR_OPTIONS, "generated data. Here the truth is taken from the data."
    if given := [option for option in unused if option in result.settings]:
        raise BothwaysError(f"{given[0].key} is for {why}")
    return answer


def generate(**options: Any) -> Dataset:
    """Noisy data about a known line, with the columns n, x, y, xn and yn."""
    return generator.generate(Settings.parse((*generator.GENERATOR_OPTIONS, SEED), options))


def read(path: str | Path, **options: Any) -> Dataset:
    """A file's first data set, or the one that `dataset` names. `result["mass"]` is a column's numbers.

    With `filter`, it holds just the rows that pass.
    """
    settings = Settings.parse((*SOURCE_OPTIONS, FILTER), options)
    dataset = ready_for_analysis(load_datasets(path, settings), settings, every=False)[0]
    if condition := settings[FILTER]:
        dataset = delete_rows(dataset, np.flatnonzero(~passes_filter(dataset, condition)))
    return dataset


def run(
    path: str | Path,
    data: str | Path | Sequence[str | Path] = (),
    *,
    dataset: str | None = None,
    match: str | Sequence[str] = (),
) -> list[Answer]:
    """Every analysis of a saved project; with `data`, on other files in place of its own."""
    project, answers = open_project(path), []
    if paths := [str(each) for each in ([data] if isinstance(data, str | Path) else data)]:
        project = with_other_files(project, paths, MATCH.parse(match), dataset)
    for analysis in project.analyses.values():
        job = project.job(analysis)
        answers.append(Answer(analysis, job.datasets, job.run()))
    return answers


@cache
def function_for(name: str) -> Callable[..., Any]:
    """With every keyword of an analysis in its help. One that has no function of its own gets a plain one."""
    own = globals().get(name)
    function: Callable[..., Any] = own or partial(analyse, name)
    if kind := KINDS.get(name):
        lines = (
            f"    {o.key}: {o.help}{f' One of: {spelled(tuple(o.choices))}.' if o.choices else ''}"
            for o in (*kind.options, *SOURCE_OPTIONS)
        )
        about = cleandoc((own and own.__doc__) or kind.summary)
        function.__doc__ = "\n".join([about, "", "Keywords:", *lines])
    return function
