"""Notes on the tests between groups."""

from collections import Counter

from bothways.analyses.result import Action, Note
from bothways.inference.fit import Fit
from bothways.inference.groups.comparison import MAX_FOR_PAIRS, Basis, Comparison, comparable
from bothways.wording import listed


def group_notes(fits: list[Fit], comparisons: list[Comparison]) -> list[Note]:
    notes, titles = [], {fit.method: fit.title for fit in fits}
    show = Action("Show the tests", page="groups")
    if differing := [each for each in comparisons if each.common_slope.p_value < 0.05 and each.shift]:
        text = (
            f"The groups' slopes differ (p < 0.05 by {listed([titles[each.method] for each in differing])}). "
            "The tests of elevation and shift assume a common slope, so do not rely on them."
        )
        notes.append(Note(text, show, warning=True))
    if any(each.basis is Basis.WEIGHTED_LIKELIHOOD for each in comparisons):
        text = "The scatter changes along the line, so the groups are compared with weights that follow it."
        notes.append(Note(text, show))
    groups = dict.fromkeys(str(fit.group) for fit in fits)
    absent: dict[tuple[str, ...], list[str]] = {}
    for each in comparisons:
        tested = set(each.groups)
        if names := tuple(name for name in groups if name not in tested):
            absent.setdefault(names, []).append(titles[each.method])
    for names, methods in absent.items():
        by = "" if len(methods) == len(comparisons) else f" by {listed(methods)}"
        text = f"Too few points, or no scatter, to take part in the tests between groups{by}"
        notes.append(Note(f"{text}: {listed(list(names))}."))
    if len(groups) > 1:
        usable = Counter(fit.method for fit in fits if comparable(fit))
        with_intervals = dict.fromkeys(fit.method for fit in fits if fit.uncertainty)
        if untested := [titles[method] for method in with_intervals if usable[method] < 2]:
            notes.append(Note(f"The groups are too small, or too exact, to compare by {listed(untested)}."))
    if any(len(each.groups) > MAX_FOR_PAIRS for each in comparisons):
        notes.append(Note(f"Groups are compared in pairs only when there are at most {MAX_FOR_PAIRS}."))
    return notes
