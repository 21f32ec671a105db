"""What the validation measures. To add a row, append a `Row` to `ROWS`.

A check takes an analysis's answer, the design and a random generator. It gives a test's p-value; or an
interval as (estimate, limits, truth).
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
from validation_designs import ORDINARY, Design, Spoiled

import bothways
from bothways.inference.prediction import predict
from bothways.methods.registry import METHODS

SIZES = (8, 20, 50, 300)


@dataclass(frozen=True)
class Row:
    """Rows with one name are summed up in one line of the table."""

    name: str
    label: str
    design: Design
    options: dict
    checks: dict
    """The first gives the width, and is the one that the peer is asked for."""
    sizes: tuple = SIZES
    analysis: Callable = bothways.fit
    peer: str = ""
    """A job in peers/coverage_peers.R."""
    groups: int = 0
    """How many samples of n from the one design are analysed together."""
    columns: dict = field(default_factory=dict)
    """Further columns, as functions of the data."""
    level: float = 0.95
    """What its intervals should cover."""

    def draw(self, rng, n):
        keywords = self.design.draw(rng, n * max(self.groups, 1)) | self.options
        data = keywords["data"]
        data |= {name: make(data) for name, make in self.columns.items()}
        if self.groups:
            data["group"], keywords["group"] = (
                np.arange(self.groups).repeat(n * self.design.rows_each),
                "group",
            )
        return keywords


def slope(answer, design, rng):
    return answer.fits[0].slope, answer.fits[0].slope_ci, design.slope


def intercept(answer, design, rng):
    return answer.fits[0].intercept, answer.fits[0].intercept_ci, design.intercept


def band(share):
    def check(answer, design, rng):
        fit, x = answer.fits[0], design.quantile(share)
        return fit.line.y_at(x), (found := fit.band()) and found.limits_at(x), design.height(x)

    return check


def slope_test(answer, design, rng):
    return (test := answer.fits[0].slope_test) and test.p_value


def new_reading(wanted):
    """Y from a newly measured X, or X from a new reading of Y."""

    def check(answer, design, rng):
        new = replace(design, readings=1).draw(rng, 1)["data"]
        found = predict(answer.fits[0], wanted, new["x" if wanted == "y" else "y"])
        return found.estimate[0], found.new_ci and np.ravel(found.new_ci), new[wanted][0]

    return check


def bias(answer, design, rng):
    found = answer.levels[0]
    return found.bias, found.bias_ci, design.height(found.level) - found.level


def upper_limit_of_agreement(answer, design, rng):
    """For a true slope of 1 and a constant SD."""
    found = answer.bland_altman
    return found.upper_limit, found.upper_limit_ci, design.intercept + 1.959964 * np.hypot(*design.sds(0.0))


def outer_end(answer, design, rng):
    estimate, limits, truth = upper_limit_of_agreement(answer, design, rng)
    return estimate, (2 * estimate - limits[1] - 100, limits[1]), truth


def p_value(find):
    return lambda answer, design, rng: (test := find(answer)) and test.p_value


LINE = {"slope": slope, "intercept": intercept, "band at the median": band(0.5), "band at 90%": band(0.9)}
MSWD = {"MSWD": p_value(lambda answer: answer.fits[0].goodness_of_fit)}
LINEARITY = {"linearity": p_value(lambda answer: answer.linearity)}
GROUP_TESTS = {
    name: p_value(lambda answer, key=key: answer.comparisons and getattr(answer.comparisons[0], key))
    for name, key in (("elevation", "common_elevation"), ("shift", "shift"), ("slope", "common_slope"))
}


def exact_x(design):
    return replace(design, x_share=0)


def near_identity(design):
    return replace(design, slope=1.04)


def equal_errors(design):
    """In the variables' own units."""
    return replace(design, y_share=1 / design.slope)


def known(design, **changes):
    return replace(design, declared=True, **{"x_share": 0.7, "y_share": 1.2} | changes)


def with_scatter(design):
    return known(design, scatter=design.sd or 2)


ASSUMPTIONS = {
    "y-on-x": exact_x,
    "x-on-y": lambda design: replace(design, y_share=0),
    "bisector": lambda design: replace(design, slope=1),
    "orthogonal": equal_errors,
    "geometric-mean": lambda design: design,
    "yfe": lambda design: design,
    "auto-axis": lambda design: replace(exact_x(design), slope=0.5),
    "ranged-major-axis": lambda design: design,
    "deming": lambda design: not design.cv and known(design),
    "weighted-deming": lambda design: not design.sd and known(design),
    "weighted-y-on-x": lambda design: known(design, x_share=0),
    "york": known,
    "bces": with_scatter,
    "intrinsic-scatter": lambda design: design.true_x in ("normal", "potassium") and with_scatter(design),
    "theil-sen": exact_x,
    "passing-bablok": near_identity,
    "passing-bablok-equivariant": lambda design: design,
}
"""For each method, an ordinary design as its stated assumptions have it; or False if they rule it out."""
assert ASSUMPTIONS.keys() == METHODS.keys()


