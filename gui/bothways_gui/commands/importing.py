"""Getting data into the project: from files, the clipboard, examples and the generator."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from weakref import WeakSet

from PySide6.QtWidgets import QApplication

from bothways.data import editing, readers
from bothways.data.dataset import Dataset
from bothways.data.formula import column_named
from bothways.data.pairing.derived import derivation
from bothways.data.refreshing import refreshed
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Settings
from bothways.points.generator import generate
from bothways.points.pairing_guess import looks_like_long_table
from bothways.project.examples import example
from bothways.project.file import is_project, open_project
from bothways.project.project import Project
from bothways.project.reloading import from_the_file, read_again, with_new_data
from bothways.project.replacing import (
    counterparts,
    missing_columns,
    needed_columns,
    reading_options,
    with_other_data,
)
from bothways.project.store import Store
from bothways.project.unasked import new_analysis
from bothways.wording import listed
from bothways_gui.commands.base import Command, Commands, Key
from bothways_gui.commands.deriving import DerivingCommands
from bothways_gui.commands.project_files import PROJECT_KIND, ProjectFiles
from bothways_gui.content import DATA_PAGE
from bothways_gui.dialogs.import_preview import ImportPreview, Reader
from bothways_gui.dialogs.match_columns import MatchColumns
from bothways_gui.dialogs.pick_datasets import PickDatasets
from bothways_gui.dialogs.prompts import answered

DATA_KIND = {"Data": tuple(readers.SUFFIXES)}
MAX_TABLES_LOOKED_AT = 5
Replacement = tuple[int, Dataset, Mapping[str, str]]
"""A data set, its new data, and the new names of its columns."""


class ImportCommands(Commands):
    def __init__(self, files: ProjectFiles) -> None:
        super().__init__(files.results, files.prompts)
        self._files, self._long_tables = files, WeakSet[Dataset]()
        self._deriving = DerivingCommands(files.results, files.prompts)

    def commands(self) -> dict[str, Command]:
        return self._deriving.commands() | {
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
            "reload": Command(
                "&Reload from File",
                "Read the data set's file again, and keep its analyses.",
                self.reload,
                lambda: self.session.dataset is not None and self.session.dataset.source,
                ("Ctrl+Shift+R",),
            ),
            "use_another_file": Command(
                "&Use Another File…",
                "Put new data in place of these, and keep the pairing, analyses and figure styles.",
                self.use_another_file,
                self.has_data,
            ),
            "reading_options": Command(
                "Reading &Options…",
                "Change how the data set's file is read.",
                partial(self.reload, True),
                lambda: self.session.dataset is not None and self.session.dataset.source,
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
            self._files.open(path) if is_project(path) else self.import_file(path)

    def import_file(self, path: Path, preview: bool = False) -> None:
        self._read(
            path.name,
            lambda settings, progress: self._noting_long_tables(readers.read(path, settings, progress)),
            lambda settings: readers.peek(path, settings),
            self._add,
            preview,
        )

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
                    "Paste", self.session.project.with_dataset(key, refreshed(current, datasets[0]))
                )
            else:
                self._add(datasets)

        self._read(
            "pasted data",
            lambda settings, progress: self._noting_long_tables(
                [readers.read_text(pasted, "Pasted", settings)]
            ),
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

    def reload(self, preview: bool = False) -> None:
        """Every data set of the current one's file; or, with a preview, just that one."""
        key, dataset = self.session.dataset_id, self.session.dataset
        if key is None or dataset is None or (source := dataset.source) is None:
            return
        sources = {key: source} if preview else from_the_file(self.session.project, source.path)
        said = "The changes made here to cells and columns will be replaced by the file's. You can undo this."
        edited = any(each.edited for each in sources.values())
        if edited and self.prompts.choose(said, ["Reload", "Cancel"]) == "Cancel":
            return
        if (path := self._located(Path(source.path))) is None:
            return
        sources = {each: replace(found, path=str(path)) for each, found in sources.items()}
        table = Settings().setting(readers.DATASET, source.table or None)

        def take(found: Mapping[int, Dataset | str]) -> None:
            self.session.change_project("Reload", key, lambda project: with_new_data(project, found))
            names = listed([each.name for each in found.values() if isinstance(each, Dataset)])
            self.session.told.emit(f"Reloaded {names}.")
            if failures := [each for each in found.values() if isinstance(each, str)]:
                self.prompts.refuse(f"{len(failures):,} of the data sets were not reloaded. {failures[0]}")

        if len(sources) > 1:
            self.runner.start("reload", partial(read_again, sources), take, label=f"Reading {path.name}")
            return
        self._read(
            path.name,
            lambda settings, progress: readers.read(path, settings | table, progress),
            lambda settings: readers.peek(path, settings | table),
            lambda datasets: take({key: datasets[0]}),
            preview,
            source.reading,
        )

    def use_another_file(self) -> None:
        """For paired data, a file for each source in turn. Nothing changes until all have been read."""
        key = self.session.dataset_id or 0
        roots = self.session.project.roots(key)
        edited = [
            each
            for each in set().union(*map(self.session.project.family, roots))
            if (origin := derivation(self.session.project.datasets[each])) and origin.edited
        ]
        said = "The changes made by hand to the paired data will be lost. You can undo this."
        if not edited or self.prompts.choose(said, ["Go On", "Cancel"]) != "Cancel":
            self._ask_for_files(roots, [])

    def _ask_for_files(self, keys: list[int], found: list[Replacement]) -> None:
        project = self.session.project
        if not keys:
            self._replace(found)
            return
        key, old = keys[0], project.datasets[keys[0]]
        paths = self.prompts.files_to_open(f"Another File for {old.name}", DATA_KIND)
        if not paths:
            said = f"Keep “{old.name}” as it is, and replace just the other data?"
            if (found or keys[1:]) and self.prompts.choose(said, ["Keep It", "Cancel"]) != "Cancel":
                self._ask_for_files(keys[1:], found)
            return
        path = paths[0]

        def take(tables: Sequence[Dataset]) -> None:
            if self.session.project.datasets.get(key) is not old:
                return
            more = []
            for each, new in counterparts(self.session.project, key, tables).items():
                if (matches := self._matches(each, new)) is None:
                    return
                more.append((each, new, matches))
            done = [each for each, _, _ in more]
            self._ask_for_files([each for each in keys if each not in done], found + more)

        self._read(
            path.name,
            lambda settings, progress: readers.read(path, settings, progress),
            lambda settings: readers.peek(path, settings),
            take,
            given=reading_options(old),
        )

    def _matches(self, key: int, new: Dataset) -> dict[str, str] | None:
        """The new names of the columns that the new data lack; None if the user gives up."""
        project = self.session.project
        if not (missing := missing_columns(project, key, new)):
            return {}
        taken = {column_named(new, name) for name in needed_columns(project, key)}
        dialog = MatchColumns(self.window, missing, new, [name for name in new.names if name not in taken])
        return dialog.matches if answered(dialog) else None

    def _replace(self, found: list[Replacement]) -> None:
        def change(project: Project) -> Project:
            for replacement in found:
                project = with_other_data(project, *replacement)
            return project

        def afterwards() -> None:
            self.session.told.emit(f"Now using {listed([new.name for _, new, _ in found])}.")
            origin = None if self.session.dataset is None else derivation(self.session.dataset)
            if origin and origin.problem:
                self._deriving.change_pairing()

        if found:
            self.session.change_project("Use another file", found[0][0], change, afterwards, slow=True)

    def _located(self, path: Path) -> Path | None:
        if path.is_file():
            return path
        if self.prompts.choose(f"There is no longer a file at {path}.", ["Find It…", "Cancel"]) == "Cancel":
            return None
        return next(iter(self.prompts.files_to_open(f"Find {path.name}", DATA_KIND)), None)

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
                self.session.change_dataset(f"Replace {name}", lambda old: refreshed(old, new), key=key)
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
        given: Settings | None = None,
    ) -> None:
        """The preview opens only for a question, or a choice of sheets."""

        def arrived(outcome: Sequence[Dataset] | BothwaysError) -> None:
            if isinstance(outcome, BothwaysError):
                asks = preview or isinstance(outcome, AmbiguousFileError)
                if (
                    not asks
                    and self.prompts.choose(str(outcome), ["Reading Options…", "Close"], problem=True)
                    == "Close"
                ):
                    return
            elif not preview and len(outcome) == 1:
                take(outcome)
                return
            dialog = ImportPreview(self.window, self.runner, title, read, peek, outcome, given)
            if answered(dialog):
                take(dialog.chosen)

        self.runner.start(
            object(),
            lambda progress: read(given or Settings(), progress),
            arrived,
            arrived,
            label=f"Reading {title}",
        )

    def _noting_long_tables(self, datasets: Sequence[Dataset]) -> Sequence[Dataset]:
        """Off the window's thread, as it looks through the rows."""
        self._long_tables.update(filter(looks_like_long_table, datasets[:MAX_TABLES_LOOKED_AT]))
        return datasets

    def _add(self, datasets: Sequence[Dataset], name: str = "") -> None:
        if len(datasets) == 1 and datasets[0] in self._long_tables:
            choices = [*datasets, *self.session.project.datasets.values()]
            if self._deriving.ask_and_add(choices, "long", datasets, "Import as It Is"):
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
