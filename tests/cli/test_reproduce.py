"""What “Copy as command” and “Copy as Python” give has the same result as the analysis on screen."""

import json
import re

import numpy as np
import pytest

from bothways.analyses.registry import KINDS
from bothways.data import editing
from bothways.data.origin import Origin
from bothways.data.readers import read
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.output.reproduce import as_command, as_python
from bothways.points.generator import generate
from bothways.project.examples import example, example_titles
from bothways.project.file import save_project
from bothways.project.project import Analysis, Project


@pytest.fixture(autouse=True)
def posix_quoting(monkeypatch):
    """Which is what `shell` reads. test_portability.py covers Windows' quoting."""
    monkeypatch.setattr("bothways.output.shells.WINDOWS", False)


@pytest.fixture
def assert_reproduced(shell):
    def check(dataset, kind="fit", saved_as=None, **settings):
        analysis = Analysis("Analysis", kind, 1, Settings.parse(KINDS[kind].options, settings))
        project = (
            Project().adding_dataset(dataset).adding_dataset(generate(Settings())).adding_analysis(analysis)
        )
        if saved_as:
            save_project(project, saved_as)
        commands = re.split(r"\n(?=bothways )", f"{as_command(analysis, dataset, saved_as)} --json")
        *_, done = map(shell, commands)
        names = {"print": repr}
        exec(as_python(analysis, dataset, saved_as), names)
        expected = project.job(analysis).run().as_json()
        for found in (json.loads(done.out), names["result"].as_json()):
            assert found | {"dataset": ""} == expected | {"dataset": ""}
        return expected

    return check


@pytest.fixture
def awkward(folder):
    path = folder / "it's $HOME.csv"
    rows = "".join(
        f"{n},{n * 37 % 900 + 100};{n * n % 7 + n},{n * 91 % 900 + 100};{'AB'[n % 2]}\n" for n in range(1, 13)
    )
    path.write_bytes(f'-Größe (µm);a "b" (g);site\n{rows}'.encode("cp1252"))
    return read(path, Settings({"decimal": "comma", "encoding": "windows-1252"}))[0]


def test_the_selected_line_is_the_one_that_predicts(shell, awkward, capsys):
    settings = Settings.parse(KINDS["fit"].options, {"predict_x": 5})
    analysis = Analysis("Fit", "fit", 1, settings, Settings({"selected": "x-on-y"}))
    assert "by X on Y" in shell(as_command(analysis, awkward, None)).out
    exec(as_python(analysis, awkward, None), {})
    assert "by X on Y" in capsys.readouterr().out


def test_reading_options_formulas_filter_and_exclusions(assert_reproduced, awkward):
    data = editing.add_column(awkward, "k=1 (dry)", "kg", '[a "b"] / 1000')
    data = editing.set_excluded(data, np.array([1, 5]), True)
    found = assert_reproduced(
        data,
        x="-Größe",
        y="k=1 (dry)",
        test_slope=-1e-3,
        predict_y=[-1, 2],
        log_x=False,
        filter="site = 'A' or [-Größe] > 4",
    )
    assert found["rows"] == {"read": 12, "used": 8}
    assert len(found["fits"]) == 3, "the formula's unit differs from that of X"


def test_generated_data(assert_reproduced):
    data = editing.set_excluded(
        generate(Settings({"n_max": 20, "seed": 5, "y_slope": -3.0})), np.array([2]), True
    )
    assert len(assert_reproduced(data, "loop", over=["x_noise=1,9"], method="y-on-x")["fits"]) == 2
    assert assert_reproduced(data, "simulate", replicates=50, seed=2)["true_slope"] == -3


@pytest.mark.parametrize("title", example_titles())
def test_the_examples(assert_reproduced, title):
    project = example(title)
    analysis = next(iter(project.analyses.values()))
    assert assert_reproduced(project.datasets[analysis.dataset], analysis.kind, **analysis.settings.given)[
        "fits"
    ]


@pytest.mark.parametrize("change", ["cell", "column", "file", "pasted", "batch"])
def test_data_that_their_file_does_not_hold_come_from_the_project(assert_reproduced, awkward, folder, change):
    data = {
        "cell": editing.set_cells(awkward, np.array([0]), 0, [["7"]]),
        "column": editing.delete_column(awkward, "site"),
        "pasted": awkward.with_origin(Origin()),
    }.get(change, awkward)
    if change == "file":
        (folder / "it's $HOME.csv").write_text("a;b\n1;2\n")
    with pytest.raises(BothwaysError, match="Save the project first"):
        assert_reproduced(data, every_dataset=change == "batch")
    assert_reproduced(data, saved_as=folder / "a.bothways", every_dataset=change == "batch")
