import urllib.request

import numpy as np
import pytest
from astropy import units
from astropy.coordinates import SkyCoord
from astropy.io import fits
from astropy.table import MaskedColumn, Table
from astropy.time import Time

from bothways.data.readers import DATASET, read
from bothways.errors import BothwaysError
from bothways.options import Settings

KINDS = ["fits", "votable", "votable binary2", "ascii.ecsv", "ascii.ipac"]
VOTABLE = """<?xml version="1.0"?>{}<VOTABLE version="1.3"><RESOURCE><TABLE {}>
<FIELD name="x" datatype="double" {}/><DATA>{}</DATA></TABLE></RESOURCE></VOTABLE>"""
ROWS = "<TABLEDATA><TR><TD>1</TD></TR></TABLEDATA>"
RULE = "-" * 70
MRT = f"""Title: Generated galaxies
{"=" * 70}
Byte-by-byte Description of file: table1.txt
{RULE}
   Bytes Format Units   Label     Explanations
{RULE}
   1-  6 A6     ---     Name      Name
   8- 12 F5.2   [solMass] log(M)  Mass
  13- 16 F4.2   ---   e_log(M)    Its error
  18- 22 F5.1   furlong Vf        ?=-9.9 Speed
{RULE}
NGC 1  10.250.10 120.5
NGC 22  9.500.25  -9.9
"""


def galaxies():
    return Table(
        {
            "name": ["NGC 1", "NGC 2", "NGC 3"],
            "speed": np.array([3.8, 0.1, 250.7], np.float32) * units.km / units.s,
            "count": MaskedColumn([4, 5, 9], mask=[False, True, False]),
        }
    )


def written(path, table, kind):
    options = {"tabledata_format": "binary2"} if kind.endswith("binary2") else {}
    table.write(path, format=kind.split()[0], **options)
    return path


@pytest.mark.parametrize("kind", KINDS)
def test_names_units_blanks_and_decimals(tmp_path, kind):
    (data,) = read(written(tmp_path / "survey.dat", galaxies(), kind))
    assert data.name == "survey"
    assert {column.title: [column.cell(row) for row in range(3)] for column in data.columns} == {
        "name": ["NGC 1", "NGC 2", "NGC 3"],
        "speed (km/s)": ["3.8", "0.1", "250.7"],
        "count": ["4", "", "9"],
    }


@pytest.mark.parametrize("text", [MRT, MRT + RULE, MRT.replace("\n", "\r")], ids=["plain", "ruled", "CR"])
def test_a_journals_table(load, text):
    data = load(text)
    assert [column.title for column in data.columns] == [
        "Name",
        "log(M) (dex(solMass))",
        "e_log(M)",
        "Vf (furlong)",
    ]
    assert (data["log(M)"].tolist(), data["e_log(M)"].tolist()) == ([10.25, 9.5], [0.1, 0.25])
    assert [data.column("Vf").cell(row) for row in (0, 1)] == ["120.5", ""]


def test_times_coordinates_and_arrays(tmp_path):
    table = Table(
        {
            "when": Time(["1970-01-02", "1970-01-03"]),
            "at": SkyCoord([1, 2], [3, 4], unit="deg"),
            "band": np.eye(2),
        }
    )
    (data,) = read(written(tmp_path / "t", table, "ascii.ecsv"))
    assert (data.names, data["when"].tolist()) == (["when", "at.ra", "at.dec"], [86400, 172800])
    assert data.column("when").is_time
    assert "“band”" in data.remarks[0]


def test_each_table_of_a_fits_file(tmp_path):
    tables = [fits.BinTableHDU(galaxies()[:count], name=name) for count, name in ((2, "NEAR"), (3, "FAR"))]
    fits.HDUList([fits.PrimaryHDU(np.eye(2)), *tables]).writeto(path := tmp_path / "t.fits")
    assert [(data.name, len(data)) for data in read(path)] == [("NEAR", 2), ("FAR", 3)]
    assert [data.source.table for data in read(path, Settings().setting(DATASET, "far"))] == ["FAR"]


def test_blanks_in_a_fits_table_of_text(tmp_path, load):
    columns = [
        fits.Column("n", "I4", "m", null="*", array=[111, 222, 333]),
        fits.Column("y", "F4.1", array=[1.5] * 3),
    ]
    fits.TableHDU.from_columns(columns).writeto(path := tmp_path / "t.fits")
    data = load(path.read_bytes().replace(b" 111", b"    ").replace(b" 222", b"   *"))
    assert [data.column("n").cell(row) for row in range(3)] == ["", "", "333"]
    assert (data.column("n").unit, data["y"][0]) == ("m", 1.5)


def test_an_image_is_not_a_table(tmp_path):
    fits.PrimaryHDU(np.eye(2)).writeto(path := tmp_path / "t.fits")
    with pytest.raises(BothwaysError, match="no table"):
        read(path)


@pytest.mark.parametrize(("rows", "cause"), [(4_000, "cut short"), (60_000_000, "over the limit")])
def test_a_fits_header_that_claims_more_rows(tmp_path, load, rows, cause):
    content = written(tmp_path / "t", galaxies(), "fits").read_bytes()
    with pytest.raises(BothwaysError, match=cause):
        load(content.replace(b"NAXIS2  = %20d" % 3, b"NAXIS2  = %20d" % rows))


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        (("", 'nrows="60000000"', "", ROWS), "over the limit"),
        (("", "", 'arraysize="90000x90000"', ROWS), "over the limit"),
        (('<!DOCTYPE VOTABLE [<!ENTITY a "1">]>', "", "", ROWS), "entities"),
    ],
)
def test_votables_that_ask_for_too_much(load, parts, cause):
    with pytest.raises(BothwaysError, match=cause):
        load(VOTABLE.format(*parts))


@pytest.mark.parametrize("kind", ["BINARY", "FITS"])
def test_rows_kept_elsewhere_are_not_fetched(load, tmp_path, monkeypatch, kind):
    fetched = []
    monkeypatch.setattr(urllib.request, "urlopen", fetched.append)
    with pytest.raises(BothwaysError, match="another address"):
        load(VOTABLE.format("", "", "", f'<{kind}><STREAM href="{(tmp_path / "rows").as_uri()}"/></{kind}>'))
    assert not fetched


@pytest.mark.parametrize("kind", KINDS)
def test_damage_gives_a_message_or_a_table(tmp_path, load, kind, capfd):
    sound, rng = written(tmp_path / "t", galaxies(), kind).read_bytes(), np.random.default_rng(0)
    refused = 0
    for place in rng.choice(np.flatnonzero(np.frombuffer(sound, np.uint8) > 32), 25):
        try:
            assert len(load(sound[:place] + rng.choice([b"9", b"-", b"\xff"]) + sound[place + 1 :]))
        except BothwaysError:
            refused += 1
    assert refused
    assert capfd.readouterr() == ("", "")


def test_published_files(shared):
    (galaxies,), (holes,) = (
        read(shared / "real" / name) for name in ("tully-fisher.mrt", "black-holes.fits")
    )
    assert (len(galaxies), galaxies.column("Vf").unit, (galaxies["Vf"] > 0).sum()) == (153, "km/s", 123)
    assert {"MBH", "DMBH", "SIG", "DSIG"} < set(holes.names)
