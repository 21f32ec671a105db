"""Putting new data in place of a data set's, from its own file or another, and keeping its analyses."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from bothways.data import readers
from bothways.data.dataset import Dataset
from bothways.data.formula import column_named
from bothways.data.pairing.derived import derivation
from bothways.options import Settings
from bothways.project.project import Project
from bothways.project.reloading import from_the_file, read_again, with_new_data
from bothways.project.replacing import (
    counterparts,
    missing_columns,
    needed_columns,
    reading_options,
    with_other_data,
)
from bothways.wording import listed
from bothways_gui.commands.base import Command
from bothways_gui.commands.deriving import DerivingCommands
from bothways_gui.commands.reading import DATA_KIND, ReadingCommands
from bothways_gui.dialogs.match_columns import MatchColumns
from bothways_gui.dialogs.prompts import answered

Replacement = tuple[int, Dataset, Mapping[str, str]]
"""A data set, its new data, and the new names of its columns."""


class ReplacingData(ReadingCommands):
    def commands(self) -> dict[str, Command]:
        return {
            "reload": Command(
                "&Reload from File",
                "Read the data set's file again, and keep its analyses.",
                self.reload,
                self._has_file,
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
                self._has_file,
            ),
        }

    def _has_file(self) -> bool:
        return self.has_data() and self.dataset.source is not None

    def reload(self, preview: bool = False) -> None:
        """Every data set of the current one's file; or, with a preview, just that one."""
        key, source = self.session.dataset_id or 0, self.dataset.source
        assert source is not None
        sources = {key: source} if preview else from_the_file(self.session.project, source.path)
        said = "The changes made here to cells and columns will be replaced by the file's. You can undo this."
        edited = any(each.edited for each in sources.values())
        if edited and not self.prompts.confirm(said, "Reload"):
            return
        if (path := self._located(Path(source.path))) is None:
            return
        sources = {each: replace(found, path=str(path)) for each, found in sources.items()}
        table = Settings().setting(readers.DATASET, source.table or None)
        store = self.session.store

        def take(found: Mapping[int, Dataset | str]) -> None:
            if self.session.store is not store:
                return  # In the project that is open now, these keys name other data.
            self.session.change_project("Reload", key, lambda project: with_new_data(project, found))
            names = listed([each.name for each in found.values() if isinstance(each, Dataset)])
            self.session.told.emit(f"Reloaded {names}.")
            if failures := [each for each in found.values() if isinstance(each, str)]:
                self.prompts.refuse(f"{len(failures):,} of the data sets were not reloaded. {failures[0]}")

        if len(sources) > 1:
            self.runner.start("reload", partial(read_again, sources), take, label=f"Reading {path.name}")
            return
        self.read(
            path.name,
            lambda settings, progress: readers.read(path, settings | table, progress),
            lambda settings: readers.peek(path, settings | table),
            lambda datasets: take({key: datasets[0]}),
            preview,
            source.reading,
        )

    def use_another_file(self) -> None:
        """For paired data, a file for each source in turn. Nothing changes until all have been read."""
        project = self.session.project
        roots = project.roots(self.session.dataset_id or 0)
        origins = (derivation(project.datasets[key]) for root in roots for key in project.family(root))
        edited = any(origin and origin.edited for origin in origins)
        said = "The changes made by hand to the paired data will be lost. You can undo this."
        if not edited or self.prompts.confirm(said, "Go On"):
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
            if (found or keys[1:]) and self.prompts.confirm(said, "Keep It"):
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

        self.read(
            path.name,
            partial(readers.read, path),
            partial(readers.peek, path),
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
                DerivingCommands(self.results, self.prompts).change_pairing()

        if found:
            self.session.change_project("Use another file", found[0][0], change, afterwards, slow=True)

    def _located(self, path: Path) -> Path | None:
        if path.is_file():
            return path
        if not self.prompts.confirm(f"There is no longer a file at {path}.", "Find It…"):
            return None
        return next(iter(self.prompts.files_to_open(f"Find {path.name}", DATA_KIND)), None)
