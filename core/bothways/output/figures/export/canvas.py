"""matplotlib's figure, with its text measured and drawn in `runs`."""

import math
from functools import lru_cache
from typing import Any

from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.textpath import TextToPath

from bothways.output.figures.export.runs import extent, runs


class _Measurer(RendererBase):
    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> tuple[float, float, float]:
        return extent(s, prop, ismath)


class ForLayout(FigureCanvasBase):
    """It draws nothing, and measures at 72 dpi."""

    _measurer = _Measurer()

    def get_renderer(self) -> RendererBase:
        return self._measurer


class _Outlines(TextToPath):
    """One for all figures, so that the same words and mathematics are not set again for each."""

    def get_glyphs_with_font(self, font: Any, s: str, glyph_map: Any = None, *_: Any, **__: Any) -> Any:
        places, outlines, rules = _set_in(font, s)
        return places, {key: each for key, each in outlines.items() if key not in glyph_map}, rules


_OUTLINES = _Outlines()
_set_in = lru_cache(maxsize=200)(TextToPath().get_glyphs_with_font)


class Canvas(Figure):
    def draw(self, renderer: Any) -> None:
        draw_text, own_measure = renderer.draw_text, renderer.get_text_width_height_descent
        scale = renderer.points_to_pixels(1.0)

        def measure(text: str, font: Any, ismath: Any) -> list[float]:
            return [scale * each for each in extent(text, font, ismath)]

        def in_runs(
            gc: Any,
            x: float,
            y: float,
            text: str,
            font: Any,
            angle: float,
            ismath: Any = False,
            mtext: Any = None,
        ) -> None:
            if not ismath:
                draw_text(gc, x, y, text, font, angle, ismath=False, mtext=mtext)
                return
            turn = math.radians(-angle if renderer.flipy() else angle)
            for run, is_maths, advance in runs(text, font):
                draw_text(gc, x, y, run, font, angle, ismath=is_maths)
                x, y = x + scale * advance * math.cos(turn), y + scale * advance * math.sin(turn)

        # A vector file has a second renderer, behind the one that is passed.
        getattr(draw_text, "__self__", renderer)._text2path = _OUTLINES
        renderer.draw_text, renderer.get_text_width_height_descent = in_runs, measure
        try:
            super().draw(renderer)
        finally:
            renderer.draw_text, renderer.get_text_width_height_descent = draw_text, own_measure
