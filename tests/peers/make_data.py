"""Writes the data that the peers are asked about. README.md says what to run next."""

from pathlib import Path

import numpy as np

HERE = Path(__file__).parent / "data"


def write(name, decimals, **columns):
    rows = (",".join(f"{value:.{decimals}f}" for value in row) for row in zip(*columns.values(), strict=True))
    (HERE / f"{name}.csv").write_text("\n".join([",".join(columns), *rows, ""]))


def line(name, seed, n, intercept, slope, x_error, y_error, decimals=8):
    rng = np.random.default_rng(seed)
    truth = rng.uniform(20, 100, n)
    sx, sy = np.array([[x_error], [y_error]]) * truth / 60 * rng.uniform(0.7, 1.3, (2, n))
    x, y = rng.normal(truth, sx), rng.normal(intercept + slope * truth, sy)
    write(name, decimals, x=x, y=y, sx=np.maximum(sx, 0.1), sy=np.maximum(sy, 0.1))


if __name__ == "__main__":
    HERE.mkdir(exist_ok=True)
    line("close", 1, 60, 2, 1.05, 2, 3)
    line("small", 2, 11, 5, 0.8, 3, 3)
    line("loose", 3, 45, 30, 2.5, 9, 30)
    line("falling", 4, 30, 200, -1.4, 4, 6)
    line("rounded", 5, 80, 1, 0.97, 3, 3, decimals=0)
    rng = np.random.default_rng(6)
    group = np.repeat([1, 2, 3], [25, 18, 32])
    truth = rng.normal(10 + 0.6 * group, 2)
    x, y = rng.normal(truth, 0.7), rng.normal(3 + (1.3 + 0.04 * group) * truth, 0.9)
    write("groups", 8, x=x, y=y, group=group)
