"""How a calibration is shown."""

from dataclasses import replace

import numpy as np

from bothways.analyses.calibrate.analysis import ALPHA, WEIGHTS, CalibrationResult
from bothways.analyses.calibrate.reading import QUANTITATION_FACTOR
from bothways.analyses.calibrate.standards import LOWEST_TOLERANCE, TOLERANCE
from bothways.analyses.calibrate.unknowns import READINGS
from bothways.output import numbers
from bothways.output.figures import palette
from bothways.output.figures.figure import INK, Axis, Band, Dots, Figure, Mark, Panel, level, span
from bothways.output.pages.fit import prose
from bothways.output.pages.fit import tables as fit_tables
from bothways.output.pages.fit.presentation import FitPresentation
from bothways.output.pages.page import Page
from bothways.output.tables.table import Field, Outcome, Table, counts, estimates, figures, p_values, words
from bothways.progress import Progress
from bothways.project import appearance as look

LOG_RANGE = 30
"""Recoveries over a wider range than this are drawn on a log axis."""


def _verdicts(name: str, texts: list[str], passed: list[bool | None]) -> Field:
    outcomes = [None if each is None else Outcome.PASSED if each else Outcome.FAILED for each in passed]
    return replace(words(name, texts), strong=True, outcomes=outcomes)


