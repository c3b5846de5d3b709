import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from openpyxl import Workbook

from mcmc_core.base import InputError
from mcmc_lab.readers.matrix import read_matrix
from mcmc_lab.readers.roles import Overrides
from mcmc_lab.readers.table import ChoiceNeeded
from tests.spreadsheets import workbook

TWO_STATES = [[0.7, 0.3], [0.1, 0.9]]


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("0.7,0.3\n0.1,0.9", "0 1"),
        ("7/10 3/10\n1/10   9/10\n", "0 1"),
        ("70%\t30%\n10%\t90%", "0 1"),
        ("0,7;0,3\r\n\r\n0,1;0,9\r\n", "0 1"),
        ("[[0.7, 0.3], [0.1, 0.9]]", "0 1"),
        ("[[0.7 0.3]\n [0.1 0.9]]", "0 1"),
        ("[7/10 3/10; 1/10 9/10]", "0 1"),
        ("Weather\n0.7,0.3\n0.1,0.9\nSource: our diary", "0 1"),
        ("0.7 0.3\n0.1 0.9\nFrom table 2 of the 2020 report", "0 1"),
        ("wet,dry\n0.7,0.3\n0.1,0.9", "wet dry"),
        ("wet,0.7,0.3\ndry,0.1,0.9", "wet dry"),
        (",wet,dry\nwet,0.7,0.3\ndry,0.1,0.9", "wet dry"),
        ("Weather, 2024\n\nfrom/to,wet,dry\nwet,0.7,0.3\ndry,0.1,0.9", "wet dry"),
        ("    wet dry\nwet 0.7 0.3\ndry 0.1 0.9", "wet dry"),
        ("state,dry,wet\nwet,0.3,0.7\ndry,0.9,0.1", "wet dry"),
        ("dry,wet,state\n0.3,0.7,wet\n0.9,0.1,dry", "wet dry"),
        (",state,dry,wet\n0,wet,0.3,0.7\n1,dry,0.9,0.1", "wet dry"),
        (",to DRY,to WET\nfrom wet,0.3,0.7\nfrom dry,0.9,0.1", "wet dry"),
        (",wet,dry,Total\nwet,0.7,0.3,1\ndry,0.1,0.9,1\nTotal,0.8,1.2,2", "wet dry"),
        (",wet,dry\nwet,0.7,0.3\ndry,0.1,0.9\nSum,0.8,1.2", "wet dry"),
        (",wet,dry,note\nwet,0.7,0.3,checked\ndry,0.1,0.9,", "wet dry"),
        (",wet,total\nwet,0.7,0.3\ntotal,0.1,0.9", "wet total"),
        ('"","V1","V2"\n"wet",0.7,0.3\n"dry",0.1,0.9', "wet dry"),
        (",0,1\nwet,0.7,0.3\ndry,0.1,0.9", "wet dry"),
        (",wet,dry\n0,0.7,0.3\n1,0.1,0.9", "wet dry"),
        (",0,1\n0,0.7,0.3\n1,0.1,0.9", "0 1"),
        ("state,0,1\n0,0.7,0.3\n1,0.1,0.9", "0 1"),
        (",to,,\n,20,10,Total\n10,0.3,0.7,1\n20,0.9,0.1,1", "10 20"),
        ("state,20,10\n10,0.3,0.7\n20,0.9,0.1", "10 20"),
        (",0.5,1.5\n0.5,0.7,0.3\n1.5,0.1,0.9", "0.5 1.5"),
        ("1,2\n0.7,0.3\n0.1,0.9", "1 2"),
        ("1,0.7,0.3\n2,0.1,0.9", "1 2"),
        ("#1,0.7,0.3\n# until 2020, 0.5\n#2,0.1,0.9", "#1 #2"),
        ("0,1+\n0.7,0.3\n0.1,0.9", "0 1+"),
        (",NA,None\nNA,0.7,0.3\nNone,0.1,0.9", "NA None"),
        ("=1+1,[a](b)\n0.7,0.3\n0.1,0.9", "=1+1 [a](b)"),
    ],
)
def test_every_layout_gives_the_same_matrix(text, states):
    matrix = read_matrix(text)
    assert_allclose(matrix.values, TWO_STATES)
    assert matrix.states == tuple(states.split())


@pytest.mark.parametrize("text", ["1", "0,1\n1,0", "1,0\n0,1", "0,1,0\n1,0,0\n0,0,1", "0,1,0\n0,0,1\n1,0,0"])
def test_whole_numbers_are_not_taken_for_names(text):
    assert_allclose(read_matrix(text).values, np.loadtxt(io.StringIO(text), delimiter=",", ndmin=2))


