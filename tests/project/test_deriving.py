"""A derived data set in a project: it follows, lasts, and can be pointed at other data."""

import json
import shlex
from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader
from scipy import stats

import bothways
from bothways import BothwaysError
from bothways.cli.commands import main
from bothways.data import editing
from bothways.options import Settings
from bothways.output.report.document import save_report
from bothways.output.report.facts import data_facts
from bothways.output.reproduce import as_command, as_python
from bothways.project.deriving import adding_derived, derive, followed, following_column
from bothways.project.examples import example
from bothways.project.file import open_project, save_project
from bothways.project.project import Project
from bothways.project.reloading import with_new_data

PAIRED, ANALYSIS, SOURCE = 1, 3, 2
OLD, NEW = [1.0, 2.5, 3.0, 4.5, 5.0, 6.5], [1.2, 2.4, 3.6, 4.9, 5.3, 7.4]


def export(path, new=NEW, heading="Sample,Instrument,Result"):
    rows = [f"S{n},{side},{v}" for side, own in (("Old", OLD), ("New", new)) for n, v in enumerate(own)]
    path.write_text("\n".join([heading, *rows]) + "\n")
    return path


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return adding_derived(Project(), bothways.pair(export(tmp_path / "may.csv")))


def changed(project, key, edit, *arguments):
    return followed(project.with_dataset(key, edit(project.datasets[key], *arguments)))


def typed(project, key, row, column, text):
    return changed(project, key, editing.set_cells, np.array([row]), column, [[text]])


def excluding(project, key, row, excluded=True):
    return changed(project, key, editing.set_excluded, np.array([row]), excluded)


def result(project):
    return project.job(project.analyses[ANALYSIS]).run()


def test_it_follows_edits_and_exclusions_and_keeps_its_own(project):
    project = changed(excluding(project, PAIRED, 4), PAIRED, editing.add_column, "d", "", "New - Old")
    project = excluding(typed(project, SOURCE, 7, 2, "2.75"), SOURCE, 0)
    paired = project.datasets[PAIRED]
    assert paired["d"] == pytest.approx([0.25, 0.6, 0.4, 0.3, 0.9])
    assert paired["Old"][paired.excluded].tolist() == [5.0]
    assert [each.key for each in paired.origin.account] == ["excluded", "unmatched"]
    assert result(project).rows == {"read": 5, "used": 4}


def test_reloading_other_rows_under_the_same_ids_moves_no_exclusion(project, tmp_path):
    project = excluding(excluding(project, PAIRED, 1), SOURCE, 8)
    again = bothways.read(export(tmp_path / "may.csv", [v + 1 for v in NEW]))
    project = followed(with_new_data(project, {SOURCE: again}))
    assert [each.excluded for each in project.datasets.values()] == [None, None]
    assert project.datasets[PAIRED]["New"][0] == 2.2


def test_pairs_that_cannot_be_made_again_give_no_result_until_they_can(project):
    broken = typed(project, SOURCE, 1, 0, "S0")
    with pytest.raises(BothwaysError, match=r"could not be made again.*repeats"):
        result(broken)
    assert result(typed(broken, SOURCE, 1, 0, "S1")).rows["used"] == 6


def test_a_renamed_source_or_column_is_followed(project):
    before = project.datasets[SOURCE]
    project = project.with_dataset(SOURCE, editing.redefine_column(before, "Sample", "Tube", "", ""))
    project = following_column(project, SOURCE, before, "Sample", "Tube").renaming(SOURCE, "spring")
    assert typed(project, SOURCE, 0, 2, "9").datasets[PAIRED]["Old"][0] == 9
    assert project.datasets[PAIRED].names == ["Tube", "Old", "New"]


def test_edits_of_its_own_are_never_overwritten(project):
    project = typed(typed(project, PAIRED, 0, 1, "8"), SOURCE, 1, 2, "9")
    assert project.datasets[PAIRED]["Old"][:2].tolist() == [8, 2.5]
    assert any("no longer follow" in note.text and note.warning for note in result(project).notes)


