"""What a user should know about the data and the lines, in plain words, each with what to do about it."""

import math
from collections.abc import Iterator
from dataclasses import replace

from bothways.analyses.choice import add_method, method_for_errors, mixes_units
from bothways.analyses.fit.assumptions import about_the_origin, about_the_points, offer_of_subject
from bothways.analyses.result import DECLARE_ERRORS, Action, Note, said_once
from bothways.fitting.distributions import has_clear_sign
from bothways.fitting.line import NO_LINE
from bothways.fitting.method import Method
from bothways.fitting.problem import Problem
from bothways.fitting.weighted.chi_square import SCALE_ERRORS
from bothways.inference.derived import DECAY_CONSTANT, DERIVED, lacks_decay_constant
from bothways.inference.diagnostics import FEWEST
from bothways.inference.fit import Fit
from bothways.inference.intervals.bootstrap import Resampled
from bothways.inference.intervals.choice import INTERVAL
from bothways.inference.isochron import ISOCHRON
from bothways.methods import registry
from bothways.points.data_options import GROUP
from bothways.points.measured import Known
from bothways.points.observations import Observations
from bothways.points.weights import is_weighted
from bothways.wording import listed, plural

MAX_GROUPS_CHECKED = 12


def fit_notes(observations: Observations, fits: list[Fit], checks_shape: bool) -> list[Note]:
    """With `checks_shape`, they also look for curves and outliers, and may offer log axes."""
    subject = offer_of_subject(observations)
    notes = [subject] if subject else []
    notes += [*_about_the_choice(observations, fits), *about_the_origin(observations), *line_notes(fits)]
    by_group: dict[str | None, list[Fit]] = {}
    for fit in fits:
        if not fit.error:
            by_group.setdefault(fit.group, []).append(fit)
    weak = [group for group, lines in by_group.items() if _sign_unknown(lines)]
    if weak:
        notes.append(_about_unknown_signs(weak, by_group[weak[0]]))
    if len(by_group) > MAX_GROUPS_CHECKED:
        text = f"Curvature, outliers and the like are checked only for up to {MAX_GROUPS_CHECKED} groups."
        return [*notes, Note(text)]
    found: list[tuple[Note, str | None]] = []
    for group, lines in by_group.items():
        own = list(_about_weak_correlation(lines)) if checks_shape and group not in weak else []
        own += about_the_points(observations, lines, checks_shape, subject is not None)
        found += [(note, group) for note in own]
    return notes + [_about_groups(note, groups) for note, groups in said_once(found)]


def _about_unknown_signs(groups: list[str | None], lines: list[Fit]) -> Note:
    where = "" if groups == [None] else f" in {listed(list(map(str, groups)))}"
    symmetric = listed([fit.title for fit in lines if not fit.definition.one_sided])
    return Note(
        f"The correlation{where} cannot be told from zero, so the slope's sign is unknown, whatever "
        f"the limits say for {symmetric}.",
        Action(f"Use {registry.Y_ON_X.name}", {registry.METHOD.key: (registry.Y_ON_X.id,)}),
        warning=True,
    )


def _about_groups(note: Note, groups: list[str | None]) -> Note:
    names = [group for group in groups if group is not None]
    prefix = f"{plural('Group', len(names))} {listed(names)}: " if names else ""
    return replace(note, text=prefix + note.text)


def remarks_on_errors(observations: Observations, methods: list[Method]) -> list[Note]:
    """How these methods read the declared errors, for an analysis that shows no fit of its own."""
    problem = Problem(observations.points, observations.settings)
    return [
        Note(f"{method.name}: {remark}")
        for method in methods
        if method.needs and not method.obstacle(observations.points.known, observations.points.through_origin)
        for remark in method.remarks(problem, NO_LINE)
    ]


def _about_the_choice(observations: Observations, fits: list[Fit]) -> Iterator[Note]:
    if mixes_units(observations):
        x, y = observations.x.unit, observations.y.unit
        differ = f"X is in {x} and Y in {y}" if x and y else "Only one of X and Y is a time"
        units = f"{differ}, and a distance that mixes them has no meaning"
        if mixed := [fit.title for fit in fits if fit.definition.standardised is not None]:
            action = Action("Standardise", {"standardise": True})
            yield Note(f"{units}: {listed(mixed)} would change with the units.", action, warning=True)
        elif "default" in observations.settings[registry.METHOD]:
            absent = listed([method.name for method in registry.USUAL if method.standardised is not None])
            yield Note(f"{absent} are left out: {units}. The geometric mean is their form for any units.")
    if DECAY_CONSTANT in observations.settings and observations.settings[ISOCHRON]:
        yield Note("An isochron uses its system's own decay constant, and not the one given.")
    elif DECAY_CONSTANT in observations.settings and not observations.settings[DERIVED]:
        yield Note("The decay constant is not used yet.", Action("Add the age", {DERIVED.key: ("age",)}))
    if fits and Known.BOTH in observations.points.known and not any(fit.definition.needs for fit in fits):
        yield Note(
            "None of these lines uses the errors that you declared.",
            add_method(method_for_errors(observations.points), fits),
        )


