"""Compare two methods of measurement."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

from bothways.analyses.agree import agreement
from bothways.analyses.agree.agreement import (
    AGREEMENT_OPTIONS,
    DIFFERENCES,
    LEVELS,
    BlandAltman,
    Cusum,
    LevelBias,
)
from bothways.analyses.choice import chosen_methods
from bothways.analyses.fit.analysis import FIT_OPTIONS, FitResult, fit_groups
from bothways.analyses.result import Action, AnalysisKind, Note
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.inference.fit import Fit, fit_line
from bothways.inference.intervals import INTERVAL
from bothways.methods.registry import FOR_AGREEMENT, FOR_ONE_CV, FOR_ONE_SD, Y_ON_X
from bothways.options import Settings
from bothways.points.declared_errors import X, Y
from bothways.points.observations import Observations, observe
from bothways.progress import Progress, part, unwatched
from bothways.wording import listed

OPTIONS = (*FIT_OPTIONS, *AGREEMENT_OPTIONS)


@dataclass(frozen=True, eq=False, repr=False)
class AgreeResult(FitResult):
    bland_altman: BlandAltman | None
    """Over all the rows used, whatever their group."""
    levels: list[LevelBias]
    median_lines: list[Fit]
    """Each group's Passing-Bablok line. About other lines, the CUSUM test rejects far too often."""

    may_bend: ClassVar[bool] = False

    @property
    def replicated(self) -> bool:
        return bool(self.settings[X.replicates] or self.settings[Y.replicates])

    @cached_property
    def cusums(self) -> dict[str | None, Cusum | None]:
        return {fit.group: agreement.cusum(fit) for fit in self.median_lines}

    @property
    def cusum(self) -> Cusum | None:
        """None with groups, which each have their own."""
        return self.cusums.get(None)

    def values(self) -> dict[str, Any]:
        values = super().values()
        for entry in values["fits"]:
            entry["cusum"] = self.cusums[entry["group"]]
        return values | {"bland_altman": self.bland_altman, "cusum": self.cusum, "levels": self.levels}

    def find_notes(self) -> list[Note]:
        notes, observations = [], self.observations
        if bent := [group for group, cusum in self.cusums.items() if cusum and not cusum.linear]:
            where = "" if bent == [None] else f" in {listed(list(map(str, bent)))}"
            text = (
                f"The CUSUM test rejects linearity{where}, so the biases from a straight line are doubtful."
            )
            notes.append(Note(text, Action("Show the differences", page="differences"), warning=True))
        if outside := [f"{each.level:g}" for each in self.levels if each.extrapolated]:
            notes.append(
                Note(
                    f"Outside the range of the data, so extrapolated: level {listed(outside)}.", warning=True
                )
            )
        if tied := [f"{each.level:g}" for each in self.levels if each.bias_ci is None]:
            notes.append(
                Note(f"There is no interval, and so no verdict, at level {listed(tied)}.", warning=True)
            )
        if (
            observations.x.unit
            and observations.y.unit
            and observations.x.unit.casefold() != observations.y.unit.casefold()
        ):
            text = (
                f"X is in {observations.x.unit} and Y in {observations.y.unit}. Differences mean "
                "something only in the same unit."
            )
            notes.append(Note(text, warning=True))
        if self.settings[X.log]:
            notes.append(
                Note("On log axes the line is a power law, and the biases are read from that curve.")
            )
        if agreement.suits_percent(observations.points, self.settings):
            text = "The differences grow with the level, so limits of agreement in units suit neither end."
            notes.append(Note(text, Action("Give them in percent", {DIFFERENCES.key: "percent"}), True))
        if not self.settings[LEVELS]:
            notes.append(Note("For a verdict, give decision levels and an allowable bias."))
        elif all(each.allowable is None for each in self.levels):
            notes.append(Note("For a verdict at each level, give an allowable bias."))
        return sorted(notes + super().find_notes(), key=lambda note: not note.warning)


def agree(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> AgreeResult:
    if settings[X.log] != settings[Y.log]:
        raise BothwaysError("To compare two methods, put both on a log scale or neither.")
    observations = observe(dataset, settings)
    fits = fit_groups(
        observations, observations.settings, chosen_methods(settings, [FOR_AGREEMENT]), part(progress, 0, 3)
    )
    levels = [
        bias
        for index, fit in enumerate(fits)
        for bias in agreement.level_biases(fit, part(progress, len(fits) + index, 3 * len(fits)))
    ]
    limits = agreement.bland_altman(observations.points, settings)
    return AgreeResult(
        observations,
        observations.settings,
        fits,
        limits,
        levels,
        _median_lines(observations, fits, part(progress, 2, 3)),
    )


def _median_lines(observations: Observations, fits: list[Fit], progress: Progress) -> list[Fit]:
    if fitted := [fit for fit in fits if fit.definition is FOR_AGREEMENT and not fit.points.through_origin]:
        return fitted
    groups, bare = observations.points_by_group, Settings().setting(INTERVAL, "none")
    return [
        fit_line(
            FOR_AGREEMENT,
            replace(points, through_origin=False),
            bare,
            part(progress, index, len(groups)),
            group=name,
        )
        for index, (name, (_, points)) in enumerate(groups.items())
    ]


KIND = AnalysisKind(
    "agree",
    "Method comparison",
    "Judge a new method of measurement (Y) against an established one (X).",
    OPTIONS,
    agree,
    {"Verdict": AGREEMENT_OPTIONS},
    (FOR_AGREEMENT, FOR_ONE_SD, FOR_ONE_CV, Y_ON_X),
)
