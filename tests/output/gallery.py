"""One result of each kind, with rows excluded, and names that would be markup."""

from functools import cache

import numpy as np

import bothways
from bothways.analyses.registry import run
from bothways.api.answer import Answer
from bothways.data.dataset import Column, Dataset
from bothways.data.editing import set_excluded
from bothways.options import Settings
from bothways.output.pages.presentations import present
from bothways.progress import unwatched
from bothways.project.project import Analysis
from tests.support import noisy_line

MARKUP = ["<b>x</b>", "$x$", "=1+1", "Größe (µm)", "#pagebreak() *a* _b_ \\c", "<r>a & b</r>"]
LONG = [
    "Eucalyptus camaldulensis subsp. obtusa, lower floodplain",
    "Национальный парк Лосиный остров",
    "W" * 70,
    "北海道大学苫小牧研究林の落葉広葉樹林調査区画",
]


def _many_groups():
    x, y = noisy_line(200)
    data = {LONG[0] * 2: x, LONG[1] * 3: y, "site": [f"{LONG[row % 4]} {row % 40}" for row in range(200)]}
    return bothways.fit(data, group="site", method="geometric-mean", exclude=[4, 9, 10])


def _batch():
    datasets = [
        Dataset(name, tuple(map(Column, "xy", noisy_line(12)))) for name in ("Glucose", "Sodium", "Urea")
    ]
    datasets[1] = set_excluded(datasets[1], np.array([3, 8, 9]), True)
    settings = Settings({"every_dataset": True, "method": ("y-on-x",)})
    return Answer(Analysis("Fit", "fit", 0, settings), datasets, run("fit", datasets, settings))


def _of_a_line(kind, scale=1, **options):
    x, y = noisy_line(30)
    return lambda: getattr(bothways, kind)(x * scale, y * scale, exclude=[4, 9, 10], **options)


CASES = {
    "fit": _of_a_line("fit", 1e5),
    "ellipses": _of_a_line(
        "fit", method="york", x_sd=np.full(30, 2), y_sd=2, error_correlation=0.5, derived="x-intercept"
    ),
    "groups": _of_a_line("fit", 1e-5, group=[1, 2, 3] * 10, log_x=True, log_y=True, method="orthogonal"),
    "agree": _of_a_line("agree", method="deming", x_sd=1, y_sd=1, levels=[40, 80], allowable_percent=10),
    "loop": _of_a_line("loop", over="yfe=0:1:21"),
    "methods": _of_a_line("loop", over="method=y-on-x,x-on-y,orthogonal,geometric-mean,ranged-major-axis"),
    "optimise": _of_a_line("optimise"),
    "simulate": _of_a_line("simulate", replicates=50, method=["y-on-x", "orthogonal"]),
    "many groups": _many_groups,
    "batch": _batch,
}


@cache
def answer(name):
    return CASES[name]()


@cache
def figures(name):
    """Each page's, and the first again with the display options that change its layout."""
    result = answer(name).result
    pages = (
        present(result).pages()
        + present(result, Settings({"small_multiples": True, "equation": True})).pages()[:1]
    )
    return [page.figure(unwatched) for page in pages if page.figure]
