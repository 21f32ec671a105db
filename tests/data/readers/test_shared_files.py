import numpy as np
import pytest

from bothways.data.readers import read


@pytest.mark.parametrize(
    "name",
    [
        *["code-9999.csv", "aircraft.ict", "logger-toa5.dat", "plus-minus.csv", "index-with-gaps.csv"],
        *["ditto-marks.csv", "percent-names.csv", "statistics-below.csv", "block-means.csv"],
    ],
)
def test_an_untidy_file_has_the_clean_pairs(shared, name):
    (data,) = read(shared / "faults" / name)
    pairs = np.column_stack([data["Old"], data["New"]])
    clean = np.loadtxt(shared / "faults" / "clean.csv", delimiter=",", skiprows=1)
    np.testing.assert_array_equal(pairs[~np.isnan(pairs).any(axis=1)], clean)


@pytest.mark.parametrize(
    ("name", "x", "y", "count", "slope"),
    [
        ("air-quality.csv", "CO(GT)", "PT08.S1(CO)", 7344, 133.8585),
        ("Norris.dat", "x", "y", 36, 1.00211681802045),
        ("black-holes.csv", "SIG", "MBH", 291, 4.87294),
    ],
)
def test_a_public_file(shared, name, x, y, count, slope):
    (data,) = read(shared / "real" / name)
    used = ~np.isnan(data[x] + data[y])
    assert used.sum() == count
    assert np.polyfit(data[x][used], data[y][used], 1)[0] == pytest.approx(slope, rel=1e-6)
