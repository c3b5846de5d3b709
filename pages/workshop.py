"""The workshop guide."""

from contextlib import suppress
from functools import partial

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard import display, frame, tour
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.lessons import PAGES
from mcmc_lab.workshop import course, homework
from mcmc_lab.workshop.glossary import GLOSSARY_TEXT
from mcmc_lab.workshop.handout import (
    HANDOUTS,
    handout,
    is_this_computer,
    link_for_students,
    qr_code,
    room_address,
)
from mcmc_lab.workshop.paths import INTRODUCTION, PATHS, stops

here = (st.context.url or "http://localhost:8501").removesuffix("/workshop").removesuffix("/~/+")


def keep_room(typed: str) -> None:
    """Copied links lead there from now on, in this browser."""
    st.session_state["workshop-address"] = typed
    visitor().room = ""
    with suppress(InputError):  # the page reports it
        visitor().room = room_address(typed, here)


def draw_week(number: int, week: course.Week) -> None:
    topic, lessons, work = st.columns(3, vertical_alignment="center", gap="xsmall")
    topic.markdown(f"**Week {number}. {week.topic}**")
    with lessons.container(horizontal=True, gap="xxsmall"):
        for route in week.lessons:
            st.page_link(page_file(route), label=f"{PAGES[route].title} →")
    work.markdown(homework.sheets()[week.sheet].title if week.sheet else course.EXERCISES)


def draw_sheet(sheet: homework.Sheet) -> None:
    st.markdown(sheet.text)
    with st.container(horizontal=True):
        download(f"Sheet {sheet.number}, to print", f"{sheet.name}.html", lambda: sheet.to_print)
        draw_files(sheet.handed_out)
    if offers_solutions:
        with st.expander("Show how to mark it, and the solution"):
            st.markdown(sheet.marking)
            with st.container(horizontal=True):
                draw_files(sheet.kept_back)


def draw_files(files: dict[str, str]) -> None:
    for name, content in files.items():
        download(display.plain(name), name, partial(str, content))


frame.plain_page("Workshop", on_room=keep_room)
offers_solutions = visitor().solutions and is_this_computer(here)  # students may open a shared dashboard
st.title("Workshop", anchor=False)
st.markdown(INTRODUCTION)
guide, room = st.columns([5, 2], gap="large")

with guide:
    path = st.radio(
        "Length",
        list(PATHS),
        format_func=lambda name: PATHS[name].title,
        horizontal=True,
        key="workshop-path",
        persist_state="session",
    )
    presenting = st.toggle(
        "Open the steps in presenter mode, for a projector",
        key="workshop-presenting",
        persist_state="session",
    )
    with st.container(key="ways-in"):
        tour.stop_link(stops(path)[0], "**Begin at step 1 →**", presenting=presenting)
    for stop in stops(path):
        label = f"**{stop.number}\\. {stop.step.title}** · {stop.times}"
        # Notes come from the story, which is built only once they are opened.
        with (notes := st.expander(label, expanded=stop.number == 1, key=stop.id, on_change="rerun")):
            if notes.open:
                tour.draw_notes(stop)
                tour.stop_link(stop, f"Open step {stop.number} →", presenting=presenting)

with room:
    st.header("For the room", anchor=False)
    st.session_state.setdefault("workshop-address", here)
    typed = st.text_input(
        "Address to open",
        max_chars=200,
        key="workshop-address",
        persist_state="session",
        on_change=lambda: keep_room(st.session_state["workshop-address"]),
        help="This browser remembers it, and puts it in the links that you copy.",
    )
    try:
        address = room_address(typed, here)
    except InputError as error:
        st.error(display.plain(str(error)))
    else:
        for label, solutions in HANDOUTS.items():
            name = f"mcmc-lab-{label.lower().replace(' ', '-')}.html"
            if offers_solutions or not solutions:
                download(label, name, partial(handout, path, address, solutions=solutions))
        st.caption("Open a handout in a browser to print it.")
        first = link_for_students(stops(path)[0], address)
        st.image(qr_code(first), width=240, alt="QR code of the address to open")
        if is_this_computer(address):
            st.info(
                "Only this computer can open that address. To serve a room, start "
                "`mcmc-lab --host 0.0.0.0` and type this computer's network address above."
            )
        st.caption(
            "For a large class or a slow network, `mcmc-lab site FOLDER` writes the course as plain files."
        )

st.header(course.TITLE, anchor=False)
st.markdown(course.INTRODUCTION)
with st.container(gap="xsmall"):
    for number, week in enumerate(course.WEEKS, start=1):
        draw_week(number, week)

st.header(homework.TITLE, anchor=False)
st.markdown(homework.INTRODUCTION)
if not is_this_computer(here):
    st.caption("Teachers: solutions and marking commands show only on the computer that runs the dashboard.")
for sheet in homework.sheets().values():
    with (opened := st.expander(f"**{sheet.title}**", key=f"sheet-{sheet.name}", on_change="rerun")):
        if opened.open:
            draw_sheet(sheet)
with st.expander("**Glossary**"):
    st.markdown(GLOSSARY_TEXT)
