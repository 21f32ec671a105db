"""Styles as they reach files, from Python and the command line, and how good the unstyled figure is."""

import json
import re
from datetime import datetime, timedelta
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader
from pypdf.generic import DictionaryObject
from scipy.optimize import minimize_scalar

import bothways
from bothways.data.times import TimeScale
from bothways.options import Settings
from bothways.output.figures import maths
from bothways.output.figures.figure import Axis, Curve, Rule
from bothways.output.figures.ticks import axis_ticks
from bothways.output.pages.presentations import present
from bothways.progress import unwatched
from bothways.project.appearance import STYLE_OPTIONS
from bothways.project.file import open_project
from tests.output.style_cases import SAMPLES, STYLES, table
from tests.output.test_layout import assert_nothing_collides, laid_out, texts

SVG = "{http://www.w3.org/2000/svg}"


def fit(**options):
    return bothways.fit(data=table(), x="mass", y="length", **{"method": "y-on-x"} | options)


def figure_of(answer, **display):
    return present(answer.result, Settings(display)).pages()[0].figure(unwatched)


def svg(answer, tmp_path, **options):
    answer.plot(tmp_path / "a.svg", **options)
    return (tmp_path / "a.svg").read_text(encoding="utf-8")


def words(content):
    return ["".join(each.itertext()).strip() for each in ElementTree.fromstring(content).iter(f"{SVG}text")]


def test_every_option_has_a_case():
    assert {option.key for option in STYLE_OPTIONS} == set(STYLES)


def test_every_option_is_saved_and_opened_again(tmp_path):
    styled = fit().styled(**STYLES)
    styled.save(tmp_path / "a.bothways")
    (analysis,) = open_project(tmp_path / "a.bothways").analyses.values()
    assert analysis.styles == styled.analysis.styles and len(analysis.styles["plot"].given) == len(STYLES)


def test_a_lone_line_is_solid_and_the_selected_one_is_the_widest():
    def rules(answer, **display):
        marks = figure_of(answer, **display).panels[0].marks
        return {mark.key: mark.pen for mark in marks if isinstance(mark, Rule)}

    assert rules(fit(method="x-on-y"))["x-on-y"].dash == ()
    pens = rules(fit(method="default"), selected="x-on-y")
    assert pens["x-on-y"].dash == () and pens.pop("x-on-y").width > 2 * max(p.width for p in pens.values())


@pytest.mark.parametrize("width", [84, 174])
@pytest.mark.parametrize("slope", [1, 0, -1])
def test_the_equation_stands_inside_the_axes_clear_of_the_points(slope, width):
    rng = np.random.default_rng(1)
    x = rng.uniform(size=400)
    y = slope * x + rng.uniform(size=400) * 0.3
    canvas = laid_out(figure_of(bothways.fit(x, y, method="y-on-x")), width=width)
    (equation,) = canvas.axes[0].texts
    r_squared = float(re.search(r"R\^2\$ = ([\d.]+)", equation.get_text())[1])
    assert r_squared == pytest.approx(np.corrcoef(x, y)[0, 1] ** 2, abs=6e-4)
    assert_nothing_collides(canvas)


def test_an_isochron_quotes_its_age_with_the_unit_and_its_mswd():
    x = np.array([100.0, 200, 300, 400])
    y = 0.5 + np.expm1(1.666e-5 * 150) * x + [0.001, -0.001, -0.001, 0.001]
    answer = bothways.fit(
        x, y, method="york", x_sd=0, y_sd=0.001, derived="Age, Ma = age", decay_constant=1.666e-5
    )
    _, age, last = map(maths.as_plain, figure_of(answer).panels[0].equation)
    assert re.match(r"Age = 150\.0+ Ma \(95% CI", age) and last == "MSWD = 2, n = 4"


def test_neither_an_excluded_point_nor_a_huge_error_bar_sets_the_axes():
    answer = bothways.fit([1, 2, 3, 4, 500], [1, 2, 4, 4, 900], y_sd=[1, 80, 1, 1, 1], exclude=[5])
    (_, right), (bottom, top) = figure_of(answer).panels[0].spans
    assert right < 5 and 0 < bottom < 1 and 4 < top < 5


