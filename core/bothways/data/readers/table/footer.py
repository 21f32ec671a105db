"""Leaving out the rows under the data: notes, totals and other summaries."""

import re
from dataclasses import replace

import numpy as np

from bothways.data.dataset import Dataset
from bothways.data.readers.table.cells import is_word, outline
from bothways.data.readers.table.totals import (
    Verdict,
    holds_line,
    holds_means,
    is_summary,
    judge_last_row,
    labels_in,
    statistic_named,
    summaries_between,
)
from bothways.progress import Progress

_LONGEST_FOOTER = 200
_LONGEST_STATISTICS = 40
_LONGEST_LEAD = 6
_LONGEST_FITTED_BY_HAND = 10_000
_LONGEST_SUMMARY = 12
_ALSO_NAMES = {"slope", "gradient", "bias", "r2", "lod", "loq"}
"""A slope is also a kind of site, and R2 a second replicate."""
_GAPS = ("blank", "another table's header")
_NOTE = re.compile(r"[^\W\d] ?[:=]|^\W*(?:end|eof)\W*$|^[-=_*`]{3}|^\x1a", re.IGNORECASE)


def without_footer(data: Dataset, width: int, progress: Progress) -> Dataset:
    """`width` is how many columns belong to the table proper."""
    dropped: dict[int, str] = {}
    remarks: list[str] = []
    end = len(data)
    first = max(end - _LONGEST_FOOTER, 0)
    numbers = data.row_numbers(np.arange(first, end)).tolist()
    blanks = {row for row, reason in data.skipped[-10 * _LONGEST_FOOTER :] if reason in _GAPS}
    gaps = [first + i for i, number in enumerate(numbers) if i and number - 1 in blanks]
    # Blank rows set a footer apart only if they do not stand between all the rows.
    footer_start = gaps[-1] if gaps and len(gaps) < len(numbers) / 2 else end
    gaps = gaps if footer_start < end else []
    start = min(_start_of_statistics(data, gaps), _start_of_means(data, gaps), _start_of_line(data, gaps))
    if start < end:
        dropped = dict.fromkeys(range(start, end), "statistics")
        remarks.append(f"Row {numbers[start - first]} and any below it hold statistics, and were left out.")
        end = footer_start = start
    while end > first + 1:
        progress(1)
        row = end - 1
        verdict = judge_last_row(data, row, row >= footer_start)
        verdict = verdict or _judge_note(data, row, width, row >= footer_start)
        if verdict and verdict.remark:
            remarks.insert(0, f"Row {numbers[row - first]} {verdict.remark}")
        if not (verdict and verdict.reason):
            break
        dropped[row], end = verdict.reason, row
        if row == footer_start:
            footer_start = max((gap for gap in gaps if gap < end), default=end)
    for row, verdict in summaries_between(data, end, progress):
        if verdict.reason:
            dropped[row] = verdict.reason
        else:
            remarks.append(f"Row {data.row_numbers(np.array([row]))[0]} {verdict.remark}")
    return replace(_without(data, dropped), remarks=(*data.remarks, *remarks[:5]))


def _start_of_statistics(data: Dataset, gaps: list[int]) -> int:
    """A fit's results cannot be checked against the rows, but their names give away their block."""
    end = len(data)
    named = {
        row: name
        for row in range(max(end - _LONGEST_STATISTICS, 0), end)
        if (name := statistic_named(data, row))
    }
    if not named:
        return end
    start = min(named)
    gap = max((gap for gap in gaps if start - _LONGEST_LEAD <= gap <= start), default=None)
    kinds = set(named.values())
    in_series = kinds == {"r2"} and any(
        column.cell(row) in ("R1", "R3")
        for column in data.columns[:3]
        for row in range(max(start - 1, 0), end)
    )
    may_be_samples = in_series or (
        len(kinds) == 1 and (len(named) > 1 or (gap is None and kinds <= _ALSO_NAMES))
    )
    start = start if gap is None else gap
    return end if may_be_samples or start < 2 or end - start > 5 * len(named) else start


