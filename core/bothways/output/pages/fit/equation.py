"""A line's equation, with enough digits to give the line back."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats
from bothways.inference.fit import Fit
from bothways.inference.pivot import PIVOT
from bothways.output import numbers
from bothways.output.figures import maths
from bothways.points.declared_errors import X, Y
from bothways.points.observations import Observations
from bothways.wording import counted

TOLERANCE = 0.1
"""How far the printed line may stray from the fitted one, as a share of its band's half-width."""
NOISE = 1e-13
"""Of the size of the terms: the arithmetic knows the line no better."""


@dataclass(frozen=True)
class Coefficients:
    slope: str
    constant: str
    """The intercept; or, if Y is a logarithm, 10 to that power."""
    extra_digits: bool
    """Whether rounding each to its own uncertainty would have moved the line."""


def _place(size: float) -> int:
    """Of the first digit."""
    return math.floor(math.log10(abs(size) or 1e-300))


@np.errstate(all="ignore")
def _allowed_error(fit: Fit, x: Floats) -> Floats:
    moments = fit.points.moments
    if fit.uncertainty is not None:
        low, high = fit.uncertainty.limits_at(x)
        if np.isfinite(high - low).all():
            return np.asarray(TOLERANCE * (high - low) / 2)
    return np.full(len(x), TOLERANCE * moments.residual_root(fit.line.slope) / fit.n)


def _is_factor(fit: Fit) -> bool:
    return fit.problem.settings[Y.log] and abs(fit.intercept or 0) < 300


def coefficients(fit: Fit) -> Coefficients:
    """Each to the second digit of its uncertainty, and further while the line would stray among the points.

    Far from x = 0 both are very uncertain, but their errors cancel, and rounding errors do not.
    """
    slope, intercept, factor = fit.slope or 0.0, fit.intercept or 0.0, _is_factor(fit)
    x = np.linspace(fit.points.x.min(), fit.points.x.max(), 9)
    x = np.append(x, np.clip(fit.line.x, x[0], x[-1]))
    reach = float(np.abs(x - fit.intercept_x).max()) or 1.0
    noise = NOISE * (abs(slope) * reach + abs(intercept)) or 1e-300
    allowed = np.maximum(_allowed_error(fit, x), noise)
    constant = 10**intercept if factor else intercept
    # What a unit of each coefficient adds to the line's height.
    leverage = (reach, 1 / (constant * math.log(10)) if factor else 1.0)

    halves = [numbers.half_width(ci) or math.inf for ci in (fit.slope_ci, fit.intercept_ci)]
    halves[1] /= leverage[1]
    exact = [not noise < half * lever < math.inf for half, lever in zip(halves, leverage, strict=True)]
    usual = [
        max(_place(value) - 5 if bare else _place(half) - 1, _place(noise / lever))
        for value, half, bare, lever in zip((slope, constant), halves, exact, leverage, strict=True)
    ]
    if factor:
        usual[1] = min(usual[1], _place(constant) - 1)

    places, step = usual, float(allowed.max()) * 100
    while step > noise / 100:
        b, a = round(slope, -places[0]), round(constant, -places[1])
        stray = (b - slope) * (x - fit.intercept_x) + (math.log10(a) if factor else a) - intercept
        if (np.abs(stray) <= allowed).all():
            break
        step /= 10
        places = [min(own, _place(step / lever)) for own, lever in zip(usual, leverage, strict=True)]
    return Coefficients(
        numbers.to_place(slope, places[0], trim=exact[0]),
        numbers.to_place(constant, places[1], trim=exact[1], compact=factor),
        places != usual,
    )


def needs_equation(fit: Fit) -> bool:
    """Whether a table's slope and intercept are not enough to draw the line by."""
    if fit.slope is None:
        return False
    return (
        fit.intercept is None
        or bool(fit.intercept_x)
        or fit.problem.settings[Y.log]
        or coefficients(fit).extra_digits
    )


def equation(fit: Fit, observations: Observations | None = None) -> str:
    """In whichever form exists; on log axes, as the power or exponential law that it is.

    Given the observations, it says what a time is measured in.
    """
    if fit.slope is None:
        return ""
    return ", ".join([formula(fit), *time_clauses(observations)])


