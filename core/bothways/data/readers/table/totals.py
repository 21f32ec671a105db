"""Telling a totals row from a sample. A label raises the suspicion, and the arithmetic decides."""

import math
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import groupby, permutations
from typing import NamedTuple

import numpy as np

from bothways.arrays import Floats, Indices
from bothways.data.dataset import Dataset
from bothways.progress import Progress
from bothways.wording import number_text

_TOTAL = (
    r"(?:grand |sub-? ?)?tota(?:ls?|le|ux|al|les)|sums?|summe|(?:zwischen|gesamt)summe|gesamt|insgesamt|somme"
    r"|suma|soma|summa|razem|итого|всего|合計|合计|σ|∑"
)
_AVERAGE = (
    r"(?:(?:weighted|overall|grand|arithmetic|geometric) )?(?:means?|averages?|avg)|median|mittelwert|moyenne"
    r"|promedio|média|gemiddelde|среднее|平均[值値]?|st(?:andar)?d?\.? ?dev(?:iation)?|stabw|[ée]cart.type"
)
_ALSO_A_NAME = (
    r"s\.?d|std|sem?|min(?:imum)?|max(?:imum)?|count|n|var(?:iance)?|%? ?(?:cv|rsd|vk) ?%?|media|all|overall"
    r"|range|iqr|95 ?% ?ci"
)
_TOTAL_LABEL, _PLAIN_LABEL, _ANY_LABEL = (
    rf"(?i)^\W*(?:{words})(?: ?\(.*\))?\W*$"
    for words in (_TOTAL, f"{_TOTAL}|{_AVERAGE}", f"{_TOTAL}|{_AVERAGE}|{_ALSO_A_NAME}")
)
_BLOCK_LABEL = rf"{_ANY_LABEL}|^(?:{_TOTAL}|{_AVERAGE}|sd)\b|\b(?:{_TOTAL}|{_AVERAGE}|sd)$"
_FIT_LABEL = (
    r"(?i)^\W*(?:(?:regression|fit(?:ted)?|ols|deming) )?(slope|gradient|(?:y[- ]?)?intercept|r\^2|r2|r²"
    r"|r[- ]?sq(?:uared?)?|correl(?:ation)?|pearson(?:'s)?|rmse?|steyx|bias|p[- ]value|lo[dq]|steigung|pente"
    r"|achsenabschnitt)(?: (?:r|coefficient|error|se))?(?: ?\(.*\))?\W*$"
)
_KEPT = "is labelled as a summary, but does not match the rows above and was kept."
_MAX_SUBTOTALS = 5000
_FEW = 100
_FIRST_COLUMNS = 5
_CHANCE = 1e-4
_FEWEST_FOR_UNLABELLED = 5

_Statistics = tuple[Callable[[Floats], float | np.floating], ...]
_STATISTICS: _Statistics = (
    np.sum,
    np.mean,
    len,
    np.min,
    np.max,
    np.std,
    lambda v: np.std(v, ddof=1),
    lambda v: np.var(v, ddof=1),
    lambda v: np.std(v, ddof=1) / np.sqrt(len(v)),
    lambda v: 100 * np.std(v, ddof=1) / np.mean(v),
    np.median,
)


class Verdict(NamedTuple):
    reason: str
    """Why the row is left out, or empty if it stays."""
    remark: str = ""
    """What to tell the user, after "Row 12"."""


def judge_last_row(data: Dataset, row: int, set_apart: bool) -> Verdict | None:
    """Whether `row`, below which there is no data, summarises the rows above it."""
    labels = labels_in(data, row)
    if is_summary(data, row):
        return None if _lists_statistics(data) else _judge_labelled(data, row, labels)
    if row < 3 or not _agreeing(data, slice(row), row, (np.sum,)):
        return None
    if any(re.search(rf"(?i)\b(?:{_TOTAL})\b", label) for label in labels):
        return Verdict("totals", f"(“{labels[0]}”) equals the sums of the columns, and was left out.")
    filled = [column for column in data.columns if not np.isnan(column.values[row])]
    # 0, 1, 2, 3 ends in its own sum, and so does anything proportional to it.
    if any(np.allclose(np.diff(column.values[row - 2 : row + 1], 2), 0) for column in filled):
        return None
    lacks_name = any(column.cell(row - 1) and not column.cell(row) for column in data.columns)
    stands_out = any(abs(column.values[row]) > np.nanmax(np.abs(column.values[:row])) for column in filled)
    beyond_chance = stands_out and len(filled) > 1 and row >= _FEWEST_FOR_UNLABELLED
    if not labels and (set_apart or beyond_chance or (lacks_name and len(filled) > 1)):
        return Verdict("totals", "has no label but equals the sums of the columns, and was left out.")
    return Verdict("", "equals the sums of the columns, but was kept. Exclude it if it is a totals row.")


