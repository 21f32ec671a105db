"""An analysis's record is all that the window and the command line need."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
from PySide6.QtWidgets import QWidget

import bothways
from bothways.analyses.loop import OVER
from bothways.analyses.registry import KINDS, register
from bothways.analyses.result import AnalysisKind, Result
from bothways.cli.commands import main
from bothways.methods.registry import METHOD
from bothways.options import Kind, Option, Settings
from bothways.output.figures.figure import Axis, Dots, Figure, Panel
from bothways.output.pages.page import Page, Presentation
from bothways.output.tables.table import Table, figures
from bothways.points.data_options import DATA_OPTIONS
from bothways.points.observations import Observations, observe

FACTOR = Option("factor", Kind.NUMBER, 1.0, "Factor", "Multiplies the total.")


@dataclass(frozen=True, eq=False)
class TotalResult(Result):
    observations: Observations
    settings: Settings
    total: float

    def values(self):
        return {"total": self.total}

    def find_notes(self):
        return []


def total(dataset, settings, progress):
    observations = observe(dataset, settings)
    return TotalResult(
        observations, observations.settings, settings[FACTOR] * float(np.sum(observations.points.y))
    )


class TotalPresentation(Presentation):
    def summary(self):
        return [Table("Total", [figures("Total", [self.result.total])])]

    def own_pages(self):
        points = self.result.observations.points
        return [
            Page("plot", "Plot", lambda progress: Figure([Panel(Axis(), Axis(), [Dots(points.x, points.y)])]))
        ]

    def methods_paragraph(self):
        return "We added up Y.", []


@pytest.fixture
def toy():
    options, pages = (*DATA_OPTIONS, FACTOR), f"{__name__}:TotalPresentation"
    register(
        AnalysisKind(
            "total",
            "Total",
            "Add up Y.",
            options,
            total,
            {"Total": (FACTOR,)},
            result=TotalResult,
            pages=pages,
        )
    )
    yield
    del KINDS["total"]
    vars(bothways).pop("total", None)


def test_a_new_analysis_in_the_window(toy, worked, tmp_path):
    worked.menu("Analysis", "New Total")
    worked.type("factor", "2")
    assert worked.table() == [{"Total": "300"}]
    worked.name_file(tmp_path / "a.bothways")
    worked.press("Save")
    assert bothways.run(tmp_path / "a.bothways")[1].total == 300


def test_a_new_analysis_on_the_command_line_and_in_python(toy, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("x,y\n1,20\n2,10\n3,40\n")
    outputs = ["--plot", str(tmp_path / "a.png"), "--report", str(tmp_path / "a.pdf")]
    assert main(["total", str(tmp_path / "a.csv"), "--factor", "3", "--json", *outputs]) == 0
    assert json.loads(capsys.readouterr().out)["total"] == 210
    assert main(["fit", str(tmp_path / "a.csv")]) == 0
    assert bothways.total([1, 2], [3, 4]).total == 7


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_option_has_a_control(worked, kind):
    worked.menu("Analysis", f"New {kind.title.title()}")
    panel = worked.workspace.settings
    names = {each.objectName() for each in worked.workspace.findChildren(QWidget)} | {METHOD.key, OVER.key}
    # The form that both error columns share is shown as that of each.
    assert {option.key for option in kind.options} - names <= {"error_form"}
    assert panel.methods.isVisible() == (METHOD in kind.options)
    assert panel.loops.isVisible() == (OVER in kind.options)
