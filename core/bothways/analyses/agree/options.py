"""The settings of a method comparison."""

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
ALLOWABLE_BIAS: Option[float | None] = Option(
    "allowable_bias",
    Kind.NUMBER,
    None,
    "Allowable bias",
    "The largest acceptable bias, in units. With a percentage as well, the greater applies.",
    low=0,
    unset="not set",
)
ALLOWABLE_PERCENT: Option[float | None] = Option(
    "allowable_percent",
    Kind.NUMBER,
    None,
    "Allowable bias, %",
    "The largest acceptable bias, in percent of the level.",
    low=0,
    unset="not set",
    hundred_percent=100,
)
DIFFERENCES = Option(
    "differences",
    Kind.CHOICE,
    "units",
    "Differences in",
    "How the Bland-Altman differences are expressed.",
    choices={"units": "Units", "percent": "Percent of the mean"},
)
AGREEMENT_OPTIONS = (LEVELS, ALLOWABLE_BIAS, ALLOWABLE_PERCENT, DIFFERENCES)
