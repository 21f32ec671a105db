"""A control for each kind of option."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QToolTip,
    QWidget,
)

from bothways.errors import BothwaysError
from bothways.options import Kind, Option
from bothways.wording import counted, number_text
from bothways_gui import theme
from bothways_gui.widgets.basics import MAX_FIELD_LETTERS, ComboBox, described, letters, menu_text, tip
from bothways_gui.wording import decimal_mark, plain_numbers

Changed = Callable[[Any], object]


class Control:
    """`changed` hears only of what the user does, and gets None for "the default"."""

    widget: QWidget

    def __init__(self, option: Option[Any], changed: Changed) -> None:
        self.option, self.changed = option, changed

    def show(self, value: Any, columns: Sequence[str] = (), fallback: Any = None) -> None:
        """`fallback` is the value in force where none is given."""
        raise NotImplementedError


class Switch(Control):
    def __init__(self, option: Option[Any], changed: Changed) -> None:
        super().__init__(option, changed)
        self.widget = self.box = QCheckBox(menu_text(option.label))
        self.box.clicked.connect(lambda on: changed(None if on == option.default else on))

    def show(self, value: Any, columns: Sequence[str] = (), fallback: Any = None) -> None:
        self.box.setChecked(self.option.default if value is None else value)


class Choice(Control):
    """Among an option's choices, or among the columns."""

    def __init__(self, option: Option[Any], changed: Changed) -> None:
        super().__init__(option, changed)
        self.widget = self.box = ComboBox()
        self._entries: dict[Any, str] = {}
        self.box.activated.connect(lambda index: changed(list(self._entries)[index]))

    def show(self, value: Any, columns: Sequence[str] = (), fallback: Any = None) -> None:
        option = self.option
        value = next((each for each in (value, fallback, option.default) if each is not None), None)
        entries: dict[Any, str] = {None: option.unset} if option.default is None and fallback is None else {}
        entries |= option.choices
        if option.kind is Kind.COLUMN:
            entries |= {name: name for name in columns if name not in entries}
        entries.setdefault(value, f"{value} (missing)")
        if list(entries.items()) != list(self._entries.items()):
            self._entries = entries
            self.box.clear()
            self.box.addItems(list(entries.values()))
        self.box.setCurrentIndex(list(entries).index(value))


class Columns(Control):
    def __init__(self, option: Option[Any], changed: Changed) -> None:
        super().__init__(option, changed)
        self.widget = self.button = QPushButton(autoDefault=False)
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._chosen: tuple[str, ...] = ()
        self._columns: Sequence[str] = ()
        self.menu = QMenu(self.button)
        self.menu.aboutToShow.connect(self._fill)
        self.button.setMenu(self.menu)

    def _fill(self) -> None:
        self.menu.clear()
        for name in dict.fromkeys((*self._columns, *self._chosen)):
            entry = self.menu.addAction(menu_text(name), partial(self._toggle, name))
            entry.setCheckable(True)
            entry.setChecked(name in self._chosen)

    def _toggle(self, name: str) -> None:
        others = [each for each in self._chosen if each != name]
        self.changed((others or None) if name in self._chosen else [*others, name])

    def show(self, value: Any, columns: Sequence[str] = (), fallback: Any = None) -> None:
        self._chosen, self._columns = value or (), columns
        self.button.setText(menu_text(", ".join(self._chosen) or self.option.unset))


class TableButton(Control):
    """Its form's owner opens the editor."""

    def __init__(self, option: Option[Any], changed: Changed) -> None:
        super().__init__(option, changed)
        self.widget = self.button = QPushButton(autoDefault=False)

    def show(self, value: Any, columns: Sequence[str] = (), fallback: Any = None) -> None:
        rows = len((value or "").splitlines()) - 1
        self.button.setText(f"{counted(rows, 'row')}…" if rows > 0 else "Table…")


