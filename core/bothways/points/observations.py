"""The rows of a data set that an analysis can use, with an account of all the others."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bothways.arrays import Floats, Indices, Mask
from bothways.data.dataset import Column, Dataset
from bothways.data.readers import check_dates
from bothways.data.times import TimeScale
from bothways.errors import BothwaysError
from bothways.options import Option, Settings
from bothways.points.data_options import (
    FILTER,
    GROUP,
    ROBUST,
    THROUGH_ORIGIN,
    named_by,
    readings_of,
    weight_columns,
    weights_of,
)
from bothways.points.declared_errors import (
    CORRELATION_COLUMN,
    ERROR_FORM,
    REPLICATE_ERROR,
    Variable,
    X,
    Y,
    known_errors,
    likelier_pooling,
    resolve,
    with_unequal_errors,
)
from bothways.points.error_columns import stated_form
from bothways.points.guess import guess_columns
from bothways.points.limits import LIMITS, limit_sides, pairs_with_limits, with_limits_as_values
from bothways.points.omissions import Omission, Sides, faults
from bothways.points.points import Points
from bothways.points.subjects import SUBJECT, time_column
from bothways.points.time_scales import TIME_UNIT, time_scale
from bothways.points.weights import WEIGHTS, is_weighted, weight_column
from bothways.wording import plural

MAX_GROUPS = 10_000


@dataclass(frozen=True, eq=False)
class Observations:
    dataset: Dataset
    settings: Settings
    x: Column
    y: Column
    """With times as the time elapsed."""
    points: Points
    used: Mask | None = None
    """None if every row is."""
    omissions: tuple[Omission, ...] = ()
    uses_limits: bool = False

    @cached_property
    def rows(self) -> Indices:
        """Each point's row in the data set."""
        return (
            np.arange(len(self.dataset), dtype=np.int32) if self.used is None else np.flatnonzero(self.used)
        )

    @cached_property
    def x_time(self) -> TimeScale | None:
        return time_scale(self.dataset.column(self.x.name), self.settings)

    @cached_property
    def y_time(self) -> TimeScale | None:
        return time_scale(self.dataset.column(self.y.name), self.settings)

    @property
    def summary(self) -> str:
        used, passed_over = (
            f"{len(self.points):,} of {len(self.dataset):,} rows used",
            self.dataset.passed_over,
        )
        if not passed_over:
            return used
        return f"{used}; {passed_over:,} more {'is' if passed_over == 1 else 'are'} not data"

    def reading_names(self, variable: Variable) -> list[str]:
        """The columns whose mean is this variable."""
        return [column.name for column in readings_of(self.dataset, self.settings, variable)]

    def account(self) -> str:
        """Why the other rows were left out, with the first few of each kind."""
        parts = []
        for omission in self.omissions:
            numbers = ", ".join(map(str, self.dataset.row_numbers(omission.rows[:5])))
            more = f" and {len(omission.rows) - 5:,} more" if len(omission.rows) > 5 else ""
            parts.append(f"{omission.reason} ({plural('row', len(omission.rows))} {numbers}{more})")
        return "; ".join(parts)

    def groups(self) -> dict[str | None, Indices | slice]:
        """Each group's points, by name; or all of them under None."""
        name = self.settings[GROUP]
        if name is None or len(self.points) == 0:
            return {None: slice(None)}
        codes, names = self.dataset.column(name).categories()
        codes = codes[self.rows]
        sizes = np.bincount(codes, minlength=len(names))
        if np.count_nonzero(sizes) > MAX_GROUPS:
            raise BothwaysError(f"“{name}” has more than {MAX_GROUPS:,} different values: too many groups.")
        members = np.split(np.argsort(codes, kind="stable"), np.cumsum(sizes)[:-1])
        return {names[code]: members[code] for code in np.flatnonzero(sizes)}

    @cached_property
    def points_by_group(self) -> dict[str | None, tuple[Indices | slice, Points]]:
        return {
            name: (members, self.points if name is None else self.points.take(members))
            for name, members in self.groups().items()
        }

    def largest_group(self) -> "Observations":
        """With the rows of the other groups left out."""
        groups = self.points_by_group
        if len(groups) < 2:
            return self
        name, (members, points) = max(groups.items(), key=lambda entry: len(entry[1][1]))
        used = np.zeros(len(self.dataset), bool)
        used[self.rows[members]] = True
        others = Omission(f"{self.settings[GROUP]} is not {name}", np.delete(self.rows, members))
        return replace(self, points=points, used=used, omissions=(*self.omissions, others))

    def excluded(self) -> tuple[Indices, Points]:
        """The rows that the user excluded and that can be drawn, with their points."""
        drawable = np.zeros(len(self.dataset), bool)
        dataset, sides, unusable = _read_limits(self.dataset, self.settings, self.uses_limits)
        if dataset.excluded is not None:
            drawable |= dataset.excluded
            for _, fails in faults(replace(dataset, exclusions=None), self.settings, unusable):
                drawable &= ~fails
        with np.errstate(all="ignore"):
            return np.flatnonzero(drawable), _points(dataset, self.settings, drawable, sides)


