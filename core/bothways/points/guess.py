"""A first guess at which columns hold X and Y."""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from bothways.data.dataset import Column, Dataset
from bothways.data.readers.formats.workbooks.appearance import RECALCULATE, UNCALCULATED
from bothways.errors import BothwaysError
from bothways.points.column_roles import replicate_sets
from bothways.points.error_columns import ErrorColumns, sample, spaced, whole_word


class _Role(IntEnum):
    """What a column seems to hold. Earlier roles are preferred."""

    MEASUREMENT = 0
    TIME = 1
    LEVELS = 2
    """Whole numbers that count up, or take a few values, under a name that says nothing against them."""
    CIRCUMSTANCE = 3
    """A position, a plot, a flag, a battery's voltage, a second reading, or a constant."""
    NEVER = 4


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_THING = (
    r"sample|specimen|patient|subject|participant|person|individual|animal|case|item|tube|vial|cup|row|line"
    r"|record|rec|scan|seq(?:uence)?|serial|obs(?:ervation)?|run|trial|spot|grain|analysis|aliquot|object|tag|ring"
    r"|probe|[ée]chantillon|muestra|paciente|amostra|campione|monster|próbka|образец"
)
_NUMBER = r"#|№|n[°º]|n[or]\.?|num(?:ber|mer|[eé]ro)?\.?|número"
_IDENTIFIER = _pattern(
    rf"(?:^|\W)id$|^id\W|(?-i:[a-z]ID)$|^(?:obj|sub|subj|pat|spec|row|rec|source|sample|[psu]|uu)id$"
    rf"|\b(?:{_THING}|lab|lfd|accession|station|site)\W*(?:{_NUMBER}|code|index)$"
    rf"|^(?:{_NUMBER})\W+(?:de )?(?:{_THING})$"
    r"|^(?:#|№|idx|recno|row ?names?|barcode|accession|mrn|identifier)$"
    r"|^(?:unnamed: \d+|index level \d|\w*(?:编号|序号|番号))$"
)
# `NO` is also a gas, `Sample` a reading and `Index` a result.
_PERHAPS_IDENTIFIER = _pattern(rf"{_THING}|{_NUMBER}|index|counter|rep(?:l|licate|eat)?|s\W?no?\.?")
_CIRCUMSTANCE = _pattern(
    r"(?:site|station|plot|block|tree|plant|well|plate|batch|lot|rep|group|period|sex|gender"
    r"|type|class|method|operator|rack|pos(?:ition)?|channel|selected|ngc|ugc|hip|hd)(?: ?(?:no\.?|number))?"
    r"|.*\b(?:flags?|flg|qc|qa|quality|status|code|fips|zip|batt\w*|p ?temp|(?:upper|lower) ?limit)\b.*"
    r"|_?(?:ra|dec?)[ _]?(?:[jb]?(?:2000|1950)|deg|icrs|[hmsd])?|g?lat(?:itude)?|g?lon(?:g|gitude)?|incl?"
    r"|easting|northing"
)
_DATE = whole_word(r"date|datum|fecha|timestamp|datetime|[mhb]?jd|utc|epoch|unix ?time")
_YEAR = _pattern(r"#?(?:yr|yy|yyyy)|year|jahr|ann[ée]e|año|ano|anno")
_PART_OF_DATE = _pattern(r"month|mon?|mm|day|dd|dy|doy|hour|hh|hr|minute|min|mn|second|sec|ss|monat|tag")
_CLOCK = _pattern(r"time|zeit|temps|tiempo|elapsed|^t$|^sec(?:ond)?s$")

_REFERENCE = (
    r"ref|r[eé]f[eé]ren[cz]\w*|referência|riferimento|old|comparat(?:ive|or)|comparison|predicate|gold"
    r"|existing|established|true|nominal|known|certified|assigned|vergleich\w*|ancien(?:ne)?|antigu[oa]"
    r"|viej[oa]|vecchi[oa]|oude?|\w*(?:参考|参比|比对|旧)\w*"
)
_CANDIDATE = r"new|candidate|proposed|neue?[rs]?|nouve(?:au|lle)|nuev[oa]|nuov[oa]|nov[oa]|nieuwe?|新\w*"
# Words for X and for Y, which count if both are found: `Current` alone is in amperes, and `ALT` an enzyme.
_OPPOSITES = [
    (whole_word(x), whole_word(y))
    for x, y in (
        ("xn", "yn"),
        ("^x$", "^y$"),
        ("previous|prior", "current|present"),
        ("before|pre|vorher", "after|post|nachher"),
        (
            rf"{_REFERENCE}|current|alt|alte[rs]? \w+"
            r"|standard|routine|lab(?:oratory)?|expected|target|actual",
            rf"{_CANDIDATE}|test|measured|observed|found|sensor|poct?|meter|device|reading",
        ),
        ("x", "y"),
        (
            r"[ck]onc\w*|konz\w*|dose|amount|standard",
            r"abs(?:orbance|orption)?|extinktion|od|signal|response|area|intensity|fluorescence",
        ),
        (
            r"(?:m[eé]thode?|lot|instrument|analy[sz]er|assay|device|observer|rater) ?[1a]",
            r"(?:m[eé]thode?|lot|instrument|analy[sz]er|assay|device|observer|rater) ?[2b]",
        ),
    )
]
_ON_X, _ON_Y = whole_word(_REFERENCE), whole_word(_CANDIDATE)
_MAX_RIVALS = 50


