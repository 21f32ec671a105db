"""A table of criteria. Its first column names a group or a data set, and its other headings are options.

It is held in the settings as CSV text, with the options' keys as headings.
"""

import csv
import io
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from bothways.analyses.agree import options as own
from bothways.data.readers import peek, read
from bothways.data.readers.text.decoding import Lines
from bothways.errors import BothwaysError, did_you_mean
from bothways.methods.registry import METHOD
from bothways.options import Kind, Option, Settings, spelled
from bothways.points.declared_errors import X, Y

HEADINGS: tuple[Option[Any], ...] = (
    *own.VERDICT_OPTIONS,
    *own.TARGET_OPTIONS,
    own.UNITS,
    own.DIFFERENCES,
    METHOD,
    X.sd,
    Y.sd,
    X.cv,
    Y.cv,
)
EVERY = "*"
"""The name of a row that serves whatever has no row of its own."""
MAX_ROWS, MAX_BYTES = 10_000, 2_000_000

READY_MADE = {
    "epa-pm2.5": (
        "US EPA targets for PM2.5 sensors",
        {
            METHOD.key: "y-on-x",
            own.SLOPE_WITHIN.key: 0.35,
            own.INTERCEPT_WITHIN.key: 5,
            own.MIN_R_SQUARED.key: 0.7,
            own.MAX_RMSE.key: 7,
            own.MAX_RMSE_PERCENT.key: 30,
        },
    )
}
_IN_PERCENT = {
    own.ALLOWABLE_BIAS: own.ALLOWABLE_PERCENT,
    own.TOTAL_ERROR: own.TOTAL_ERROR_PERCENT,
    own.MAX_RMSE: own.MAX_RMSE_PERCENT,
}

Criteria = dict[str, Settings]


def _split(text: str) -> tuple[list[list[str]], str]:
    """The cells, and whichever of tab, semicolon and comma parts the first line."""
    first = text.strip().partition("\n")[0]
    separator = next((each for each in "\t;" if each in first), ",")
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator)), separator
    except csv.Error as error:
        raise BothwaysError(f"The criteria are not a table: {error}.") from None


def has_headings(text: str) -> bool:
    return any(_plain(cell) in _BY_HEADING for row in _split(text.strip())[0][:1] for cell in row)


def parse_criteria(text: str, decimal_comma: bool = False) -> Criteria:
    cells, separator = _split(text)
    return from_cells(cells, decimal_comma or separator == ";")


def from_cells(cells: Sequence[Sequence[str]], decimal_comma: bool = False) -> Criteria:
    headings, *rows = [row for row in cells if any(map(str.strip, row))] or [[]]
    if len(rows) > MAX_ROWS:
        raise BothwaysError(f"The criteria have more than {MAX_ROWS:,} rows.")
    options = [_option_headed(heading) if heading.strip() else None for heading in headings[1:]]
    if headings and _plain(headings[0]) in _BY_HEADING:
        raise BothwaysError(f"The criteria's first column must hold names, and not {headings[0]}.")
    criteria, taken = Criteria(), set[str]()
    for name, *values in ([cell.strip() for cell in row] for row in rows):
        if not name:
            raise BothwaysError(f"The criteria have a row with no name. Call it {EVERY} to use it for all.")
        if _folded(name) in taken:
            raise BothwaysError(f"The criteria have two rows for {name}.")
        taken.add(_folded(name))
        try:
            criteria[name] = _row(options, values, decimal_comma)
        except BothwaysError as error:
            raise BothwaysError(f"In the criteria for {name}: {error}") from None
    return criteria


def _row(options: list[Option[Any] | None], cells: list[str], decimal_comma: bool) -> Settings:
    row = Settings()
    for option, cell in zip_longest(options, cells):
        if not cell:
            continue
        if option is None:
            raise BothwaysError(f"“{cell}” has no heading. Part several levels by semicolons.")
        option = _IN_PERCENT.get(option, option) if cell.endswith("%") else option
        if option in row:
            raise BothwaysError(f"{option.key} is given twice.")
        if option.is_numeric:
            cell = _with_decimal_points(cell, option, decimal_comma)
        row = row.setting(option, cell.replace(";", " ") if option.many else cell)
    return row


def _with_decimal_points(cell: str, option: Option[Any], decimal_comma: bool) -> str:
    """A comma parts a list only where it cannot be a decimal mark."""
    if "." in cell or not re.search(r"\d,\d", cell):
        return cell
    thousands = re.search(r"(?<![\d,])[1-9]\d{0,2},\d{3}(?!\d)", cell)
    if decimal_comma or not (thousands or (option.many and ";" not in cell)):
        return re.sub(r"(?<=\d),(?=\d)", ".", cell)
    raise BothwaysError(
        f"“{cell}” can be read in two ways. Use decimal points, and semicolons between levels."
    )


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold().replace("%", "percent"))


