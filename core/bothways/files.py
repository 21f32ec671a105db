"""Writing a file so that it is either whole or as it was."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from bothways.errors import BothwaysError

_IN_USE = "It seems to be open in another program. Close it there, or choose another name"


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A stream that takes the place of `path` once all of it is on disk."""
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.bothways-part")
    try:
        _check(target)
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with _lock_explained(target):
            draft.replace(target)
    except OSError as error:
        raise _refusal(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()
    # The new name outlasts a power cut once its folder is on disk. Windows cannot be asked.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def check_writable(path: str | Path) -> None:
    """Refuse before long work what `replacing` would refuse after it."""
    try:
        _check(Path(path).resolve())
    except OSError as error:
        raise _refusal(path, error) from error


def _check(target: Path) -> None:
    if not target.parent.is_dir():
        raise OSError("Its folder does not exist")
    if not os.access(target.parent, os.W_OK):
        raise OSError("Its folder is read-only")
    if target.exists() and not target.is_file():
        raise OSError("It is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError("It is read-only")
    if target.exists() and sys.platform == "win32":
        with _lock_explained(target):
            os.close(os.open(target, os.O_RDWR))


@contextmanager
def _lock_explained(target: Path) -> Iterator[None]:
    """Windows says only “Access is denied” of a file that Excel or a PDF viewer holds."""
    try:
        yield
    except PermissionError as error:
        if sys.platform == "win32" and target.exists():
            raise OSError(_IN_USE) from error
        raise


def _refusal(path: str | Path, error: OSError) -> BothwaysError:
    return BothwaysError(f"Cannot write {path}. {error.strerror or error}.")


def same_file(first: str | Path, second: str | Path) -> bool:
    """Under any spelling or link. For files that are not yet written, letter case is taken not to count."""
    found = [os.path.exists(path) for path in (first, second)]  # noqa: PTH110 (Path.exists can raise)
    if any(found):
        return all(found) and Path(first).samefile(second)
    return os.path.realpath(first).casefold() == os.path.realpath(second).casefold()


def portable_paths(path: Path, folder: Path) -> list[str]:
    """Ways to find a file from a project's folder. None names the home folder, as projects are shared."""
    home = Path.home().resolve()
    ways = [f"~/{path.relative_to(home).as_posix()}"] if path.is_relative_to(home) else []
    if path.anchor == folder.anchor and (folder.is_relative_to(home) or not ways):
        ways.insert(0, "./" + Path(os.path.relpath(path, folder)).as_posix())
    return ways or [path.as_posix()]


def found_from(ways: Sequence[str], folder: Path) -> Path:
    """The first of `portable_paths` that leads to a file, or else a file of that name in the folder."""
    home = Path.home().resolve()
    paths = [Path(os.path.normpath(home / way[2:] if way[:2] == "~/" else folder / way)) for way in ways]
    beside = folder / PureWindowsPath(ways[0]).name
    # Merely looking for a file on a network share would call the host that a stranger's project names.
    local = [path for path in (*paths, beside) if path.anchor == folder.anchor or len(path.drive) < 3]
    return next(filter(os.path.isfile, local), paths[0])
