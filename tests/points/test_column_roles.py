import pytest

from bothways.data.readers import read_text
from bothways.options import Settings
from bothways.points.column_roles import error_column_settings, replicate_settings


def offered(find, header, x, y):
    names = header.split(",")
    rows = [",".join(f"{0.1 * (row + column + 1):.1f}" for column in range(len(names))) for row in range(4)]
    dataset = read_text("\n".join([header, *rows]), "Pasted", Settings())
    positions = {column.name: index for index, column in enumerate(dataset.columns)}
    found = find(dataset, dataset.columns[x], dataset.columns[y])
    return [
        [positions[name] for name in value] if isinstance(value, list) else positions.get(value, value)
        for value in found.values()
    ]


@pytest.mark.parametrize(
    ("header", "x", "y", "expected"),
    [
        ("187Re/188Os,±2σ %,187Os/188Os,±2σ %,rho", 0, 2, [1, 3, "2sd-percent", 4]),
        ("Rb/Sr,2SE,Sr/Sr,2SE", 0, 2, [1, 3, "2sd", None]),
        ("re,os,sx,sy,rxy", 0, 1, [2, 3, "sd", 4]),
        ("re,os,sx,sy,rxy", 1, 0, [3, 2, "sd", 4]),
        ("y,x,sx,sy", 1, 0, [2, 3, "sd", None]),
        ("x,y,wx,wy", 0, 1, [2, 3, "weight", None]),
        ("aas,aes,aes_se,aas_se", 0, 1, [3, 2, "sd", None]),
        ("a,error (%),b,b error (%)", 0, 2, [1, 3, "percent", None]),
        ("a,b,error 1,error 2", 0, 1, []),
        ("a,2σ,b,1σ", 0, 2, []),
        ("x,y,sy", 0, 1, []),
        ("serum,seed,sea,dose", 0, 2, []),
    ],
)
def test_error_columns_are_offered_only_where_the_names_say_whose_they_are(header, x, y, expected):
    assert offered(error_column_settings, header, x, y) == expected


@pytest.mark.parametrize(
    ("header", "x", "y", "expected"),
    [
        ("Old 1,Old 2,New 1,New 2", 0, 2, [[1], [3]]),
        ("x1,y1,x2,y2,x3,y3", 0, 1, [[2, 4], [3, 5]]),
        ("ref_a,ref_b,test_a,test_b", 3, 0, [[2], [1]]),
        ("A rep 1,A rep 2,B rep 1,B rep 2", 0, 2, [[1], [3]]),
        ("Old 1,Old 2,New 1,New 2", 0, 1, []),
        ("Method 1,Method 2,age,mass", 0, 1, []),
        ("pb206,pb207,sr86,sr87", 0, 2, []),
    ],
)
def test_replicates_are_offered_for_two_matching_sets(header, x, y, expected):
    assert offered(replicate_settings, header, x, y) == expected
