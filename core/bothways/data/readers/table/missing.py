"""Numbers that stand for a missing value. Such a cell becomes NaN, and keeps its code as text."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from bothways.arrays import Floats
from bothways.data.dataset import Column, Dataset
from bothways.data.readers.options import MISSING
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.wording import counted, listed, number_text

_RARELY_REAL = re.compile(
    r"-9{3,}(?:\.9+|\.25)?|-99\.9+|9{4,}(?:\.9+)?|999\.9+|-(?:7{4,}|8{4,})(?:\.[78]+)?|-[67]999|-3276[78]"
    r"|-214748364[78]|-?(?:1|9\.9+|9\.9692\d*|3\.4028\d*)e\+(?:20|3[0-8]|99)"
)
_OFTEN_REAL = re.compile(r"-?99|999|99\.9+|-9\.99+|-200|-1234|-777|-888|8888|32767|65535")
_ROUND = re.compile(r"-(?:(?!200$)[1-9]00+|9|9\.9)")
"""Codes only if they recur."""
_MAX_CODES_AT_ONE_END = 4
_NEIGHBOURS = 5
_MAX_NAMED = 4
_DECLARING = r"(?:missing|no[-_ ]?data|(?:fill|na)[-_ ]?value|null|undef|absent|bad_flag|fehlwert|manquant)"
_NUMBER = r"(?<![\w.-])(-\d+(?:\.\d+)?(?:e[-+]?\d+)?|9{2,}(?:\.9+)?)(?!\w|\.\d)"
_DECLARATION = re.compile(
    rf"{_DECLARING}[^\d]{{0,40}}?{_NUMBER}|{_NUMBER}[^\d]{{0,30}}?{_DECLARING}", re.IGNORECASE
)


def without_declared_codes(data: Dataset, notes: Sequence[str]) -> Dataset:
    """Take out the codes that the notes declare for all columns, or a heading for its own."""
    for_all = [code for note in notes for code in _declared_in(note)]
    codes = {
        index: [*for_all, *_declared_in(column.heading or column.title)]
        for index, column in enumerate(data.columns)
        if not column.is_time
    }
    return with_codes_missing(data, codes, "declared as missing")


def _declared_in(line: str) -> list[float]:
    """The codes in a line such as `Missing values: -99.99`."""
    return [float(after or before) for after, before in _DECLARATION.findall(line[:1000])]


def _given_codes(settings: Settings) -> list[float] | None:
    given = settings[MISSING]
    if given is None:
        return None
    # A list from Python arrives as its text.
    words = re.findall(r"[^\s,;()\[\]']+", given.replace("−", "-"))
    try:
        return [] if given.strip().casefold() == "none" else [float(word) for word in words]
    except ValueError:
        raise BothwaysError(
            f"{MISSING.flag} takes numbers, such as -999,-99, or none; not “{given}”."
        ) from None


def without_missing_codes(data: Dataset, settings: Settings) -> Dataset:
    """Take out the codes that were given, or else those that stand far outside their columns."""
    numeric = {
        index: column for index, column in enumerate(data.columns) if column.is_numeric and not column.is_time
    }
    given = _given_codes(settings)
    if given is not None:
        return with_codes_missing(data, dict.fromkeys(numeric, given), "taken as missing")
    data = with_codes_missing(data, _worked_out(numeric), "taken as missing")
    doubts = [doubt for index in numeric if (doubt := _doubt(data.columns[index]))]
    return replace(data, remarks=(*data.remarks, *doubts[:_MAX_NAMED]))


def _doubt(column: Column) -> str:
    """About a value that looks like a code and recurs, but is too near the others to be taken for one."""
    values = column.values
    for side in (-1, 1):
        for code in _suspects(values, side)[:1]:
            count, rest = np.count_nonzero(values == code), side * values[side * values < side * code]
            if (
                count > 1
                and len(np.unique(rest[:1000])) >= 2 * _NEIGHBOURS
                and abs(code) - rest.max() > np.ptp(rest) / 2
            ):
                return (
                    f"“{column.name}” has {number_text(code)} in {count:,} rows, well beyond its other "
                    f"values. They were kept. If that means a missing value, say so with {MISSING.flag}."
                )
    return ""


def with_codes_missing(
    data: Dataset, codes: Mapping[int, Collection[float]], verdict: str, text: str = ""
) -> Dataset:
    """`codes` are by column. The remark ends with `verdict`, and `text`, if given, replaces the code."""
    columns, count = list(data.columns), 0
    used: dict[float, None] = {}
    names = []
    for index, its_codes in codes.items():
        column = columns[index]
        if not its_codes:
            continue
        rows = np.flatnonzero(np.isin(column.values, list(its_codes)))
        if len(rows):
            columns[index] = _blanked(column, rows, text)
            used |= dict.fromkeys(code for code in its_codes if code in column.values[rows])
            names.append(f"“{column.name}”")
            count += len(rows)
    if not count:
        return data
    texts = [number_text(code) for code in used]
    where = listed(names) if len(names) <= _MAX_NAMED else f"{len(names):,} columns"
    remark = (
        f"{listed(texts, len(texts))} {'was' if len(texts) == 1 else 'were'} {verdict}: "
        f"{counted(count, 'cell')} in {where}. {MISSING.flag} changes that."
    )
    if (source := data.source) is not None:
        every = dict.fromkeys([*(source.detected[MISSING] or "").split(), *texts])
        data = data.with_origin(replace(source, detected=source.detected.setting(MISSING, " ".join(every))))
    return replace(data, columns=tuple(columns), remarks=(*data.remarks, remark))


def _blanked(column: Column, rows: np.ndarray, replacement: str) -> Column:
    values = column.values.copy()
    codes = replacement or Column("", values[rows]).texts()
    values[rows] = np.nan
    return replace(column, values=values, text=column.text_or_nulls().scatter(rows, codes))


def _worked_out(columns: Mapping[int, Column]) -> dict[int, list[float]]:
    """A code that is plain in one column needs only to stand apart in the others."""
    ends = {
        index: (_suspects(column.values, -1), _suspects(column.values, 1))
        for index, column in columns.items()
    }
    known: set[float] = set()
    codes: dict[int, list[float]] = {}
    for _ in range(2):
        for index, (low, high) in ends.items():
            if low or high:
                others = [column.values for other, column in columns.items() if other != index]
                codes[index] = list(_standing_out(columns[index].values, low, high, known, others))
        known = {code for found in codes.values() for code in found}
        if not known:
            break
    return codes


def _suspects(values: Floats, side: int) -> list[float]:
    """The values at the low (-1) or high (1) end that are spelled like codes, outermost first."""
    found: list[float] = []
    while len(values) and len(found) < _MAX_CODES_AT_ONE_END:
        end = float((np.fmax if side > 0 else np.fmin).reduce(values))
        if end * side < 0 or not any(
            kind.fullmatch(_spelled(end)) for kind in (_RARELY_REAL, _OFTEN_REAL, _ROUND)
        ):
            break
        found.append(end)
        values = values[values != end]
    return found


def _spelled(value: float) -> str:
    # Single precision stores -99.99 as -99.98999786.
    return number_text(value if value.is_integer() and abs(value) < 1e15 else float(f"{value:.7g}"))


def _standing_out(
    values: Floats, low: list[float], high: list[float], known: set[float], others: list[Floats]
) -> Iterator[float]:
    for suspects, opposite in ((low, high), (high, low)):
        for count in range(len(suspects), 0, -1):
            rest = values[~(np.isin(values, suspects[:count] + opposite) | np.isnan(values))]
            code = suspects[count - 1]
            rows = np.flatnonzero(values == code)
            if _is_code(code, len(rows), rest, code in known) and not _is_matched(code, rows, others):
                yield from suspects[:count]
                break


def _is_code(code: float, count: int, rest: Floats, is_known: bool) -> bool:
    rarely_real = bool(_RARELY_REAL.fullmatch(_spelled(code)))
    if not len(rest):
        return is_known or (rarely_real and code < 0)
    # Mirrored, so that the code is above the rest.
    rest, size = rest * np.sign(code), abs(code)
    nearest = _highest_distinct(rest)
    gap, spread = size - nearest[0], nearest[0] - rest.min()
    other_sign = nearest[0] <= 0
    if other_sign and (rarely_real or is_known) and code < 0:
        return True
    steps = -np.diff(nearest)
    if len(steps) and gap <= 3 * np.median(steps):
        return False
    # Standards at 1, 10, 100 and 999 are evenly spaced in their own way.
    if len(nearest) > 2 and nearest[2] > 0 and size / nearest[0] <= (nearest[0] / nearest[2]) ** 0.7:
        return False
    if is_known:
        return bool(gap > spread / 10)
    if rarely_real:
        return bool(gap > (spread / 4 if count > 1 else spread))
    is_round = bool(_ROUND.fullmatch(_spelled(code)))
    if len(nearest) < 3 or (count == 1 and (code == 99 or is_round)):
        return False
    if count > 1 and code < 0 and other_sign and len(nearest) == _NEIGHBOURS and not is_round:
        return True
    if size > 100:
        ranges_away = 1 if count > 1 or other_sign else 3
    elif code > 0:
        ranges_away = 5
    else:
        ranges_away = 1 if other_sign and size >= 99 else 3
    return bool(gap > ranges_away * spread)


def _highest_distinct(values: Floats) -> Floats:
    found = [values.max()]
    while len(found) < _NEIGHBOURS:
        lower = values.max(where=values < found[-1], initial=-np.inf)
        if lower == -np.inf:
            break
        found.append(lower)
    return np.array(found)


def _is_matched(code: float, rows: np.ndarray, others: list[Floats]) -> bool:
    """Whether a value is a true extreme: another column is far out in the same rows, with no code."""
    if _RARELY_REAL.fullmatch(_spelled(code)) and (code < 0 or len(rows) > 1):
        return False
    for values in others:
        beside, rest = values[rows], np.delete(values, rows)
        rest = rest[~np.isnan(rest)]
        spelled = _spelled(float(beside[0]))
        if len(rest) > 2 and not (_RARELY_REAL.fullmatch(spelled) or _OFTEN_REAL.fullmatch(spelled)):
            gap = max(beside.min() - rest.max(), rest.min() - beside.max())
            # Readings of one standard differ a little; what is calculated from a code does not.
            if gap > np.ptp(rest) > 0 and (len(rows) == 1 or np.ptp(beside) > 0):
                return True
    return False
