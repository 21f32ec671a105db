"""A figure on matplotlib's Axes, at the size asked for. Lengths are in points."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.transforms import ScaledTranslation

from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.output.figures import maths, palette
from bothways.output.figures.density import MAX_DOTS
from bothways.output.figures.export.artists import add_marks, legend_key
from bothways.output.figures.export.canvas import Canvas, ForLayout
from bothways.output.figures.export.insets import Insets
from bothways.output.figures.export.lettering import Lettering
from bothways.output.figures.figure import Axis, ColourScale, Dots, Figure, Mark, Panel, span
from bothways.output.figures.placement import Size
from bothways.output.figures.style import styled
from bothways.output.figures.ticks import axis_ticks, minor_ticks
from bothways.project import appearance as look
from bothways.project.style import FONT, FONT_SIZE, FONTS, Y_MAX

POINTS_PER_MM = 72 / 25.4
MAX_LINES = 4
"""Of a title or an axis label."""
MAX_VECTOR_DOTS = 4 * MAX_DOTS
"""In a whole figure. With more, even its sparser panels become images, to keep the file small."""
LARGEST_SQUARE = 270.0
TOO_SMALL = "The figure is too small for its text. Make it larger, or the font smaller."


def draw(figure: Figure, style: Settings) -> Canvas:
    """It sets matplotlib's fonts, so call it and save the result within `files.own_settings`."""
    figure, expected = styled(figure, style), None
    for _ in range(3):
        layout = _Layout(figure, style)
        if layout.finish(expected):
            break
        expected = [(0.97 * axes.bbox.width, 0.97 * axes.bbox.height) for axes in layout.axes]
    return layout.canvas


def _alike(axes: list[Axis]) -> bool:
    return (
        len(axes) > 1 and None not in axes[0].limits and len({replace(each, names=()) for each in axes}) == 1
    )


