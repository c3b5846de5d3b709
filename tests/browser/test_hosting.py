"""The other ways to serve the dashboard."""

import shutil
import subprocess
import sys

from playwright.sync_api import expect

from tests.installs import ROOT, install

STREAMLIT = [sys.executable, "-m", "streamlit", "run", "app.py"]
STREAMLIT += ["--server.address=127.0.0.1", "--server.headless=true"]


def test_an_install_from_a_git_url_serves_the_pages(visit, fresh_site, tmp_path):
    repository = tmp_path / "repository"
    shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".git", ".venv*", "node_modules"))
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "All"]):
        subprocess.run(["git", *words], cwd=repository, check=True)
    command = install(f"git+{repository.as_uri()}", tmp_path / "environment")
    site = fresh_site([command, "--no-browser", "--port"])

    me = visit(f"{site}/workshop", wait=False)
    expect(me.page.get_by_role("img", name="QR code")).to_be_visible()
    for route, title in [("gibbs", "Gibbs sampling"), ("", "MCMC Lab")]:
        me.go(f"{site}/{route}")
        expect(me.page.get_by_role("heading", level=1)).to_have_text(title)
        expect(
            me.page.get_by_role("button", name="Next" if route else "Restart", exact=True)
        ).to_be_in_viewport()
        assert not me.problems()


def test_streamlit_run_answers_a_deep_link_as_its_first_request(visit, fresh_site):
    site = fresh_site([*STREAMLIT, "--server.port"], cwd=ROOT)
    me = visit(f"{site}/gibbs?seed=5&step=9")
    assert me.step == 9 and me.estimates() == visit("gibbs?seed=5").estimates()
    me.press("All lessons")
    me.page.get_by_role("link", name="Start page").click()
    expect(me.page.get_by_role("heading", level=1)).to_have_text("MCMC Lab")


def test_links_and_downloads_work_in_a_frame_under_a_sub_path(visit, fresh_site, tmp_path):
    """A mock of how Community Cloud is reported to serve an app."""
    site = fresh_site([*STREAMLIT, "--server.baseUrlPath=~/+", "--server.port"], cwd=ROOT, base="/~/+")
    sandbox = "allow-scripts allow-same-origin allow-downloads allow-forms allow-popups"
    inner = "/~/+/inverse_transform?seed=5&step=9&open=downloads"
    outer = f'<link rel=icon href="data:,"><iframe sandbox="{sandbox}" src="{inner}" width=1300 height=740>'
    me = visit("about:blank", wait=False)
    me.page.route(f"{site}/", lambda route: route.fulfill(body=f"{outer}</iframe>", content_type="text/html"))
    me.go(f"{site}/", wait=False)
    frame = me.page.frame_locator("iframe")
    expect(frame.locator(".player")).to_have_attribute("data-step", "9")

    for button, opening in (("Download the draws", b"chain,draw,x"), ("Save image", b"\x89PNG")):
        with me.page.expect_download() as saving:
            frame.get_by_role("button", name=button).first.click()
        assert saving.value.path().read_bytes().startswith(opening)

    frame.get_by_role("button", name="Copy link").click()
    link = frame.get_by_label("Link to this scene").input_value()
    assert link.startswith(f"{site}/inverse_transform?v=1&") and "seed=5" in link and "step=9" in link
    frame.get_by_role("link", name="Next: Rejection").click()
    expect(frame.get_by_role("heading", level=1)).to_have_text("Rejection and importance")
