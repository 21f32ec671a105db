"""Pairing rows that share a key: the sides of one long table, or two data sets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bothways.arrays import Indices, Mask
from bothways.data.dataset import Column, Dataset, text_column
from bothways.data.pairing import columns as cols
from bothways.data.pairing.columns import taken
from bothways.data.pairing.derived import MAX_LISTED, Listing, Made, Question
from bothways.data.pairing.options import BY, FILTER, REPEATS, SIDE, SIDES, VALUE, Y_BY
from bothways.data.pairing.side import Side
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import Progress
from bothways.wording import counted, listed

MAX_SIDES = 50
MAX_REPLICATES = 30
_DONE = {
    "first": "the first is used",
    "last": "the last is used",
    "mean": "their mean is used",
    "replicates": "they are kept as replicates",
}


def key_codes(columns: Sequence[Column], usable: Mask) -> tuple[Indices, list[Column]]:
    """Each row's key, or −1; and the key columns, with a row for each key and one spelling of each label."""
    labels = [cols.label_codes(column) for column in columns]
    codes, firsts = cols.codes_of([np.where(usable, labels[0][0], -1), *(codes for codes, _ in labels[1:])])
    keys = [taken(column, first[own[firsts]]) for column, (own, first) in zip(columns, labels, strict=True)]
    return codes, keys


def pair_long_table(sources: Sequence[Dataset], settings: Settings, progress: Progress) -> Made:
    (dataset,), account = sources, list[Listing]()
    side_name, value_name, rule = settings[SIDE], settings[VALUE], settings[REPEATS]
    for option in (VALUE, SIDE, BY):
        if not settings[option]:
            raise Question(f"Choose {option.flag}: {option.help[0].lower()}{option.help[1:]}", option.key)
    by = [dataset.column(name) for name in settings[BY]]
    side_column, value = dataset.column(side_name or ""), dataset.column(value_name or "")
    if len({*by, side_column, value}) < len(by) + 2:
        raise BothwaysError("The key, the side and the value must be different columns.")
    usable = cols.usable_rows(dataset, [settings[FILTER]], account)
    side_codes, firsts = cols.label_codes(side_column)
    progress(0.2)
    codes, keys = key_codes(by, usable & (side_codes >= 0) & cols.is_filled(value))
    state = "not used, for a blank key, side or value"
    account += cols.rows_listing("blank", "Rows with a blank", state, dataset, usable & (codes < 0))
    present = np.flatnonzero(np.bincount(side_codes[codes >= 0]))
    if not 2 <= len(present) <= MAX_SIDES:
        raise BothwaysError(
            f"{side_column.name} has {counted(len(present), 'different value')}. The side is the column that "
            f"names the instrument or method: from 2 to {MAX_SIDES} of them."
        )
    size = len(keys[0].values)
    sides = [
        Side.of(side_column.cell(firsts[at]), dataset, value, codes, (side_codes == at) & (codes >= 0), size)
        for at in present
    ]
    x, y = (_side_called(sides, settings[each.value] or "", side_column.name) for each in SIDES)
    if x is y:
        raise BothwaysError(f"X and Y are both {x.name}. Choose two different sides.")
    progress(0.6)
    kept = _match(sides, keys, rule, account)
    units = cols.unit_column(dataset)
    others = [each for each in dataset.columns if each not in (*by, side_column, value, units)]
    labels = [taken(key, kept) for key in keys]
    results = [cols.numbered(side.reduced(value, kept, rule, True), side.name) for side in sides]
    if units is not None and units not in by:
        together, clashes = _unit_clashes(sides, [units] * len(sides), kept, labels)
        account += clashes
        labels.append(text_column(units.name, together))
        found = labels[-1].texts().drop_nulls().unique()
        if len(found) == 1 and " and " not in found[0]:
            results = [[replace(each, unit=each.unit or found[0]) for each in own] for own in results]
    columns = cols.with_distinct_names(
        [*labels, *(each for own in results for each in own), *_carried(others, sides, kept, rule)]
    )
    places = np.cumsum([len(labels), *map(len, results)])
    x_names, y_names = (
        [each.name for each in columns[places[sides.index(side)] : places[sides.index(side) + 1]]]
        for side in (x, y)
    )
    how = (
        f"Pairing the {value.name} of {listed([side.name for side in sides])} ({side_column.name}) in "
        f"{dataset.name}, by {listed([key.name for key in keys])}."
    )
    return Made(columns, how, account, [key.name for key in keys], cols.as_x_and_y(x_names, y_names))


