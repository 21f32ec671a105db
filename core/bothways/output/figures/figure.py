"""A figure as a description, with no toolkit and no statistics in it.

Any text may be a `maths.Maths`. A mark's `key` names it to the user's style; without one, its label does.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from bothways.arrays import Floats, Indices, Value
from bothways.data.dataset import Dataset
from bothways.data.times import TimeScale
from bothways.fitting.line import Line
from bothways.output.figures import markers
from bothways.project.style import MARKERS

INK, FAINT = "ink", "faint"
"""Colours that the renderer chooses to suit its background."""

MAX_ENTRIES_INSIDE = 9
ERROR_KEYS = BARS, ELLIPSES = "error bars", "error ellipses"

Span = tuple[float, float]
Box = tuple[Span, Span]
Place = tuple[float, float]
"""Within a panel, whatever its size: (0, 0) is against the lower left corner and (1, 1) the upper right."""


@dataclass(frozen=True)
class Pen:
    colour: str = INK
    dash: tuple[float, ...] = ()
    """Lengths on and off, in line widths."""
    width: float = 1.0
    """In points, on paper."""
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Dots:
    x: Floats
    y: Floats
    colour: str = FAINT
    rows: Indices | None = None
    """Each point's row in the data set, which links it to the selection."""
    label: str = ""
    hollow: bool = False
    """Excluded points are. To mark a point that is used, put a `ring` round it."""
    shape: str = "circle"
    """One of those in `markers`."""
    size: float = 1.0
    opacity: float = 0.85
    outlined: bool = False
    key: str = ""
    sets_range: bool = True

    @property
    def filled(self) -> bool:
        return not (self.hollow or self.outlined or self.shape == "ring")

    @property
    def is_data(self) -> bool:
        """Whether they are points that were used, and not excluded ones or a mark on others."""
        return self.rows is not None and not self.hollow and self.shape != "ring"

    def diameter(self, crowding: float) -> float:
        """Of the square that holds the marker, in usual points."""
        return self.size * markers.extent(self.shape) * (1.15 if self.hollow else crowding)

    def take(self, which: Indices) -> "Dots":
        rows = None if self.rows is None else self.rows[which]
        return replace(self, x=self.x[which], y=self.y[which], rows=rows)


@dataclass(frozen=True, eq=False)
class Curve:
    """Joined points. NaN breaks the curve, so it also serves for segments, bars, ellipses and contours."""

    x: Floats
    y: Floats
    pen: Pen = field(default_factory=Pen)
    label: str = ""
    sets_range: bool = True
    key: str = ""
    arrow: bool = False
    """Whether it ends in an arrowhead."""


@dataclass(frozen=True, eq=False)
class Rule:
    """A straight line without ends."""

    line: Line
    pen: Pen = field(default_factory=Pen)
    label: str = ""
    key: str = ""

    def across(self, x: Span, y: Span) -> Box:
        """The x and the y of two points on it, between which it crosses this box."""
        if abs(float(self.line.slope)) * float(x[1] - x[0]) > y[1] - y[0]:
            return (self.line.x_at(y[0]), self.line.x_at(y[1])), y
        return x, (self.line.y_at(x[0]), self.line.y_at(x[1]))


@dataclass(frozen=True, eq=False)
class Band:
    """Shading is for a line's uncertainty. A band for the points' scatter has an `edge` and no opacity."""

    x: Floats
    low: Floats
    high: Floats
    colour: str = FAINT
    label: str = ""
    edge: Pen | None = None
    opacity: float = 0.18
    key: str = ""

    @property
    def edges(self) -> list[Curve]:
        x, y = np.r_[self.x, np.nan, self.x], np.r_[self.low, np.nan, self.high]
        return [Curve(x, y, self.edge, sets_range=False, key=name_of(self))] if self.edge else []


@dataclass(frozen=True, eq=False)
class Texts:
    """Words at places in the data. Those `beside` points are left out where there is no room."""

    x: Floats
    y: Floats
    texts: Sequence[str]
    align: Literal["left", "center", "right", "beside"] = "beside"
    colour: str = INK
    label: str = ""
    key: str = ""


Mark = Dots | Curve | Rule | Band | Texts


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    """Whether positions are log₁₀ values, to be labelled in the original units."""
    limits: tuple[float | None, float | None] = (None, None)
    names: tuple[str, ...] = ()
    """For an axis of categories, which stand at 0, 1, 2…"""
    time: TimeScale | None = None
    """For an axis of dates: what its positions count."""
    step: float | None = None
    """Between ticks, if the user chose it."""


