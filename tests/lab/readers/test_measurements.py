"""Measured responses, in long form and side by side."""

import numpy as np
import pytest

from mcmc_core.base import InputError
from mcmc_lab.readers.roles import answered
from mcmc_lab.readers.table import ChoiceNeeded
from tests.lab.readers.test_doses import answering, question, read
from tests.spreadsheets import workbook

PAIRS = "\n0,9.5,9.1\n1,6.2,5.8\n10,1.5,1.9"
FOURS = "\n0,9.5,9.1,8.5,8.1\n1,6.2,5.8,7.2,6.8\n10,1.5,1.9,2.5,2.9"
ONE_CURVE = [(0, 9.5), (0, 9.1), (1, 6.2), (1, 5.8), (10, 1.5), (10, 1.9)]
LONG = "".join(f"\n{dose},{value}" for dose, value in ONE_CURVE)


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
    assert {"all", "3,2=responses"} & set(question(header + PAIRS).options)
    with pytest.raises(ChoiceNeeded, match="replicates of one curve, or groups"):
        read(header + PAIRS, responses="all")
    assert points(read(header + PAIRS, responses="all", side_by_side="replicates")) == ONE_CURVE
    second = header.split(",")[2]
    assert (
        points(read(header + PAIRS, responses=("2", "3"), side_by_side="groups"), second) == ONE_CURVE[1::2]
    )
    assert read(header + PAIRS, responses=second).roles.columns[1].role == "unused"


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
    table = answering(text, "all")
    assert (table.measured, table.n.tolist(), table.responses.tolist()) == (False, [10] * 4, [1, 2, 6, 8])


def test_every_cell_side_by_side_is_accounted_for():
    table = read("conc,r1,r2,mean\n0,9.5,,9.5\n1,6.2,5.8,6\n10,1.5,1.9,1.7")
    assert table.row_numbers == [2, 3, 3, 4, 4]
    assert "no value: 1." in " ".join(table.account)
    assert table.roles.columns[3].role == "unused"
    with pytest.raises(InputError, match=r'Row 3, column 3 holds "5.8\*"'):
        read("conc,r1,r2" + PAIRS.replace("5.8", "5.8*"))


DOSES = [0, 1, 3, 10, 30, 100, 300, 1000]


def curve(ed50, seed, replicates=3):
    """A row of replicates for each dose."""
    means = [[5 + 95 * ed50 / (ed50 + dose)] for dose in DOSES]
    return np.random.default_rng(seed).normal(means, 3, (len(DOSES), replicates)).round(1)


def csv(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in np.column_stack(columns))])


A, B = curve(10, 1), curve(100, 2)
MEAN, SD = A.mean(axis=1).round(2), A.std(axis=1, ddof=1).round(2)


@pytest.mark.parametrize(
    "names", [("Vehicle", "Antagonist high dose"), ("Control", "Treated"), ("Responders", "Survivors")]
)
def test_a_group_may_have_any_name(names):
    table = read(csv("Conc,{},,,{},,".format(*names), DOSES, A, B))
    assert [[y for _, y in points(table, name)] for name in names] == [A.ravel().tolist(), B.ravel().tolist()]


def test_columns_that_differ_as_curves_do_are_groups():
    assert read(csv("dose,WT,KO", DOSES, A[:, 0], B[:, 0])).treated_groups == ["WT", "KO"]
    assert "all" in question(csv("dose,WT,KO", DOSES, A[:, :2])).options


def test_a_curve_called_high_dose_is_not_the_dose():
    assert question(csv("Menge,Vehicle,High dose", range(0, 80, 10), A[:, 0], B[:, 0])).options[0] == "Menge"


def test_columns_headed_as_replicates_must_look_alike():
    text = csv("dose,rep 1,rep 2,rep 3", DOSES, A[:, :2], B[:, 0])
    assert '"rep 3"' in str(question(text))
    assert answering(text, "4=unused").responses.tolist() == A[:, :2].ravel().tolist()
    assert len(answering(text, "groups").treated_groups) == 3
    assert len(answering(text, "headings").dose) == 24