def test_it_is_saved_with_its_links_and_outlives_its_source(project):
    save_project(excluding(project, SOURCE, 0), "a.bothways")
    opened = open_project("a.bothways")
    assert typed(opened, SOURCE, 1, 2, "9").datasets[PAIRED]["Old"][0] == 9
    save_project(opened.without(SOURCE), "b.bothways")
    alone = open_project("b.bothways")
    assert result(alone).rows["used"] == 5
    facts = dict(data_facts(alone.datasets[PAIRED]))
    assert facts["File"] == "may.csv"
    assert "S0" in facts["Unmatched"] and "deleted" in facts["Since then"]


def test_copies_follow_their_own_sources():
    one = example("Two analysers' files, paired by sample")
    twice = one.adding_from(other := example("Two analysers' files, paired by sample"), *other.datasets)
    first, second = (key for key in twice.datasets if twice.source_keys(key))
    assert len(twice.datasets) == 6
    assert not set(twice.source_keys(first)) & set(twice.source_keys(second))
    duplicated = one.adding_from(one, first)
    assert duplicated.source_keys(one.next_id) == one.source_keys(first)


def test_a_stack_follows_its_sources_exclusions_both_ways(project):
    source = project.datasets[SOURCE]
    key = project.next_id
    project = adding_derived(project, derive("stack", [source, replace(source, name="june")], Settings()))
    project = excluding(excluding(project, key, 20), SOURCE, 3)
    assert np.flatnonzero(project.datasets[key].excluded).tolist() == [3, 20]
    assert np.flatnonzero(excluding(project, SOURCE, 3, False).datasets[key].excluded).tolist() == [20]


def run(capsys, line):
    status = main(shlex.split(line))
    out, err = capsys.readouterr()
    return json.loads(out) if "--json" in line and not status else err


def test_another_file_keeps_the_analysis_and_drops_the_exclusions(project, tmp_path, capsys):
    save_project(excluding(excluding(project, PAIRED, 1), SOURCE, 0), "may.bothways")
    export(tmp_path / "june.csv", [v + 1 for v in OLD[:5]] + [7.56], "SAMPLE,Instrument,Value")
    assert "no column called Result" in run(capsys, "run may.bothways --data june.csv")
    (found,) = run(capsys, "run may.bothways --data june.csv --match Result=Value --json")["analyses"]
    assert found["rows"] == {"read": 6, "used": 6}
    assert found["bland_altman"]["bias"] == pytest.approx(1.01)
    assert bothways.run("may.bothways", "june.csv", match="Result=Value")[0].rows["used"] == 6
    assert "write over" in run(capsys, "pair june.csv --out june.csv")