def intercept_name(fit: Fit) -> str:
    pivot = fit.problem.settings[PIVOT]
    return "Intercept" if pivot is None else f"Intercept at {pivot:.6g}".replace("-", numbers.MINUS)


def time_clauses(observations: Observations | None) -> list[str]:
    scales = {"x": observations.x_time, "y": observations.y_time} if observations else {}
    return [f"{letter} in {scale}" for letter, scale in scales.items() if scale]


def formula(fit: Fit, typeset: bool = False) -> str:
    log_x, log_y = fit.problem.settings[X.log], fit.problem.settings[Y.log]
    x, y, log = ("$x$", "$y$", "log$_{10}$") if typeset else ("x", "y", "log₁₀")
    written: Callable[[str], str] = maths.number if typeset else str
    term = f"{log} {x}" if log_x else x
    if fit.intercept is None:
        spread = float(fit.points.moments.sx) / fit.n
        return f"{term} = {written(numbers.rounded(fit.x_intercept, spread, digits=12))}"
    found = coefficients(fit)
    b, a = written(found.slope), written(found.constant)
    if pivot := fit.intercept_x and fit.problem.settings[PIVOT]:
        size = f"{abs(pivot):.10g}"
        x = f"({x}/{size})" if log_x else f"({x} {numbers.MINUS if pivot > 0 else '+'} {size})"
        term = f"{log}{x}" if log_x else x
    if _is_factor(fit) and not typeset:
        return f"y = {a} · " + (f"{x}^{b}" if log_x else f"10^({b} {x})")
    if _is_factor(fit):
        exponent = b.replace("$", "").replace("×", r"{\times}")
        x = x.replace("$", "")
        return f"{y} = {a} " + (f"${x}^{{{exponent}}}$" if log_x else f"· 10$^{{{exponent}\\,{x}}}$")
    constant = f" {numbers.MINUS} {a[1:]}" if a.startswith(numbers.MINUS) else f" + {a}"
    constant = "" if fit.points.through_origin or a == "0" else constant
    return f"{f'{log} {y}' if log_y else y} = {b} {term}{constant}"


def for_figure(fit: Fit, observations: Observations, r_squared: bool) -> list[str]:
    """The equation, and beneath it what is quoted with such a line."""
    ci_name = numbers.ci_name(fit.level)
    quoted = [each for each in fit.statistics() if each.in_legend and (r_squared or each.key != "mswd")]
    lines = [formula(fit, typeset=True), *(f"${text[0]}${text[1:]}" for text in time_clauses(observations))]
    for each in fit.derived:
        name, _, unit = each.name.partition(", ")
        value = _value(each.value, each.ci)
        limits = f" ({ci_name} {_limits(each.ci)})" if each.ci else ""
        lines.append(maths.escaped(f"{name} = ") + value + maths.escaped(f" {unit}".rstrip()) + limits)
    if fit.slope_ci and not fit.derived:
        name = "Exponent" if _is_factor(fit) and fit.problem.settings[X.log] else "Slope"
        lines.append(f"{name}, {ci_name}: {_limits(fit.slope_ci)}")
    figures = [f"{each.label} = {_value(float(each.value), each.ci)}" for each in quoted]
    share = fit.r_squared if r_squared and not (quoted or fit.definition.resists_outliers) else None
    if share is not None and not fit.points.through_origin:
        figures.append(f"$R^2$ = {numbers.rounded(share, min(max(1 - share, 1e-6), 0.05))}")
    figures.append(f"$n$ = {fit.n:,}")
    if count := fit.points.limit_count:
        figures[-1] += f" ({counted(count, 'limit')})"
    figures += ["robust"] if fit.points.robust else []
    return [maths.Maths(line) for line in (*lines, ", ".join(figures))]


def _value(value: float, ci: tuple[float, float] | None) -> str:
    return maths.number(numbers.rounded(value, numbers.half_width(ci), 3))


def _limits(ci: tuple[float, float]) -> str:
    if not math.isfinite(ci[1] - ci[0]):
        return numbers.interval(ci)
    return " to ".join(maths.number(numbers.rounded(end, numbers.half_width(ci))) for end in ci)
