"""Reading data off the window's thread, and asking the user where that is in doubt."""

from collections.abc import Callable, Sequence
from functools import partial

from bothways.data import readers
from bothways.data.dataset import Dataset
from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.options import Settings
from bothways_gui.commands.base import Commands
from bothways_gui.dialogs.import_preview import ImportPreview, Reader
from bothways_gui.dialogs.prompts import answered

DATA_KIND = {"Data": tuple(readers.SUFFIXES)}


class ReadingCommands(Commands):
    def read(
        self,
        title: str,
        read: Reader,
        peek: Callable[[Settings], str],
        take: Callable[[Sequence[Dataset]], None],
        preview: bool = False,
        given: Settings | None = None,
    ) -> None:
        """Unless it is asked for, the preview opens only for a question, or a choice of sheets."""

        def show_preview(outcome: Sequence[Dataset] | BothwaysError) -> None:
            dialog = ImportPreview(self.window, self.runner, title, read, peek, outcome, given)
            if answered(dialog):
                take(dialog.chosen)

        def done(datasets: Sequence[Dataset]) -> None:
            if preview or len(datasets) != 1:
                show_preview(datasets)
            else:
                take(datasets)

        def failed(error: BothwaysError) -> None:
            asks = preview or isinstance(error, AmbiguousFileError)
            answers = ["Reading Options…", "Close"]
            if asks or self.prompts.choose(str(error), answers, problem=True) != "Close":
                show_preview(error)

        work = partial(read, given or Settings())
        self.runner.start(object(), work, done, failed, label=f"Reading {title}")
