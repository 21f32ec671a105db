"""Weights that are known only up to a factor."""

import numpy as np

from bothways.arrays import Floats
from bothways.options import Kind, Option, Settings

FORMULAS = {"1/x": "1/x", "1/x2": "1/x²", "1/y2": "1/y²"}
WEIGHTS: Option[str | None] = Option(
    "weights",
    Kind.COLUMN,
    None,
    "Weights",
    "For Y on X: 1/x, 1/x2, 1/y2, or a column. Only their ratios matter: the residuals give the scale.",
    choices=FORMULAS,
    unset="none",
)


def weight_formula(settings: Settings) -> str | None:
    """A key of `FORMULAS`, however the power was written."""
    text = (settings[WEIGHTS] or "").lower().replace("²", "2").replace("^", "").replace(" ", "")
    return text if text in FORMULAS else None


def weight_column(settings: Settings) -> str | None:
    return None if weight_formula(settings) or settings[WEIGHTS] == "none" else settings[WEIGHTS]


def is_weighted(settings: Settings) -> bool:
    return settings[WEIGHTS] not in (None, "none")


@np.errstate(divide="ignore", over="ignore")
def weights_by(formula: str, x: Floats, y: Floats) -> Floats:
    """Infinite where the value is 0."""
    return 1 / np.abs(x) if formula == "1/x" else np.square(1 / (x if formula == "1/x2" else y))
