import numpy as np
import pytest

from mcmc_core import InputError
from mcmc_core.typed_models.language import read_model
from mcmc_lab.readers.named_columns import read_columns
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
        ("Seals, weighed in 2020, by age\n\n" + CLEAN, "header is row 3"),
        (CLEAN.replace("mass", "MASS").replace("site", " Site "), '"mass" is the column "MASS"'),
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
        ("A title\n\n" + CLEAN.replace("2.25", "NA"), "mass has no value in row 5"),
        (CLEAN.replace("2.25", "<2"), '"<2" in row 3'),
        (CLEAN.replace("\n1,", "\n,"), "site has no value in row 3"),
        (CLEAN.replace("2.25", "2,25"), "Row 3 has 4 cells and the header has 3"),
        ("site age mass\n2 1 1.5\n1 2.25\n2 3 4\n", "Row 3 has 2 cells"),
        (CLEAN + "Total,6,-0.25\n", 'Row 5 is labelled "Total"'),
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


def test_yes_and_no():
    model = read("alive\nYes\nno\nTRUE\n", "alive ~ bernoulli(p); p ~ beta(1, 1)")
    np.testing.assert_array_equal(model.binding.by_row["column", "alive", ()], [1, 0, 1])


def test_groups_that_differ_only_in_letter_case_are_doubted():
    assert '"Leeds" and "leeds"' in read("site,age,mass\nLeeds,1,2\nleeds,2,3\n").columns.doubts[0]