@dataclass(frozen=True, eq=False)
class Panel:
    x: Axis
    y: Axis
    marks: list[Mark]
    title: str = ""
    equal_aspect: bool = False
    square: bool = False
    height: float = 1.0
    key: str = ""
    equation: tuple[str, ...] = ()
    """Lines of text for an empty corner, the most needed first."""
    blank: bool = False
    """It only keeps a place in the grid, which then keeps its shape at any size."""
    letter: str = ""
    """As in `(a)`. A panel that has one also has a legend of its own."""

    @cached_property
    def spans(self) -> Box:
        """The ranges that show every point, with a margin. A long error bar may run off them."""
        counted = [mark for mark in self.marks if isinstance(mark, Dots | Curve) and mark.sets_range]

        def along(axis: Axis, values: Callable[[Dots | Curve], Floats], length: float) -> Span:
            arrays = [values(mark) for mark in counted if mark.key not in ERROR_KEYS]
            # Arrows and rings reach further from their points than the margin does, in a short panel.
            if large := [values(each) for each in self.dots if each.shape in (*markers.ARROWS, "ring")]:
                (low, high), places = span(arrays), np.concatenate(large)
                arrays += [places + side * (high - low) * (0.05 / length - 0.04) for side in (-1, 1)]
            if errors := [values(mark) for mark in counted if mark.key in ERROR_KEYS]:
                low, high = span(arrays)
                arrays += [each.clip(low - (high - low) / 20, high + (high - low) / 20) for each in errors]
            return span(arrays, axis)

        x = along(self.x, lambda mark: mark.x, 1.0)
        y = along(self.y, lambda mark: mark.y, min(self.height, 1.0))
        return x, y

    def spans_in(self, width: float, height: float) -> Box:
        """Widened, if both axes must have one scale, to fill a frame of this shape."""
        (x0, x1), (y0, y1) = self.spans
        if not self.equal_aspect:
            return self.spans
        unit = max((x1 - x0) / width, (y1 - y0) / height)
        more_x, more_y = (unit * width - (x1 - x0)) / 2, (unit * height - (y1 - y0)) / 2
        return (x0 - more_x, x1 + more_x), (y0 - more_y, y1 + more_y)

    @property
    def dots(self) -> list[Dots]:
        return [mark for mark in self.marks if isinstance(mark, Dots)]

    def unlinked(self) -> "Panel":
        """For points of another data set, whose rows take no part in the selection."""
        marks = [replace(mark, rows=None) if isinstance(mark, Dots) else mark for mark in self.marks]
        return replace(self, marks=marks)

    @property
    def dot_count(self) -> int:
        return sum(len(mark.x) for mark in self.dots)

    @property
    def dots_on_top(self) -> bool:
        """A line would hide a few points that lie on it. Many would hide the line."""
        return self.dot_count <= 50

    @property
    def crowding(self) -> float:
        """What the size of a filled marker is multiplied by: less, the more there are."""
        return float(np.interp(np.log10(max(self.dot_count, 1)), [1.3, 3], [1.15, 0.55]))


@dataclass(frozen=True)
class ColourScale:
    label: str
    low: float
    high: float
    log: bool = False
    time: TimeScale | None = None

    @property
    def axis(self) -> Axis:
        low, high = (float(np.log10(end)) if self.log else end for end in (self.low, self.high))
        return Axis(self.label, self.log, (low, high), time=self.time)


@dataclass(frozen=True)
class Look:
    """What the style says of the figure as a whole."""

    fonts: tuple[str, ...] = ()
    """Families in order of preference; or none, for the renderer's own."""
    text_scale: float = 1.0
    boxed: bool = False
    ticks_inside: bool = False
    grid: bool = False
    legend: bool = True
    legend_at: Place | Literal["outside"] | None = None
    equation_at: Place | None = None
    limits: tuple[object, ...] = (None,) * 4
    """The ends of X and of Y, as the user gave them."""


@dataclass(frozen=True, eq=False)
class Figure:
    panels: list[Panel]
    columns: int = 1
    share_x: bool = False
    title: str = ""
    caption: str = ""
    scale: ColourScale | None = None
    footnote: str = ""
    """What a reader of the exported figure must be told, unless the legend tells it."""
    dataset: Dataset | None = None
    """That of the points' `rows`, by whose columns they can be coloured and labelled."""
    look: Look = field(default_factory=Look)

    def with_scale(
        self, scale: "ColourScale | None", owner: str, others: Iterable["ColourScale | None"]
    ) -> "Figure":
        """There is room for one colour bar. If there are other scales, the caption says whose it is."""
        if all(each in (None, scale) for each in others):
            return replace(self, scale=scale)
        return replace(
            self, scale=scale, caption=f"{self.caption} The colour bar is for {owner} only.".strip()
        )

    @property
    def texts(self) -> list[str]:
        found = [self.title, self.caption, self.footnote, self.scale.label if self.scale else ""]
        for panel in self.panels:
            found += [panel.title, panel.x.label, panel.y.label, *panel.x.names, *panel.y.names]
            found += [*panel.equation, *(mark.label for mark in panel.marks)]
            found += [text for mark in panel.marks if isinstance(mark, Texts) for text in mark.texts]
        return found

    @property
    def legend(self) -> list[Mark]:
        return legend_of(self.panels) if self.look.legend else []

    @property
    def legends(self) -> list[list[Mark]]:
        """What each panel holds of the legend, if there is room. A grid of like panels has it outside."""
        found: list[list[Mark]] = [[] for _ in self.panels]
        if not found or not self.look.legend or self.look.legend_at == "outside":
            return found
        if self.panels[0].letter:
            return [legend_of([panel]) for panel in self.panels]
        inside = self.look.legend_at or (self.columns == 1 and len(self.legend) <= MAX_ENTRIES_INSIDE)
        return [self.legend, *found[1:]] if inside else found