def test_log_axes_have_minor_ticks_and_powers_of_ten():
    canvas = laid_out(figure_of(bothways.fit([1, 12, 90], [1e5, 2e7, 1e9], log_x=True, log_y=True)))
    minor = 10 ** canvas.axes[0].xaxis.get_minorticklocs()
    assert {3, 4, 30, 40, 90} <= set(minor.round(6)) and "10$^{7}$" in [
        each.get_text() for each in texts(canvas)
    ]


def test_typed_mathematics_is_typeset_and_the_words_beside_it_stay_whole(tmp_path):
    label = r"Stellar mass ($M_\odot$), in \$"
    said = words(svg(fit(), tmp_path, x_label=label))
    assert "Stellar mass (" in said and "), in $" in said and any("⊙" in each for each in said)
    fit().plot(tmp_path / "a.pdf", x_label=label)
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    assert "Stellar mass (" in page.extract_text()
    assert {font.get_object()["/Subtype"] for font in page["/Resources"]["/Font"].values()} == {"/Type0"}


@pytest.mark.parametrize("label", ["Cost ($) in $/kg", "From $5 to $10", "One $"])
def test_dollars_of_money_stay(label, tmp_path):
    assert label in words(svg(fit(), tmp_path, title=label))


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        (r"$\sigma_e$ <b>", "<i>σ</i><sub><i>e</i></sub> &lt;b&gt;"),
        (r"$^{87}$Sr", "<sup>8</sup><sup>7</sup>Sr"),
        (r"$\Delta\mathrm{T}\pm x$", "ΔT±<i>x</i>"),
    ],
)
def test_mathematics_for_the_screen(typed, html):
    assert maths.as_html(maths.typed(typed)) == html


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"point_color": "blurple"}, "a colour's name or code"),
        ({"line_width": "y-on-x=99"}, "from 0.1 to 10"),
        ({"legend_at": "2,2"}, "top-left"),
        ({"note": "hello"}, "X,Y,TEXT"),
        ({"x_label": r"$\nosuch{x}$"}, "cannot be read"),
        ({"color_column": "nothing"}, "no column called"),
        ({"beside": "nothing"}, "no analysis or page"),
        ({"style": "nothing.json"}, "Cannot read nothing.json"),
    ],
)
def test_a_bad_style_is_refused_with_its_cause(options, reason, tmp_path):
    with pytest.raises(bothways.BothwaysError, match=reason):
        fit().plot(tmp_path / "a.svg", **options)


def test_colouring_by_a_column_keeps_one_line_and_every_point():
    axes = laid_out(figure_of(fit()), color_column="site", point_color=("South=#123456",)).axes[0]
    drawn = {
        line.get_markerfacecolor()[:3]: line.get_xdata() for line in axes.lines if line.get_ls() == "None"
    }
    south = np.array(table()["mass"])[np.array(table()["site"]) == "South"]
    assert len(drawn) == 3 and drawn[0x12 / 255, 0x34 / 255, 0x56 / 255] == pytest.approx(south)
    assert sum(line.get_ls() != "None" for line in axes.lines) == 1


def test_labels_are_the_files_own_text_and_do_not_overlap():
    answer = bothways.fit(data={"x": [1, 1.001, 2, 3], "y": [1, 1, 3, 2], "id": ["$a$", "b", "c", "d"]})
    canvas = laid_out(
        figure_of(answer, equation=False), label_column="id", label_rows=(1, 2, 4), no_legend=True
    )
    assert [each.get_text() for each in canvas.axes[0].texts] == [r"\$a\$", "b", "d"]
    assert_nothing_collides(canvas)


def test_a_value_with_a_name_reaches_only_that_line(tmp_path):
    content = svg(fit(method="default"), tmp_path, line_color={"x-on-y": "#010203"}, no_legend=True)
    assert content.count("#010203") == 1


