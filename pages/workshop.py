"""The workshop guide."""

from contextlib import suppress
from functools import partial

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard import display, frame, tour
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.workshop.assignment import ASSIGNMENT
from mcmc_lab.workshop.glossary import GLOSSARY_TEXT
from mcmc_lab.workshop.handout import (
    HANDOUTS,
    assignment_sheet,
    handout,
    is_this_computer,
    qr_code,
    web_address,
)
from mcmc_lab.workshop.paths import INTRODUCTION, PATHS, stops


def keep_room(typed: str) -> None:
    """Copied links lead there from now on, in this browser."""
    st.session_state["workshop-address"] = typed
    visitor().room = ""
    with suppress(InputError):  # the page reports it
        visitor().room = web_address(typed)


frame.plain_page("Workshop", on_room=keep_room)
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
    with st.expander(f"**{ASSIGNMENT.title}**"):
        st.markdown(ASSIGNMENT.for_students)
        download("Download the assignment", "mcmc-lab-assignment.html", assignment_sheet)
        with st.expander("Show how to mark it, and the answer"):
            st.markdown(ASSIGNMENT.marking)
    with st.expander("**Glossary**"):
        st.markdown(GLOSSARY_TEXT)

with room:
    st.header("For the room", anchor=False)
    here = (st.context.url or "http://localhost:8501").removesuffix("/workshop").removesuffix("/~/+")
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
        address = web_address(typed)
    except InputError as error:
        st.error(display.plain(str(error)))
    else:
        for label, solutions in HANDOUTS.items():
            name = f"mcmc-lab-{label.lower().replace(' ', '-')}.html"
            download(label, name, partial(handout, path, address, solutions=solutions))
        st.caption("Open a handout in a browser to print it.")
        st.image(qr_code(address), width=240, alt="QR code of the address to open")
        if is_this_computer(address):
            st.info(
                "Only this computer can open that address. To serve a room, start "
                "`mcmc-lab --host 0.0.0.0` and type this computer's network address above."
            )
        st.caption(
            "For a large class or a slow network, `mcmc-lab site FOLDER` writes the course as plain files."
        )
