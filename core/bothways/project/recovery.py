"""Copies of unsaved work, for the next start after a crash.

Each running program has a folder of its own, and holds a lock in it. The system frees a lock when its holder
dies, so a folder whose lock can be taken has been abandoned.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bothways.files import replacing
from bothways.progress import Progress, unwatched
from bothways.project.file import SUFFIX, save_project
from bothways.project.project import Project


class Recovery:
    def __init__(self, folder: Path) -> None:
        """Raises `filelock.Timeout` if a running program holds the folder."""
        from filelock import FileLock

        self.folder, self.file = folder, folder / f"unsaved{SUFFIX}"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = FileLock(folder / "lock", thread_local=False)
        self._lock.acquire(timeout=0)

    @classmethod
    def start(cls, root: Path) -> "Recovery":
        return cls(root / secrets.token_hex(8))

    @classmethod
    def abandoned(cls, root: Path) -> Iterator["Recovery"]:
        """The work of programs that did not close, newest first. Each is locked as it is offered."""
        from filelock import Timeout

        written = {}
        for file in root.glob(f"*/unsaved{SUFFIX}"):
            # Its own program may be removing it just now.
            with suppress(FileNotFoundError):
                written[file] = file.stat().st_mtime
        for file in sorted(written, key=lambda file: -written[file]):
            try:
                recovery = cls(file.parent)
            except Timeout:
                continue
            if file.exists():
                yield recovery
            else:
                recovery.discard()

    @property
    def origin(self) -> Path | None:
        """The project file that the work belongs to, if it had one."""
        note = self.folder / "origin"
        text = os.fsdecode(note.read_bytes()) if note.exists() else ""
        return Path(text) if text else None

    def keep(self, project: Project, origin: Path | None, progress: Progress = unwatched) -> None:
        # A kill between the two writes must not leave one project under another's name.
        note = self.folder / "origin"
        if origin != self.origin:
            note.unlink(missing_ok=True)
        save_project(project, self.file, progress)
        if origin is not None and not note.exists():
            with replacing(note) as stream:
                stream.write(os.fsencode(origin))

    def clear(self) -> None:
        self.file.unlink(missing_ok=True)

    def release(self) -> None:
        """Leave the work for a later start."""
        self._lock.release()

    def discard(self) -> None:
        self.clear()
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)
