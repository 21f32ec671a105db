"""Whatever befalls a save, the file is the old project or the new one."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bothways.errors import BothwaysError
from bothways.progress import Cancelled
from bothways.project.file import open_project, save_project
from tests.project.whole import contents, small

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes and permissions")


@pytest.fixture
def old(tmp_path):
    """A saved project, which must still be there as it was, with nothing beside it."""
    path = tmp_path / "old.bothways"
    save_project(small(), path)
    before = path.read_bytes()
    yield path
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@posix
def test_a_kill_at_any_point_leaves_one_whole_project(tmp_path):
    save_project(small(), tmp_path / "old.bothways")
    command = [sys.executable, "-m", "tests.project.killed_saves", tmp_path]
    kills = int(subprocess.check_output(command, cwd=Path(__file__).parents[2], timeout=300))
    versions = [contents(small()), contents(small("New", (3.0, 2.0, 1.0, 0.0)))]
    found = [versions.index(contents(open_project(tmp_path / f"{n}.bothways"))) for n in range(kills)]
    assert kills > 50
    assert found == sorted(found) and set(found) == {0, 1}


@pytest.mark.parametrize("room", [0, 1, 100, 700, 5000, 50_000, 150_000])
def test_a_full_disk(old, monkeypatch, room):
    class Filling(io.FileIO):
        def write(self, data):
            if self.tell() + len(data) > room:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    with monkeypatch.context() as patch, pytest.raises(BothwaysError, match=r"Cannot write .*No space left"):
        patch.setattr(Path, "open", lambda path, mode: Filling(path, "x"))
        save_project(small("New", np.random.default_rng(0).random(10_000)), old)


@posix
def test_a_real_limit_on_the_size_of_files(old):
    import resource

    limits, new = resource.getrlimit(resource.RLIMIT_FSIZE), small("New", np.arange(1_000_000.0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000_000, limits[1]))
    try:
        with pytest.raises(BothwaysError, match="File too large"):
            save_project(new, old)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("step", ["pathlib.Path.open", "shutil.copymode", "os.fsync", "pathlib.Path.replace"])
def test_a_failure_at_each_step(old, monkeypatch, step):
    def fail(*arguments):
        raise OSError(errno.EROFS, "Read-only file system")

    with (
        monkeypatch.context() as patch,
        pytest.raises(BothwaysError, match=r"old\.bothways\. Read-only file"),
    ):
        patch.setattr(step, fail)
        save_project(small("New"), old)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="permissions do not bind here")
@pytest.mark.parametrize("folder", [True, False])
def test_what_is_read_only_stays_so(old, folder):
    locked = old.parent if folder else old
    locked.chmod(0o500)
    try:
        with pytest.raises(BothwaysError, match="is read-only"):
            save_project(small("New"), old)
    finally:
        locked.chmod(0o700)


def test_cancelling(old):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        save_project(small("New"), old, cancel)


def test_a_folder_that_is_missing_or_in_the_way(old):
    with pytest.raises(BothwaysError, match="Its folder does not exist"):
        save_project(small(), old.parent / "gone" / "new.bothways")
    with pytest.raises(BothwaysError, match="not an ordinary file"):
        save_project(small(), old.parent)


@posix
def test_a_save_follows_a_link_and_keeps_the_permissions(tmp_path):
    real, link = tmp_path / "real.bothways", tmp_path / "link.bothways"
    save_project(small(), real)
    real.chmod(0o640)
    link.symlink_to(real)
    save_project(small("New"), link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert open_project(real).datasets[1].name == "New"
