"""The check of an installation."""

import json
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pypdf
import pytest

import bothways
from bothways.cli import commands
from bothways.installation import checking
from bothways.installation.cases import CASES, ELEVEN, NORRIS
from bothways.methods.registry import METHODS
from tests.peers import answers


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


def test_every_method_has_a_case():
    assert {case.method for case in CASES} == set(METHODS)


def test_the_command_writes_a_dated_record_with_versions_expected_and_found(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    before = date.today()
    assert commands.main(["check"]) == 0
    (path,) = tmp_path.glob("*.pdf")
    text = text_of(path)
    assert any(str(day) in path.name and str(day) in text for day in (before, date.today()))
    assert path.name in capsys.readouterr().out
    assert "Passed" in text and bothways.__version__ in text and np.__version__ in text
    assert text.count("1.00211681802") == 2 and "National Institute of Standards" in text


def test_a_value_just_outside_its_tolerance_fails(tmp_path, monkeypatch, capsys):
    wrong = replace(CASES[0], expected={"slope": 1.00211681802045 * (1 + 2e-10)})
    monkeypatch.setattr(checking, "CASES", (wrong, CASES[1]))
    assert commands.main(["check", "--json", "--report", str(tmp_path / "record.pdf")]) == 1
    found = json.loads(capsys.readouterr().out)
    assert not found["passed"] and [case["passed"] for case in found["cases"]] == [False, True]
    assert "Failed: 1 of 2 cases differ: y-on-x (Norris)" in text_of(tmp_path / "record.pdf")


def test_a_case_that_cannot_run_fails_and_is_recorded(tmp_path, monkeypatch):
    def broken(*columns, **options):
        raise ImportError("a library is missing")

    monkeypatch.setattr(checking, "fit", broken)
    assert not any(result.passed for result in bothways.check(tmp_path / "record.pdf").results)
    assert "ImportError: a library is missing" in text_of(tmp_path / "record.pdf")


@pytest.mark.parametrize(
    "case", [case for case in CASES if case.data is ELEVEN], ids=lambda case: case.method
)
def test_the_expected_values_are_the_peers_own(case):
    assert ELEVEN.text.split() == (Path(answers.HERE) / "data" / "small.csv").read_text().split()
    expected = json.loads(json.dumps(case.expected))
    assert any(
        expected.items() <= each["expected"].items() and each["peer"] in case.source.lower()
        for each in answers.CASES
        if each["data"] == "small" and each["options"]["method"] == case.method
    )


def test_norris_is_as_nist_publishes_it(shared):
    lines = (shared / "real" / "Norris.dat").read_text().splitlines()
    assert [pair.split(",")[::-1] for pair in NORRIS.text.split()[1:]] == [
        row.split() for row in lines[60:96]
    ]
    certified = {
        float(word) for row in lines[30:37] for word in row.split() if word[-1].isdigit() and "." in word
    }
    assert set(CASES[0].expected.values()) == certified
