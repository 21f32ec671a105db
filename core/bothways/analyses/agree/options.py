"""The settings of a method comparison."""

from typing import Any

from bothways.options import Kind, Option

LEVELS: Option[tuple[float, ...]] = Option(
    "levels",
    Kind.NUMBER,
    (),
    "Decision levels",
    "Values of X at which the bias matters.",
    many=True,
    unset="none",
)
DIFFERENCES = Option(
    "differences",
    Kind.CHOICE,
    "units",
    "Differences in",
    "How the Bland-Altman differences are expressed.",
    choices={"units": "Units", "percent": "Percent of the mean"},
)


def _limit(key: str, label: str, help: str, **more: Any) -> Option[float | None]:
    return Option(key, Kind.NUMBER, None, label, help, low=0, unset="not set", **more)


def _text(key: str, label: str, help: str) -> Option[str | None]:
    return Option(key, Kind.TEXT, None, label, help, unset="")


ALLOWABLE_BIAS = _limit(
    "allowable_bias",
    "Allowable bias",
    "The largest acceptable bias, in units. With a percentage as well, the greater applies.",
)
ALLOWABLE_PERCENT = _limit(
    "allowable_percent",
    "Allowable bias, %",
    "The largest acceptable bias, in percent of the level.",
    hundred_percent=100,
)
TOTAL_ERROR = _limit(
    "total_error",
    "Total error",
    "The most by which one sample's Y may differ from its X, in units. With a percentage as well, the "
    "greater applies.",
)
TOTAL_ERROR_PERCENT = _limit(
    "total_error_percent",
    "Total error, %",
    "The allowable total error, in percent of X.",
    hundred_percent=100,
)
SLOPE_WITHIN = _limit("slope_within", "Slope: 1 ±", "How far the slope may be from 1.")
INTERCEPT_WITHIN = _limit("intercept_within", "Intercept: 0 ±", "How far the intercept may be from 0.")
MIN_R_SQUARED = _limit("min_r_squared", "R² at least", "The least acceptable R².", high=1)
MAX_RMSE = _limit(
    "max_rmse",
    "RMSE at most",
    "The largest acceptable root mean square of Y − X. With a percentage as well, the greater applies.",
)
MAX_RMSE_PERCENT = _limit(
    "max_rmse_percent",
    "RMSE at most, %",
    "The largest acceptable RMSE, in percent of the mean of X.",
    hundred_percent=100,
)
UNITS = _text("units", "Units", "The unit of X and Y, where their headings and a Units column give none.")
MORE_Y: Option[tuple[str, ...]] = Option(
    "more_y",
    Kind.COLUMN,
    (),
    "Also as Y",
    "Further instruments or lots, each compared with X by itself.",
    many=True,
    unset="none",
)
AGAINST: Option[tuple[str, ...]] = Option(
    "against",
    Kind.COLUMN,
    (),
    "Plot against",
    "Columns to plot the differences against, such as X, the time or the humidity.",
    many=True,
    unset="the level",
)
REPORT_FIELDS = tuple(
    _text(label.lower(), label, f"For the report's first page: {what}.")
    for label, what in (
        ("Laboratory", "where the work was done"),
        ("Analyst", "who did it"),
        ("Instruments", "their makes and serial numbers"),
        ("Lots", "those of the reagents and calibrators"),
        ("Comments", "anything else"),
    )
)
LIST_SAMPLES = Option(
    "list_samples", Kind.SWITCH, False, "List the samples", "List every sample in the report."
)

VERDICT_OPTIONS = (LEVELS, ALLOWABLE_BIAS, ALLOWABLE_PERCENT, TOTAL_ERROR, TOTAL_ERROR_PERCENT)
TARGET_OPTIONS = (SLOPE_WITHIN, INTERCEPT_WITHIN, MIN_R_SQUARED, MAX_RMSE, MAX_RMSE_PERCENT)