def test_another_file_for_one_of_two_alike_must_be_named(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, values in (("a", OLD), ("b", NEW), ("c", [2 * v + 1 for v in OLD])):
        (tmp_path / f"{name}.csv").write_text("id,K\n" + "".join(f"S{n},{v}\n" for n, v in enumerate(values)))
    run(capsys, "pair a.csv b.csv --by id --save p.bothways")
    assert "Name one with --dataset" in run(capsys, "run p.bothways --data c.csv")
    for more in ("--data c.csv --dataset b", "--data a.csv --data c.csv"):
        assert run(capsys, f"run p.bothways {more} --json")["analyses"][0]["fits"][0][
            "slope"
        ] == pytest.approx(2)


@pytest.mark.parametrize(
    "title",
    ["A long export, paired", "Two analysers' files, paired by sample", "Two loggers, paired by time"],
)
def test_the_command_and_the_python_repeat_the_pairing(title, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bothways.output.shells.WINDOWS", False)  # `run` reads POSIX quoting.
    project = example(title)
    analysis = list(project.analyses.values())[-1]
    project = excluding(excluding(project, 1, 5), analysis.dataset, 9)
    project = changed(project, 1, editing.add_column, "a = b", "", "1 + 1")
    expected, dataset = project.job(analysis).run().as_json(), project.datasets[analysis.dataset]
    first, second = as_command(analysis, dataset, None).splitlines()
    assert not run(capsys, first.removeprefix("bothways "))
    names = {}
    found = run(capsys, second.removeprefix("bothways ") + " --json")
    exec(as_python(analysis, dataset, None), names)
    for again in (found, names["result"].result.as_json()):
        assert (again["fits"], again["left_out"]) == (expected["fits"], expected["left_out"])


def test_times_are_written_as_times(tmp_path):
    times = np.datetime64("2026-03-01T05:00") + np.arange(3, dtype="m8[m]") * 60
    bothways.pair({"t": times, "a": OLD[:3]}, {"t": times, "b": NEW[:3]}, every="1h", out=tmp_path / "o.csv")
    assert (tmp_path / "o.csv").read_text("utf-8-sig").splitlines()[1] == "2026-03-01 05:00,1,1.2"


def test_a_line_is_applied_with_the_textbook_prediction_interval():
    line = bothways.fit(OLD, NEW, method="y-on-x", interval="analytic")
    other = {"Tube": ["a", "b", "c"], "x": [2.0, 9.0, np.nan]}
    applied, at = bothways.apply(line, other), np.array([2.0, 9.0])
    known = stats.linregress(OLD, NEW)
    s = np.sqrt(np.sum((NEW - known.intercept - known.slope * np.array(OLD)) ** 2) / 4)
    half = stats.t.ppf(0.975, 4) * s * np.sqrt(1 + 1 / 6 + (at - np.mean(OLD)) ** 2 / (6 * np.var(OLD)))
    assert applied.names[:2] == ["Tube", "x"]
    for end, sign in (("", 0), (" low", -1), (" high", 1)):
        assert applied[f"Predicted y{end}"][:2] == pytest.approx(
            known.intercept + known.slope * at + sign * half
        )
    assert [applied.column("Extrapolated").cell(row) for row in range(3)] == ["", "yes", ""]
    back = bothways.apply(line, {"signal": [3.0]})
    assert back["Predicted x"] == pytest.approx((3 - known.intercept) / known.slope)


def test_each_group_is_converted_by_its_own_line():
    data = {"g": list("aaabbb"), "x": [1, 2, 3] * 2, "y": [2, 4, 6, 3, 6, 9]}
    applied = bothways.apply(data, {"g": ["B", "a", "c"], "y": [6, 6, 6]}, method="y-on-x", group="g")
    np.testing.assert_allclose(applied["Predicted x"], [2, 3, np.nan])
    assert applied.origin.account[0].key == "no_line"


@pytest.mark.parametrize("title", ["A long export, paired", "Two analysers' files, paired by sample"])
def test_the_report_lists_what_was_unmatched(title, tmp_path):
    project = example(title)
    (analysis,) = project.analyses.values()
    save_report("Report", [(analysis, project.job(analysis).run())], tmp_path / "a.pdf")
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages).split())
    assert all(words in text for words in ("was made", "on one side only", "Row of", "SHA-256"))


def test_criteria_and_styles_outlast_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, bias in (("sodium", 0.1), ("june", 3)):
        rows = "".join(f"{n},{n + bias + n % 3 / 50}\n" for n in range(1, 31))
        (tmp_path / f"{name}.csv").write_text(f"Old,New\n{rows}")
    (tmp_path / "limits.csv").write_text("name,levels,allowable_bias\nSodium,10,1\n")
    before = bothways.agree("sodium.csv", criteria="limits.csv").styled(width=123)
    before.save("p.bothways")
    (after,) = bothways.run("p.bothways", "june.csv")
    assert [each.result.as_json()["levels"][0]["verdict"] for each in (before, after)] == [
        "acceptable",
        "not acceptable",
    ]
    assert after.analysis.styles == before.analysis.styles != {}
