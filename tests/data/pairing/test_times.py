"""Pairing by time. Expected values are written by hand, or come from pandas."""

import numpy as np
import pandas as pd
import pytest

import bothways
from bothways import BothwaysError
from bothways.data.dataset import Column
from bothways.data.pairing.durations import duration
from bothways.output.pages.derivation import series_figure
from tests.data.pairing.test_keys import cells, listing, table

START = np.datetime64("2026-03-01T00:00:00")


def series(name, seconds, values):
    return pd.DataFrame({"Time": START + np.asarray(seconds).astype("timedelta64[s]"), name: values})


def keys_of(paired):
    return [each.key for each in paired.origin.account]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("minutes", [2, 60])
def test_means_agree_with_pandas(seed, minutes):
    rng = np.random.default_rng(seed)
    seconds = rng.permutation(np.flatnonzero(rng.random(3000) > 0.15)) * 60
    fast = series("fast", seconds, np.where(rng.random(len(seconds)) > 0.1, rng.random(len(seconds)), np.nan))
    slow = series("slow", np.arange(3, 60) * 60 * minutes, rng.random(57))
    paired = bothways.pair(slow, fast, every=f"{minutes}min", complete="75%")
    means = fast.resample(f"{minutes}min", on="Time")["fast"].agg(["mean", "count"])
    expected = slow.join(means[means["count"] >= 0.75 * minutes], on="Time", how="inner")
    assert 5 < len(expected) < 57
    np.testing.assert_allclose([paired["slow"], paired["fast"]], expected[["slow", "mean"]].T)
    assert paired["Time"].tolist() == [each.timestamp() for each in expected["Time"]]


def test_an_interval_needs_just_its_share_and_the_rest_are_listed():
    minutes = [*range(45), *range(60, 104), *range(180, 240)]
    paired = bothways.pair(
        series("a", [0, 3600, 7200], [1.5, 2, 3]), series("b", np.multiply(minutes, 60), minutes), every="1h"
    )
    assert paired["b"].tolist() == [22]
    assert [(row[0], row[2]) for row in listing(paired, "incomplete").rows] == [
        ("2026-03-01 01:00", "44 of 60")
    ]
    assert [row[0] for row in listing(paired, "unmatched").rows] == ["2026-03-01 02:00", "2026-03-01 03:00"]


def test_the_nearest_reading_is_used_once_and_only_within_the_tolerance():
    dense = series("b", [0, 10, 20, 30, 40, 50, 60], [0.5, 1, 2, np.nan, 4, 5, 6])
    paired = bothways.pair(series("a", [8, 11, 34, 100, 200], [1.5, 2, 3, 4, 5]), dense, within="6s")
    assert (paired["a"].tolist(), paired["b"].tolist()) == ([2, 3], [1, 4])
    assert [row[1] for row in listing(paired, "unmatched").rows] == ["1.5", "4", "5"]


def wandering(seed, hours=240, ahead=0.0):
    rng = np.random.default_rng(seed)
    level = 8 * np.sin(np.arange(hours) * np.pi / 12) + np.convolve(
        rng.normal(0, 2, hours + 3), np.ones(4), "valid"
    )
    fast = np.repeat(level, 6) + rng.normal(0, 3, 6 * hours)
    return series("a", np.arange(hours) * 3600, level), series(
        "b", np.arange(6 * hours) * 600 + 3600 * ahead, fast
    )


@pytest.mark.parametrize("every", ["1h", "1d"])
@pytest.mark.parametrize("ahead", [-12, -5, 1, 9])
def test_a_wrong_zone_is_pointed_out_and_mended(ahead, every):
    slow, fast = wandering(ahead + 20, ahead=ahead)
    assert listing(bothways.pair(slow, fast, every=every), "lag").rows == ((f"{-ahead}h",),)
    right = bothways.pair(*wandering(ahead + 20), every=every)
    for mend in ({"y_offset": f"{-ahead}h"}, {"x_zone": "UTC", "y_zone": f"{ahead:+03}:00"}):
        mended = bothways.pair(slow, fast, every=every, **mend)
        assert "lag" not in keys_of(mended)
        if every == "1h":
            np.testing.assert_allclose(mended["b"], right["b"])


def test_no_lag_is_claimed_for_right_clocks_or_unrelated_noise():
    rng = np.random.default_rng(0)
    for seed in range(30):
        slow, fast = wandering(seed, hours=48)
        assert "lag" not in keys_of(bothways.pair(slow, fast, every="1h"))
        assert "lag" not in keys_of(bothways.pair(slow, fast.assign(b=rng.random(len(fast))), every="1h"))