@np.errstate(all="ignore")
def observe(dataset: Dataset, settings: Settings, can_use_limits: bool = False) -> Observations:
    """Choose the columns, leave out the rows that cannot be used, and resolve logs, errors and limits."""
    settings = _with_error_forms(dataset, settings | guesses(dataset, settings))
    x, y = (readings_of(dataset, settings, variable)[0] for variable in (X, Y))
    plain = not any(
        (_spoken_for(settings), settings[X.log], settings[Y.log], settings[FILTER], settings[WEIGHTS])
    )
    uses_limits = can_use_limits and settings[LIMITS] == "use"
    numeric, sides, unusable = _read_limits(dataset, settings, uses_limits)
    if plain and len(dataset) and dataset.excluded is None:
        # The sums are needed anyway, and if they are finite then so is every row.
        points = _points(numeric, settings, slice(None), sides)
        if np.isfinite(points.sample_moments.sx + points.sample_moments.sy):
            return Observations(dataset, settings, x, y, points, uses_limits=uses_limits)
    used = np.ones(len(dataset), bool)
    omissions = []
    for omission, fails in faults(numeric, settings, unusable):
        if fails.any() and len(rows := np.flatnonzero(fails & used)):
            omissions.append(replace(omission, rows=rows))
            used[rows] = False
    _check_errors(dataset, settings, used)
    settings = _with_pooling(dataset, settings, used)
    points = _points(numeric, settings, used if omissions else slice(None), sides)
    return Observations(
        dataset, settings, x, y, points, used if omissions else None, tuple(omissions), uses_limits
    )


def _read_limits(dataset: Dataset, settings: Settings, wanted: bool) -> tuple[Dataset, Sides, Sides]:
    """The data with the usable limits as numbers; their sides; and the sides of the other limits."""
    found = {v: sides for v in (X, Y) if (sides := limit_sides(dataset, settings, v)) is not None}
    usable = {v: sides for v, sides in found.items() if wanted and not settings[v.replicates]}
    others = {v: sides for v, sides in found.items() if v not in usable}
    return with_limits_as_values(dataset, settings, usable) if usable else dataset, usable, others


def pairs_beyond_range(observations: Observations) -> tuple[int, int]:
    """The pairs that were left out for holding a limit, and those of them whose X and Y can be the same."""
    rows = [each.rows for each in observations.omissions if each.are_limits]
    return (
        pairs_with_limits(observations.dataset, observations.settings, np.concatenate(rows))
        if rows
        else (0, 0)
    )


def guesses(dataset: Dataset, settings: Settings) -> Settings:
    """X and Y, and the unit of any times among them: as given, or else as guessed."""
    for variable in (X, Y):
        try:
            named_by(dataset, settings, variable.column)
        except BothwaysError as error:
            raise BothwaysError(f"This analysis lacks its {variable.column.label}. {error}") from None
    x, y = guess_columns(dataset, settings[X.column], settings[Y.column], _spoken_for(settings))
    found = Settings({X.column.key: x.name, Y.column.key: y.name})
    for variable, column in ((X, x), (Y, y)):
        if not column.is_numeric:
            check_dates(column)
        if column.is_time and settings[variable.log]:
            raise BothwaysError(f"{column.name} holds dates or times, which have no logarithm.")
    scale = time_scale(x, settings) or time_scale(y, settings)
    return found.setting(TIME_UNIT, scale and scale.unit)


