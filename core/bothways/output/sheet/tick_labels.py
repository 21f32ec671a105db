"""A panel's ticks in their places, with labels that do not touch."""

from collections.abc import Callable
from dataclasses import dataclass

from bothways.output.figures.figure import Axis
from bothways.output.figures.ticks import ticks
from bothways.output.sheet.parts import TICK, Frame, Sheet

Tick = tuple[float, list[str]]
"""Its place, and the lines of its label."""


@dataclass(frozen=True)
class TickLabels:
    sheet: Sheet
    panel_width: float
    """Roughly: it decides how the names of categories are set."""

    def stand_upright(self, axis: Axis) -> bool:
        words = " ".join(axis.names).split()
        return (self.sheet.lettering.width(*words) + self.sheet.pad) * len(axis.names) > self.panel_width

    def _x_name(self, axis: Axis, name: str) -> list[str]:
        if self.stand_upright(axis):
            return [name]
        return self.sheet.lettering.wrap(name, self.panel_width / len(axis.names) - self.sheet.pad)

    def y_name(self, name: str) -> list[str]:
        return self.sheet.lettering.wrap(name, 0.35 * self.sheet.room)

    def depth(self, axis: Axis) -> float:
        lettering = self.sheet.lettering
        if self.stand_upright(axis):
            return TICK + 2 * self.sheet.pad + lettering.width(*axis.names)
        return (
            TICK
            + self.sheet.pad / 2
            + lettering.leading * max((len(self._x_name(axis, n)) for n in axis.names), default=1)
        )

    def along_x(self, frame: Frame) -> list[Tick]:
        axis, lettering = frame.panel.x, self.sheet.lettering
        if axis.names:
            return [(frame.across(i), self._x_name(axis, name)) for i, name in enumerate(axis.names)]
        found = ticks(*frame.x, axis.log, frame.box.width / lettering.width("0"))
        return _spaced(
            [(frame.across(at), [text]) for at, text in found],
            lambda lines: lettering.width(*lines) + self.sheet.pad,
        )

    def along_y(self, frame: Frame) -> list[Tick]:
        lettering = self.sheet.lettering
        axis = frame.panel.y
        found = list(enumerate(axis.names)) or ticks(
            *frame.y, axis.log, frame.box.height / lettering.width("0"), upright=True
        )
        return _spaced(
            [(frame.down(at), self.y_name(text)) for at, text in found],
            lambda lines: len(lines) * lettering.leading,
        )


def _spaced(marks: list[Tick], extent: Callable[[list[str]], float]) -> list[Tick]:
    """Without any tick whose label would touch the one before."""
    kept = marks[:1]
    for place, lines in marks[1:]:
        if abs(place - kept[-1][0]) >= (extent(lines) + extent(kept[-1][1])) / 2:
            kept.append((place, lines))
    return kept
