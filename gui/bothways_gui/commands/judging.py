"""Setting the criteria by which a method comparison is judged."""

from contextlib import suppress

from bothways.analyses.agree.criteria import CRITERIA, Criteria, as_text, parse_criteria
from bothways.analyses.registry import KINDS
from bothways.errors import BothwaysError
from bothways.output.pages.agree.overview import Overview
from bothways_gui.commands.base import Command, Commands
from bothways_gui.dialogs.criteria import CriteriaEditor
from bothways_gui.dialogs.prompts import Prompts, answered
from bothways_gui.preferences import Preferences
from bothways_gui.results import Results


class Judging(Commands):
    def __init__(self, results: Results, prompts: Prompts, preferences: Preferences) -> None:
        super().__init__(results, prompts)
        self._preferences = preferences

    def commands(self) -> dict[str, Command]:
        about = "Give each analyte or sensor its decision levels and limits."
        return {CRITERIA.key: Command("Cr&iteria…", about, self.edit, self._takes_criteria)}

    def _takes_criteria(self) -> bool:
        return self.session.analysis is not None and CRITERIA in KINDS[self.session.analysis.kind].options

    def edit(self) -> None:
        """An analysis that has none is offered the last that were used."""
        analysis, dataset, shown = (
            self.session.analysis,
            self.session.dataset,
            self.results.content.presentation,
        )
        assert analysis is not None and dataset is not None
        given, kept = parse_criteria(analysis.settings[CRITERIA] or ""), Criteria()
        with suppress(BothwaysError):
            kept = {} if given else parse_criteria(self._preferences.text(CRITERIA.key))
        names = [dataset.name]
        if isinstance(shown, Overview):
            names = list(dict.fromkeys(each.category or name for name, each in shown.parts.items()))
        dialog = CriteriaEditor(self.prompts, given or kept, names, bool(kept))
        if answered(dialog):
            text = as_text(dialog.criteria) if dialog.criteria else None
            self.session.change_settings({CRITERIA.key: text})
            if text:
                self._preferences.remember(CRITERIA.key, text)
