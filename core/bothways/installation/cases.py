"""The cases of the check. No expected value was computed by Bothways."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Data:
    name: str
    about: str
    text: str
    """As a CSV file would hold it, with spaces for line ends."""


@dataclass(frozen=True)
class Case:
    data: Data
    method: str
    source: str
    expected: Mapping[str, float | tuple[float, float]]
    """By the keys of a fit's JSON."""
    options: Mapping[str, Any] = field(default_factory=dict)
    tolerance: float = 1e-10
    """Relative. It is wider where the source stops iterating sooner."""


NORRIS = Data(
    "Norris",
    "36 readings from a calibration of ozone monitors (J. Norris), from the Statistical Reference Datasets "
    "of the US National Institute of Standards and Technology, which certifies the results.",
    """x,y
    0.2,0.1 337.4,338.8 118.2,118.1 884.6,888.0 10.1,9.2 226.5,228.1 666.3,668.5 996.3,998.5 448.6,449.1
    777.0,778.9 558.2,559.2 0.4,0.3 0.6,0.1 775.5,778.1 666.9,668.8 338.0,339.3 447.5,448.9 11.6,10.8
    556.0,557.7 228.1,228.3 995.8,998.0 887.6,888.8 120.2,119.6 0.3,0.3 0.3,0.6 556.8,557.6 339.1,339.3
    887.2,888.0 999.0,998.5 779.0,778.9 11.1,10.2 118.3,117.6 229.2,228.9 669.1,668.4 448.9,449.2 0.5,0.2""",
)
ELEVEN = Data(
    "Eleven",
    "Generated points, with the SD of each in sx and sy. The expected values are those of other programs.",
    """x,y,sx,sy
    42.09697588,36.31986110,1.61677080,2.52680249 44.32260435,42.58158216,2.10528118,2.55671109
    86.47000281,72.21920697,4.68931227,3.79242360 27.13185658,29.15490235,1.30430101,1.71577542
    71.19714123,53.15021657,3.67213041,3.34105125 72.62266440,72.55872257,5.01203660,4.36929352
    34.21199291,34.41114128,1.94399857,1.33879387 24.68897632,23.20864437,1.14121775,0.93097323
    45.07048285,38.86286122,1.70583870,1.72430277 70.07629828,68.50650431,3.29425915,4.46700164
    61.45204004,57.30147526,3.27063508,3.59959387""",
)
FIVE = Data(
    "Five",
    "Made-up points that can be worked by hand. The means are 3 and 30, Sxx is 10, Sxy 80 and Syy 1000, "
    "so r is 0.8.",
    "x,y 1,20 2,10 3,40 4,30 5,50",
)

_LM, _MCR, _LMODEL2, _BCES = "R 4.4.3, lm", "R's mcr 1.3.3.1", "R's lmodel2 1.7.4", "Python's bces 2.0"
_ANALYTIC = {"interval": "analytic"}
_POINT_ERRORS = {"x_sd_column": "sx", "y_sd_column": "sy"}

CASES = (
    Case(NORRIS, "y-on-x", "NIST's certified values", {
        "slope": 1.00211681802045, "slope_se": 0.429796848199937e-3,
        "intercept": -0.262323073774029, "intercept_se": 0.232818234301152,
        "residual_sd": 0.884796396144373, "r_squared": 0.999993745883712,
    }, _ANALYTIC),
    Case(ELEVEN, "y-on-x", _LM, {
        "slope": 0.819500576895749, "intercept": 4.86407320231313,
        "slope_ci": (0.636050760241105, 1.00295039355039),
    }, _ANALYTIC),
    Case(ELEVEN, "x-on-y", _LM, {"slope": 0.891724697335795, "x_intercept": -1.18895322387787}),
    Case(ELEVEN, "bisector", _BCES, {"slope": 0.8549687247951361, "intercept": 2.9960592444387117}),
    Case(ELEVEN, "orthogonal", _LMODEL2, {"slope": 0.849136400226712, "intercept": 3.30323242223125}),
    Case(ELEVEN, "geometric-mean", _LMODEL2, {
        "slope": 0.854850223079383, "intercept": 3.00230041777787,
        "slope_ci": (0.690862907220225, 1.05776254052951),
    }, _ANALYTIC),
    Case(FIVE, "yfe", "By hand: the slope is 10 × 0.8 to the power 0.8", {
        "slope": 10 * 0.8**0.8, "intercept": 30 - 30 * 0.8**0.8,
    }, {"yfe": 0.75}),
    Case(FIVE, "auto-axis", "By hand: the slope is Syy/Sxy", {"slope": 12.5, "intercept": -7.5}),
    Case(ELEVEN, "ranged-major-axis", _LMODEL2, {"slope": 0.857350914486734, "intercept": 2.87059558598007}),
    Case(ELEVEN, "deming", _MCR, {
        "slope": 0.83636454088589, "intercept": 3.97589262383921,
        "slope_ci": (0.632315041686689, 1.04041404008509),
    }, {"x_sd": 2, "y_sd": 3, "interval": "jackknife"}),
    Case(ELEVEN, "weighted-deming", _MCR, {
        "slope": 0.832875567235788, "intercept": 4.14783788483705,
    }, {"x_cv": 0.02, "y_cv": 0.03, "linnet": True}, 1e-6),
    Case(ELEVEN, "weighted-y-on-x", _LM, {
        "slope": 0.810095756013009, "intercept": 4.50161305326596, "slope_se": 0.0643695619409009,
    }, {"y_sd_column": "sy", "scale_errors": "always"} | _ANALYTIC),
    Case(ELEVEN, "york", "odrpack 0.8.0", {
        "slope": 0.8304852893892815, "intercept": 3.796771569324466, "mswd": 1.648458236142852,
    }, _POINT_ERRORS, 1e-6),
    Case(ELEVEN, "bces", _BCES, {
        "slope": 0.8388864342536793, "intercept": 3.8430711406125155, "slope_se": 0.0758265806423019,
    }, _POINT_ERRORS | {"variant": "y-on-x"} | _ANALYTIC),
    Case(FIVE, "intrinsic-scatter", "By hand: the slope is Sxy/(Sxx − 5 × 0.5²)", {
        "slope": 64 / 7, "intercept": 18 / 7,
    }, {"x_sd": 0.5, "y_sd": 5}, 1e-6),
    Case(ELEVEN, "theil-sen", "SciPy 1.17.1", {"slope": 0.820117204291891, "intercept": 6.231851793542397}),
    Case(ELEVEN, "passing-bablok", _MCR, {"slope": 0.855219155581803, "intercept": 4.67604189460664}),
    Case(ELEVEN, "passing-bablok-equivariant", _MCR, {
        "slope": 0.855219155581803, "intercept": 4.67604189460665,
    }),
)  # fmt: skip
