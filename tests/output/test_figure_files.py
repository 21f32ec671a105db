"""What is in the files themselves."""

import re
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

import bothways
from bothways.options import Settings
from bothways.output.figures.figure import Curve, Rule
from bothways.output.pages.presentations import present
from bothways.progress import unwatched
from tests.output.gallery import MARKUP, answer
from tests.support import WORKED_X, WORKED_Y, noisy_line

SVG = "{http://www.w3.org/2000/svg}"
FAR = 1e7 + 10 * np.arange(6)


def points_in(root):
    """Unlike ticks, they are clipped to their panel."""
    return root.findall(f".//{SVG}g[@clip-path]/{SVG}use")


def test_far_from_the_origin_points_stay_on_their_ticks_in_svg(tmp_path):
    bothways.fit(FAR, [1, 3, 2, 5, 4, 6], method="y-on-x").plot(tmp_path / "a.svg", main_panel_only=True)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    labels = {each.text: float(each.get("x")) for each in root.findall(f".//{SVG}text[@x]")}
    dots = [(float(each.get("x")), float(each.get("y"))) for each in points_in(root)]
    assert [x for x, _ in dots] == pytest.approx([labels[f"{x:.0f}"] for x in FAR], abs=0.01)
    (clip,) = root.iter(f"{SVG}rect")
    left, top, width, height = (float(clip.get(key)) for key in ("x", "y", "width", "height"))
    assert all(left < x < left + width and top < y < top + height for x, y in dots)


def test_far_from_the_origin_points_stay_on_their_ticks_in_pdf(tmp_path):
    bothways.fit(FAR, [1, 3, 2, 5, 4, 6], method="y-on-x").plot(tmp_path / "a.pdf", main_panel_only=True)
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    dots, starts = [], []

    def visit(operator, operands, matrix, text_matrix):
        if operator == b"Do":
            dots.append(matrix[4])
        elif operator == b"m":
            starts.append(float(operands[0]))

    text = page.extract_text(visitor_operand_before=visit)
    assert all(f"{x:.0f}" in text for x in FAR)
    assert len(dots) == 6 and np.diff(dots) == pytest.approx(dots[1] - dots[0]) and dots[1] - dots[0] > 50
    assert all(np.abs(np.array(starts) - x).min() < 0.01 for x in dots)


@pytest.mark.parametrize("suffix", ["svg", "pdf"])
def test_names_stay_text(tmp_path, suffix):
    x, y = noisy_line(24)
    path = tmp_path / f"a.{suffix}"
    bothways.fit({"$y^2$": x, "a\x07b": y}, group=MARKUP * 4, method="y-on-x").plot(path, title="50% & <i>")
    text = (
        PdfReader(path).pages[0].extract_text()
        if suffix == "pdf"
        else "".join(ElementTree.parse(path).getroot().itertext())
    )
    assert [name for name in (*MARKUP, "$y^2$", "a b", "50% & <i>") if name not in text] == []


@pytest.mark.parametrize("suffix", ["png", "tiff"])
def test_an_image_has_the_size_and_resolution_asked_for(tmp_path, suffix):
    answer("agree").plot(tmp_path / f"a.{suffix}", width=101.6, height=76.2, dpi=150)
    with Image.open(tmp_path / f"a.{suffix}") as image:
        assert (image.format, image.mode, image.size) == (suffix.upper(), "RGB", (600, 450))
        assert list(map(float, image.info["dpi"])) == pytest.approx([150, 150], abs=0.02)
        assert (213, 94, 0) in {colour for _, colour in image.crop((0, 0, 600, 200)).getcolors(10**6)}


def test_an_image_too_large_is_refused(tmp_path):
    with pytest.raises(bothways.BothwaysError, match="over 200 million pixels"):
        answer("agree").plot(tmp_path / "a.png", width=1000, dpi=2400)


@pytest.mark.parametrize(("suffix", "groups"), [("svg", 1), ("pdf", 40)])
def test_a_million_points_make_a_small_file(tmp_path, suffix, groups):
    x, y = noisy_line(1_000_000)
    group = {"group": np.arange(len(x)) % groups} if groups > 1 else {"exclude": range(1, 20_000)}
    bothways.fit(x, y, method="y-on-x", **group).plot(tmp_path / f"a.{suffix}", small_multiples=True)
    assert 10_000 < (tmp_path / f"a.{suffix}").stat().st_size < 500_000


def test_a_zoomed_view_of_many_points_shows_each_one(tmp_path):
    x = np.arange(50_000.0)
    bothways.fit(x, x % 7, method="y-on-x").plot(
        tmp_path / "a.svg", x_min=99.5, x_max=120.5, main_panel_only=True
    )
    assert len(points_in(ElementTree.parse(tmp_path / "a.svg").getroot())) == 21


def test_the_users_own_matplotlib_settings_change_nothing(tmp_path):
    answer("agree").plot(tmp_path / "a.pdf")
    with matplotlib.rc_context({"text.usetex": True, "text.color": "red", "savefig.bbox": "tight"}):
        answer("agree").plot(tmp_path / "b.pdf")
        assert matplotlib.rcParams["text.color"] == "red"
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("way", ["own", "vertical", "horizontal", "perpendicular"])
@pytest.mark.parametrize("method", ["y-on-x", "x-on-y", "geometric-mean", "york", "theil-sen"])
def test_each_segment_runs_from_its_point_to_the_line(method, way, log):
    result = bothways.fit(WORKED_X, WORKED_Y, method=method, x_cv=0.1, y_sd=3, log_x=log, log_y=log)
    display = Settings({"segments": True, "residuals": way, "error_bars": False, "band": "none"})
    marks = present(result.result, display).pages()[0].figure(unwatched).panels[0].marks
    (curve,), (rule,) = ([mark for mark in marks if isinstance(mark, kind)] for kind in (Curve, Rule))
    scale = np.log10 if log else np.array
    assert np.array([curve.x[::3], curve.y[::3]]) == pytest.approx(scale([WORKED_X, WORKED_Y]))
    assert curve.y[1::3] == pytest.approx(result.intercept + result.slope * curve.x[1::3], rel=1e-12)
    assert rule.line.slope == result.slope


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([2, 2, 2], [1, 2, 3]),
        ([0, 1, 0], [0, 0, 0]),
        ([1, 2], [1, 3]),
        ([1e-150, 3e-150, 4e-150], [1e150, 2e150, 5e150]),
    ],
)
@pytest.mark.parametrize("kind", ["fit", "agree"])
def test_degenerate_data_still_make_every_page(tmp_path, kind, x, y):
    getattr(bothways, kind)(x, y, method="default").report(tmp_path / "a.pdf")
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages)
    assert f"{len(x)} of {len(x)} rows used" in text and not re.search(r"\b(nan|inf|None)\b", text)
