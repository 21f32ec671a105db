"""A user of the window, who has only a mouse and a keyboard."""

from importlib.resources import files

from PySide6 import __version_info__
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QScrollArea,
    QWidget,
)

from bothways.output.figures.maths import as_plain
from bothways_gui.results import State
from bothways_gui.window import MainWindow

EXAMPLES = files("bothways_resources") / "examples"
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, qtbot, state_folder):
        self.qtbot, self.window = qtbot, MainWindow(state_folder)
        self.window.showNormal()
        self.window.resize(1280, 700)
        qtbot.waitExposed(self.window)
        self.window.activateWindow()
        self.session, self.results = self.window.session, self.window.results
        self.messages, self.faults = [], []
        self._expected = []
        self.otherwise = self._unexpected
        self._watch = QTimer(interval=5)
        self._watch.timeout.connect(self._look_for_dialog)
        self._watch.start()

    def leave(self):
        self._expected.clear()
        self.otherwise = lambda dialog: self.press("Discard", dialog)
        self.window.close()
        self._watch.stop()
        self.window.deleteLater()

    # Dialogs block the code that opens them, so what to do in one is said beforehand.

    def expect(self, *handlers):
        self._expected += handlers

    def answer(self, text):
        self.expect(lambda box: self.press(text, box))

    def name_file(self, path):
        def choose(dialog):
            assert isinstance(dialog, QFileDialog)
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(path))
            QTest.keyClick(field, Qt.Key.Key_Return)

        self.expect(choose)

    def _look_for_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is not None and dialog.parentWidget() is self.window and not dialog.property("seen"):
            dialog.setProperty("seen", True)
            handler = self._expected.pop(0) if self._expected else self.otherwise
            QTimer.singleShot(0, lambda: self._handle(handler, dialog))

    def _handle(self, handler, dialog):
        if isinstance(dialog, QMessageBox):
            self.messages.append(dialog.text())
        try:
            handler(dialog)
        except BaseException as fault:
            self.faults.append(fault)
            dialog.reject()

    def _unexpected(self, dialog):
        raise AssertionError(f"An unexpected dialog: {dialog.windowTitle()} {self.messages[-1:]}")

    def wait(self):
        """Until the window has nothing left to do."""

        def calm():
            drawing = "workspace" in vars(self.window) and not self.workspace.plot.laid_out
            busy = drawing or not self.window.runner.idle or self.results.state is State.RUNNING
            return self.faults or not busy

        for _ in range(2):
            QApplication.processEvents()
            self.qtbot.waitUntil(lambda: bool(calm()), timeout=60_000)
        if self.faults:
            raise self.faults.pop()

    def _done(self):
        self.wait()
        if QApplication.activeModalWidget() is None:
            assert not self._expected, "A dialog that was expected did not open"
            self.window.activateWindow()

    # The mouse and the keyboard.

    def click(self, widget, place=None, modifier=PLAIN):
        assert widget.isVisible() and widget.isEnabled()
        area = widget.parentWidget()
        while area is not None and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if area is not None:
            area.ensureWidgetVisible(widget)
        checkbox = isinstance(widget, QAbstractButton) and widget.inherits("QCheckBox")
        QTest.mouseClick(
            widget,
            LEFT,
            modifier,
            place or (QPoint(8, widget.height() // 2) if checkbox else widget.rect().center()),
        )

    def press(self, text, within=None):
        found = [
            each
            for each in (within or self.window).findChildren(QAbstractButton)
            if each.isVisible() and text in (each.text().replace("&", "").strip(), each.accessibleName())
        ]
        assert found, f"No button says {text}"
        self.click(found[0])
        if within is None:
            self._done()

    def menu(self, *path):
        bar = self.window.menuBar()
        holder = bar
        for text in path:
            action = next(each for each in holder.actions() if each.text().replace("&", "").startswith(text))
            assert action.isEnabled(), f"{text} is greyed out"
            submenu = next(
                (each for each in self.window.findChildren(QMenu) if each.menuAction() is action), None
            )
            QTest.mouseClick(holder, LEFT, PLAIN, holder.actionGeometry(action).center())
            if submenu is not None:
                self.qtbot.waitUntil(submenu.isVisible)
                holder = submenu
        self._done()

    def control(self, key, within=None):
        return next(each for each in (within or self.window).findChildren(QWidget, key) if each.isVisible())

    def tick(self, key):
        self.click(self.control(key))
        self._done()

    def choose(self, box, text, within=None):
        box = box if isinstance(box, QComboBox) else self.control(box, within)
        index = box.model().index(box.findText(text), 0)
        assert index.isValid(), f"{text} is not on offer"
        box.showPopup()
        box.view().setCurrentIndex(index)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.wait() if within else self._done()

    def type(self, field, text, within=None):
        field = field if isinstance(field, QLineEdit) else self.control(field, within)
        self.click(field)
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.wait() if within else self._done()

    def keys(self, sequence):
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.window, sequence)
        self._done()

    def drop(self, path):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(str(path))])
        # Qt 6.12 takes a QPointF for both, and 6.11 only for the second.
        enter_at = QPointF(50, 50) if __version_info__ >= (6, 12) else QPoint(50, 50)
        for kind, place in ((QDragEnterEvent, enter_at), (QDropEvent, QPointF(50, 50))):
            QApplication.sendEvent(self.window, kind(place, Qt.DropAction.CopyAction, content, LEFT, PLAIN))
        self._done()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.menu("Edit", "Paste")

    def tab(self, title):
        tabs = self.workspace.tabs
        index = next(index for index in range(tabs.count()) if tabs.tabText(index) == title)
        self.click(tabs, tabs.tabRect(index).center())
        self._done()

    def go_to(self, name):
        tree = self.window.tree
        item = next(each for each in tree.items.values() if each.text(0) == name)
        self.click(tree.viewport(), tree.visualItemRect(item).center())
        self._done()

    def drag(self, widget, *places, modifier=PLAIN, release=True):
        QTest.mousePress(widget, LEFT, modifier, places[0])
        for place in places[1:]:
            QApplication.processEvents()
            QTest.mouseMove(widget, place)
        if release:
            QTest.mouseRelease(widget, LEFT, modifier, places[-1])
            self._done()

    def drag_dial(self, to, release=True):
        slider = self.workspace.settings.dial.slider

        def place(share):
            return QPoint(round(8 + share * (slider.width() - 16)), 8)

        self.drag(
            slider,
            place(slider.value() / 100),
            place((slider.value() / 100 + to) / 2),
            place(to + (to - 0.5) * 0.2 * (to in (0, 1))),
            release=release,
        )

    def on_plot(self, x, y, panel=0):
        """Where a place in the data's units lies on the canvas."""
        view = self.workspace.plot.panels[panel]
        in_view = QPointF(view.scales[0].to_view(x), view.scales[1].to_view(y))
        return self.workspace.plot.canvas.mapFromScene(view.view.mapViewToScene(in_view))

    def click_point(self, x, y, panel=0, modifier=PLAIN):
        self.click(self.canvas, self.on_plot(x, y, panel), modifier)
        self._done()

    def cell(self, row, column):
        grid = self.workspace.data.grid
        self.click(grid.viewport(), grid.visualRect(grid.model().index(row, column)).center())
        return grid

    # What the user sees.

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def canvas(self):
        return self.workspace.plot.canvas.viewport()

    @property
    def status(self):
        return self.window.status.summary.text()

    @property
    def notes(self):
        return " ".join(note.text for note in self.workspace.answer.notes)

    @property
    def legend(self):
        plot = self.workspace.plot
        inside = [line for view in plot.panels if view.legend.isVisible() for line in view.legend.lines]
        return [as_plain(text) for _, text in (*plot.legend.entries, *inside)]

    def table(self, index=0, on_page=False):
        """The rows of a table on screen, each as a mapping from heading to text.

        Repeated headings keep the first.
        """
        model = (self.workspace.tables if on_page else self.workspace.answer.tables).boxes[index].grid.model()
        columns = list(reversed(range(model.columnCount())))
        return [
            {
                model.headerData(each, Qt.Orientation.Horizontal).strip(): model.index(row, each)
                .data()
                .strip()
                for each in columns
            }
            for row in range(model.rowCount())
        ]

    def drawn_slopes(self):
        """From the ends of the lines on screen."""
        view, slopes = self.workspace.plot.panels[0], {}
        for (rule, _), (path, _) in zip(view.rules, view.drawn_rules.shapes, strict=True):
            ends = path.elementAt(0), path.elementAt(1)
            x0, x1 = (view.scales[0].to_data(end.x) for end in ends)
            y0, y1 = (view.scales[1].to_data(end.y) for end in ends)
            slopes[rule.key or rule.label] = (y1 - y0) / (x1 - x0) if x1 != x0 else float("inf")
        return slopes
