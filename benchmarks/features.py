"""Time the work around a fit: many groups, columns, data sets and runs, workbooks, reports and exports.

    python benchmarks/features.py [WORD]

Each case runs once, at a usual size and at ten times that. "Python" is the call, and "command" the same work
by `bothways`, from start to exit. "Window" is from opening the file, or its project, to the result on screen;
or the export alone, if there is one. It needs a display. WORD picks the cases whose names hold it.
"""

import contextlib
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
MAIN = HERE.parent / "main.py"
EXPORTS = {"plot": "export_figure", "report": "report", "table": "export_results", "points": "export_points"}


def noisy(rows: int, seed: int = 7) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(seed)
    truth = rng.lognormal(3, 0.5, rows)
    return {
        "a": (truth + rng.normal(0, 1, rows)).round(3),
        "b": (1.1 * truth + rng.normal(0, 2, rows)).round(3),
    }


def write_csv(columns: dict) -> str:
    import polars as pl

    pl.DataFrame(columns).write_csv("data.csv")
    return "data.csv"


def write_workbook(sheets: list[dict]) -> str:
    import xlsxwriter

    with xlsxwriter.Workbook("data.xlsx") as book:
        for columns in sheets:
            sheet = book.add_worksheet()
            for index, (name, values) in enumerate(columns.items()):
                sheet.write_column(0, index, [name, *values.tolist()])
    return "data.xlsx"


def points(rows: int) -> str:
    return write_csv(noisy(rows))


def groups(count: int) -> str:
    return write_csv(noisy(20 * count) | {"site": [f"Site {row % count}" for row in range(20 * count)]})


def columns(count: int) -> str:
    return write_csv({f"c{index}": noisy(1000, index)["a"] for index in range(count)})


def sheets(count: int) -> str:
    return write_workbook([noisy(40, seed) for seed in range(count)])


def long_sheet(rows: int) -> str:
    return write_workbook([noisy(rows)])


def dated(rows: int) -> str:
    minutes = np.datetime64("2024-01-01T00:00") + np.arange(rows, dtype="m8[m]")
    return write_csv({"Time": [f"{each:%d/%m/%Y %H:%M}" for each in minutes.tolist()]} | noisy(rows))


def with_limits(rows: int) -> str:
    x, y = noisy(rows).values()
    return write_csv({"a": x, "b": ["<14" if value < 14 else str(value) for value in y]})


def analytes(count: int) -> str:
    names = [f"Analyte {row // 60}" for row in range(60 * count)]
    rows = "".join(f"{name},15; 30,15,25\n" for name in dict.fromkeys(names))
    Path("criteria.csv").write_text(f"Analyte,levels,allowable_percent,total_error_percent\n{rows}")
    return write_csv({"Analyte": names} | noisy(len(names)))


def standards(unknowns: int) -> str:
    rng, amounts = np.random.default_rng(7), np.repeat([1.0, 2, 5, 10, 20, 50], 3)
    readings = rng.normal(1, 0.02, len(amounts) + unknowns) * np.append(amounts, rng.uniform(1, 50, unknowns))
    return write_csv({"Amount": [*amounts.tolist(), *[None] * unknowns], "Signal": readings.round(3)})


def long_table(samples: int) -> str:
    order = np.random.default_rng(7).permutation(2 * samples)
    return write_csv(
        {
            "Sample": [f"P{row % samples}" for row in order],
            "Instrument": ["Current" if row < samples else "New" for row in order],
            "Result": np.concatenate(list(noisy(samples).values()))[order],
        }
    )


@dataclass
class Case:
    name: str
    size: int
    """The smaller of the two."""
    make: Callable[[int], str]
    options: Callable[[int], dict] = lambda size: {}
    output: dict[str, str] = field(default_factory=dict)
    kind: str = "fit"


def by_site(size: int) -> dict:
    return {"group": "site", "method": "geometric-mean"}


def by_criteria(size: int) -> dict:
    return {"group": "Analyte", "criteria": "criteria.csv"}


