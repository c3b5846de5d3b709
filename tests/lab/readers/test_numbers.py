import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmc_core.base import InputError
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.numbers import parse_number, read_numbers
from mcmc_lab.readers.table import ChoiceNeeded
from tests.spreadsheets import workbook


def numbers(source, **options):
    table = read_table(source)
    return read_numbers(table, range(len(table.rows)), range(len(table.rows[0])), **options).ravel().tolist()


@settings(derandomize=True)
@given(st.floats(-1e12, 1e12), st.sampled_from([".,", ",.", ", ", ",\u202f", ".'"]))
def test_formatted_numbers_are_read_back(value, marks):
    text = f"{value:,.4f}".translate(str.maketrans(".,-", marks + "−"))
    assert parse_number(text, "point" if marks[0] == "." else "comma") == float(f"{value:.4f}")


@pytest.mark.parametrize(
    "text", ["1_000", "1,00", "0,123", "1,234 567", "1.2.3", "10³", "1/3", "5%", "nan", "-"]
)
def test_near_misses_are_not_numbers(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("1,000;2,5", [1, 2.5]),
        ("1,000;2.5", [1000, 2.5]),
        ("1.000;0,125", [1000, 0.125]),
        ("1.000,2.000", [1, 2]),
        ("1.691\t5\n1.724\t6", [1.691, 5, 1.724, 6]),
        (workbook({"a": [[1.234, "2,5"]]}), [1.234, 2.5]),
    ],
    ids=range(6),
)
def test_one_clear_cell_settles_the_decimal_mark(source, values):
    assert numbers(source) == values


@pytest.mark.parametrize(
    "text", ["5;1,000", "5;1.000", '5,"1,000"', "5\t250\n6\t1.125", "5\t1.000\n6\t2.500"]
)
def test_an_open_decimal_mark_is_asked_about(text):
    with pytest.raises(ChoiceNeeded, match="column 2") as asked:
        numbers(text)
    low, high = sorted(numbers(text, decimal=mark)[-1] for mark in asked.value.options)
    assert high == 1000 * low


def test_mixed_marks_are_refused_with_both_places():
    with pytest.raises(InputError, match=r'Row 1, column 1 holds "1\.5".*Row 2, column 2 holds "2,5"'):
        numbers("1.5;2\n1;2,5")


def test_fractions_and_missing_values_only_on_request():
    assert numbers("1/3;12,5%", fractions=True) == [1 / 3, 0.125]
    np.testing.assert_equal(numbers("1,NA\n-inf,-nan", finite=False), [1, np.nan, -np.inf, np.nan])
    for text in ("1,1/3", "1,NA", "1,inf", "1,1e999", "1,1_0"):
        with pytest.raises(InputError, match="Row 1, column 2"):
            numbers(text)
    with pytest.raises(InputError, match="1/0"):
        numbers("1,1/0", fractions=True)
