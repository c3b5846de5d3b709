import numpy as np
import pytest

from mcmc_core import Columns, InputError
from mcmc_core.typed_models.language import read_model
from mcmc_lab.readers.named_columns import read_columns
from mcmc_lab.readers.roles import Overrides, answered
from mcmc_lab.readers.table import ChoiceNeeded
from mcmc_lab.tools.models.words import account

MODEL = "mass ~ normal(a[site] + b*age, 1); a[site] ~ flat(); b ~ flat()"
CLEAN = "site,age,mass\n2,1,1.5\n1,2,2.25\n2,3,-4\n"


def read(table, text=MODEL, **options):
    return read_model(text, read_columns(table, text, **options))


@pytest.mark.parametrize(
    ("table", "note"),
    [
        (CLEAN, "3 rows"),
        (CLEAN.replace(",", ";").replace(".", ",").encode("cp1252"), ""),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n\r\n").encode("utf-16"), ""),
        ("Seals, weighed in 2020, by age\n\n" + CLEAN, ""),
        (CLEAN.replace("mass", "MASS").replace("site", " Site "), ""),
        (CLEAN.replace("\n", "\n,years,kg\n", 1), "3 rows"),
        ("# weighed twice\n" + CLEAN + "# end\n", "begin with # were not read: 2"),
        (",site,age,mass,remark\n0,2.0,1,1.5,\n1,1,2,2.25,wet?\n2,2,3,−4\n", "not used: remark"),
    ],
)
def test_a_table_as_people_save_it(table, note):
    model = read(table)
    assert model.names == ["b", "a[1]", "a[2]"] and note in " ".join(account(model))
    assert model.binding.by_row["column", "mass", ()].tolist() == [1.5, 2.25, -4]
    assert model.binding.by_row["variable", "a", ("site",)].tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("A title\n\n" + CLEAN.replace("2,2.25", "NA,2.25"), "age has no value in row 5"),
        (CLEAN.replace("2.25", "<2"), '"<2" in row 3'),
        (CLEAN.replace("\n1,", "\n,"), "site has no value in row 3"),
        (CLEAN.replace("2.25", "2,25"), "Row 3 has 4 cells, but the table has 3"),
        ("site age mass\n2 1 1.5\n1 2.25\n2 3 4\n", "Row 3 has 2 cells"),
        (CLEAN + "Total,6,-0.25\n", "or the like in row 5"),
        (CLEAN + "#3,6,0.5\n", "Row 5 begins with #"),
        ("site,age,mass,age\n1,2,3,4\n", 'Two columns are called "age"'),
        ("1,2,3\n4,5,6\n", "no header"),
        ("site,age,mass\n", "0 rows"),
    ],
)
def test_what_cannot_be_read_is_named(table, words):
    with pytest.raises(InputError) as error:
        read(table)
    assert words in str(error.value)


def test_a_doubtful_decimal_mark_is_asked_for():
    table = "site;age;mass\n1;2;1,500\n2;3;2,250\n"
    with pytest.raises(ChoiceNeeded):
        read(table)
    assert read(table, decimal="point").binding.by_row["column", "mass", ()].tolist() == [1500, 2250]


def test_a_column_is_not_taken_for_a_parameter_of_another_letter_case():
    assert read("site,age,mass,B\n1,2,3,4\n").binding.used_columns.keys() == {"site", "age", "mass"}


def test_a_row_of_data_is_not_taken_for_the_header():
    assert read_columns("school,effect\nA,28\nB,8\n", "y ~ normal(a, 1)").names == ("school", "effect")


def test_an_accent_is_one_group_however_it_is_encoded():
    assert len(read("site,age,mass\nM\u00e1laga,1,2\nMa\u0301laga,2,3\n").names) == 2


def test_a_lone_column_with_decimal_commas():
    assert read_columns("y\n1,5\n7\n3,25", "y ~ normal(a, 1)").numbers("y").tolist() == [1.5, 7, 3.25]


def test_a_total_for_each_group_is_asked_about():
    table = "site,age,mass\n" + "".join(f"{g},1,2\n{g},2,4\n{g},4,5\nTotal,7,11\n" for g in "ab")
    with pytest.raises(ChoiceNeeded, match="rows 5, 9"):
        read(table)
    assert read(table, totals="skip").rows == 6


