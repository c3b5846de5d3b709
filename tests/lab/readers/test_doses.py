import contextlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmc_core.base import InputError
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import MISSING, Choices, read_doses
from mcmc_lab.readers.roles import Overrides, answered
from mcmc_lab.readers.table import ChoiceNeeded
from tests.spreadsheets import BUDWORMS, EUROPEAN_MIGRAINE, MIGRAINE, grouped_csv, workbook

CLEAN = [(0.5, 20, 1), (2, 20, 7), (8, 20, 15)]
BODY = "\n0.5,20,1\n2,20,7\n8,20,15"
THREE_OUTCOMES = "conc,Live,Moribund,Dead\n2,22,2,1\n4,16,6,3\n8,8,9,8\n32,0,3,22"


def read(source, **choices):
    return read_doses(read_table(source, comments=False), Choices(**choices))


def question(source, **choices):
    with pytest.raises(ChoiceNeeded) as asked:
        read(source, **choices)
    assert asked.value.roles
    return asked.value


def answering(source, option, **choices):
    """The table, once the question that it raises has been given this answer."""
    (answer,) = (each for each in question(source, **choices).answers if each.option == option)
    return read(source, **answered(choices, answer))


def rows(source, **choices):
    table = read(source, **choices)
    return list(zip(table.dose, table.n, table.responses, strict=True))


@pytest.mark.parametrize(
    "source",
    [
        "dose,n,responses" + BODY,
        "Conc (mg/L),total,dead" + BODY,
        "DOSE_MG,No. of animals,No. dead" + BODY,
        "Drug concentration [µM],Group size,numDead" + BODY,
        "dose,n per dose,total responders" + BODY,
        "dose,patients,pain-free at 2 h" + BODY,
        "x,n,y" + BODY,
        "# dose,n,responses" + BODY,
        "Dose finding, response at 2 h\nTop dose,8\n\ndose,n,responses" + BODY,
        "dose,n,responses\nmg/kg,count,count" + BODY,
        "dose,n,responses" + BODY + "\nTotal,60,23\n# checked, twice\nSource: our own lab",
        "dead;Dose;n\n1;0,5;20\n\n7;2;20\n15;8;20",
        "dose\tn\tresponses\t\n1/2\t20.0\t1\t\n2\t20\t7\t\n8\t20\t15\t",
        "dose   n   dead\n 0.5  20  1\n 2  20  7\n 8  20  15",
        "dose,n,no. with weight loss" + BODY,
        "dose,n,dead" + BODY + "\nTotal (all doses),60,23\nMean,20,7.7",
        "```\ndose,n,dead" + BODY + "\n```",
        "dose,patients,pain-free\nmg,n,n" + BODY,
        "Dose,Animals,\n,tested,dead" + BODY,
        "Dose,Number of,Number\n(mg/kg),animals,dead" + BODY,
        "dose;n;dead\n0,5 µg/L;20;1\n2ug/l;20;7\n8 μg/L;20;15",
        "dose,unit,n,dead\n0.5,mg,20,1\n2,mg,20,7\n8,,20,15",
        "dose,dead/total\n0.5,1/20\n2,7/20\n8,15 / 20",
        "dose,yes,no\n0.5,1,19\n2,7,13\n8,15,5",
        "Dosis;Anzahl tot;lebend\n0,5;1;19\n2;7;13\n8;15;5",
        "dose,dead (48 h),alive (48 h)\n0.5,1,19\n2,7,13\n8,15,5",
        "dose,numdead,numalive\n0.5,1,19\n2,7,13\n8,15,5",
        "dose,Dead/Alive\n0.5,1/19\n2,7/13\n8,15/5",
        "Dosis;tot;lebend;gesamt\n0,5;1;19;20\n2;7;13;20\n8;15;5;20",
        "  conc total dead\n1  0.5  20  1\n2  2.0  20  7\n3  8.0  20  15",
        '"conc"\t"n"\t"dead"\n"a"\t0.5\t20\t1\n"b"\t2\t20\t7\n"c"\t8\t20\t15',
        "dose,dead,alive\n0.5,1,19\n2,7,13\n8,15,5",
        "dose,no response,response\n0.5,19,1\n2,13,7\n8,5,15",
        "dose,n,responses\n0.5%,20,5%\n2%,20,35%\n8%,20,75 %",
        "dose,n,mortality (%)\n0.5,20,5\n2,20,35\n8,20,75",
        "dose,n,mortality\n0.5,20,5\n2,20,35\n8,20,75",
        "dose,n,dead\nmg,n,%\n0.5,20,5\n2,20,35\n8,20,75",
        "dose,n,dead\n,,(%)\n0.5,20,5\n2,20,35\n8,20,75",
        ",,Percent\ndose,n,dead\n0.5,20,5\n2,20,35\n8,20,75",
        "| dose | n | dead |\n|:--|--:|--:|" + BODY.replace(",", "|").replace("\n", "\n|"),
        "dose,n,proportion dead\n0.5,20,0.05\n2,20,0.35\n8,20,0.75",
        "Group,dose,log dose,n,dead,% dead,notes\n1,0.5,-0.3,20,1,5,\n2,2,0.3,20,7,35,ok\n3,8,0.9,20,15,75,",
        "#,dose,n,dead\n#1,0.5,20,1\n#2,2,20,7\n#3,8,20,15\nTotal,10.5,60,23",
        workbook(
            {"a": [["Trial"], [], ["dose", "n", "dead"], *((d, n, k / n) for d, n, k in CLEAN)]}, {"C": "0%"}
        ),
    ],
    ids=lambda source: source[:30] if isinstance(source, str) else "xlsx",
)
def test_ordinary_forms_give_the_clean_table(source):
    assert rows(source) == CLEAN
    assert read(source).group is None
    assert not read(source).warnings