def test_summer_time_is_taken_out():
    utc = table("Time (UTC),a\n2026-03-29 00:00,1.5\n2026-03-29 01:00,2\n2026-03-29 02:00,3\n")
    paris = table("Time,b\n2026-03-29 01:00,10\n2026-03-29 03:00,20\n2026-03-29 04:00,30\n")
    paired = bothways.pair(utc, paris, every="1h", y_zone="Europe/Paris")
    assert (paired["a"].tolist(), paired["b"].tolist()) == ([1.5, 2, 3], [10, 20, 30])


def test_pollutants_that_share_their_times_are_never_averaged_together():
    rows = [
        f"2026-03-01 {hour:02}:00,{gas},{hour + value}"
        for gas, value in (("NO2", 0.5), ("O3", 40))
        for hour in range(8)
    ]
    reference, sensor = (
        table("\n".join(["Time,Param,Value", *rows])),
        series("O3", np.arange(8) * 3600, np.arange(8) / 3),
    )
    for repeats in (None, "first", "mean"):
        with pytest.raises(BothwaysError, match="a row for each Param"):
            bothways.pair(reference, sensor, every="1h", repeats=repeats)
    assert bothways.pair(reference, sensor, every="1h", filter="Param = 'O3'")["Value"].tolist() == list(
        range(40, 48)
    )


def test_repeated_times_are_a_question():
    twice = series("b", [0, 3600, 3600, 7200], [1.5, 2, 4, 5])
    once = series("a", [0, 3600, 7200], [1.5, 2, 3])
    with pytest.raises(BothwaysError, match=r"several rows for 1 time.*--repeats"):
        bothways.pair(once, twice, every="1h")
    assert bothways.pair(once, twice, every="1h", repeats="mean")["b"].tolist() == [1.5, 3, 5]


def test_limits_survive_or_are_listed():
    hourly = table("Time,a\n2026-03-01 00:00,<0.5\n2026-03-01 01:00,2\n2026-03-01 02:00,3\n")
    rows = [f"2026-03-01 {n // 4:02}:{n % 4 * 15:02},{'<1' if n == 5 else n}" for n in range(12)]
    paired = bothways.pair(hourly, table("\n".join(["Time,b", *rows])), every="1h")
    assert cells(paired, "a") == ["<0.5", "2", "3"]
    assert listing(paired, "limits").rows == (("2026-03-01 01:15", "<1"),)


def test_series_that_never_meet_say_when_each_ran():
    with pytest.raises(BothwaysError, match=r"2026-03-01 to .*2026-03-03 to"):
        bothways.pair(series("a", [0, 3600], [1.5, 2]), series("b", [172_800, 176_400], [1.5, 2]), every="1h")


def test_lengths_of_time():
    written = ("90s", "15 min", "1H", "-1h 30min", "+05:30", "2 days", "0.5h", "0")
    assert [duration(each) for each in written] == [90, 900, 3600, -5400, 19_800, 172_800, 1800, 0]
    for wrong in ("", "1", "1 month", "h", "1e99s", "9" * 400 + "d"):
        with pytest.raises(BothwaysError, match="not a length of time"):
            duration(wrong)


@pytest.mark.parametrize(
    ("heading", "row"), [("Param,Value", "PM2.5-88101,{}"), ("Value,Unit", "{},UG/M3"), ("PM2.5 ref", "{}")]
)
def test_the_sensors_column_is_the_one_that_the_reference_names(heading, row):
    times = [f"2026-03-01 0{hour}:00" for hour in range(5)]
    reference = table(
        "\n".join([f"Time,{heading}", *(f"{t},{row.format(n / 2)}" for n, t in enumerate(times))])
    )
    sensor = table(
        "\n".join(["Time,NO2 (ppb),PM2.5 (µg/m³)", *(f"{t},{n}.5,{n}.7" for n, t in enumerate(times))])
    )
    assert bothways.pair(reference, sensor).origin.suggested.given["y"] == "PM2.5"
    assert bothways.pair(sensor, reference).origin.suggested.given["x"] == "PM2.5"


def test_a_series_with_no_reading_left_says_so():
    dense = series("b", [0, 10, 20], [np.nan, np.nan, 2.5])
    with pytest.raises(BothwaysError, match="b is blank in every row"):
        bothways.pair(
            series("a", [0, 60], [1.5, 2]), dense, within="5s", y_filter="Time < '2026-03-01 00:00:15'"
        )


def test_a_reading_between_two_gaps_is_drawn():
    time, values = Column("t", 86400.0 * np.array([0, 1, 2, 3, 30, 60, 61])), np.arange(1.0, 8)
    panel = series_figure(time, Column("a", values), Column("b", values + 1)).panels[0]
    assert [(*dots.x, *dots.y) for dots in panel.dots] == [(30, 5), (30, 6)]
