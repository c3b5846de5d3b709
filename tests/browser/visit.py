"""One visitor's browser tab, with the things that people do in it."""

import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

# Streamlit looks for its server under a deep link's own path first.
_HARMLESS = re.compile(r"/_stcore/(health|host-config)$")


class Visit:
    def __init__(self, page, site):
        self.page, self.site, self._problems = page, site, []
        self.player = page.locator(".player").first
        page.add_init_script(path=Path(__file__).with_name("slow_line.js"))
        page.on("pageerror", lambda error: self._problems.append(str(error)))
        page.on("console", self._hear)

    def _hear(self, message):
        if message.type == "error" and not _HARMLESS.search(message.location["url"]):
            self._problems.append(f"{message.text} at {message.location['url']}")

    def note_if_outside(self, request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            self._problems.append(f"outside request: {request.url}")

    def problems(self):
        return self._problems + self.page.get_by_test_id("stException").all_inner_texts()

    def go(self, address, *, wait=True):
        self.page.goto(address if urlsplit(address).scheme else f"{self.site}/{address}")
        if wait:
            expect(self.player).to_have_attribute("data-run", re.compile(r"\d"))
            self.settle()
        return self

    def settle(self):
        """Waits until the server has been at rest, and every widget loaded, for a moment."""
        self.page.wait_for_function(
            """() => {
                const state = document.querySelector('[data-testid=stApp]')?.dataset.testScriptState;
                const loading = document.querySelector('[data-testid=stSkeleton]')
                    ?? document.querySelector('.st-key-explore:not(:has(.results[aria-busy=false]))');
                window.calm = state === 'notRunning' && !loading ? (window.calm ?? 0) + 1 : 0;
                return window.calm > 4 && !(window.calm = 0);
            }""",
            polling=80,
        )

    @contextmanager
    def new_run(self):
        """Waits, at the end of the block, for the player to show another run."""
        before = self.player.get_attribute("data-run")
        yield
        expect(self.player).to_have_attribute("data-run", re.compile(rf"^(?!{before}$)\d"))
        self.settle()

    @contextmanager
    def lag(self, seconds=5):
        """The server's replies are held back until `seconds` after the end of the block."""
        self.page.evaluate("slowLine.held = []")
        yield
        self.page.evaluate(
            "wait => new Promise(done => setTimeout(done, wait)).then(slowLine.release)", 1000 * seconds
        )

    def in_address(self, key):
        return parse_qs(urlsplit(self.page.url).query, keep_blank_values=True)[key][0]

    def cell(self, row, column):
        """Of a table that is typed in. Column 0 holds the rows' names."""
        label = f"Row {row}, column {column}" if column else f"Name of row {row}"
        return self.page.get_by_role("textbox", name=label, exact=True)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def choose(self, label, option):
        menu = self.page.get_by_role("combobox", name=label).first
        if menu.evaluate("menu => menu.tagName") == "SELECT":
            menu.select_option(label=option)
            return self.settle()
        # Scrolling closes a menu, so the browser must have reported the scroll before the click.
        menu.scroll_into_view_if_needed()
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        menu.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def type(self, label, text):
        field = self.page.get_by_label(label, exact=True).filter(visible=True).first
        field.fill(text)
        field.blur()
        self.settle()

    def upload(self, files):
        """Names and their contents, into the page's first upload box."""
        box = self.page.locator("input[type=file]").first
        before = box.element_handle()
        box.set_input_files(
            [
                {"name": name, "mimeType": "text/csv", "buffer": c.encode() if isinstance(c, str) else c}
                for name, c in files.items()
            ]
        )
        self.page.wait_for_function("box => !box.isConnected", arg=before)  # an empty one takes its place

    def shows(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()
        self.settle()

    def open_section(self, title):
        self.page.locator("summary", has_text=title).first.click()
        self.settle()

    def download(self, button, path):
        with self.page.expect_download() as saving:
            self.press(button)
        saving.value.save_as(path)
        return path

    def drag(self, handle, across, down):
        """By so many pixels, with the mouse."""
        handle.scroll_into_view_if_needed()
        box, mouse = handle.bounding_box(), self.page.mouse
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + across, y + down, steps=3)
        mouse.up()

    def touch_and_drag(self, handle, across, down):
        """The same with a finger. The visit needs `has_touch`."""
        handle.scroll_into_view_if_needed()
        box, screen = handle.bounding_box(), self.page.context.new_cdp_session(self.page)
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", None)):
            fingers = [] if share is None else [{"x": x + share * across, "y": y + share * down}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def copy_link(self):
        self.press("Copy link")
        return self.page.get_by_label("Link to this scene").input_value()

    @property
    def step(self):
        return int(self.player.get_attribute("data-step"))

    def estimates(self):
        """name -> (estimate, Monte Carlo error, exact), as the page prints them. A dash is NaN."""
        table = self.page.get_by_role("region", name="Estimates", exact=True)
        rows = [row.locator("th, td").all_inner_texts() for row in table.locator("tbody tr").all()]
        return {name: tuple(map(_number, cells[:3])) for name, *cells in rows}


def _number(text):
    digits = text.replace("−", "-").replace(",", "").lstrip("± ")
    return float(digits) if re.search(r"\d", digits) else float("nan")