def test_a_european_export():
    assert rows(EUROPEAN_MIGRAINE) == MIGRAINE
    assert read(EUROPEAN_MIGRAINE).account[0].startswith("Read 8 rows: 517 subjects, 99 responses")


@pytest.mark.parametrize(
    ("no", "yes"), [("0", "1.0"), ("No", "YES"), ("FALSE", "TRUE"), ("alive", "Dead"), ("-", "+")]
)
def test_one_row_a_subject(no, yes):
    text = f"subject,dose,outcome,survival time\n7,1,{no},30\n8,1,{yes},2\n9,2,{yes},3"
    assert rows(text) == [(1, 1, 0), (1, 1, 1), (2, 1, 1)]
    assert rows(text, counted=no) == [(1, 1, 1), (1, 1, 0), (2, 1, 0)]


@pytest.mark.parametrize(
    "text", ["dose,response,count\n1,0,9\n1,1,3\n2,1,8", "dose,status,n\n1,no,9\n1,yes,3\n2,yes,8"]
)
def test_outcomes_with_their_frequencies(text):
    assert rows(text) == [(1, 9, 0), (1, 3, 3), (2, 8, 8)]


def test_groups_and_logged_doses():
    assert read(grouped_csv(BUDWORMS)).group == ["male"] * 6 + ["female"] * 6
    assert read(grouped_csv(BUDWORMS), group="none").group is None
    similar = grouped_csv({"Aa": [1, 2], "aa": [3, 4]})
    assert [answering(similar, case).treated_groups for case in ("keep", "ignore")] == [["Aa", "aa"], ["Aa"]]
    assert question(grouped_csv({"Aa": [1, 2], "Aa.": [3, 4]})).setting == "letter_case"
    headers = ("log10(dose)", "ln conc", "log2dose", "log dose", "-log10 conc", "log10(dose + 1)")
    assert [read(f"{name},n,dead{BODY}").logged_base for name in headers] == [10, math.e, 2, None, None, None]