def _judge_labelled(data: Dataset, row: int, labels: list[str]) -> Verdict | None:
    reason = "totals" if _is_labelled(data, row, _TOTAL_LABEL) else "summary"
    end = row
    while end > max(row - 20, 1) and is_summary(data, end - 1):
        end -= 1
    # "Max", "SD" and "N" also name people, states and elements, unless they follow "Mean" or "Total".
    is_plain = any(_is_labelled(data, other, _PLAIN_LABEL) for other in range(end, row + 1))
    if all(np.isnan(column.values[row]) for column in data.columns):
        return Verdict(reason) if is_plain else None
    earlier = _rows_labelled(data, _ANY_LABEL, end)
    # The sample just above may be called Max, so the summaries may start at any of these rows.
    spans: list[slice | Indices] = [slice(stop) for stop in range(end, min(end + 2, row) + 1)]
    if earlier:
        spans += [slice(earlier[-1] + 1, end), np.delete(np.arange(end), earlier)]
    statistics = (np.sum, np.mean, len) if reason == "totals" else _STATISTICS
    if any(_agreeing(data, span, row, statistics) >= (1 if is_plain else 2) for span in spans):
        return Verdict(
            reason, "" if is_plain else f"(“{labels[0]}”) summarises the rows above, and was left out."
        )
    # A label that recurs names a kind of sample, as "total" does beside "free".
    recurs = any(
        _rows_labelled(data, f"^{re.escape(label)}$", end)
        for label in labels
        if label.isalpha() and re.match(_ANY_LABEL, label)
    )
    if (recurs and (end == row or 2 * len(earlier) > end)) or not is_plain:
        return None
    return Verdict(reason, f"(“{labels[0]}”) was left out for its label; it does not match the rows above.")


