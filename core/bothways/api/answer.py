"""A result, with the ways of showing and saving it."""

import html
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bothways.analyses.batch import BatchResult
from bothways.analyses.result import Result
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.progress import unwatched
from bothways.project.appearance import DISPLAY_OPTIONS, DPI, STYLE_OPTIONS
from bothways.project.file import save_project
from bothways.project.project import Analysis, Project

if TYPE_CHECKING:
    from bothways.output.pages.page import Page, Presentation


class Picture:
    """A drawn figure, which a notebook shows."""

    def __init__(self, png: bytes) -> None:
        self.png = png

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return "<A Bothways figure. A notebook shows it; plot(path) saves it.>"


class Answer:
    """Its attributes have the names of the command line's JSON.

    With one line, those of its fit are here too.
    """

    def __init__(self, analysis: Analysis, datasets: list[Dataset], result: Result) -> None:
        self.analysis, self.datasets, self.result = analysis, datasets, result

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "result":
            raise AttributeError(name)
        if hasattr(self.result, name):
            return getattr(self.result, name)
        fits = getattr(self.result, "fits", [])
        if len(fits) == 1:
            return getattr(fits[0], name)
        if fits and hasattr(fits[0], name):
            raise AttributeError(
                f"There are {len(fits)} lines. Pick one, as in result[{fits[0].method!r}].{name}, or use "
                "result.fits."
            )
        return self.result.values()[name] if name in self.result.values() else getattr(self.result, name)

    def __getitem__(self, key: Any) -> Any:
        """A fit by its position, method, group, or (method, group); or a data set's result by its name."""
        if isinstance(self.result, BatchResult):
            return Answer(
                self.analysis, [self.result.results[key].observations.dataset], self.result.results[key]
            )
        if isinstance(key, int):
            return self.fits[key]
        found = [fit for fit in self.fits if key in (fit.method, fit.group, (fit.method, fit.group))]
        if len(found) != 1:
            raise KeyError(f"{key!r} names {len(found)} of these fits.")
        return found[0]

    @property
    def notes(self) -> list[str]:
        return [note.text for note in self.result.notes]

    def methods_paragraph(self) -> str:
        paragraph, references = self._presentation().methods_paragraph()
        return "\n\n".join([paragraph, *references])

    def plot(self, path: str | Path | None = None, page: str = "plot", **options: Any) -> Picture | None:
        """Save a figure as PDF, SVG, PNG or TIFF; or, with no path, return it for a notebook to show."""
        from bothways.output.figure_files import render, save_figure

        given = Settings.parse((*DISPLAY_OPTIONS, *STYLE_OPTIONS), options)
        figure = self._page(page, "figure", given).figure
        assert figure is not None
        style = self.analysis.styles.get(page, Settings()) | given.only(STYLE_OPTIONS)
        if path is None:
            return Picture(render(figure(unwatched), Settings().setting(DPI, 130) | style, "png"))
        save_figure(figure(unwatched), style, path)
        return None

    def table(self, path: str | Path, page: str | None = None) -> None:
        """Save the results, or a page's first table, as CSV, xlsx, Markdown or LaTeX."""
        from bothways.output.table_files import save_table

        tables = None if page is None else self._page(page, "tables", Settings()).tables
        found = [self._presentation().full_table()] if tables is None else tables(unwatched)
        if not found:
            raise BothwaysError(f"The page {page} has nothing to show with these settings.")
        save_table(found[0], path)

    def report(self, path: str | Path) -> None:
        from bothways.output.report import save_report

        save_report(self.analysis.name, [(self.analysis, self.result)], path)

    def save(self, path: str | Path) -> None:
        """Save a project that the window opens."""
        project = Project()
        for dataset in self.datasets:
            project = project.adding_dataset(dataset)
        save_project(project.adding_analysis(replace(self.analysis, dataset=min(project.datasets))), path)

    def _presentation(self, display: Settings | None = None) -> "Presentation[Result]":
        from bothways.output.pages.presentations import present

        return present(self.result, self.analysis.display | (display or Settings()))

    def _page(self, key: str, part: str, display: Settings) -> "Page":
        pages = {page.key: page for page in self._presentation(display).pages() if getattr(page, part)}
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
        from bothways.output.table_files import as_html
        from bothways.output.terminal import headline

        presentation = self._presentation()
        notes = "".join(f"<li>{html.escape(note)}</li>" for note in self.notes)
        tables = "".join(as_html(table, 200) for table in presentation.summary())
        # Without this class, a notebook would typeset a column called $x$.
        body = f"<p>{html.escape(headline(presentation))}</p>{tables}<ul>{notes}</ul>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