@pytest.mark.parametrize(
    ("text", "setting", "answer", "last_row"),
    [
        ("dose,n,dead 24 h,dead 48 h\n1,9,0,1\n2,9,3,5", "responses", "dead 48 h", (2, 9, 5)),
        ("dose,n,dead,dead\n1,9,0,1\n2,9,3,5", "responses", "dead (column 3)", (2, 9, 3)),
        ("what,n,dead\n1,9,0\n2,9,3", "dose", "what", (2, 9, 3)),
        ("dose,flies,dead\n1,9,2\n2,9,3\n3,9,7", "n", "flies", (3, 9, 7)),
        ("dose,response\n1,1\n1,2\n2,2", "counted", "2", (2, 1, 1)),
        ("dose,response,n\n1,0,9\n1,1,3\n2,1,8", "responses_are", "outcomes", (2, 8, 8)),
        ("dose,n,mortality\n1,200,10\n2,200,40", "responses_are", "percent", (2, 200, 80)),
        ("N,dose,response\n1,1,0\n2,2,0\n3,3,1\n4,4,1", "n", "none", (4, 1, 1)),
        ("dose,response,total cholesterol\n1,0,180\n2,1,240", "n", "none", (2, 1, 1)),
        ("dose,response,treated\n0,no,0\n2,yes,1", "n", "none", (2, 1, 1)),
        ("dose;n;dead\n100;9;1\n1.000;9;5", "decimal", "comma", (1000, 9, 5)),
        ("sex,drug,dose,n,dead\nm,a,1,9,1\nm,b,2,9,2\nf,b,1,9,3\nf,a,2,9,4", "group", "drug", (2, 9, 4)),
        ("response,dose\nno,1\nyes,2\nyes,", "missing", "skip", (2, 1, 1)),
        ("dose,outcome\n1,dead\n2,dead\n2,cured", "counted", "cured", (2, 1, 1)),
        ("dose,alive (0 h),dead (48 h)" + BODY, "n", "alive (0 h)", (8, 20, 15)),
        ("dose,n,dropouts" + BODY, "responses", "dropouts", (8, 20, 15)),
        ("dose level,mg/kg,n,dead\n1,10,9,1\n2,30,9,7", "dose", "mg/kg", (30, 9, 7)),
        ("N,dose,dead\n1,1,no\n2,2,no\n4,3,yes\n5,4,yes", "n", "none", (4, 1, 1)),
        ("dose,n,dead\n1,9,1\n,9,2\n2,9,5\n,9,6", "missing", "fill", (2, 9, 6)),
        ("dose,dead,fish\n1,no,9\n1,yes,1\n2,no,4\n2,yes,6", "n", "fish", (2, 6, 6)),
        ("dose,n,response\n1,20,0.1\n2,20,0.35", "responses_are", "proportion", (2, 20, 7)),
        ("dose,n,% dead\n1,1000,0.1\n2,1000,0.8", "responses_are", "proportion", (2, 1000, 800)),
        ("dose,n per tank,tanks,dead\n1,9,1,2\n2,9,1,5", "n", "n per tank", (2, 9, 5)),
        ("drug,dose,n,dead\nA,1,9,2\nA,2,9,5\nreference,50,9,9", "group", "none", (50, 9, 9)),
        ("dose,result\n1,0/20\n2,2/18\n4,10/10", "n_counts", "non-responders", (4, 20, 10)),
        ("dose,result\n1,0/20\n2,2/18\n4,10/10", "n_counts", "subjects", (4, 10, 10)),
        ("dose,alive/dead\n1,9/11\n2,2/12\n4,1/11", "n_counts", "non-responders", (4, 12, 1)),
        (THREE_OUTCOMES, "third_outcome", "responders", (32, 25, 25)),
        (THREE_OUTCOMES, "third_outcome", "non-responders", (32, 25, 22)),
        (THREE_OUTCOMES, "third_outcome", "unused", (32, 22, 22)),
        ("dose,response\n,N\n1,N\n2,Y", "missing", "skip", (2, 1, 1)),
    ],
)
def test_an_ambiguous_table_is_asked_about_and_the_answer_is_used(text, setting, answer, last_row):
    with pytest.raises(ChoiceNeeded) as asked:
        read(text)
    assert asked.value.setting == setting
    assert answer in asked.value.options
    assert rows(text, **{setting: answer})[-1] == last_row


@pytest.mark.parametrize("name", ["Control", "placebo", "0 (control)", "Vehicle control", "0"])
def test_a_control_by_name_is_dose_zero(name):
    assert rows(f"dose,n,dead\n{name},9,1\n2 mg,9,4\n4 mg,9,8") == [(0, 9, 1), (2, 9, 4), (4, 9, 8)]


def test_merged_group_cells_are_not_pooled_and_subtotals_are_left_out():
    text = "sex,dose,n,dead\nm,1,9,1\n,2,9,5\n,Total,18,6\nf,1,9,2\n,2,9,8\nSubtotal,,18,10"
    with pytest.raises(ChoiceNeeded, match='Row 3 has no value under "sex"'):
        read(text)
    table = read(text, missing="fill")
    assert (table.group, table.responses.tolist()) == (["m", "m", "f", "f"], [1, 5, 2, 8])
    assert "rows 4, 7" in " ".join(table.account)


def test_series_that_may_differ_are_added_up_only_if_they_are_replicates():
    text = "dose,time (h),n,dead\n1,24,9,1\n2,24,9,5\n1,48,9,4\n2,48,9,8"
    assert '"time (h)"' in str(question(text))
    assert answering(text, "2=group").treated_groups == ["24", "48"]
    assert answering(text, "2=unused").group is None
    assert read(text, group="none").group is None
    assert read(text.replace("time (h)", "replicate")).group is None


