import numpy as np
import pytest

from bothways.data.dataset import Column
from bothways.data.readers import read_text
from bothways.options import Settings
from bothways.points.column_roles import error_column_settings, replicate_settings
from bothways.points.error_columns import stated_form


def offered(find, header, x, y):
    names = header.split(",")
    rows = [",".join(f"{0.01 * (row + column + 1):.2f}" for column in range(len(names))) for row in range(4)]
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
        ("a,2σ,b,1σ %", 0, 2, [1, 3, "2sd", "percent", None]),
        ("x,y,sy", 0, 1, [2, "sd"]),
        ("x,y,error", 0, 1, [2, "sd"]),
        ("Rb87Sr86,errRb87Sr86,Sr87Sr86,errSr87Sr86,rho", 0, 2, [1, 3, "sd", 4]),
        ("x,y,x_err,y_err,corxy", 0, 1, [2, 3, "sd", 4]),
        ("x,y,xerr,yerr", 0, 1, [2, 3, "sd", None]),
        ("log(M),e_log(M),Inc,e_Inc,Vf,e_Vf", 4, 0, [5, 1, "sd", None]),
        ("Old,Old ±,New,New ±", 0, 2, [1, 3, "sd", None]),
        ("Lot 1,Lot 2,Lot 1 SD,Lot 2 SD", 0, 1, [2, 3, "sd", None]),
        ("RH (%),RH SD (%),SiO2 (%),SiO2 SD (%)", 0, 2, [1, 3, "sd", None]),
        ("a,2σ,b,2σ,rho,c,2σ,d,2σ,rho", 5, 7, [6, 8, "2sd", 9]),
        ("a,2σ,b,2σ,rho,c,2σ", 0, 5, [1, 6, "2sd", None]),
        ("a,erra,b,errb,c,errc,rXY,rXZ,rYZ", 0, 2, [1, 3, "sd", 6]),
        ("a,erra,b,errb,c,errc,rXY,rXZ,rYZ", 4, 2, [5, 3, "sd", 8]),
        ("j_m,j_msigcom,h_m,h_msigcom", 0, 2, [1, 3, "sd", None]),
        ("a,2SE,b,2SE (x10-6)", 0, 2, []),
        ("Rb (ppm),SD (ppm),Sr (ppm),SD (ppm)", 0, 2, [1, 3, "sd", None]),
        ("Masse,Fehler,Länge,Fehler", 0, 2, [1, 3, "sd", None]),
        ("mass,+-,length,+,-", 0, 2, [1, 4, "sd", 3, None]),
        ("a,b,e_b,E_b", 0, 1, [2, "sd", 3]),
        ("a,b,b_err_lo,b_err_hi", 0, 1, [2, "sd", 3]),
        ("Hg,Zn,Se", 0, 1, []),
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


@pytest.mark.parametrize(
    ("title", "form"),
    [
        ("2σ %", "2sd-percent"),
        ("±2s (%)", "2sd-percent"),
        ("%err 2 sigma", "2sd-percent"),
        ("Final207_235_Int2SE", "2sd"),
        ("2-sigma abs", "2sd"),
        ("95% CI", "2sd"),
        ("1σ", "sd"),
        ("1s%", "percent"),
        ("CV", "percent"),
        ("SD wt%", None),
        ("NO2 SD", None),
        ("err", None),
        ("variance", "variance"),
        ("flux_ivar", "weight"),
    ],
)
def test_the_form_that_a_title_states(title, form):
    assert stated_form(Column(title, np.array([2.0, 3.5]))) == form