class CalibrationPresentation(FitPresentation[CalibrationResult]):
    @property
    def _in_x_units(self) -> str:
        unit = self.result.observations.x.unit
        return f" ({unit})" if unit else ""

    def summary(self) -> list[Table]:
        result, fit = self.result, self.result.fits[0]
        line = [
            words("Weights", [WEIGHTS.choices[result.weights]]),
            *fit_tables.coefficients([fit]),
            figures("R²", [fit.r_squared], [min(max(1 - (fit.r_squared or 0), 1e-6), 0.01)]),
            figures("Residual SD", [fit.residual_sd], digits=3),
        ]
        checks: list[Field] = []
        if found := result.concentration:
            checks += estimates(f"Concentration{self._in_x_units}", [found.value], [found.ci], fit.level)
        if judged := [each.within_tolerance for each in result.standards if each.recovery is not None]:
            within = f"{sum(map(bool, judged)):,} of {len(judged):,}"
            checks.append(_verdicts("Standards within tolerance", [within], [all(judged)]))
        if result.lack_of_fit:
            checks.append(p_values("Lack of fit, p", [result.lack_of_fit.p_value]))
        if result.curvature:
            checks.append(p_values("Curvature, p", [result.curvature.p_value]))
        if limits := result.detection:
            checks += [
                figures(f"Detection limit{self._in_x_units}", [limits.detection_limit], digits=3),
                figures(f"Quantitation limit{self._in_x_units}", [limits.quantitation_limit], digits=3),
            ]
        return [Table("Calibration line", line), *([Table("Findings", checks)] if checks else [])]

    def own_pages(self) -> list[Page]:
        pages = [Page("plot", "Plot", self._plot, controls=(look.BAND, look.EQUATION))]
        if self.result.concentration is None:
            pages += [
                Page(
                    "unknowns",
                    "Unknowns",
                    tables=lambda progress: self._unknowns(),
                    in_terminal=True,
                    when_empty="Type readings on the right, or add rows that have a Y and no X.",
                ),
                Page(
                    "limits",
                    "Limits",
                    tables=lambda progress: self._limits(),
                    in_terminal=True,
                    when_empty="Limits need three or more standards that scatter about a sloping line.",
                ),
                Page(
                    "standards",
                    "Standards",
                    self._recoveries,
                    lambda progress: [self._standards()],
                    in_terminal=True,
                ),
            ]
        details = Page("details", "Details", tables=lambda progress: [self.results()], in_report=False)
        return [*pages, details, *self.left_out_pages()]

    def _plot(self, progress: Progress) -> Figure:
        """The unknowns stand on the line, as they were before dilution."""
        figure = self.figures.main(progress)
        top, *below = figure.panels
        x, y = np.array([(each.x / each.dilution, each.y) for each in self.result.unknowns]).reshape(-1, 2).T
        (x0, x1), (y0, y1) = top.spans
        if not (shown := (x0 < x) & (x < x1) & (y0 < y) & (y < y1)).any():
            return figure
        label = "Unknowns" if shown.all() else f"Unknowns ({shown.sum():,} of {len(x):,} in view)"
        dots = Dots(x[shown], y[shown], palette.COLOURS[1], label=label, shape="diamond", key="unknowns")
        return replace(figure, panels=[replace(top, marks=[*top.marks, dots]), *below])

    def _unknowns(self) -> list[Table]:
        found, observations = self.result.unknowns, self.result.observations
        diluted = any(each.dilution != 1 for each in found)
        fields = [
            words("Sample", [each.name for each in found]),
            counts("Readings", [each.readings for each in found]),
            figures(f"Mean {observations.y.title}", [each.y for each in found], digits=6),
            *([figures("Dilution", [each.dilution for each in found], digits=6)] if diluted else []),
            *estimates(
                observations.x.title,
                [each.x for each in found],
                [each.ci for each in found],
                self.result.fits[0].level,
            ),
            words("Remark", [each.remark for each in found]),
        ]
        footnote = "Results include the dilution. The remarks, and the limits of detection, do not."
        return [Table("Unknowns", fields, footnote if diluted else "")] if found else []

    def _standards(self) -> Table:
        found, observations, settings = self.result.standards, self.result.observations, self.result.settings
        passed = [each.within_tolerance for each in found]
        fields = [
            counts("Row", [each.row for each in found]),
            figures(observations.x.title, [each.x for each in found], digits=7),
            figures(observations.y.title, [each.y for each in found], digits=7),
            figures("Found", [each.found for each in found]),
            figures(
                "Recovery, %",
                [None if each.recovery is None else 100 * each.recovery for each in found],
                [1.0],
            ),
            _verdicts(
                "Tolerance",
                [{None: "blank", True: "within", False: "outside"}[each] for each in passed],
                passed,
            ),
        ]
        lowest = max(settings[LOWEST_TOLERANCE], settings[TOLERANCE])
        footnote = f"Tolerance: ±{settings[TOLERANCE]:g}%, and ±{lowest:g}% at the lowest standard."
        if test := self.result.lack_of_fit or self.result.curvature:
            name = "Lack of fit" if self.result.lack_of_fit else "Curvature"
            footnote += (
                f" {name}: F = {test.statistic:.3g} on {test.df[0]:,} and {test.df[1]:,} degrees "
                f"of freedom, p {'' if test.p_value < 1e-4 else '= '}{numbers.p_value(test.p_value)}."
            )
        return Table("Standards", fields, footnote)

    def _recoveries(self, progress: Progress) -> Figure:
        found = [each for each in self.result.standards if each.recovery is not None]
        x, recovery = np.array([(each.x, 100 * (each.recovery or 0)) for each in found]).reshape(-1, 2).T
        outside = np.array([not each.within_tolerance for each in found], bool)
        log = bool(len(x) and 0 < LOG_RANGE * x.min() < x.max())
        x, allowed = np.log10(x) if log else x, self.result.settings[TOLERANCE]
        reach = 1.15 * max(allowed, float(np.abs(recovery - 100).max(initial=1)))
        ends = np.array(span([x]))
        marks: list[Mark] = [
            Band(
                ends,
                np.full(2, 100 - allowed),
                np.full(2, 100 + allowed),
                label=f"Tolerance, ±{allowed:g}%",
                edge=palette.REFERENCE,
                opacity=0.1,
            ),
            level(100, palette.HAIRLINE),
            Dots(x, recovery, palette.POINTS),
        ]
        if outside.any():
            marks.append(
                Dots(x[outside], recovery[outside], INK, label="Outside its tolerance", shape="ring", size=2)
            )
        y_axis = Axis("Recovery, %", limits=(100 - reach, 100 + reach))
        return Figure([Panel(Axis(self.result.observations.x.title, log), y_axis, marks)])

    def _limits(self) -> list[Table]:
        if (found := self.result.detection) is None:
            return []
        alpha, readings = numbers.percent(found.alpha), self.result.settings[READINGS]
        rows = {
            "Decision limit": (found.decision_limit, f"a blank passes it {alpha} of the time"),
            "Detection limit": (found.detection_limit, f"a sample here is missed {alpha} of the time"),
            "Quantitation limit": (
                found.quantitation_limit,
                f"{QUANTITATION_FACTOR} × half the width of its {numbers.percent(1 - found.alpha)} interval"
                if found.quantitation_limit
                else f"no level is known to 1 part in {QUANTITATION_FACTOR}",
            ),
            "ICH detection limit": (found.ich_detection_limit, "3.3 s / slope"),
            "ICH quantitation limit": (found.ich_quantitation_limit, "10 s / slope"),
        }
        fields = [
            words("Limit", list(rows)),
            figures(self.result.observations.x.title, [value for value, _ in rows.values()]),
            words("Definition", [meaning for _, meaning in rows.values()]),
        ]
        if self.result.reader.scatter:
            basis = "the greatest SD near 0 that suits the standards"
        elif self.result.weights == "none":
            basis = "the residual SD"
        else:
            basis = "the SD at the lowest standard, or of the blanks if more"
        footnote = f"Readings in each unknown: {readings:,}. s = {found.blank_sd:.3g} is {basis}."
        return [Table("Limits", fields, footnote)]

    def methods_paragraph(self) -> tuple[str, list[str]]:
        result, fit = self.result, self.result.fits[0]
        said = [
            *prose.data_sentences(result.observations, result.fits),
            prose.definition(fit.definition, fit.title),
        ]
        if result.why_weights and result.weights != "none":
            said.append(f"The weights were chosen because {result.why_weights}.")
        if result.reader.scatter:
            said.append(
                "The unknowns and the limits of detection take the widest result among the models of a "
                "reading's variance (constant, as x, as x², or σ₀² + c²x²) whose restricted likelihood is "
                "near the greatest."
            )
        said += prose.interval_sentences(result.fits)
        if result.lack_of_fit:
            said.append("Lack of fit was tested by F against the scatter of the replicates.")
        if result.curvature:
            said.append("Curvature was tested by the F of a quadratic term (Mandel's test).")
        if result.detection:
            said.append(f"The decision and detection limits are for α = β = {result.settings[ALPHA]:g}.")
        if result.unknowns:
            said.append("Each unknown has Fieller's limits, with the scatter at its own level.")
        if result.concentration:
            said.append("The concentration is the intercept over the slope, with Fieller's limits.")
        return " ".join([*said, prose.SOFTWARE]), prose.references([fit.definition])
