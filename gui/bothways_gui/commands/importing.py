"""Getting data into the project: from files, the clipboard, examples and the generator."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from weakref import WeakSet

from bothways.data import editing, readers
from bothways.data.dataset import Dataset
from bothways.data.refreshing import refreshed
from bothways.options import Settings
from bothways.points.generator import generate
from bothways.points.pairing_guess import looks_like_long_table
from bothways.progress import Progress
from bothways.project.examples import example
from bothways.project.file import is_project, open_project
from bothways.project.project import Project
from bothways.project.store import Store
from bothways.project.unasked import new_analysis
from bothways_gui.commands.base import Command, Key
from bothways_gui.commands.deriving import DerivingCommands
from bothways_gui.commands.project_files import PROJECT_KIND, ProjectFiles
from bothways_gui.commands.reading import DATA_KIND, ReadingCommands
from bothways_gui.content import DATA_PAGE
from bothways_gui.dialogs.pick_datasets import PickDatasets
from bothways_gui.dialogs.prompts import answered

MAX_TABLES_LOOKED_AT = 5


class ImportCommands(ReadingCommands):
    def __init__(self, files: ProjectFiles) -> None:
        super().__init__(files.results, files.prompts)
        self._files, self._long_tables = files, WeakSet[Dataset]()

    def commands(self) -> dict[str, Command]:
        return {
            "open": Command(
                "&Open…", "Open a project, or a data file.", self.ask_and_open, keys=(Key.Open,), icon="open"
            ),
            "import": Command(
                "&Import Data…",
                "Add a data file to the project.",
                self.ask_and_import,
                keys=("Ctrl+I",),
                icon="import",
                short="Import",
            ),
            "import_preview": Command(
                "Import with &Preview…",
                "See how a file is read, and change that.",
                partial(self.ask_and_import, True),
            ),
            "type": Command(
                "&New Empty Data Set", "Start a table to type or paste into.", self.type_in, icon="table"
            ),
            "generate": Command(
                "&Generate Noisy Data…",
                "Make noisy data about a known line.",
                self.generate,
                keys=("Ctrl+G",),
                icon="generate",
                short="Generate",
            ),
            "load": Command(
                "&Load from Another Project…", "Copy data sets from a saved project.", self.load_from_project
            ),
        }

    def ask_and_open(self) -> None:
        kinds = {"Data or project": (*DATA_KIND["Data"], *PROJECT_KIND["Bothways project"])} | PROJECT_KIND
        self.open_all(self.prompts.files_to_open("Open", kinds))

    def ask_and_import(self, preview: bool = False) -> None:
        for path in self.prompts.files_to_open("Import Data", DATA_KIND):
            self.import_file(path, preview)

    def open_all(self, paths: Sequence[Path]) -> None:
        for path in paths:
            if is_project(path):
                self._files.open(path)
            else:
                self.import_file(path)

    def import_file(self, path: Path, preview: bool = False) -> None:
        self.read(
            path.name,
            lambda settings, progress: self._noting_long_tables(readers.read(path, settings, progress)),
            partial(readers.peek, path),
            self._add,
            preview,
        )

    def paste(self, pasted: str) -> None:
        """As a new data set; or in place of the current one, if that is empty."""
        if not pasted.strip():
            self.prompts.refuse("There is no text to paste. Copy some columns in a spreadsheet first.")
            return
        key, current = self.session.dataset_id or 0, self.session.dataset

        def read(settings: Settings, progress: Progress) -> Sequence[Dataset]:
            return self._noting_long_tables([readers.read_text(pasted, "Pasted", settings)])

        def take(datasets: Sequence[Dataset]) -> None:
            project = self.session.project
            if current is not None and len(current) == 0 and project.datasets.get(key) is current:
                self.session.edit("Paste", project.with_dataset(key, refreshed(current, datasets[0])))
            else:
                self._add(datasets)

        self.read("pasted data", read, lambda settings: pasted[:5000], take)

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

    def generate(self) -> None:
        from bothways_gui.dialogs.generator import GeneratorDialog

        settings, name = Settings(), "Noisy"
        if self.has_data() and self.dataset.generator:
            settings, name = self.dataset.generator, self.dataset.name
        dialog = GeneratorDialog(self.window, self.runner, settings, name)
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
                self.session.change_dataset(f"Replace {name}", lambda old: refreshed(old, new), key=key)
            else:
                self._add([new], f"Generate {name}")

        if answer != "Cancel":
            self.runner.start(
                "generate", lambda progress: generate(settings, name), store, label="Generating"
            )

    def _noting_long_tables(self, datasets: Sequence[Dataset]) -> Sequence[Dataset]:
        """Off the window's thread, as it looks through the rows."""
        self._long_tables.update(filter(looks_like_long_table, datasets[:MAX_TABLES_LOOKED_AT]))
        return datasets

    def _add(self, datasets: Sequence[Dataset], name: str = "") -> None:
        if len(datasets) == 1 and datasets[0] in self._long_tables:
            choices = [*datasets, *self.session.project.datasets.values()]
            deriving = DerivingCommands(self.results, self.prompts)
            if deriving.ask_and_add(choices, "long", datasets, "Import as It Is"):
                return
        project = self.session.project
        first = project.next_id + 1
        for dataset in datasets:
            project = project.adding_dataset(dataset).adding_analysis(new_analysis(project.next_id))
        self.session.edit(name or f"Import {datasets[0].name}", project, first)

    def _copy_from(self, other: Project, keys: list[int], name: str) -> None:
        before = self.session.project
        project = before.adding_from(other, *keys)
        added = (key for key in (*project.analyses, *project.datasets) if key >= before.next_id)
        self.session.edit(name, project, next(added, None))