def test_a_mean_or_sd_is_told_by_its_numbers():
    assert read(csv("dose,rep 1,rep 2,rep 3,Среднее,СО", DOSES, A, MEAN, SD)).responses.size == 24
    text = csv("dose,rep 1,rep 2,rep 3,rep 4", DOSES, A, MEAN)
    assert answering(text, "5=unused").responses.tolist() == A.ravel().tolist()


@pytest.mark.parametrize(("heading", "scale"), [("SD", 1), ("Std. error", 3**0.5)])
def test_means_come_with_their_sd_and_n(heading, scale):
    table = read(csv(f"dose,mean,{heading},n", DOSES, MEAN, SD, [3] * 8))
    assert (table.measured, table.responses.tolist(), set(table.n)) == (True, MEAN.tolist(), {3})
    assert table.sd == pytest.approx(SD * scale)


def test_an_sd_under_an_unknown_heading_or_with_no_n_is_asked_about():
    assert answering(csv("dose,MW,s,n", DOSES, MEAN, SD, [3] * 8), "3=sd").sd.tolist() == SD.tolist()
    assert answering(csv("dose,response,SD", DOSES, MEAN, SD), "3=unused").sd is None


def test_a_mean_of_one_replicate_has_no_sd():
    assert read("dose,mean,SD,n\n0,9.5,0.2,3\n1,6.5,,1\n10,1.5,0.4,3").sd.tolist() == [0.2, 0, 0.4]


def test_an_unused_column_must_not_split_the_rows_or_follow_the_dose():
    doses, values = np.tile(np.repeat(DOSES, 3), 2), np.append(A, B)
    named = np.repeat(["lab", "field"], 24)
    assert read(csv("dose,response,Штамм", doses, values, named)).treated_groups == ["lab", "field"]
    numbered = csv("dose,response,plate", doses, values, np.repeat([1, 2], 24))
    assert answering(numbered, "3=group").treated_groups == ["1.0", "2.0"]
    alike = csv("dose,response,plate", doses, np.append(A, curve(10, 3)), np.repeat([1, 2], 24))
    assert read(alike).group is None
    merged = np.where(np.arange(48) % 24, "", named)
    assert '"Linie"' in str(question(csv("dose,response,Linie", doses, values, merged)))
    coded = csv("dose,response,treated", doses, values, np.repeat([0, 1], 24))
    assert "3=group" in question(coded, responses_are="measurements").options
    assert '"other"' in str(question(csv("dose,response,other", DOSES, A[:, 0], B[:, 0])))


@pytest.mark.parametrize("heading", ["Treatment", "Typ"])
@pytest.mark.parametrize("names", [("Blank", "DMSO", "KX"), ("KX", "KX", "KX"), ("0", "72", "72")])
def test_blanks_do_not_join_the_controls(heading, names):
    labels = np.repeat(names, [3, 3, 21])
    text = csv(f"{heading},dose,signal", labels, np.repeat([0, *DOSES], 3), np.append([4.1, 5.2, 4.7], A))
    assert answering(text, "2-4").responses.tolist() == A.ravel().tolist()
    if len(set(names)) > 1:
        with pytest.raises(ChoiceNeeded, match=heading):
            read(text)


@pytest.mark.parametrize("labels", [["Replicate", 1, 2, 3], ["dose", "rep 1", "rep 2", "rep 3"]])
def test_doses_across_the_top(labels):
    text = csv("A title", labels, np.column_stack([DOSES, A]).T.astype(object))
    table = read(text)
    assert (table.dose.tolist(), table.responses.tolist()) == (
        np.repeat(DOSES, 3).tolist(),
        A.ravel().tolist(),
    )
    assert table.row_numbers[:3] == [3, 4, 5]
    with pytest.raises(InputError, match='Row 4, column 2 holds "lost"'):
        read(text.replace(str(A[0, 1]), "lost", 1))