def guess_columns(
    dataset: Dataset, x: str | None, y: str | None, spoken_for: set[str]
) -> tuple[Column, Column]:
    """The columns named, with the likeliest of the others in place of any that is not."""
    given_x, given_y = (None if name is None else dataset.column(name) for name in (x, y))
    pair = _completed(dataset, given_x, given_y, spoken_for)
    if column := next(filter(_is_uncalculated, pair), None):
        raise BothwaysError(f"“{column.name}” holds formulas that have never been calculated. {RECALCULATE}")
    return pair


def _completed(
    dataset: Dataset, given_x: Column | None, given_y: Column | None, spoken_for: set[str]
) -> tuple[Column, Column]:
    if given_x and given_y:
        return given_x, given_y
    given = given_x or given_y
    errors = ErrorColumns(dataset.columns)
    roles = _roles(dataset, errors)
    free = [column for column in roles if column is not given and column.name not in spoken_for]
    usable = sorted((column for column in free if roles[column] < _Role.NEVER), key=roles.__getitem__)
    if len(usable) < (1 if given else 2):
        raise BothwaysError(_too_few(dataset, roles))
    plausible = [column for column in usable if roles[column] < _Role.CIRCUMSTANCE]
    if pair := _opposites([given_x] if given_x else plausible, [given_y] if given_y else plausible):
        return pair
    likeliest = _by_promise(usable, roles, errors)
    if given_x:
        return given_x, next((each for each in likeliest if roles[each] != _Role.TIME), likeliest[0])
    if given_y:
        return likeliest[0], given_y
    first = likeliest[0]
    # Against time goes anything but another time.
    second = next(
        (each for each in likeliest[1:] if {roles[first], roles[each]} != {_Role.TIME}), likeliest[1]
    )

    def place(column: Column) -> tuple[bool, int, int]:
        return roles[column] != _Role.TIME, _side(column), dataset.columns.index(column)

    return min(first, second, key=place), max(first, second, key=place)


def identifier(dataset: Dataset) -> Column | None:
    """The column by which the user is likely to know the samples."""
    return next((column for column in dataset.columns if _is_identifier(column)), None)


def _roles(dataset: Dataset, errors: ErrorColumns) -> dict[Column, _Role]:
    """Of each column of numbers. Both columns of a table that has only two count, even while empty."""
    is_pair = len(dataset.columns) == 2
    numeric = [
        column for column in dataset.columns if column.is_numeric or is_pair or _is_uncalculated(column)
    ]
    repeats = {column for columns in replicate_sets(dataset) for column in columns[1:]}
    has_year = any(_YEAR.fullmatch(column.name) for column in numeric)
    roles = {}
    for column in numeric:
        is_index = column is dataset.columns[0] and _is_unnamed_index(dataset)
        if column.hidden or column in errors or is_index or _is_identifier(column):
            roles[column] = _Role.NEVER
        elif column in repeats or (has_year and _PART_OF_DATE.fullmatch(column.name)):
            roles[column] = _Role.CIRCUMSTANCE
        else:
            roles[column] = _own_role(column)
    return roles


