"""The project file gives back what went in, and refuses what it cannot."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bothways.analyses.registry import KINDS
from bothways.data.dataset import Column, Dataset
from bothways.data.origin import Generated, Origin, Source
from bothways.data.readers import READING_OPTIONS
from bothways.errors import BothwaysError
from bothways.options import Kind, Option, Settings
from bothways.points.generator import GENERATOR_OPTIONS
from bothways.project.appearance import DISPLAY_OPTIONS, STYLE_OPTIONS
from bothways.project.examples import example, example_titles
from bothways.project.file import FORMAT_VERSION, open_project, save_project
from bothways.project.project import Analysis, Project
from tests.project.whole import contents, small

FIXTURES = Path(__file__).parent / "fixtures"
VERSION_1 = FIXTURES / "version-1.bothways"
texts = st.text("a x0=\"'\\\n\0µ北𝑥", max_size=6) | st.sampled_from(["row", "excluded", "c0"])


@st.composite
def settings_of(draw, options):
    given = {}
    for option in draw(st.lists(st.sampled_from(options), max_size=4)):
        low, high = max(option.low, -1e15), min(option.high, 1e15)
        one = {
            Kind.NUMBER: lambda: st.floats(low, high),  # noqa: B023
            Kind.INTEGER: lambda: st.integers(int(low), int(high)),  # noqa: B023
            Kind.SWITCH: st.booleans,
            Kind.CHOICE: lambda: st.sampled_from(list(option.choices)),  # noqa: B023
        }.get(option.kind, lambda: texts)()
        given[option.key] = draw(st.lists(one, max_size=3) if option.many else one)
    return Settings.parse(options, given)


@st.composite
def datasets(draw):
    rows = draw(st.integers(0, 4))

    def each_row(cell):
        return draw(st.lists(cell, min_size=rows, max_size=rows))

    def column(name, values, unit="", formula=""):
        text = pl.Series(each_row(st.none() | texts), dtype=pl.String) if draw(st.booleans()) else None
        return Column(name, np.array(each_row(values), float), unit, text, formula)

    reading, first = settings_of(READING_OPTIONS), draw(st.integers(1, 99))
    return Dataset(
        draw(texts),
        tuple(
            replace(
                column(draw(texts), st.floats(), draw(texts), draw(texts)),
                hidden=draw(st.booleans()),
                heading=draw(texts),
            )
            for _ in range(draw(st.integers(1, 3)))
        ),
        draw(
            st.sampled_from(
                [None, range(first, first + rows), np.array(each_row(st.integers(1, 10**8)), int)]
            )
        ),
        tuple(draw(st.lists(st.tuples(st.integers(1, 99), texts), max_size=2))),
        tuple(draw(st.lists(texts, max_size=2))),
        exclusions=column("excluded", st.sampled_from([1.0, np.nan])) if draw(st.booleans()) else None,
    ).with_origin(
        draw(
            st.just(Origin())
            | st.builds(
                Source, st.just(str(Path("a b.csv").resolve())), texts, texts, reading, reading, st.booleans()
            )
            | st.builds(Generated, settings_of(GENERATOR_OPTIONS))
        )
    )


@st.composite
def projects(draw):
    project = Project()
    for dataset in draw(st.lists(datasets(), max_size=2)):
        key, project = project.next_id, project.adding_dataset(dataset)
        for kind in draw(st.lists(st.sampled_from(list(KINDS)), max_size=2)):
            own, display = draw(settings_of(KINDS[kind].options)), draw(settings_of(DISPLAY_OPTIONS))
            styles = draw(
                st.dictionaries(
                    texts, settings_of([each for each in STYLE_OPTIONS if type(each) is Option]), max_size=2
                )
            )
            project = project.adding_analysis(Analysis(draw(texts), kind, key, own, display, styles))
    return project.without(draw(st.integers(0, 6)))


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(projects())
def test_any_project_comes_back_as_it_was(tmp_path_factory, project):
    path = tmp_path_factory.getbasetemp() / "any.bothways"
    save_project(project, path)
    assert contents(open_project(path)) == contents(project)


@pytest.mark.parametrize("title", example_titles())
def test_each_example_comes_back_as_it_was(tmp_path, title):
    save_project(example(title), tmp_path / "a.bothways")
    assert contents(open_project(tmp_path / "a.bothways")) == contents(example(title))


def test_every_released_format_version_has_a_fixture():
    assert {path.stem for path in FIXTURES.glob("*.bothways")} == {
        f"version-{n + 1}" for n in range(FORMAT_VERSION - 1)
    }


def test_version_1_keeps_its_data():
    assay, noisy, empty = open_project(VERSION_1).datasets.values()
    assert [[column.cell(row) for row in range(len(assay))] for column in assay.columns] == [
        ["007", "008", "009", "010", "011", "012", "013", "015"],
        ["1", "2", "3", "4", "5", "6", "7", "900"],
        ["20", "10", "40", "30", "50", "<0,5", "0.25", "60"],
        ["北", "北", "=1+1", "=1+1", "北", "北", "北", "北"],
        ["2", "4", "6", "8", "10", "12", "14", "1800"],
    ]
    assert [column.title for column in assay.columns] == ["Sample", "Größe (µm)", "y", "Site", "twice (µm)"]
    assert assay.columns[4].formula == "2 * Größe"
    assert assay.row_numbers(np.arange(8)).tolist() == [3, 4, 5, 6, 7, 8, 9, 11]
    assert (assay.skipped, assay.remarks) == (((1, "title"),), ("A remark.",))
    assert np.flatnonzero(assay.excluded).tolist() == [6] and assay.exclusions.cell(6) == "clotted"
    source = assay.source
    assert (source.path, source.sha256, source.table, source.edited) == (
        str(FIXTURES / "data" / "assay.csv"),
        "ab" * 32,
        "May",
        True,
    )
    assert source.reading.given == {"decimal": "comma"} and source.detected.given["header_row"] == 2
    assert noisy.generator.given == {"n_max": 20, "x_noise": 2, "seed": 7}
    assert noisy["y"].tolist() == list(range(0, 41, 2))
    assert (empty.name, empty.names, len(empty)) == ("Empty", ["x", "y"], 0)


def test_version_1_keeps_every_setting():
    def as_written(settings):
        return json.loads(json.dumps(settings.given))

    with zipfile.ZipFile(VERSION_1) as archive:
        written = json.loads(archive.read("project.json"))["analyses"]
    assert len(written) == 11
    for entry in written[:4]:
        entry["settings"]["filter"] = "twice < 100"
    for entry in written[6:]:
        entry["settings"]["for_dataset"] = ["Assay: filter = twice < 100"]
    written[4]["settings"] |= {"x": "xn", "y": "yn"}
    written[5]["settings"]["for_dataset"] = [
        *("Assay: filter = twice < 100", "Assay: x = Größe", "Assay: y = y"),
        *("Noisy: x = xn", "Noisy: y = yn", "Empty: x = x", "Empty: y = y"),
    ]
    for entry in written:
        if entry["kind"] in ("fit", "loop", "simulate") and entry is not written[4]:
            entry["settings"]["limits"] = "leave-out"
    assert written == [
        {"id": key, **vars(each), "settings": as_written(each.settings), "display": as_written(each.display)}
        | {"styles": {page: as_written(style) for page, style in each.styles.items()}}
        for key, each in open_project(VERSION_1).analyses.items()
    ]


def test_version_1_gives_the_worked_example():
    project = open_project(VERSION_1)
    fit, agree, loop, optimise, simulation, batch = (
        project.job(each).run() for each in list(project.analyses.values())[:6]
    )
    slopes = [line.slope for result in (fit, agree, loop) for line in result.fits]
    assert slopes == pytest.approx([8, 8.3651164207, 12.5, 12.5, 10])
    assert optimise.trace[-1].line.slope == pytest.approx(12.4552871893)
    assert simulation.true_slope == 2
    assert (list(batch.results), list(batch.failures)) == (["Assay", "Noisy"], ["Empty"])


def rewritten(path, change, compression=zipfile.ZIP_STORED):
    save_project(small(), path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("project.json"))
    change(manifest, members)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in ({"project.json": json.dumps(manifest)} | members).items():
            archive.writestr(name, content)
    return path.read_bytes()


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_newer_version_is_refused_whatever_else_has_changed(tmp_path, compression):
    path, newer = (
        tmp_path / "a.bothways",
        {"format_version": FORMAT_VERSION + 1, "written_by": "9.1", "datasets": 0},
    )
    before = rewritten(path, lambda manifest, members: manifest.update(newer), compression)
    with pytest.raises(BothwaysError, match=r"a\.bothways was saved by a newer Bothways \(9\.1\)"):
        open_project(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda manifest, members: members.clear(), r"a part is missing.*data/1\.parquet"),
        (lambda manifest, members: members.update({"data/1.parquet": b"PAR1"}), "(?i)parquet"),
        (lambda manifest, members: manifest.pop("analyses"), "a part is missing.*analyses"),
        (lambda manifest, members: manifest.update(format="other"), "another format"),
        (lambda manifest, members: manifest["datasets"][0].update(rows=4), "does not match"),
        (lambda manifest, members: manifest["datasets"][0].update(rows=10**12), "past the limits"),
        (lambda manifest, members: manifest["analyses"][0].update(dataset=9), "has no data set"),
        (
            lambda manifest, members: manifest["analyses"][0].update(settings={"yfe": 7}),
            "yfe must be from 0 to 1",
        ),
    ],
)
def test_a_damaged_project_is_refused_with_the_reason(tmp_path, change, reason):
    path = tmp_path / "a.bothways"
    before = rewritten(path, change)
    with pytest.raises(BothwaysError, match="is damaged") as refusal:
        open_project(path)
    assert refusal.match(reason) and path.read_bytes() == before


def test_a_cut_or_a_flipped_bit_never_gives_other_contents(tmp_path):
    path, rng, refused = tmp_path / "a.bothways", np.random.default_rng(0), 0
    save_project(small(), path)
    whole = path.read_bytes()
    for trial in range(400):
        damaged, place = bytearray(whole), rng.integers(len(whole))
        damaged[place] ^= 1 << rng.integers(8)
        path.write_bytes(damaged if trial % 8 else whole[:place])
        try:
            assert contents(open_project(path)) == contents(small())
        except BothwaysError:
            refused += 1
    assert refused > 300
