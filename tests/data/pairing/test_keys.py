"""Pairing by keys. Expected values are written by hand, or come from plain Python."""

import numpy as np
import pytest

import bothways
from bothways import BothwaysError
from bothways.data.readers import read_text
from bothways.options import Settings
from bothways.points.pairing_guess import looks_like_long_table

LONG = """Sample,Test,Analyser,Result,Units,Flag
A1,Na,Old,140,mmol/L,
A1,Na,New,141,mmol/L,
a1 ,K,Old,4.0,mmol/L,
A1,k,new,4.2,mmol/L,H
B  2,Na,Old,135,mmol/L,
B 2,Na,New,133,mmol/L,
B 2,Na,New,136,mmol/L,rerun
B 2,K,Old,<2.0,mmol/L,
B 2,K,New,Haemolysed,mmol/L,
C3,Na,Old,150,mmol/L,
,Na,New,99,mmol/L,
"""
ROLES = {"by": "Sample,Test", "side": "Analyser", "value": "Result"}


def table(text, name="data"):
    return read_text(text, name, Settings())


def cells(dataset, name):
    return [dataset.column(name).cell(row) for row in range(len(dataset))]


def listing(dataset, key):
    return next(each for each in dataset.origin.account if each.key == key)


@pytest.mark.parametrize(("rule", "rerun"), [("first", "133"), ("last", "136"), ("mean", "134.5")])
def test_a_long_table_is_paired_whatever_the_case_and_spaces(rule, rerun):
    paired = bothways.pair(table(LONG), repeats=rule, **ROLES)
    assert cells(paired, "Test") == ["Na", "K", "Na", "K"]
    assert cells(paired, "Old") == ["140", "4", "135", "<2.0"]
    assert cells(paired, "New") == ["141", "4.2", rerun, "Haemolysed"]
    assert cells(paired, "Flag New")[:3] == ["", "H", "" if rule == "first" else "rerun"]
    assert paired.column("New").unit == "mmol/L"
    assert listing(paired, "unmatched").rows == (("C3", "Na", "150", "11", "", ""),)
    assert listing(paired, "repeats").rows[0][2:] == ("135", "6", "133; 136", "7; 8")
    assert [row[0] for row in listing(paired, "blank").rows] == ["12"]


def test_repeats_are_a_question():
    with pytest.raises(BothwaysError, match=r"1 sample has repeats .*Na.*--repeats"):
        bothways.pair(table(LONG), **ROLES)
    with pytest.raises(BothwaysError, match="measured once"):
        bothways.pair(table(LONG), repeats="replicates", **ROLES)


def test_a_limit_is_never_averaged_away():
    text = "id,meth,value\nA,p,<1\nA,p,1.4\nA,q,1\nB,p,2\nB,p,clot\nB,q,2\nC,p,3\nC,q,3\n"
    paired = bothways.pair(table(text), by="id", side="meth", value="value", repeats="mean")
    assert cells(paired, "p") == ["<1 and 1.4", "2", "3"]
    assert np.isnan(paired["p"][0])


def test_replicates_become_columns_and_uneven_ones_are_listed():
    rows = [f"S{s},{m},{r},{10 * s + r + (m == 'q') / 2}" for s in range(1, 5) for m in "pq" for r in (1, 2)]
    paired = bothways.pair(table("\n".join(["id,meth,rep,y", *rows[:-1], "S1,p,3,99"])), repeats="replicates")
    assert paired.names == ["id", "p 1", "p 2", "q 1", "q 2"]
    assert cells(paired, "p 2") == ["12", "22", "32", "42"]
    assert cells(paired, "q 2") == ["12.5", "22.5", "32.5", ""]
    assert [row[0] for row in listing(paired, "uneven_replicates").rows] == ["S1", "S4"]
    assert paired.origin.suggested.given["y_replicates"] == ("q 2",)


def test_different_units_are_listed():
    paired = bothways.pair(
        table(LONG.replace("4.2,mmol/L", "16,mg/dL").replace("141,mmol/L", "141,MMOL/L")),
        repeats="last",
        **ROLES,
    )
    assert cells(paired, "Units")[:2] == ["mmol/L", "mmol/L and mg/dL"]
    assert listing(paired, "different_units").total == 1
    assert any("units differ" in note for note in bothways.fit(data=paired, x="Old", y="New").notes)


def test_two_tables_are_paired_by_a_key():
    old = table("Sample,Ward,Glucose\nS1,A,5.0\nS2,B,6.0\nS3,A,7.0\n", "may-old")
    new = table("Barcode,Ward,Glucose\n s3,A,7.7\ns1,A,>30\nS9,B,1\n", "may-new")
    paired = bothways.pair(old, new)
    assert paired.names == ["Sample", "Ward", "old", "new"]
    assert (cells(paired, "old"), cells(paired, "new")) == (["5", "7"], [">30", "7.7"])
    assert [row[0] for row in listing(paired, "unmatched").rows] == ["S2", "S9"]


