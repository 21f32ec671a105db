"""The posterior of a line: a corner plot, a summary, and the draws themselves."""

from itertools import product

import numpy as np

from bothways.arrays import Floats
from bothways.inference.fit import Fit
from bothways.inference.intervals.posterior import Posterior
from bothways.output import numbers
from bothways.output.figures import palette
from bothways.output.figures.figure import FAINT, INK, Axis, Curve, Dots, Figure, Panel, Pen, steps, upright
from bothways.output.pages.fit.equation import intercept_name
from bothways.output.tables.table import Table, estimates, figures, words
from bothways.progress import Progress

BINS = 36
MAX_DOTS = 1500
CONTOURS = (0.68, 0.95)


def _named_draws(fit: Fit) -> dict[str, Floats]:
    draws = fit.draws or {}
    scatter = next((each.label for each in fit.statistics() if each.key == "scatter"), "Scatter in Y")
    return dict(zip(("Slope", intercept_name(fit), scatter), draws.values(), strict=True))


def _title(fit: Fit) -> str:
    return fit.title if fit.group is None else f"{fit.title}, group {fit.group}"


def _span(values: Floats) -> tuple[float, float]:
    low, high = np.quantile(values, [0.001, 0.999]).tolist()
    margin = 0.05 * (high - low) or 1.0
    return low - margin, high + margin


def _histogram(values: Floats, axis: Axis, level: float) -> Panel:
    heights, edges = np.histogram(values, BINS, _span(values))
    outline = Curve(*steps(heights / heights.max(), edges), Pen(INK), key="posterior")
    ends = np.quantile(values, [(1 - level) / 2, (1 + level) / 2])
    marks = [upright(end, palette.REFERENCE, f"{numbers.percent(level)} limits") for end in ends]
    return Panel(axis, Axis("Density", limits=(0, 1.05), step=0.5), [outline, *marks])


def _contours(x: Floats, y: Floats) -> Curve:
    """Those that hold each share of the draws. The density is smoothed along the cloud's own axes."""
    from contourpy import contour_generator
    from scipy.ndimage import gaussian_filter

    sx, sy = (np.subtract(*np.quantile(each, [0.84, 0.16])) / 2 or 1.0 for each in (x, y))
    u, v = (x - np.median(x)) / sx, (y - np.median(y)) / sy
    shear = np.clip(u, -4, 4) @ np.clip(v, -4, 4) / (np.clip(u, -4, 4) @ np.clip(u, -4, 4) or 1.0)
    rest = float(np.subtract(*np.quantile(v - shear * u, [0.84, 0.16]))) / 2 or 1.0
    w = (v - shear * u) / rest
    edges = np.linspace(-6, 6, 121)
    density = gaussian_filter(np.histogram2d(w, u, (edges, edges))[0], 2.5)
    rows, columns = (np.clip(np.searchsorted(edges, each) - 1, 0, 119) for each in (w, u))
    middles = (edges[1:] + edges[:-1]) / 2
    lines = contour_generator(middles, middles, density)
    heights = np.quantile(density[rows, columns], [1 - share for share in CONTOURS])
    parts = [
        np.vstack([np.asarray(part), [np.nan, np.nan]]) for height in heights for part in lines.lines(height)
    ]
    u, w = np.vstack([np.empty((0, 2)), *parts]).T
    label = f"{' and '.join(map(numbers.percent, CONTOURS))} of the draws"
    return Curve(
        np.median(x) + sx * u, np.median(y) + sy * (shear * u + rest * w), Pen(INK), label, key="contours"
    )


def corner_plot(fit: Fit, progress: Progress) -> Figure:
    draws = _named_draws(fit)
    axes, values = [Axis(name, limits=_span(each)) for name, each in draws.items()], list(draws.values())
    panels = []
    for row, column in product(range(len(axes)), repeat=2):
        x, y = values[column], values[row]
        if column > row:
            panels.append(Panel(Axis(), Axis(), [], blank=True))
        elif column == row:
            panels.append(_histogram(x, axes[row], fit.level))
        else:
            dots = Dots(x[:MAX_DOTS], y[:MAX_DOTS], FAINT, size=0.6, opacity=0.35, key="draws")
            panels.append(Panel(axes[column], axes[row], [dots, _contours(x, y)]))
    return Figure(panels, len(axes), caption=f"Posterior of {_title(fit)}")


def summary_table(fits: list[Fit]) -> Table:
    rows = [(fit, name, values) for fit in fits for name, values in _named_draws(fit).items()]
    level = fits[0].level
    posteriors = [fit.uncertainty for fit in fits if isinstance(fit.uncertainty, Posterior)]
    limits = [tuple(np.quantile(values, [(1 - level) / 2, (1 + level) / 2]).tolist()) for *_, values in rows]
    worst = min(posteriors, key=lambda each: each.draws.effective)
    check = worst.caution or (
        f"Check passed: the {worst.draws.theta.shape[1]:,} draws are worth "
        f"{worst.draws.effective:,.0f} independent ones."
    )
    fields = [
        *([] if fits[0].group is None else [words("Group", [fit.group for fit, *_ in rows])]),
        words("Quantity", [name for _, name, _ in rows]),
        *estimates("Median", [float(np.median(values)) for *_, values in rows], limits, level),
    ]
    return Table(f"Posterior of {fits[0].title}", fields, f"The priors are {worst.priors}. {check}")


def draws_table(fits: list[Fit]) -> Table:
    draws = [_named_draws(fit) for fit in fits]
    fields = [figures(name, np.concatenate([each[name] for each in draws]), digits=7) for name in draws[0]]
    if fits[0].group is not None:
        groups = [fit.group for fit, each in zip(fits, draws, strict=True) for _ in each["Slope"]]
        fields.insert(0, words("Group", groups))
    return Table(f"Draws from the posterior of {fits[0].title}", fields)
