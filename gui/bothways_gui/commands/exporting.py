"""Getting results out: figures, tables, reports and text."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from bothways.analyses.batch import EVERY_DATASET
from bothways.analyses.result import Result
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.output import reproduce
from bothways.output.pages.page import Page
from bothways.output.report.document import save_report
from bothways.output.tables import files as table_files
from bothways.output.tables.table import Table
from bothways.points.declared_errors import X, Y
from bothways.progress import Progress, part
from bothways.project.appearance import SELECTED, STYLE_OPTIONS
from bothways.project.project import Analysis
from bothways_gui.commands.base import PDF_KIND, Command, Commands
from bothways_gui.dialogs.export_figure import ExportFigure, drawn
from bothways_gui.dialogs.pick_datasets import PickAnalyses
from bothways_gui.dialogs.prompts import answered
from bothways_gui.results import State
from bothways_gui.runner import in_own_process
from bothways_gui.wording import decimal_mark

FIGURE_KINDS = {"PDF": (".pdf",), "SVG": (".svg",), "PNG": (".png",), "TIFF": (".tif", ".tiff")}
VECTOR_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}
COPIED_PIXELS = 2000
TABLE_KINDS = {name: (suffix,) for suffix, (name, _) in table_files.TABLE_FORMATS.items()}

T = TypeVar("T")
TableMaker = Callable[[Progress], Table]


class Exporting(Commands):
    def commands(self) -> dict[str, Command]:
        return {
            "export_figure": Command(
                "Export &Figure…",
                "Export a figure as PDF, SVG, PNG or TIFF.",
                self.figure,
                self.has_result,
                ("Ctrl+Shift+F",),
                "fit",
            ),
            "report": Command(
                "&Report…",
                "Save a typeset PDF of this analysis.",
                self.report,
                self.has_result,
                ("Ctrl+P",),
                "report",
            ),
            "project_report": Command(
                "Report of the &Whole Project…",
                "Save a typeset PDF of every analysis.",
                self.project_report,
                lambda: self.session.project.analyses,
            ),
            "export_results": Command(
                "Results &Table…",
                "Export the results at full precision.",
                lambda: self.table(self.results_table(), "results"),
                self.has_result,
                icon="table",
            ),
            "export_points": Command(
                "Table of &Points…",
                "Export each point's projection and residual.",
                lambda: self.table(self.points_table(), "points"),
                self.has_points,
            ),
            "export_data": Command("&Data Set…", "Export the data set.", self.data_set, self.has_data),
            "copy_figure": Command(
                "Copy F&igure",
                "Copy the figure as a vector picture and a bitmap.",
                self.copy_figure,
                self.has_result,
            ),
            "copy_results": Command(
                "Copy R&esults",
                "Copy the results as a table.",
                lambda: self.copy_table(self.results_table()),
                self.has_result,
            ),
            "copy_points": Command(
                "Copy Table of P&oints",
                "Copy each point's projection and residual.",
                lambda: self.copy_table(self.points_table()),
                self.has_points,
            ),
            "copy_methods": Command(
                "Copy &Methods Paragraph",
                "Copy a paragraph for a paper, with its references.",
                self.copy_methods,
                self.has_result,
            ),
            "copy_python": Command(
                "Copy as P&ython",
                "Copy Python that repeats this analysis.",
                partial(self.copy_as, reproduce.as_python, "Python"),
                self.has_analysis,
            ),
            "copy_command": Command(
                "Copy as &Command",
                "Copy a command that repeats this analysis.",
                partial(self.copy_as, reproduce.as_command, "the command"),
                self.has_analysis,
            ),
        }

    def _styles_as_shown(self) -> dict[str, Settings]:
        """With the zoom of the figure on screen."""
        styles, content = dict(self.analysis.styles), self.results.content
        if content.figure:
            styles[content.page_key] = self.results.style.updated(STYLE_OPTIONS, self.results.zoom())
        return styles

    def figure(self) -> None:
        composer, pages, before = self.results.composer(), self._figure_pages(), self._styles_as_shown()
        if composer is None or not pages:
            return
        dialog = ExportFigure(
            self.window, self.runner, composer, pages, self.results.page, dict(before), self._copy_figure
        )
        saving, page, style = answered(dialog), dialog.page, dialog.page_style
        # What was chosen in the dialog is kept, but not the zoom.
        for key, after in dialog.styles.items():
            old, new = before.get(key, Settings()).given, after.given
            changes = {name: new.get(name) for name in {*old, *new} if new.get(name) != old.get(name)}
            kept = composer.styles.get(key, Settings()).updated(STYLE_OPTIONS, changes)
            self.results.set_styles({key: kept}, dialog)

        def work(path: Path, progress: Progress) -> None:
            from bothways.output.figures.export.files import save_figure

            save_figure(composer.figure(page, style, progress), style, path, in_own_process)

        if saving:
            self.export("Export Figure", self._name_for(page.title), FIGURE_KINDS, work)

    def copy_figure(self) -> None:
        if pages := self._figure_pages():
            page = next((each for each in pages if each.key == self.results.page), pages[0])
            self._copy_figure(page, self._styles_as_shown().get(page.key, Settings()))

    def results_table(self) -> TableMaker:
        presentation = self.presentation
        return lambda progress: presentation.full_table()

    def points_table(self) -> TableMaker:
        tables = page.tables if (page := self.points_page()) else None
        assert tables is not None
        return lambda progress: tables(progress)[0]

    def data_set(self) -> None:
        dataset = self.dataset
        self._save_table(lambda progress: table_files.dataset_table(dataset), f"{dataset.name} data")

    def table(self, make: TableMaker, what: str) -> None:
        self._save_table(make, self._name_for(what))

    def _save_table(self, make: TableMaker, name: str) -> None:
        def work(path: Path, progress: Progress) -> None:
            table_files.save_table(make(progress), path, progress)

        self.export("Export Table", name, TABLE_KINDS, work)

    def copy_table(self, make: TableMaker, header: bool = True) -> None:
        def put(forms: tuple[str, str]) -> None:
            (text, html), content = forms, QMimeData()
            content.setText(text if header else text.partition("\n")[2])
            if header:
                content.setHtml(html)
            QApplication.clipboard().setMimeData(content)
            self.session.told.emit("Copied, at full precision.")

        mark = decimal_mark()
        self._copy(lambda progress: table_files.for_clipboard(make(progress), mark), put)

    def report(self) -> None:
        entries, project = [(self.analysis, self.presentation.result)], self.session.project

        def work(path: Path, progress: Progress) -> None:
            save_report(path.stem, entries, path, progress, project)

        self.export("Save Report", self._name_for("report"), PDF_KIND, work)

    def project_report(self) -> None:
        project = self.session.project
        chosen = list(project.analyses.values())
        if len(chosen) > 1:
            if not answered(dialog := PickAnalyses(self.window, project)):
                return
            chosen = [project.analyses[key] for key in dialog.chosen]

        def work(path: Path, progress: Progress) -> None:
            entries: list[tuple[Analysis, Result | str]] = []
            for index, analysis in enumerate(chosen):
                share = part(progress, index, 2 * len(chosen))
                try:
                    entries.append((analysis, project.job(analysis).run(share)))
                except BothwaysError as error:
                    entries.append((analysis, str(error)))
            save_report(path.stem, entries, path, part(progress, 1, 2), project)

        self.export("Save Report", "Project report", PDF_KIND, work)

    def copy_methods(self) -> None:
        presentation = self.presentation

        def work(progress: Progress) -> str:
            paragraph, references = presentation.methods_paragraph()
            return "\n\n".join([paragraph, *references])

        self._copy(work, lambda text: self._copy_text(text, "the methods paragraph"))

    def copy_as(self, spell: Callable[[Analysis, Dataset, Path | None], str], what: str) -> None:
        session, analysis, content = self.session, self.analysis, self.results.content
        saved = session.store.saved is not None and session.store.saved.datasets == session.project.datasets
        if not analysis.settings[EVERY_DATASET] and self.results.state is State.CURRENT:
            columns = content.in_force.only((X.column, Y.column))
            analysis = replace(analysis, settings=analysis.settings | columns)
        # The line that was last selected may no longer be fitted.
        fitted = content.presentation.method_ids() if content.presentation else []
        if analysis.display[SELECTED] not in fitted:
            analysis = replace(analysis, display=Settings())
        self._copy_text(spell(analysis, self.dataset, session.path if saved else None), what)

    def _copy(self, work: Callable[[Progress], T], put: Callable[[T], None]) -> None:
        self.runner.start("clipboard", work, put, label="Copying")

    def _copy_text(self, text: str, what: str) -> None:
        QApplication.clipboard().setText(text)
        self.session.told.emit(f"Copied {what}.")

    def _figure_pages(self) -> list[Page]:
        return [page for page in self.presentation.pages() if page.figure]

    def _copy_figure(self, page: Page, style: Settings) -> None:
        composer = self.results.composer()

        def work(progress: Progress) -> tuple[QImage, dict[str, bytes]]:
            assert composer is not None
            figure = composer.figure(page, style, progress)
            vectors = {kind: drawn(figure, style, form) for form, kind in VECTOR_TYPES.items()}
            return QImage.fromData(drawn(figure, style, "png", COPIED_PIXELS)), vectors

        def put(forms: tuple[QImage, dict[str, bytes]]) -> None:
            (image, vectors), content = forms, QMimeData()
            for kind, data in vectors.items():
                content.setData(kind, data)
            content.setImageData(image)
            QApplication.clipboard().setMimeData(content)
            self.session.told.emit("Copied the figure.")

        self._copy(work, put)

    def _name_for(self, what: str) -> str:
        presentation = self.results.content.presentation
        return what if presentation is None else f"{presentation.subject} {what.lower()}"