def test_a_subject_twice_at_one_dose_is_asked_about():
    assert len(rows("Patient ID,dose,response\n1,1,0\n2,1,0\n1,2,1\n2,2,1")) == 4
    twice = "Patient ID,dose,response\n1,1,0\n2,2,1\n1,1,0\n2,2,1"
    assert "rows 2, 4" in str(question(twice))
    assert len(answering(twice, "1=unused").dose) == 4


def test_a_code_among_the_doses_is_asked_about():
    text = "dose,response\n1,0\n-99,0\n2,1"
    assert answering(text, "missing").dose.tolist() == [1, 2]
    assert answering(text, "numbers").dose.tolist() == [1, -99, 2]


def test_any_role_can_be_overridden_and_rows_left_out():
    text = "Trial\n\nn,dose,dead,alive\n0.5,7,1,20\n2,7,7,20\n4,7,0,20\n8,7,15,20\nTotal,,23,80"
    overrides = Overrides(role={1: "dose", 2: "unused", 4: "n"}, skip_rows=frozenset({6}))
    assert rows(text, overrides=overrides) == CLEAN
    roles = read(text, overrides=overrides).roles
    assert [column.role for column in roles.columns] == ["dose", "unused", "responses", "n"]
    assert (roles.header_rows, roles.left_out) == ((3,), (1, 6, 8))


@pytest.mark.parametrize(
    "header",
    [
        ",male,,female,\ndose,n,dead,n,dead",
        "dose,male,,female,\n,total,killed,total,killed",
        "dose,male n,male dead,female n,female dead",
        "dose,n male,dead male,n female,dead female",
    ],
)
def test_counts_side_by_side_each_have_their_own_subjects(header):
    table = read(header + "\n1,20,1,40,0\n2,20,4,40,2\n4,20,9,39,6")
    assert table.group == ["male", "female"] * 3
    assert (table.n.tolist(), table.responses.tolist()) == ([20, 40, 20, 40, 20, 39], [1, 0, 4, 2, 9, 6])


@pytest.mark.parametrize("header", [",n,,dead,\ndose,f,m,m,f", "dose,n f,n m,dead m,dead f"])
def test_counts_side_by_side_are_paired_by_their_headings_and_not_their_order(header):
    table = read(header + "\n1,40,20,1,0\n2,40,20,4,2", side_by_side="groups")
    assert ([name[-1] for name in table.group[:2]], table.n[:2].tolist()) == (["m", "f"], [20, 40])


@pytest.mark.parametrize("header", ["dose,n,dead,n,dead", ",Run 1,,Run 2,\ndose,n,dead,n,dead"])
def test_counts_side_by_side_with_no_names_may_be_replicates(header):
    assert question(header + "\n1,20,1,40,0\n2,20,4,40,2").setting == "side_by_side"


@pytest.mark.parametrize("doses", [("10^-2", "10^-1", "10^0"), ("1:100", "1:10", "1:1")])
def test_dilutions(doses):
    text = "Dilution,Positive wells,Negative wells\n{},1,7\n{},5,3\n{},8,0".format(*doses)
    assert rows(text) == [(0.01, 8, 1), (0.1, 8, 5), (1, 8, 8)]


def test_a_chosen_column_of_subjects_that_mirrors_the_responses_is_questioned():
    text = "dose,immobile,swimming\n1,0,30\n2,2,27\n4,5,25\n8,14,16"
    with pytest.raises(ChoiceNeeded, match="only the non-responders"):
        read(text, n="swimming")
    assert read(text, n="swimming", n_counts="non-responders").n.tolist() == [30, 29, 30, 30]


def test_a_column_that_may_be_a_third_outcome_is_asked_about():
    assert answering("dose,dead,alive,limp\n1,1,90,2\n2,9,20,6\n4,50,8,3", "responders").n[0] == 93
    text = "dose,n,dead,limp,swimming\n1,20,1,2,17\n2,20,9,6,5\n4,20,15,3,2"
    assert answering(text, "4=responders").responses.tolist() == [3, 15, 18]
    assert rows("dose,dead,alive,temperature\n0.5,1,19,21\n2,7,13,22\n8,15,5,24") == CLEAN
    assert rows("dose,n,dead,swimming\n0.5,20,1,19\n2,20,7,13\n8,20,15,5") == CLEAN