def _start_of_means(data: Dataset, gaps: list[int]) -> int:
    """The columns' means, under any label or none, end the data: as the last row, or in a block set apart."""
    end = len(data)
    start = gaps[-1] if gaps and end - gaps[-1] <= min(_LONGEST_SUMMARY, end / 2) else end - 1
    if all(is_summary(data, row) for row in range(start, end)):
        return end
    block, above = (
        {outline(label) for row in rows for label in labels_in(data, row)}
        for rows in (range(start, end), range(max(start - 20, 0), start))
    )
    is_marked = (start in gaps or bool(block or above)) and not block & above
    return start if is_marked and any(holds_means(data, row, start) for row in range(start, end)) else end


def _start_of_line(data: Dataset, gaps: list[int]) -> int:
    """A slope and an intercept under any labels, such as `m` and `b`, or none."""
    end = len(data)
    if not _LONGEST_LEAD <= end <= _LONGEST_FITTED_BY_HAND:
        return end
    starts = {end - 2, end - 1, *(gap for gap in gaps if end - gap <= _LONGEST_SUMMARY)}
    return next((start for start in sorted(starts, reverse=True) if holds_line(data, start)), end)


def _judge_note(data: Dataset, row: int, width: int, set_apart: bool) -> Verdict | None:
    """Whether a row is a note. A sample whose results are missing is data."""
    filled = [(index, column) for index, column in enumerate(data.columns) if column.cell(row)]
    words = [(index, column) for index, column in filled if is_word(column.cell(row))]
    has_numbers = any(not np.isnan(column.values[row]) for _, column in filled)
    if not words or words[0][0] != filled[0][0]:
        return None
    column = words[0][1]
    text = column.cell(row)
    above = [column.cell(other) for other in range(max(row - 20, 0), row)]
    if outline(text) in map(outline, above):
        return None
    among_numbers = not all(np.isnan(column.values[max(row - 20, 0) : row]))
    if has_numbers:
        overlong = filled[-1][0] >= width and len(words) > 1
        is_footer = text.endswith((":", "=")) or (among_numbers and (set_apart or overlong))
        return Verdict("footer", "holds numbers, but was left out as a footer.") if is_footer else None
    # "Ann Lee" and "not detected" are cells; a sentence is longer than those, and than the names above it.
    is_sentence = len(text.split()) > max(2, *(len(cell.split()) for cell in above))
    is_note = _NOTE.search(text) or (is_sentence and (len(filled) == 1 or among_numbers))
    return Verdict("footer") if set_apart or is_note else None


def _without(data: Dataset, dropped: dict[int, str]) -> Dataset:
    rows = np.array(sorted(dropped), np.int64)
    skipped = list(data.skipped)
    if dropped:
        reasons = (dropped[row] for row in rows.tolist())
        skipped = sorted([*skipped, *zip(data.row_numbers(rows).tolist(), reasons, strict=True)])
    # Blank rows after everything else are only where the file ends.
    last = data.row_numbers(np.array([len(data) - 1]))[0]
    while skipped and skipped[-1][0] > last and skipped[-1][1] == "blank":
        skipped.pop()
    if not dropped:
        return replace(data, skipped=tuple(skipped))
    count = len(data) - len(rows)
    kept = slice(count) if rows[0] == count else np.delete(np.arange(len(data)), rows)
    columns = []
    for column in data.columns:
        text = None if column.text is None else column.text[kept]
        columns.append(replace(column, values=column.values[kept], text=text).without_empty_text())
    numbers = data.row_numbers(np.arange(len(data))[kept])
    consecutive = numbers[-1] - numbers[0] == count - 1
    file_rows = range(numbers[0], numbers[-1] + 1) if consecutive else numbers
    return replace(data, columns=tuple(columns), file_rows=file_rows, skipped=tuple(skipped))
