"""Where text and panels lie, as matplotlib itself measures them."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib import axis as matplotlib_axis
from matplotlib.text import Text

from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.output.figures.export.files import own_settings
from bothways.output.figures.export.layout import draw
from bothways.output.figures.export.lettering import Lettering
from bothways.output.figures.figure import Axis, Dots, Figure, Panel, Pen, Texts, level
from bothways.output.figures.placement import text_corners
from bothways.output.figures.ticks import ticks
from tests.output.gallery import CASES, figures


def laid_out(figure, **style):
    with own_settings():
        canvas = draw(figure, Settings(style))
        canvas.draw_without_rendering()
    return canvas


def texts(canvas):
    """Those that are drawn."""
    spare = {
        label
        for axis in canvas.findobj(matplotlib_axis.Axis)
        for tick in axis.majorTicks[len(axis.get_majorticklocs()) :]
        for label in (tick.label1, tick.label2)
    }
    return [
        each for each in canvas.findobj(Text) if each.get_text() and each.get_visible() and each not in spare
    ]


def assert_nothing_collides(canvas):
    with own_settings():
        # A line's box has some air in it.
        things = [(each.get_text(), each.get_window_extent().padded(-0.5)) for each in texts(canvas)]
    within = {
        each
        for axes in canvas.axes
        for part in (*axes.texts, axes.legend_)
        if part
        for each in part.findobj(Text)
    }
    for each, (text, box) in zip(texts(canvas), things, strict=True):
        assert sum(axes.bbox.overlaps(box) for axes in canvas.axes) == (each in within), text
        for axes in canvas.axes if each in within else ():
            points = [line.get_xydata() for line in axes.lines if line.get_linestyle() == "None"]
            assert not box.count_contains(axes.transData.transform(np.vstack([np.empty((0, 2)), *points]))), (
                text
            )
    extents = [(name, *box.extents.tolist()) for name, box in things]
    width, height = canvas.bbox.size
    assert [name for name, x0, y0, x1, y1 in extents if min(x0, y0) < 0 or x1 > width or y1 > height] == []
    assert [
        (a[0], b[0])
        for a, b in combinations(extents, 2)
        if a[1] < b[3] and b[1] < a[3] and a[2] < b[4] and b[2] < a[4]
    ] == []


@pytest.mark.parametrize("width", [84, 174])
@pytest.mark.parametrize("name", CASES)
def test_nothing_is_clipped_or_overlaps_and_the_legend_is_off_the_data(name, width):
    for figure in figures(name):
        assert_nothing_collides(laid_out(figure, width=width))


@pytest.mark.parametrize(
    "style", [{"width": 84, "height": 80}, {"font_size": 16, "title": "A long title " * 9}]
)
def test_the_size_and_style_asked_for(style):
    canvas = laid_out(figures("fit")[0], **style)
    assert_nothing_collides(canvas)
    assert canvas.bbox.width == pytest.approx(style.get("width", 174) * 72 / 25.4)
    assert "height" not in style or canvas.bbox.height == pytest.approx(80 * 72 / 25.4)


@pytest.mark.parametrize("name", CASES)
def test_every_figure_lists_the_excluded_rows_once(name):
    for figure in figures(name):
        assert sum(each.get_text().endswith("rows 4, 9–10") for each in texts(laid_out(figure))) == 1


@pytest.mark.parametrize(
    ("name", "page"), [("fit", 0), ("groups", -1), ("agree", 0), ("agree", 1), ("loop", 0), ("batch", 0)]
)
def test_excluded_points_are_hollow(name, page):
    hollow = [
        place
        for axes in laid_out(figures(name)[page]).axes
        for line in axes.lines
        if line.get_markerfacecolor() == "none"
        for place in line.get_xydata()
    ]
    assert len(hollow) == 3


@pytest.mark.parametrize("style", [{}, {"width": 84}, {"height": 70}])
def test_the_line_of_identity_is_the_diagonal_of_a_square(style):
    (axes,) = laid_out(figures("agree")[0], **style).axes
    assert axes.bbox.width == pytest.approx(axes.bbox.height)
    assert axes.get_xlim() == pytest.approx(axes.get_ylim())


def test_limits_are_in_the_columns_own_units_and_reach_every_small_multiple():
    canvas = laid_out(figures("groups")[-1], x_min=1e-4, x_max=1e-2, x_label="Mass")
    assert [axes.get_xlim() for axes in canvas.axes] == [(-4, -2)] * 3
    assert [each.get_text() for each in texts(canvas)].count("Mass") == 1


@pytest.mark.parametrize(
    ("style", "reason"),
    [
        ({"x_min": 0}, "above zero"),
        ({"y_min": 2, "y_max": 1}, "lower limit to a higher"),
        ({"width": 30, "font_size": 30}, "too small for its text"),
        ({"height": 30, "font_size": 14}, "too small for its text"),
    ],
)
def test_a_style_that_cannot_be_drawn_is_refused(style, reason):
    with pytest.raises(BothwaysError, match=reason):
        laid_out(figures("groups")[0], **style)


def test_a_name_too_long_for_its_lines_keeps_both_ends():
    lettering = Lettering.able_to_write("", 8)
    lines = lettering.wrap("First " + "middle " * 50 + "last 17", 100, most=2)
    assert len(lines) == 2 and lettering.width(*lines) <= 100
    assert lines[0].startswith("First") and lines[1].startswith("…") and lines[1].endswith("last 17")


def test_log_ticks_span_the_axis_in_the_original_units():
    assert [label for _, label in ticks(1.69, 2.55, True, 80)] == ["50", "70", "100", "150", "200", "300"]
    assert ticks(-3.2, 0.2, True, 35) == [(-3, "0.001"), (-2, "0.01"), (-1, "0.1"), (0, "1")]


def test_each_row_of_panels_names_its_categories():
    canvas = laid_out(figures("simulate")[0], width=84)
    rows = {round(axes.bbox.y0) for axes in canvas.axes}
    assert [each.get_text() for each in texts(canvas)].count("Y on X") == len(rows) > 1


def test_blank_panels_keep_a_triangle_in_its_shape():
    dots = Dots(np.arange(3.0), np.arange(3.0))
    panels = [
        Panel(Axis("a"), Axis("b"), [dots], blank=column > row) for row in range(3) for column in range(3)
    ]
    shown = [axes.bbox for axes in laid_out(Figure(panels, 3), width=84).axes if axes.get_visible()]
    assert (
        len(shown) == 6
        and len({round(box.x0) for box in shown}) == len({round(box.y0) for box in shown}) == 3
    )


@pytest.mark.parametrize("other", [0.53, 0.47])
def test_a_line_s_label_goes_to_the_side_that_no_other_line_crosses(other):
    label = Texts(np.array([1.0]), np.array([0.5]), ["Bias"], "right")
    panel = Panel(Axis(), Axis(), [level(0.5, Pen()), level(other, Pen()), label])
    _, bottom = text_corners(label, panel, ((0, 1), (0, 1)), (400, 200), [(40, 10)], 4)[0]
    assert not bottom <= 200 * other <= bottom + 10


def test_an_axis_has_one_notation():
    assert [label for _, label in ticks(2e6, 1.1e7, False, 20)] == ["5e6", "1.0e7"]


def test_a_shared_label_is_centred_under_its_panels():
    canvas = laid_out(figures("simulate")[0])
    (label,) = (each for each in texts(canvas) if each.get_text() == "Fitted slope")
    with own_settings():
        ends = label.get_window_extent().intervalx
    assert ends.mean() == pytest.approx((canvas.axes[0].bbox.x0 + canvas.axes[-1].bbox.x1) / 2, abs=1)
