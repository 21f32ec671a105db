"""matplotlib's figure, with the words beside any mathematics kept whole."""

import math
import re
from typing import Any

from matplotlib.figure import Figure


class Canvas(Figure):
    def draw(self, renderer: Any) -> None:
        """matplotlib would set all of such a line letter by letter, which cannot be edited."""
        draw_text = renderer.draw_text

        def width(text: str, font: Any, is_maths: bool) -> float:
            # The bar stands in for the next letter, so that a space before it counts.
            with_bar, bar = (
                renderer.get_text_width_height_descent(each, font, is_maths)[0]
                for each in (f"|{text}|", "||")
            )
            return float(with_bar - bar)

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
            for index, part in enumerate(re.split(r"(?<!\\)\$", text)):
                is_maths = index % 2 == 1
                run = f"${part}$" if is_maths else part.replace(r"\$", "$")
                if part:
                    draw_text(gc, x, y, run, font, angle, ismath=is_maths)
                    advance = width(run, font, is_maths)
                    x, y = x + advance * math.cos(turn), y + advance * math.sin(turn)

        renderer.draw_text = in_runs
        try:
            super().draw(renderer)
        finally:
            renderer.draw_text = draw_text
