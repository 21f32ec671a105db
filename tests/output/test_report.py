"""The report, read back from its PDF, and the methods paragraph."""

import hashlib
import re

import pytest
from pypdf import PdfReader

import bothways
from bothways.methods.registry import METHODS
from bothways.output.pages.fit.prose import line_name
from bothways.output.report.document import save_report
from bothways.output.report.tables import table_blocks
from bothways.output.tables.table import Table, estimates, words
from tests.output.gallery import MARKUP, answer
from tests.support import WORKED_X, WORKED_Y, noisy_line


def text_of(path):
    """Without its spaces, which a PDF does not keep reliably."""
    return squeezed("".join(page.extract_text() for page in PdfReader(path).pages))


def squeezed(text):
    return re.sub(r"\s", "", text)


def missing(path, *phrases):
    text = text_of(path)
    return [phrase for phrase in phrases if squeezed(phrase) not in text]


def test_a_report_says_where_everything_came_from(tmp_path):
    source, report = tmp_path / "assay.csv", tmp_path / "a.pdf"
    source.write_text("x;y\n1;20\n2;10\n3;40\n4;30\n5;50\n6;<0,5\n7;0\n99;1\n")
    options = {"decimal": "comma", "exclude": [8], "filter": "x < 50", "formula": "z = 2 * x"}
    bothways.fit(source, method="y-on-x", seed=77, limits="leave-out", **options).report(report)
    assert not missing(
        report,
        "Fit: assay",
        "5 of 8 rows used",
        "Y on X 8 −3 to 19",
        "y is only a limit 6 <0,5",
        "Excluded row 8",
        "Formula z = 2 * x",
        "decimal = comma",
        "Seed 77",
        f"Bothways {bothways.__version__}",
        hashlib.sha256(source.read_bytes()).hexdigest(),
    )
    assert not [image for page in PdfReader(report).pages for image in page.images]


def test_names_stay_text(tmp_path):
    x, y = noisy_line(24)
    bothways.fit({"#read(1)": x, "$y^2$ @a": y}, group=MARKUP * 4, method="y-on-x").report(tmp_path / "a.pdf")
    assert not missing(tmp_path / "a.pdf", *MARKUP, "$y^2$ @a against #read(1)")


def test_a_project_report_has_every_analysis_even_one_that_failed(tmp_path):
    answers = [answer(name) for name in ("agree", "loop", "optimise", "batch")]
    entries = [(each.analysis, each.result) for each in answers] + [(answers[1].analysis, "No such column.")]
    save_report("Study #1", entries, tmp_path / "a.pdf")
    phrases = (
        "Study #1",
        "Bias at the decision levels",
        "Loop: data",
        "Optimiser: data",
        "Urea",
        "No result. No such",
    )
    assert not missing(tmp_path / "a.pdf", *phrases)


def test_long_names_in_40_groups_stay_within_the_margins(tmp_path):
    answer("many groups").report(tmp_path / "a.pdf")
    pages, starts = PdfReader(tmp_path / "a.pdf").pages, []

    def note_start(text, matrix, text_matrix, *font):
        starts.extend([matrix[4] + text_matrix[4]] * bool(text.strip()))

    # The first pages hold the table of lines.
    text = squeezed("".join(page.extract_text(visitor_text=note_start) for page in pages[:3]))
    assert len(pages) < 12 and min(filter(None, starts)) > 56 and max(starts) < 595 - 56
    assert all(f"floodplain{n}" in text for n in range(0, 40, 4))


def test_a_table_too_wide_for_the_page_is_split_and_its_wide_names_wrap():
    fields = [words("Group", ["W" * 25])]
    for name in "ABCDE":
        fields += estimates(name, [-1.23456e-3], [(-1.23457e-3, -1.23455e-3)], 0.95)
    parts = table_blocks(Table("Lines", fields))
    assert [part["header"] for part in parts] == [
        ["Group", "A", "95% CI", "B", "95% CI"],
        ["Group", "C", "95% CI", "D", "95% CI"],
        ["Group", "E", "95% CI"],
    ]
    assert parts[0]["wraps"] == [True, False, False, False, False]


def test_the_methods_paragraph():
    result = bothways.fit(
        {"Old": [*WORKED_X, 6, 7], "New": [*WORKED_Y, None, 0]},
        method="geometric-mean",
        exclude=[7],
        level=0.9,
    )
    paragraph, reference = result.methods_paragraph().split("\n\n")
    assert paragraph.startswith(
        "We fitted a straight line to New (Y) against Old (X), using 5 of 7 rows. We left out 1 row by hand "
        "and 1 row in which New is blank. The geometric mean line (Warton et al. 2006) is "
    )
    assert "The 90% confidence intervals are analytic, with t on n − 2 degrees of freedom." in paragraph
    assert reference.startswith("Warton DI")


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_only_people_and_letters_keep_their_capitals(method):
    proper = method.name.startswith(("Y ", "X ", "YFE", "BCES", "Deming", "York", "Theil", "Passing"))
    assert line_name(method)[len("the ")].isupper() == proper


def test_a_report_in_parts_has_the_same_pages_in_the_same_order(tmp_path, monkeypatch):
    batch = answer("batch")
    batch.report(tmp_path / "whole.pdf")
    monkeypatch.setattr("bothways.output.report.document.MAX_FIGURES_AT_ONCE", 1)
    monkeypatch.setattr("bothways.output.report.document.FIGURES_IN_A_PART", 1)
    batch.report(tmp_path / "parts.pdf")
    whole, parts = (PdfReader(tmp_path / name) for name in ("whole.pdf", "parts.pdf"))
    total = f" of {len(whole.pages)}"
    assert [squeezed(page.extract_text()) for page in parts.pages] == [
        squeezed(page.extract_text().removesuffix(total)) for page in whole.pages
    ]
    bookmarks = [
        [
            (mark.title, each.get_destination_page_number(mark))
            for mark in each.outline
            if isinstance(mark, dict)
        ]
        for each in (whole, parts)
    ]
    assert len(bookmarks[0]) > 2 and bookmarks[0] == bookmarks[1]


def test_a_heading_is_not_broken_inside_a_word():
    fields = [words("standard_concentration_mg_ml", ["1"]), words("Standards within tolerance", ["2"])]
    headers = table_blocks(Table("", fields))[0]["header"]
    assert headers == ["standard_concentration_mg_ml", "Standards\nwithin\ntolerance"]


def test_a_report_of_generated_data_gives_the_truth(tmp_path):
    noisy = bothways.generate(x_slope=4, y_slope=6, x_noise=15)
    bothways.fit(noisy, method="y-on-x").report(tmp_path / "a.pdf")
    assert not missing(tmp_path / "a.pdf", "slope 1.5, intercept 0", "SD 15 in X and 5 in Y")
