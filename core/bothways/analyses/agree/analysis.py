"""Compare two methods of measurement."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bothways.analyses.agree import options as own
from bothways.analyses.agree.agreement import Agreement, compare_methods
from bothways.analyses.agree.bias import LevelBias
from bothways.analyses.agree.criteria import CRITERIA, CriteriaLookup
from bothways.analyses.agree.differences import BlandAltman, lacks_percent
from bothways.analyses.agree.linearity import Cusum, Linearity
from bothways.analyses.agree.lines import WITH_EQUAL_ERRORS
from bothways.analyses.agree.notes import comparison_notes
from bothways.analyses.agree.verdicts import worst
from bothways.analyses.data_notes import data_notes
from bothways.analyses.fit.analysis import FIT_OPTIONS, FitResult
from bothways.analyses.fit.group_notes import group_notes
from bothways.analyses.fit.notes import fit_notes
from bothways.analyses.result import (
    Action,
    AnalysisKind,
    Headline,
    Note,
    headline_of_lines,
    left_out,
    warnings_first,
)
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.fitting.problem import onward
from bothways.inference.derived import formulas
from bothways.inference.fit import Fit
from bothways.methods.registry import FOR_AGREEMENT, FOR_ONE_CV, FOR_ONE_SD, Y_ON_X
from bothways.options import Settings
from bothways.points.declared_errors import REPLICATE_ERROR, X, Y
from bothways.points.observations import Observations, observe, pairs_beyond_range
from bothways.progress import Progress, part, unwatched

SECTIONS = {
    "Verdict": (*own.VERDICT_OPTIONS, CRITERIA),
    "Differences": (own.DIFFERENCES, own.AGAINST, own.MORE_Y),
    "Targets for a sensor": own.TARGET_OPTIONS,
    "Report": (*own.REPORT_FIELDS, own.UNITS, own.LIST_SAMPLES),
}
OPTIONS = (*FIT_OPTIONS, *(option for options in SECTIONS.values() for option in options))


@dataclass(frozen=True, eq=False, repr=False)
class AgreeResult(FitResult):
    """Groups are never pooled: with groups, the figures of the differences are None here."""

    groups: list[Agreement]

    @property
    def replicated(self) -> bool:
        return bool(self.settings[X.replicates] or self.settings[Y.replicates])

    @property
    def whole(self) -> Agreement | None:
        return self.groups[0] if self.groups[0].group is None else None

    def part(self, agreement: Agreement) -> "AgreeResult":
        """One group as a result of its own."""
        observations, found = agreement.alone(), agreement.found
        if agreement.group is not None:
            found = replace(
                found,
                fits=[replace(fit, group=None, members=slice(None)) for fit in found.fits],
                levels=[replace(each, group=None) for each in found.levels],
            )
        alone = replace(
            agreement, observations=observations, category=None, group=None, members=slice(None), found=found
        )
        return AgreeResult(observations, observations.settings, found.fits, [alone])

    def comparable_groups(self) -> dict[str, list[Fit]]:
        """None among analytes, which differ by nature; or among instruments, which share their samples."""
        criteria = CriteriaLookup(self.settings)
        analytes = any(criteria.has_own_row(each.category) for each in self.groups)
        if analytes or self.settings[own.MORE_Y] or len({each.unit for each in self.groups}) > 1:
            return {}
        return super().comparable_groups()

    @property
    def levels(self) -> list[LevelBias]:
        return [level for each in self.groups for level in each.found.levels]

    @property
    def verdict(self) -> str | None:
        return worst(each.found.verdict for each in self.groups)

    @property
    def bland_altman(self) -> BlandAltman | None:
        return None if self.whole is None else self.whole.found.bland_altman

    @property
    def rmse(self) -> float | None:
        return None if self.whole is None else self.whole.found.rmse

    @property
    def linearity(self) -> Linearity | None:
        return None if self.whole is None else self.whole.linearity

    @property
    def cusum(self) -> Cusum | None:
        return None if self.whole is None else self.whole.cusum

    @property
    def outliers(self) -> list[int]:
        """Their rows, counted as in the file."""
        return sorted({int(row) for each in self.groups for row in each.row_numbers(each.outliers)})

    @property
    def total_error(self) -> list[dict[str, Any]]:
        return [
            {
                "group": each.group,
                "n": len(each.points),
                "outside": len(each.outside),
                "rows": each.row_numbers(each.outside).tolist(),
            }
            for each in self.groups
            if each.outside is not None
        ]

    @property
    def beyond_range(self) -> dict[str, int] | None:
        """How many pairs were left out for holding a limit, and how many of those agree."""
        counts = [
            pairs_beyond_range(each) for each in dict.fromkeys(group.observations for group in self.groups)
        ]
        pairs, agreeing = np.sum(counts, axis=0).tolist()
        return {"pairs": pairs, "agree": agreeing} if pairs else None

    def values(self) -> dict[str, Any]:
        values, by_group = super().values(), {each.group: _values_of(each) for each in self.groups}
        for entry in values["fits"]:
            entry["cusum"] = by_group[entry["group"]]["cusum"]
        gathered = {
            key: getattr(self, key)
            for key in ("outliers", "levels", "total_error", "verdict", "beyond_range")
        }
        if self.whole:
            return values | by_group[None] | gathered
        groups = [{"group": name} | found for name, found in by_group.items()]
        return values | dict.fromkeys(by_group[self.groups[0].group]) | gathered | {"groups": groups}

    def as_json(self) -> Any:
        found = super().as_json()
        for observations in dict.fromkeys(each.observations for each in self.groups):
            found["left_out"] += [each for each in left_out(observations) if each not in found["left_out"]]
        rows = [
            each.row_numbers(lacks_percent(each.points, each.settings).nonzero()[0]) for each in self.groups
        ]
        if numbers := np.unique(np.concatenate(rows)).tolist():
            reason = "its mean is 0, so it is left out of the differences in percent (but not of the line)"
            found["left_out"].append({"reason": reason, "rows": numbers})
        return found

    def headline(self) -> Headline:
        headline = headline_of_lines(self.fits)
        for each in self.groups:
            found: Headline = {"verdict": each.found.verdict}
            found |= {f"bias at {level.level:g} by {level.method}": level.bias for level in each.found.levels}
            if limits := each.found.bland_altman:
                found["mean difference"] = limits.bias
                found["lower limit of agreement"] = limits.lower_limit
                found["upper limit of agreement"] = limits.upper_limit
            headline |= {f"{each.group or 'Comparison'}: {name}": value for name, value in found.items()}
        return headline

    def find_notes(self) -> list[Note]:
        notes = comparison_notes(self.observations, self.groups)
        if beyond := self.beyond_range:
            text = (
                f"Pairs with a result beyond the measuring range are left out. In {beyond['agree']:,} of "
                f"those {beyond['pairs']:,}, both results lie beyond the same limit, and so agree."
            )
            notes.append(Note(text, Action("Show the rows", page="left-out")))
        by_y: dict[Observations, list[Fit]] = {}
        for each in self.groups:
            by_y.setdefault(each.observations, []).extend(each.found.fits)
        for observations, fits in by_y.items():
            notes += data_notes(observations) + fit_notes(observations, fits, checks_shape=False)
        if self.comparisons:
            notes += group_notes(self.fits, self.comparisons)
        return warnings_first({note.text: note for note in notes}.values())


def _values_of(agreement: Agreement) -> dict[str, Any]:
    found = agreement.found
    return {
        "why_this_line": agreement.why_this_line or None,
        "verdict": found.verdict,
        "checks": found.checks,
        "bland_altman": found.bland_altman,
        "rmse": found.rmse,
        "linearity": agreement.linearity,
        "cusum": agreement.cusum,
        "repeatability": agreement.repeatability,
        "outliers": agreement.row_numbers(agreement.outliers),
        "without_outliers": agreement.without_outliers,
    }


def agree(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> AgreeResult:
    if settings[X.log] != settings[Y.log]:
        raise BothwaysError("To compare two methods, put both on a log scale or neither.")
    formulas(settings)
    for column in map(dataset.column, settings[own.AGAINST]):
        if not column.is_numeric:
            raise BothwaysError(f"{column.name} holds no numbers or times to plot the differences against.")
    each_y, criteria = _observe_each_y(dataset, settings), CriteriaLookup(settings)
    progress = onward(progress)
    parts = [(observations, category) for observations in each_y for category in observations.points_by_group]
    order = {category: index for index, category in enumerate(dict.fromkeys(each for _, each in parts))}
    groups = []
    for index, (observations, category) in enumerate(sorted(parts, key=lambda each: order[each[1]])):
        y = observations.y.name if len(each_y) > 1 else None
        name = ", ".join(filter(None, (category, y))) or None
        # Each group chooses for itself how to pool its replicates.
        shared = observations.settings.setting(REPLICATE_ERROR, settings[REPLICATE_ERROR])
        row = criteria.row_for((name, category, observations.y.name, dataset.name))
        groups.append(
            compare_methods(observations, category, name, shared, row, part(progress, index, len(parts)))
        )
    fits = [fit for each in groups for fit in each.found.fits]
    return AgreeResult(each_y[0], each_y[0].settings, fits, groups)


def _observe_each_y(dataset: Dataset, settings: Settings) -> list[Observations]:
    first = observe(dataset, settings)
    others = dict.fromkeys(dataset.column(name).name for name in settings[own.MORE_Y])
    names = [name for name in others if name not in (first.x.name, first.y.name)]
    if names and (Y.replicates in settings or Y.sd_column in settings):
        raise BothwaysError("Replicates and an error column belong to one Y, so they cannot go with more_y.")
    return [first, *(observe(dataset, first.settings.setting(Y.column, name)) for name in names)]


KIND = AnalysisKind(
    "agree",
    "Method comparison",
    "Judge a new method of measurement (Y) against an established one (X).",
    OPTIONS,
    agree,
    SECTIONS,
    (FOR_AGREEMENT, FOR_ONE_SD, FOR_ONE_CV, Y_ON_X),
    result=AgreeResult,
    pages="bothways.output.pages.agree.overview:present_comparison",
    shows_batches=True,
    icon="agree",
    examples=(
        "data.csv --levels 15,100 --allowable-percent 5 --report report.pdf",
        "paired.csv --group Analyte --criteria criteria.csv --report verification.pdf",
        "daily.csv --criteria epa-pm2.5 --against Date --against Humidity --report sensor.pdf",
    ),
    without_errors=tuple(WITH_EQUAL_ERRORS),
)
