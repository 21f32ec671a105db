"""What a user should know about the data and the lines, in plain words, each with what to do about it."""

import math
from collections.abc import Iterator

from bothways.analyses.choice import method_for_errors, mixes_units
from bothways.analyses.result import Action, Note
from bothways.fitting.distributions import has_clear_sign
from bothways.fitting.line import NO_LINE
from bothways.fitting.method import Method
from bothways.fitting.problem import Problem
from bothways.inference.bootstrap import Resampled
from bothways.inference.derived import DECAY_CONSTANT, DERIVED, lacks_decay_constant
from bothways.inference.diagnostics import Checks
from bothways.inference.fit import Fit
from bothways.inference.groups import MAX_FOR_PAIRS, Comparison
from bothways.inference.intervals import INTERVAL
from bothways.methods import registry
from bothways.points.declared_errors import X, Y
from bothways.points.observations import Observations
from bothways.points.points import Known
from bothways.wording import listed

MAX_GROUPS_CHECKED = 12


def fit_notes(observations: Observations, fits: list[Fit], may_bend: bool) -> list[Note]:
    notes = [*_about_the_choice(observations, fits), *line_notes(fits)]
    by_group: dict[str | None, list[Fit]] = {}
    for fit in fits:
        if not fit.error:
            by_group.setdefault(fit.group, []).append(fit)
    weak = [group for group, lines in by_group.items() if _sign_unknown(lines)]
    if weak:
        where = "" if weak == [None] else f" in {listed(list(map(str, weak)))}"
        symmetric = listed([fit.title for fit in by_group[weak[0]] if not fit.definition.one_sided])
        notes.append(
            Note(
                f"The correlation{where} cannot be told from zero, so the slope's sign is unknown, whatever "
                f"the limits say for {symmetric}.",
                _only(registry.Y_ON_X),
                warning=True,
            )
        )
    if len(by_group) > MAX_GROUPS_CHECKED:
        notes.append(
            Note(f"Curvature, outliers and the like are checked only for up to {MAX_GROUPS_CHECKED} groups.")
        )
        by_group = {}
    for group, lines in by_group.items():
        prefix = "" if group is None else f"Group {group}: "
        notes += [
            Note(prefix + note.text, note.action, True)
            for note in _about_assumptions(observations, lines, group in weak, may_bend)
        ]
    return notes


def remarks_on_errors(observations: Observations, methods: list[Method]) -> list[Note]:
    """How these methods read the declared errors, for an analysis that shows no fit of its own."""
    problem = Problem(observations.points, observations.settings)
    return [
        Note(f"{method.name}: {remark}")
        for method in methods
        if method.needs and not method.obstacle(observations.points.known, observations.points.through_origin)
        for remark in method.remarks(problem, NO_LINE)
    ]


def group_notes(fits: list[Fit], comparisons: list[Comparison]) -> list[Note]:
    notes = []
    titles = {fit.method: fit.title for fit in fits}
    differing = [
        titles[each.method] for each in comparisons if each.common_slope.p_value < 0.05 and each.shift
    ]
    if differing:
        notes.append(
            Note(
                f"The groups' slopes differ (p < 0.05 by {listed(differing)}). The tests of elevation and "
                "shift assume a common slope, so do not rely on them.",
                Action("Show the tests", page="groups"),
                warning=True,
            )
        )
    if len({fit.group for fit in fits}) > 1 and not any(fit.definition.axes for fit in fits):
        notes.append(Note("These lines have no tests between groups.", _also(registry.FOR_GROUPS, fits)))
    if comparisons:
        tested = set(comparisons[0].groups)
        if absent := [str(fit.group) for fit in fits if fit.group not in tested]:
            notes.append(
                Note(
                    "Too few points, or no scatter, to take part in the tests between groups: "
                    f"{listed(absent)}."
                )
            )
        if len(tested) > MAX_FOR_PAIRS:
            notes.append(Note(f"Groups are compared in pairs only when there are at most {MAX_FOR_PAIRS}."))
    return notes


