"""A result, with the ways of showing and saving it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bothways.analyses.batch import BatchResult
from bothways.analyses.result import Result
from bothways.api.pickling import register_picklers
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError, did_you_mean
from bothways.inference.fit import Fit
from bothways.options import Settings
from bothways.output.formats import ending
from bothways.progress import unwatched
from bothways.project.appearance import DISPLAY_OPTIONS, DPI, SELECTED, STYLE_OPTIONS
from bothways.project.file import SUFFIX, save_project
from bothways.project.project import Analysis, Project
from bothways.project.style import BESIDE, OVERLAY
from bothways.project.style_file import STYLE, read_style, with_look_of

if TYPE_CHECKING:
    from bothways.output.pages.page import Page, Presentation

register_picklers()


class Picture:
    """A drawn figure, which a notebook shows."""

    def __init__(self, png: bytes) -> None:
        self.png = png

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return "<A Bothways figure. A notebook shows it; plot(path) saves it.>"


class Answer:
    """What an analysis found. `print` shows it; `plot`, `table`, `report` and `save` write it to files.

    Its attributes have the names of the command line's JSON: `fits`, `rows`, `left_out`, `notes` and those
    particular to the analysis. `result["deming"]` picks one of `fits`. With just one line, its attributes are
    the result's too: `slope`, `slope_se`, `slope_ci`, `intercept`, `intercept_se`, `intercept_ci`, `n`, `r`,
    `r_squared`, `residual_sd`, `method`, `interval` and `level`. `dir(result)` lists them all.
    """

    fits: list[Fit]
    rows: dict[str, int]
    left_out: list[dict[str, Any]]
    slope: float
    slope_se: float | None
    slope_ci: tuple[float, float] | None
    intercept: float | None
    intercept_se: float | None
    intercept_ci: tuple[float, float] | None
    n: int
    r: float | None
    r_squared: float | None
    residual_sd: float | None
    method: str
    interval: str | None
    level: float

    def __init__(
        self, analysis: Analysis, datasets: Sequence[Dataset], result: Result, others: Project | None = None
    ) -> None:
        """`others` holds any analyses that its figures draw on."""
        self.analysis, self._datasets, self.result = analysis, datasets, result
        self._others = others or Project()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "result":
            raise AttributeError(name)
        if hasattr(self.result, name):
            return getattr(self.result, name)
        fits = getattr(self.result, "fits", [])
        if fits and hasattr(fits[0], name):
            if len(fits) == 1:
                return getattr(fits[0], name)
            key = fits[0].method if fits[0].group is None else (fits[0].method, fits[0].group)
            raise AttributeError(
                f"There are {len(fits):,} lines. Pick one, as in result[{key!r}].{name}, or use result.fits."
            )
        if name == "datasets" and isinstance(self.result, BatchResult):
            return [self[key] for key in self.result.results]
        for named in (self.result.values, self.result.as_json):
            if name in (found := named()):
                return found[name]
        if len(fits) == 1 and name in (found := self.result.as_json()["fits"][0]):
            return found[name]
        raise AttributeError(f"This result has no {name}.{did_you_mean(name, dir(self))}")

    def __dir__(self) -> list[str]:
        found = self.result.as_json()
        of_the_line = found["fits"][0] if len(found.get("fits", [])) == 1 else {}
        return [*super().__dir__(), *found, *of_the_line]

    def __getitem__(self, key: int | str | tuple[str, str]) -> Any:
        """A fit by its position, method, group, or (method, group); or a data set's result by its name."""
        if isinstance(self.result, BatchResult):
            member = self.result.results[list(self.result.results)[key] if isinstance(key, int) else str(key)]
            return Answer(self.analysis, [member.observations.dataset], member)
        if isinstance(key, int):
            return self.fits[key]
        found = [fit for fit in self.fits if key in (fit.method, fit.group, (fit.method, fit.group))]
        if len(found) != 1:
            raise KeyError(f"{key!r} names {len(found)} of these fits.")
        return found[0]

    @property
    def notes(self) -> list[str]:
        return [note.text for note in self.result.notes]

    def styled(self, page: str = "plot", **options: Any) -> "Answer":
        """With these figure options, for its figures, its report and its saved project.

        `style` is a style file. `overlay` and `beside` take another result, a list of them, or a mapping
        from names to results; `beside` also takes another page of this one, such as "differences".
        """
        others, saved = self._others, options.pop(STYLE.key, None)
        for key in (OVERLAY.key, BESIDE.key):
            if key in options:
                others, options[key] = self._linked(others, options[key])
        given = Settings.parse((*DISPLAY_OPTIONS, *STYLE_OPTIONS), options)
        if SELECTED in given and given[SELECTED] not in (used := self._presentation().method_ids()):
            raise BothwaysError(f"selected must be a method that was fitted: {', '.join(used)}.")
        style = self.analysis.styles.get(page, Settings())
        if saved is not None:
            style = with_look_of(style, read_style(saved))
        style |= given.only(STYLE_OPTIONS)
        analysis = replace(
            self.analysis,
            display=self.analysis.display | given.only(DISPLAY_OPTIONS),
            styles={**self.analysis.styles, page: style} if style.given else self.analysis.styles,
        )
        return Answer(analysis, self._datasets, self.result, others)

    def _linked(self, project: Project, wanted: Any) -> tuple[Project, list[str] | None]:
        """The project with these results in it, and how a style refers to each."""
        if wanted is None:
            return project, None
        if isinstance(wanted, Mapping):
            named = list(wanted.items())
        else:
            named = [("", each) for each in (wanted if isinstance(wanted, list | tuple) else [wanted])]
        references = []
        for name, other in named:
            if isinstance(other, Answer):
                project = other._added_to(project, str(name or other._name_beside(self)))
                references.append(str(max(project.analyses)))
            else:
                references.append(other)
        return project, references or None

    def _name_beside(self, other: "Answer") -> str:
        """That of its data set; or of its selected line, if the other's data have the same name."""
        subject, fits = self._presentation().subject, getattr(self.result, "fits", [])
        lines = [fit for fit in fits if not fit.error]
        if not lines or subject != other._presentation().subject:
            return subject
        return str(
            next((fit for fit in lines if fit.method == self.analysis.display[SELECTED]), lines[0]).title
        )

    def _added_to(self, project: Project, name: str) -> Project:
        first = project.next_id
        for dataset in self._datasets:
            project = project.adding_dataset(dataset)
        return project.adding_analysis(replace(self.analysis, name=name, dataset=first))

    def methods_paragraph(self) -> str:
        paragraph, references = self._presentation().methods_paragraph()
        return "\n\n".join([paragraph, *references])

    def plot(self, path: str | Path | None = None, page: str = "plot", **options: Any) -> Picture | None:
        """Save a figure as PDF, SVG, PNG or TIFF; or, with no path, return it for a notebook to show."""
        from bothways.output.figures.export.files import render, save_figure
        from bothways.output.pages.composing import Composer

        styled = self.styled(page, **options)
        style = styled.analysis.styles.get(page, Settings())
        composer = Composer(styled._presentation(), styled.analysis.styles, styled._others)
        figure = composer.figure(styled._page(page, "figure"), style, unwatched)
        if path is None:
            return Picture(render(figure, Settings().setting(DPI, 130) | style, "png"))
        save_figure(figure, style, path)
        return None

    def table(self, path: str | Path, page: str | None = None) -> None:
        """Save the results, or a page's tables, as CSV, xlsx, Markdown or LaTeX."""
        from bothways.output.tables.files import save_table

        tables = None if page is None else self._page(page, "tables").tables
        found = [self._presentation().full_table()] if tables is None else tables(unwatched)
        if not found:
            raise BothwaysError(f"The page {page} has nothing to show with these settings.")
        save_table(found, path)

    def report(self, path: str | Path) -> None:
        from bothways.output.report.document import save_report

        save_report(self.analysis.name, [(self.analysis, self.result)], path, project=self._others)

    def save(self, path: str | Path) -> None:
        """Save a project that the window opens."""
        ending(path, "project", [SUFFIX])
        project = self._added_to(self._others, self.analysis.name)
        analysis = project.analyses[max(project.analyses)]
        save_project(project.recording({project.job(analysis): self.result}), path)

    def _presentation(self) -> "Presentation[Result]":
        from bothways.output.pages.presentations import present

        return present(self.result, self.analysis.display)

    def _page(self, key: str, part: str) -> "Page":
        presentation = self._presentation()
        pages = {
            page.key: page
            for page in (*presentation.pages(), presentation.summary_page())
            if getattr(page, part)
        }
        if key not in pages:
            raise BothwaysError(
                f"There is no page “{key}” with {'a figure' if part == 'figure' else part}. There are: "
                f"{', '.join(pages)}."
            )
        return pages[key]

    def __repr__(self) -> str:
        from bothways.output.terminal import as_text

        return as_text(self._presentation())

    def _repr_html_(self) -> str:
        from bothways.output.terminal import for_notebook

        return for_notebook(self._presentation())
