"""The posterior as a kind of interval."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import bothways
from tests.likelihood import direct

OPTIONS = {"x_sd_column": "sx", "y_sd_column": "sy", "y_limit_column": "y flag", "interval": "posterior"}


@pytest.mark.parametrize("seed", [2, 10])
def test_it_agrees_with_a_slow_sampler(seed):
    data = direct.sample(seed, 30, y_below=9)

    def log_posterior(mu, height, variance, b, sigma):
        allowed = (variance > 0) & (sigma > 0)
        found = direct.about_a_line(data, mu, height - 5 * b, np.sqrt(abs(variance)), b, sigma)
        return np.where(allowed, found, -1e300)

    _, height, _, slope, scatter = direct.metropolis(
        log_posterior, [5, 11, 2.5, 2, 0.8], [0.2, 0.2, 0.3, 0.1, 0.1]
    )
    fit = bothways.fit("x", "y", data=data, method="intrinsic-scatter", pivot=5, **OPTIONS)
    for name, slow in (("slope", slope), ("intercept", height), ("scatter", scatter)):
        assert np.median(fit.draws[name]) == approx(np.median(slow), abs=0.06 * slow.std())
        assert getattr(fit, f"{name}_ci") == approx(np.quantile(slow, [0.025, 0.975]), abs=0.15 * slow.std())
    assert fit.posterior["effective_draws"] >= 4000 and fit.posterior["passed_check"]


def test_without_errors_the_slope_is_students_t():
    """A flat prior on σ takes one more degree of freedom."""
    data = direct.sample(11, 15)
    usual = stats.linregress(data["x"], data["y"])
    expected = stats.t.interval(0.95, 12, usual.slope, usual.stderr * np.sqrt(13 / 12))
    fit = bothways.fit("x", "y", data=data, method="y-on-x", interval="posterior")
    assert fit.slope_ci == approx(expected, abs=0.12 * usual.stderr)


def test_its_check_speaks_when_the_errors_hide_the_spread_of_x():
    x, y = [1.1, 0.4, -0.5, -1.7, 1.6, -1.8, 0.3, -0.3, 0], [0.2, 0.3, -0.2, -1.6, 0, -1.2, -0.1, 0.4, 1.2]
    fit = bothways.fit(x, y, x_sd=0.9, y_sd=0.2, method="intrinsic-scatter", interval="posterior")
    assert not fit.posterior["passed_check"] and any("failed its check" in note for note in fit.notes)


def test_the_draws_and_the_corner_plot_are_exported(tmp_path):
    fit = bothways.fit("x", "y", data=direct.sample(13, y_below=9), method="intrinsic-scatter", **OPTIONS)
    fit.table(tmp_path / "draws.csv", "draws")
    fit.plot(tmp_path / "corner.svg", "posterior")
    draws = pl.read_csv(tmp_path / "draws.csv")
    assert draws.columns == ["Slope", "Intercept", "Scatter"] and len(draws) >= 4000
    assert np.quantile(draws["Slope"], [0.025, 0.975]) == approx(fit.slope_ci)
    assert "priors are flat" in str(fit) and (tmp_path / "corner.svg").stat().st_size > 10_000


def test_a_method_without_one_uses_its_own_interval():
    fit = bothways.fit("x", "y", data=direct.sample(14), method="york", **OPTIONS)
    assert fit.interval != "posterior" and any("not valid here" in note for note in fit.notes)
