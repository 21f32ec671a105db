"""The methods, to tick."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from bothways.analyses.registry import KINDS
from bothways.methods.registry import DIAL, METHOD, METHOD_OPTIONS, METHODS
from bothways.output.figures.palette import method_pen
from bothways.output.pages.fit.vocabulary import with_other_name
from bothways.points.data_options import THROUGH_ORIGIN
from bothways.points.declared_errors import known_errors
from bothways.points.measured import Known
from bothways_gui import theme
from bothways_gui.session import Session
from bothways_gui.widgets.basics import ToolButton, column, described, label, row
from bothways_gui.widgets.form import Form


class MethodList(QWidget):
    """Shows the ticked methods, and the usual ones; or, once errors are declared, those that use them."""

    help_wanted = Signal(str)

    def __init__(self, session: Session, label_width: int) -> None:
        super().__init__()
        self.session = session
        self.ticked: list[str] = []
        self._all_shown = False
        self._clicked: set[tuple[object, str]] = set()
        """Each method that was clicked, with the place. It stays in view there when it is unticked."""
        self.boxes = {key: QCheckBox() for key in METHODS}
        for key, box in self.boxes.items():
            box.setObjectName(f"method:{key}")
            box.setIconSize(QSize(28, 12))
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            box.clicked.connect(partial(self._tick, key))
            box.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            box.addAction("Only This Method", partial(self._keep_only, key))
            box.addAction("About This Method", partial(self.help_wanted.emit, key))
        self.more = ToolButton("Show all", "Show or hide the other methods.", self._fold)
        options = [each for each in METHOD_OPTIONS if each not in DIAL.options]
        self._options = Form(options, session.change_settings, label_width)
        heading = row(label("Methods", bold=True), None, self.more)
        self.setLayout(column(heading, *self.boxes.values(), self._options, spacing=1))
        self._draw_keys()

    def display(self, used: list[str]) -> None:
        """`used` stands for the analysis's own choice, where the user has made none."""
        analysis = self.session.analysis
        if analysis is None:
            return
        settings, kind = analysis.settings, KINDS[analysis.kind]
        keys = (key for named in settings[METHOD] for key in (used if named == "default" else [named]))
        self.ticked = list(dict.fromkeys(keys))
        known, single = known_errors(settings), kind.single_method
        by_errors = kind.has_dial and Known.BOTH in known
        for key, method in METHODS.items():
            box, ticked = self.boxes[key], key in self.ticked
            assumes_errors = not known and method in kind.without_errors
            obstacle = method.obstacle(method.needs if assumes_errors else known, settings[THROUGH_ORIGIN])
            if single and not method.under(settings).minimises_distances:
                obstacle = "It has no sum of squares for the optimiser to minimise."
            hint = ""
            if obstacle and not single:
                hint = " (needs an intercept)" if method.needs in known else " (needs errors)"
            name = method.name if method is DIAL or obstacle else method.title(settings)
            box.setText(with_other_name(name) + hint)
            about = f"{obstacle} The line {method.definition}. {method.use_when}".strip()
            described(box, box.text(), f"{about}\nIts context menu keeps only this one, or says more.")
            box.setChecked(ticked)
            box.setEnabled(ticked or not obstacle)
            usual = method in kind.usual_methods and not by_errors
            offered = (usual and not (single and obstacle)) or bool(method.needs and not obstacle)
            box.setVisible(ticked or offered or self._all_shown or (self.session.place, key) in self._clicked)
        placed = {option for options in kind.sections.values() for option in options}
        self._options.display(
            settings, only={option for key in self.ticked for option in METHODS[key].options} - placed
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "boxes"):
            self._draw_keys()

    def _draw_keys(self) -> None:
        for key, box in self.boxes.items():
            box.setIcon(theme.pen_icon(method_pen(key)))

    def _fold(self) -> None:
        self._all_shown = not self._all_shown
        self.more.rename("Show fewer" if self._all_shown else "Show all")
        self.display(self.ticked)

    def _keep_only(self, key: str) -> None:
        self.session.change_settings({METHOD.key: [key]}, f"Use only {METHODS[key].name}")

    def _tick(self, key: str, _: bool = False) -> None:
        on, analysis = self.boxes[key].isChecked(), self.session.analysis
        if analysis is None:
            return
        self._clicked = {each for each in self._clicked if each[0] == self.session.place}
        self._clicked.add((self.session.place, key))
        chosen = [each for each in METHODS if (on if each == key else each in self.ticked)]
        single = KINDS[analysis.kind].single_method
        self.session.change_settings(
            {METHOD.key: [key] if single else chosen}, f"{'Add' if on else 'Remove'} {METHODS[key].name}"
        )
        self.display(self.ticked)