def pair_by_key(sources: Sequence[Dataset], settings: Settings, progress: Progress) -> Made:
    rule, account = settings[REPEATS], list[Listing]()
    wanted = (settings[BY], settings[Y_BY] or settings[BY])
    if not wanted[0]:
        raise Question("Choose --by: the columns that say which rows belong together.", BY.key)
    if len(wanted[0]) != len(wanted[1]):
        raise BothwaysError("The key must have as many columns in one data set as in the other.")
    by = [[cols.column_of(each, name) for name in own] for each, own in zip(sources, wanted, strict=True)]
    usable = [
        cols.usable_rows(dataset, [shared, settings[side.filter]], account)
        for dataset, side, shared in zip(
            sources, SIDES, cols.conditions_for(sources, settings[FILTER]), strict=True
        )
    ]
    codes, keys = key_codes([cols.joined(both) for both in zip(*by, strict=True)], np.concatenate(usable))
    progress(0.5)
    sides = []
    for index, own in enumerate(np.split(codes, [len(sources[0])])):
        dataset, options = sources[index], SIDES[index]
        blank = usable[index] & (own < 0)
        account += cols.rows_listing(
            "blank", "Rows with a blank", "not used, for a blank key", dataset, blank
        )
        if (name := settings[options.value]) is None or cols.column_of(dataset, name) in by[index]:
            raise BothwaysError(f"“{dataset.name}” needs a column of numbers beside its key.")
        name, value = settings[options.name] or dataset.name, dataset.column(name)
        sides.append(Side.of(name, dataset, value, own, own >= 0, len(keys[0].values)))
    kept = _match(sides, keys, rule, account)
    labels = [taken(key, kept) for key in keys]
    x_units, y_units = map(cols.unit_column, sources)
    if x_units and y_units and x_units not in by[0]:
        account += _unit_clashes(sides, [x_units, y_units], kept, labels)[1]
    parts = [
        [
            side.reduced(column, kept, rule, cols.is_measured(column))
            for column in side.dataset.columns
            if column not in own
        ]
        for side, own in zip(sides, by, strict=True)
    ]
    parts[0] = [[label] for label in labels] + parts[0]
    columns, names = cols.side_by_side(parts, [side.name for side in sides])
    key_names = [names[0][label.name][0] for label in labels if label.name in names[0]]
    columns.sort(key=lambda column: column.name not in key_names)
    account += cols.different_units(sides[0].value, sides[1].value)
    how = f"Pairing {sources[0].name} and {sources[1].name} by {listed([key.name for key in keys])}."
    x, y = (own.get(side.value.name, [side.value.name]) for own, side in zip(names, sides, strict=True))
    return Made(columns, how, account, key_names, cols.as_x_and_y(x, y))


def _side_called(sides: Sequence[Side], name: str, column: str) -> Side:
    wanted = name.casefold().split()
    if found := [side for side in sides if side.name.casefold().split() == wanted]:
        return found[0]
    raise BothwaysError(f"{column} has no “{name}”. It has {listed([side.name for side in sides])}.")


def _match(
    sides: Sequence[Side], keys: Sequence[Column], rule: str | None, account: list[Listing]
) -> Indices:
    """The keys that two or more sides have. Those that any lacks or repeats join the account."""
    counts = np.array([side.counts for side in sides])
    having = np.count_nonzero(counts, axis=0)
    kept, key_names = np.flatnonzero(having >= 2), listed([key.name for key in keys])

    def named(key: int) -> str:
        return ", ".join(column.cell(key) for column in keys)

    def listing(key: str, title: str, sentence: str, which: Indices) -> Listing:
        headings = [text for side in sides for text in (side.name, f"Row of {side.name}")]
        rows = (
            [*(column.cell(each) for column in keys), *(text for side in sides for text in side.shown(each))]
            for each in which[:MAX_LISTED]
        )
        return Listing.of(key, title, sentence, len(which), [*(c.name for c in keys), *headings], rows)

    def examples(which: Indices) -> str:
        return "; ".join(map(named, which[:2])) + ("; …" if len(which) > 2 else "")

    if not len(kept):
        seen = [f"{s.name} has “{named(int(np.argmax(s.counts > 0)))}”" for s in sides[:2] if len(s.rows)]
        raise BothwaysError(f"No {key_names} is on both sides. {listed(seen)}{'.' if seen else ''}".strip())
    if len(repeated := kept[counts[:, kept].max(axis=0) > 1]):
        said = f"{counted(len(repeated), 'sample', 'has')} repeats"
        repeats = listing("repeats", "Repeats", f"{said} ({examples(repeated)})", repeated)
        _check_repeats(sides, kept, rule, key_names, repeats)
        sentence = f"{repeats.sentence}: {_DONE[rule or '']}."
        if rule == "replicates":
            usual = np.array([[side.usual_count] for side in sides])
            if len(odd := kept[((counts[:, kept] != usual) & (counts[:, kept] > 0)).any(axis=0)]):
                said = (
                    f"{counted(len(odd), 'sample', 'has')} another number of "
                    f"replicates than the rest ({examples(odd)}): extra ones are not used, "
                    "and missing ones are blank."
                )
                account.append(listing("uneven_replicates", "Uneven replicates", said, odd))
            sentence = f"The repeats of {counted(len(repeated), 'sample')} are kept as replicates."
            repeats = replace(repeats, headings=(), rows=())
        account.append(replace(repeats, sentence=sentence))
    if len(lacking := np.flatnonzero(having < len(sides))):
        where = "on one side only" if len(sides) == 2 else "missing from a side"
        said = f"{counted(len(lacking), 'sample', 'is')} {where}"
        account.append(listing("unmatched", "Unmatched", f"{said} ({examples(lacking)}).", lacking))
    return kept


