"""Quantities that follow from the slope and the intercept, with their intervals."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bothways.arrays import Floats, Value
from bothways.data.formula import evaluate, names_in
from bothways.errors import BothwaysError
from bothways.fitting.line import Line
from bothways.fitting.uncertainty import Limits, Normal, Uncertainty
from bothways.inference.intervals.bootstrap import Resampled
from bothways.inference.pivot import pivot_of
from bothways.options import Kind, Option, Settings
from bothways.points.declared_errors import X, Y

DERIVED: Option[tuple[str, ...]] = Option(
    "derived",
    Kind.TEXT,
    (),
    "Derived quantities",
    "x-intercept; age, which is ln(1 + slope)/λ; or a formula, as in `Km = slope / intercept` or "
    "`Age, Ma = age / 1e6`.",
    many=True,
    unset="none",
    choices={"x-intercept": "X intercept", "age": "Isochron age"},
)
DECAY_CONSTANT: Option[float | None] = Option(
    "decay_constant",
    Kind.NUMBER,
    None,
    "Decay constant λ",
    "For an isochron's age. Give it per million years to get the age in Ma: 1.666e-5 for ¹⁸⁷Re. "
    "Its own uncertainty is not included.",
    low=1e-300,
    unset="not given",
)
_AGE = re.compile(r"\bage\b", re.IGNORECASE)
_INTERCEPT = re.compile(r"\bintercept\b", re.IGNORECASE)


@dataclass(frozen=True)
class Derived:
    name: str
    formula: str
    value: float
    ci: tuple[float, float] | None


def _asks_for_age(settings: Settings) -> bool:
    return any(_AGE.search(entry.rpartition("=")[2]) for entry in settings[DERIVED])


def has_age(settings: Settings) -> bool:
    return settings[DECAY_CONSTANT] is not None and _asks_for_age(settings)


def lacks_decay_constant(settings: Settings) -> bool:
    return settings[DECAY_CONSTANT] is None and _asks_for_age(settings)


def formulas(settings: Settings) -> list[tuple[str, str]]:
    """Each quantity's name and formula, checked. An age waits for its decay constant.

    The user's `intercept` is the one in the results, and so is taken at any pivot.
    """
    found = []
    for entry in settings[DERIVED]:
        name, _, formula = (part.strip() for part in entry.rpartition("="))
        if formula == "x-intercept":
            name = name or ("x at y = 1" if settings[Y.log] else formula)
            formula = "10 ^ (-intercept / slope)" if settings[X.log] else "-intercept / slope"
        elif pivot := pivot_of(settings):
            name, formula = name or formula, _INTERCEPT.sub(f"(intercept + slope * {pivot!r})", formula)
        if _AGE.search(formula):
            if settings[X.log] or settings[Y.log]:
                raise BothwaysError("An age comes from the slope on linear axes. Turn the logs off.")
            if settings[DECAY_CONSTANT] is None:
                continue
            age = f"ln(1 + slope) / {settings[DECAY_CONSTANT]!r}"
            name, formula = name or formula, age if formula == "age" else _AGE.sub(f"({age})", formula)
        _value(formula, Line(0.0, 1.0, 1.0))
        if not {"slope", "intercept"} & set(map(str.lower, names_in(formula))):
            raise BothwaysError(
                f"“{formula}” derives nothing from the line. Use slope, intercept or age in it."
            )
        found.append((name or formula, formula))
    return found


def derive(
    name: str,
    formula: str,
    line: Line,
    uncertainty: Uncertainty | None,
    band: Callable[[], Uncertainty | None],
) -> Derived:
    uses_intercept = "intercept" in map(str.lower, names_in(formula))
    basis = band() if uses_intercept else uncertainty
    with np.errstate(all="ignore"):
        limits = _limits(formula, basis, uses_intercept) if basis else None
    ci = None if limits is None or np.isnan(limits).any() else (float(limits[0]), float(limits[1]))
    return Derived(name, formula, float(_value(formula, line)), ci)


def _value(formula: str, line: Line) -> Value:
    def look_up(name: str) -> Value:
        known = {"slope": line.slope, "intercept": line.intercept, "pi": math.pi}
        if name.lower() not in known:
            raise BothwaysError(f"A derived quantity can use slope and intercept, not “{name}”.")
        return known[name.lower()]

    return evaluate(formula, look_up) + np.zeros_like(line.slope)


def _limits(formula: str, basis: Uncertainty, uses_intercept: bool) -> Limits:
    """The least and greatest values over the lines that the interval allows.

    For standard errors those fill an ellipse, which gives the exact limits of any linear formula, and
    Fieller's for a ratio.
    """
    if not np.isfinite(basis.slope_ci).all():
        return -math.inf, math.inf
    if isinstance(basis, Resampled):
        return basis.limits_of(lambda lines: _value(formula, lines))
    assert isinstance(basis, Normal)
    line = basis.line

    def along_the_edge(shares: Floats) -> Floats:
        if not uses_intercept:
            return np.asarray(
                _value(formula, Line(line.x, line.y, np.interp(shares, (0, 1), basis.slope_ci)))
            )
        return np.asarray(_value(formula, basis.edge(2 * np.pi * shares)))

    shares = np.linspace(0, 1, (1 << 14) + 3)
    values = along_the_edge(shares)
    return (
        (-math.inf, math.inf) if _has_pole(along_the_edge, shares, values) else (values.min(), values.max())
    )


def _has_pole(function: Callable[[Floats], Floats], grid: Floats, values: Floats) -> bool:
    """The greatest step of a bounded function shrinks as the grid closes in on it. That at a pole grows."""
    steps = np.abs(np.diff(values))
    first = steps.max()
    for _ in range(3):
        if not np.isfinite(steps).all():
            break
        place = int(steps.argmax())
        grid = np.linspace(grid[max(place - 1, 0)], grid[min(place + 2, len(grid) - 1)], 300)
        steps = np.abs(np.diff(function(grid)))
    return bool(np.isinf(steps).any() or steps.max() > first / 2 > 1e-12 * np.abs(values).max())
