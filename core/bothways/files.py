"""Writing a file so that it is either whole or as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bothways.errors import BothwaysError


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A stream that takes the place of `path` once all of it is on disk."""
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.bothways-part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError(0, "It is read-only, or not a file")
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise BothwaysError(f"Cannot write {path}. {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
