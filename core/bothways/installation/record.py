"""The check as a PDF, for a laboratory's files."""

from dataclasses import replace
from pathlib import Path

from bothways.installation.cases import Case
from bothways.installation.results import CaseResult, Check
from bothways.output.report.blocks import facts, heading, paragraph
from bothways.output.report.document import typeset
from bothways.output.report.tables import table_blocks
from bothways.output.tables.table import Outcome, Table, formatted, words

TITLE = "Check of an installation of Bothways"
SCOPE = (
    "Each case was read as text and fitted on this computer. A value passes if it differs from the expected "
    "one by no more than the tolerance, as a share of that value. The check shows that this installation "
    "computes these lines correctly. It does not show that a method suits your data."
)


def save_record(check: Check, path: str | Path) -> None:
    cases = [result.case for result in check.results]
    data = dict.fromkeys(case.data for case in cases)
    blocks = [
        heading(TITLE, 1),
        {"outcomes": [{"outcome": _outcome(check.passed).name, "text": check.verdict}]},
        paragraph(SCOPE),
        *facts(
            "Installation", [("Checked", f"{check.time:%Y-%m-%d %H:%M:%S %z}"), *check.installation.items()]
        ),
        {"signatures": ["Performed by", "Reviewed by"]},
        *table_blocks(_cases_table(cases)),
        *table_blocks(_values_table(check.results)),
        *(paragraph(f"Case {n}: {each.error}") for n, each in enumerate(check.results, 1) if each.error),
    ]
    for each in data:
        blocks += [
            heading(f"Data: {each.name}"),
            paragraph(each.about),
            paragraph("; ".join(each.text.split()).replace(",", ", ")),
        ]
    typeset(TITLE, blocks, path)


def _outcome(passed: bool) -> Outcome:
    return Outcome.PASSED if passed else Outcome.FAILED


def _cases_table(cases: list[Case]) -> Table:
    options = [", ".join(f"{key} {value}" for key, value in case.options.items()) for case in cases]
    return Table(
        "Cases",
        [
            words("Case", [str(number) for number in range(1, len(cases) + 1)]),
            words("Method", [case.method for case in cases]),
            words("Data", [case.data.name for case in cases]),
            words("Options", options),
            words("Expected values from", [case.source for case in cases]),
        ],
    )


def _values_table(results: list[CaseResult]) -> Table:
    rows = [(number, each.case, value) for number, each in enumerate(results, 1) for value in each.values]
    values = [value for *_, value in rows]
    verdicts = words("Result", ["Pass" if value.passed else "Fail" for value in values])
    return Table(
        "Expected and found",
        [
            words("Case", [f"{number} {case.method}" for number, case, _ in rows]),
            words("Quantity", [value.quantity for value in values]),
            formatted("Expected", [value.expected for value in values], "{:.13g}".format),
            formatted("Found", [value.found for value in values], "{:.13g}".format),
            formatted("Tolerance", [case.tolerance for _, case, _ in rows], "{:.0e}".format),
            replace(verdicts, outcomes=[_outcome(value.passed) for value in values]),
        ],
    )