def every_method():
    for method, adapt in ASSUMPTIONS.items():
        for label, ordinary in ORDINARY.items():
            if design := adapt(ordinary):
                checks = LINE | {"test of the slope": slope_test}
                if method in ("york", "weighted-y-on-x") and design.rows_each == 1:
                    checks |= MSWD
                yield Row(method, label, design, {"method": method, "test_slope": design.slope}, checks)


def comparison(name, label, design, checks, sizes=SIZES, **more):
    options = {"levels": design.quantile(0.75)} | more.pop("options", {})
    return Row(name, label, design, options, checks, sizes, bothways.agree, **more)


def comparisons():
    for label, design in ORDINARY.items():
        checks = {"slope": slope, "intercept": intercept, "bias": bias} | LINEARITY
        yield comparison("method comparison", label, near_identity(design), checks)
    for label in ("normal, SD", "duplicates", "subjects"):
        checks, design = {"upper limit": upper_limit_of_agreement}, replace(ORDINARY[label], slope=1)
        yield comparison("limits of agreement", label, design, checks, options={"differences": "units"})


def groups():
    for method in ("y-on-x", "geometric-mean", "orthogonal", "deming", "york", "passing-bablok"):
        for label in ("normal, SD", "skewed, CV", "two decades, both", "rounded", "subjects"):
            if design := ASSUMPTIONS[method](ORDINARY[label]):
                options = {"method": method}
                yield Row(
                    "three groups", f"{method}, {label}", design, options, GROUP_TESTS, (8, 20, 100), groups=3
                )


def case(name, method, design, n, checks=None, **more):
    options = {"method": method} | more.pop("options", {})
    return Row(name, "", design, options, checks or {"slope": slope, "intercept": intercept}, (n,), **more)


def hard_cases():
    """Ordinary data on which the textbook's interval or test fails."""
    normal, wide = Design("normal", 2, sd=4), Design("2 to 500", 1.04)
    by_cv = Design("two decades", 2, cv=0.1, x_share=0)
    yield case("weighted-y-on-x, CV 10%", "weighted-y-on-x", replace(by_cv, declared=True), 100, peer="lm-cv")
    york = Design("two decades", 2, cv=0.03, y_share=5, declared=True)
    yield case("york, CVs 3% and 15%", "york", york, 50, peer="deming-cv")
    for b in (2, 18):
        design = Design("4 to 8", b, cv=0.08, declared=True)
        yield case(f"weighted-deming, slope {b}", "weighted-deming", design, 50, peer="mcr-weighted")
    for r in (0.5, 0.7):
        design = Design("normal", 2, sd=12 * (1 / r - 1) ** 0.5, declared=True)
        yield case(f"york, r = {r}", "york", design, 50, {"slope": slope}, peer="deming-sd")

    checks = {"intercept": intercept, "slope": slope, "bias": bias}
    yield comparison("comparison, 2 to 500, SD", "", replace(wide, sd=1), checks, (40,), peer="mcr-intercept")
    checks = {"slope": slope, "intercept": intercept, "bias": bias}
    yield comparison("comparison, 2 to 500, CV", "", replace(wide, cv=0.05), checks, (40,), peer="mcr")
    duplicates = Design("SD 4", 1.04, sd=0.7, y_share=4, readings=2)
    yield comparison("comparison, duplicates, SDs 0.7 and 2.8", "", duplicates, checks, (40,), peer="mcr")
    potassium = Design("potassium", 1.02, sd=0.04, steps=(0.1, 0.1))
    yield comparison("comparison, potassium to 0.1", "", potassium, checks, (40,), peer="mcr")
    for name, design, n in (
        ("straight", near_identity(normal), 1000),
        ("X exact, r = 0.7", Design("normal", 1, sd=12, x_share=0), 100),
        ("rounded", potassium, 100),
        ("CVs 5% and 20%, declared", Design("4 to 8", 1, cv=0.05, y_share=4, declared=True), 100),
    ):
        yield comparison(f"linearity, {name}", "", design, LINEARITY, (n,), peer="mcr-cusum")
    options, checks = {"differences": "units"}, {"outer end": outer_end}
    yield comparison(
        "limit of agreement, outer end",
        "",
        replace(normal, slope=1),
        checks,
        (40,),
        options=options,
        level=0.975,
    )
    triplicates, checks = replace(normal, slope=1, readings=3), {"upper limit": upper_limit_of_agreement}
    yield comparison("limit of agreement, triplicates", "", triplicates, checks, (40,), options=options)

    both_ways = {"new Y": new_reading("y"), "X from Y": new_reading("x")}
    yield case(
        "new reading, y-on-x on triplicates", "y-on-x", replace(normal, x_share=0, readings=3), 20, both_ways
    )
    new_y = {"new Y": new_reading("y")}
    yield case("new Y, deming", "deming", replace(normal, declared=True), 30, new_y)
    yield case("new Y, intrinsic-scatter", "intrinsic-scatter", with_scatter(normal), 15, new_y)
    for method, design in (("geometric-mean", normal), ("y-on-x", exact_x(normal))):
        peer = "smatr-elevation" if method == "geometric-mean" else "lm-elevation"
        yield case(f"ten groups of five, {method}", method, design, 5, GROUP_TESTS, groups=10, peer=peer)
    yield case("y-on-x, CV, eight standards", "y-on-x", replace(by_cv, true_x="standards"), 8, peer="lm")
    yield case("y-on-x, CV, skewed", "y-on-x", replace(by_cv, true_x="skewed"), 30, peer="lm")
    skewed = Design("skewed", 2, cv=0.1)
    yield case("geometric-mean, CV, skewed", "geometric-mean", skewed, 30, peer="smatr")
    yield case("y-on-x, subjects with 5 rows", "y-on-x", replace(exact_x(normal), rows_each=5), 12, peer="lm")
    for rho in (0.6, 0.9):
        design = replace(exact_x(normal), autocorrelation=rho)
        yield case(f"y-on-x, autocorrelation {rho}", "y-on-x", design, 100, peer="lm")
    weights = {"options": {"weights": "w"}, "columns": {"w": lambda data: data["x"] ** -2 / 1000}}
    yield case("y-on-x, relative weights", "y-on-x", by_cv, 20, peer="lm-weights", **weights)


