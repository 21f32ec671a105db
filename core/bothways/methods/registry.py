"""Every method, in the order in which they are shown."""

from bothways.fitting.method import Method
from bothways.methods import (
    auto_axis,
    bces,
    bisector,
    deming,
    geometric_mean,
    intrinsic_scatter,
    orthogonal,
    passing_bablok,
    passing_bablok_equivariant,
    ranged_major_axis,
    theil_sen,
    weighted_deming,
    weighted_y_on_x,
    x_on_y,
    y_on_x,
    yfe,
    york,
)
from bothways.options import Kind, Option

METHODS: dict[str, Method] = {
    method.id: method
    for method in (
        y_on_x.METHOD,
        x_on_y.METHOD,
        bisector.METHOD,
        orthogonal.METHOD,
        geometric_mean.METHOD,
        yfe.METHOD,
        auto_axis.METHOD,
        ranged_major_axis.METHOD,
        deming.METHOD,
        weighted_deming.METHOD,
        weighted_y_on_x.METHOD,
        york.METHOD,
        bces.METHOD,
        intrinsic_scatter.METHOD,
        theil_sen.METHOD,
        passing_bablok.METHOD,
        passing_bablok_equivariant.METHOD,
    )
}

USUAL = tuple(METHODS.values())[:5]
"""Fitted when no method is named."""

# The methods that play a part in advice.
Y_ON_X, X_ON_Y, DIAL = y_on_x.METHOD, x_on_y.METHOD, yfe.METHOD
FOR_ONE_SD, FOR_ONE_CV, FOR_POINT_ERRORS = deming.METHOD, weighted_deming.METHOD, york.METHOD
FOR_REAL_SCATTER, FOR_CORRECTED_MOMENTS = intrinsic_scatter.METHOD, bces.METHOD
FOR_AGREEMENT = passing_bablok.METHOD

METHOD: Option[tuple[str, ...]] = Option(
    "method",
    Kind.CHOICE,
    ("default",),
    "Methods",
    "The lines to fit.",
    many=True,
    choices={"default": "The usual choice"} | {method.id: method.name for method in METHODS.values()},
)

METHOD_OPTIONS = tuple(dict.fromkeys(option for method in METHODS.values() for option in method.options))