def test_counts_may_run_across_too_but_times_across_are_no_doses():
    assert read("dose,1,2,4\nn,20,20,20\ndead,1,9,17").responses.tolist() == [1, 9, 17]
    assert "all" in question(csv("dose,24,48,72", DOSES, A)).options


def test_a_zero_among_logarithms_may_be_the_control():
    text = "log10 conc,signal\n0,1.5\n-9,1.6\n-8,4.5\n-7,8.5"
    assert answering(text, "log").dose.tolist() == [0, -9, -8, -7]
    for table in (answering(text, "control"), read(text.replace("\n0,", "\nVehicle,"))):
        assert (table.dose.tolist(), table.is_logged) == (pytest.approx([0, 1e-9, 1e-8, 1e-7], abs=0), False)
    assert question("log10 conc,signal\n0,1.5\n-2,1.6\n-1,4.5\n1,8.5").setting == "zero_dose"
    assert read("log10 conc,signal\n-2,1.6\n-1,4.5\n0,8.5").is_logged


def test_a_code_in_one_replicate_leaves_the_others_in():
    table = answering("conc,r1,r2" + PAIRS.replace("5.8", "-999"), "missing")
    assert points(table) == [point for point in ONE_CURVE if point != (1, 5.8)]


@pytest.mark.parametrize(
    "header",
    [
        "conc,A,A.1,B,B.1",
        "conc,A,Unnamed: 2,B,Unnamed: 4",
        "conc,A,...3,B,...5",
        "conc,A...2,A...3,B...4,B...5",
    ],
)
def test_repeated_and_merged_headings_as_pandas_and_r_save_them(header):
    assert points(read(header + FOURS), "A") == ONE_CURVE


def test_a_cv_beside_replicates_needs_no_question():
    table = read("conc,rep1,rep2,VK\n0,9.5,9.1,3.0\n1,6.2,5.8,4.7\n3,4.0,3.4,11.5\n10,1.5,1.9,16.6")
    assert [column.role for column in table.roles.columns] == ["dose", "responses", "responses", "unused"]


def test_one_experiment_below_another_is_asked_about():
    rng, doses = np.random.default_rng(0), [0, 0.1, 0.3, 1, 3, 10, 30, 100]

    def stacked(*ed50s):
        return "dose,response" + "".join(
            f"\n{x},{rng.normal(100 / (1 + x / e), 3):.1f}" for e in ed50s for x in doses
        )

    assert len(read(stacked(3, 3)).dose) == 16
    with pytest.raises(ChoiceNeeded, match="start again in row 10"):
        read(stacked(1, 10))
    assert len(read(stacked(1, 10), group="none").dose) == 16


@pytest.mark.parametrize(
    ("dose", "kept"),
    [("Dose A", [(0, 9.5), (1, 6.2), (10, 1.5)]), ("Dose B", [(0, 9.1), (5, 5.8), (20, 1.9)])],
)
def test_responses_keep_to_their_own_column_of_doses(dose, kept):
    text = "Dose A,Response A,Dose B,Response B\n0,9.5,0,9.1\n1,6.2,5,5.8\n10,1.5,20,1.9"
    with pytest.raises(ChoiceNeeded, match="may go with the doses") as asked:
        read(text, dose=dose, responses="all", side_by_side="groups")
    assert points(read(text, **answered({"dose": dose, "responses": "all"}, asked.value.answers[0]))) == kept


def test_a_column_that_numbers_the_rows_holds_no_subjects():
    text = "N,Dose,Larvas,Muertas" + "".join(f"\n{k + 1},{2**k},20,{k}" for k in range(6))
    with pytest.raises(ChoiceNeeded, match="Larvas"):
        read(text)
