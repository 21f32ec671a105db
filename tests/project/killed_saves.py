"""Saves that are killed, each a few lines further in than the last. It prints how many there were.

python -m tests.project.killed_saves FOLDER
"""

import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import polars  # noqa: F401  Loaded once for all the children, and first used in each.

from bothways.project.file import save_project
from tests.project.whole import small

LINES_APART = 24


def save_and_die(path, after):
    lines = itertools.count()

    def trace(frame, event, argument):
        if not frame.f_code.co_filename.endswith(("files.py", "file.py", f"zipfile{os.sep}__init__.py")):
            return None
        # Every one of the few lines that put the file in place counts.
        steps = LINES_APART if frame.f_code.co_name == "replacing" else 1
        if after in [next(lines) for _ in range(steps)]:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    project = small("New", (3.0, 2.0, 1.0, 0.0))
    sys.settrace(trace)
    save_project(project, path)


def main(folder):
    for count in itertools.count():
        path = shutil.copy(folder / "old.bothways", folder / f"{count}.bothways")
        if (child := os.fork()) == 0:
            save_and_die(path, count * LINES_APART)
            os._exit(0)
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            print(count)
            return


if __name__ == "__main__":
    main(Path(sys.argv[1]))
