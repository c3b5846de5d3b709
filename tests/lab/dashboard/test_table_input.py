"""The input flow's state, with no page."""

import pytest

from mcmc_lab.dashboard.table_input import Work
from mcmc_lab.dashboard.table_input.entry import File
from mcmc_lab.readers.roles import Answer
from mcmc_lab.readers.table import MAX_BYTES
from tests.spreadsheets import workbook

TABLE = "dose,n,dead\n0,20,0\n1,20,0\n2,20,9\n4,20,17\n8,20,20"


def with_choices(text=TABLE):
    work = Work("test")
    work.paste(text)
    work.choose("x_title", "Copper")
    work.answer(Answer("counted", "alive", "The living"))
    return work


@pytest.mark.parametrize(
    ("new", "is_kept"),
    [
        (TABLE.replace(",9", ",8"), True),
        (TABLE.replace("dead", "killed"), True),
        (TABLE + "\n16,20,20\n32,20,20", True),
        ("Trial 7\n" + TABLE, True),
        (TABLE.replace("\n2,20,9", ""), True),
        (TABLE.replace(",", ";").replace(";9", ";9,0"), True),
        (TABLE.replace(",9", ",6").replace(",17", ",15"), False),
        ("dose,n,dead\n1,9,1", False),
    ],
)
def test_choices_stay_only_with_a_corrected_table(new, is_kept):
    work = with_choices()
    work.paste('dose,"unreadable')
    work.paste(new)
    assert (bool(work.settings), bool(work.reading)) == (is_kept, is_kept)


def test_a_row_stays_left_out_only_while_it_is_the_same_row():
    work = with_choices()
    work.use_rows([2, 5], used=False)
    work.paste(TABLE.replace("\n2,20,9", ""))
    assert work.entry.choices.overrides.skip_rows == {2}


def test_a_sheet_chosen_in_one_workbook_is_not_taken_in_another():
    def book(*dead):
        rows = [["dose", "n", "dead"], *([2**k, 20, count] for k, count in enumerate(dead))]
        return [File("data.xlsx", workbook({"Sheet1": rows, "Sheet2": rows}))]

    work = Work("test")
    work.upload(book(1, 5, 9, 18), adds=False)
    work.choose_sheet("Sheet2")
    work.cells()
    work.upload(book(1, 5, 9, 19), adds=False)
    assert work.cells().sheet == "Sheet2"
    work.upload(book(2, 4, 11, 19), adds=False)
    assert work.entry.choices.sheet is None


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("# a note\n\na;;b\n1,5;;2\n3;;4", (4, 3, "2,5"), "# a note\n\na;;b\n1,5;;2,5\n3;;4\n"),
        ("a,b\n1,2\n3,4", (2, 2, "2,5"), 'a,b\n1,"2,5"\n3,4\n'),
        ("a  b\n1  2\n3  4", (4, 2, "6"), "a\tb\n1\t2\n3\t4\n\t6\n"),
        ("a b\nr1 1 2\nr2 3 4", (2, 2, "5"), "a\tb\nr1\t5\t2\nr2\t3\t4\n"),
        ("a\n1\n2", (2, 1, ""), "a\n\n2\n"),
    ],
)
def test_an_edit_of_pasted_cells_changes_that_cell_of_their_text(before, edit, after):
    work = Work("test")
    work.paste(before)
    work.edit_cell(*edit)
    assert work.entry.pasted == after


@pytest.mark.parametrize("stray", ["x", "7", "1,5", "\n", "as\ndf", "x\n"])
def test_a_stray_key_discards_no_upload(stray):
    work = Work("test")
    work.upload([File("a.csv", TABLE.encode())], adds=False)
    for text in (stray, ""):
        work.paste(text)
        assert work.source_name == "a.csv"


def test_undo_and_redo_go_through_every_step_and_keep_later_settings():
    work = with_choices()
    work.edit_cell(4, 3, "10")
    work.choose("y_title", "Deaths")
    work.paste("conc,n,dead\n5,8,2")
    for expected in ("10", "9"):
        work.undo()
        assert (work.cells().rows[3][2], work.settings["y_title"]) == (expected, "Deaths")
    work.undo()
    assert not work.reading
    for _ in range(4):
        work.redo()
    assert (work.entry.pasted, work.settings) == ("conc,n,dead\n5,8,2", {})
    work.forget()
    assert not work.holds_own_table


def test_undo_holds_few_large_files():
    work = Work("test", read_cells=lambda content, sheet: with_choices().cells())
    for k in range(5):
        work.upload([File("large.csv", bytes([k]) * MAX_BYTES)], adds=False)
    assert [entry.file.content[0] for entry in work.history.entries] == [2, 3]


def test_each_submission_keeps_its_own_choices():
    work = Work("test")
    work.upload([File(name, TABLE.encode()) for name in "ab"], adds=True)
    work.answer(Answer("stacked", "2", "Two chains"))
    work.show_file("b", has_own_choices=True)
    assert not work.reading
    work.show_file("a", has_own_choices=True)
    assert work.reading == {"stacked": "2"}


@pytest.mark.parametrize(("name", "is_kept"), [("copper (1).csv", True), ("zinc.csv", False)])
def test_a_file_of_another_name_is_another_experiment(name, is_kept):
    work = Work("test")
    work.upload([File("copper.csv", TABLE.encode())], adds=False)
    work.choose("x_title", "Copper")
    work.upload([File(name, TABLE.replace(",9", ",3").encode())], adds=False)
    assert bool(work.settings) == is_kept
