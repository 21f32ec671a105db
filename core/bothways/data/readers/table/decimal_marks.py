"""Settling each column's decimal mark from the evidence of the whole table."""

from collections.abc import Iterator, Sequence

from bothways.data.readers.options import DECIMAL
from bothways.data.readers.table.cells import DOUBTFUL, SURE, Form
from bothways.data.readers.table.columns import ColumnBuilder
from bothways.errors import AmbiguousFileError

_CUSTOMARY: dict[str | None, str] = {"comma": "point", "semicolon": "comma"}


def shared_mark(columns: Sequence[ColumnBuilder]) -> str | None:
    """The decimal mark of the columns that show one, if they agree."""
    marks = {column.own_mark for column in columns if column.is_numeric} - {None}
    return marks.pop() if len(marks) == 1 else None


def assumed_mark(columns: Sequence[ColumnBuilder], separator: str | None) -> str | None:
    """The mark to use when no cell shows it. Semicolons come from places where 1.234 can be a thousand."""
    commas = any(column.forms[Form.COMMA_OR_THOUSANDS] for column in columns if column.is_numeric)
    return None if commas or separator == "semicolon" else "point"


def settle(
    columns: Sequence[ColumnBuilder], given: str | None, separator: str | None
) -> tuple[list[str], list[str]]:
    """Each column's decimal mark, and remarks on any doubt. Only text files have a `separator`."""
    if given:
        return [given] * len(columns), []
    place = "line" if separator else "row"
    shared, assumed = shared_mark(columns), assumed_mark(columns, separator)
    marks = [column.own_mark or shared or assumed or "point" for column in columns]
    numeric = [column for column in columns if column.is_numeric]
    remarks = [*_mixtures(numeric, place), *_against_custom(numeric, shared, separator)][:1]
    open_cells = [
        column.examples[form]
        for column in numeric
        for form in DOUBTFUL.values()
        if form in column.examples and not (column.own_mark or shared)
    ]
    if open_cells:
        row, cell = min(open_cells, key=lambda example: ("," not in example[1], example[0]))
        doubt = f"“{cell}” in {place} {row} may have a decimal mark or a thousands separator"
        if assumed is None:
            flag = DECIMAL.flag
            raise AmbiguousFileError(
                f"{doubt}, and no other cell says which. Give {flag} comma or {flag} point.", DECIMAL.key
            )
        # Spreadsheets save and copy numbers as displayed, with tabs; programs use commas and spaces.
        if separator in ("tab", None):
            remarks.append(f"{doubt}. It was read as a decimal point; {DECIMAL.flag} comma changes that.")
    return marks, remarks


def _against_custom(
    columns: Sequence[ColumnBuilder], shared: str | None, separator: str | None
) -> Iterator[str]:
    """A column of section numbers such as 1.1 should not quietly turn 1,234 into a thousand."""
    customary = _CUSTOMARY.get(separator)
    if customary is None or shared in (None, customary):
        return
    for column in columns:
        if not column.own_mark and DOUBTFUL[customary] in column.examples:
            row, cell = column.examples[DOUBTFUL[customary]]
            yield (
                f"“{cell}” in line {row} was read as thousands, as another column has decimal {shared}s. "
                f"{DECIMAL.flag} {customary} changes that."
            )


def _mixtures(columns: Sequence[ColumnBuilder], place: str) -> Iterator[str]:
    for column in columns:
        if all(form in column.examples for form in SURE.values()):
            (point_row, point), (comma_row, comma) = (column.examples[form] for form in SURE.values())
            yield (
                f"One column has both “{point}” ({place} {point_row}) and “{comma}” ({place} {comma_row}). "
                f"Both were read as numbers; {DECIMAL.flag} allows only one decimal mark."
            )
