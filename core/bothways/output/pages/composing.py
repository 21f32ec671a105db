"""A page's figure with others laid over it, or set beside it as panels (a), (b)…"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from string import ascii_lowercase

import numpy as np

from bothways.analyses.result import Result
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.output.figures import maths, palette
from bothways.output.figures.figure import (
    ERROR_KEYS,
    FAINT,
    INK,
    Band,
    Dots,
    Figure,
    Mark,
    Panel,
    Texts,
    colour_of,
    name_of,
    painted,
)
from bothways.output.figures.style import main_lines, styled
from bothways.output.pages.page import Page, Presentation
from bothways.output.pages.presentations import present
from bothways.progress import Progress
from bothways.project.project import Job, Project
from bothways.project.style import BESIDE, OVERLAY


def analysis_names(project: Project) -> dict[int, str]:
    """With the data set's name, where an analysis shares its own."""
    names = [each.name for each in project.analyses.values()]
    return {
        key: each.name
        if names.count(each.name) == 1
        else f"{project.datasets[each.dataset].name}: {each.name}"
        for key, each in project.analyses.items()
    }


@dataclass(frozen=True, eq=False)
class Composer:
    presentation: Presentation[Result]
    styles: Mapping[str, Settings]
    project: Project = field(default_factory=Project)
    results: dict[Job, Result] = field(default_factory=dict)
    """Of the project's other analyses. Those that it has to run are added."""

    def figure(self, page: Page, style: Settings, progress: Progress) -> Figure:
        """It has yet to be `styled`."""
        assert page.figure is not None
        figure = page.figure(progress)
        over, beside = (
            [found for reference in style[option] if (found := self._other(reference, progress))]
            for option in (OVERLAY, BESIDE)
        )
        for index, (name, other) in enumerate(over):
            first = _overlaid(figure.panels[0], other.panels[0], name, palette.COLOURS[1 + index % 8])
            rest = [replace(each, x=first.x) if figure.share_x else each for each in figure.panels[1:]]
            figure = replace(figure, panels=[first, *rest])
        return _side_by_side(figure, [other for _, other in beside]) if beside else figure

    def _other(self, reference: str, progress: Progress) -> tuple[str, Figure] | None:
        """A page of this analysis, another analysis by its name or id, or `analysis/page`.

        An id that is no longer in the project is that of an analysis that the user deleted.
        """
        presentation, styles, key, name = self.presentation, self.styles, reference, ""
        if all(page.key != reference for page in presentation.pages()):
            names = analysis_names(self.project)
            ids = {text: each for each, own in names.items() for text in (own, str(each))}
            wanted, _, key = (reference, "", "plot") if reference in ids else reference.rpartition("/")
            if wanted not in ids and (wanted or key).isdecimal():
                return None
            if wanted not in ids:
                known = [*names.values(), *(page.key for page in presentation.pages() if page.figure)]
                raise BothwaysError(
                    f"There is no analysis or page “{reference}”. There are: {', '.join(known)}."
                )
            analysis, name = self.project.analyses[ids[wanted]], names[ids[wanted]]
            if (job := self.project.job(analysis)) not in self.results:
                self.results[job] = job.run(progress)
            presentation, styles = present(self.results[job], analysis.display), analysis.styles
        page = next((page for page in presentation.pages() if page.key == key), None)
        if page is None or page.figure is None:
            raise BothwaysError(f"“{reference}” has no figure.")
        return name or page.title, styled(page.figure(progress), styles.get(key, Settings()))


def _overlaid(panel: Panel, other: Panel, name: str, colour: str) -> Panel:
    """The other's selected line and band, and its points unless they are the same, in one colour."""
    if any(
        (a.log, a.time, a.names) != (b.log, b.time, b.names)
        for a, b in ((panel.x, other.x), (panel.y, other.y))
    ):
        raise BothwaysError(f"“{name}” has other kinds of axes, so it cannot be laid over this figure.")
    places = [np.concatenate([[], *(each for m in p.dots for each in (m.x, m.y))]) for p in (panel, other)]
    same_points, lines = np.array_equal(places[0], places[1]), main_lines(other)
    formula = next((line for line in other.equation if isinstance(line, maths.Maths)), "")
    marks: list[Mark] = []
    for mark in other.unlinked().marks:
        of_points = isinstance(mark, Dots | Texts) or mark.key in ERROR_KEYS
        wanted = not same_points if of_points else name_of(mark) in lines
        if not wanted:
            continue
        if len(lines) == 1 and (colour_of(mark) in (INK, FAINT, palette.POINTS) or not of_points):
            mark = painted(mark, colour=colour)
        label = maths.joined(name, ": ", mark.label) if mark.label else ""
        if isinstance(mark, Band) or mark.key in ERROR_KEYS:
            label = mark.label
        elif not of_points:
            said = formula or mark.label
            label = maths.joined(name, ": ", said) if said else name
            mark = painted(mark, width=1.1)
        marks.append(
            replace(mark, label=label, key=mark.key if mark.key in ERROR_KEYS else f"{name}/{mark.key}")
        )
    x, y = (
        replace(axis, limits=(min(own[0], added[0]), max(own[1], added[1])))
        for axis, own, added in zip((panel.x, panel.y), panel.spans, other.spans, strict=True)
    )
    return replace(panel, x=x, y=y, marks=[*marks, *panel.marks])


def _side_by_side(figure: Figure, others: list[Figure]) -> Figure:
    if len(others) >= len(ascii_lowercase):
        raise BothwaysError(f"A figure has at most {len(ascii_lowercase)} lettered panels.")
    panels = [figure.panels[0]]
    panels += [replace(other.panels[0].unlinked(), title=other.title, key="") for other in others]
    scales = [each.scale for each in (figure, *others)]
    first = next((index for index, scale in enumerate(scales) if scale), 0)
    return replace(
        figure,
        panels=[
            replace(each, letter=letter, height=1.0)
            for each, letter in zip(panels, ascii_lowercase, strict=False)
        ],
        columns=2 if len(panels) in (2, 4) else 3,
        share_x=False,
    ).with_scale(scales[first], f"panel ({ascii_lowercase[first]})", scales)
