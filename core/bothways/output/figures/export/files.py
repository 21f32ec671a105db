"""A figure as a PDF, SVG, PNG or TIFF file."""

import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import call
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas
from PIL import Image

from bothways.errors import BothwaysError
from bothways.files import replacing
from bothways.options import Settings
from bothways.output.figures.export.images import encoded
from bothways.output.figures.export.layout import draw
from bothways.output.figures.figure import Figure
from bothways.output.formats import figure_format
from bothways.project.appearance import DPI

MAX_PIXELS = 200_000_000
Caller = Callable[..., bytes]

_ONE_AT_A_TIME = threading.Lock()
"""matplotlib's settings are global."""
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
"""So that the same figure is the same file."""
_SETTINGS = {
    "pdf.fonttype": 42,
    "svg.hashsalt": "bothways",
    # Hinted text is wider than it was measured.
    "text.hinting": "no_hinting",
    "mathtext.fontset": "custom",
    "mathtext.fallback": "stixsans",
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.4,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.titlesize": "medium",
    "axes.titlepad": 3,
    "axes.labelpad": 3,
    "figure.labelsize": "medium",
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.labelspacing": 0.3,
    "legend.handlelength": 1.8,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
} | {
    f"{axis}tick.{key}": value
    for axis in "xy"
    for key, value in {
        "major.size": 3,
        "major.width": 0.6,
        "major.pad": 2,
        "minor.size": 1.7,
        "minor.width": 0.4,
    }.items()
}


def save_figure(figure: Figure, style: Settings, path: str | Path, apart: Caller = call) -> None:
    """`apart` calls the TIFF encoder, which holds up every thread of its process."""
    content = render(figure, style, figure_format(path), apart=apart)
    with replacing(path) as stream:
        stream.write(content)


def render(
    figure: Figure, style: Settings, form: str, *, outline_text: bool = False, apart: Caller = call
) -> bytes:
    stream = io.BytesIO()
    with own_settings(outline_text):
        canvas = draw(figure, style)
        if form in _UNDATED:
            canvas.savefig(stream, format=form, metadata=_UNDATED[form])
            return stream.getvalue()
        image = _pixels(canvas, style[DPI])
    return apart(encoded, image, form, style[DPI]) if form == "tiff" else encoded(image, form, style[DPI])


@contextmanager
def own_settings(outline_text: bool = False) -> Iterator[None]:
    """matplotlib as it is installed, whatever the user's own plots have made of it."""
    settings: dict[Any, Any] = {k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"}
    settings |= _SETTINGS | {"svg.fonttype": "path" if outline_text else "none"}
    with _ONE_AT_A_TIME, matplotlib.rc_context(settings), warnings.catch_warnings():
        # A letter that no installed font has is drawn as a box.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        warnings.filterwarnings("error", "constrained_layout not applied")
        yield


def _pixels(canvas: Canvas, dpi: int) -> Image.Image:
    """Without an alpha channel, which journals refuse."""
    canvas.set_dpi(dpi)
    if canvas.bbox.width * canvas.bbox.height > MAX_PIXELS:
        raise BothwaysError(
            f"That image would have over {MAX_PIXELS // 10**6} million pixels. Lower its size or dpi."
        )
    painter: Any = FigureCanvasAgg(canvas)
    painter.draw()
    return Image.frombuffer(
        "RGBA", painter.get_width_height(), painter.buffer_rgba(), "raw", "RGBA", 0, 1
    ).convert("RGB")
