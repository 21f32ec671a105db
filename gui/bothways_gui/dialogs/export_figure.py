"""Sizing a figure for a journal, with a preview of the very file."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from bothways.options import Settings
from bothways.output.figures.figure import Figure
from bothways.output.pages.composing import Composer
from bothways.output.pages.page import Page
from bothways.progress import Progress
from bothways.project import appearance as look
from bothways.project import style as options
from bothways_gui.dialogs.base import Dialog
from bothways_gui.runner import Runner
from bothways_gui.widgets.basics import ComboBox, button, column, described, holding, label, row
from bothways_gui.widgets.form import Form

PREVIEW_PIXELS = 1300
OTHER_WIDTH = "Other width"
OFFERED = (
    *(look.WIDTH, look.HEIGHT, look.DPI, options.FONT, options.FONT_SIZE),
    *(options.TITLE, options.X_LABEL, options.Y_LABEL, *options.LIMITS),
    *(options.MAIN_PANEL_ONLY, options.NO_LEGEND),
)


def drawn(figure: Figure, style: Settings, form: str = "png", pixels: int = PREVIEW_PIXELS) -> bytes:
    """A bitmap has about this many pixels along its given size."""
    from bothways.output.figures.export.files import render

    longest = max(style[look.WIDTH], style[look.HEIGHT] or 0)
    return render(figure, style | Settings({look.DPI.key: round(pixels * 25.4 / longest)}), form)


class ExportFigure(Dialog):
    def __init__(
        self,
        parent: QWidget,
        runner: Runner,
        composer: Composer,
        pages: list[Page],
        first: str,
        styles: dict[str, Settings],
        copy: Callable[[Page, Settings], None],
    ) -> None:
        super().__init__(parent, "Export Figure", runner)
        self._runner, self._pages, self.styles = runner, pages, styles
        self._composer, self._figures = composer, dict[str, Figure]()
        self._picture = QPixmap()
        self.which = described(ComboBox(), "Figure", "Which of this analysis's figures to export.")
        self.which.addItems([page.title for page in pages])
        self.which.setCurrentIndex(next((index for index, page in enumerate(pages) if page.key == first), 0))
        self.which.activated.connect(lambda: self._change({}))
        self.preset = described(ComboBox(), "Size", "The usual widths of a journal's columns.")
        self.preset.addItems([*look.WIDTH_PRESETS, OTHER_WIDTH])
        self.preset.textActivated.connect(self._choose_preset)
        self._form = Form(OFFERED, self._change)
        self.preview = described(QLabel("Drawing…", alignment=Qt.AlignmentFlag.AlignCenter), "Preview", "")
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        about = label(
            "PDF and SVG are vector files. These choices are saved with the project. "
            "Click anything on the plot itself to restyle it.",
            faint=True,
        )
        left = holding(column(row(self.which, self.preset), self._form, about, None))
        copying = button(
            "Copy",
            "Copy the figure to the clipboard as a vector picture and a bitmap.",
            lambda: copy(self.page, self.page_style),
        )
        body = self.side_by_side(left, 20, self.preview)
        self.lay_out(
            body, "Save…", "Choose a name and a format: PDF, SVG, PNG or TIFF.", copying, dismiss="Close"
        )
        self.resize(960, 600)
        self._change({})

    @property
    def page(self) -> Page:
        return self._pages[self.which.currentIndex()]

    @property
    def page_style(self) -> Settings:
        return self.styles.get(self.page.key, Settings())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_picture()

    def _fit_picture(self) -> None:
        if not self._picture.isNull():
            ratio = self.devicePixelRatio()
            scaled = self._picture.scaled(
                self.preview.size() * ratio,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            scaled.setDevicePixelRatio(ratio)
            self.preview.setPixmap(scaled)

    def _choose_preset(self, name: str) -> None:
        self._change({look.WIDTH.key: look.WIDTH_PRESETS.get(name, self.page_style[look.WIDTH])})

    def _change(self, changes: dict[str, Any]) -> None:
        page, style = self.page, self.page_style.updated(look.STYLE_OPTIONS, changes)
        if changes:
            self.styles[page.key] = style
        presets = {width: name for name, width in look.WIDTH_PRESETS.items()}
        self.preset.setCurrentText(presets.get(style[look.WIDTH], OTHER_WIDTH))
        self._form.display(style)

        def work(progress: Progress) -> bytes:
            if page.key not in self._figures:
                self._figures[page.key] = self._composer.figure(page, style, progress)
            return drawn(self._figures[page.key], style)

        self._runner.start(self, work, self._show, self.show_problem)

    def _show(self, png: bytes) -> None:
        self.show_problem("")
        first = self._figures[self.page.key].panels[0]
        labels = Settings({options.X_LABEL.key: first.x.label, options.Y_LABEL.key: first.y.label})
        self._form.display(self.page_style, fallbacks=labels)
        self._picture.loadFromData(png)
        self._fit_picture()
