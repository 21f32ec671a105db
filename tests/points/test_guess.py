"""The first guess at X and Y."""

import numpy as np
import pytest

from bothways.data.dataset import Column, Dataset
from bothways.data.readers import read_text
from bothways.errors import BothwaysError
from bothways.points.guess import guess_columns


def table(header):
    """A name that starts with + holds 1, 2, 3…; with ~, small numbers; with @, times; with !, is hidden."""
    rng = np.random.default_rng(0)

    def column(name):
        values = np.arange(1.0, 6) if name[0] == "+" else rng.random(5) / (100 if name[0] == "~" else 1)
        return Column(name.lstrip("+~@!"), values, is_time=name[0] == "@", hidden=name[0] == "!")

    return Dataset("Data", tuple(map(column, header.split(","))))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("+Column 1,old,new", "old,new"),
        ("+dose,response", "dose,response"),
        ("Sample ID,Patient no.,old,new,age", "old,new"),
        ("Plot,Tree,mass,area", "mass,area"),
        ("Date,mass,length", "mass,length"),
        ("time,height,speed", "time,height"),
        ("acid,lipid,ID", "acid,lipid"),
        ("Rb/Sr,2σ,Sr/Sr,2σ 2,rho", "Rb/Sr,Sr/Sr"),
        ("Old 1,Old 2,New 1,New 2", "Old 1,New 1"),
        ("t,Y,X", "X,Y"),
        ("+n,x,y,xn,yn", "xn,yn"),
        ("Rb87Sr86,errRb87Sr86,Sr87Sr86,errSr87Sr86", "Rb87Sr86,Sr87Sr86"),
        ("RA,DEC,z,MBH,~DMBH,SIG,~DSIG", "MBH,SIG"),
        ("mass,e_mass,speed,e_speed", "mass,speed"),
        ("logsigma,e_logsigma,logM", "logsigma,logM"),
        ("sigma,mass,radius", "sigma,mass"),
        ("mass,sigma_mass,length", "mass,length"),
        ("mass,~+-,length", "mass,length"),
        ("T,rho", "T,rho"),
        ("NO,NO2,O3", "NO,NO2"),
        ("N,P,K", "N,P"),
        ("Se,Hg,Zn", "Se,Hg"),
        ("+Tube,a,b", "a,b"),
        ("SampleID,+Lfd. Nr.,Masse,Länge", "Masse,Länge"),
        ("@TIMESTAMP,+RECORD,BattV_Min,AirTC,RH", "AirTC,RH"),
        ("+RECORD,level,@When", "When,level"),
        ("@Start,@End,level", "Start,level"),
        ("Year,Month,Day,rain,flow", "rain,flow"),
        ("YY,MM,DD,hh,wind,gust", "wind,gust"),
        ("Vg,Id", "Vg,Id"),
        ("logM,logM_errlo,logM_errhi,logL", "logM,logL"),
        ("Alter,Neue Methode,Referenzmethode", "Referenzmethode,Neue Methode"),
        ("样品编号,新方法,参考方法", "参考方法,新方法"),
        ("co2,year", "year,co2"),
        ("!raw,a,b", "a,b"),
        ("+id,period,new.lot,old.lot", "old.lot,new.lot"),
        ("age,Candidate,Comparative", "Comparative,Candidate"),
        ("Cobas,Reference method", "Reference method,Cobas"),
        ("New analyser,Cobas", "Cobas,New analyser"),
        ("Neu,Alt", "Alt,Neu"),
        ("AST,ALT", "AST,ALT"),
        ("Voltage,Current", "Voltage,Current"),
        ("K new,Na old,Na new,K old", "Na old,Na new"),
        ("Absorbance,Concentration", "Concentration,Absorbance"),
        ("age,Method A,Method B", "Method A,Method B"),
        ("Lx,Lx_ler,Lx_uer,Lr,Lr_ler,Lr_uer", "Lx,Lr"),
        ("mass,mass_lerr,mass_uerr,radius", "mass,radius"),
    ],
)
def test_counters_identifiers_dates_errors_and_repeats_are_passed_over(header, expected):
    assert ",".join(each.name for each in guess_columns(table(header), None, None, set())) == expected


def test_a_column_with_another_use_is_not_guessed():
    assert [each.name for each in guess_columns(table("a,b,c"), None, "a", {"b"})] == ["c", "a"]


def test_too_few_columns_of_numbers():
    with pytest.raises(BothwaysError, match=r"two columns of numbers\. Those in “Data”: mass\."):
        guess_columns(read_text("name,mass,site\nA,1,N\nB,2,S\n", "Data"), None, None, set())


def test_a_loggers_clock_is_passed_over_if_there_are_two_signals():
    clock, *signals = (
        Column("Time", np.arange(500) / 100),
        *(Column(name, np.sin(np.arange(500.0))) for name in "pv"),
    )
    assert guess_columns(Dataset("Log", (clock, *signals)), None, None, set()) == tuple(signals)
    assert guess_columns(Dataset("Log", (clock, signals[0])), None, None, set()) == (clock, signals[0])


@pytest.mark.parametrize("header", ["Sample ID,mass", "+Sample,mass", "mass,mass_err", "!raw,mass"])
def test_it_asks_rather_than_fit_an_identifier_an_error_or_a_hidden_column(header):
    with pytest.raises(BothwaysError, match="only if you choose them"):
        guess_columns(table(header), None, None, set())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",a,b\n0,1.5,2\n3,2.5,4\n9,2,7\n", ["a", "b"]),
        ("GFR,eGFR,mass\n60,66,70\n90,85,80\n45,50,62\n", ["GFR", "eGFR"]),
        ("Sample,Reference\n139,140\n131,133\n145,144\n", ["Reference", "Sample"]),
        ("gain,a,b\n5,1.5,2\n5,2.5,4\n5,2,7\n", ["a", "b"]),
    ],
)
def test_the_values_settle_what_the_names_do_not(text, expected):
    assert [each.name for each in guess_columns(read_text(text, "Data"), None, None, set())] == expected
