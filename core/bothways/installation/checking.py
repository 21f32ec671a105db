"""Running the cases, from reading their text to the fitted line."""

import platform
import sys
from datetime import datetime
from importlib import import_module
from pathlib import Path

from bothways.api.functions import fit
from bothways.data.readers import read_text
from bothways.installation.cases import CASES, Case
from bothways.installation.record import save_record
from bothways.installation.results import CaseResult, Check, Value
from bothways.options import Settings
from bothways.output.formats import ending
from bothways.version import __version__

LIBRARIES = ("numpy", "scipy", "polars", "matplotlib", "typst")


def check(report: str | Path | None = None) -> Check:
    """Run cases whose answers are known, one for each method. `report` names a PDF for the record.

    The result has `passed`, `verdict` and `as_json()`.
    """
    if report is not None:
        ending(report, "report", [".pdf"])
    found = Check(datetime.now().astimezone(), _installation(), [_run(case) for case in CASES])
    if report is not None:
        save_record(found, report)
    return found


def report_name() -> str:
    return f"bothways-check-{datetime.now():%Y-%m-%d-%H%M%S}"


def _installation() -> dict[str, str]:
    return {
        "Bothways": __version__ + (", standalone" if getattr(sys, "frozen", False) else ""),
        "Computer": platform.node(),
        "System": f"{platform.platform()}, {platform.machine()}",
        "Python": platform.python_version(),
        **{name: import_module(name).__version__ for name in LIBRARIES},
    }


def _run(case: Case) -> CaseResult:
    line, error = {}, ""
    try:
        dataset = read_text("\n".join(case.data.text.split()), case.data.name, Settings())
        line = fit("x", "y", data=dataset, method=case.method, **case.options).as_json()["fits"][0]
    except Exception as fault:  # A broken installation can raise anything, and the record must say what.
        error = f"{type(fault).__name__}: {fault}"
    values = []
    for key, expected in case.expected.items():
        if isinstance(expected, tuple):
            low, high = line.get(key) or (None, None)
            values.append(_compared(f"{key}, low", expected[0], low, case.tolerance))
            values.append(_compared(f"{key}, high", expected[1], high, case.tolerance))
        else:
            values.append(_compared(key, expected, line.get(key), case.tolerance))
    return CaseResult(case, values, error)


def _compared(quantity: str, expected: float, found: float | None, tolerance: float) -> Value:
    passed = found is not None and abs(found - expected) <= tolerance * abs(expected)
    return Value(quantity, expected, found, passed)