def _check_repeats(
    sides: Sequence[Side], kept: Indices, rule: str | None, key_names: str, repeats: Listing
) -> None:
    most = sorted(int(side.counts[kept].max()) for side in sides)
    if rule in (None, "replicates") and most[-2] > MAX_REPLICATES:
        pairs = int(sides[0].counts @ sides[1].counts)
        raise Question(
            f"{key_names} does not tell the rows apart: one value is on {most[-1]:,} rows of one side and "
            f"{most[-2]:,} of the other, so matching them all would make {pairs:,} pairs. "
            "Add a column to the key.",
            BY.key,
        )
    usual = max(side.usual_count for side in sides)
    can_replicate = 1 < usual <= MAX_REPLICATES
    answers = {key: text for key, text in REPEATS.choices.items() if can_replicate or key != "replicates"}
    if rule is None:
        said = f"{repeats.sentence}. Choose with --repeats: {', '.join(answers)}."
        raise Question(said, REPEATS.key, repeats, answers)
    if rule not in answers:
        why = "Most samples were measured once" if usual == 1 else f"There are {usual:,} rows for each key"
        said = f"{why}, so the repeats cannot be replicates. Choose with --repeats: {', '.join(answers)}."
        raise Question(said, REPEATS.key, repeats, answers)


def _unit_clashes(
    sides: Sequence[Side], unit_columns: Sequence[Column], kept: Indices, labels: Sequence[Column]
) -> tuple[list[str | None], list[Listing]]:
    """Each pair's unit, or its units where they differ; and a list of those pairs, if there are any."""
    units = [
        side.reduced(column, kept, "mean", False)[0] for side, column in zip(sides, unit_columns, strict=True)
    ]
    codes, firsts = cols.codes_of([cols.label_codes(column)[0] + 1 for column in units])
    kinds = [_distinct_units([column.cell(row) for column in units]) for row in firsts]
    together = np.array([" and ".join(each) or None for each in kinds], object)[codes].tolist()
    rows = np.flatnonzero(np.array([len(each) > 1 for each in kinds])[codes])
    if not len(rows):
        return together, []
    listing = Listing.of(
        "different_units",
        "Different units",
        f"The units differ, and were not converted, in {counted(len(rows), 'pair')} ({together[rows[0]]}).",
        len(rows),
        [*(label.name for label in labels), *(side.name for side in sides)],
        ([column.cell(row) for column in (*labels, *units)] for row in rows.tolist()),
    )
    return together, [replace(listing, warning=True)]


def _distinct_units(cells: Sequence[str]) -> list[str]:
    """The first spelling of each unit. The cell of a key with repeats may name several."""
    found: dict[str, str] = {}
    for cell in cells:
        for unit in filter(None, cell.split(" and ")):
            found.setdefault(cols.plain_unit(unit), unit)
    return list(found.values())


def _carried(
    columns: Sequence[Column], sides: Sequence[Side], kept: Indices, rule: str | None
) -> list[Column]:
    """A long table's other columns: once if the sides agree, else once for each side."""
    found = []
    for column in columns:
        own = [side.reduced(column, kept, rule, False)[0] for side in sides]
        if rule == "replicates" and column.is_numeric and _varies_in_repeats(column, sides, kept):
            for side in sides:
                found += cols.numbered(side.reduced(column, kept, rule, True), f"{column.name} {side.name}")
        elif all(own[0].texts().equals(other.texts()) for other in own[1:]):
            found.append(own[0])
        else:
            found += [cols.renamed(c, f"{c.name} {side.name}") for c, side in zip(own, sides, strict=True)]
    return [column for column in found if not _only_counts(column, rule)]


def _varies_in_repeats(column: Column, sides: Sequence[Side], kept: Indices) -> bool:
    ends = ([side.reduced(column, kept, end, False)[0] for end in ("first", "last")] for side in sides)
    return any(not np.array_equal(first.values, last.values, equal_nan=True) for first, last in ends)


def _only_counts(column: Column, rule: str | None) -> bool:
    """Whether it is the number of the replicate, which the columns' names now give."""
    number = column.name.rpartition(" ")[2]
    return (
        rule == "replicates"
        and number.isdecimal()
        and bool(np.all((column.values == int(number)) | np.isnan(column.values)))
    )
