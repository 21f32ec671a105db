"""Copies of unsaved work, for the next start after a crash.

Each running program has a folder of its own, and holds a lock in it. The system frees a lock when its holder
dies, so a folder whose lock can be taken has been abandoned.
"""

import secrets
import shutil
from collections.abc import Iterator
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

        for file in sorted(root.glob(f"*/unsaved{SUFFIX}"), key=lambda file: -file.stat().st_mtime):
            try:
                yield cls(file.parent)
            except Timeout:
                continue

    @property
    def origin(self) -> Path | None:
        """The project file that the work belongs to, if it had one."""
        note = self.folder / "origin"
        text = note.read_text(encoding="utf-8") if note.exists() else ""
        return Path(text) if text else None

    def keep(self, project: Project, origin: Path | None, progress: Progress = unwatched) -> None:
        save_project(project, self.file, progress)
        with replacing(self.folder / "origin") as stream:
            stream.write(str(origin or "").encode())

    def clear(self) -> None:
        self.file.unlink(missing_ok=True)

    def release(self) -> None:
        """Leave the work for a later start."""
        self._lock.release()

    def discard(self) -> None:
        self.clear()
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)
