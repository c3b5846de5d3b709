"""A run leaves the server: as a page that plays, an animation or a picture, and in a notebook."""

import subprocess
import sys

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from mcmc_lab.lessons import load, story_of
from mcmc_lab.standalone.files import run_page
from tests.browser.reading import button, do_the_beat

MARKUP = "</script><img src=x>"
NOTE_EACH_PROGRESS = """() => {
  window.seen = [];
  const note = () => seen.push(...[...document.querySelectorAll('body > [role=progressbar]')].map(String));
  new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
}"""


def test_a_saved_page_plays_from_disk_and_in_a_frame_and_makes_no_request(visit, tmp_path):
    me = visit("metropolis_hastings?target=own&step=40&open=downloads")
    me.press("Step forward")
    me.page.get_by_label("Your density, up to a constant", exact=True).first.fill("exp(-(x-7)^2)")
    saved = me.download("Download a page that plays (HTML)", tmp_path / "run.html")
    estimates, captions = me.estimates(), me.player.locator(".captions").inner_text()
    assert estimates["mean of x"][2] == 7

    friend, requests = visit("about:blank", wait=False, offline=True), []
    friend.page.on("request", lambda request: requests.append(request.url))
    friend.go(saved.as_uri(), wait=False)
    expect(friend.player).to_have_attribute("data-step", "41")
    assert (friend.estimates(), friend.player.locator(".captions").inner_text()) == (estimates, captions)
    expect(friend.page.locator("math")).to_contain_text("7")
    expect(friend.page.get_by_text("As typed: exp(-(x-7)^2)")).to_be_visible()
    assert requests == [saved.as_uri()]

    course = tmp_path / "course.html"
    course.write_text('<iframe sandbox="allow-scripts" src="run.html" width=1000 height=700></iframe>')
    frame = friend.go(course.as_uri(), wait=False).page.frame_locator("iframe")
    button(frame, "Step forward").click()
    expect(frame.locator(".player")).to_have_attribute("data-step", "42")


def test_a_saved_race_has_its_standings():
    lesson = load("compare")
    settings = lesson.settings(lesson.short_run(lesson.settings()))
    outcome = lesson.run(settings)
    standings = run_page(lesson, settings, outcome).partition('aria-label="Standings"')[2]
    assert standings.count("<tr") == 1 + len(outcome.detail) > 1


def test_a_states_name_stays_text_in_a_saved_page(visit, tmp_path):
    me = visit(f"markov_chains?open=downloads&matrix={MARKUP},0.5,0.5%0Ab,0.1,0.9")
    me.go(me.download("Download a page that plays (HTML)", tmp_path / "run.html").as_uri(), wait=False)
    expect(me.player).to_have_attribute("data-step", "2000")
    expect(me.page.get_by_role("region", name="Estimates")).to_contain_text(MARKUP)
    expect(me.page.locator("img")).to_have_count(0)


def test_the_animation_loops_and_ends_on_the_picture_which_has_twice_its_resolution(visit, tmp_path):
    me = visit("metropolis_hastings?open=downloads")
    still = Image.open(me.download("Download a picture (PNG)", tmp_path / "run.png")).convert("RGB")
    me.page.evaluate(NOTE_EACH_PROGRESS)
    film = Image.open(me.download("Download an animation (GIF)", tmp_path / "run.gif"))
    assert len(me.page.evaluate("seen")) >= film.n_frames  # the page had its turn between frames
    assert still.size == (2 * film.width, 2 * film.height)
    assert film.width == pytest.approx(me.player.bounding_box()["width"], abs=20)
    assert film.info["loop"] == 0 and film.n_frames > 30

    def gap_to_the_picture(frame):
        film.seek(frame)
        shrunk = [
            np.asarray(image.convert("RGB").resize((200, 100), Image.BOX), dtype=float)
            for image in (film, still)
        ]
        return np.abs(shrunk[0] - shrunk[1]).mean()

    assert gap_to_the_picture(film.n_frames - 1) < 0.4 * gap_to_the_picture(0)


def test_several_cells_play_in_a_notebook_that_was_run_and_exported(visit, tmp_path):
    cells = [
        "import sys\nimport numpy as np\nfrom mcmc_core import sample, target_from_formula\nfrom "
        "mcmc_lab import story, watch",
        'story("gibbs")',
        'target = target_from_formula("exp(-(x-3)^2)")\nwatch(sample(target, draws=4000), target=target)',
        f"watch(np.random.default_rng(0).normal(size=(2, 300)), names=[{MARKUP!r}])",
        'assert "streamlit" not in sys.modules',
    ]
    nbformat.write(
        nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)]), tmp_path / "class.ipynb"
    )
    # The basic template, as the others fetch MathJax.
    export = ["nbconvert", "--execute", "--to", "html", "--template", "basic", "class.ipynb"]
    subprocess.run([sys.executable, "-m", *export], cwd=tmp_path, check=True, capture_output=True)

    me = visit((tmp_path / "class.html").as_uri(), wait=False, reduced_motion="reduce")
    told, compared, bare = (frame.content_frame for frame in me.page.locator("iframe").all())
    for beat in story_of("gibbs")[:2]:
        do_the_beat(told, beat)
        button(told, "Next").click()
    button(compared, "Restart").click()
    expect(compared.locator(".player")).to_have_attribute("data-step", "0")
    expect(compared.get_by_text("The draws agree")).to_be_visible()
    expect(bare.locator(".player")).to_have_attribute("data-step", "299")
    expect(bare.get_by_text(f"Trace of {MARKUP}")).to_be_visible()
    for frame in told, compared, bare:  # each frame is as tall as its page
        assert frame.locator("html").evaluate("page => page.scrollHeight - page.clientHeight") == 0


@pytest.mark.parametrize("route", ["metropolis_hastings", "drug_effect", "diagnostics"])
def test_the_step_sizes_ruler_is_left_behind_with_its_handle(route):
    lesson = load(route)
    panels = lesson.run(lesson.settings()).scene.panels
    assert any(handle.ruler for panel in panels for handle in panel.handles)
    for layer in (layer for panel in panels for layer in panel.layers):
        assert (layer.mark, layer.role, layer.tick is None) != ("segments", "proposal", True)
