"""The handout: one HTML file to print, with or without solutions."""

import re
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

import segno

from mcmc_core.base import InputError
from mcmc_lab.lesson_kit import Exercise, Question
from mcmc_lab.lessons import PAGES, SYLLABUS, load
from mcmc_lab.scene.text import line, paragraphs
from mcmc_lab.tools.page import document
from mcmc_lab.workshop.glossary import GLOSSARY_TEXT
from mcmc_lab.workshop.paths import PATHS, Stop, stops

HANDOUTS = {"Handout": False, "Handout with solutions": True}
_ROOM_TO_WRITE = '<div class="room"></div>'


def web_address(typed: str) -> str:
    """The dashboard's address in full, from what an instructor types."""
    address = typed.strip() if "://" in typed else f"http://{typed.strip()}"
    if not re.fullmatch(
        r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w.~+%/-]*)?", address, re.IGNORECASE
    ):
        raise InputError("That is not a web address. Type one such as http://192.168.1.20:8501.")
    return address.rstrip("/")


def room_address(typed: str, here: str) -> str:
    """The same, from any address that was copied from the browser. `here` is this dashboard's own."""
    address = web_address(re.split(r"[?#]", typed)[0])
    base, _, page = address.rpartition("/")
    if address == here or not urlsplit(address).path:
        return address
    if page.endswith(".html"):
        raise InputError(
            "That is a page of the static site, which has handouts of its own. Type a dashboard's address."
        )
    return base if page.lower() in PAGES else address


def is_this_computer(address: str) -> bool:
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def qr_code(address: str) -> str:
    """As a data URI, dark on white whatever the page's theme."""
    return segno.make_qr(address).png_data_uri(scale=10)


def link_for_students(stop: Stop, address: str, suffix: str = "") -> str:
    """It opens the step with the solutions hidden, and so leads past the Workshop page, which has them."""
    return f"{address}/{stop.address(suffix=suffix)}&solutions=0".lstrip("/")


def handout(path: str, address: str, *, solutions: bool, suffix: str = "") -> str:
    """On the static site, pages have a `suffix`, and without an `address` the links are relative."""
    title = f"MCMC Lab workshop: {PATHS[path].title.lower()}" + ", with solutions" * solutions
    routes = dict.fromkeys(stop.step.route for stop in stops(path) if stop.step.route in SYLLABUS)
    first = link_for_students(stops(path)[0], address, suffix)
    where = f"<b>{escape(first)}</b>" if address else "the first step below"
    body = [
        f'<img src="{qr_code(first)}" alt="QR code of the address">' if address else "",
        f"<h1>{title}</h1><p>Open {where}, and follow “Next step” at the top of the page.</p><h2>Steps</h2>",
        *(_stop(stop, link_for_students(stop, address, suffix), solutions) for stop in stops(path)),
        "<h2>Exercises</h2><p>Each lesson checks your answers, under “Explore” and then “Exercises”.</p>",
    ]
    for route in routes:
        body.append(f"<h3>{SYLLABUS[route].title}</h3>")
        body += [_exercise(exercise, solutions) for exercise in load(route).exercises]
    body.append(f'<h2 class="new-page">Glossary</h2><div class="glossary">{paragraphs(GLOSSARY_TEXT)}</div>')
    return page_to_print(title, "".join(body))


def page_to_print(title: str, body: str) -> str:
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    return document(title, body, head=f"<style>{style}</style>")


def _stop(stop: Stop, link: str, solutions: bool) -> str:
    step = stop.step
    heading = (
        f'<h3>{stop.number}. <a href="{escape(link)}">{escape(step.title)}</a> ({stop.minutes} min)</h3>'
    )
    if solutions:
        return f"<section>{heading}{paragraphs(step.notes)}{paragraphs(step.answer)}</section>"
    choices = "".join(_choice(guess.text) for guess in step.prediction.guesses)
    return f"<section>{heading}<p>{line(step.prediction.question)}</p>{choices}</section>"


def _exercise(exercise: Exercise, solutions: bool) -> str:
    parts = [f"<p><b>{exercise.kind.capitalize()}.</b> {line(exercise.prompt)}</p>"]
    if isinstance(exercise, Question):
        parts += [_choice(text, ticked=solutions and not why_wrong) for text, why_wrong in exercise.answers]
    elif not solutions:
        parts.append(_ROOM_TO_WRITE)
    if solutions:
        parts.append(f"<p><b>Solution.</b> {line(exercise.solution)}</p>")
    return f"<section>{''.join(parts)}</section>"


def _choice(text: str, *, ticked: bool = False) -> str:
    return f'<p class="choice">{"☑" if ticked else "☐"} {line(text)}</p>'
