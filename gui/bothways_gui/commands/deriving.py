"""Making data sets from those of the project: pairing, stacking, transposing, and applying a line."""

from collections.abc import Sequence
from functools import partial

from bothways.data.dataset import Dataset
from bothways.data.pairing.derived import Derived, derivation
from bothways.options import Settings
from bothways.points.pairing_guess import likeliest_pairing
from bothways.project.appearance import SELECTED
from bothways.project.applying import ANALYSIS
from bothways.project.deriving import adding_derived, derive, with_remade
from bothways.project.unasked import new_analysis
from bothways_gui.commands.base import Command, Commands
from bothways_gui.dialogs.pick_datasets import TickList
from bothways_gui.dialogs.prompts import answered
from bothways_gui.widgets.basics import column, label


class DerivingCommands(Commands):
    def commands(self) -> dict[str, Command]:
        return {
            "pair": Command(
                "&Pair…",
                "Pair the rows of a long table, or those of two data sets by a key or by time.",
                self.pair,
                self.has_data,
            ),
            "change_pairing": Command(
                "&Change Pairing…",
                "Pair the same sources in another way.",
                self.change_pairing,
                self._pairing,
            ),
            "stack": Command(
                "&Stack…",
                "Put data sets with the same columns one below another, with each as a group.",
                self.stack,
                lambda: len(self.session.project.datasets) > 1,
            ),
            "transpose": Command(
                "Transp&ose",
                "Make a data set whose columns are this one's rows.",
                lambda: self._make("Transpose", "transpose", [self.dataset]),
                self.has_data,
            ),
            "apply_line": Command(
                "&Apply Line to Other Data…",
                "Convert another data set's readings with this line.",
                self.apply_line,
                self._lines,
            ),
        }

    def pair(self) -> None:
        project, key = self.session.project, self.session.dataset_id or 0
        current = project.datasets[next(iter(project.source_keys(key)), key)]
        datasets = list(project.datasets.values())
        others = [each for each in reversed(datasets) if each is not current and not derivation(each)]
        self.runner.start(
            "pair",
            lambda progress: likeliest_pairing(current, others),
            lambda found: self.ask_and_add(datasets, *found),
            label="Looking at the data",
        )

    def ask_and_add(
        self, datasets: Sequence[Dataset], recipe: str, sources: Sequence[Dataset], dismiss: str = "Cancel"
    ) -> bool:
        """Whether the user went on to pair them."""
        if (made := self._asked(datasets, recipe, sources, Settings(), dismiss)) is not None:
            self._add("Pair", made)
        return made is not None

    def change_pairing(self) -> None:
        project, key, origin = self.session.project, self.session.dataset_id or 0, self._pairing()
        said = "The changes made here to cells and columns will be lost. You can undo this."
        if origin is None or (origin.edited and not self.prompts.confirm(said, "Go On")):
            return
        datasets = [dataset for each, dataset in project.datasets.items() if each not in project.family(key)]
        if (made := self._asked(datasets, origin.recipe, origin.sources, origin.settings)) is not None:
            self.session.change_project(
                "Change pairing", key, lambda project: with_remade(project, key, made, repoint=True)
            )

    def stack(self) -> None:
        project, current = self.session.project, self.dataset
        entries = {
            key: (each.name, _names(each) == _names(current)) for key, each in project.datasets.items()
        }
        dialog = TickList(self.window, "Stack", "Data sets", entries)
        about = label("Columns are matched by name. Each data set becomes a group.")
        dialog.lay_out(column(about, dialog.list), "Stack", "Add the stacked data to the project.")
        if answered(dialog):
            if len(dialog.chosen) < 2:
                self.prompts.refuse("Tick two or more data sets to stack.")
            else:
                self._make("Stack", "stack", [project.datasets[key] for key in dialog.chosen])

    def apply_line(self) -> None:
        from bothways_gui.dialogs.apply_line import ApplyLineDialog

        project, analysis = self.session.project, self.analysis
        # Likeliest is the newest that has nothing to do with the fit; then the source of Y.
        related = [*reversed(project.source_keys(analysis.dataset)), analysis.dataset]
        keys = dict.fromkeys([*sorted(project.datasets.keys() - related, reverse=True), *related])
        settings = analysis.settings.setting(ANALYSIS, analysis.kind)
        targets = [project.datasets[key] for key in keys]
        dialog = ApplyLineDialog(self.window, self.runner, self.dataset, settings, self._lines(), targets)
        if answered(dialog) and dialog.made is not None:
            self._add("Apply line", dialog.made)

    def _pairing(self) -> Derived | None:
        origin = None if self.session.dataset is None else derivation(self.session.dataset)
        return origin if origin and origin.can_change else None

    def _lines(self) -> dict[str, str]:
        """The title of each method on screen, with the selected one first."""
        if not self.has_points():
            return {}
        presentation = self.presentation
        fits = [fit for fit in getattr(presentation.result, "fits", []) if not fit.error]
        fits.sort(key=lambda fit: fit.method != presentation.display[SELECTED])
        return {fit.method: fit.title for fit in fits}

    def _asked(
        self,
        datasets: Sequence[Dataset],
        recipe: str,
        sources: Sequence[Dataset],
        settings: Settings,
        dismiss: str = "Cancel",
    ) -> Dataset | None:
        from bothways_gui.dialogs.pair import PairDialog

        dialog = PairDialog(self.window, self.runner, datasets, recipe, sources, settings, dismiss)
        return dialog.made if answered(dialog) else None

    def _make(self, name: str, recipe: str, sources: Sequence[Dataset]) -> None:
        work = partial(derive, recipe, sources, Settings())
        self.runner.start("derive", work, partial(self._add, name), label=name)

    def _add(self, name: str, made: Dataset) -> None:
        """The fit that a source got on arrival goes, if it was never touched."""
        project, origin = self.session.project, derivation(made)
        assert origin is not None
        key, project = project.next_id, adding_derived(project, made)
        if origin.is_pairing or origin.recipe == "transpose":
            for source in project.source_keys(key):
                for each, analysis in project.analyses_of(source).items():
                    if analysis == new_analysis(source):
                        project = project.without(each)
        self.session.edit(name, project, next(iter(project.analyses_of(key)), key))


def _names(dataset: Dataset) -> set[str]:
    return {each.name.casefold() for each in dataset.columns if not each.formula}
