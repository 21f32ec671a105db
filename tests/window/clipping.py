"""Finding text that the user cannot read in full."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QTableView,
    QTreeWidget,
    QWidget,
)

MAX_ROWS_READ = 40


def clipped(window):
    """A description of each. Scrolling down through settings or a page is fair; through the answer, not."""
    for widget in window.findChildren(QWidget):
        if not widget.isVisible() or widget.window() is not window:
            continue
        for kind, check in CHECKS.items():
            if isinstance(widget, kind):
                yield from (f"{kind.__name__}: {text}" for text in check(widget))
                if _is_cut(widget, window):
                    yield f"{kind.__name__} is cut: {widget.accessibleName() or widget.text()}"


def _is_cut(widget, window):
    answer = vars(window).get("workspace") and window.workspace.answer
    may_scroll, parent = False, widget
    while (parent := parent.parentWidget()) is not None:
        place = QRect(widget.mapTo(parent, QPoint()), widget.size())
        if isinstance(parent.parentWidget(), QScrollArea) and not (answer and answer.isAncestorOf(parent)):
            may_scroll = True
        if place.left() < 0 or place.right() >= parent.width():
            return True
        if not may_scroll and (place.top() < 0 or place.bottom() >= parent.height()):
            return True
    return False


def _label(label):
    if label.wordWrap():
        longest = max(map(label.fontMetrics().horizontalAdvance, label.text().split()), default=0)
        fits = longest <= label.width() and label.heightForWidth(label.width()) <= label.height()
    else:
        fits = label.fontMetrics().horizontalAdvance(label.text()) <= label.contentsRect().width()
    return [] if fits or not label.text() else [label.text()]


def _button(button):
    fits = button.sizeHint().width() <= button.width() and button.fontMetrics().height() <= button.height()
    return [] if fits or not button.text() else [button.text()]


def _combo_box(box):
    option = QStyleOptionComboBox()
    box.initStyleOption(option)
    field = box.style().subControlRect(
        QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, box
    )
    fits = box.fontMetrics().horizontalAdvance(box.currentText()) <= field.width() - 2
    return [] if fits else [box.currentText()]


def _field(field):
    """What the user typed may be of any length."""
    hint = "" if field.text() else field.placeholderText()
    return [] if field.fontMetrics().horizontalAdvance(hint) <= field.width() - 8 else [hint]


def _tabs(tabs):
    return [] if tabs.sizeHint().width() <= tabs.width() else [tabs.tabText(tabs.count() - 1)]


def _tree(tree):
    for item in tree.items.values():
        if tree.sizeHintForIndex(tree.indexFromItem(item)).width() > tree.visualItemRect(item).width():
            yield item.text(0)


def _table(grid):
    model, header = grid.model(), grid.horizontalHeader()
    if grid.horizontalScrollBar().maximum() and grid.accessibleName() != "Data":
        yield f"{grid.accessibleName()} scrolls sideways"
    for column in range(model.columnCount()):
        heading = model.headerData(column, Qt.Orientation.Horizontal) or ""
        size = header.fontMetrics().size(0, heading)
        if size.width() + 8 > grid.columnWidth(column) or size.height() > header.height():
            yield heading
        for row in range(min(model.rowCount(), MAX_ROWS_READ)):
            index = model.index(row, column)
            if grid.wordWrap():
                fits = grid.fontMetrics().boundingRect(
                    QRect(0, 0, grid.columnWidth(column) - 6, 0), Qt.TextFlag.TextWordWrap, index.data()
                )
                fits = fits.height() <= grid.rowHeight(row) and fits.width() <= grid.columnWidth(column) - 6
            else:
                fits = grid.sizeHintForIndex(index).width() <= grid.columnWidth(column)
            if not fits:
                yield index.data()


CHECKS = {
    QLabel: _label,
    QAbstractButton: _button,
    QComboBox: _combo_box,
    QLineEdit: _field,
    QTabBar: _tabs,
    QTreeWidget: _tree,
    QTableView: _table,
}
