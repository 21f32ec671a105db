"""A first guess at how data should be paired. Each function keeps the settings that were given."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from bothways.data.dataset import Column, Dataset
from bothways.data.editing import first_rows
from bothways.data.pairing import columns as cols
from bothways.data.pairing.durations import duration_text
from bothways.data.pairing.keys import MAX_SIDES, key_codes
from bothways.data.pairing.options import BY, EVERY, FILTER, SIDE, SIDES, VALUE, WITHIN, X_SIDE, Y_BY, Y_SIDE
from bothways.data.pairing.readings import condition, usual_step
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.points.guess import guess_columns, identifier

_SIDE = re.compile(
    r"\b(?:instrument|analy[sz]er|m[eé]th(?:ode?)?|device|side|platform|system|machine|observer|rater|ger[äa]t)",
    re.I,
)
_VALUE = re.compile(
    r"(?:test |numeric )?(?:result(?:at)?|value|valeur|wert|ergebnis|reading|y)(?: value)?", re.I
)
_REPLICATE = re.compile(
    r"(?:rep(?:l|licate|eat)?|run|trial|dup(?:licate)?)(?:[\W_]*(?:no|number|id)?\W*)", re.I
)
_SAMPLED_ROWS = 200_000
_MAX_CANDIDATES = 40
_ROUND_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400)


def x_then_y(names: Sequence[str]) -> tuple[str, str]:
    """Which of these would be X and Y, if they were the headings of columns."""
    made_up = Dataset("", tuple(Column(name, np.array([0.3, 2.1, 1.7])) for name in names))
    with suppress(BothwaysError):
        x, y = guess_columns(made_up, None, None, set())
        return x.name, y.name
    return names[0], names[1]


def looks_like_long_table(dataset: Dataset) -> bool:
    """Whether it has one result a row, and so cannot be fitted until it is paired."""
    if not 3 <= len(dataset.columns) <= 200 or len(dataset) < 6:
        return False
    names = dataset.names
    is_named_so = any(map(_SIDE.search, names)) and any(_VALUE.fullmatch(n) and n != "y" for n in names)
    labels = {c.name for c in dataset.columns if c.is_time or _REPLICATE.fullmatch(c.name)}
    with suppress(BothwaysError):
        guess_columns(dataset, None, None, labels)
        if not (is_named_so and identifier(dataset)):
            return False
    settings = guess_long_table([dataset], Settings())
    side, value = settings[SIDE], settings[VALUE]
    if not (settings[BY] and value and side):
        return False
    by, sample = [dataset.column(name) for name in settings[BY]], _sample(dataset)
    if by[0].is_time:
        return False
    keys, repeated, matched = _tally(
        [sample.column(c.name) for c in by], cols.label_codes(sample.column(side))[0]
    )
    return keys >= 3 and (matched >= 0.5 or len(sample) < len(dataset)) and repeated < 0.9


def guess_long_table(sources: Sequence[Dataset], given: Settings) -> Settings:
    (dataset,) = sources
    sample, settings = _sample(dataset), _with_lists_split(dataset, given)
    taken = {sample.column(name) for name in (*settings[BY], settings[SIDE], settings[VALUE]) if name}
    free = [c for c in sample.columns if c not in taken and c is not cols.unit_column(sample)]
    free = [c for c in free if not _REPLICATE.fullmatch(c.name) and not c.hidden][:_MAX_CANDIDATES]
    known_by, distinct = identifier(sample), {c: len(cols.label_codes(c)[1]) for c in free}
    if VALUE not in settings and (numeric := [c for c in free if cols.is_measured(c) and c is not known_by]):
        value = max(numeric, key=lambda c: (bool(_VALUE.fullmatch(c.name)), distinct[c]))
        settings, free = settings.setting(VALUE, value.name), [c for c in free if c is not value]
    sides = [c for c in free if not c.is_time and distinct[c] <= MAX_SIDES and c is not known_by]
    sides = [c for c in sides if distinct[c] >= 2 or (len(sample) < len(dataset) and _SIDE.search(c.name))]
    if SIDE not in settings and sides:
        side = min(sides, key=lambda c: (not _SIDE.search(c.name), c.is_numeric, distinct[c]))
        settings, free = settings.setting(SIDE, side.name), [c for c in free if c is not side]
    if (side_name := settings[SIDE]) is None:
        return settings
    if BY not in settings and (labels := [c for c in free if c is known_by or _is_label(c)]):
        labels.sort(key=lambda c: (c is not known_by, c.is_time, c.is_numeric, -distinct[c]))
        by = _key_among(labels, cols.label_codes(sample.column(side_name))[0])
        settings = settings.setting(BY, [column.name for column in by])
    names = cols.labels_in(dataset.column(side_name), MAX_SIDES + 1)
    if 2 <= len(names) <= MAX_SIDES:
        for side_options, other, order in ((X_SIDE, Y_SIDE, 1), (Y_SIDE, X_SIDE, -1)):
            if side_options.value not in settings:
                chosen = (settings[other.value] or "").casefold()
                name = next(each for each in x_then_y(names)[::order] if each.casefold() != chosen)
                settings = settings.setting(side_options.value, name)
    return settings


def guess_key(sources: Sequence[Dataset], given: Settings) -> Settings:
    settings = _with_lists_split(sources[0], given)
    settings = settings.setting(Y_BY, _split(sources[1], settings[Y_BY]) or None)
    if BY not in settings:
        x, y = map(_sample, sources)
        pairs = [(c, y.column(c.name)) for c in x.columns if _is_label(c) and cols.has_column(y, c.name)]
        pairs = [p for p in pairs if p[0] is not cols.unit_column(x) and not _REPLICATE.fullmatch(p[0].name)]
        if (first := identifier(x)) and (second := identifier(y)):
            pairs = [(first, second), *(pair for pair in pairs if pair[0] is not first)]
        both = {cols.joined(pair): pair for pair in pairs[:_MAX_CANDIDATES]}
        sides = np.repeat([0, 1], [len(x), len(y)])
        shared = {c: round(keys * matched) for c in both for keys, _, matched in [_tally([c], sides)]}
        labels = sorted(
            filter(shared.get, both), key=lambda c: (both[c][0] is not first, c.is_time, -shared[c])
        )
        if labels:
            x_by, y_by = zip(
                *((c.name for c in both[each]) for each in _key_among(labels, sides)), strict=True
            )
            settings = settings.setting(BY, x_by).setting(Y_BY, None if x_by == y_by else y_by)
    return _with_values(sources, settings, {*settings[BY], *settings[Y_BY]})


def guess_time(sources: Sequence[Dataset], given: Settings) -> Settings:
    settings, steps = given, []
    for dataset, side in zip(sources, SIDES, strict=True):
        times = [column for column in dataset.columns if column.is_time]
        if side.time not in settings and times:
            # A clock that gives no zone is likelier to be local than to be UTC.
            time = max(times, key=lambda c: (len(np.unique(c.values[:5000])) // 2, c.zone != 0))
            settings = settings.setting(side.time, time.name)
        if name := settings[side.time]:
            steps.append(usual_step(cols.column_of(dataset, name).values))
    if settings[WITHIN] == "auto" and steps:
        settings = settings.setting(WITHIN, duration_text(min(steps)))
    if EVERY not in settings and WITHIN not in settings and steps:
        every = next((step for step in _ROUND_STEPS if step >= 0.95 * max(steps)), _ROUND_STEPS[-1])
        settings = settings.setting(EVERY, duration_text(every))
    return _with_values(sources, settings, set())


def likeliest_pairing(current: Dataset, others: Sequence[Dataset]) -> tuple[str, list[Dataset]]:
    """The way to pair a data set, and its sources with X's first: itself alone, or with one of the others."""
    if not others or looks_like_long_table(current):
        return "long", [current]
    both = [others[0], current]
    if x_then_y([each.name for each in both])[0] != both[0].name:
        both.reverse()
    return likeliest_way(both), both


