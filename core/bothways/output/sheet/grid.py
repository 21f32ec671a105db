"""The panels in rows and columns, each with the room that its text needs."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from bothways.errors import BothwaysError
from bothways.output.figures.figure import Axis, Figure, Panel, Span
from bothways.output.sheet.parts import TICK, Box, Frame, Sheet
from bothways.output.sheet.tick_labels import TickLabels

MAX_LINES = 4
"""Of a title or an axis label."""
LARGEST_SQUARE = 270.0


def too_small() -> BothwaysError:
    return BothwaysError("The figure is too small for its text. Make it larger, or the font smaller.")


def _alike(axes: list[Axis]) -> bool:
    first = axes[0]
    return (
        len(axes) > 1
        and None not in first.limits
        and all((axis.label, axis.limits) == (first.label, first.limits) for axis in axes)
    )


@dataclass(frozen=True)
class Grid:
    """Where all panels have the same axis, it is labelled once."""

    sheet: Sheet
    figure: Figure

    @cached_property
    def shares_x(self) -> bool:
        return self.figure.share_x or _alike([panel.x for panel in self.figure.panels])

    @cached_property
    def shares_y(self) -> bool:
        return _alike([panel.y for panel in self.figure.panels])

    @cached_property
    def columns(self) -> int:
        """Fewer than the figure asks for, if they would be too narrow."""
        lettering, panels = self.sheet.lettering, self.figure.panels
        long_titles = lettering.width(*(panel.title for panel in panels)) > 16 * lettering.size
        least = (18 if not self.shares_y else 12 if long_titles else 9) * lettering.size
        return max(
            1, min(self.figure.columns, int((self.sheet.room - lettering.width(*panels[0].y.names)) / least))
        )

    @cached_property
    def rows(self) -> list[list[Panel]]:
        panels = self.figure.panels
        panels = [replace(panel, y=panels[0].y) for panel in panels] if self.shares_y else panels
        return [panels[start : start + self.columns] for start in range(0, len(panels), self.columns)]

    @cached_property
    def _usual_width(self) -> float:
        """Of a panel, before its margins are known."""
        size, names = self.sheet.lettering.size, self.figure.panels[0].y.names
        margin = 5 * size + min(self.sheet.lettering.width(*names), 0.35 * self.sheet.room)
        between = 1.5 * size if self.shares_y else margin
        width = (self.sheet.room - margin - between * (self.columns - 1)) / self.columns
        if width < 3 * size:
            raise too_small()
        return width

    @cached_property
    def _ticks(self) -> TickLabels:
        return TickLabels(self.sheet, self._usual_width)

    def _wrap(self, text: str) -> list[str]:
        return self.sheet.lettering.wrap(text, self._usual_width, MAX_LINES)

    def _shows_x(self, index: int) -> bool:
        return not self.shares_x or index + self.columns >= len(self.figure.panels)

    def _above(self, row: int) -> float:
        lines = max(len(self._wrap(panel.title)) for panel in self.rows[row])
        return self.sheet.pad + lines * self.sheet.lettering.leading

    def _below(self, row: int) -> float:
        depths = [
            self._ticks.depth(panel.x)
            + (0 if self.shares_x else len(self._wrap(panel.x.label)) * self.sheet.lettering.leading)
            for index, panel in enumerate(self.rows[row], row * self.columns)
            if self._shows_x(index)
        ]
        return max([TICK, *depths]) + self.sheet.pad

    def _natural_height(self, panel: Panel) -> float:
        width, lettering = self._usual_width, self.sheet.lettering
        if panel.square:
            return min(width, LARGEST_SQUARE)
        names = panel.y.names
        lines = max([2, *(len(self._ticks.y_name(name)) for name in names)])
        least = max(5.5 * lettering.size, (lines + 0.8) * lettering.leading * len(names))
        stacked = self.columns == 1 and len(self.rows) > 2
        return max(least, panel.height * min((0.45 if stacked else 0.85) * width, 70 + 0.34 * width))

    def add(self, height: float | None) -> None:
        """In this height, or else in what suits the panels."""
        sheet, lettering, first = self.sheet, self.sheet.lettering, self.figure.panels[0]
        common = lettering.wrap(first.x.label, sheet.room - 8 * lettering.size, MAX_LINES) * self.shares_x
        heights = [max(map(self._natural_height, row)) for row in self.rows]
        if height is not None:
            text = sum(self._above(row) + self._below(row) for row in range(len(self.rows)))
            stretch = (height - text - len(common) * lettering.leading - sheet.pad) / sum(heights)
            heights = [each * stretch for each in heights]
            if min(heights) < 1.5 * lettering.size:
                raise too_small()
        tops = []
        for row, each in enumerate(heights):
            tops.append(sheet.height + self._above(row))
            sheet.height = tops[-1] + each + self._below(row)
        sheet.frames = self._frames(tops, heights)
        for index, frame in enumerate(sheet.frames):
            self._add_x_axis(frame, self._shows_x(index))
            self._add_y_axis(index, frame)
            title = self._wrap(frame.panel.title)
            self._write_centred(title, frame.box, frame.box.top - len(title) * lettering.leading - 1)
        boxes = [frame.box for frame in sheet.frames]
        left, right = min(box.left for box in boxes), max(box.right for box in boxes)
        self._write_centred(common, Box(left, 0, right - left, 0), sheet.height - sheet.pad)
        sheet.height += len(common) * lettering.leading + sheet.pad

    def _frames(self, tops: list[float], heights: list[float]) -> list[Frame]:
        """The margins depend on the ticks and the ticks on the margins, so margins grow until all fits."""
        sheet = self.sheet
        lefts, overhang = [0.0] * self.columns, sheet.pad
        for _ in range(10):
            width = (sheet.room - sum(lefts)) / self.columns - overhang
            if width < 3 * sheet.lettering.size:
                raise too_small()
            frames: list[Frame] = []
            for index, panel in enumerate(chain(*self.rows)):
                row, column = divmod(index, self.columns)
                left = sheet.pad + sum(lefts[: column + 1]) + column * (width + overhang)
                box = Box(left, tops[row], width, heights[row])
                if panel.square:
                    side = min(box.width, box.height)
                    box = Box(left + (width - side) / 2, box.bottom - side, side, side)
                x, y = _spans(panel, box)
                frames.append(Frame(panel, box, frames[0].x if frames and self.shares_x else x, y))
            needed = [
                max(
                    lefts[column],
                    *(self._left_margin(i, frames) for i in range(column, len(frames), self.columns)),
                )
                for column in range(self.columns)
            ]
            past = max(overhang, *(self._overhang(frame) for frame in frames))
            if (needed, past) == (lefts, overhang):
                break
            lefts, overhang = needed, past
        return frames

    def _shows_y(self, index: int) -> bool:
        return not self.shares_y or index % self.columns == 0

    def _y_label(self, index: int, frames: list[Frame]) -> tuple[list[str], float]:
        """Its lines, and how far down their middle is."""
        box = frames[index].box
        top, bottom = box.top, frames[-1].box.bottom if self.shares_y else box.bottom
        text = "" if self.shares_y and index else frames[index].panel.y.label
        return self.sheet.lettering.wrap(text, bottom - top + self.sheet.pad, MAX_LINES), (top + bottom) / 2

    def _y_ticks_width(self, index: int, frames: list[Frame]) -> float:
        """The widest in this column, so that the labels beside them line up."""
        if not self._shows_y(index):
            return TICK
        column = frames[index % self.columns :: self.columns][: 1 if self.shares_y else None]
        lines = [line for frame in column for _, lines in self._ticks.along_y(frame) for line in lines]
        return TICK + 1.5 * self.sheet.pad + self.sheet.lettering.width(*lines)

    def _left_margin(self, index: int, frames: list[Frame]) -> float:
        frame, lettering = frames[index], self.sheet.lettering
        label = len(self._y_label(index, frames)[0]) * lettering.leading
        first_tick = [
            frame.box.left - x + lettering.width(*lines) / 2 for x, lines in self._ticks.along_x(frame)[:1]
        ]
        between = self.sheet.pad * bool(index % self.columns)
        return between + max([label + self._y_ticks_width(index, frames), *first_tick])

    def _overhang(self, frame: Frame) -> float:
        last = [] if frame.panel.x.names else self._ticks.along_x(frame)[-1:]
        return max(
            (x + self.sheet.lettering.width(*lines) / 2 - frame.box.right for x, lines in last), default=0
        )

    def _write_centred(self, lines: list[str], box: Box, top: float) -> None:
        """Moved in from the edge, if need be."""
        half = self.sheet.lettering.width(*lines) / 2
        self.sheet.write(lines, min(box.left + box.width / 2, self.sheet.width - self.sheet.pad - half), top)

    def _add_x_axis(self, frame: Frame, labelled: bool) -> None:
        sheet, box, axis = self.sheet, frame.box, frame.panel.x
        sheet.strokes.append((box.left, box.bottom, box.right, box.bottom))
        for x, lines in self._ticks.along_x(frame):
            sheet.strokes.append((x, box.bottom, x, box.bottom + TICK))
            if labelled and self._ticks.stand_upright(axis):
                sheet.write_upright(
                    lines, x - sheet.lettering.leading / 2, box.bottom + TICK + sheet.pad, "right"
                )
            elif labelled:
                sheet.write(lines, x, box.bottom + TICK)
        if not self.shares_x:
            self._write_centred(self._wrap(axis.label), box, box.bottom + self._ticks.depth(axis))

    def _add_y_axis(self, index: int, frame: Frame) -> None:
        sheet, box, leading = self.sheet, frame.box, self.sheet.lettering.leading
        sheet.strokes.append((box.left, box.top, box.left, box.bottom))
        for y, lines in self._ticks.along_y(frame):
            sheet.strokes.append((box.left - TICK, y, box.left, y))
            if self._shows_y(index):
                sheet.write(lines, box.left - TICK - sheet.pad / 2, y - len(lines) * leading / 2, "right")
        lines, middle = self._y_label(index, sheet.frames)
        sheet.write_upright(
            lines, box.left - self._y_ticks_width(index, sheet.frames) - len(lines) * leading, middle
        )


def _spans(panel: Panel, box: Box) -> tuple[Span, Span]:
    if not panel.equal_aspect:
        return panel.spans
    (x0, x1), (y0, y1) = panel.spans
    unit = max((x1 - x0) / box.width, (y1 - y0) / box.height)
    more_x, more_y = (unit * box.width - (x1 - x0)) / 2, (unit * box.height - (y1 - y0)) / 2
    return (x0 - more_x, x1 + more_x), (y0 - more_y, y1 + more_y)
