"""How a data set was made from others: its account, and for two series, both against time."""

from typing import Any

import numpy as np

from bothways.data.dataset import Column, Dataset
from bothways.data.pairing.columns import different_units
from bothways.data.pairing.derived import Listing, derivation, lineage
from bothways.data.times import DAY, TimeScale
from bothways.output.figures import palette
from bothways.output.figures.figure import Axis, Curve, Dots, Figure, Mark, Panel, Pen
from bothways.output.tables.table import Table, counts, words

MAX_DRAWN = 4000
"""A longer series is drawn by the least and the greatest value of each stretch."""
MAX_PRINTED = 200


def listing_table(listing: Listing) -> Table:
    columns = zip(listing.headings, zip(*listing.rows, strict=True), strict=True)
    fields = [words(heading, cells) for heading, cells in columns]
    return Table(listing.title, fields, listing.sentence, most_printed=MAX_PRINTED)


def account_tables(dataset: Dataset) -> list[Table]:
    """Each step with its sources, and then its lists."""
    tables = []
    for each in lineage(dataset):
        if (origin := derivation(each)) is None:
            continue
        listed = [listing for listing in origin.account if listing.rows and listing.key != "lag"]
        said = [origin.how, *(other.sentence for other in origin.account if other not in listed)]
        parts = [*(() if origin.edited else origin.sources), each]
        fields = [words("Data set", [part.name for part in parts]), counts("Rows", list(map(len, parts)))]
        tables += [Table(f"How “{each.name}” was made", fields, " ".join(said)), *map(listing_table, listed)]
    return tables


def account_json(dataset: Dataset) -> dict[str, Any]:
    origin = derivation(dataset)
    assert origin is not None
    return {
        "rows": len(dataset),
        "columns": dataset.names,
        "how": origin.how,
        "settings": origin.settings.given,
        "account": [
            {
                "kind": each.key,
                "text": each.sentence,
                "count": each.total,
                "rows": [dict(zip(each.headings, row, strict=True)) for row in each.rows],
            }
            for each in origin.account
        ],
    }


def series_figure(time: Column, x: Column, y: Column) -> Figure:
    """In one panel if they have one unit, else in two."""
    scale = TimeScale(float(np.nanmin(time.values)) // DAY * DAY, "day")
    order = np.argsort(time.values, kind="stable")
    days = scale.elapsed(time.values[order])
    marks = [
        _series_marks(*_drawn(days, column.values[order]), colour, column.name)
        for column, colour in zip((x, y), palette.COLOURS, strict=False)
    ]
    axis = Axis(time.name, time=scale)
    sizes = [float(np.nanmedian(np.abs(c.values))) if np.isfinite(c.values).any() else 0.0 for c in (x, y)]
    if different_units(x, y) or max(sizes) > 5 * min(sizes):
        panels = [Panel(axis, Axis(c.title), own) for c, own in zip((x, y), marks, strict=True)]
        return Figure(panels, share_x=True)
    return Figure([Panel(axis, Axis(y.unit or x.unit), [*marks[0], *marks[1]])])


def _series_marks(days: np.ndarray, values: np.ndarray, colour: str, name: str) -> list[Mark]:
    """A reading between two gaps has no length to draw, so it gets a dot."""
    present = np.pad(np.isfinite(values), 1)
    alone = present[1:-1] & ~present[:-2] & ~present[2:]
    dots = [Dots(days[alone], values[alone], colour, size=0.5, key=name)] if alone.any() else []
    return [Curve(days, values, Pen(colour, width=0.7), name), *dots]


def _drawn(days: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With a break at each gap in the record."""
    if len(days) > MAX_DRAWN:
        starts = np.linspace(0, len(days), MAX_DRAWN // 2, endpoint=False).astype(int)
        ends = np.column_stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)])
        days, values = np.repeat(days[starts], 2), ends.ravel()
    steps = np.diff(days)
    gaps = np.flatnonzero(steps > 3.5 * (np.median(steps[steps > 0]) if np.any(steps > 0) else 0)) + 1
    return np.insert(days, gaps, np.nan), np.insert(values, gaps, np.nan)


def paired_time(dataset: Dataset) -> Column | None:
    origin = derivation(dataset)
    if origin is None or origin.recipe != "time" or not len(dataset):
        return None
    return next((column for column in dataset.columns if column.is_time), None)


def preview_figure(dataset: Dataset) -> Figure | None:
    """Two series against time; or else the pairs, unless they are of several kinds on several scales."""
    origin = derivation(dataset)
    chosen = {} if origin is None else origin.suggested.given
    if "x" not in chosen or "group" in chosen:
        return None
    x, y = dataset.column(chosen["x"]), dataset.column(chosen["y"])
    if (time := paired_time(dataset)) is not None:
        return series_figure(time, x, y)
    both = np.isfinite(x.values) & np.isfinite(y.values)
    return Figure([Panel(Axis(x.title), Axis(y.title), [Dots(x.values[both], y.values[both])])])