def test_another_analysis_can_be_laid_over_or_set_beside_and_is_saved_too(tmp_path):
    other = bothways.fit(np.array([20.0, 25, 30]), np.array([5.0, 15, 25]), method="y-on-x")
    styled = fit().styled(overlay={"Last year": other}, beside=other.styled(title="Second"))
    said = words(svg(styled, tmp_path))
    assert {"(a)", "(b)", "Second", "Last year:"} <= set(said) and said.count("− 35") == 2
    styled.save(tmp_path / "a.bothways")
    assert len(open_project(tmp_path / "a.bothways").analyses) == 3
    with pytest.raises(bothways.BothwaysError, match="other kinds of axes"):
        fit(log_x=True).plot(tmp_path / "a.svg", overlay=other)


def test_a_style_file_gives_the_same_figure_as_its_options(tmp_path):
    look = {"point_color": "red", "font": "times", "frame": True}
    (tmp_path / "style.json").write_text(json.dumps(look))
    assert svg(fit(), tmp_path, style=tmp_path / "style.json") == svg(fit(), tmp_path, **look)


def test_dates_are_on_the_axis_in_its_limits_and_in_the_equation(tmp_path):
    days = [datetime(2024, 1, 1) + timedelta(days=10 * n) for n in range(SAMPLES)]
    answer = bothways.fit(data={"day": days, "y": 0.5 * np.arange(SAMPLES)}, x="day", y="y", method="y-on-x")
    said = " ".join(words(svg(answer, tmp_path, x_min="2024-02-10", x_max="2024-06-20")))
    assert "Mar 2024 Apr May Jun" in said and "Feb" not in said
    assert "= 0.05 x" in said and "in days since 2024-01-01" in said


@pytest.mark.parametrize(
    ("days", "labels"),
    [
        ((0.9, 1.3), ["00:00\n2 Jan 1970", "03:00", "06:00"]),
        ((360, 372), ["27 Dec\n1970", "31 Dec", "4 Jan\n1971", "8 Jan"]),
        ((100, 1500), ["1971", "1972", "1973", "1974"]),
    ],
)
def test_date_ticks_fall_on_round_times(days, labels):
    assert [text for _, text in axis_ticks(Axis(time=TimeScale(0.0, "day")), *days, 40, False)] == labels


def test_styles_and_overlays_reach_the_report(tmp_path):
    fit().styled(point_color="#ff0000", overlay=fit(method="x-on-y").styled(line_width=2)).report(
        tmp_path / "a.pdf"
    )
    fit().report(tmp_path / "b.pdf")

    def colours(name):
        forms = [each for page in PdfReader(tmp_path / name).pages for each in streams(page)]
        return {
            found
            for each in forms
            for found in re.findall(rb"([\d.]+ [\d.]+ [\d.]+) (?:scn|rg|SCN|RG)", each)
        }

    def streams(holder):
        yield holder.get_contents().get_data() if hasattr(holder, "get_contents") else holder.get_data()
        for each in holder.get("/Resources", DictionaryObject()).get_object().get("/XObject", {}).values():
            yield from streams(each.get_object())

    added = {
        tuple(round(255 * float(part)) for part in each.split())
        for each in colours("a.pdf") - colours("b.pdf")
    }
    assert added == {(255, 0, 0), (213, 94, 0)}


def test_parallel_lines_have_the_likeliest_slope_when_each_group_has_its_own_variance():
    x, y, site = (np.array(table()[name]) for name in ("mass", "length", "site"))
    common = minimize_scalar(lambda b: sum(np.log((y - b * x)[site == each].var()) for each in set(site))).x
    marks = figure_of(fit(group="site", interval="analytic"), parallel_lines=True).panels[0].marks
    slopes = [np.diff(mark.y[:2])[0] / np.diff(mark.x[:2])[0] for mark in marks if isinstance(mark, Curve)]
    assert slopes == pytest.approx([common] * 3, rel=1e-6)