class _Layout:
    """Constrained layout places the panels, between the text above them and the legend below."""

    def __init__(self, figure: Figure, style: Settings) -> None:
        self.figure, self.panels, self.style = figure, list(figure.panels), style
        self.lettering = Lettering.able_to_write("".join(figure.texts), style[FONT_SIZE], FONTS[style[FONT]])
        self.lettering.use()
        self.em, self.width = self.lettering.size, style[look.WIDTH] * POINTS_PER_MM
        self.pad = 0.4 * self.em
        self.room = self.width - 2 * self.pad
        lettered = bool(self.panels[0].letter)
        self.shares_x = figure.share_x or (not lettered and _alike([panel.x for panel in self.panels]))
        self.shares_y = not lettered and _alike([panel.y for panel in self.panels])
        if self.shares_y:
            self.panels = [replace(panel, y=self.panels[0].y) for panel in self.panels]
        long_titles = self.lettering.width(*(panel.title for panel in self.panels)) > 16 * self.em
        without_y_axis = 12 if long_titles else 10.5
        narrowest = (without_y_axis if self.shares_y else 18) * self.em
        names = min(self.lettering.width(*self.panels[0].y.names), 0.35 * self.room)
        self.columns = max(1, min(figure.columns, int((self.room - names) / narrowest)))
        if any(panel.blank for panel in self.panels):
            self.columns = figure.columns
        self.rows = math.ceil(len(self.panels) / self.columns)
        between = 1.5 * self.em if self.shares_y else 5 * self.em + names
        beside = 5 * self.em + names + (7 * self.em if figure.scale else 0)
        self.panel_width = (self.room - beside + between) / self.columns - between
        if self.panel_width < 3 * self.em:
            raise BothwaysError(TOO_SMALL)
        self.heights = [
            max(map(self._natural_height, self.panels[start : start + self.columns]))
            for start in range(0, len(self.panels), self.columns)
        ]
        self.canvas = Canvas((self.width / 72, 1), dpi=72)
        ForLayout(self.canvas)
        grid = self.canvas.add_gridspec(self.rows, self.columns, height_ratios=self.heights)
        self.axes = [self.canvas.add_subplot(grid[index]) for index in range(len(self.panels))]
        for axes in self.axes:
            for frame in (axes.patch, *axes.spines.values()):
                frame.set_in_layout(False)
        self.top = self.bottom = 0.0

    def finish(self, expected: list[Size] | None) -> bool:
        """Returns whether the text that suited panels of the expected sizes is clear of the data."""
        figure = self.figure
        sizes = expected or self._natural_sizes()
        insets = list(map(self._insets, range(len(sizes)), figure.legends, sizes))
        inside = {
            mark.label
            for each, marks in zip(insets, figure.legends, strict=True)
            if each.legend
            for mark in marks
        }
        if all(mark.label != figure.footnote for mark in figure.legend):
            self._add_below(self._paragraph(figure.footnote))
        if outside := [mark for mark in figure.legend if mark.label not in inside]:
            self._add_below(self._legend(outside))
        shared_x = self.panels[0].x.label if self.shares_x and self.columns > 1 else ""
        x_label = self._paragraph(shared_x, MAX_LINES)
        self._add_below(x_label)
        head = self._heading(insets)
        self.top = head.get_window_extent().height + self.pad if head else 0.0
        if figure.scale:
            self._add_scale(figure.scale)
        y_text = self.lettering.fitted(self.panels[0].y.label, sum(self.heights), MAX_LINES)
        shared_label = self.canvas.supylabel(y_text) if self.shares_y else None
        height = self._fit_panels()
        if shared_label:
            shared_label.set_y((self.axes[0].bbox.y1 + self.axes[-1].bbox.y0) / 2 / height)
        if x_label:
            self._centre_under_panels(x_label)
        if head:
            head.set(y=(height - self.top) / 72)
        crowded = sum(panel.dot_count for panel in self.panels) > MAX_VECTOR_DOTS
        for axes, panel in zip(self.axes, self.panels, strict=True):
            self._set_limits(axes, panel, *axes.bbox.size)
            add_marks(axes, panel, self.lettering, MAX_DOTS // len(self.panels) if crowded else MAX_DOTS)
        clear = [each.place(panel) for each, panel in zip(insets, self.panels, strict=True)]
        return all(clear)

    def _heading(self, insets: list[Insets]) -> Any:
        """The title and the caption, then any equation that found no room in its panel."""
        lines = [self.figure.title, self.figure.caption]
        for each, panel in zip(insets, self.panels, strict=True):
            if panel.equation and not each.equation:
                name = maths.escaped(panel.title or panel.letter)
                equation = "; ".join(map(maths.escaped, panel.equation))
                lines.append(maths.Maths(f"{name}: {equation}" if name else equation))
        fitted = [self.lettering.fitted(line, self.room) for line in lines if line]
        return self._paragraph(maths.Maths("\n".join(fitted)))

    def _centre_under_panels(self, text: Any) -> None:
        """As far as the figure's edges allow."""
        box = text.get_window_extent()
        shift = (self.axes[0].bbox.x0 + self.axes[self.columns - 1].bbox.x1 - box.x0 - box.x1) / 2
        shift = np.clip(shift, self.pad - box.x0, self.width - self.pad - box.x1)
        text.set_x(text.get_position()[0] + shift / 72)

    def _insets(self, index: int, legend: list[Mark], size: Size) -> Insets:
        panel, (width, height) = self.panels[index], size
        if panel.square:
            width = height = min(width, height)
        found = Insets.of(self.axes[index], panel, legend, self.figure.look, self.lettering, width)
        self.panels[index] = found.make_room(
            panel, (width, height), Y_MAX not in self.style and not self.shares_y
        )
        return found

    def _natural_sizes(self) -> list[Size]:
        return [(self.panel_width, self.heights[index // self.columns]) for index in range(len(self.axes))]

    def _natural_height(self, panel: Panel) -> float:
        width = self.panel_width
        if panel.square:
            return min(width, LARGEST_SQUARE)
        lines = max([2, *(len(self.lettering.wrap(name, 0.35 * self.room)) for name in panel.y.names)])
        least = max(5.5 * self.em, (lines + 0.8) * self.lettering.leading * len(panel.y.names))
        stacked = self.columns == 1 and self.rows > 2
        return max(least, panel.height * min((0.45 if stacked else 0.85) * width, 95 + 0.36 * width))

    def _fit_panels(self) -> float:
        """Ticks and wrapping depend on a panel's size, and its size on them. Returns the figure's height."""
        given = self.style[look.HEIGHT]
        margins = self.top + self.bottom + 12 * self.em * self.rows
        height = given * POINTS_PER_MM if given else sum(self.heights) + margins
        sizes = np.array(self._natural_sizes())
        for _ in range(4):
            self._place_labels([self._label(index, *size) for index, size in enumerate(sizes)])
            height = self._constrain(height)
            sizes, before = np.array([axes.bbox.size for axes in self.axes]), sizes
            if sizes.min() < 1.5 * self.em:
                raise BothwaysError(TOO_SMALL)
            if (sizes > 0.98 * before).all() and (sizes < 1.25 * before).all():
                break
        return height

    def _constrain(self, height: float) -> float:
        """Without a height from the user, the figure then takes that which gives its panels theirs."""
        free = height - self.top - self.bottom
        self.canvas.set_size_inches(self.width / 72, height / 72)
        if free < 4 * self.em:
            raise BothwaysError(TOO_SMALL)
        rect, pad = (0, self.bottom / height, 1, free / height), self.pad / 72
        for axes in self.axes:
            axes.set_box_aspect(None)
        try:
            ConstrainedLayoutEngine(h_pad=pad, w_pad=pad, hspace=0, wspace=0, rect=rect).execute(self.canvas)
        except UserWarning:
            raise BothwaysError(TOO_SMALL) from None
        if self.style[look.HEIGHT] is None:
            places = np.array([axes.bbox.intervaly for axes in self.axes[:: self.columns]])[::-1]
            growth = np.cumsum(np.array(self.heights[::-1]) - np.diff(places).ravel())
            moved = places + np.column_stack([np.append(0, growth[:-1]), growth])
            boxes = [(axes, axes.bbox.frozen()) for axes in self.canvas.axes]
            height += growth[-1]
            self.canvas.set_size_inches(self.width / 72, height / 72)
            for axes, box in boxes:
                low, high = np.interp(box.intervaly, places.ravel(), moved.ravel()) / height
                axes.set_position((box.x0 / self.width, low, box.width / self.width, high - low))
                axes.set_in_layout(True)
        for axes, panel in zip(self.axes, self.panels, strict=True):
            axes.set_box_aspect(1 if panel.square else None)
            axes.apply_aspect()
        return height

    def _set_limits(self, axes: Axes, panel: Panel, width: float, height: float) -> None:
        x, y = panel.spans_in(width, height)
        axes.set_xlim(self.panels[0].spans_in(*self.axes[0].bbox.size)[0] if self.figure.share_x else x)
        axes.set_ylim(y)

    def _place_labels(self, depths: list[list[float]]) -> None:
        """Beyond the tick labels, and aligned in each column. matplotlib would measure them many times."""
        gap = rcParams["xtick.major.pad"] + rcParams["axes.labelpad"]
        gap += 0 if self.figure.look.ticks_inside else rcParams["xtick.major.size"]
        inches = self.canvas.dpi_scale_trans
        for index, axes in enumerate(self.axes):
            below = gap + depths[index][0]
            left = gap + max(each[1] for each in depths[index % self.columns :: self.columns])
            axes.xaxis.set_label_coords(0.5, 0, axes.transAxes + ScaledTranslation(0, -below / 72, inches))
            axes.yaxis.set_label_coords(0, 0.5, axes.transAxes + ScaledTranslation(-left / 72, 0, inches))

    def _label(self, index: int, width: float, height: float) -> list[float]:
        """Returns how far the tick labels of X reach down, and those of Y to the left."""
        axes, panel, lettering = self.axes[index], self.panels[index], self.lettering
        self._set_limits(axes, panel, width, height)
        lowest = not self.shares_x or index + self.columns >= len(self.panels)
        leftmost = not self.shares_y or index % self.columns == 0
        look = self.figure.look
        way: Any = "in" if look.ticks_inside else "out"
        sides = look.boxed and look.ticks_inside
        axes.tick_params(which="both", direction=way, top=sides, right=sides)
        axes.tick_params(labelbottom=lowest, labelleft=leftmost)
        axes.spines[["top", "right"]].set_visible(look.boxed)
        axes.grid(look.grid)
        axes.set_visible(not panel.blank)
        if panel.letter:
            axes.set_title(f"({panel.letter})", loc="left", y=1, weight="bold")
        axes.set_title(
            lettering.fitted(panel.title, width - (4 * self.em if panel.letter else 0), MAX_LINES), y=1
        )
        if lowest and not (self.shares_x and self.columns > 1):
            axes.set_xlabel(lettering.fitted(panel.x.label, width, MAX_LINES))
        if not self.shares_y:
            axes.set_ylabel(lettering.fitted(panel.y.label, height + self.pad, MAX_LINES))
        return [
            self._add_ticks(axes.xaxis, panel.x, width, panel.square),
            self._add_ticks(axes.yaxis, panel.y, height, panel.square),
        ]

    def _add_ticks(self, drawn: Any, axis: Axis, length: float, square: bool) -> float:
        """Returns how far their labels reach from the axis. Both axes of a square get the same ticks."""
        lettering, upright, room = self.lettering, drawn.axis_name == "y", 0.35 * self.room
        if axis.names and not upright:
            each = length / len(axis.names) - self.pad
            turned = lettering.width(*" ".join(axis.names).split()) > each
            drawn.set_tick_params(labelrotation=90 if turned else 0)
            room = math.inf if turned else each
        low, high = drawn.get_view_interval()
        digits = length / lettering.width("0")
        drawn.set_ticks(minor_ticks(axis, low, high, digits), minor=True)
        if axis.names:
            stride = math.ceil(len(axis.names) * lettering.leading / length)
            found = [(float(at), name) for at, name in enumerate(axis.names) if at % stride == 0]
        else:
            found = axis_ticks(axis, low, high, digits, upright and not square)
        ticks = drawn.set_ticks([at for at, _ in found], [lettering.fitted(text, room) for _, text in found])
        boxes = [tick.label1.get_window_extent() for tick in ticks]
        return float(max((box.width if upright else box.height for box in boxes), default=0.0))

    def _paragraph(self, text: str, most: int = 99) -> Any:
        """Centred if it is one line."""
        text = self.lettering.fitted(text, self.room, most)
        x, align = (self.pad, "left") if "\n" in text else (self.width / 2, "center")
        inches = self.canvas.dpi_scale_trans
        return self.canvas.text(x / 72, 0, text, ha=align, va="bottom", transform=inches) if text else None

    def _add_below(self, item: Any) -> None:
        """Above those added before."""
        if item is None:
            return
        y = (self.bottom + self.pad) / 72
        if isinstance(item, Legend):
            item.set_bbox_to_anchor((self.width / 144, y), self.canvas.dpi_scale_trans)
        else:
            item.set_y(y)
        self.bottom += item.get_window_extent().height + self.pad

    def _legend(self, marks: list[Mark]) -> Legend:
        """In the number of columns that takes the fewest lines."""
        small = self.lettering.scaled(0.9)
        key = 3.6 * small.size

        def labels(columns: int) -> list[str]:
            # The list of excluded rows is never cut.
            most = [99 if isinstance(mark, Dots) and mark.hollow else 3 for mark in marks]
            room = self.room / columns - key
            return [small.fitted(mark.label, room, n) for mark, n in zip(marks, most, strict=True)]

        texts = labels(1)
        widths = np.array([small.width(text) + key for text in texts])
        counts = range(1, min(len(marks), 6) + 1)
        fitting = [n for n in counts if sum(map(np.max, np.array_split(widths, n))) <= self.room] or [1]
        columns = min(fitting, key=lambda n: math.ceil(len(marks) / n))
        if columns == 1 and len(marks) > 8 and self.room > 50 * self.em:
            columns, texts = 2, labels(2)
        return self.canvas.legend(
            list(map(legend_key, marks)), texts, loc="lower center", ncols=columns, fontsize=small.size
        )

    def _add_scale(self, scale: ColourScale) -> None:
        low, high = span([], scale.axis)
        colours = ScalarMappable(Normalize(low, high), LinearSegmentedColormap.from_list("", palette.SCALE))
        label = self.lettering.fitted(scale.label, sum(self.heights), MAX_LINES)
        bar = self.canvas.colorbar(colours, ax=self.axes, aspect=30, pad=0.02, label=label)
        found = axis_ticks(scale.axis, low, high, sum(self.heights) / self.lettering.width("0"), upright=True)
        bar.set_ticks([at for at, _ in found], labels=[text for _, text in found])
