"""Gathers the licence of everything in a build."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

INTRODUCTION = """\
Bothways is under the MIT licence, in the file LICENSE. It is built with the parts below, and each has a
folder here with its own terms. A folder's "sboms" lists the libraries compiled into that part, with theirs.

Qt, PySide6 and Shiboken6 are used under the GNU Lesser General Public License, version 3, which is in the
folder "gnu". They are separate libraries that you may replace. The Qt Company publishes their source code.

"""
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|/METADATA$|/sboms/.*(cdx|cyclonedx)", re.IGNORECASE)

Part = tuple[str, dict[str, Path]]
"""A name with its version, and the files to copy by their new names."""


def write_licences(sources: set[Path], gnu_texts: Path, folder: Path) -> None:
    """`sources` are the files that the build was made from."""
    parts = dict([*_wheels(sources), *_conda_packages(sources), *_debian_packages(sources), _python()])
    listed = "\n".join(sorted(parts, key=str.lower))
    parts["gnu"] = {f"{name}.txt": gnu_texts / name for name in ("LGPL-3", "GPL-3")}
    for part, files in parts.items():
        for name, source in files.items():
            (folder / part / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / part / name)
    (folder / "README.txt").write_text(f"{INTRODUCTION}{listed}\n", "utf-8")


def _wheels(sources: set[Path]) -> Iterator[Part]:
    for wheel in distributions():
        files = {path.as_posix(): Path(str(path.locate())) for path in wheel.files or ()}
        # PyInstaller's own code starts the program.
        if wheel.name == "pyinstaller" or not sources.isdisjoint(files.values()):
            texts = {
                re.sub(r"^.*\.dist-info/(licenses/)?", "", name): path
                for name, path in files.items()
                if _LICENCE_FILE.search(name) and not re.search(r"\.pyc?$|Commercial|/tests/|-tools-", name)
            }
            yield f"{wheel.name}-{wheel.version}", texts


def _conda_packages(sources: set[Path]) -> Iterator[Part]:
    """The libraries beside a Python from conda."""
    for record in Path(sys.base_prefix, "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        if any(Path(sys.base_prefix, name) in sources for name in package["files"]):
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            yield f"{package['name']}-{package['version']}", {t.name: t for t in texts if t.is_file()}


def _debian_packages(sources: set[Path]) -> Iterator[Part]:
    """The system's libraries that were copied."""
    copied = [f"*/{path.name}" for path in sources if re.match(r"(/usr)?/lib/[\w-]+-gnu/", path.as_posix())]
    if copied:
        owners = subprocess.run(["dpkg", "-S", *copied], capture_output=True, text=True, check=True).stdout
        for package in {line.split(":")[0] for line in owners.splitlines()}:
            yield package, {"copyright": Path("/usr/share/doc", package, "copyright")}


def _python() -> Part:
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    text = next(path for folder in folders for path in folder.glob("LICENSE*.txt"))
    return f"python-{sys.version.split()[0]}", {"LICENSE.txt": text}
