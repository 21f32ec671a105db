"""Calibrate: fit Y on X to standards, check the line, and read unknowns from it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bothways.analyses.calibrate.reading import Detection, Reader
from bothways.analyses.calibrate.standards import (
    LOWEST_TOLERANCE,
    TOLERANCE,
    LackOfFit,
    Standard,
    back_calculated,
    curvature,
    lack_of_fit,
)
from bothways.analyses.calibrate.unknowns import (
    DILUTION,
    READINGS,
    UNKNOWN_OPTIONS,
    Unknown,
    rows_without_x,
    unknowns,
    with_sample_column,
)
from bothways.analyses.calibrate.weighting import choose_weights, plausible_scatter
from bothways.analyses.data_notes import data_notes
from bothways.analyses.fit.analysis import FitResult, fit_groups, require_a_line
from bothways.analyses.fit.assumptions import about_a_forced_origin
from bothways.analyses.result import Action, AnalysisKind, Headline, Note, warnings_first
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.inference.fit import Fit
from bothways.inference.intervals.choice import INTERVAL, LEVEL
from bothways.inference.prediction import PREDICT_X, PREDICT_X_COLUMN
from bothways.methods.registry import Y_ON_X
from bothways.options import Kind, Option, Settings
from bothways.points import weights
from bothways.points.data_options import FILTER, THROUGH_ORIGIN
from bothways.points.declared_errors import X, Y
from bothways.points.observations import Observations, observe
from bothways.points.omissions import Omission
from bothways.progress import Progress, unwatched
from bothways.wording import listed, plural

WEIGHTS = Option(
    weights.WEIGHTS.key,
    Kind.CHOICE,
    "auto",
    "Weights",
    "How the standards are weighted. By default, as their scatter suggests.",
    choices={"auto": "From the data", "none": "None", **weights.FORMULAS},
)
ALPHA = Option(
    "alpha",
    Kind.NUMBER,
    0.05,
    "False positives",
    "The share of blanks that pass the decision limit, and of samples at the detection limit that do not.",
    1e-6,
    0.25,
    hundred_percent=1,
)
STANDARD_ADDITION = Option(
    "standard_addition",
    Kind.SWITCH,
    False,
    "Standard addition",
    "X is the amount added to one sample, whose own concentration is wanted.",
)
CHECKS = (TOLERANCE, LOWEST_TOLERANCE, ALPHA)
OPTIONS = (
    X.column,
    Y.column,
    FILTER,
    THROUGH_ORIGIN,
    LEVEL,
    WEIGHTS,
    STANDARD_ADDITION,
    *CHECKS,
    *UNKNOWN_OPTIONS,
)


@dataclass(frozen=True)
class Concentration:
    """The sample's own, by standard addition."""

    value: float
    ci: tuple[float, float] | None


@dataclass(frozen=True, eq=False, repr=False)
class CalibrationResult(FitResult):
    why_weights: str
    """Completes "because…", if the data chose them."""
    suggested_weights: str
    reader: Reader
    standards: list[Standard]
    lack_of_fit: LackOfFit | None
    curvature: LackOfFit | None
    """Only where there are no replicates to test the lack of fit by."""
    detection: Detection | None
    unknowns: list[Unknown]
    concentration: Concentration | None

    @property
    def weights(self) -> str:
        return self.settings[WEIGHTS]

    def values(self) -> dict[str, Any]:
        names = ("weights", "standards", "lack_of_fit", "curvature", "detection", "unknowns", "concentration")
        return super().values() | {name: getattr(self, name) for name in names}

    def headline(self) -> Headline:
        found: Headline = {f"Unknown {each.name}": each.x for each in self.unknowns}
        if self.detection:
            found["Detection limit"] = self.detection.detection_limit
        if self.concentration:
            found["Concentration"] = self.concentration.value
        return super().headline() | found

    def find_notes(self) -> list[Note]:
        return warnings_first([*self._about_weights(), *self._own_notes(), *data_notes(self.observations)])

    def _about_weights(self) -> Iterator[Note]:
        if self.why_weights:
            said = f"Weights: {WEIGHTS.choices[self.weights].lower()}, because {self.why_weights}."
            if self.reader.scatter:
                said += " The unknowns and the limits allow for any scatter that suits the standards."
            yield Note(said)
        elif self.weights == "none" and self.suggested_weights != "none":
            said = (
                "The scatter may grow with the level. Without weights, low results and limits are then poor."
            )
            yield Note(said, Action("Choose the weights from the data", {WEIGHTS.key: None}), warning=True)

    def _own_notes(self) -> Iterator[Note]:
        fit, look = self.fits[0], Action("Show the standards", page="standards")
        if forced := about_a_forced_origin(self.fits):
            yield forced
        elif self._is_curved:
            yield Note("The standards do not follow a straight line. Narrow the range.", look, warning=True)
        if apart := [each.name for each in self.unknowns if each.discordant]:
            names = "; ".join(apart[:6]) + ("…" if len(apart) > 6 else ".")
            said = f"Rows with one name disagree, so they are not averaged: {names}"
            yield Note(said, Action("Show the unknowns", page="unknowns"), warning=True)
        no_use = _unused_with(self.settings)
        if unused := [each.key for each in OPTIONS if each in self.settings and each in no_use]:
            said = f"Standard addition gives one concentration, and does not use {listed(unused)}."
            yield Note(said, Action("Remove", dict.fromkeys(unused)))
        if outside := [str(each.row) for each in self.standards if each.within_tolerance is False]:
            said = f"Outside the tolerance: {plural('row', len(outside))} {listed(outside)}."
            yield Note(said, look, warning=True)
        if fit.slope_ci and fit.slope_ci[0] <= 0 <= fit.slope_ci[1]:
            yield Note("The slope cannot be told from zero, so nothing can be read from it.", warning=True)
        elif self.concentration and self.concentration.value < 0:
            yield Note("The concentration is negative. Was too large a blank subtracted?", warning=True)
        if fit.why_no_interval:
            yield Note(f"No interval. {fit.why_no_interval}", warning=True)

    @property
    def _is_curved(self) -> bool:
        if self.lack_of_fit:
            return self.lack_of_fit.p_value < 0.05
        return self.curvature is not None and self.curvature.p_value < 0.01