def scatter(answer, design, rng):
    return answer.fits[0].scatter, answer.fits[0].scatter_ci, design.scatter * design.slope


def spoiled(method, **changes):
    return Spoiled(**vars(ASSUMPTIONS[method](ORDINARY["normal, SD"])) | changes)


def limits_and_outliers():
    lines, sizes = ("y-on-x", "x-on-y", "geometric-mean", "deming", "intrinsic-scatter"), (30, 100)
    cuts = {
        "a quarter of Y": (0, 0.25),
        "half of Y": (0, 0.5),
        "half of X": (0.5, 0),
        "half of both": (0.5, 0.5),
    }
    for (name, below), method in product(cuts.items(), lines):
        checks = LINE | ({"scatter": scatter} if method == "intrinsic-scatter" else {})
        yield Row(f"limits, {name}", method, spoiled(method, below=below), {"method": method}, checks, sizes)
    for true_x in ("skewed", "two decades"):
        design = spoiled("y-on-x", below=(0, 0.5), true_x=true_x)
        yield Row("limits, half of Y, X not normal", true_x, design, {"method": "y-on-x"}, LINE, sizes)
    for method in ("y-on-x", "geometric-mean"):
        design, options = spoiled(method, below=(0, 0.25)), {"method": method}
        yield Row("limits, three groups", method, design, options, GROUP_TESTS, (30,), groups=3)
    design, options = spoiled("y-on-x", below=(0, 0.25)), {"method": "y-on-x", "interval": "posterior"}
    yield Row("limits, posterior", "y-on-x", design, options, LINE, (30,))
    odd = {"no outliers": {}, "a tenth outliers": {"outliers": 0.1}}
    odd["a tenth outliers, all above"] = {"outliers": 0.1, "upwards": True}
    odd["a tenth outliers, a quarter limits"] = {"outliers": 0.1, "upwards": True, "below": (0, 0.25)}
    for (name, changes), method in product(
        odd.items(), ("y-on-x", "geometric-mean", "york", "intrinsic-scatter")
    ):
        if method != "york" or "below" not in changes:
            options = {"method": method, "robust": True}
            yield Row(f"robust, {name}", method, spoiled(method, **changes), options, LINE, sizes)


ROWS = [*every_method(), *comparisons(), *groups(), *hard_cases(), *limits_and_outliers()]
