"""The answers of SciPy, odrpack and bces."""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
from bces.bces import bces
from odrpack import odr_fit
from scipy import stats

HERE = Path(__file__).parent
COLUMNS = {"x_sd_column": "sx", "y_sd_column": "sy"}


def answers(x, y, sx, sy):
    found = stats.theilslopes(y, x, method="joint")
    yield "scipy", {"method": "theil-sen"}, {"slope": found[0], "intercept": found[1], "slope_ci": found[2:]}

    weights, tight = (
        {"weight_x": sx**-2, "weight_y": sy**-2},
        {"sstol": 1e-15, "partol": 1e-15, "diff_scheme": "central"},
    )
    found = odr_fit(lambda x, p: p[0] * x + p[1], x, y, np.polyfit(x, y, 1), **weights, **tight)
    keys = ("slope", "intercept", "slope_se", "intercept_se", "mswd")
    expected = dict(zip(keys, (*found.beta, *found.sd_beta, found.res_var), strict=True))
    yield "odrpack", {"method": "york", "scale_errors": "always", **COLUMNS}, expected

    keys = ("slope", "intercept", "slope_se", "intercept_se", "covariance")
    variants = ("y-on-x", "x-on-y", "bisector", "orthogonal")
    for variant, values in zip(variants, np.transpose(bces(x, sx, y, sy, 0 * x)), strict=True):
        # For a falling orthogonal line, the peer has a sign slip in the last two.
        wanted = keys[:3] if variant == "orthogonal" and values[0] < 0 else keys
        options = {"method": "bces", "variant": variant, "interval": "analytic", **COLUMNS}
        yield "bces", options, dict(zip(wanted, values, strict=False))
    plain = np.transpose(bces(x, 0 * x, y, 0 * x, 0 * x))[2]
    yield "bces", {"method": "bisector", "interval": "analytic"}, dict(zip(keys, plain, strict=True))


if __name__ == "__main__":
    cases = [
        json.dumps({"peer": peer, "data": name, "command": "fit", "options": options, "expected": expected})
        for name in ("close", "small", "loose", "falling", "rounded")
        for peer, options, expected in answers(
            *np.loadtxt(HERE / "data" / f"{name}.csv", delimiter=",", skiprows=1).T
        )
    ]
    versions = json.dumps({name: version(name) for name in ("scipy", "odrpack", "bces")})
    listed = ",\n".join(cases)
    (HERE / "answers-python.json").write_text(f'{{"versions": {versions}, "cases": [\n{listed}\n]}}\n')