def holds_means(data: Dataset, row: int, end: int) -> bool:
    """Whether a row has the means of the rows before `end`, to more digits than chance explains."""
    chance = 1.0
    for column in data.columns:
        if not np.isnan(shown := column.values[row]):
            # A few rows give the spread, and rule out nearly every row of a long table.
            values = column.values[: end : end // _FEW + 1]
            values = values[~np.isnan(values)]
            if len(values) < _FEWEST_FOR_UNLABELLED or abs(shown - values.mean()) > values.std():
                return False
            # The centre of a design is its mean by choice, and is no evidence.
            if values.std() and not np.allclose(np.sort(values) + np.sort(values)[::-1], 2 * shown):
                chance *= min(_last_digit(shown) / values.std(), 1)
    return chance < _CHANCE and _agreeing(data, slice(end), row, (np.mean,)) > 1


def holds_line(data: Dataset, start: int) -> bool:
    """Whether the rows from `start` have the slope and the intercept of two columns above, beyond chance."""
    columns = [column.values for column in data.columns[:_FIRST_COLUMNS]]
    shown = [float(each) for values in columns for each in values[start:] if np.isfinite(each)]

    def chance(result: float) -> float:
        near = (each for each in shown if each and abs(each - result) <= _last_digit(each) * 0.51)
        return min((_last_digit(each) / abs(each) for each in near), default=math.inf)

    for x, y in permutations((values[:start] for values in columns), 2):
        both = np.isfinite(x) & np.isfinite(y)
        if both.sum() >= _FEWEST_FOR_UNLABELLED and np.ptp(x[both]):
            with np.errstate(all="ignore"):
                variance, covariance = np.cov(x[both], y[both])[0]
                slope = covariance / variance
                if chance(slope) * chance(y[both].mean() - slope * x[both].mean()) < 10 * _CHANCE:
                    return True
    return False


def statistic_named(data: Dataset, row: int) -> str:
    """The result of a fit that a row is labelled as, if any."""
    labels = (re.match(_FIT_LABEL, label) for label in labels_in(data, row) if len(label) < 100)
    return next((label[1].casefold() for label in labels if label), "")


def summaries_between(data: Dataset, end: int, progress: Progress) -> Iterator[tuple[int, Verdict]]:
    """Labelled rows before `end` that summarise the block above them, or all the other rows."""
    rows = [] if _lists_statistics(data) else _rows_labelled(data, _BLOCK_LABEL, end)
    if len(rows) > _MAX_SUBTOTALS:
        yield rows[0], Verdict("", "is one of very many that are labelled as summaries. They were all kept.")
        return
    start, dropped = 0, list[int]()
    for _, group in groupby(enumerate(rows), lambda item: item[1] - item[0]):
        progress(1)
        run = [row for _, row in group]
        plain = [row for row in run if _is_labelled(data, row, _PLAIN_LABEL)]
        # The sample just above may be called Max.
        spans: list[slice | Indices] = [slice(start, stop) for stop in {run[0], *plain[:1]}]
        if run[0] == 0:
            spans.append(slice(run[-1] + 1, end))
        elif len(rows) < _FEW:
            spans.append(np.delete(np.arange(run[0]), dropped))
        found: list[int] = []
        for row in run:
            is_total = _is_labelled(data, row, _TOTAL_LABEL)
            needed = 1 if row in plain or found else 2
            agrees = any(
                _agreeing(data, span, row, (np.sum,) if is_total else _STATISTICS) >= needed for span in spans
            )
            # Mean and SD together are summaries even if a value was changed or left out afterwards.
            follows_plain = len(run) > 1 and row >= min(plain, default=end) and 2 * len(rows) <= end
            if agrees or (follows_plain and is_summary(data, row)):
                found.append(row)
                yield row, Verdict("totals" if is_total else "summary")
            elif row in plain and (len(rows) == 1 or not is_total):
                yield row, Verdict("", _KEPT)
        dropped += found
        start = run[-1] + 1 if found or plain else start


def _lists_statistics(data: Dataset) -> bool:
    """Whether such labels name the data themselves."""
    return all(is_summary(data, row) for row in range(min(len(data), 5)))


def labels_in(data: Dataset, row: int) -> list[str]:
    return [cell for column in data.columns if np.isnan(column.values[row]) and (cell := column.cell(row))]


def is_summary(data: Dataset, row: int) -> bool:
    """By its label alone."""
    return _is_labelled(data, row, _ANY_LABEL)


def _is_labelled(data: Dataset, row: int, pattern: str) -> bool:
    return any(re.match(pattern, label) for label in labels_in(data, row) if len(label) < 100)


def _rows_labelled(data: Dataset, pattern: str, end: int) -> list[int]:
    # A label stands at the left of its row.
    texts = (column.text[:end] for column in data.columns[:3] if column.text is not None)
    return sorted(
        {row for text in texts for row in text.str.contains(pattern).arg_true()[: _MAX_SUBTOTALS + 1]}
    )


def _agreeing(data: Dataset, span: slice | Indices, row: int, statistics: _Statistics) -> int:
    """How many numbers `row` has, if each is a statistic of its column to the digits shown; otherwise 0."""
    count = 0
    for column in data.columns:
        shown = column.values[row]
        if np.isnan(shown):
            continue
        values = column.values[span]
        blank = np.isnan(values)
        values = values[~blank] if blank.any() else values
        tolerance = _last_digit(shown) / 2 + 1e-9 * abs(shown)
        with np.errstate(all="ignore"):
            if len(values) < 2 or not any(abs(each(values) - shown) <= tolerance for each in statistics):
                return 0
        count += bool(shown)
    return count


def _last_digit(shown: float) -> float:
    return 10.0 ** min(int(Decimal(number_text(shown)).as_tuple().exponent), 0)
