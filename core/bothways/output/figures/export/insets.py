"""The equation and the legend within a panel of a figure file."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.text import Text

from bothways.output.figures.export.artists import legend_key
from bothways.output.figures.export.lettering import Lettering
from bothways.output.figures.figure import Look, Mark, Panel
from bothways.output.figures.placement import Size, arrange, corner

HEADROOM = (0.1, 0.2, 0.3, 0.45)
"""Shares of its range by which the Y axis may grow, to make room for the equation."""


@dataclass
class Insets:
    axes: Axes
    look: Look
    margin: float
    equation: Text | None = None
    legend: Legend | None = None

    @classmethod
    def of(
        cls, axes: Axes, panel: Panel, legend: list[Mark], look: Look, lettering: Lettering, width: float
    ) -> "Insets":
        small, found = lettering.scaled(0.9), cls(axes, look, 0.6 * lettering.size)
        room = width - 2 * found.margin
        if panel.equation:
            text = "\n".join(small.fitted(line, room, 3) for line in panel.equation)
            found.equation = axes.text(
                0, 0, text, transform=axes.transAxes, size=small.size, va="bottom", linespacing=1.3
            )
            found.equation.set_in_layout(False)
        if legend:
            labels = [small.fitted(mark.label, room - 3 * small.size) for mark in legend]
            found.legend = axes.legend(list(map(legend_key, legend)), labels, loc=(0, 0), fontsize=small.size)
            found.legend.set_in_layout(False)
        return found

    @cached_property
    def _sizes(self) -> list[Size]:
        """With their margins. Measured before either is removed."""
        boxes = [
            each and each.get_window_extent().padded(self.margin) for each in (self.equation, self.legend)
        ]
        return [(box.width, box.height) if box else (0, 0) for box in boxes]

    def _shares(self, size: Size) -> list[Size | None]:
        both = zip((self.equation, self.legend), self._sizes, strict=True)
        return [(width / size[0], height / size[1]) if each else None for each, (width, height) in both]

    def make_room(self, panel: Panel, size: Size, may_grow: bool) -> Panel:
        """Removes whichever would cover the data. The panel that it returns may have a longer Y axis."""
        equation, legend = self._shares(size)
        low, high = panel.spans[1]
        for more in (0, *(HEADROOM if may_grow and not panel.equal_aspect else ())):
            taller = replace(panel.y, limits=(low, high + more * (high - low)))
            grown = replace(panel, y=taller) if more else panel
            places = arrange(grown, grown.spans_in(*size), self.look, equation, legend)
            if places.equation_is_clear:
                break
        else:
            assert self.equation is not None
            self.equation.remove()
            self.equation, grown = None, panel
            places = arrange(panel, panel.spans_in(*size), self.look, None, legend)
        if self.legend and not places.legend_is_clear:
            self.legend.remove()
            self.legend = None
        return grown

    def place(self, panel: Panel) -> bool:
        """Returns whether both are clear of the data."""
        size = self.axes.bbox.width, self.axes.bbox.height
        box = self.axes.get_xlim(), self.axes.get_ylim()
        equation, legend = self._shares(size)
        places, inset = arrange(panel, box, self.look, equation, legend), self.margin / np.array(size)
        if self.equation and equation:
            self.equation.set_position(corner(places.equation, equation) + inset)
        if self.legend and legend:
            self.legend.set_loc(tuple(corner(places.legend, legend) + inset))
        return places.equation_is_clear and places.legend_is_clear