def _with_error_forms(dataset: Dataset, settings: Settings) -> Settings:
    """A form that is not given is read from the error column's heading."""
    for variable in (X, Y):
        if variable.error_form not in settings and ERROR_FORM not in settings:
            for column in named_by(dataset, settings, variable.sd_column):
                form = stated_form(column, named_by(dataset, settings, variable.column)[0])
                settings = settings.setting(variable.error_form, form or ERROR_FORM.default)
    return settings


def _spoken_for(settings: Settings) -> set[str]:
    names = [settings[option] for option in (X.sd_column, Y.sd_column, CORRELATION_COLUMN, GROUP, SUBJECT)]
    names.append(weight_column(settings))
    names += [settings[option] for v in (X, Y) for option in (v.upper_sd_column, v.limit_column)]
    return {name for name in (*names, *settings[X.replicates], *settings[Y.replicates]) if name is not None}


def _with_pooling(dataset: Dataset, settings: Settings, used: Mask) -> Settings:
    repeated = [columns for v in (X, Y) if len(columns := readings_of(dataset, settings, v)) > 1]
    if not repeated or settings[REPLICATE_ERROR]:
        return settings
    sets = [[column.values[used] for column in columns] for columns in repeated]
    return settings.setting(REPLICATE_ERROR, likelier_pooling(sets, settings[X.log] or settings[Y.log]))


def _check_errors(dataset: Dataset, settings: Settings, used: Mask) -> None:
    def refuse(column: Column, wrong: Mask, rule: str) -> None:
        if wrong.any() and len(rows := np.flatnonzero(wrong & used)):
            others = f" (and {len(rows) - 1:,} more rows)" if len(rows) > 1 else ""
            number = dataset.row_numbers(rows[:1])[0]
            raise BothwaysError(f"{column.name} is {column.cell(rows[0])} in row {number}{others}: {rule}.")

    for variable in (X, Y):
        if settings[variable.upper_sd_column] and not settings[variable.sd_column]:
            raise BothwaysError(f"Upper errors need the lower ones too ({variable.sd_column.key}).")
        # A lower error is often written with its minus sign.
        signless = variable.upper_sd_column if settings[variable.upper_sd_column] else variable.sd_column
        for column in named_by(dataset, settings, signless):
            refuse(column, column.values < 0, "an error cannot be negative")
    for column in weight_columns(dataset, settings):
        refuse(column, column.values < 0, "a weight cannot be negative")
    for column in named_by(dataset, settings, CORRELATION_COLUMN):
        refuse(column, np.abs(column.values) > 1, "a correlation must be from −1 to 1")


def _points(dataset: Dataset, settings: Settings, rows: Mask | slice, sides: Sides) -> Points:
    def values(option: Option[str | None]) -> Floats | None:
        return next((column.values[rows] for column in named_by(dataset, settings, option)), None)

    resolved = []
    for variable in (X, Y):
        readings = [column.values[rows] for column in readings_of(dataset, settings, variable)]
        if settings[variable.replicates] and len(readings) == 1:
            raise BothwaysError(
                f"The repeats of {variable.letter.upper()} must be other columns than itself."
            )
        lower, upper = values(variable.sd_column), values(variable.upper_sd_column)
        fitted, error = resolve(variable, settings, readings, lower)
        if lower is not None and upper is not None:
            error = with_unequal_errors(variable, settings, error, readings[0], lower, upper)
        resolved.append((fitted, error))
    (x, x_error), (y, y_error) = resolved
    correlation, times = values(CORRELATION_COLUMN), time_column(dataset, settings[X.column])
    return Points(
        x,
        y,
        x_error,
        y_error,
        0.0 if correlation is None else np.nan_to_num(correlation),
        known_errors(settings),
        settings[THROUGH_ORIGIN],
        subjects=next(
            (column.categories()[0][rows] for column in named_by(dataset, settings, SUBJECT)), None
        ),
        times=None if times is None else times.values[rows],
        weights=weights_of(dataset, settings, rows) if is_weighted(settings) else None,
        x_limits=sides[X][rows] if X in sides else None,
        y_limits=sides[Y][rows] if Y in sides else None,
        robust=settings[ROBUST],
    )
