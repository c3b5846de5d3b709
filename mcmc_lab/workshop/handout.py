"""The handout: one HTML file to print, with or without solutions."""

import re
from html import escape
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import segno

from mcmc_core.base import InputError
from mcmc_lab.lessons.kit import Exercise, Question
from mcmc_lab.lessons.syllabus import SYLLABUS, load
from mcmc_lab.workshop.glossary import GLOSSARY
from mcmc_lab.workshop.paths import PATHS, Stop, stops

_ROOM_TO_WRITE = '<div class="room"></div>'


def web_address(typed: str) -> str:
    """The dashboard's address in full, from what an instructor types."""
    address = typed.strip() if "://" in typed else f"http://{typed.strip()}"
    if not re.fullmatch(
        r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w.~+%/-]*)?", address, re.IGNORECASE
    ):
        raise InputError("That is not a web address. Type one such as http://192.168.1.20:8501.")
    return address.rstrip("/")


def is_this_computer(address: str) -> bool:
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def qr_code(address: str) -> str:
    """As a data URI, dark on white whatever the page's theme."""
    return segno.make_qr(address).png_data_uri(scale=10)


def handout(path: str, address: str, *, solutions: bool) -> str:
    title = f"MCMC Lab workshop: {PATHS[path].title.lower()}" + ", with solutions" * solutions
    routes = dict.fromkeys(stop.step.route for stop in stops(path))
    body = [
        f'<img src="{qr_code(address)}" alt="QR code of the address"><h1>{title}</h1>',
        f"<p>Open <b>{escape(address)}</b>, and choose “Workshop”, “{PATHS[path].title}” and "
        "“Begin at step 1”.</p><h2>Steps</h2>",
        *(_stop(stop, address, solutions) for stop in stops(path)),
        "<h2>Exercises</h2><p>Each lesson checks your answers, in its section “Exercises”.</p>",
    ]
    for route in routes:
        body.append(f"<h3>{SYLLABUS[route].title}</h3>")
        body += [_exercise(exercise, solutions) for exercise in load(route).exercises]
    terms = "".join(f"<p><b>{escape(term)}.</b> {escape(meaning)}</p>" for term, meaning in GLOSSARY.items())
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    head = f'<meta charset="utf-8"><title>{title}</title><style>{style}</style>'
    body.append(f'<h2>Glossary</h2><div class="glossary">{terms}</div>')
    return f'<!doctype html><html lang="en"><head>{head}</head><body>{"".join(body)}</body></html>'


def _stop(stop: Stop, address: str, solutions: bool) -> str:
    step, link = stop.step, escape(f"{address}/{stop.step.route}?{urlencode(stop.query())}")
    notes = {
        "Say": step.say,
        "Ask": step.ask,
        "Usual misconception": step.misconception,
        "Answer": step.answer,
    }
    told = "".join(f"<p><b>{name}.</b> {escape(text)}</p>" for name, text in notes.items())
    heading = f'<h3>{stop.number}. <a href="{link}">{escape(step.title)}</a> ({stop.minutes} min)</h3>'
    return (
        f"<section>{heading}{told if solutions else f'<p>{escape(step.ask)}</p>{_ROOM_TO_WRITE}'}</section>"
    )


def _exercise(exercise: Exercise, solutions: bool) -> str:
    parts = [f"<p><b>{exercise.kind.capitalize()}.</b> {_inline(exercise.prompt)}</p>"]
    if isinstance(exercise, Question):
        for text, why_wrong in exercise.answers:
            parts.append(
                f'<p class="choice">{"☑" if solutions and not why_wrong else "☐"} {_inline(text)}</p>'
            )
    elif not solutions:
        parts.append(_ROOM_TO_WRITE)
    if solutions:
        parts.append(f"<p><b>Solution.</b> {_inline(exercise.solution)}</p>")
    return f"<section>{''.join(parts)}</section>"


def _inline(markdown: str) -> str:
    """Exercises use no more Markdown than bold and code."""
    return re.sub(r"`(.+?)`", r"<code>\1</code>", re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", escape(markdown)))
