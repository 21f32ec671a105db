"""Thousands of seeded random actions, many of them while work is still running."""

import gc
import random
import threading

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from bothways.methods.registry import METHODS
from bothways.project.examples import example_titles
from bothways_gui.results import State

COMMANDS = (
    "undo", "undo", "undo", "redo", "duplicate", "delete", "exclude", "restore", "insert_rows", "delete_rows",
    (
    "delete_column"
    ), "run", "live", "cancel", "reset", "next_page", "next_page", "previous_page", "copy_results",
    "new_fit", "new_agree", "new_loop", "new_optimise", "new_simulate", "type",
)  # fmt: skip
SWITCHES = ("log_x", "log_y", "through_origin", "standardise", "every_dataset")


def act_at_random(user, rng):
    window, session = user.window, user.session
    dataset, analysis = session.dataset, session.analysis
    if dataset is None or (len(session.project.datasets) < 3 and rng.random() < 0.03):
        window.importing.open_example(rng.choice(example_titles()))
        user.wait()
        return
    settings, roll = window.workspace.settings, rng.random()
    if len(session.project.analyses) > 10:
        window.commands["delete"].trigger()
    elif roll < 0.4:
        window.commands[rng.choice(COMMANDS)].trigger()
    elif roll < 0.5:
        window.tree.setCurrentItem(rng.choice(list(window.tree.items.values())))
    elif roll < 0.6:
        session.select(
            np.array(sorted(rng.sample(range(len(dataset)), min(len(dataset), rng.randrange(4)))), int)
        )
    elif roll < 0.7:
        model = window.workspace.data.model
        index = model.index(rng.randrange(model.rowCount()), rng.randrange(model.columnCount()))
        model.setData(index, rng.choice(["1", "0", "-3.5", "", "n/a", "1e9", "<b>"]))
    elif analysis is None:
        window.commands["new_fit"].trigger()
    elif roll < 0.78:
        settings.methods.boxes[rng.choice(list(METHODS))].click()
    elif roll < 0.84:
        settings.dial.slider.setValue(rng.randrange(101))
    elif roll < 0.9:
        rng.choice(list(window.workspace.bar.switches.values())).trigger()
    else:
        columns = {
            key: rng.choice([*dataset.names, None]) for key in ("x", "y", "x_sd_column", "y_sd_column")
        }
        key, value = rng.choice([*columns.items(), *((each, rng.random() < 0.3) for each in SWITCHES)])
        session.change_settings({key: value} | ({"replicates": 20} if analysis.kind == "simulate" else {}))


def assert_nothing_stale_is_called_current(user):
    results, session = user.results, user.session
    if results.state is not State.CURRENT or results.content.presentation is None:
        return
    presentation, job = results.content.presentation, session.project.job(session.analysis)
    assert presentation.display == session.analysis.display
    for result in getattr(presentation.result, "results", {"": presentation.result}).values():
        assert result.observations.dataset in job.datasets
        used = {key: value for key, value in result.settings.given.items() if key not in ("x", "y")}
        assert used == {key: value for key, value in job.settings.given.items() if key not in ("x", "y")}


def footprint(user):
    """Threads, Qt objects and Python objects, with the same small project open."""
    user.window.files.new()
    user.wait()
    user.results.set_live(True)
    user.window.importing.open_example(example_titles()[0])
    user.wait()
    user.qtbot.wait(100)
    user.wait()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return threading.active_count(), len(user.window.findChildren(QObject)), len(gc.get_objects())


def dismiss(dialog: QDialog):
    buttons = {each.text(): each for each in dialog.buttons()} if isinstance(dialog, QMessageBox) else {}
    buttons["Discard"].click() if "Discard" in buttons else dialog.reject()


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use(user, seed):
    rng, sizes = random.Random(seed), []
    user.otherwise = dismiss
    for _ in range(3):
        for _ in range(350):
            act_at_random(user, rng)
            user.wait() if rng.random() < 0.15 else QApplication.processEvents()
            assert_nothing_stale_is_called_current(user)
        sizes.append(footprint(user))
    (threads, widgets, objects), (threads_after, widgets_after, objects_after) = sizes[-2:]
    assert threads_after <= threads
    # Sections of the settings panel and spare tables are built once, on first use, and then kept.
    assert widgets_after < 1.1 * widgets and objects_after < 1.05 * objects
    user.window.commands["new_simulate"].trigger()
    user.window.close()
    assert user.window.runner.idle and not user.window.isVisible()