def _only(method: Method) -> Action:
    return Action(f"Use {method.name}", {registry.METHOD.key: (method.id,)})


def _also(method: Method, fits: list[Fit]) -> Action | None:
    ids = list(dict.fromkeys(fit.method for fit in fits))
    return (
        None if method.id in ids else Action(f"Add {method.name}", {registry.METHOD.key: (*ids, method.id)})
    )


def _about_the_choice(observations: Observations, fits: list[Fit]) -> Iterator[Note]:
    if mixes_units(observations):
        x, y = observations.x.unit, observations.y.unit
        units = f"X is in {x} and Y in {y}, and a distance that mixes them has no meaning"
        if mixed := [fit.title for fit in fits if fit.definition.standardised is not None]:
            action = Action("Standardise", {"standardise": True})
            yield Note(f"{units}: {listed(mixed)} would change with the units.", action, warning=True)
        elif "default" in observations.settings[registry.METHOD]:
            absent = listed([method.name for method in registry.USUAL if method.standardised is not None])
            yield Note(f"{absent} are left out: {units}. The geometric mean is their form for any units.")
    if DECAY_CONSTANT in observations.settings and not observations.settings[DERIVED]:
        yield Note("The decay constant is not used yet.", Action("Add the age", {DERIVED.key: ("age",)}))
    if fits and Known.BOTH in observations.points.known and not any(fit.definition.needs for fit in fits):
        yield Note(
            "None of these lines uses the errors that you declared.",
            _also(method_for_errors(observations.points), fits),
        )


def line_notes(fits: list[Fit]) -> Iterator[Note]:
    """Lines that have the same thing to say, say it once."""
    if any(lacks_decay_constant(fit.problem.settings) for fit in fits):
        yield Note("For the age, give the decay constant λ. The age comes in its unit of time.", warning=True)
    said: dict[tuple[str, bool], tuple[list[Fit], Action | None]] = {}
    one_of_each = list({fit.method: fit for fit in fits}.values())
    for fit in fits:
        for note in _about_one_line(fit, one_of_each):
            said.setdefault((note.text, note.warning), ([], note.action))[0].append(fit)
    for (text, warning), (about, action) in said.items():
        groups = [fit.group for fit in about if fit.group is not None]
        who = listed([fit.title for fit in about]) + (f" in group {listed(groups)}" if groups else "")
        yield Note(
            f"{who}: {text[0].lower() if text[1] != ' ' or text[0] == 'A' else text[0]}{text[1:]}",
            action,
            warning,
        )


def _about_one_line(fit: Fit, fits: list[Fit]) -> Iterator[Note]:
    if fit.error:
        yield Note(f"No line. {fit.error}", warning=True)
        return
    if fit.collapsed:
        has_errors = Known.BOTH in fit.points.known
        action = (
            _also(registry.FOR_ONE_SD, fits) if has_errors else Action("Declare the errors", page="errors")
        )
        yield Note(
            f"No interval. {fit.why_no_interval} Deming, with declared errors, does not suffer from ties.",
            action,
            True,
        )
    elif fit.why_no_interval:
        yield Note(f"No interval. {fit.why_no_interval}")
    if fit.slope_ci and math.isinf(fit.slope_ci[0]):
        yield Note(
            "The slope's interval is unbounded: the data do not rule out a vertical line.", warning=True
        )
    if fit.uncertainty and fit.uncertainty.caution and fit.points.moments.unexplained > 0:
        yield Note(fit.uncertainty.caution, Action("Use the bootstrap", {INTERVAL.key: "bootstrap"}), True)
    if fit.interval_reason:
        yield Note(fit.interval_reason)
    wanted = fit.problem.settings[INTERVAL]
    if fit.interval and wanted not in ("default", fit.interval):
        yield Note(f"The {wanted} interval is not valid here, so the {fit.interval} one is given.")
    if isinstance(fit.uncertainty, Resampled) and fit.uncertainty.failed:
        yield Note(
            f"{fit.uncertainty.failed:,} resamples defined no line, and were left out of the interval."
        )
    if (goodness := fit.goodness_of_fit) and goodness.p_value < 0.05:
        widened = (
            "The standard errors were multiplied by √MSWD, which does not correct the slope. "
            if goodness.scaled
            else ""
        )
        can_model = not registry.FOR_REAL_SCATTER.obstacle(fit.points.known, fit.points.through_origin)
        # Without each one's own figure, any number of groups or runs share one note.
        mswd = f"MSWD {goodness.mswd:.3g}, " if fit.group is None and not fit.varied else ""
        yield Note(
            f"The points scatter more than their errors explain ({mswd}p < 0.05). "
            f"{widened}If the scatter is real, the intrinsic-scatter line allows for it.",
            _also(registry.FOR_REAL_SCATTER, fits) if can_model else _also(registry.Y_ON_X, fits),
            warning=True,
        )
    yield from map(Note, fit.definition.remarks(fit.problem, fit.line))


