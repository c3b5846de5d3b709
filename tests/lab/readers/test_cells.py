import csv
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmc_core.base import InputError
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.table import MAX_BYTES, ChoiceNeeded
from tests.spreadsheets import workbook

ROWS = [["dose", "n"], [1, 5], [2, 6]]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("a,b\r\n0.5,2\r\n", [["a", "b"], ["0.5", "2"]]),
        ("a, b\r0.5, 2", [["a", "b"], ["0.5", "2"]]),
        ("sep=;\na;b\n0,5;0,5", [["a", "b"], ["0,5", "0,5"]]),
        ("0,5 0,5\n0,1   0,9", [["0,5", "0,5"], ["0,1", "0,9"]]),
        ("1 000\t2,5\n2 000\t3,5", [["1 000", "2,5"], ["2 000", "3,5"]]),
        ("x,y,note\n1,2,a; b\n3,4,c; d", [["x", "y", "note"], ["1", "2", "a; b"], ["3", "4", "c; d"]]),
        ("first draw\n1.5\n2.5\n3.5", [["first draw"], ["1.5"], ["2.5"], ["3.5"]]),
    ],
)
def test_the_delimiter_is_the_one_that_leaves_numbers_whole(text, rows):
    assert read_table(text).rows == rows


def test_cells_remember_their_place_past_comments_gaps_and_line_breaks():
    table = read_table(b'\xef\xbb\xbf# made today\n\n,a,,b\n,"two\nlines",,1\n,,,\n#N/A,c,,2\n')
    assert table.rows == [["", "a", "b"], ["", "two\nlines", "1"], ["#N/A", "c", "2"]]
    assert table.row_numbers == [3, 4, 7]
    assert table.comments == [(1, "made today")]
    assert table.place(2, 2) == "Row 7, column 4"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(*[st.floats(-1e9, 1e9)] * 3), min_size=2, max_size=6),
    st.sampled_from(",;\t| "),
    st.booleans(),
)
def test_what_the_csv_module_writes_is_read_back(values, delimiter, commas):
    rows = [[repr(value).replace(".", "," if commas else ".") for value in row] for row in values]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    assert read_table(text.getvalue()).rows == rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["dose (µM)", "Größe", "état", "°C ± ½"])
def test_the_encodings_that_excel_saves(name, encoding):
    assert read_table(f"{name}\tn\r\n1\t20\r\n".encode(encoding)).rows == [[name, "n"], ["1", "20"]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("dose,n".encode("utf-16-le"), "CSV UTF-8"),
        (b"\n , \n", "empty"),
        (b"a\tb\n1\t20\n2\t20\n4\t20\n8 20\n", "Row 5.*Separate its values"),
        (b'a,b\n1,"2\n3,4\n', "Row 2.*quotation mark"),
        (workbook({"a": ROWS})[:-200], "not a readable .xlsx"),
        (b"0" * (MAX_BYTES + 1), "20 MB"),
        (b"a,b\n" + b"1,2\n" * 500_001, "500,000 rows"),
        (b"1," * 400_000 + b"\n1,2" * 100, "cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" " * 101 * 2**20, "100 MB"),
        (b"<row></row>" * 500_100, "500,000 rows"),
        (b'<row><c r="A1" s="2"><v>1</v></c></row>' * 500_001, "500,000 rows"),
    ],
    ids=["bytes", "any rows", "rows of numbers"],
)
def test_a_large_workbook_is_refused_before_it_is_parsed(content, cause):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", content)
    with pytest.raises(InputError, match=cause):
        read_table(file.getvalue())


def test_the_only_sheet_with_numbers_is_read_and_two_are_asked_about():
    assert read_table(workbook({"About": [["Trial notes"]], "Data": ROWS})).sheet == "Data"
    both = workbook({"Day 1": ROWS, "Day 2": [*ROWS, [3, 7]]})
    with pytest.raises(ChoiceNeeded) as asked:
        read_table(both)
    assert (asked.value.setting, asked.value.options) == ("sheet", ("Day 1", "Day 2"))
    assert read_table(both, sheet="Day 2").rows[-1] == ["3", "7"]


@pytest.mark.parametrize(
    ("value", "style"), [(0.35, "0%"), (35, '0"%"'), (35, '0.0" % w/v"'), (35, r"0\ \%"), (0.35, '0%" dead"')]
)
def test_a_percent_cell_reads_as_it_is_shown(value, style):
    assert read_table(workbook({"a": [[], [None, value]]}, {"B": style})).rows == [["35%"]]
