"""For every style option, what Qt has on screen is what matplotlib has in the file."""

import numpy as np
import pytest
from matplotlib.colors import to_hex, to_rgba
from matplotlib.patches import FancyArrowPatch, Polygon
from PySide6.QtGui import QColor

import bothways
from bothways.options import Settings
from bothways.output.figures.export.artists import usual_dot
from bothways.output.figures.export.files import own_settings
from bothways.output.figures.export.layout import draw
from bothways.output.figures.maths import Maths, as_plain
from bothways.output.figures.style import styled
from bothways.output.pages.composing import Composer
from bothways.output.pages.presentations import present
from bothways.progress import unwatched
from bothways.project.appearance import STYLE_OPTIONS
from bothways_gui import theme
from bothways_gui.plots.dots import DOT_PIXELS
from bothways_gui.plots.figure_view import FigureView
from bothways_gui.runner import Runner
from tests.output.style_cases import STYLES, table

ONLY_FOR_FILES = {"width", "height", "dpi"}
ONLY_WHEN_GIVEN = {"x_step", "y_step", "legend_at", "equation_at", "font"}
"""Otherwise each renderer chooses, to suit its size."""


def paint(red, green, blue, alpha):
    """Black on paper is the theme's ink on screen, and grey its faint colour."""
    name = to_hex((red, green, blue))
    own = {theme.colour("ink").name(): "#000000", theme.colour("faint").name(): "#666666"}
    return own.get(name, name), round(alpha, 2)


def share(start, length, whole):
    return round(start / (whole - length) * 2) / 2


def in_file(canvas):
    axes = canvas.axes[0]
    legend = axes.legend_ or next(iter(canvas.legends), None)
    equation, *words = axes.texts
    lines = [line for line in axes.lines if line.get_ls() != "None"]
    arrows = [each for each in axes.patches if isinstance(each, FancyArrowPatch)]

    def plain(text):
        return as_plain(Maths(text.get_text()))

    def place(artist):
        box = artist.get_window_extent().transformed(axes.transAxes.inverted())
        return share(box.x0, box.width, 1), share(box.y0, box.height, 1)

    return {
        "panels": [each.get_title("left") for each in canvas.axes],
        "limits": np.round([axes.get_xlim(), axes.get_ylim()], 6).tolist(),
        "lines": sorted(
            [(*paint(*to_rgba(each.get_color())), each.get_lw(), each.is_dashed()) for each in lines]
            + [(*paint(*each.get_edgecolor()), each.get_lw(), False) for each in arrows]
        ),
        "arrowheads": len(arrows),
        "bands": [paint(*each.get_facecolor()) for each in axes.patches if isinstance(each, Polygon)],
        "points": [
            (
                *paint(*to_rgba(each.get_mec())),
                each.get_mfc() != "none",
                each.get_marker() == "o",
                round(each.get_ms() / usual_dot(axes.bbox.width), 2),
                len(each.get_xdata()),
            )
            for each in axes.lines
            if each not in lines
        ],
        "labels": [plain(axes.xaxis.label) or plain(canvas.axes[-1].xaxis.label), plain(axes.yaxis.label)],
        "title": [plain(each) for each in canvas.texts],
        "equation": plain(equation).splitlines(),
        "legend": sorted(map(plain, legend.texts)) if legend else [],
        "words": sorted(map(plain, words)),
        "frame": axes.spines["top"].get_visible(),
        "grid": axes.xaxis.get_gridlines()[0].get_visible(),
        "ticks_inside": axes.xaxis.get_tick_params()["direction"] == "in",
        "font_size": round(axes.yaxis.label.get_size() / 8, 2),
        "font": axes.yaxis.label.get_fontname()
        in ("Times New Roman", "Times", "Liberation Serif", "Nimbus Roman", "STIXGeneral"),
        "x_step": np.diff(axes.get_xticks()).round(6).max(),
        "y_step": np.diff(axes.get_yticks()).round(6).max(),
        "equation_at": place(equation),
        "legend_at": place(legend) if legend else None,
    }


