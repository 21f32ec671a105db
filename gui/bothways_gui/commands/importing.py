"""Getting data into the project: from files, the clipboard, examples and the generator."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from bothways.data import editing, readers
from bothways.data.dataset import Dataset
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Settings
from bothways.points.generator import generate
from bothways.progress import Progress
from bothways.project.examples import example
from bothways.project.file import is_project, open_project
from bothways.project.project import Project
from bothways.project.store import Store
from bothways_gui.commands.analysing import first_fit
from bothways_gui.commands.base import Commands
from bothways_gui.commands.project_files import PROJECT_KIND, ProjectFiles
from bothways_gui.content import DATA_PAGE
from bothways_gui.dialogs.import_preview import ImportPreview, Reader
from bothways_gui.dialogs.pick_datasets import PickDatasets
from bothways_gui.dialogs.prompts import answered

DATA_KIND = {"Data": tuple(readers.SUFFIXES)}


class ImportCommands(Commands):
    def __init__(self, files: ProjectFiles) -> None:
        super().__init__(files.results, files.prompts)
        self._files = files

    def ask_and_open(self) -> None:
        kinds = {"Data or project": (*DATA_KIND["Data"], *PROJECT_KIND["Bothways project"])} | PROJECT_KIND
        self.open_all(self.prompts.files_to_open("Open", kinds))

    def ask_and_import(self, preview: bool = False) -> None:
        for path in self.prompts.files_to_open("Import Data", DATA_KIND):
            self.import_file(path, preview)

    def open_all(self, paths: Sequence[Path]) -> None:
        for path in paths:
            self._files.open(path) if is_project(path) else self.import_file(path)

    def import_file(self, path: Path, preview: bool = False) -> None:
        def read(settings: Settings, progress: Progress) -> Sequence[Dataset]:
            return readers.read(path, settings, progress)

        self._read(path.name, read, lambda settings: readers.peek(path, settings), self._add, preview)

    def paste(self, text: str | None = None) -> None:
        """As a new data set; or in place of the current one, if that is empty."""
        pasted = QApplication.clipboard().text() if text is None else text
        if not pasted.strip():
            self.prompts.refuse("There is no text to paste. Copy some columns in a spreadsheet first.")
            return
        key, current = self.session.dataset_id, self.session.dataset
        empty = key is not None and current is not None and len(current) == 0

        def take(datasets: Sequence[Dataset]) -> None:
            if (
                empty
                and key is not None
                and self.session.project.datasets.get(key) is current
                and current is not None
            ):
                self.session.edit(
                    "Paste", self.session.project.with_dataset(key, editing.refreshed(current, datasets[0]))
                )
            else:
                self._add(datasets)

        self._read(
            "pasted data",
            lambda settings, progress: [readers.read_text(pasted, "Pasted", settings)],
            lambda settings: pasted[:5000],
            take,
        )

    def type_in(self) -> None:
        self._add([editing.empty_dataset("Typed")], "New data set")
        self.session.page_requested.emit(DATA_PAGE)

    def open_example(self, title: str) -> None:
        def take(other: Project) -> None:
            store = self.session.store
            if store.project.datasets or store.undo_name or store.redo_name or self.session.path:
                self._copy_from(other, list(other.datasets), "Open example")
            else:
                # Untouched, it holds nothing of the user's to ask about on closing.
                self.session.open(Store(other), None)

        self.runner.start("example", lambda progress: example(title), take, label="Opening")

    def load_from_project(self) -> None:
        def pick(other: Project) -> None:
            dialog = PickDatasets(self.window, other)
            if answered(dialog):
                self._copy_from(other, dialog.chosen, "Load from another project")

        for path in self.prompts.files_to_open("Load from Another Project", PROJECT_KIND)[:1]:
            self.runner.start("load", partial(open_project, path), pick, label=f"Opening {path.name}")

    def reload(self) -> None:
        dataset = self.session.dataset
        if dataset is None or (source := dataset.source) is None:
            return
        said = (
            "The changes made here to its cells and columns will be replaced by the file's. You can undo "
            "this."
        )
        if source.edited and self.prompts.choose(said, ["Reload", "Cancel"]) == "Cancel":
            return
        key, given = self.session.dataset_id, source.reading.setting(readers.DATASET, source.table or None)

        def take(datasets: Sequence[Dataset]) -> None:
            if key in self.session.project.datasets:
                self.session.change_dataset(
                    "Reload", lambda old: editing.refreshed(old, datasets[0]), key=key
                )
                self.session.told.emit("Reloaded. Exclusions are kept on the rows that have not changed.")

        self._read(
            Path(source.path).name,
            lambda settings, progress: readers.read(source.path, given | settings, progress),
            lambda settings: readers.peek(source.path, given | settings),
            take,
        )

    def generate(self) -> None:
        from bothways_gui.dialogs.generator import GeneratorDialog

        dataset = self.session.dataset
        last = (
            (dataset.generator, dataset.name)
            if dataset is not None and dataset.generator
            else (Settings(), "Noisy")
        )
        dialog = GeneratorDialog(self.window, self.runner, *last)
        if not answered(dialog):
            return
        name, settings, answer = dialog.name.text().strip() or "Noisy", dialog.settings, "Keep Both"
        if self.session.project.dataset_called(name) is not None:
            said = (
                f"There is already a data set called “{name}”. If you replace it, its analyses will use "
                "the new data."
            )
            answer = self.prompts.choose(said, ["Replace", "Keep Both", "Cancel"])

        def store(new: Dataset) -> None:
            key = self.session.project.dataset_called(name)
            if answer == "Replace" and key is not None:
                self.session.change_dataset(
                    f"Replace {name}", lambda old: editing.refreshed(old, new), key=key
                )
            else:
                self._add([new], f"Generate {name}")

        if answer != "Cancel":
            self.runner.start(
                "generate", lambda progress: generate(settings, name), store, label="Generating"
            )

    def _read(
        self,
        title: str,
        read: Reader,
        peek: Callable[[Settings], str],
        take: Callable[[Sequence[Dataset]], None],
        preview: bool = False,
    ) -> None:
        """The preview opens only where there is doubt, or a choice of sheets."""

        def arrived(outcome: Sequence[Dataset] | BothwaysError) -> None:
            if isinstance(outcome, BothwaysError):
                asks = preview or isinstance(outcome, AmbiguousFileError)
                if (
                    not asks
                    and self.prompts.choose(str(outcome), ["Reading Options…", "Close"], problem=True)
                    == "Close"
                ):
                    return
            elif not preview and len(outcome) == 1 and not outcome[0].remarks:
                take(outcome)
                return
            dialog = ImportPreview(self.window, self.runner, title, read, peek, outcome)
            if answered(dialog):
                take(dialog.chosen)

        self.runner.start(
            object(), lambda progress: read(Settings(), progress), arrived, arrived, label=f"Reading {title}"
        )

    def _add(self, datasets: Sequence[Dataset], name: str = "") -> None:
        project = self.session.project
        first = project.next_id + 1
        for dataset in datasets:
            project = project.adding_dataset(dataset).adding_analysis(first_fit(project.next_id))
        self.session.edit(name or f"Import {datasets[0].name}", project, first)

    def _copy_from(self, other: Project, keys: list[int], name: str) -> None:
        project = self.session.project
        first = project.next_id
        for key in keys:
            project = project.adding_from(other, key)
        if keys:
            self.session.edit(name, project, next(iter(project.analyses_of(first)), first))