def _sign_unknown(fits: list[Fit]) -> bool:
    points = fits[0].points
    if all(fit.definition.one_sided for fit in fits) or points.df < 1 or fits[0].r is None:
        return False
    return not has_clear_sign(points.moments.r, points.df)


def _takes_scatter_as_even(fit: Fit) -> bool:
    method = fit.definition
    if method.weights and fit.points.has_uneven_errors:
        return False
    return not method.needs or method.minimises_distances


def _about_assumptions(
    observations: Observations, fits: list[Fit], sign_unknown: bool, may_bend: bool
) -> Iterator[Note]:
    lead = next((fit for fit in fits if fit.definition.weights), fits[0])
    points, settings, checks = lead.points, observations.settings, Checks(lead)
    if not checks.possible:
        return
    r = lead.r or 0.0
    if abs(r) < 0.5 and not sign_unknown and not all(fit.definition.one_sided for fit in fits):
        yield Note(
            f"The correlation is weak (r = {r:.2f}), so a symmetric line depends more on what it assumes "
            "than on the data.",
            Action("Which line should I use?", analysis="simulate"),
        )
    look = Action("Show the diagnostics", page="diagnostics")
    logs = Action("Use log axes", {X.log.key: True, Y.log.key: True})
    curved, fanning = checks.curved(), checks.fanning()
    can_log = (
        may_bend
        and (curved or fanning)
        and not (settings[X.log] or settings[Y.log] or settings[DERIVED])
        and min(points.x.min(), points.y.min()) > 0
    )
    if curved:
        yield Note(
            "The points follow a curve, so no straight line suits the whole range.", logs if can_log else look
        )
    elif fanning and any(map(_takes_scatter_as_even, fits)):
        action = logs if can_log and fanning > 0 else look
        if Known.CVS in points.known and fanning > 0:
            action = _also(registry.FOR_ONE_CV, fits) or action
        trend = "grows" if fanning > 0 else "shrinks"
        yield Note(f"The scatter {trend} with X, so intervals that take it as even are unreliable.", action)
    if (
        not all(fit.definition.resists_outliers for fit in fits)
        and (point := checks.driving_point()) is not None
    ):
        row = observations.rows[lead.members][point : point + 1]
        number = observations.dataset.row_numbers(row)[0]
        yield Note(
            f"Row {number} drives the fit. Check it, and compare the line without it.",
            Action(f"Exclude row {number}", exclude=(int(row[0]),)),
        )
    if not curved and settings[INTERVAL] != "block-bootstrap" and (rho := checks.serial()) is not None:
        yield Note(
            f"Neighbouring rows are not independent (their residuals correlate at {rho:.2f}), so the "
            "intervals are too narrow."
            + " If the rows fall into groups, group by them."
            * (lead.group is None),
            Action("Use the block bootstrap", {INTERVAL.key: "block-bootstrap"}),
        )
