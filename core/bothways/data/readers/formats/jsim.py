"""The data sets of JSim projects (.proj) and exports (.jsml)."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import BinaryIO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np

from bothways.arrays import Floats
from bothways.data.dataset import Dataset
from bothways.data.origin import Source
from bothways.data.readers import limits
from bothways.data.readers.choosing import chosen
from bothways.data.readers.library_calls import damage_reported
from bothways.data.readers.options import DATASET
from bothways.data.readers.table.columns import ColumnBuilder
from bothways.data.readers.table.names import name_columns, unique
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress

_BLOCK = 1 << 18
_SPACE = re.compile(r"\s")


@dataclass
class _Curve:
    """A curve, or the grid that it lies on."""

    name: str
    description: str
    unit: str
    values: Floats


@dataclass
class _Group:
    grid: _Curve
    curves: list[_Curve] = field(default_factory=list)


class _SkippedError(BothwaysError):
    """Why a curve cannot be a column."""


def read(stream: BinaryIO, stem: str, settings: Settings, progress: Progress) -> list[Dataset]:
    with damage_reported():
        root = _parse(stream, lambda share: progress(share / 2))
    tables: list[Dataset] = []
    orphans: list[str] = []
    for element in list(root.iter("dataset")) or [root]:
        name = element.get("name", "").strip() or stem
        groups, remarks = _groups(element, name, lambda: progress(0.5))
        tables += [_table(name, group, len(groups) > 1, remarks) for group in groups]
        if not groups:
            orphans += remarks
    if not tables:
        raise BothwaysError(" ".join(["It holds no curves of one dimension.", *orphans[:5]]))
    by_name = dict(zip(unique([table.name for table in tables]), tables, strict=True))
    names = chosen(list(by_name), settings[DATASET])
    datasets = [replace(by_name[name], name=name).with_origin(Source("", "", name)) for name in names]
    if not settings[DATASET]:
        datasets[0] = replace(datasets[0], remarks=(*datasets[0].remarks, *orphans))
    return datasets


def _parse(stream: BinaryIO, progress: Progress) -> Element:
    def refuse(*_: object) -> None:
        raise BothwaysError("It declares XML entities, which JSim files never do.")

    def start_root(tag: str, attributes: dict[str, str]) -> None:
        if tag not in ("JSim", "JSMLDataSet"):
            raise BothwaysError(
                "It is XML or a web page, not a JSim file or a VOTable. Save the table as CSV or xlsx."
            )
        parser.StartElementHandler = builder.start
        builder.start(tag, attributes)

    size = limits.checked_size(stream)
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = refuse
    parser.StartElementHandler, parser.EndElementHandler = start_root, builder.end
    parser.CharacterDataHandler = builder.data
    while block := stream.read(_BLOCK):
        parser.Parse(block)
        progress(stream.tell() / size)
    parser.Parse(b"", True)
    return builder.close()


def _groups(dataset: Element, name: str, report: Callable[[], None]) -> tuple[list[_Group], list[str]]:
    """The curves of a data set, gathered by equal grids, and remarks on those that were skipped."""
    tagged: dict[str | None, Element] = {}
    for grid in dataset.iter("grid"):
        tagged.setdefault(grid.get("tag"), grid)
    tagged.pop(None, None)
    groups: list[_Group] = []
    remarks = []
    for element in dataset:
        if element.tag not in ("ndata", "sampled_data"):
            continue
        try:
            if element.tag == "ndata":
                grid_curve, curve = _ascii(element, tagged, report)
            else:
                grid_curve, curve = _legacy(element, report)
        except _SkippedError as error:
            label = element.get("desc") or element.get("name", "")
            remarks.append(f"Curve “{label}” of “{name}” was skipped: {error}.")
            continue
        group = next((group for group in groups if _same(group.grid, grid_curve)), None)
        if group is None:
            group = _Group(grid_curve)
            groups.append(group)
        group.curves.append(curve)
    return groups, remarks


def _same(one: _Curve, other: _Curve) -> bool:
    """Whether grids are equal, allowing for one being listed and the other computed."""
    if len(one.values) != len(other.values) or (one.unit and other.unit and one.unit != other.unit):
        return False
    with np.errstate(all="ignore"):
        return bool(np.allclose(one.values, other.values, rtol=1e-14, atol=0, equal_nan=True))


def _ascii(
    element: Element, tagged: dict[str | None, Element], report: Callable[[], None]
) -> tuple[_Curve, _Curve]:
    grids = [tagged.get(grid.get("tag"), grid) for grid in element.findall("grid")]
    _check_dimensions(len(grids))
    samples = _numbers(element.findtext("samples", ""), report)
    if grids[0].find("samples") is None:
        count, low, high = (_numbers(grids[0].get(key, ""), report) for key in ("ct", "min", "max"))
        if not len(count) == len(low) == len(high) == 1:
            raise _SkippedError("its grid is incomplete")
        # The count is checked first, as it costs a file nothing to state a huge one.
        _check_lengths(count[0], len(samples))
        with np.errstate(all="ignore"):
            points = np.linspace(low[0], high[0], len(samples))
    else:
        points = _numbers(grids[0].findtext("samples", ""), report)
        _check_lengths(len(points), len(samples))
    return _curve(grids[0], points), _curve(element, samples)


def _legacy(element: Element, report: Callable[[], None]) -> tuple[_Curve, _Curve]:
    rows = [datum.text or "" for datum in element.findall("datum")]
    widths = {len(row.split()) for row in rows}
    if len(widths) != 1:
        raise _SkippedError("its rows differ in length" if rows else "it has no samples")
    _check_dimensions(widths.pop() - 1)
    points, samples = _numbers(" ".join(rows), report).reshape(-1, 2).T
    return _Curve("", "", "", points), _curve(element, samples)


def _check_dimensions(count: int) -> None:
    if count != 1:
        raise _SkippedError(f"it has {count} dimensions" if count > 1 else "it is a single number")


def _check_lengths(points: float, samples: int) -> None:
    if not samples or points != samples:
        raise _SkippedError(f"it has {samples} samples on a grid of {points:.0f}")


def _numbers(text: str, report: Callable[[], None]) -> Floats:
    parts, start = [np.empty(0)], 0
    while start < len(text):
        report()
        gap = _SPACE.search(text, start + _BLOCK)
        end = gap.end() if gap else len(text)
        try:
            parts.append(np.array(text[start:end].split(), np.float64))
        except ValueError:
            raise _SkippedError("it holds something other than numbers") from None
        start = end
    return np.concatenate(parts)


def _curve(element: Element, values: Floats) -> _Curve:
    name, description, unit = (element.get(key, "").strip() for key in ("name", "desc", "unit"))
    return _Curve(name, description, "" if unit == "dimensionless" else unit, values)


def _table(name: str, group: _Group, has_siblings: bool, remarks: list[str]) -> Dataset:
    curves = [group.grid, *group.curves]
    limits.check_shape(len(group.grid.values), len(curves))
    # The description is what the user typed, but only the name is sure to tell curves apart.
    uses = Counter(curve.description for curve in curves)
    titles = [
        curve.description
        if curve.description and (uses[curve.description] == 1 or not curve.name)
        else curve.name
        for curve in curves
    ]
    titles[0] = titles[0] or "grid"
    columns = []
    for curve, (title, unit) in zip(
        curves, name_columns(titles, [curve.unit for curve in curves]), strict=True
    ):
        builder = ColumnBuilder()
        builder.add_stored(curve.values)
        columns.append(builder.finish(title, unit, "point"))
    name = f"{name}: {columns[1].name}" if has_siblings else name
    return Dataset(name, tuple(columns), range(1, len(group.grid.values) + 1), remarks=tuple(remarks))