@np.errstate(all="ignore")
def _own_role(column: Column) -> _Role:
    name, values = spaced(column.name), sample(column)
    distinct, steps = len(np.unique(values)), np.diff(column.values[:1000])
    if _is_uncalculated(column):
        return _Role.MEASUREMENT
    if distinct < 2 < len(column.values):
        return _Role.CIRCUMSTANCE
    is_clock = len(steps) > 100 and _CLOCK.search(name) and np.all(steps >= 0)
    if column.is_time or is_clock or _DATE.search(name) or _YEAR.fullmatch(name):
        return _Role.TIME
    # Astronomers' catalogues mark flags, notes and references with a prefix.
    if _CIRCUMSTANCE.fullmatch(name) or (re.match("[fqnrlo]_", column.name) and _is_whole(column)):
        return _Role.CIRCUMSTANCE
    if not _is_whole(column) or (column.unit and distinct > 2 and not _CLOCK.search(name)):
        return _Role.MEASUREMENT
    if _PERHAPS_IDENTIFIER.fullmatch(name) or name == "n":
        return _Role.CIRCUMSTANCE
    is_counter = len(steps) > 1 and np.mean(steps == 1) > 0.8
    is_few = len(values) >= 10 and distinct <= np.clip(len(values) / 25, 2, 12)
    return _Role.LEVELS if is_counter or is_few else _Role.MEASUREMENT


def _is_uncalculated(column: Column) -> bool:
    return not column.is_numeric and column.text is not None and UNCALCULATED in column.text


def _is_identifier(column: Column) -> bool:
    name = spaced(column.name).strip()
    if _IDENTIFIER.search(name):
        # `Id` is also a drain current, and `ID (mm)` an inner diameter.
        return not (column.unit or name == "Id") or _is_whole(column)
    return bool(_PERHAPS_IDENTIFIER.fullmatch(name)) and (not column.is_numeric or _counts_up(column))


def _is_unnamed_index(dataset: Dataset) -> bool:
    """pandas and R write the row labels first, without a name, and filtering leaves gaps in them."""
    first, *others = dataset.columns
    named = len(others) > 1 and not _is_unnamed(others[0])
    return named and first.name in ("Column 1", "...1") and _is_whole(first)


def _is_unnamed(column: Column) -> bool:
    return re.fullmatch(r"Column \d+", column.name) is not None


def _is_whole(column: Column) -> bool:
    values = sample(column)
    return bool(np.all(values == np.floor(values)))


@np.errstate(all="ignore")
def _counts_up(column: Column) -> bool:
    """Whether it only rises, or mostly by 0 or 1, as row numbers do with repeats or fresh starts."""
    steps = np.diff(column.values[:1000])
    if not (len(steps) and _is_whole(column)):
        return False
    return bool(np.all(steps > 0) or np.mean((steps == 0) | (steps == 1)) > 0.6)


def _opposites(xs: Sequence[Column], ys: Sequence[Column]) -> tuple[Column, Column] | None:
    """Columns whose names make a pair. Of several, those with most in common: `K old` and `K new`."""
    names = {column: spaced(column.name) for column in (*xs, *ys)}

    def common(pair: tuple[Column, Column]) -> int:
        first, second = (set(re.findall(r"\w+", names[column].casefold())) for column in pair)
        return len(first & second)

    for for_x, for_y in _OPPOSITES:
        on_x = [each for each in xs if for_x.search(names[each]) and _side(each) <= 0][:_MAX_RIVALS]
        on_y = [each for each in ys if for_y.search(names[each]) and _side(each) >= 0][:_MAX_RIVALS]
        if pairs := [(x, y) for x in on_x for y in on_y if x is not y]:
            return max(pairs, key=common)
    return None


def _side(column: Column) -> int:
    """−1 for a name that belongs on X whatever its partner, 1 for Y, else 0."""
    name = spaced(column.name)
    return bool(_ON_Y.search(name)) - bool(_ON_X.search(name))


def _by_promise(usable: list[Column], roles: dict[Column, _Role], errors: ErrorColumns) -> list[Column]:
    """By role; then, if two or more have errors, those; then those with names; then in order."""
    owners = errors.named if len(errors.named) > 1 else errors.owners()
    with_errors = {each for each in owners.values() if roles.get(each) == _Role.MEASUREMENT}
    favoured = with_errors if len(with_errors) > 1 else set()
    return sorted(usable, key=lambda column: (roles[column], column not in favoured, _is_unnamed(column)))


def _too_few(dataset: Dataset, roles: dict[Column, _Role]) -> str:
    def listed(columns: list[Column]) -> str:
        return ", ".join(column.name for column in columns[:30]) or "none"

    found = f"A line needs two columns of numbers. Those in “{dataset.name}”: {listed(list(roles))}."
    passed_over = [column for column, role in roles.items() if role == _Role.NEVER]
    if len(roles) < 2 or not passed_over:
        return found
    return (
        f"{found} Identifiers, errors and hidden columns ({listed(passed_over)}) are fitted only if you "
        "choose them as X or Y."
    )