class _Field(QLineEdit):
    left = Signal()

    def minimumSizeHint(self) -> QSize:
        least = super().minimumSizeHint()
        wanted = self.fontMetrics().horizontalAdvance(self.placeholderText()) + least.width()
        return QSize(min(wanted, letters(self, MAX_FIELD_LETTERS)), least.height())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self.left.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The Enter that commits new text does not also close a dialog."""
        modified = self.isModified()
        super().keyPressEvent(event)
        if modified and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()


def mark_field(field: QLineEdit, problem: str, help: str, aloud: bool = True) -> None:
    """Show what is wrong with its text; or, with no problem, stop showing it."""
    if problem or field.styleSheet():
        border = f"QLineEdit {{ border: 2px solid {theme.problem_colour()}; }}"
        field.setStyleSheet(border if problem else "")
        described(field, field.accessibleName(), problem or help)
    if problem and aloud:
        _say_beside(field, problem)


def _say_beside(field: QLineEdit, text: str) -> None:
    QToolTip.showText(field.mapToGlobal(QPoint(0, field.height() // 2)), tip(text), field)


class Typed(Control):
    """Numbers take the user's decimal mark.

    Several values are parted by semicolons; numbers, by spaces too.
    """

    def __init__(self, option: Option[Any], changed: Changed) -> None:
        super().__init__(option, changed)
        self.widget = self.field = _Field()
        self._shown = self._problem = ""
        self.field.editingFinished.connect(self._commit)
        self.field.left.connect(self._drop_if_refused)
        if option.choices:
            ready_made = self.field.addAction(theme.icon("add"), QLineEdit.ActionPosition.TrailingPosition)
            ready_made.setShortcut("Alt+Down")
            ready_made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            ready_made.setToolTip("Add a ready-made one. (Alt+Down)")
            for inner in self.field.findChildren(QToolButton):
                inner.setAccessibleName("Add a ready-made one")
                inner.setAccessibleDescription("Alt+Down in the field does the same.")
            self.menu = QMenu(self.field)
            for value, text in option.choices.items():
                self.menu.addAction(text, partial(self._add, value))
            ready_made.triggered.connect(
                lambda: self.menu.popup(self.field.mapToGlobal(QPoint(0, self.field.height())))
            )

    def _add(self, value: str) -> None:
        self.changed([*(self._read() or ()), value])

    def _spelled(self, value: Any) -> str:
        if isinstance(value, tuple):
            return "; ".join(map(self._spelled, value))
        return number_text(value).replace(".", decimal_mark()) if isinstance(value, float) else str(value)

    def show(self, value: Any, columns: Sequence[str] = (), fallback: Any = None) -> None:
        default = self.option.default if fallback is None else fallback
        self.field.setPlaceholderText(self.option.unset if default in (None, ()) else self._spelled(default))
        self.field.updateGeometry()
        text = "" if value is None else self._spelled(value)
        is_typing = self.field.hasFocus() and self.field.isModified()
        if is_typing and text == self._shown:
            return
        if text != self.field.text():
            self.field.setText(text)
            if not self.field.hasFocus():
                self.field.home(False)
            self._mark("")
        self._shown = text

    def _read(self) -> Any:
        text = self.field.text().strip()
        if not text:
            return None
        if self.option.is_numeric:
            return self.option.parse(plain_numbers(text))
        if self.option.many:
            return self.option.parse([part.strip() for part in text.split(";") if part.strip()])
        return self.option.parse(text)

    def _commit(self) -> None:
        if not self.field.isModified():
            return
        try:
            value = self._read()
        except BothwaysError as error:
            self._mark(str(error).replace(self.option.key, self.option.label, 1))
            return
        self.field.setModified(False)
        self._mark("")
        self.changed(value)

    def _drop_if_refused(self) -> None:
        """A field at rest shows the value in force, and never one that the results did not use."""
        self._commit()
        if self.field.isModified():
            said = f"{self._problem} “{self.field.text()}” was not taken."
            self.field.setText(self._shown)
            # The mark stays until the field next changes, for a user who has already moved on.
            mark_field(self.field, said, self.option.help, aloud=False)
            # The change of focus would close a tip that was shown at once.
            QTimer.singleShot(0, self.field, lambda: _say_beside(self.field, said))

    def _mark(self, problem: str) -> None:
        self._problem = problem
        mark_field(self.field, problem, self.option.help)


def control_for(option: Option[Any], changed: Changed) -> Control:
    kinds: dict[Kind, type[Control]] = {
        Kind.SWITCH: Switch,
        Kind.CHOICE: Choice,
        Kind.TABLE: TableButton,
        Kind.COLUMN: Columns if option.many else Choice,
    }
    control = kinds.get(option.kind, Typed)(option, changed)
    described(control.widget, option.label, option.help).setObjectName(option.key)
    return control