def test_columns_that_differ_in_name_keep_it():
    paired = bothways.pair({"id": [1, 2, 3], "a": [1.5, 2.5, 3.5]}, {"id": [3, 1], "b": [30, 10]}, by="id")
    assert {name: paired[name].tolist() for name in paired.names} == {
        "id": [1, 3],
        "a": [1.5, 3.5],
        "b": [10, 30],
    }


def test_a_join_that_would_explode_is_refused():
    many = {"site": ["north", "south"] * 50_000, "v": np.arange(100_000) / 7}
    with pytest.raises(BothwaysError, match=r"site does not tell the rows apart.*5,000,000,000 pairs"):
        bothways.pair(many, dict(many), by="site")


def test_keys_with_nothing_in_common_are_shown():
    with pytest.raises(BothwaysError, match=r"“S1”.*“17”"):
        bothways.pair({"id": ["S1"], "a": [1.5]}, {"id": ["17"], "b": [2.5]}, by="id")


@pytest.mark.parametrize("seed", range(5))
def test_random_tables_agree_with_a_dictionary(seed):
    rng = np.random.default_rng(seed)
    sample, test, side, value = (
        rng.integers(0, 60, 400),
        rng.integers(0, 4, 400),
        rng.choice(["p", "q"], 400),
        rng.random(400),
    )
    found = {}
    for s, t, which, v in zip(sample, test, side, value, strict=True):
        found.setdefault((s, t), {}).setdefault(which, []).append(v)
    data = {"s": sample, "t": test, "side": side, "v": value}
    for rule, reduce in (("first", lambda v: v[0]), ("last", lambda v: v[-1]), ("mean", np.mean)):
        paired = bothways.pair(data, by=["s", "t"], side="side", value="v", repeats=rule)
        expected = [[*key, reduce(own["p"]), reduce(own["q"])] for key, own in found.items() if len(own) == 2]
        np.testing.assert_allclose(np.column_stack([paired[name] for name in "stpq"]), expected)
        assert listing(paired, "unmatched").total == len(found) - len(expected)


def test_only_a_long_table_is_offered_for_pairing():
    assert looks_like_long_table(table(LONG))
    for heading, row in (
        ("Sample,Old,New", "S{0},{0}.5,{0}.7"),
        ("Site,Species,Length,Mass", "site {1},sp {2},{0}.5,{0}.7"),
        ("Method,Dose,Value", "m{1},{2},{0}.7"),
        ("Date,Site,Value", "2026-01-1{2},s{1},{0}.7"),
    ):
        rows = [row.format(n, n % 2, n // 2) for n in range(20)]
        assert not looks_like_long_table(table("\n".join([heading, *rows]))), heading


def test_stacking_matches_columns_by_name_and_keeps_exclusions():
    a, b = table("x (g),y\n1,2\n3,<4\n", "a"), table("Y,X (g),z\n6,5,7\n8,9,1\n", "b")
    stacked = bothways.stack(a, b, for_file="2: exclude = 3")
    assert [cells(stacked, name) for name in stacked.names] == [
        ["a", "a", "b", "b"], ["1", "3", "5", "9"], ["2", "<4", "6", "8"], ["", "", "7", "1"],
    ]  # fmt: skip
    assert stacked.excluded.tolist() == [False, False, False, True]
    assert listing(stacked, "lacking").rows == (("z", "a"),)
    with pytest.raises(BothwaysError, match=r"x is in .*kg"):
        bothways.stack(a, table("x (kg),y\n1,2\n2,3\n"))


def test_transposing_keeps_units_and_text():
    data = {"Variable": ["Mass (g)", "Length"], "S1": ["1.5", "10"], "S2": ["<1", "20"]}
    turned = bothways.transpose(data)
    assert [each.title for each in turned.columns] == ["Variable", "Mass (g)", "Length"]
    assert [cells(turned, name) for name in turned.names] == [["S1", "S2"], ["1.5", "<1"], ["10", "20"]]


def test_times_that_are_keys_match_across_zones():
    x = table("When,Old\n" + "".join(f"2024-03-01T{hour}:00Z,{hour}\n" for hour in (10, 11, 12)), "old")
    y = table(
        "When,New\n" + "".join(f"2024-03-01T{hour + 1}:00+01:00,{hour}.5\n" for hour in (10, 11, 12)), "new"
    )
    paired = bothways.pair(x, y, by="When")
    assert [column.values.tolist() for column in paired.columns[1:3]] == [[10, 11, 12], [10.5, 11.5, 12.5]]
