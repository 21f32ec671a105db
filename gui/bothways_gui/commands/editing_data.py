"""Editing the rows and columns of the current data set."""

from functools import partial

from bothways.data import editing
from bothways.data.dataset import Column, Dataset
from bothways.project.deriving import following_column
from bothways.wording import counted
from bothways_gui.commands.base import Command, Commands
from bothways_gui.dialogs.column import ColumnDialog
from bothways_gui.dialogs.prompts import answered
from bothways_gui.session import NO_ROWS


class EditingData(Commands):
    def commands(self) -> dict[str, Command]:
        return {
            "exclude": Command(
                "E&xclude",
                "Leave the selected points out of every analysis.",
                self.exclude,
                self.has_rows,
                ("Ctrl+E",),
                "exclude",
            ),
            "exclude_why": Command(
                "Exclude &with a Reason…",
                "Exclude the selected points, and record why.",
                partial(self.exclude, ask_why=True),
                self.has_rows,
            ),
            "restore": Command(
                "Res&tore",
                "Use the selected points again.",
                partial(self.exclude, False),
                self.has_rows,
                ("Ctrl+Shift+E",),
                "restore",
            ),
            "insert_rows": Command(
                "&Insert Rows", "Insert blank rows above the selected ones.", self.insert_rows, self.has_data
            ),
            "delete_rows": Command(
                "&Delete Rows", "Delete the selected rows.", self.delete_rows, self.has_rows
            ),
            "add_column": Command(
                "&Add Column…",
                "Add a column to type into, or one that follows a formula.",
                self.add_column,
                self.has_data,
                icon="add",
            ),
        }

    def exclude(self, excluded: bool = True, ask_why: bool = False) -> None:
        rows = self.session.selection
        reason = self.prompts.text("Exclude", "Reason, for the record:") if ask_why else ""
        if reason is not None:
            name = f"{'Exclude' if excluded else 'Restore'} {counted(len(rows), 'row')}"
            self.session.change_dataset(
                name, lambda dataset: editing.set_excluded(dataset, rows, excluded, reason)
            )
            self.session.select(NO_ROWS)

    def insert_rows(self) -> None:
        rows = self.session.selection

        def insert(dataset: Dataset) -> Dataset:
            above = int(rows[0]) if len(rows) else len(dataset)
            return editing.insert_rows(dataset, above, max(len(rows), 1))

        self.session.change_dataset("Insert rows", insert)

    def delete_rows(self) -> None:
        rows = self.session.selection
        self.session.select(NO_ROWS)
        self.session.change_dataset("Delete rows", lambda dataset: editing.delete_rows(dataset, rows))

    def add_column(self) -> None:
        dialog = ColumnDialog(self.window, self.dataset, None)
        if answered(dialog):
            definition = dialog.definition
            self.session.change_dataset(
                f"Add {definition[0]}", lambda dataset: editing.add_column(dataset, *definition)
            )

    def edit_column(self, column: Column | None) -> None:
        dataset, key = self.dataset, self.session.dataset_id or 0
        if column is not None and answered(dialog := ColumnDialog(self.window, dataset, column)):
            definition = dialog.definition
            self.session.change_dataset(
                f"Edit {column.name}",
                lambda dataset: editing.redefine_column(dataset, column.name, *definition),
                lambda project: following_column(project, key, dataset, column.name, definition[0].strip()),
            )

    def delete_column(self, column: Column | None) -> None:
        """An analysis that used it says that it is missing, rather than quietly taking another."""
        if column is not None:
            self.session.change_dataset(
                f"Delete {column.name}", lambda dataset: editing.delete_column(dataset, column.name)
            )
