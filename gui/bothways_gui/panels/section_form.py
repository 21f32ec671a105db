"""The controls of one section of the settings, which show what the table of criteria has decided."""

from collections.abc import Container, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from bothways.analyses.agree.criteria import (
    CRITERIA,
    EVERY,
    HEADINGS,
    READY_MADE,
    Criteria,
    as_text,
    overridden,
    parse_criteria,
    ready_made,
)
from bothways.analyses.agree.options import TARGET_OPTIONS
from bothways.analyses.sections import Section
from bothways.errors import BothwaysError
from bothways.options import Option, Settings
from bothways_gui.session import Session
from bothways_gui.widgets.basics import described
from bothways_gui.widgets.controls import TableButton
from bothways_gui.widgets.form import Form

ABOUT_READY_MADE = (
    "Judge by these targets, and fit the line on which they are defined. They go in the table of criteria, "
    "for whatever has no row of its own there."
)
ABOUT_DECIDED = "The table of criteria sets this."


@lru_cache(maxsize=1)
def _parsed(text: str | None) -> Criteria:
    """Faulty criteria are reported by the analysis."""
    with suppress(BothwaysError):
        return parse_criteria(text or "")
    return {}


class SectionForm(Form):
    command_wanted = Signal(str)

    def __init__(self, section: Section, session: Session, label_width: int) -> None:
        super().__init__(section.options, session.change_settings, label_width)
        self._session, self._criteria, self._decided = session, Criteria(), Settings()
        for option, control in self.controls.items():
            if isinstance(control, TableButton):
                control.button.clicked.connect(lambda _=False, key=option.key: self.command_wanted.emit(key))
        self._ready_made: dict[str, QCheckBox] = {}
        if section.options == TARGET_OPTIONS:
            for key, (title, _) in READY_MADE.items():
                box = self._ready_made[key] = described(QCheckBox(title), title, ABOUT_READY_MADE)
                box.clicked.connect(partial(self._use_ready_made, key))
                self.rows.insertRow(0, box)

    def show_settings(
        self, settings: Settings, columns: Sequence[str], fallbacks: Settings, only: Container[Option[Any]]
    ) -> int:
        """Returns how many of its options are set."""
        self._criteria = _parsed(settings[CRITERIA])
        general = self._criteria.get(EVERY, Settings())
        for key, box in self._ready_made.items():
            box.setChecked(general | ready_made(key) == general)
        # A row that serves every group overrides the fields, so that typing in them would change nothing.
        decided = general if len(self._criteria) == 1 else Settings()
        in_force = overridden(settings, decided)
        self.display(in_force, columns, fallbacks, only)
        for option, control in self.controls.items():
            if (option in decided) != (option in self._decided):
                control.widget.setEnabled(option not in decided)
                described(control.widget, option.label, ABOUT_DECIDED if option in decided else option.help)
        self._decided = decided
        return sum(option in in_force for option in self.controls)

    def _use_ready_made(self, key: str) -> None:
        """The rest of the table stays."""
        on = self._ready_made[key].isChecked()
        targets, general = ready_made(key), self._criteria.get(EVERY, Settings())
        general = general | targets if on else general.updated(HEADINGS, dict.fromkeys(targets.given))
        criteria = self._criteria | {EVERY: general}
        if not general.given:
            del criteria[EVERY]
        name = f"{'Use' if on else 'Remove'} the {READY_MADE[key][0]}"
        self._session.change_settings({CRITERIA.key: as_text(criteria) if criteria else None}, name)
