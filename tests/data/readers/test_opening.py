import hashlib
import subprocess
import sys

import pytest

from bothways.data.readers import DATASET, DECIMAL, peek, read, read_text
from bothways.errors import BothwaysError
from bothways.options import Settings


def test_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    content = b"x;y\n1,5;2\n3;4\n"
    (tmp_path / "run [1].csv").write_bytes(content)
    given = Settings().setting(DECIMAL, "comma")
    (data,) = read("run [1].csv", given)
    assert (data.name, data.source.path) == ("run [1]", str(tmp_path.resolve() / "run [1].csv"))
    assert (data.source.sha256, data.source.reading) == (hashlib.sha256(content).hexdigest(), given)
    in_force = {"encoding": "utf-8", "separator": "semicolon", "decimal": "comma", "header_row": 1}
    assert data.source.detected.given == in_force
    (again,) = read(data.source.path, data.source.detected.setting(DATASET, data.source.table))
    assert again["x"].tolist() == [1.5, 3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"x,y\n", "No column holds numbers"),
        (b"name,town\nAnn,Oslo\n", "No column holds numbers"),
        (bytes(range(256)), "not in a known format"),
        (b"<html><table></table></html>", "web page"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_refusals_name_the_file_and_the_cause(load, content, cause):
    with pytest.raises(BothwaysError, match=rf"Cannot read .*table\.csv.*{cause}"):
        load(content)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(BothwaysError, match="no such file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(BothwaysError, match="a folder"):
        read(tmp_path)


def test_wrong_encoding_names_the_flag(load):
    with pytest.raises(BothwaysError, match="--encoding"):
        load("µ,y\n1,2\n".encode("cp1252"), encoding="utf-8")


def test_paste():
    data = read_text("Mass (g)\ty\r\n1,5\t2\r\n2,5\t\r\n", "Pasted")
    assert (data.name, data.source, data["Mass"].tolist()) == ("Pasted", None, [1.5, 2.5])


def test_peek(tmp_path, fixtures):
    path = tmp_path / "long.csv"
    path.write_bytes(("µ;y\r\n" + "1;2\r\n" * 500).encode("utf-16"))
    assert peek(path).splitlines() == ["µ;y", *["1;2"] * 39]
    assert peek(fixtures / "two-sheets.xls") == ""


def test_a_small_file_of_numbers_loads_no_heavy_library(tmp_path):
    path = tmp_path / "small.csv"
    path.write_text("x,y\n1,2\n3,5\n")
    script = "import sys; from bothways.data.readers import read; read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, path], text=True).split()
    assert not {"polars", "python_calamine", "charset_normalizer", "xml"} & set(loaded)
