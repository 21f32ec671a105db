"""Thousands of seeded random actions, many of them while work is still running."""

import gc
import random
import threading
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from bothways.analyses.batch import EVERY_DATASET, own_settings
from bothways.analyses.registry import KINDS
from bothways.methods.registry import METHODS
from bothways.points.observations import observe
from bothways.progress import unwatched
from bothways.project.examples import example_titles
from bothways_gui.dialogs.deriving import DerivingDialog
from bothways_gui.results import State

COMMANDS = (
    "undo", "undo", "undo", "redo", "duplicate", "delete", "exclude", "restore", "insert_rows", "delete_rows",
    "delete_column", "run", "live", "cancel", "reset", "next_page", "next_page", "previous_page",
    "copy_results", "copy_methods", "copy_command", "copy_python", "new_fit", "new_agree", "new_loop",
    "new_optimise", "new_simulate", "new_calibrate", "type", "pair", "change_pairing", "stack", "transpose",
    "apply_line", "project_report",
)  # fmt: skip
SWITCHES = ("log_x", "log_y", "through_origin", "standardise", "every_dataset", "robust", "inverse")
COLUMNS = ("x", "y", "x_sd_column", "y_sd_column", "subject", "group", "y_limit_column")
CHOICES = {"weights": ("1/x", "1/y2", None), "isochron": ("re-os", None), "standard_addition": (True, None)}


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
    elif roll < 0.78 and settings.methods.isVisible():
        settings.methods.boxes[rng.choice(list(METHODS))].click()
    elif roll < 0.84 and settings.dial.isVisible():
        settings.dial.slider.setValue(rng.randrange(101))
    elif roll < 0.9:
        rng.choice(list(window.workspace.bar.switches.values())).trigger()
    else:
        choices = CHOICES | dict.fromkeys(COLUMNS, (*dataset.names, None))
        choices |= dict.fromkeys(SWITCHES, (True, False, False))
        key = rng.choice([each.key for each in KINDS[analysis.kind].options if each.key in choices])
        value = rng.choice(choices[key])
        session.change_settings({key: value} | ({"replicates": 20} if analysis.kind == "simulate" else {}))


def settings_in_force(kind, result, asked):
    """With all that is worked out from the data: the columns, the errors' form, a calibration's weights."""
    dataset = result.observations.dataset
    if kind in ("fit", "calibrate"):
        return KINDS[kind].run(dataset, asked, unwatched).settings
    return observe(dataset, asked, can_use_limits=kind in ("loop", "simulate")).settings


def assert_nothing_stale_is_called_current(user, fresh):
    results, session = user.results, user.session
    if results.state is not State.CURRENT or results.content.presentation is None:
        return
    presentation, job = results.content.presentation, session.project.job(session.analysis)
    assert presentation.display == session.analysis.display
    for result in getattr(presentation.result, "results", {"": presentation.result}).values():
        assert result.observations.dataset in job.datasets
        if result.observations.dataset not in fresh.setdefault(job, {}):
            alone = own_settings(KINDS[job.kind], job.settings, result.observations.dataset.name)
            asked = alone if job.settings[EVERY_DATASET] else job.settings
            fresh[job][result.observations.dataset] = settings_in_force(job.kind, result, asked)
        assert result.settings == fresh[job][result.observations.dataset]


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


def answer(user, dialog: QDialog):
    """A dialog that makes a data set is confirmed if it can be; any other is dismissed."""
    if isinstance(dialog, DerivingDialog) and len(user.session.project.datasets) < 6:
        user.wait()
        if dialog.accept_button.isEnabled():
            dialog.accept_button.click()
            return
    buttons = {each.text(): each for each in dialog.buttons()} if isinstance(dialog, QMessageBox) else {}
    buttons["Discard"].click() if "Discard" in buttons else dialog.reject()


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use(user, seed):
    rng, sizes = random.Random(seed), []
    user.otherwise = partial(answer, user)
    for _ in range(3):
        fresh = {}
        for _ in range(350):
            act_at_random(user, rng)
            user.wait() if rng.random() < 0.15 else QApplication.processEvents()
            assert_nothing_stale_is_called_current(user, fresh)
        fresh.clear()
        sizes.append(footprint(user))
    (threads, widgets, objects), (threads_after, widgets_after, objects_after) = sizes[-2:]
    assert threads_after <= threads
    # Sections of the settings panel and spare tables are built once, on first use, and then kept.
    assert widgets_after < 1.1 * widgets and objects_after < 1.05 * objects
    user.window.commands["new_simulate"].trigger()
    user.window.close()
    assert user.window.runner.idle and not user.window.isVisible()