def every_sheet(size: int) -> dict:
    return {"every_dataset": True}


CASES = [
    Case("groups, table", 1000, groups, by_site, {"table": "out.csv"}),
    Case("groups, figure", 1000, groups, by_site, {"plot": "out.pdf"}),
    Case("groups, report", 1000, groups, by_site, {"report": "out.pdf"}),
    Case("columns of 1,000 rows, project", 500, columns, output={"save": "out.bothways"}),
    Case("sheets, table", 200, sheets, every_sheet, {"table": "out.xlsx"}),
    Case("sheets, report", 20, sheets, every_sheet, {"report": "out.pdf"}),
    Case(
        "loop runs, figure",
        1000,
        lambda size: points(100),
        lambda size: {"over": f"yfe=0:1:{size}"},
        {"plot": "out.pdf"},
        "loop",
    ),
    Case("rows in a workbook", 50_000, long_sheet),
    Case("points, method comparison report", 100, points, output={"report": "out.pdf"}, kind="agree"),
    Case("points, report", 100_000, points, output={"report": "out.pdf"}),
    Case("points, TIFF at 600 dpi", 100_000, points, output={"plot": "out.tiff"}),
    Case("rows with dates", 100_000, dated),
    Case("samples of a long table, paired", 10_000, long_table, kind="pair"),
    Case("points with limits", 1000, with_limits),
    Case("points, robust", 1000, points, lambda size: {"robust": True}),
    Case("analytes with criteria", 200, analytes, by_criteria, kind="agree"),
    Case("analytes with criteria, report", 20, analytes, by_criteria, {"report": "out.pdf"}, "agree"),
    Case("unknowns, calibration report", 100, standards, output={"report": "out.pdf"}, kind="calibrate"),
    Case("points, coloured by a column", 10_000, points, output={"plot": "out.pdf", "color_column": "b"}),
    Case("points, each as CSV", 1_000_000, points, output={"table": "out.csv", "page": "points"}),
    Case("points, each as xlsx", 10_000, points, output={"table": "out.xlsx", "page": "points"}),
]


def call(case: Case, size: int, file: str) -> None:
    import bothways

    answer = getattr(bothways, case.kind)(file, **case.options(size))
    repr(answer)
    (way, path), *others = case.output.items() or [(None, None)]
    if way:
        getattr(answer, way)(path, **dict(others))


def python_seconds(case: Case, size: int, file: str) -> float:
    """With the libraries loaded first."""
    import polars  # noqa: F401
    import scipy.special  # noqa: F401

    import bothways.api.functions
    import bothways.output.figures.export.files  # noqa: F401

    start = time.perf_counter()
    call(case, size, file)
    return time.perf_counter() - start


def command_seconds(case: Case, size: int, file: str) -> float:
    words = [sys.executable, str(MAIN), case.kind, file]
    for key, value in (case.options(size) | case.output).items():
        words += [f"--{key.replace('_', '-')}", *([] if value is True else [value])]
    start = time.perf_counter()
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def window_seconds(case: Case, size: int, file: str) -> str:
    import bothways

    (way, path), *others = case.output.items() or [(None, None)]
    if way == "save":
        return "–"
    if case.kind not in ("fit", "pair") or case.options(size):
        getattr(bothways, case.kind)(file, **case.options(size)).save(file := "data.bothways")
    words, style = [sys.executable, str(HERE / "window.py"), "--open", file], dict(others)
    if way:
        words += [EXPORTS[style.pop("page", way)], path, json.dumps(style)]
    return subprocess.check_output(words, text=True).splitlines()[-1].split("|")[2].strip()


def main(word: str = "") -> None:
    print("| case | size | Python, s | command, s | window |\n| --- | ---: | ---: | ---: | --- |")
    for case in (case for case in CASES if re.search(word, case.name)):
        for size in (case.size, 10 * case.size):
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                file = case.make(size)
                times = [f"{way(case, size, file):.2f}" for way in (python_seconds, command_seconds)]
                times.append(window_seconds(case, size, file))
            print(f"| {case.name} | {size:,} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:2])