def test_a_second_factor_is_asked_about_even_at_other_doses_and_can_join_the_first():
    cases = [("A", "lab", 1), ("A", "field", 10), ("B", "lab", 1.5), ("B", "field", 15)]
    lines = [f"{agent},{strain},{dose * 2**k},20,{5 * k}" for agent, strain, dose in cases for k in range(3)]
    text = "\n".join(["agent,strain,dose,total,dead", *lines])
    both = read(text, group=("agent", "strain"))
    assert answering(text, "1=group", group="strain").group[::3] == [
        "lab, A",
        "field, A",
        "lab, B",
        "field, B",
    ]
    assert (both.group[::3], both.warnings) == (["A, lab", "A, field", "B, lab", "B, field"], ())


def test_a_group_with_dose_zero_alone_holds_the_controls_of_the_others():
    table = read("drug,dose,n,dead\nwater,0,9,1\nA,1,9,2\nA,2,9,5\nB,1,9,3\nB,2,9,7")
    assert table.control_groups == ["water"]


def test_the_row_of_units_joins_the_header():
    assert read("dose,n,dead\nmg/L,n,n" + BODY).dose_label == "dose (mg/L)"
    assert read("dose,n,dead\n(log10 mg),," + BODY).logged_base == 10


def test_dead_and_alive_must_add_up_to_the_total():
    text = "dose,n,dead,alive\n1,9,1,8\n2,9,5,2"
    assert "in row 3." in str(question(text))
    assert answering(text, "4=unused").n.tolist() == [9, 9]
    assert answering(text, "4=non-responders 2=unused").n.tolist() == [9, 7]


def test_a_table_with_no_header_is_read_by_column_numbers():
    with pytest.raises(ChoiceNeeded, match="no header"):
        read(BODY)
    assert rows(BODY, dose="1", n="2", responses="3") == CLEAN


