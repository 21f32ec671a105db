"""A result's line, applied to other readings."""

import pytest

import bothways


@pytest.mark.parametrize(("kind", "options"), [("calibrate", {}), ("fit", {"method": "y-on-x"})])
def test_readings_are_converted_by_a_result(kind, options):
    # By hand, the line is y = 8x + 6.
    line = getattr(bothways, kind)([1, 2, 3, 4, 5], [20, 10, 40, 30, 50], **options)
    assert bothways.apply(line, {"y": [22.0]})["Predicted x"] == pytest.approx([2])
