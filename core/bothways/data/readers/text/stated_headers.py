"""Headers with a stated layout: NASA Ames and ICARTT, TOA5, and numbered lists of columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bothways.data.dataset import Dataset
from bothways.data.readers.options import MISSING
from bothways.data.readers.table.cells import Row, is_number
from bothways.data.readers.table.header import Header
from bothways.data.readers.table.missing import with_codes_missing, without_missing_codes
from bothways.data.readers.table.names import split_unit
from bothways.errors import BothwaysError
from bothways.options import Settings

_AMES_START = re.compile(r"\s*(\d+)[\s,]+(10[012]0|1001|2[013][016]0|[34]010)\b")
_AMES_DATES = re.compile(r"\s*(?:\d{4}[\s,]+\d\d?[\s,]+\d\d?[\s,]*){2}")
_LIMIT_FLAG = re.compile(r"([LU])LOD_FLAG\s*:\s*(-[\d.]+)")
_NUMBERED_NAME = re.compile(r"[#%]\s*(?:col(?:umn)?\.? ?)?(\d+)[:.)=\s]+(\S.*)", re.IGNORECASE)
_NO_UNIT = ("none", "n/a", "unitless", "ts", "rn")


@dataclass
class AmesHeader(Header):
    scales: Sequence[float] = ()
    codes: Sequence[float] = ()
    """Each variable's scale factor and missing-value code. The first column has neither."""
    limit_codes: Sequence[tuple[str, float]] = ()

    def applied_to(self, data: Dataset, settings: Settings) -> Dataset:
        if MISSING in settings:
            # Codes are as written, so they go before the scaling.
            data = without_missing_codes(data, settings)
        else:
            codes = {index: [code] for index, code in enumerate(self.codes, 1)}
            data = with_codes_missing(data, codes, "declared as missing")
            for side, code in self.limit_codes:
                where, sign = ("below", "<") if side == "L" else ("above", ">")
                limit = {index: [code] for index in codes}
                data = with_codes_missing(
                    data, limit, f"declared as {where} the detection limit", f"{sign}LOD"
                )
        columns = list(data.columns)
        for index, scale in enumerate(self.scales, 1):
            if scale != 1:
                columns[index] = replace(columns[index], values=columns[index].values * scale)
        remarks = data.remarks
        if any(scale != 1 for scale in self.scales):
            remarks += ("The values were multiplied by the header's scale factors.",)
        return replace(data, columns=tuple(columns), remarks=remarks)


def ames_length(lines: Sequence[str]) -> int:
    """How many lines the header of a NASA Ames or ICARTT file has; 0 for any other file."""
    start = _AMES_START.match(lines[0])
    if not (start and len(lines) > 12 and _AMES_DATES.match(lines[6])):
        return 0
    if start[2] != "1001":
        raise BothwaysError(
            f"It is a NASA Ames file of format {start[2]}. Only format 1001, a table, can be read."
        )
    return int(start[1])


def ames_header(lines: Sequence[str]) -> AmesHeader:
    """From the header's lines, laid out as in Gaines and Hipskind (1998)."""
    rest = iter(lines[9:])

    def numbers(count: int) -> list[float]:
        found: list[float] = []
        while len(found) < count:
            words = next(rest).replace(",", " ").split()
            found += map(float, words[: count - len(found)])
        return found

    try:
        count = int(numbers(1)[0])
        scales, codes = numbers(count), numbers(count)
        variables = [lines[8], *[next(rest) for _ in range(count)]]
    except (ValueError, OverflowError, StopIteration):
        raise BothwaysError(
            "Its NASA Ames or ICARTT header does not list its variables as it should."
        ) from None
    described = [[part.strip() for part in line.split(",")] for line in variables]
    named = [(parts[0], parts[1]) if len(parts) > 1 else split_unit(parts[0]) for parts in described]
    short_names = lines[-1].replace(",", " ").split()
    has_names = len(short_names) == count + 1 and not re.search(r"\.$|:", lines[-1].strip())
    return AmesHeader(
        row=len(lines),
        titles=short_names if has_names else [name for name, _ in named],
        units=[_unit(unit) for _, unit in named],
        numeric=set(range(count + 1)),
        width=count + 1,
        skipped=dict.fromkeys(range(1, len(lines)), "header"),
        scales=scales,
        codes=codes,
        limit_codes=[(side, float(code)) for side, code in _LIMIT_FLAG.findall("\n".join(lines))],
    )


def stated_header(top: Sequence[Row], lines: Sequence[str]) -> Header | None:
    if len(top) > 4 and top[0].cells[0] == "TOA5":
        names, units, kinds = (row.cells for row in top[1:4])
        return Header(
            row=top[1].number,
            cells=names,
            further=[units, kinds],
            titles=list(map(str, names)),
            units=[_unit(str(unit)) for unit in units],
            numeric=set(range(1, len(names))),
            width=len(names),
            skipped={top[0].number: "title", top[2].number: "units", top[3].number: "header"},
        )
    first = next((row for row in top if lines[row.number - 1].strip()[:1] not in "#%"), top[0])
    listed = [found for line in lines[: first.number - 1] if (found := _NUMBERED_NAME.match(line))]
    count = len(first.cells)
    if (
        count < 2
        or [int(found[1]) for found in listed] != list(range(1, count + 1))
        or not any(map(is_number, first.cells))
    ):
        return None
    # SExtractor follows each name with a description, and ends with the unit.
    titles = [re.sub(r"\s{2,}[^\[]*", " ", found[2]).strip() for found in listed]
    skipped = dict.fromkeys(range(1, first.number), "comment")
    return Header(
        titles=titles,
        numeric={i for i in range(count) if is_number(first.cells[i])},
        width=count,
        skipped=skipped,
    )


def _unit(text: str) -> str:
    return "" if text.casefold() in _NO_UNIT else text