def test_skipped_rows_are_named_in_a_warning():
    (warning,) = read("dose,n,dead\n1,9,1\n2,9,NA\n3,,2\n4,9,8", missing="skip").warnings
    assert warning.code == "rows_left_out"
    assert "rows 3-4" in warning.message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Trial\n\ndose,n,dead\n1,5,1\n2,5,6", r"Row 5 .* more responses \(6\) than subjects \(5\)"),
        ("dose,n,dead\n1,5,1\n2,5,-1", "Row 3.*negative"),
        ("dose,n,dead\n1,5,1\n2,five,2", 'Row 3.*"five"'),
        ("dose,n,dead\n1,5,1\n#N/A,5,2\n3,5,3", "Row 3 has no value"),
        ("dose,n,dead\n1,5,1\n#2,5,2\n3,5,3", 'Row 3.*"#2"'),
        ("log dose,n,dead\nplacebo,5,1\n2,5,2", "controls among.*logarithms"),
        ("dose,n,dead\n-1,5,2\nControl,5,1", "controls among.*logarithms"),
        ("dose,n,dead\npositive control,5,5\n2,5,2", "Row 2.*not a number"),
        ("dose,n,dead\n500 µg,5,1\n2 mg,5,2", 'row 2 has "µg", and row 3 has "mg"'),
        ("dose,n,dead\n500,5,1\n2 mg,5,2", "row 2 has none"),
        ("dose,unit,n,dead\n500,nM,5,1\n2,µM,5,2", 'row 2 has "nM", and row 3 has "µM"'),
        ("dose,n,dead\n1,5,1 (20%)\n2,5,2 (40%)", "Row 2.*not a number"),
        ("dose,dead/total\n1,1/5\n2,6/5", "Row 3 .* more responses"),
        ("dose,n,dead,notes\n1,20,1,\n2,5,4,1,", "Row 3 has 5 cells"),
        ("dose,outcome\n1,cured\n1,died\n2,not cured", 'Row 3 holds "died"'),
        ("dose,rep,n,dead\n1,1,9,1\n1,2,9,2\n1,Total,18,3\n2,1,9,5", 'Row 4 is called "Total"'),
        ("dose,rep,n,dead\n1,1,9,1\n1,2,9,3\n1,mean,9,2\n2,1,9,5", 'Row 4 is called "mean"'),
        ("dose,n,dead" + BODY + "\n10.5,60,23", "Row 5 is the sum"),
        (grouped_csv({"a": [1, 2], "Total": [1, 2]}), 'Row 4 starts a group "Total"'),
        ("dose,n,response (mmHg)\n1,99,30\n2,99,14\n3,99,5", "yes/no outcomes"),
        ("dose,n,response\nmg,n,(mmHg)\n1,99,30\n2,99,14\n3,99,5", "yes/no outcomes"),
        ("dose,n,deaths per 1000\n1,2000,2\n2,2000,7\n4,2000,15", "counts themselves"),
        ("dose,n,corrected mortality (%)\n1,20,10\n2,20,35\n4,20,75", "counts themselves"),
        ("Males\n1,20,2\n2,20,7\ndose,n,dead" + BODY, "Row 2 looks like data"),
        ("dose,n,time to death\n1,99,30\n2,99,14\n3,99,5", "yes/no outcomes"),
        ("dose,n,% of control\n1,100,30\n2,100,14\n3,100,5", "yes/no outcomes"),
        ("dose,n,dead\n1,5,1\n1,5,2", "row 2.*two different doses"),
        ("dose,n,dead\n1,20,1\n2,5,20,2", "Row 3 has 4 cells"),
        ("dose,n,dead\n1,5,1\n2,5,2\ndose,n,dead\n1,5,3", "Row 4"),
        ("dose,response\n1,0\n1,0\n2,1\n2,1\n3,1\n3,2", 'Row 7 holds "2"'),
        ("dose,response\n1,no\n2,maybe\n3,yes", 'Row 3 holds "maybe"'),
        ("dose\tn\tdead\n1\t20\t1\n2\t20\t3\n32 20 9", "Row 4 holds .* in one cell"),
        ("dose;n;dead\n1;20;1\n2;20;3\n32,20,9", "Row 4 holds .* in one cell"),
        ("conc,n,dead\nControl (water),20,0\n5,20,3\n10,20,9", "Row 2.*write 0"),
        ("dose,n,dead\n1,5,20,1\n2,5,20,7", "Row 2 has 4 cells"),
        ("dose,n,response\n1,10,35%\n2,10,60%", "Row 2.*not a whole number"),
        ("dose,n,response\n1,10,30%\n2,10,6", "Row 3.*% sign"),
        ("dose,n,response\n1,10,30%\n2,10,120%", "Row 3.*between 0 and 100"),
        ("dose,blood pressure\n1,140\n2,131\n4,120", "yes/no outcomes"),
        ("dose,n,percent inhibition\n1,100,12\n2,100,48\n4,100,90", "yes/no outcomes"),
        ("dose,response\n1,140\n2,131\n4,120", "yes/no outcomes"),
        ("dose,n,response\n1,30,12.5\n2,30,18.1", "yes/no outcomes"),
        (grouped_csv({"a": [1, 2], "b": [3]}), r'"b" \(row 4\) has a single dose'),
        ("dose,n,dead", "no data"),
        ("dose,r1,r2\n1,9.5,9.1\n2,5.5,5.1\nDrug B,,\n1,8.5,8.1", 'Row 4 holds only "Drug B"'),
    ],
)
def test_refusals_name_the_row_and_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


CELLS = st.sampled_from(
    [
        "",
        "0",
        "1",
        "2",
        "20",
        "-1",
        "0.5",
        "1,000",
        "35%",
        "yes",
        "no",
        "NA",
        "Total",
        "#",
        "a",
        "2 mg",
        "Control",
        "1/2",
    ]
)
NAMES = st.sampled_from(["dose", "dose", "n", "dead", "alive", "group", "%", "mortality", "count", "", "1"])


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.lists(NAMES, min_size=1, max_size=4),
    st.lists(st.lists(CELLS, max_size=4), max_size=4),
    st.sampled_from(MISSING),
)
def test_any_table_is_refused_or_gives_possible_counts(header, body, missing):
    with contextlib.suppress(InputError):
        table = read("\n".join(";".join(row) for row in [header, *body]), missing=missing)
        assert ((table.responses >= 0) & (table.responses <= table.n)).all()
        assert len(set(table.dose)) > 1


def test_the_outcomes_must_add_up_in_every_row_of_a_long_table():
    rows = [f"\n{k % 5},20,{4 * (k % 5)},{20 - 4 * (k % 5) - (k == 1)}" for k in range(500)]
    with pytest.raises(ChoiceNeeded, match=r"do not add up .* row 3"):
        read("dose,n,dead,alive" + "".join(rows))


@pytest.mark.parametrize("temperatures", [(18, 19, 20, 22), (19, 21, 21, 19)])
def test_a_temperature_beside_the_counts_needs_no_question(temperatures):
    text = "conc,n,dead,temp\n1,30,2,{}\n2,30,9,{}\n4,30,21,{}\n8,30,28,{}".format(*temperatures)
    assert read(text).responses.sum() == 60
