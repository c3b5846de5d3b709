"""Chromium and Firefox, against the wheel installed outside the checkout, with outside requests blocked.

MCMC_LAB_FROM_CHECKOUT=1 serves the checkout instead, which is quicker while developing.
"""

import os
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.stale_elements import wait_out_stale_elements
from tests.browser.visit import Visit
from tests.installs import install
from tests.servers import QUIET_CHROMIUM, free_port, serving

expect.set_options(timeout=60_000)
wait_out_stale_elements()
# Playwright's own routes would block as well, but they switch off the browser's cache.
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
NO_CSS_ANIMATIONS = Path(__file__).with_name("no_css_animations.js")
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,  # so that only 127.0.0.1 can be reached
    "security.fileuri.strict_origin_policy": True,  # as people have it; automation turns it off
    "ui.prefersReducedMotion": 1,  # in every visit, as Playwright cannot set it for one
}


@pytest.fixture(scope="session")
def driver():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(driver):
    # The headless shell is the same engine without a window's furniture, and takes half the time.
    names = (
        os.environ.get("CHROMIUM", "chromium-headless-shell"),
        "chromium",
        "chromium-browser",
        "google-chrome",
    )
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("no Chromium: install it (Debian: apt install chromium), or set CHROMIUM to its path")
    with driver.chromium.launch(executable_path=path, args=[*QUIET_CHROMIUM, ONLY_LOOPBACK]) as chromium:
        yield chromium


@pytest.fixture(scope="module")
def firefox(driver):
    """The system's own Firefox, driven over WebDriver BiDi."""
    path = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
    if path is None:
        pytest.skip("no Firefox: install it (Debian: apt install firefox-esr)")
    options = {"executable_path": path, "firefox_user_prefs": FIREFOX_PREFERENCES, "timeout": 180_000}
    with driver.firefox.launch(channel="moz-firefox", **options) as launched:
        yield launched


@pytest.fixture
def engine():
    """A test that is parametrized by `engine` may have "firefox" instead."""
    return "chromium"


@pytest.fixture(scope="session")
def command(browser, request, tmp_path_factory):
    """The words that start the installed `mcmc-lab`."""
    if os.environ.get("MCMC_LAB_FROM_CHECKOUT"):
        return [sys.executable, "-m", "mcmc_lab"]
    return [install(request.getfixturevalue("wheel"), tmp_path_factory.mktemp("installed"))]


@pytest.fixture(scope="session")
def site(command, tmp_path_factory):
    port = free_port()
    with serving([*command, "--no-browser", "--port", str(port)], port, cwd=tmp_path_factory.mktemp("away")):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def fresh_site(tmp_path):
    """`fresh_site(words)` starts a server that nobody has visited, from `words` and its port."""
    with ExitStack() as servers:

        def start(words, *, cwd=tmp_path, base=""):
            port = free_port()
            servers.enter_context(serving([*words, str(port)], port, base=base, cwd=cwd))
            return f"http://127.0.0.1:{port}"

        yield start


@pytest.fixture
def visit(browser, engine, request, site, fresh_site):  # fresh servers must outlive their visitors
    """`visit("gibbs?seed=2", **context_options)` opens a new browser profile there.

    The test fails if any page logged an error, showed a traceback or reached outside.
    """
    visits = []
    chosen = request.getfixturevalue("firefox") if engine == "firefox" else browser

    def start(address, *, wait=True, **options):
        context = chosen.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        context.set_default_timeout(60_000)
        context.add_init_script(path=NO_CSS_ANIMATIONS)
        visits.append(opened := Visit(context.new_page(), site))
        context.on("request", opened.note_if_outside)
        return opened.go(address, wait=wait)

    yield start
    problems = [problem for opened in visits for problem in opened.problems()]
    for opened in visits:
        opened.page.context.close()
    assert not problems
