"""Measured responses, in long form and side by side."""

import pytest

from mcmc_core.base import InputError
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import Choices, read_doses
from mcmc_lab.readers.table import ChoiceNeeded
from tests.spreadsheets import workbook

PAIRS = "\n0,9.5,9.1\n1,6.2,5.8\n10,1.5,1.9"
FOURS = "\n0,9.5,9.1,8.5,8.1\n1,6.2,5.8,7.2,6.8\n10,1.5,1.9,2.5,2.9"
ONE_CURVE = [(0, 9.5), (0, 9.1), (1, 6.2), (1, 5.8), (10, 1.5), (10, 1.9)]
LONG = "".join(f"\n{dose},{value}" for dose, value in ONE_CURVE)


def read(source, **choices):
    return read_doses(read_table(source, comments=False), Choices(**choices))


def points(table, group=None):
    names = table.group or [None] * len(table.dose)
    return [(x, y) for x, y, name in zip(table.dose, table.responses, names, strict=True) if name == group]


@pytest.mark.parametrize(
    "source",
    [
        "dose,response" + LONG,
        "Conc (µM),Root length (cm)" + LONG,
        "dose,DryMatter" + LONG,
        "dose,treated" + LONG,
        ("Dosis;Wurzel" + LONG.replace(",", ";")).replace(".", ","),
        "dose,% inhibition" + LONG,
        "dose,viability" + "".join(f"\n{dose},{value}%" for dose, value in ONE_CURVE),
        "dose,weight,rep" + "".join(f"\n{x},{y},{k % 2 + 1}" for k, (x, y) in enumerate(ONE_CURVE)),
        "conc,rep1,rep2" + PAIRS,
        "conc,Replicate 1,Replicate 2" + PAIRS,
        "X,Y1,Y2" + PAIRS,
        "conc,rep2,rep1\n-,-,-" + PAIRS,
        "conc,1,2" + PAIRS,
        "conc,Response," + PAIRS,
        "conc,Drug A,Drug A" + PAIRS,
        "conc,Drug A:Y1,Drug A:Y2" + PAIRS,
        "conc,OD 1,OD 2" + PAIRS,
        "Plate 3\nconc,well 1,well 2,mean,SD\n0,9.5,9.1,9.3,0.28\n1,6.2,5.8,6,0.28\n10,1.5,1.9,1.7,0.28",
        "conc,r1,r2,r3\n0,9.5,9.1,\n1,6.2,NA,5.8\n10,,1.5,1.9",
        workbook({"a": [["conc", "Signal", None], [0, 9.5, 9.1], [1, 6.2, 5.8], [10, 1.5, 1.9]]}),
    ],
    ids=lambda source: source[:24] if isinstance(source, str) else "xlsx",
)
def test_ordinary_forms_give_the_same_measurements(source):
    table = read(source)
    assert (table.measured, points(table), table.warnings) == (True, ONE_CURVE, ())


@pytest.mark.parametrize(
    "header",
    [
        "conc,A,,B,",
        "conc,A,A,B,B",
        "conc,A:Y1,A:Y2,B:Y1,B:Y2",
        "conc,A_1,A_2,B_1,B_2",
        "conc,A rep 1,A rep 2,B rep 1,B rep 2",
        ",A,,B,\nconc,rep 1,rep 2,rep 1,rep 2",
        ",A,,B,\nconc,1,2,1,2",
        "conc,A,,B,\n,rep 1,rep 2,rep 1,rep 2",
    ],
)
def test_groups_of_replicates_side_by_side(header):
    table = read(header + FOURS)
    assert points(table, "A") == ONE_CURVE
    assert [value for _, value in points(table, "B")] == [8.5, 8.1, 7.2, 6.8, 2.5, 2.9]


@pytest.mark.parametrize(
    "header", ["conc,Drug 1,Drug 2", "conc,A,B", "conc,signal,weight", "conc,response,B"]
)
def test_columns_that_need_not_be_replicates_are_asked_about(header):
    with pytest.raises(ChoiceNeeded) as asked:
        read(header + PAIRS)
    assert (asked.value.setting, asked.value.options[0]) == ("responses", "all")
    with pytest.raises(ChoiceNeeded, match="replicates of one curve, or groups"):
        read(header + PAIRS, responses="all")
    assert points(read(header + PAIRS, responses="all", side_by_side="replicates")) == ONE_CURVE
    second = header.split(",")[2]
    assert (
        points(read(header + PAIRS, responses=("2", "3"), side_by_side="groups"), second) == ONE_CURVE[1::2]
    )
    assert "Columns not used" in read(header + PAIRS, responses=second).account[-1]


def test_replicates_whose_numbers_start_again_are_not_pooled():
    with pytest.raises(ChoiceNeeded):
        read("conc,rep1,rep2,rep1,rep2" + FOURS)


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("dose,offspring\n0,31\n1,22\n10,4", "counts"),
        ("dose,count\n0,31\n1,22\n10,4", "counts"),
        ("dose,rep1,rep2\n0,31,28\n1,22,20\n10,4,4", "counts"),
        ("dose,mortality (%)\n0,31\n1,22\n10,4", "percent"),
        ("dose,response\n0,0.31\n1,0.22\n10,0.04", "proportion"),
    ],
)
def test_numbers_that_could_be_outcomes_with_no_subjects_are_asked_about(text, other):
    with pytest.raises(ChoiceNeeded) as asked:
        read(text)
    assert (asked.value.setting, asked.value.options) == ("responses_are", ("measurements", other))
    assert read(text, responses_are="measurements").responses[0] in (31, 0.31)
    with pytest.raises(InputError, match="Add a column n"):
        read(text, responses_are=other)


def test_counts_side_by_side_are_replicates_once_the_user_says_so():
    text = "conc,n,tank 1,tank 2\n1,10,1,2\n2,10,6,8"
    with pytest.raises(ChoiceNeeded, match="side by side"):
        read(text)
    table = read(text, responses="all")
    assert (table.measured, table.n.tolist(), table.responses.tolist()) == (False, [10] * 4, [1, 2, 6, 8])


def test_every_cell_side_by_side_is_accounted_for():
    table = read("conc,r1,r2,mean\n0,9.5,,9.5\n1,6.2,5.8,6\n10,1.5,1.9,1.7")
    assert table.row_numbers == [2, 3, 3, 4, 4]
    assert "no value: 1, the first in row 2, column 3" in " ".join(table.account)
    assert 'not used: "mean"' in table.account[-1]
    with pytest.raises(InputError, match=r'Row 3, column 3 holds "5.8\*"'):
        read("conc,r1,r2" + PAIRS.replace("5.8", "5.8*"))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("dose,response,SD\n0,9.3,0.2\n1,6.1,0.3\n10,1.7,0.2", "means_only"),
        ("dose,response" + LONG + "\n10,-999", "missing_code"),
        (
            "dose,response,day" + "".join(f"\n{x},{y},{k % 2}" for k, (x, y) in enumerate(ONE_CURVE)),
            "rows_pooled",
        ),
    ],
)
def test_doubtful_measurements_are_warned_of(text, code):
    assert [warning.code for warning in read(text).warnings] == [code]
