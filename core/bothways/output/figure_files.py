"""Drawing a figure to a file, with matplotlib."""

import io
import math
import textwrap
import threading
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm, Normalize, to_rgb
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bothways.errors import BothwaysError
from bothways.files import replacing
from bothways.options import Option, Settings
from bothways.output import palette
from bothways.output.density import MOST_DOTS, density
from bothways.output.figure import FAINT, INK, Axis, Band, Curve, Dots, Figure, Mark, Panel, Pen, Rule, Span
from bothways.output.fonts import families_for, wrapped
from bothways.output.ticks import ticks
from bothways.project import appearance as look

FIGURE_FORMATS = {".pdf": "pdf", ".svg": "svg", ".png": "png", ".tif": "tiff", ".tiff": "tiff"}
MOST_PIXELS = 200_000_000
MM_PER_INCH = 25.4

_COLOURS = {INK: "#000000", FAINT: "#666666"}
_MARKERS = "os^D"
_ONE_AT_A_TIME = threading.Lock()
"""matplotlib's settings are global."""


def save_figure(figure: Figure, style: Settings, path: str | Path) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in FIGURE_FORMATS:
        raise BothwaysError(f"A figure is saved as {', '.join(FIGURE_FORMATS)}; not as “{Path(path).name}”.")
    content = render(figure, style, FIGURE_FORMATS[suffix])
    with replacing(path) as stream:
        stream.write(content)


def render(figure: Figure, style: Settings, form: str, *, outline_text: bool = False) -> bytes:
    figure = _styled(figure, style)
    stream = io.BytesIO()
    with (
        _ONE_AT_A_TIME,
        matplotlib.rc_context(_settings(figure, style, outline_text)),
        warnings.catch_warnings(),
    ):
        # A letter that no installed font has, or a figure too small for its text, is still drawn.
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        canvas = _compose(figure, style)
        raster = form in ("png", "tiff")
        if raster and math.prod(canvas.get_size_inches() * style[look.DPI]) > MOST_PIXELS:
            raise BothwaysError(
                f"That image would have over {MOST_PIXELS // 10**6} million pixels. Lower its size or dpi."
            )
        extra: dict[str, Any] = {"pil_kwargs": {"compression": "tiff_lzw"}} if form == "tiff" else {}
        canvas.savefig(stream, format=form, dpi=style[look.DPI] if raster else 300, **extra)
    return stream.getvalue()


def _styled(figure: Figure, style: Settings) -> Figure:
    def restyled(axis: Axis, label: str | None, *limits: Option[float | None]) -> Axis:
        ends = [style[option] for option in limits]
        if axis.log and any(end is not None and end <= 0 for end in ends):
            raise BothwaysError("The limits of a log axis must be above zero.")
        low, high = (
            own if end is None else math.log10(end) if axis.log else end
            for end, own in zip(ends, axis.limits, strict=True)
        )
        return replace(axis, label=axis.label if label is None else label, limits=(low, high))

    panels = figure.panels[:1] if style[look.MAIN_PANEL_ONLY] else figure.panels
    restyled_panels = []
    for index, panel in enumerate(panels):
        first, like_first = (
            index == 0,
            figure.columns > 1 and panel.y == panels[0].y and panel.x == panels[0].x,
        )
        x = (
            restyled(panel.x, style[look.X_LABEL], look.X_MIN, look.X_MAX)
            if first or like_first or figure.share_x
            else panel.x
        )
        y = restyled(panel.y, style[look.Y_LABEL], look.Y_MIN, look.Y_MAX) if first or like_first else panel.y
        restyled_panels.append(panel if (x, y) == (panel.x, panel.y) else replace(panel, x=x, y=y))
    if any(low >= high for low, high in restyled_panels[0].spans):
        raise BothwaysError("An axis must run from a lower limit to a higher one.")
    title = figure.title if style[look.TITLE] is None else style[look.TITLE] or ""
    return replace(figure, panels=restyled_panels, title=title, columns=min(figure.columns, len(panels)))


