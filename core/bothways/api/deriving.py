"""The functions of `bothways` that make a data set from others."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bothways.analyses.registry import KINDS
from bothways.api.answer import Answer
from bothways.api.inputs import gather, parse_loading
from bothways.data.dataset import Dataset
from bothways.data.pairing.options import PAIRING_OPTIONS
from bothways.errors import BothwaysError
from bothways.methods.registry import METHOD
from bothways.options import Kind, Settings
from bothways.project.deriving import RECIPES, derive, recipe_for
from bothways.project.sources import FOR_FILE, SOURCE_OPTIONS, ready_for_analysis


def pair(data: Any, other: Any = None, **options: Any) -> Dataset:
    """Pair the rows of a long table `by` its keys; or those of two tables, `by` keys, as means over `every`
    interval, or with the nearest reading `within` a tolerance. Each is a path, a data frame or a data set.
    """
    return derived("pair", [data] if other is None else [data, other], options)


def stack(*data: Any, **options: Any) -> Dataset:
    """Tables with the same columns, one below another. The column Source says where each row came from."""
    return derived("stack", data, options)


def transpose(data: Any, **options: Any) -> Dataset:
    """A table's rows as columns. Its first column gives the headings."""
    return derived("transpose", [data], options)


def apply(line: Any, data: Any, **options: Any) -> Dataset:
    """`data`, with its `column` converted by a line. `line` is a result, or a table to fit with `options`."""
    if isinstance(line, Answer):
        fitted = {**line.analysis.settings.given, "analysis": line.analysis.kind}
        if METHOD in KINDS[line.analysis.kind].options:
            fitted[METHOD.key] = list(dict.fromkeys(fit.method for fit in line.fits))
        line, options = line.result.observations.dataset, fitted | options
    return derived("apply", [line, data], options)


def derived(command: str, data: Sequence[Any], options: Mapping[str, Any]) -> Dataset:
    options = {key: value for key, value in options.items() if value is not None}
    out: str | Path | None = options.pop("out", None)
    own = _for_each_file(FOR_FILE.parse(options.pop(FOR_FILE.key, None)), len(data))
    shared = {option.key: options.pop(option.key) for option in SOURCE_OPTIONS if option.key in options}
    sources = []
    for table, given in zip(data, own, strict=True):
        reading = Settings.parse(SOURCE_OPTIONS, shared | given)
        sources += ready_for_analysis(gather(table, {}, reading), reading, every=command == "stack")
    recipe = recipe_for(command, sources, options)
    allowed = RECIPES[recipe].options(options)
    for option in PAIRING_OPTIONS if command == "pair" else ():
        if option.key in options and option not in allowed:
            raise BothwaysError(f"{option.flag} has no use in pairing {_WAYS[recipe]}.")
    dataset = derive(recipe, sources, parse_loading(allowed, options))
    if out is not None:
        from bothways.output.tables.files import dataset_table, save_table

        save_table(dataset_table(dataset), os.fspath(out))
    return dataset


_WAYS = {"long": "one long table", "key": "two data sets by a key", "time": "by time"}


def _for_each_file(entries: Sequence[str], count: int) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = [{} for _ in range(count)]
    by_key = {option.key: option for option in SOURCE_OPTIONS}
    for entry in entries:
        number, _, setting = entry.partition(":")
        key, equals, text = (each.strip(" ") for each in setting.partition("="))
        option = by_key.get(key.replace("-", "_"))
        if not (equals and option and number.strip().isdecimal() and 1 <= int(number) <= count):
            raise BothwaysError(f"Write --for-file as in `{count}: exclude = 4,9`, not “{entry}”.")
        own = found[int(number) - 1]
        value: Any = option.parse(
            {"yes": True, "no": False}.get(text, text) if option.kind is Kind.SWITCH else text
        )
        own[option.key] = (*own.get(option.key, ()), *value) if option.many else value
    return found