def on_screen(plot):
    view = plot.panels[0]
    strokes = [
        shape for layer in (view._curves, view._hairlines, view.drawn_rules) for _, shape in layer.shapes
    ]
    entries = [*plot.legend.entries, *(view.legend.lines if view.legend.isVisible() else ())]

    def place(inset):
        box, frame = inset.mapRectToParent(inset.boundingRect()), view.view.rect()
        return share(box.x(), box.width(), frame.width()), 1 - share(box.y(), box.height(), frame.height())

    def step(ruler):
        places = list(ruler.marks(*ruler.range, 800))
        return np.diff(ruler.data_scale.to_data(np.array(places))).round(6).max()

    def points(scatter):
        filled = scatter.opts["pen"].style() == scatter.opts["pen"].style().NoPen
        colour = scatter.opts["brush" if filled else "pen"].color()
        is_round = any(scatter.opts["symbol"].elementAt(n).isCurveTo() for n in range(2))
        return (
            *paint(*colour.getRgbF()),
            filled,
            is_round,
            round(scatter.opts["size"] / DOT_PIXELS, 2),
            len(scatter.data),
        )

    return {
        "panels": [each.title.text for each in plot.panels],
        "limits": np.round(view.box(), 6).tolist(),
        "lines": sorted(
            (
                *paint(*pen.color().getRgbF()),
                round(pen.widthF() / theme.PIXELS_PER_POINT, 2),
                bool(pen.dashPattern()),
            )
            for pen in strokes
        ),
        "arrowheads": len(view._curves.arrows),
        "bands": [paint(*QColor(colour).getRgbF()) for _, colour in view._bands.shapes],
        "points": [points(each) for each in view.dots._scatters if len(each.data)],
        "labels": [as_plain(view.x_label.text or plot.panels[-1].x_label.text), as_plain(view.y_label.text)],
        "title": [as_plain(text) for mark, text in entries if mark is None],
        "equation": [as_plain(text) for _, text in view.equation.lines],
        "legend": sorted(as_plain(text) for mark, text in entries if mark),
        "words": sorted(mark.texts[index] for mark, index, _ in view.words.placed()),
        "frame": view.backdrop.isVisible() and view.backdrop.look.boxed,
        "grid": view.backdrop.isVisible() and view.backdrop.look.grid,
        "ticks_inside": view.bottom.style["tickLength"] < 0,
        "font_size": round(view.y_label.font().pointSizeF() / plot.font().pointSizeF(), 2),
        "font": "Times New Roman" in view.y_label.font().families(),
        "x_step": step(view.bottom),
        "y_step": step(view.left),
        "equation_at": place(view.equation),
        "legend_at": place(view.legend),
    }


@pytest.fixture
def both(qtbot):
    theme.apply_theme("light")
    plot = FigureView(Runner())
    qtbot.addWidget(plot)
    plot.resize(1100, 750)
    plot.show()
    data = table()
    presentation = present(bothways.fit(data=data, x="mass", y="length", method="y-on-x").result)

    def show(given):
        style = Settings.parse(STYLE_OPTIONS, given)
        figure = Composer(presentation, {}).figure(presentation.pages()[0], style, unwatched)
        plot.display(styled(figure, style))
        qtbot.waitUntil(lambda: plot.complete and not any(view.resting.isActive() for view in plot.panels))
        with own_settings():
            return on_screen(plot), in_file(draw(figure, style)), plot.grab().toImage()

    return show


@pytest.mark.parametrize("key", sorted(set(STYLES) - ONLY_FOR_FILES))
def test_screen_and_export_agree(both, key):
    *plain, plain_pixels = both({})
    screen, file, pixels = both({key: STYLES[key]})
    compared = [name for name in screen if name == key or name not in ONLY_WHEN_GIVEN]
    assert {name: screen[name] for name in compared} == {name: file[name] for name in compared}
    assert any(screen[name] != plain[0][name] for name in compared) and pixels != plain_pixels