def test_a_workbook():
    book, file = Workbook(), io.BytesIO()
    for row in [["Weather"], [], [None, "wet", "dry"], ["wet", 0.7, 0.3], ["dry", "1/10", "9/10"]]:
        book.active.append(row)
    book.save(file)
    matrix = read_matrix(file.getvalue())
    assert_allclose(matrix.values, TWO_STATES)
    assert matrix.states == ("wet", "dry")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wet,0.7,0.3\ndry,0.1,0.8", r"Row 2 \(dry\) sums to 0.9,"),
        ("0.33,0.33,0.33\n1,0,0\n1,0,0", "Row 1 sums to 0.99,"),
        ("0.7,0.3\n0.1,O.9", 'Row 2, column 2 holds "O.9"'),
        ("O.7,0.3\n0.1,0.9", 'Row 1, column 1 holds "O.7"'),
        ("#DIV/0!,0.3\n0.1,0.9", 'holds "#DIV/0!"'),
        ("1/0,0\n0,1", 'holds "1/0"'),
        ("1,\n0.5,0.5", "Row 1, column 2 has no value. Write 0"),
        ("1,0,0\n0,1,0\n0,0,1,0", "Row 3 has 4 entries"),
        ("0.5,0.5,0\n0,0.5,0.5", "2 rows and 3 columns"),
        ("0,1\n0.7,0.3\n0.1,0.9", "3 rows and 2 columns.*above and beside"),
        ("1,0,0\n0,1,0", "2 rows and 3 columns"),
        (",wet,dry\nwet,0.7,0.3\nfine,0.1,0.9", 'A row is called "fine"'),
        ("from,1,2\n0,1.0,0.0\n1,0.25,0.75", '"2", but that state has no row'),
        ("wet,wet\n0.7,0.3\n0.1,0.9", "called “wet”"),
        ("wet,dry", "no numbers"),
        ("Total,1,2", "square"),
        pytest.param("\n".join([",".join("0" * 1001)] * 1001), "limit is 1,000", id="large"),
        pytest.param("0.5,0.5\n" * 5000, "limit is 1,000", id="long"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_matrix(text)


@pytest.mark.parametrize(
    "code", ["array([[0.7, 0.3],\n       [0.1, 0.9]])", "P = [0.7 0.3; 0.1 0.9];", "{{0.7,0.3},{0.1,0.9}}"]
)
def test_a_matrix_pasted_from_a_program(code):
    assert read_matrix(code).values.tolist() == read_matrix(code.encode()).values.tolist() == TWO_STATES


def test_numpy_wraps_long_rows_and_rounds_them():
    matrix = np.random.default_rng(0).dirichlet(np.ones(12), 12)
    read = read_matrix(str(matrix).encode())
    assert_allclose(read.values, matrix, atol=1e-7)
    assert_allclose(read.values.sum(axis=1), 1, rtol=1e-14)
    assert "rescaled" in read.notes[0]


def test_coarse_rounding_is_rescaled_only_on_request():
    text = "0.33,0.33,0.33\n1,0,0\n1,0,0"
    with pytest.raises(ChoiceNeeded, match=r"sums to 0.99"):
        read_matrix(text)
    assert_allclose(read_matrix(text, rounded="rescale").values[0], 1 / 3)
    with pytest.raises(InputError, match=r"sums to 0.9,"):
        read_matrix("0.7,0.3\n0.1,0.8", rounded="rescale")


def test_what_is_left_out_is_named():
    roles = read_matrix("Wetter\n,a,b,Summe\na,0.7,0.3,1\nb,0.1,0.9,1\nSumme,0.8,1.2,2").roles
    assert (roles.header_rows, roles.left_out) == ((2,), (1, 5))
    assert [column.role for column in roles.columns] == ["names", "entries", "entries", "unused"]


def test_the_user_may_give_roles_and_leave_rows_out():
    given = Overrides(role={1: "names", 3: "unused"}, skip_rows=frozenset({2}))
    matrix = read_matrix("0,0.7,0.5,0.3\n9,9,9,9\n1,0.1,0.5,0.9", overrides=given)
    assert (matrix.states, matrix.values.tolist(), matrix.roles.left_out) == (("0", "1"), TWO_STATES, (2,))


@pytest.mark.parametrize(
    "text",
    [
        ",from a,from b,from c\nto a,0,1,0\nto b,0,0,1\nto c,1,0,0",
        "To \\ From,a,b,c\na,0,1,0\nb,0,0,1\nc,1,0,0",
    ],
)
def test_a_transposed_matrix_is_refused_by_its_labels_even_if_its_rows_sum_to_one(text):
    with pytest.raises(InputError, match="Transpose"):
        read_matrix(text)


@pytest.mark.parametrize(
    ("printed", "states"),
    [
        ("P =\r\n\r\n    0.7000    0.3000\r\n    0.1000    0.9000", ("0", "1")),
        ("2×2 Matrix{Float64}:\n 0.7  0.3\n 0.1  0.9", ("0", "1")),
        ("     [,1] [,2]\n[1,]  0.7  0.3\n[2,]  0.1  0.9", ("1", "2")),
    ],
)
def test_what_a_console_prints_around_a_matrix_names_no_state(printed, states):
    matrix = read_matrix(printed)
    assert (matrix.states, matrix.values.tolist()) == (states, TWO_STATES)


@pytest.mark.parametrize(("last", "cause"), [(0.001, "1,001 states"), (1, "must be square")])
def test_a_workbook_with_too_many_states_is_refused_on_its_first_rows(last, cause):
    rows = [[*(f"s{i}" for i in range(1001))], *[[0.001] * 1000 + [last]] * 2]
    with pytest.raises(InputError, match=cause):
        read_matrix(workbook({"a": rows}))
