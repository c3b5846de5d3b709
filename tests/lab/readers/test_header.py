import numpy as np
import pytest

from mcmc_core.base import InputError
from mcmc_core.base.missing import missing_codes
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.header import find_header
from mcmc_lab.readers.numbers import parse_number
from mcmc_lab.readers.roles import Overrides

BODY = "\n0,9.5,9.1,8.5,8.1\n1,6.2,5.8,7.2,6.8\n10,1.5,1.9,2.5,2.9"


@pytest.mark.parametrize(
    ("top", "rows", "headings"),
    [
        ("x,a,b,c,d", [0], ("d",)),
        ("Plate 3\nDate:,4 May\n\nx,a,b,c,d", [2], ("d",)),
        ("x,A,,B,", [0], ("B",)),
        (",A,,B,\nx,1,2,1,2", [0, 1], ("B", "2")),
        ("x,A,,B,\n,mean,sd,mean,sd", [0, 1], ("B", "sd")),
        ("x,A,,B,\n,one,two,one,two\nmg/L,%,%,%,%", [0, 1, 2], ("B", "two")),
        ("m,s,h,d,g\n(m),(s),(h),(d),(g)", [0, 1], ("g",)),
        ("Replicate,0,0.1,1,10", [0], ("10",)),
        ("A title", [], ()),
    ],
)
def test_the_header_is_told_from_titles_data_and_notes(top, rows, headings):
    table = read_table(f"{top}{BODY}\nSource: our lab")
    header = find_header(table)
    assert (list(header.rows), header.headings[-1]) == (rows, headings)
    assert table.cells(header.data, 0) == ["0", "1", "10"]
    assert len(set(header.names)) == 5


@pytest.mark.parametrize("first", ["Control,dead", "0,NA", "NA,alive", "<1,dead"])
def test_a_first_row_with_few_numbers_is_still_data(first):
    assert find_header(read_table(f"dose,outcome\n{first}\n1,alive\n2,dead\n3,dead")).data == range(1, 5)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([12, 20, -999, 18], [-999]),
        ([1, 2, 3, 4, 5, 3, 2, 1, 99, -99], [99, -99]),
        ([0.2, 9999, 0.4], [9999]),
        ([61, 72, 58, 66, 80, 75, 69, 70, -1], [-1]),
        ([*range(18, 90, 2), -9], [-9]),
        ([*[1, 2, 3, 4, 5] * 8, -1], [-1]),
        ([-1, 3, 4, 4, 5, 5, 6, 8, 9, 11, 12], []),
        ([0, 5, 20, 45, 70, 85, 95, 97, 99], []),
        ([-120, -99, -80, -60], []),
        ([-1, 0, 1, -1, 0, 1, 0, 1, 0, 1, 0], []),
        ([-1, *[1] * 10], []),
        ([1, 3, 99], []),
    ],
)
def test_a_code_is_told_by_its_distance_from_the_other_values(values, codes):
    assert np.array(values)[missing_codes(np.array(values, dtype=float))].tolist() == codes


@pytest.mark.parametrize(
    ("cell", "plain", "as_dose"),
    [
        ("10^-2", 0.01, 0.01),
        ("3 x 10^-1", 0.3, 0.3),
        ("2**(−3)", 0.125, 0.125),
        ("10⁻²", None, 0.01),
        ("1:20", None, 0.05),
        ("1:1,000", None, 0.001),
        ("1 in 8", None, 0.125),
        ("12:30", None, None),
        ("1:05", None, None),
    ],
)
def test_a_dilution_is_a_number_only_among_doses(cell, plain, as_dose):
    assert (parse_number(cell), parse_number(cell, dilutions=True)) == (plain, as_dose)


def test_roles_and_rows_are_given_by_their_numbers_in_the_file():
    given = Overrides().answered("role", "1,3-4=Unused 5=x").answered("skip_rows", "3-4")
    table = read_table("a,,c,d,e\n\n1,,3,4,5\n2,,3,4,5\n3,,3,4,5").without(given.skip_rows)
    assert table.given_roles(given, ["unused", "x"]) == {0: "unused", 1: "unused", 2: "unused", 3: "x"}
    assert (table.row_numbers, table.skipped) == ([1, 5], (3, 4))
    with pytest.raises(InputError, match='no role "x"'):
        table.given_roles(given, ["unused"])
    for setting, option in ("role", "3"), ("role", "dose=3"), ("skip_rows", "1-2-3"), ("skip_rows", ""):
        with pytest.raises(InputError, match="Give"):
            given.answered(setting, option)
