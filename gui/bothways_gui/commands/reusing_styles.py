"""Carrying a figure's style to other figures, in this project or through a file."""

from dataclasses import replace

from bothways.options import Settings
from bothways.project.style_file import REUSABLE, read_style, save_style, with_look_of
from bothways_gui.commands.base import Command, Commands

REUSING = ("style_everywhere", "save_style", "take_style")
STYLE_FILES = {"Figure style": (".json",)}


class ReusingStyles(Commands):
    def commands(self) -> dict[str, Command]:
        entries = (
            (
                "Use Style for E&very Figure",
                "Give the project's other figures this one's look.",
                self.everywhere,
            ),
            ("&Save Style…", "Save this figure's look as a file, for other projects.", self.save),
            ("T&ake Style from a File…", "Give this figure a look that was saved.", self.take),
        )
        return {key: Command(*entry, self._has_figure) for key, entry in zip(REUSING, entries, strict=True)}

    def _has_figure(self) -> bool:
        return self.results.content.figure is not None

    def everywhere(self) -> None:
        """To each analysis's main figure, to any that has a style, and to this analysis's other pages."""
        project, model = self.session.project, self.results.style.only(REUSABLE)
        own = [page.key for page in self.results.content.pages if page.figure]
        for key, analysis in project.analyses.items():
            pages = ("plot", *analysis.styles, *(own if key == self.session.current else ()))
            styles = {page: with_look_of(analysis.styles.get(page, Settings()), model) for page in pages}
            project = project.with_analysis(key, replace(analysis, styles=styles))
        self.session.edit("Style every figure", project)

    def save(self) -> None:
        style = self.results.style
        self.export("Save Style", "style", STYLE_FILES, lambda path, progress: save_style(style, path))

    def take(self) -> None:
        if paths := self.prompts.files_to_open("Take Style", STYLE_FILES):
            self.runner.start(
                "style",
                lambda progress: read_style(paths[0]),
                lambda model: self.results.set_style(with_look_of(self.results.style, model)),
            )
