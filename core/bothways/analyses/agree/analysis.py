"""Compare two methods of measurement."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bothways.analyses.agree.agreement import Agreement, compare_methods
from bothways.analyses.agree.bias import LevelBias
from bothways.analyses.agree.differences import BlandAltman, lacks_percent
from bothways.analyses.agree.linearity import Cusum, Linearity
from bothways.analyses.agree.notes import comparison_notes
from bothways.analyses.agree.options import AGREEMENT_OPTIONS, DIFFERENCES
from bothways.analyses.fit.analysis import FIT_OPTIONS, FitResult
from bothways.analyses.result import AnalysisKind, Note
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.fitting.problem import onward
from bothways.inference.derived import formulas
from bothways.methods.registry import FOR_AGREEMENT, FOR_ONE_CV, FOR_ONE_SD, Y_ON_X
from bothways.options import Settings
from bothways.points.declared_errors import REPLICATE_ERROR, X, Y
from bothways.points.observations import observe
from bothways.progress import Progress, part, unwatched

OPTIONS = (*FIT_OPTIONS, *AGREEMENT_OPTIONS)


@dataclass(frozen=True, eq=False, repr=False)
class AgreeResult(FitResult):
    """Groups are never pooled: with groups, the figures of the differences are None here."""

    groups: list[Agreement]

    may_bend: ClassVar[bool] = False

    @property
    def replicated(self) -> bool:
        return bool(self.settings[X.replicates] or self.settings[Y.replicates])

    @property
    def whole(self) -> Agreement | None:
        return self.groups[0] if self.groups[0].group is None else None

    @property
    def levels(self) -> list[LevelBias]:
        return [level for each in self.groups for level in each.found.levels]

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
        return sorted(number for each in self.groups for number in self._outlier_numbers(each))

    def _outlier_numbers(self, agreement: Agreement) -> list[int]:
        return list(self.observations.dataset.row_numbers(agreement.rows[agreement.outliers]).tolist())

    def _values_of(self, agreement: Agreement) -> dict[str, Any]:
        return {
            "why_this_line": agreement.why_this_line or None,
            "bland_altman": agreement.found.bland_altman,
            "rmse": agreement.found.rmse,
            "linearity": agreement.linearity,
            "cusum": agreement.cusum,
            "outliers": self._outlier_numbers(agreement),
            "without_outliers": agreement.without_outliers,
        }

    def values(self) -> dict[str, Any]:
        values, own = super().values(), {each.group: self._values_of(each) for each in self.groups}
        for entry in values["fits"]:
            entry["cusum"] = own[entry["group"]]["cusum"]
        if self.whole:
            return values | own[None] | {"levels": self.levels}
        groups = [{"group": name} | found for name, found in own.items()]
        pooled = dict.fromkeys(own[self.groups[0].group])
        return values | pooled | {"outliers": self.outliers, "levels": self.levels, "groups": groups}

    def as_json(self) -> Any:
        found, observations = super().as_json(), self.observations
        rows = np.concatenate([each.rows[lacks_percent(each.points, each.settings)] for each in self.groups])
        if len(rows):
            reason = "its mean is 0, so it is left out of the differences in percent (but not of the line)"
            found["left_out"].append(
                {"reason": reason, "rows": observations.dataset.row_numbers(np.sort(rows)).tolist()}
            )
        return found

    def find_notes(self) -> list[Note]:
        notes = comparison_notes(self.observations, self.groups) + super().find_notes()
        return sorted(notes, key=lambda note: not note.warning)


def agree(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> AgreeResult:
    if settings[X.log] != settings[Y.log]:
        raise BothwaysError("To compare two methods, put both on a log scale or neither.")
    if settings[X.log] and settings[DIFFERENCES] == "percent":
        raise BothwaysError("Differences in percent need linear axes. On log axes they are given as ratios.")
    formulas(settings)
    observations, progress = observe(dataset, settings), onward(progress)
    # Each group chooses for itself how to pool its replicates.
    shared = observations.settings.setting(REPLICATE_ERROR, settings[REPLICATE_ERROR])
    names = observations.points_by_group
    groups = [
        compare_methods(observations, name, shared, part(progress, index, len(names)))
        for index, name in enumerate(names)
    ]
    fits = [fit for each in groups for fit in each.found.fits]
    return AgreeResult(observations, observations.settings, fits, groups)


KIND = AnalysisKind(
    "agree",
    "Method comparison",
    "Judge a new method of measurement (Y) against an established one (X).",
    OPTIONS,
    agree,
    {"Verdict": AGREEMENT_OPTIONS},
    (FOR_AGREEMENT, FOR_ONE_SD, FOR_ONE_CV, Y_ON_X),
)
