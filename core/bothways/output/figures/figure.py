"""A figure as a description, with no toolkit and no statistics in it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.data.times import TimeScale
from bothways.fitting.line import Line

INK, FAINT = "ink", "faint"
"""Colours that the renderer chooses to suit its background."""

Span = tuple[float, float]
Box = tuple[Span, Span]


@dataclass(frozen=True)
class Pen:
    colour: str = INK
    dash: tuple[float, ...] = ()
    """Lengths on and off, in line widths."""
    width: float = 1.0
    """Relative to an ordinary line."""


@dataclass(frozen=True, eq=False)
class Dots:
    x: Floats
    y: Floats
    colour: str = FAINT
    rows: Indices | None = None
    """Each point's row in the data set, which links it to the selection."""
    label: str = ""
    hollow: bool = False
    shape: int = 0
    size: float = 1.0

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


@dataclass(frozen=True, eq=False)
class Rule:
    """A straight line without ends."""

    line: Line
    pen: Pen = field(default_factory=Pen)
    label: str = ""
    key: str = ""
    """By which the window can find it to move it."""

    def across(self, x: Span, y: Span) -> tuple[Span, Span]:
        """The x and the y of two points on it, between which it crosses this box."""
        if abs(float(self.line.slope)) * float(x[1] - x[0]) > y[1] - y[0]:
            return (self.line.x_at(y[0]), self.line.x_at(y[1])), y
        return x, (self.line.y_at(x[0]), self.line.y_at(x[1]))


@dataclass(frozen=True, eq=False)
class Band:
    x: Floats
    low: Floats
    high: Floats
    colour: str = FAINT
    label: str = ""


Mark = Dots | Curve | Rule | Band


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

    @cached_property
    def spans(self) -> tuple[Span, Span]:
        """The ranges that show every point, with a margin."""
        counted = [m for m in self.marks if isinstance(m, Dots) or (isinstance(m, Curve) and m.sets_range)]
        return span([mark.x for mark in counted], self.x), span([mark.y for mark in counted], self.y)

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

    @property
    def dot_count(self) -> int:
        return sum(len(mark.x) for mark in self.dots)


@dataclass(frozen=True)
class ColourScale:
    label: str
    low: float
    high: float
    log: bool = False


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

    @property
    def texts(self) -> list[str]:
        found = [self.title, self.caption, self.footnote, self.scale.label if self.scale else ""]
        for panel in self.panels:
            found += [panel.title, panel.x.label, panel.y.label, *panel.x.names, *panel.y.names]
        return found + [mark.label for mark in self.legend]

    @property
    def legend(self) -> list[Mark]:
        """A mark for each label, grey if it stands for many colours: points, lines, bands, hollow points."""
        alike: dict[str, list[Mark]] = {}
        for mark in (mark for panel in self.panels for mark in panel.marks if mark.label):
            alike.setdefault(mark.label, []).append(mark)
        keys = [
            _greyed(marks[0]) if len(set(map(_colour, marks))) > 1 else marks[0] for marks in alike.values()
        ]
        return sorted(
            keys, key=lambda mark: 3 * mark.hollow if isinstance(mark, Dots) else 1 + isinstance(mark, Band)
        )


def _colour(mark: Mark) -> str:
    return mark.colour if isinstance(mark, Dots | Band) else mark.pen.colour


def _greyed(mark: Mark) -> Mark:
    if isinstance(mark, Dots | Band):
        return replace(mark, colour=FAINT)
    return replace(mark, pen=replace(mark.pen, colour=FAINT))


def span(arrays: list[Floats], axis: Axis | None = None) -> Span:
    ends: list[float] = []
    for values in arrays:
        if len(values) and not np.isfinite(pair := (values.min(), values.max())).all():
            values = values[np.isfinite(values)]
            pair = (values.min(initial=np.inf), values.max(initial=-np.inf))
        ends += pair if len(values) else ()
    low, high = (float(min(ends)), float(max(ends))) if ends else (0.0, 1.0)
    margin = 0.05 * (high - low) if high - low > 1e-13 * abs(high) else (0.1 * abs(high) or 1.0)
    given = axis.limits if axis else (None, None)
    return low - margin if given[0] is None else given[0], high + margin if given[1] is None else given[1]


def segments(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> tuple[Floats, Floats]:
    """The x and y of a `Curve` made of separate pieces."""
    x0, y0, x1, y1 = np.broadcast_arrays(x0, y0, x1, y1)
    gaps = np.full(len(x0), np.nan)
    return np.column_stack([x0, x1, gaps]).ravel(), np.column_stack([y0, y1, gaps]).ravel()


def level(y: float, pen: Pen, label: str = "") -> Rule:
    return Rule(Line(0.0, y, 0.0), pen, label)


def upright(x: float, pen: Pen, label: str = "") -> Rule:
    return Rule(Line(x, 0.0, np.inf), pen, label)
