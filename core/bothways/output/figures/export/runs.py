"""A line of text as runs of words and of mathematics, each measured once. Lengths are in points.

matplotlib would parse the whole line as mathematics, which is slow, and set it letter by letter, which cannot
be edited. Few runs of mathematics are ever new.
"""

import re
from functools import lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

DOLLAR = re.compile(r"(?<!\\)\$")


def runs(line: str, font: FontProperties) -> list[tuple[str, bool, float]]:
    """Each with whether it is mathematics, and how far it moves the pen."""
    parts = [
        (f"${part}$", True) if index % 2 else (part.replace(r"\$", "$"), False)
        for index, part in enumerate(DOLLAR.split(line))
        if part
    ]
    # The bar stands in for the next letter, so that a space before it counts.
    return [
        (run, is_maths, _extent(f"|{run}|", font, is_maths)[0] - _extent("||", font, is_maths)[0])
        for run, is_maths in parts
    ]


def extent(line: str, font: FontProperties, has_maths: bool) -> tuple[float, float, float]:
    """Its width, its height, and how much of that lies below the baseline."""
    if not has_maths:
        return _extent(line, font, False)
    found = runs(line, font)
    boxes = [_extent(run, font, is_maths) for run, is_maths, _ in found] or [(0.0, 0.0, 0.0)]
    above, below = max(height - depth for _, height, depth in boxes), max(depth for *_, depth in boxes)
    return sum(advance for *_, advance in found), above + below, below


_extent = lru_cache(maxsize=20_000)(text_to_path.get_text_width_height_descent)