def line_notes(fits: list[Fit]) -> Iterator[Note]:
    """Lines that have the same thing to say, say it once."""
    if any(lacks_decay_constant(fit.problem.settings) for fit in fits):
        yield Note("For the age, give the decay constant λ. The age comes in its unit of time.", warning=True)
    weighted = any(is_weighted(fit.problem.settings) for fit in fits)
    if weighted and not any(fit.inputs_used.weights for fit in fits):
        yield Note("None of these lines uses the weights.", add_method(registry.Y_ON_X, fits))
    one_of_each = list({fit.method: fit for fit in fits}.values())
    found = ((note, fit) for fit in fits for note in _about_one_line(fit, one_of_each))
    for note, about in said_once(found):
        groups = [fit.group for fit in about if fit.group is not None]
        # Without a column of groups, they are the several columns of Y.
        among = "in group" if about[0].problem.settings[GROUP] else "for"
        who = listed([fit.title for fit in about]) + (f" {among} {listed(groups)}" if groups else "")
        if len(about) == len(fits) and len(one_of_each) > 2:
            who = "All lines"
        yield replace(note, text=f"{who}: {_uncapitalised(note.text)}")


def _uncapitalised(sentence: str) -> str:
    """X and Y keep their capitals."""
    return sentence if sentence.startswith(("X ", "Y ")) else sentence[0].lower() + sentence[1:]


def _about_one_line(fit: Fit, fits: list[Fit]) -> Iterator[Note]:
    if fit.error:
        yield Note(f"No line. {fit.error}", warning=True)
        return
    if fit.collapsed:
        action: Action | None = DECLARE_ERRORS
        if Known.BOTH in fit.points.known:
            action = add_method(registry.FOR_ONE_SD, fits)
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
        textbook = "analytic" in fit.definition.intervals and fit.points.clusters is None
        yield Note(
            fit.interval_reason,
            Action("Use the analytic one", {INTERVAL.key: "analytic"}) if textbook else None,
        )
    elif _ignores_subjects(fit):
        yield Note(
            f"The {fit.interval} interval takes no account of the subjects.",
            Action("Allow for them", {INTERVAL.key: None}),
            True,
        )
    wanted = fit.problem.settings[INTERVAL]
    if fit.interval and wanted not in ("default", fit.interval):
        yield Note(f"The {wanted} interval is not valid here, so the {fit.interval} one is given.")
    if isinstance(fit.uncertainty, Resampled) and fit.uncertainty.failed:
        yield Note(
            f"{fit.uncertainty.failed:,} resamples defined no line, and were left out of the interval."
        )
    yield from _about_goodness_of_fit(fit, fits)
    yield from map(Note, fit.definition.remarks(fit.problem, fit.line))


def _ignores_subjects(fit: Fit) -> bool:
    if fit.points.clusters is None or fit.interval in (None, "jackknife", "bootstrap", "bca"):
        return False
    # A method that has no jackknife allows for them in its usual interval.
    return "jackknife" in fit.definition.intervals or fit.interval != fit.definition.intervals[0]


def _about_goodness_of_fit(fit: Fit, fits: list[Fit]) -> Iterator[Note]:
    found = fit.goodness_of_fit
    if found is None:
        return
    if found.relative:
        yield Note("The weights are taken as relative, so the scatter about the line gives the errors' size.")
    elif found.p_value < 0.05:
        widened = "The standard errors were widened to match, which does not correct the slope. "
        can_model = not registry.FOR_REAL_SCATTER.obstacle(fit.points.known, fit.points.through_origin)
        yield Note(
            f"The points scatter more than their errors explain (p < 0.05). "
            f"{widened if found.scaled else ''}"
            "If the scatter is real, the intrinsic-scatter line allows for it.",
            add_method(registry.FOR_REAL_SCATTER if can_model else registry.Y_ON_X, fits),
            warning=True,
        )
    elif found.p_value > 0.995 and found.mswd < 0.5 and not found.scaled:
        yield Note(
            "The points scatter far less than their errors allow (p < 0.005). If the errors are "
            "overstated, or are 2σ, the intervals are too wide.",
            Action("Scale the errors to the scatter", {SCALE_ERRORS.key: "always"}),
        )


def _sign_unknown(fits: list[Fit]) -> bool:
    points = fits[0].points
    if all(fit.definition.one_sided for fit in fits) or points.df < 1 or fits[0].r is None:
        return False
    return not has_clear_sign(points.moments.r, points.df)


def _about_weak_correlation(fits: list[Fit]) -> Iterator[Note]:
    r = fits[0].r or 0.0
    if 0 < abs(r) < 0.5 and fits[0].n >= FEWEST and not all(fit.definition.one_sided for fit in fits):
        yield Note(
            f"The correlation is weak (r = {r:.2f}), so a symmetric line depends more on what it assumes "
            "than on the data.",
            Action("Which line should I use?", analysis="simulate"),
            warning=True,
        )