def calibrate(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> CalibrationResult:
    addition = settings[STANDARD_ADDITION]
    if addition and settings[THROUGH_ORIGIN]:
        raise BothwaysError(
            "Standard addition needs the intercept, so the line cannot go through the origin."
        )
    if addition and settings[WEIGHTS] in ("1/x", "1/x2"):
        raise BothwaysError(
            "In standard addition X is not the level, and the sample itself stands at 0. Use no weights, "
            "or 1/y2."
        )
    standards = observe(dataset, settings.setting(WEIGHTS, None))
    x, y = standards.points.x, standards.points.y
    suggested, why = ("none", "the sample itself stands at 0") if addition else choose_weights(x, y)
    automatic = settings[WEIGHTS] == "auto"
    settings = standards.settings.setting(WEIGHTS, suggested if automatic else settings[WEIGHTS])
    settings = settings if addition else with_sample_column(standards, settings)
    settings = settings.setting(INTERVAL, "analytic")
    observations = _with_unknowns_apart(observe(dataset, settings))
    fits = fit_groups(observations, settings, [Y_ON_X], progress)
    require_a_line(observations, fits)
    scatter = plausible_scatter(fits[0].points) if automatic and not addition else None
    reader = Reader(fits[0], y[x == 0], scatter)
    detection = None if addition else reader.detection(settings[ALPHA], settings[READINGS])
    against_replicates = lack_of_fit(fits[0])
    return CalibrationResult(
        observations,
        settings,
        fits,
        why if automatic else "",
        suggested,
        reader,
        [] if addition else back_calculated(fits[0], standards, settings),
        against_replicates,
        None if against_replicates else curvature(fits[0]),
        detection,
        [] if addition else unknowns(reader, standards, settings, detection),
        _by_standard_addition(fits[0], settings[DILUTION]) if addition else None,
    )


def _with_unknowns_apart(observations: Observations) -> Observations:
    """A row with a reading and no X is not a fault."""
    if observations.settings[PREDICT_X_COLUMN] or observations.settings[STANDARD_ADDITION]:
        return observations
    rows = rows_without_x(observations)
    others = (replace(each, rows=np.setdiff1d(each.rows, rows)) for each in observations.omissions)
    omissions = (Omission("an unknown", rows, how="as unknowns"), *others)
    return replace(observations, omissions=tuple(each for each in omissions if len(each.rows)))


@np.errstate(all="ignore")
def _by_standard_addition(fit: Fit, dilution: float) -> Concentration:
    """Minus the x at which the line meets y = 0, with Fieller's limits."""
    value = -dilution * float(fit.line.x_at(np.float64(0)))
    if fit.uncertainty is None:
        return Concentration(value, None)
    low, high = fit.uncertainty.x_limits_at(np.float64(0))
    return Concentration(value, (-dilution * float(high), -dilution * float(low)))


def _unused_with(settings: Settings) -> set[Option[Any]]:
    return {*CHECKS, *UNKNOWN_OPTIONS} - {DILUTION} if settings[STANDARD_ADDITION] else set()


KIND = AnalysisKind(
    "calibrate",
    "Calibration",
    "Calibrate against standards, and read unknowns from the line.",
    OPTIONS,
    calibrate,
    {
        "Line and unknowns": (WEIGHTS, STANDARD_ADDITION, PREDICT_X, READINGS, DILUTION),
        "Unknowns in the table": UNKNOWN_OPTIONS,
        "Tolerance and limits": CHECKS,
    },
    result=CalibrationResult,
    pages="bothways.output.pages.calibrate:CalibrationPresentation",
    icon="calibrate",
    examples=(
        "standards.csv --predict-x 0.42,1.7 --dilution 10 --report calibration.pdf",
        "additions.csv --standard-addition",
    ),
    unused=lambda dataset, settings: _unused_with(settings),
)
