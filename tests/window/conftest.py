import gc
import threading

import numpy as np
import polars  # noqa: F401  On this thread, as `app.run` loads it, and for the same reason.
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QLocale
from PySide6.QtWidgets import QApplication

from tests.window.user import User


@pytest.fixture
def start(qtbot, tmp_path, request):
    """Starts the program, as often as a test likes. A test that fails leaves a screenshot."""
    QApplication.setStyle("Fusion")
    QLocale.setDefault(QLocale("en_GB"))
    users, failures = [], request.session.testsfailed

    def launch():
        users.append(User(qtbot, tmp_path / "state"))
        return users[-1]

    yield launch
    for index, user in enumerate(users):
        if request.session.testsfailed > failures:
            user.window.grab().save(str(tmp_path / f"failure-{index}.png"))
        user.leave()
    QApplication.clipboard().clear()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    qtbot.waitUntil(lambda: not any(thread.name == "bothways worker" for thread in threading.enumerate()))
    for fault in (fault for user in users for fault in user.faults):
        raise fault


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def worked(user, tmp_path):
    """A user who has dropped the worked example, whose slopes are known exactly."""
    path = tmp_path / "worked.csv"
    path.write_text("x,y\n1,20\n2,10\n3,40\n4,30\n5,50\n")
    user.drop(path)
    return user


@pytest.fixture
def scattered_in_y(tmp_path):
    """A file for which “Which line?” must ask where the scatter lies."""
    x = np.linspace(5, 15, 60)
    rows = np.c_[x, x + np.random.default_rng(0).normal(0, 2, 60)]
    np.savetxt(tmp_path / "set.csv", rows, "%.3f", ",", header="x,y", comments="")
    return tmp_path / "set.csv"
