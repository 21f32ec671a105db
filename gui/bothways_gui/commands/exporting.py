"""Getting results out: figures, tables, reports and text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from bothways.analyses.batch import EVERY_DATASET
from bothways.analyses.result import Result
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
from bothways_gui.commands.base import Command, Commands
from bothways_gui.commands.reusing_styles import ReusingStyles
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

TableMaker = Callable[[Progress], Table]


class Exporting(Commands):
    def commands(self) -> dict[str, Command]:
        return ReusingStyles(self.results, self.prompts).commands() | {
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
                partial(self.copy_as, True),
                lambda: self.session.analysis,
            ),
            "copy_command": Command(
                "Copy as &Command",
                "Copy a command that repeats this analysis.",
                partial(self.copy_as, False),
                lambda: self.session.analysis,
            ),
        }

    def _styles_as_shown(self) -> dict[str, Settings]:
        """With the zoom of the figure on screen."""
        analysis, zoomed = (
            self.session.analysis,
            self.results.style.updated(STYLE_OPTIONS, self.results.zoom()),
        )
        shown = {self.results.content.page_key: zoomed} if self.results.content.figure else {}
        return {**analysis.styles, **shown} if analysis else {}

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
            old = before.get(key, Settings()).given
            changes = {
                name: after.given.get(name)
                for name in old.keys() | after.given
                if after.given.get(name) != old.get(name)
            }
            self.results.set_styles(
                {key: composer.styles.get(key, Settings()).updated(STYLE_OPTIONS, changes)}, dialog
            )

        def work(path: Path, progress: Progress) -> None:
            from bothways.output.figures.export.files import save_figure

            save_figure(composer.figure(page, style, progress), style, path, in_own_process)

        if saving:
            self._save("Export Figure", self._name_for(page.title), FIGURE_KINDS, work)

    def copy_figure(self) -> None:
        if pages := self._figure_pages():
            page = next((each for each in pages if each.key == self.results.page), pages[0])
            self._copy_figure(page, self._styles_as_shown().get(page.key, Settings()))

    def results_table(self) -> TableMaker:
        presentation = self.results.content.presentation
        assert presentation is not None
        return lambda progress: presentation.full_table()

    def points_table(self) -> TableMaker:
        tables = page.tables if (page := self.points_page()) else None
        assert tables is not None
        return lambda progress: tables(progress)[0]

    def data_set(self) -> None:
        if (dataset := self.session.dataset) is not None:
            self._save_table(lambda progress: table_files.dataset_table(dataset), f"{dataset.name} data")

    def table(self, make: TableMaker, what: str) -> None:
        self._save_table(make, self._name_for(what))

    def _save_table(self, make: TableMaker, name: str) -> None:
        self._save(
            "Export Table",
            name,
            TABLE_KINDS,
            lambda path, progress: table_files.save_table(make(progress), path, progress),
        )

    def copy_table(self, make: TableMaker, header: bool = True) -> None:
        def put(forms: tuple[str, str]) -> None:
            content = QMimeData()
            content.setText(forms[0] if header else forms[0].partition("\n")[2])
            if header:
                content.setHtml(forms[1])
            QApplication.clipboard().setMimeData(content)
            self.session.told.emit("Copied, at full precision.")

        mark = decimal_mark()
        self.runner.start(
            "clipboard",
            lambda progress: table_files.for_clipboard(make(progress), mark),
            put,
            label="Copying",
        )

    def report(self) -> None:
        analysis, presentation = self.session.analysis, self.results.content.presentation
        if analysis is not None and presentation is not None:
            entries, project = [(analysis, presentation.result)], self.session.project
            self._save(
                "Save Report",
                self._name_for("report"),
                {"PDF": (".pdf",)},
                lambda path, progress: save_report(path.stem, entries, path, progress, project),
            )

    def project_report(self) -> None:
        project = self.session.project
        dialog = PickAnalyses(self.window, project)
        if len(project.analyses) > 1 and not answered(dialog):
            return
        chosen = [project.analyses[key] for key in dialog.chosen]

        def work(path: Path, progress: Progress) -> None:
            entries: list[tuple[Analysis, Result | str]] = []
            for index, analysis in enumerate(chosen):
                try:
                    entries.append(
                        (
                            analysis,
                            project.job(analysis).run(part(progress, index, 2 * len(chosen))),
                        )
                    )
                except BothwaysError as error:
                    entries.append((analysis, str(error)))
            save_report(path.stem, entries, path, part(progress, 1, 2), project)

        self._save("Save Report", "Project report", {"PDF": (".pdf",)}, work)

    def copy_methods(self) -> None:
        def put(found: tuple[str, list[str]]) -> None:
            self._copy_text("\n\n".join([found[0], *found[1]]), "the methods paragraph")

        if presentation := self.results.content.presentation:
            self.runner.start(
                "clipboard", lambda progress: presentation.methods_paragraph(), put, label="Copying"
            )

    def copy_as(self, python: bool) -> None:
        session, analysis, dataset = self.session, self.session.analysis, self.session.dataset
        if analysis is not None and dataset is not None:
            saved = (
                session.store.saved is not None and session.store.saved.datasets == session.project.datasets
            )
            if not analysis.settings[EVERY_DATASET] and self.results.state is State.CURRENT:
                columns = self.results.content.in_force.only((X.column, Y.column))
                analysis = replace(analysis, settings=analysis.settings | columns)
            # The line that was last selected may no longer be fitted.
            presentation = self.results.content.presentation
            if presentation is None or analysis.display[SELECTED] not in presentation.method_ids():
                analysis = replace(analysis, display=Settings())
            spell = reproduce.as_python if python else reproduce.as_command
            self._copy_text(
                spell(analysis, dataset, session.path if saved else None),
                "Python" if python else "the command",
            )

    def _copy_text(self, text: str, what: str) -> None:
        QApplication.clipboard().setText(text)
        self.session.told.emit(f"Copied {what}.")

    def _figure_pages(self) -> list[Page]:
        presentation = self.results.content.presentation
        return [page for page in presentation.pages() if page.figure] if presentation else []

    def _copy_figure(self, page: Page, style: Settings) -> None:
        composer = self.results.composer()

        def work(progress: Progress) -> tuple[QImage, dict[str, bytes]]:
            assert composer is not None
            figure = composer.figure(page, style, progress)
            vectors = {kind: drawn(figure, style, form) for form, kind in VECTOR_TYPES.items()}
            return QImage.fromData(drawn(figure, style, "png", COPIED_PIXELS)), vectors

        def put(forms: tuple[QImage, dict[str, bytes]]) -> None:
            content = QMimeData()
            for kind, data in forms[1].items():
                content.setData(kind, data)
            content.setImageData(forms[0])
            QApplication.clipboard().setMimeData(content)
            self.session.told.emit("Copied the figure.")

        self.runner.start("clipboard", work, put, label="Copying")

    def _name_for(self, what: str) -> str:
        presentation = self.results.content.presentation
        return what if presentation is None else f"{presentation.subject} {what.lower()}"

    def _save(
        self,
        title: str,
        name: str,
        kinds: Mapping[str, Sequence[str]],
        write: Callable[[Path, Progress], None],
    ) -> None:
        if path := self.prompts.file_to_save(title, name, kinds):
            self.runner.start(
                ("export", path),
                lambda progress: write(path, progress),
                lambda _: self.session.told.emit(f"Saved {path.name}."),
                label=f"Writing {path.name}",
                must_finish=True,
            )
