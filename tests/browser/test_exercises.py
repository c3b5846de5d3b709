from playwright.sync_api import expect

LESSON = "metropolis_hastings?open=exercises"


def exercise(me, name):
    return me.page.locator(f"[data-exercise={name}]")


def check(box, typed=None):
    if typed is not None:
        box.get_by_role("textbox").fill(typed)
    box.get_by_role("button", name="Check").click()
    return box.get_by_role("status")


def test_a_number_is_right_only_if_it_rounds_to_the_answer(visit):
    box = exercise(visit(LESSON), "alpha")  # exp(−1/2) = 0.6065
    for typed in ("0.61", "0,61", ".6065", "61%", " 61 / 100 "):
        expect(check(box, typed)).to_contain_text("Right.")
    for typed, reason in [
        ("0.62", "Too high"),
        ("0.6", "Too low"),
        ("−0.61", "Too low"),
        ("", "Type a number"),
        ("1/0", "Type a number"),
        ("0.61x", "Type a number"),
    ]:
        expect(check(box, typed)).to_contain_text(reason)


def test_answers_outlive_a_reload_and_download_with_the_runs_behind_them(visit, tmp_path):
    me = visit(f"{LESSON}&target=two-modes&size=5&steps=5000&seed=2")
    me.page.get_by_label("Seed", exact=True).first.fill("3")
    expect(check(exercise(me, "tune"))).to_contain_text("Right.")
    exercise(me, "repeat").get_by_role("radio").first.check()
    expect(check(exercise(me, "repeat"))).to_contain_text("Not yet.")
    exercise(me, "alpha").get_by_role("textbox").fill("<img src=x>")

    me.go(LESSON)
    expect(exercise(me, "tune")).to_contain_text("✓ Solved earlier.")
    expect(exercise(me, "repeat").get_by_role("radio").first).to_be_checked()
    expect(exercise(me, "alpha").get_by_role("textbox")).to_have_value("<img src=x>")
    expect(check(exercise(me, "tune"))).to_contain_text("Not yet. Choose the target")
    me.press("All lessons")
    expect(me.page.get_by_role("link", name="1 solved")).to_contain_text("Metropolis-Hastings")
    me.page.keyboard.press("Escape")

    me.go(me.download("Download my answers", tmp_path / "answers.html").as_uri(), wait=False)
    expect(me.page.get_by_text("a record, not proof")).to_be_visible()
    alpha, tune, repeat = me.page.get_by_role("listitem").all()
    expect(alpha).to_contain_text("Answer: <img src=x> (not checked)")
    expect(repeat).to_contain_text("Answer: Only to keep the run's length fixed. (not yet right)")
    link = tune.get_by_role("link").get_attribute("href")
    assert "target=two-modes" in link and "seed=3" in link


def test_a_tasks_mark_goes_when_the_settings_change(visit):
    me = visit(f"{LESSON}&target=two-modes&size=5&steps=5000")
    box = exercise(me, "tune")
    expect(check(box)).to_contain_text("Right.")
    with me.new_run():
        me.press("New random run")
    expect(box.get_by_role("status")).to_be_empty()
    expect(box).to_contain_text("✓ Solved earlier.")


def test_an_instructors_link_hides_the_worked_solutions_in_every_lesson(visit):
    me = visit(f"{LESSON}&solutions=0")
    expect(check(exercise(me, "alpha"), "0.61")).to_have_text("Right.")
    expect(me.page.get_by_text("Worked solution")).to_have_count(0)
    assert "solutions=0" in me.copy_link()
    with me.new_run():
        me.page.get_by_role("link", name="Next: Gibbs").click()
    me.open_section("Exercises")
    expect(me.page.get_by_text("Hint").first).to_be_visible()
    expect(me.page.get_by_text("Worked solution")).to_have_count(0)
