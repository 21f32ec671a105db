"""What a laid-out figure is made of. Places are in points, from the top left corner."""

from dataclasses import dataclass, field

from bothways.arrays import Value
from bothways.output.figures.figure import Mark, Panel, Span
from bothways.output.sheet.lettering import Lettering

TICK = 3.0


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


@dataclass(frozen=True)
class Label:
    """One line of text, with the middle of its height at the place given."""

    text: str
    x: float
    y: float
    align: str = "center"
    upright: bool = False


@dataclass(frozen=True)
class Frame:
    """A panel in its place, with the ranges that it shows."""

    panel: Panel
    box: Box
    x: Span
    y: Span

    def across(self, x: Value) -> Value:
        return self.box.left + (x - self.x[0]) / (self.x[1] - self.x[0]) * self.box.width

    def down(self, y: Value) -> Value:
        return self.box.bottom - (y - self.y[0]) / (self.y[1] - self.y[0]) * self.box.height


@dataclass
class Sheet:
    lettering: Lettering
    width: float
    height: float = 0.0
    """How far down it has been filled."""
    labels: list[Label] = field(default_factory=list)
    strokes: list[tuple[float, float, float, float]] = field(default_factory=list)
    """Axes and ticks: x and y of one end, then of the other."""
    frames: list[Frame] = field(default_factory=list)
    keys: list[tuple[Mark, Box]] = field(default_factory=list)
    scale: Box | None = None

    @property
    def pad(self) -> float:
        """The least space between two things, and at the edge."""
        return 0.4 * self.lettering.size

    @property
    def room(self) -> float:
        return self.width - 2 * self.pad

    def write(self, lines: list[str], x: float, top: float, align: str = "center") -> None:
        leading = self.lettering.leading
        self.labels += [Label(line, x, top + (i + 0.5) * leading, align) for i, line in enumerate(lines)]

    def write_upright(self, lines: list[str], left: float, y: float, align: str = "center") -> None:
        leading = self.lettering.leading
        self.labels += [
            Label(line, left + (i + 0.5) * leading, y, align, True) for i, line in enumerate(lines)
        ]

    def add_paragraph(self, text: str) -> None:
        """Centred if it is one line."""
        if lines := self.lettering.wrap(text, self.room):
            x, align = (self.width / 2, "center") if len(lines) == 1 else (self.pad, "left")
            self.write(lines, x, self.height, align)
            self.height += len(lines) * self.lettering.leading + self.pad
