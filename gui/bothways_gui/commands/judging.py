"""Setting the criteria by which a method comparison is judged."""

from contextlib import suppress

from bothways.analyses.agree.criteria import CRITERIA, Criteria, as_text, parse_criteria
from bothways.analyses.registry import KINDS
from bothways.errors import BothwaysError
from bothways.output.pages.agree.overview import Overview
from bothways_gui.commands.base import Command, Commands
from bothways_gui.dialogs.criteria import CriteriaEditor
from bothways_gui.dialogs.prompts import answered


class Judging(Commands):
    def commands(self) -> dict[str, Command]:
        about = "Give each analyte or sensor its decision levels and limits."
        return {CRITERIA.key: Command("Cr&iteria…", about, self.edit, self._takes_criteria)}

    def _takes_criteria(self) -> bool:
        return self.has_analysis() and CRITERIA in KINDS[self.analysis.kind].options

    def edit(self) -> None:
        """An analysis that has none is offered the last that were used."""
        given, kept = parse_criteria(self.analysis.settings[CRITERIA] or ""), Criteria()
        with suppress(BothwaysError):
            kept = {} if given else parse_criteria(self.preferences.text(CRITERIA.key))
        names, shown = [self.dataset.name], self.results.content.presentation
        if isinstance(shown, Overview):
            names = list(dict.fromkeys(each.category or name for name, each in shown.parts.items()))
        dialog = CriteriaEditor(self.prompts, given or kept, names, bool(kept))
        if answered(dialog):
            text = as_text(dialog.criteria) if dialog.criteria else None
            self.session.change_settings({CRITERIA.key: text})
            if text:
                self.preferences.remember(CRITERIA.key, text)
