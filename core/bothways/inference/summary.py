"""The plain statistics that are reported beside every line."""

import math
from dataclasses import replace

from bothways.points.points import Points


def summarise(points: Points) -> dict[str, float | None]:
    """r, and the means and sample SDs, by their JSON names. They are centred even if the line is not."""
    summary: dict[str, float | None] = dict.fromkeys(("r", "x_mean", "y_mean", "x_sample_sd", "y_sample_sd"))
    if len(points) == 0:
        return summary
    m = (replace(points, through_origin=False) if points.through_origin else points).moments
    summary.update(r=float(m.r) if m.sx > 0 and m.sy > 0 else None, x_mean=float(m.x), y_mean=float(m.y))
    if len(points) > 1:
        root = math.sqrt(len(points) - 1)
        summary.update(x_sample_sd=float(m.sx) / root, y_sample_sd=float(m.sy) / root)
    return summary