def likeliest_way(sources: Sequence[Dataset]) -> str:
    """`key` for two data sets of samples, and `time` for two series."""
    has_times = all(any(column.is_time for column in each.columns) for each in sources)
    if not has_times or not all(map(identifier, sources)):
        return "time" if has_times else "key"
    by = guess_key(sources, Settings())[BY]
    names_samples = by and 10 * len(cols.label_codes(_sample(sources[0]).column(by[0]))[1]) > min(
        len(sources[0]), 100
    )
    return "key" if names_samples and not sources[0].column(by[0]).is_time else "time"


def likeliest_group(dataset: Dataset, keys: Sequence[str]) -> str | None:
    """The key that is not the sample, such as the analyte."""
    sample = _sample(dataset)
    sizes = {c.name: len(cols.label_codes(c)[1]) for c in map(sample.column, keys) if not c.is_time}
    known_by = identifier(dataset)
    sizes.pop(known_by.name if known_by and known_by.name in sizes else next(iter(sizes), ""), None)
    return min(
        (name for name, size in sizes.items() if 1 < size <= len(sample) / 3),
        key=sizes.__getitem__,
        default=None,
    )


def likely_filters(dataset: Dataset) -> list[str]:
    """A condition for each value of the columns that have just a few."""
    rows, found = np.arange(0, len(dataset), 1 + len(dataset) // 20_000), []
    for column in (c for c in dataset.columns[:_MAX_CANDIDATES] if not c.is_time and _is_label(c)):
        labels = cols.taken(column, rows).texts().drop_nulls().unique(maintain_order=True)
        if 2 <= len(labels) <= (3 if column.is_numeric else 12):
            found += [condition(column, label) for label in labels]
    return found[:30]


def _sample(dataset: Dataset) -> Dataset:
    return dataset if len(dataset) <= _SAMPLED_ROWS else first_rows(dataset, _SAMPLED_ROWS)


def _is_label(column: Column) -> bool:
    values = column.values[:1000]
    return not cols.is_measured(column) or bool(np.all(values == np.floor(values)))


def _split(dataset: Dataset, names: Sequence[str]) -> list[str]:
    """`Sample,Analyte` is two columns, unless one has just that name."""
    parts = (
        part for name in names for part in ([name] if cols.has_column(dataset, name) else name.split(","))
    )
    return list(dict.fromkeys(cols.column_of(dataset, part).name for part in parts))


def _with_lists_split(dataset: Dataset, settings: Settings) -> Settings:
    return settings.setting(BY, _split(dataset, settings[BY]) or None)


def _tally(columns: Sequence[Column], sides: np.ndarray) -> tuple[int, float, float]:
    """How many keys there are, the share of rows that repeat one, and the share of keys on several sides."""
    codes, _ = key_codes(columns, sides >= 0)
    width = int(sides.max(initial=0)) + 1
    cells = np.unique((codes * width + sides)[codes >= 0])
    having = np.bincount(cells // width)
    return (
        len(having),
        1 - len(cells) / max(int(np.count_nonzero(codes >= 0)), 1),
        float(np.mean(having > 1)) if len(cells) else 0.0,
    )


def _key_among(labels: Sequence[Column], sides: np.ndarray) -> list[Column]:
    """The first, and each other that tells many rows apart without parting the sides."""
    by = [labels[0]]
    keys, repeated, matched = _tally(by, sides)
    for column in labels[1:]:
        if repeated > 0.1:
            then = _tally([*by, column], sides)
            if then[0] >= 1.25 * keys and then[2] >= 0.75 * matched:
                by, (keys, repeated, matched) = [*by, column], then
    return by


def _with_values(sources: Sequence[Dataset], settings: Settings, keys: set[str]) -> Settings:
    """X and Y: columns that the other side names or has the unit of; else the likeliest measurements."""
    measured = [[c for c in each.columns if cols.is_measured(c) and c.name not in keys] for each in sources]
    for index, (dataset, side) in enumerate(zip(sources, SIDES, strict=True)):
        other, partners = SIDES[1 - index], measured[1 - index]
        partners = [each for each in partners if each.name == settings[other.value]] or partners
        labels = _constant_labels(sources[1 - index])
        quoted = re.findall(r"['\"](.*?)['\"]", f"{settings[other.filter]} {settings[FILTER]}")
        units = {cols.plain_unit(text) for text in (*labels, *(each.unit for each in partners)) if text}
        choices = (
            _named_in(quoted + labels, measured[index])
            or _named_in([each.name for each in partners], measured[index])
            or [each for each in measured[index] if cols.plain_unit(each.unit) in units]
            or measured[index]
        )
        if side.value not in settings and choices:
            settings = settings.setting(side.value, _likeliest_of(dataset, [each.name for each in choices]))
    for side, name in zip(SIDES, _distinct_words([each.name for each in sources]), strict=True):
        settings = settings if side.name in settings else settings.setting(side.name, name)
    return settings


def _constant_labels(dataset: Dataset) -> list[str]:
    """Such as the pollutant and the unit of a file that has just one."""
    texts = (c.text for c in dataset.columns[:_MAX_CANDIDATES] if c.text is not None and not c.is_numeric)
    distinct = (text.gather_every(1 + len(text) // 1000).drop_nulls().unique() for text in texts)
    return [each[0] for each in distinct if len(each) == 1]


def _named_in(texts: Sequence[str], columns: Sequence[Column]) -> list[Column]:
    """Those whose name is one of the texts, or its first word: `PM2.5` for `PM2.5-88101`."""
    starts = {start.casefold() for text in texts for start in (text, re.split(r"[\s_-]", text)[0])}
    return [column for column in columns if column.name.casefold() in starts]


def _likeliest_of(dataset: Dataset, names: Sequence[str]) -> str:
    if stated := [name for name in names if _VALUE.fullmatch(name)]:
        return stated[0]
    with suppress(BothwaysError):
        return guess_columns(dataset, dataset.names[0], None, set(dataset.names) - set(names))[1].name
    return names[0]


def _distinct_words(names: Sequence[str]) -> Sequence[str]:
    """`old` and `new`, of `january-old` and `january-new`: names that will still be true next month."""
    x, y = (re.split(r"[\s_-]+", name) for name in names)
    short = [" ".join(word for word in own if word not in other) for own, other in ((x, y), (y, x))]
    if names[0] == names[1]:
        return "X", "Y"
    return short if set(x) & set(y) and all(re.search(r"[^\W\d]", each) for each in short) else names
