"""The workshop guide."""

from functools import partial

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.widgets import display, frame, tour
from mcmc_lab.workshop.glossary import GLOSSARY
from mcmc_lab.workshop.handout import handout, is_this_computer, qr_code, web_address
from mcmc_lab.workshop.paths import PATHS, stops

frame.plain_page("Workshop")
st.title("Workshop", anchor=False)
st.markdown(
    "A class that is ready to teach, from “what is a Markov chain?” to fitting your own table. "
    "Each step opens a prepared scene, with a question for the room and a link to the next."
)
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
        "Open the scenes in presenter mode, for a projector",
        key="workshop-presenting",
        persist_state="session",
    )
    with st.container(key="ways-in"):
        tour.stop_link(stops(path)[0], "**Begin at step 1 →**", presenting=presenting)
    for stop in stops(path):
        times = f"minutes {stop.begins} to {stop.begins + stop.minutes}"
        with st.expander(f"**{stop.number}\\. {stop.step.title}** · {times}", expanded=stop.number == 1):
            tour.draw_notes(stop)
            tour.stop_link(stop, f"Open the scene of step {stop.number} →", presenting=presenting)

with room:
    st.header("For the room", anchor=False)
    here = (st.context.url or "http://localhost:8501").removesuffix("/workshop").removesuffix("/~/+")
    typed = st.text_input(
        "Address to open", here, max_chars=200, key="workshop-address", persist_state="session"
    )
    try:
        address = web_address(typed)
    except InputError as error:
        st.error(display.plain(str(error)))
    else:
        st.image(qr_code(address), width=240, alt="QR code of the address to open")
        if is_this_computer(address):
            st.info(
                "Only this computer can open that address. To serve a room, start "
                "`mcmc-lab --host 0.0.0.0` and type this computer's network address above."
            )
        for label, solutions in (("Handout", False), ("Handout with solutions", True)):
            st.download_button(
                label,
                partial(handout, path, address, solutions=solutions),
                file_name=f"mcmc-lab-{label.lower().replace(' ', '-')}.html",
                mime="text/html",
                on_click="ignore",
                width="stretch",
            )
        st.caption("Open a handout in a browser to print it.")

with guide, st.expander("**Glossary**"):
    st.markdown("\n\n".join(f"**{term}.** {meaning}" for term, meaning in GLOSSARY.items()))