def _settings(figure: Figure, style: Settings, outline_text: bool) -> dict[Any, Any]:
    texts = [figure.title, figure.caption, *(mark.label for mark in figure.legend)]
    texts += [
        text
        for panel in figure.panels
        for text in (panel.title, panel.x.label, panel.y.label, *panel.x.names, *panel.y.names)
    ]
    own = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    return own | {
        "font.family": families_for("".join(texts)),
        "font.size": style[look.FONT_SIZE],
        "text.parse_math": False,
        "pdf.fonttype": 42,
        "svg.fonttype": "path" if outline_text else "none",
        "svg.hashsalt": "bothways",
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": "medium",
        "xtick.major.width": 0.6,
        "ytick.major.width": 0.6,
        "xtick.major.size": 3,
        "ytick.major.size": 3,
        "legend.frameon": False,
        "legend.handlelength": 3,
        "legend.columnspacing": 1.2,
    }


def _compose(figure: Figure, style: Settings) -> Canvas:
    width, size = style[look.WIDTH] / MM_PER_INCH, style[look.FONT_SIZE]
    columns, rows = figure.columns, -(-len(figure.panels) // figure.columns)
    digits = width * 72 / (0.62 * size)
    entries = [wrapped(mark.label, digits - 10) for mark in figure.legend]
    widest = max((len(line) for entry in entries for line in entry.splitlines()), default=0)
    across = max(1, min(len(entries), int(digits / (0.95 * widest + 8))))
    heading = wrapped("\n".join(filter(None, (figure.title, figure.caption))), digits)
    lines = (
        heading.count("\n") + bool(heading) + -(-sum(entry.count("\n") + 1 for entry in entries) // across)
    )
    heights = [panel.height for panel in figure.panels[::columns]]
    natural = (
        width / columns * (0.55 * sum(heights))
        + (0.5 if figure.share_x else 0.55 * rows)
        + 1.5 * size / 72 * lines
    )
    if columns == 1 and rows > 1:
        natural = min(natural, 1.25 * width + 1.5 * size / 72 * lines)
    height = style[look.HEIGHT]
    canvas = Canvas(
        figsize=(width, natural if height is None else height / MM_PER_INCH), layout="constrained"
    )
    FigureCanvasAgg(canvas)
    grid = canvas.add_gridspec(rows, columns, height_ratios=heights)
    drawn = [canvas.add_subplot(grid[divmod(index, columns)]) for index in range(len(figure.panels))]
    for index, (axes, panel) in enumerate(zip(drawn, figure.panels, strict=True)):
        tall = canvas.get_figheight() * 72 / (0.62 * size) * panel.height / sum(heights)
        _frame(axes, panel, digits / columns - 6, tall * 0.85, figure.share_x and index < len(drawn) - 1)
    if heading:
        canvas.suptitle(heading, fontsize=size)
    if entries:
        canvas.legend(
            [_handle(mark) for mark in figure.legend], entries, loc="outside lower center", ncols=across
        )
    if figure.scale:
        scale = figure.scale
        colours = ScalarMappable(
            (LogNorm if scale.log else Normalize)(scale.low, scale.high),
            LinearSegmentedColormap.from_list("", palette.SCALE),
        )
        canvas.colorbar(colours, ax=drawn, label=scale.label, fraction=0.04, format="%g")
    # The ranges depend on the room that the text leaves, and the text on the ranges.
    spans = [panel.spans for panel in figure.panels]
    for _ in range(2):
        for axes, panel, (x, y) in zip(drawn, figure.panels, spans, strict=True):
            _set_ranges(axes, panel, spans[0][0] if figure.share_x else x, y, size)
        if engine := canvas.get_layout_engine():
            engine.execute(canvas)
        spans = [_with_aspect(axes, panel) for axes, panel in zip(drawn, figure.panels, strict=True)]
    canvas.set_layout_engine("none")
    for axes, panel, (x, y) in zip(drawn, figure.panels, spans, strict=True):
        x = spans[0][0] if figure.share_x else x
        _set_ranges(axes, panel, x, y, size)
        for mark in panel.marks:
            _draw(axes, mark, x, y, panel.dot_count)
    return canvas


def _frame(axes: Axes, panel: Panel, wide: float, tall: float, x_below: bool) -> None:
    axes.set_title(wrapped(panel.title, wide))
    axes.set_ylabel(wrapped(panel.y.label, max(tall, 12)))
    axes.set_xlabel("" if x_below else wrapped(panel.x.label, wide))
    axes.tick_params(labelbottom=not x_below)
    axes.set_autoscale_on(False)
    axes.set_box_aspect(1 if panel.square else None)


def _with_aspect(axes: Axes, panel: Panel) -> tuple[Span, Span]:
    (x0, x1), (y0, y1) = panel.spans
    if not panel.equal_aspect:
        return panel.spans
    unit = max((x1 - x0) / axes.bbox.width, (y1 - y0) / axes.bbox.height)
    more_x, more_y = (unit * axes.bbox.width - (x1 - x0)) / 2, (unit * axes.bbox.height - (y1 - y0)) / 2
    return (x0 - more_x, x1 + more_x), (y0 - more_y, y1 + more_y)


def _set_ranges(axes: Axes, panel: Panel, x: Span, y: Span, size: float) -> None:
    digit = 0.62 * size * axes.figure.dpi / 72
    for drawn, axis, span, room in (
        (axes.xaxis, panel.x, x, axes.bbox.width / digit),
        (axes.yaxis, panel.y, y, axes.bbox.height / digit),
    ):
        marks = [(float(i), textwrap.fill(name, 22)) for i, name in enumerate(axis.names)] or ticks(
            *span, axis.log, room, upright=drawn is axes.yaxis
        )
        drawn.set_ticks([place for place, _ in marks], [label for _, label in marks])
    if len(panel.x.names) > 3:
        axes.tick_params(axis="x", labelrotation=90)
    axes.set(xlim=x, ylim=y)


def _colour(name: str) -> str:
    return _COLOURS.get(name, name)


def _stroke(pen: Pen) -> dict[str, Any]:
    return {
        "color": _colour(pen.colour),
        "linewidth": 1.1 * pen.width,
        "linestyle": (0, pen.dash) if pen.dash else "-",
    }


def _marker(dots: Dots, count: int = 0) -> dict[str, Any]:
    colour = _colour(dots.colour)
    return {
        "linestyle": "none",
        "marker": _MARKERS[dots.shape],
        "markersize": dots.size * (3.2 if count < 500 or dots.hollow else 1.8),
        "markeredgewidth": 0.7 if dots.hollow else 0,
        "markeredgecolor": colour,
        "markerfacecolor": "none" if dots.hollow else (*to_rgb(colour), 0.8),
    }


def _handle(mark: Mark) -> Line2D | Patch:
    if isinstance(mark, Band):
        return Patch(color=_colour(mark.colour), alpha=0.18, linewidth=0)
    return Line2D([], [], **(_marker(mark) if isinstance(mark, Dots) else _stroke(mark.pen)))


def _draw(axes: Axes, mark: Mark, x: Span, y: Span, dot_count: int) -> None:
    match mark:
        case Rule():
            axes.plot(*mark.across(x, y), **_stroke(mark.pen))
        case Curve():
            axes.plot(mark.x, mark.y, **_stroke(mark.pen))
        case Band():
            reach = (y[0] - (y[1] - y[0]), y[1] + (y[1] - y[0]))
            axes.fill_between(
                mark.x,
                np.clip(mark.low, *reach),
                np.clip(mark.high, *reach),
                color=_colour(mark.colour),
                alpha=0.18,
                linewidth=0,
            )
        case Dots():
            shown: Any = slice(None)
            if len(mark.x) > MOST_DOTS:
                cells = [
                    max(8, round(72 / 1.5 * length / axes.figure.dpi))
                    for length in (axes.bbox.width, axes.bbox.height)
                ]
                found = density(mark, x, y, cells[0], cells[1])
                if (shown := found.few) is None:
                    red, green, blue = (round(255 * part) for part in to_rgb(_colour(mark.colour)))
                    image = found.image((red, green, blue), (0, 0, 0))
                    axes.imshow(image, extent=(*x, *y), origin="lower", aspect="auto", interpolation="none")
                    return
            axes.plot(mark.x[shown], mark.y[shown], **_marker(mark, dot_count))