def legend_of(panels: list[Panel]) -> list[Mark]:
    """A mark for each label, grey if it stands for many colours."""
    alike: dict[str, list[Mark]] = {}
    for mark in (mark for panel in panels for mark in panel.marks if mark.label):
        alike.setdefault(mark.label, []).append(mark)
    keys = [
        painted(marks[0], colour=FAINT) if len(set(map(colour_of, marks))) > 1 else marks[0]
        for marks in alike.values()
    ]
    return sorted(keys, key=_place_in_legend)


def _place_in_legend(mark: Mark) -> int:
    """Points, the main lines, other lines, bands, error bars, rings and arrows, and then excluded points."""
    if isinstance(mark, Dots):
        if mark.hollow:
            return 6
        return 0 if mark.shape in MARKERS else 5
    if isinstance(mark, Band | Texts):
        return 3
    if mark.key in ERROR_KEYS:
        return 4
    return 1 if mark.key and mark.pen.width > 1.1 else 2


def name_of(mark: Mark) -> str:
    """A style gives a value to one mark as `name=value`."""
    return (mark.key or mark.label).replace("=", ":").replace(";", ",").strip()


def colour_of(mark: Mark) -> str:
    return mark.pen.colour if isinstance(mark, Curve | Rule) else mark.colour


def painted(mark: Mark, **changes: Any) -> Mark:
    """With changes to its pen, if it is a line."""
    if isinstance(mark, Curve | Rule):
        return replace(mark, pen=replace(mark.pen, **changes))
    if isinstance(mark, Band) and mark.edge and "colour" in changes:
        changes["edge"] = replace(changes.get("edge", mark.edge), colour=changes["colour"])
    return replace(mark, **changes)


def span(arrays: list[Floats], axis: Axis | None = None) -> Span:
    given = axis.limits if axis else (None, None)
    if given[0] is not None and given[1] is not None:
        return given[0], given[1]
    ends: list[float] = []
    for values in arrays:
        if len(values) and not np.isfinite(pair := (values.min(), values.max())).all():
            values = values[np.isfinite(values)]
            pair = (values.min(initial=np.inf), values.max(initial=-np.inf))
        ends += pair if len(values) else ()
    low, high = (float(min(ends)), float(max(ends))) if ends else (0.0, 1.0)
    margin = 0.05 * (high - low) if high - low > 1e-13 * abs(high) else (0.1 * abs(high) or 1.0)
    return low - margin if given[0] is None else given[0], high + margin if given[1] is None else given[1]


def segments(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> tuple[Floats, Floats]:
    """The x and y of a `Curve` made of separate pieces."""
    x0, y0, x1, y1 = np.broadcast_arrays(x0, y0, x1, y1)
    gaps = np.full(len(x0), np.nan)
    return np.column_stack([x0, x1, gaps]).ravel(), np.column_stack([y0, y1, gaps]).ravel()


def segments_between(ends: Sequence[Box]) -> tuple[Floats, Floats]:
    """The same, from the ends that `Rule.across` gives."""
    (x0, x1), (y0, y1) = np.moveaxis(np.array(ends), 0, -1)
    return segments(x0, y0, x1, y1)


def steps(heights: Floats, edges: Floats) -> tuple[Floats, Floats]:
    """The x and y of a histogram's outline, which starts and ends at 0."""
    return np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1).astype(float)


def error_bars(
    x: Floats, y: Floats, left: Value, right: Value, below: Value, above: Value, label: str = ""
) -> Curve:
    """Bars of these lengths, pale so that they stay behind the points and the line."""
    ends = ((x - left, x), (y, y - below), (x + right, x), (y, y + above))
    pen = Pen(FAINT, (), 0.5, 0.8 if len(x) < 40 else 0.4)
    return Curve(*segments(*map(np.concatenate, ends)), pen, label, key=BARS)


def level(y: float, pen: Pen, label: str = "", key: str = "") -> Rule:
    return Rule(Line(0.0, y, 0.0), pen, label, key)


def upright(x: float, pen: Pen, label: str = "", key: str = "") -> Rule:
    return Rule(Line(x, 0.0, np.inf), pen, label, key)