def test_yes_and_no():
    model = read("alive\nYes\nno\nTRUE\n", "alive ~ bernoulli(p); p ~ beta(1, 1)")
    np.testing.assert_array_equal(model.binding.by_row["column", "alive", ()], [1, 0, 1])


SEALS = "site,age,mass\nLeeds,1,2.5\nYork,2,3.5\nLeeds,3,5\nYork,5,7.5\n"


@pytest.mark.parametrize(
    ("row", "setting", "masses"),
    [
        *((f"{mark},4,9", "missing", {"skip": 4}) for mark in (".", "na", "null", "?", "-", "NA", "")),
        ("York,.,9", "missing", {"skip": 4}),
        ("York,-999.0,9", "codes", {"missing": 4, "numbers": 5}),
        ("leeds,4,9", "spellings", {"same": 5, "different": 5}),
        ("Summe,11,18.5", "totals", {"skip": 4, "keep": 5}),
        ("Mittel,2.75,4.63", "totals", {"skip": 4, "keep": 5}),
    ],
)
def test_a_doubtful_row_is_asked_about_and_each_answer_is_obeyed(row, setting, masses):
    with pytest.raises(ChoiceNeeded) as asked:
        read(SEALS + row)
    assert (asked.value.setting, asked.value.options) == (setting, tuple(masses))
    assert [column.role for column in asked.value.roles.columns] == ["site", "age", "mass"]
    for answer in asked.value.answers:
        model = read(SEALS + row, **answered({}, answer))
        assert model.columns.numbers("mass").tolist()[:4] == [2.5, 3.5, 5, 7.5]
        assert model.rows == masses[answer.option] == 5 - len(model.columns.roles.left_out)
        assert len(model.names) == 3 + (answer.option in ("different", "keep"))


@pytest.mark.parametrize("labels", [("None", "low"), ("+", "-"), ("Na", "K")])
def test_a_group_may_have_a_name_like_a_missing_value(labels):
    assert len(read(SEALS.replace("Leeds", labels[0]).replace("York", labels[1])).names) == 3


def test_a_role_gives_a_column_the_models_name():
    roles = Overrides(role={1: "site", 2: "mass", 3: "age"})
    for table in SEALS, SEALS.split("\n", 1)[1]:
        assert read(table, overrides=roles).columns.numbers("mass").tolist() == [1, 2, 3, 5]


@pytest.mark.parametrize(
    ("change", "words", "may_be_meant"),
    [
        ({"age": [1, -999, 3]}, "-999 in row 2", True),
        ({"site": [1, -99, 2]}, "-99 in row 2", True),
        ({"site": ["a", "b", "A"]}, "differ only in letter case", True),
        ({"site": ["a", ".", "b"]}, "no value in row 2", False),
    ],
)
def test_python_refuses_what_a_file_is_asked_about(change, words, may_be_meant):
    data = {"site": ["a", "b", "a"], "age": [1, 2, 3], "mass": [2, 4, 7]} | change
    with pytest.raises(InputError, match=words):
        read_model(MODEL, data)
    if may_be_meant:
        assert read_model(MODEL, Columns(data, as_written=True)).rows == 3


ROWS = ["a,1,3.5\n", "a,2,4.1\n", "a,4,6.0\n", "b,3,5.2\n", "b,7,9.9\n", "b,1,2.5\n"]


@pytest.mark.parametrize(
    "rows",
    [
        ["Everywhere,18,31.2\n", *ROWS],
        [*ROWS[:3], "a Total,7,13.6\n", *ROWS[3:], "b Total,11,17.6\n", "Grand Total,18,31.2\n"],
        [*ROWS, "n,6,6\n", "Moyenne,3,5.2\n", "ET,2.3,2.6\n", "Min,1,2.5\n", "Max,7,9.9\n"],
        [*ROWS, "\n", "Median,2.5,4.65\n"],
    ],
)
def test_summaries_are_asked_about_wherever_they_stand(rows):
    table = "site,age,mass\n" + "".join(rows)
    with pytest.raises(ChoiceNeeded, match="totals, means"):
        read(table)
    assert read_columns(table, MODEL, totals="skip").numbers("age").tolist() == [1, 2, 4, 3, 7, 1]