_BY_HEADING = {_plain(name): option for option in HEADINGS for name in (option.key, option.label)} | {
    "unit": own.UNITS,
    "allowabletotalerror": own.TOTAL_ERROR,
    "allowabletotalerrorpercent": own.TOTAL_ERROR_PERCENT,
}


def _option_headed(heading: str) -> Option[Any]:
    if (option := _BY_HEADING.get(_plain(heading))) is None:
        keys = [each.key for each in HEADINGS]
        hint = did_you_mean(heading, keys) or f" They can have: {', '.join(keys)}."
        raise BothwaysError(f"The criteria cannot have a column “{heading}”.{hint}")
    return option


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def used_headings(criteria: Criteria) -> list[Option[Any]]:
    return [option for option in HEADINGS if any(option in row for row in criteria.values())]


def cell_text(option: Option[Any], row: Settings) -> str:
    if option not in row:
        return ""
    return "; ".join(map(spelled, row[option] if option.many else [row[option]]))


def as_text(criteria: Criteria) -> str:
    options, text = used_headings(criteria), io.StringIO()
    rows = ([name, *(cell_text(option, row) for option in options)] for name, row in criteria.items())
    csv.writer(text, lineterminator="\n").writerows([["name", *(each.key for each in options)], *rows])
    return text.getvalue()


def ready_made(key: str) -> Settings:
    return Settings.parse(HEADINGS, READY_MADE[key][1])


def load_criteria(given: Any) -> str:
    """From a file, a ready-made row's name, the table's text, or a mapping from names to options."""
    if isinstance(given, Mapping):
        return as_text({str(name): Settings.parse(HEADINGS, row) for name, row in given.items()})
    if not isinstance(given, str | os.PathLike):
        raise BothwaysError("criteria must be a file, or a mapping from each name to its options.")
    if (given := os.fspath(given)).casefold() in READY_MADE:
        return as_text({EVERY: ready_made(given.casefold())})
    if "\n" in given:
        return as_text(parse_criteria(given))
    if peek(given):
        with Path(given).open("rb") as stream:
            lines = Lines(stream, None)
            text = lines.take(MAX_BYTES) + lines.take(MAX_BYTES)
        if len(text) > MAX_BYTES:
            raise BothwaysError(f"The criteria are longer than {MAX_BYTES:,} bytes.")
        return as_text(parse_criteria(text.decode().removeprefix("\ufeff")))
    sheet = read(given)[0]
    rows = ([column.cell(row) for column in sheet.columns] for row in range(len(sheet)))
    return as_text(from_cells([[column.title for column in sheet.columns], *rows]))


CRITERIA: Option[str | None] = Option(
    "criteria",
    Kind.TABLE,
    None,
    "Criteria",
    "A table with a row for each group or data set, named in its first column. Its other headings are "
    "options, such as levels and allowable_bias. Or a ready-made row: epa-pm2.5.",
    unset="none",
    load=load_criteria,
)


class CriteriaLookup:
    def __init__(self, settings: Settings) -> None:
        self._given = parse_criteria(settings[CRITERIA] or "")
        self._rows = {_folded(name): row for name, row in self._given.items()}

    def row_for(self, names: Iterable[str | None]) -> Settings:
        """That of the first of these names that has one, in any letter case."""
        keys = (_folded(name) for name in (*names, EVERY) if name is not None)
        return next((self._rows[key] for key in keys if key in self._rows), Settings())

    def has_own_row(self, name: str | None) -> bool:
        return name is not None and _folded(name) in self._rows

    def with_setting(self, names: Sequence[str], option: Option[Any], value: object) -> str | None:
        """The table's text with this set in these rows, if it has them all."""
        if not names or not all(map(self.has_own_row, names)):
            return None
        wanted = set(map(_folded, names))
        return as_text(
            {
                name: row.setting(option, value) if _folded(name) in wanted else row
                for name, row in self._given.items()
            }
        )


def overridden(settings: Settings, row: Settings) -> Settings:
    """A limit in units and its twin in percent are one criterion, so a row replaces both or neither."""
    twins = (*_IN_PERCENT.items(), (X.sd, X.cv), (Y.sd, Y.cv))
    dropped = {each.key: None for pair in twins if any(each in row for each in pair) for each in pair}
    return settings.updated(HEADINGS, dropped) | row
