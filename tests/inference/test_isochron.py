"""Ages from lines that were made from a known age, and from published files."""

import math

import numpy as np
import pytest

import bothways

PARENT = np.array([0.1, 0.9, 2.0, 3.5, 5.0])
NUDGE = np.array([1, -2, 2, -2, 1]) * 1e-9


@pytest.mark.parametrize(
    ("system", "decay"), [("rb-sr", 1.3972e-5), ("sm-nd", 6.524e-6), ("lu-hf", 1.867e-5), ("re-os", 1.666e-5)]
)
def test_normal_and_inverse_forms_give_the_age_and_the_initial_ratio(system, decay):
    daughter = 0.7 + PARENT * math.expm1(decay * 1500) + NUDGE
    for x, y, inverse in ((PARENT, daughter, False), (PARENT / daughter, 1 / daughter, True)):
        age = bothways.fit(x, y, isochron=system, inverse=inverse, x_sd=1e-3, y_sd=1e-4).age
        assert (age.value, age.initial_ratio.value) == pytest.approx((1500, 0.7), rel=1e-6)
        assert age.ci_with_decay_constant[0] < age.ci[0] < 1500 < age.ci[1] < age.ci_with_decay_constant[1]


def test_the_decay_constant_adds_its_relative_error():
    y = 0.1 + PARENT * math.expm1(1.666e-5 * 1000) + NUDGE
    age = bothways.fit(PARENT, y, isochron="re-os", x_sd=0, y_sd=1e-8).age
    assert age.ci_with_decay_constant[1] - 1000 == pytest.approx(
        1.959964 * 1000 * 8.5e-8 / 1.666e-5, rel=1e-3
    )


def test_lead_in_both_forms():
    ratio = math.expm1(9.8485e-4 * 3000) / math.expm1(1.55125e-4 * 3000) / 137.818
    x = 10 + 20 * PARENT
    y = 10.3 + ratio * (x - 9.3) + NUDGE
    errors = {"isochron": "pb-pb", "x_sd": 1e-5, "y_sd": 1e-5}
    assert bothways.fit(x, y, **errors).age.value == pytest.approx(3000)
    assert bothways.fit(1 / x, y / x, inverse=True, **errors).age.value == pytest.approx(3000)


@pytest.mark.parametrize(
    ("slope", "options", "cause"),
    [
        (-0.01, {"isochron": "re-os"}, "inverse isochron"),
        (-0.01, {"derived": "age", "decay_constant": 1.666e-5}, "inverse isochron"),
        (0.5, {"isochron": "rb-sr"}, "older than the solar system"),
    ],
)
def test_an_age_that_makes_no_sense_is_refused(slope, options, cause):
    with pytest.raises(bothways.BothwaysError, match=cause):
        bothways.fit(PARENT, 0.7 + slope * PARENT + NUDGE, x_sd=1e-3, y_sd=1e-4, method="york", **options)


@pytest.mark.parametrize(
    ("name", "system", "inverse", "age"),
    [
        ("ReOs1", "re-os", False, 153.477),
        ("ReOs2", "re-os", True, 153.478),
        ("PbPb2", "pb-pb", True, 4565.86),
    ],
)
def test_published_ages(shared, name, system, inverse, age):
    path = shared / "real" / f"{name}.csv"
    assert bothways.fit(path, isochron=system, inverse=inverse).age.value == pytest.approx(age, rel=4e-6)
    with pytest.raises(bothways.BothwaysError, match="inverse isochron"):
        bothways.fit(path, isochron=system, inverse=not inverse)


@pytest.mark.parametrize(
    ("name", "system", "slope"), [("RbSr1", "rb-sr", 0.0648736), ("LuHf1", "lu-hf", 0.0108870)]
)
def test_published_slopes(shared, name, system, slope):
    assert bothways.fit(shared / "real" / f"{name}.csv", isochron=system).slope == pytest.approx(
        slope, abs=5e-8
    )


def test_an_age_comes_only_from_its_systems_own_ratios():
    data = {
        "87Rb/86Sr": PARENT,
        "87Sr/86Sr": 0.7 + PARENT * math.expm1(1.3972e-5 * 900) + NUDGE,
        "147Sm/144Nd": PARENT / 20,
        "143Nd/144Nd": 0.5 + PARENT / 20 * math.expm1(6.524e-6 * 1500) + NUDGE / 100,
    }
    for system, age in (("rb-sr", 900), ("sm-nd", 1500)):
        assert bothways.fit(data, isochron=system, method="y-on-x").age.value == pytest.approx(age, rel=1e-5)
    lead = {"206Pb/204Pb": 15 + 5 * PARENT, "208Pb/204Pb": 35 + 1.5 * PARENT + NUDGE}
    with pytest.raises(bothways.BothwaysError, match="has 207Pb/204Pb there"):
        bothways.fit(lead, isochron="pb-pb")
