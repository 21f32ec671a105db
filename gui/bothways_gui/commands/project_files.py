"""Opening and saving projects, and never losing one."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer

from bothways.errors import BothwaysError
from bothways.progress import Progress
from bothways.project.file import SUFFIX, open_project, save_project
from bothways.project.project import Project
from bothways.project.recovery import Recovery
from bothways.project.store import Store
from bothways_gui.commands.base import Command, Commands, Key
from bothways_gui.dialogs.prompts import Prompts
from bothways_gui.results import Results
from bothways_gui.widgets.basics import finish_typing

PROJECT_KIND = {"Bothways project": (SUFFIX,)}
RECOVERY_MILLISECONDS = 1500

Stamp = tuple[int, int, int] | None
"""Tells one version of a file from another. None if there is no file."""


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class ProjectFiles(Commands):
    def __init__(self, results: Results, prompts: Prompts, recovery_root: Path) -> None:
        super().__init__(results, prompts)
        self._root = recovery_root
        self._stamps: dict[Path, Stamp] = {}
        """Each file as this program last read or wrote it."""
        self.recovery: Recovery | None = None
        self._kept: Project | None = None
        self._keeping = False
        self._clock = QTimer(self.window, singleShot=True, interval=RECOVERY_MILLISECONDS)
        self._clock.timeout.connect(self._keep)
        self.session.changed.connect(self._keep_soon)

    def commands(self) -> dict[str, Command]:
        return {
            "new": Command("&New Project", "Start an empty project.", self.new, keys=(Key.New,), icon="new"),
            "save": Command("&Save", "Save the project.", self.save, keys=(Key.Save,), icon="save"),
            "save_as": Command(
                "Save &As…", "Save the project under another name.", self.save_as, keys=("Ctrl+Shift+S",)
            ),
            "quit": Command("&Quit", "Close Bothways.", self.window.close, keys=("Ctrl+Q",)),
            "undo": Command(
                "&Undo",
                "Undo the last change.",
                self.session.undo,
                lambda: self.session.store.undo_name,
                (Key.Undo,),
                "undo",
                "Undo",
            ),
            "redo": Command(
                "&Redo",
                "Make the change again.",
                self.session.redo,
                lambda: self.session.store.redo_name,
                (Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
                "redo",
                "Redo",
            ),
        }

    def new(self) -> None:
        self.when_safe(lambda: self.session.open(Store(), None))

    def open(self, path: Path) -> None:
        """The open project is given up only once the other has been read."""

        def work(progress: Progress) -> tuple[Stamp, Project]:
            return _stamp(path), open_project(path, progress)

        def take(stamp: Stamp, project: Project) -> None:
            self._stamps = {path: stamp}
            self.preferences.add_recent(path)
            left_at = self.preferences.place(str(stamp)) or project.left_at
            self.session.open(Store(replace(project, left_at=left_at)), path)

        def arrived(found: tuple[Stamp, Project]) -> None:
            self.when_safe(lambda: take(*found) if _stamp(path) == found[0] else self.open(path))

        path = path.resolve()
        self.runner.start("open", work, arrived, label=f"Opening {path.name}")

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        path = self.session.path
        if path is not None and _stamp(path) not in (None, self._stamps.get(path)):
            said = (
                f"{path.name} has changed on disk since it was opened here. Saving over it would lose "
                "those changes."
                if path in self._stamps
                else f"Save the recovered work in place of {path.name}?"
            )
            answer = self.prompts.choose(said, ["Save As…", "Save Over It", "Cancel"], problem=True)
            if answer == "Cancel":
                return
            path = path if answer == "Save Over It" else None
        if path is None:
            self.save_as(then)
        else:
            self._write(path, then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        name = self.dataset.name if self.has_data() else "Project"
        if self.session.path:
            name = self.session.path.stem
        if path := self.prompts.file_to_save("Save Project", name, PROJECT_KIND):
            self._write(path.resolve(), then)

    def when_safe(self, go_on: Callable[[], object]) -> None:
        """Go on once any unsaved work has been saved, or given up by the user."""
        finish_typing()
        if self.session.store.modified or self.session.editing:
            answer = self.prompts.choose("Save the changes to this project?", ["Save", "Discard", "Cancel"])
            if answer == "Save":
                self.save(lambda: self.when_safe(go_on))
            if answer != "Discard":
                return
        elif (path := self.session.path) in self._stamps and self._place:
            # Looking about changes nothing in the project, so its file is not written for that.
            self.preferences.remember_place(str(self._stamps[path]), self._place)
        go_on()

    def offer_recovery(self, then: Callable[[Path | None], None]) -> None:
        """`then` follows once it is settled, with the file to which any recovered work belongs."""
        for found in Recovery.abandoned(self._root):
            origin, written = found.origin, time.localtime(found.file.stat().st_mtime)
            said = (
                "Bothways did not close properly, and has unsaved work on "
                f"{origin.name if origin else 'a new project'} from {time.strftime('%d %B, %H:%M', written)}."
            )
            answer = self.prompts.choose(said, ["Recover", "Discard", "Ask Me Later"])
            if answer == "Recover":
                self._recover(found, origin, then)
                return
            if answer == "Discard":
                found.discard()
            else:
                found.release()
        then(None)

    def close(self) -> None:
        """Call once the runner has stopped."""
        self._clock.stop()
        if self.recovery is not None:
            self.recovery.discard()

    @property
    def _place(self) -> tuple[int, str] | None:
        return None if self.session.current is None else (self.session.current, self.results.page)

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        store, project = self.session.store, replace(self.session.project, left_at=self._place)
        results = self.results.known()

        def work(progress: Progress) -> None:
            save_project(project.recording(results), path, progress)
            # Noted here, so that a save which a newer one overtakes is not taken for someone else's.
            self._stamps[path] = _stamp(path)

        def saved(_: None) -> None:
            store.saved = project
            self.preferences.add_recent(path)
            if store is self.session.store:
                self.session.path = path
                self.session.changed.emit()
                self.session.told.emit(f"Saved {path.name}.")
                then()

        self.runner.start(("save", path), work, saved, label=f"Saving {path.name}", must_finish=True)

    def _recover(self, found: Recovery, origin: Path | None, then: Callable[[Path | None], None]) -> None:
        def take(project: Project) -> None:
            if self.recovery is not None:
                self.recovery.discard()
            self.recovery, self._kept, self._stamps = found, project, {}
            self.session.open(Store(project, unsaved=True), origin)
            then(origin)

        def give_up(error: BothwaysError) -> None:
            found.release()
            self.prompts.refuse(str(error))
            then(None)

        self.runner.start(
            "recover",
            lambda progress: open_project(found.file),
            lambda project: self.when_safe(lambda: take(project)),
            give_up,
        )

    def _keep_soon(self) -> None:
        if not self._clock.isActive():
            self._clock.start()

    def _keep(self) -> None:
        """Bring the recovery copy up to date. There is none while all is saved."""
        project = self.session.project if self.session.store.modified else None
        if self._keeping or project is self._kept:
            return
        origin, place = self.session.path, self._place

        def work(progress: Progress) -> None:
            try:
                self.recovery = self.recovery or Recovery.start(self._root)
                if project is None:
                    self.recovery.clear()
                else:
                    self.recovery.keep(replace(project, left_at=place), origin, progress)
            except OSError as error:
                raise BothwaysError(f"Cannot write to {self._root}. {error.strerror}.") from error

        def ended(error: BothwaysError | None) -> None:
            self._keeping, self._kept = False, project
            self._keep_soon()
            if error is not None:
                self.session.told.emit(f"No recovery copy is being kept, so save often. {error}")

        self._keeping = True
        self.runner.start("recovery", work, ended, ended)
