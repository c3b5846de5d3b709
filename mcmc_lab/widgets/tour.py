"""The workshop inside a lesson: where the class is, its question, and the way on."""

import streamlit as st

from mcmc_lab.widgets.menu import page_file
from mcmc_lab.widgets.state import visitor
from mcmc_lab.workshop.paths import STOPS, Stop, stops


def stop_link(stop: Stop, label: str, *, presenting: bool) -> None:
    st.page_link(page_file(stop.step.route), label=label, query_params=stop.query(presenting=presenting))


def draw_notes(stop: Stop) -> None:
    step = stop.step
    st.markdown(f"**Say.** {step.say}\n\n**Ask the room.** {step.ask}")
    with st.expander("Show the answer"):  # the room may be looking
        st.markdown(f"**Usual misconception.** {step.misconception}\n\n**Answer.** {step.answer}")


def draw_tour() -> None:
    me = visitor()
    stop = STOPS.get(me.tour)
    if stop is None:
        if me.tour:
            st.warning("The link's “Workshop step” (tour) is not part of any path, so it was left out.")
            me.tour = ""
        return
    path = stops(stop.path)
    with st.container(key="tour", horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Scene {stop.number} of {len(path)}.** {stop.step.ask}", width="stretch")
        with st.popover("Notes", type="tertiary"):
            draw_notes(stop)
        if stop.number > 1:
            stop_link(path[stop.number - 2], "Previous scene", presenting=me.presenting)
        if stop.number < len(path):
            stop_link(path[stop.number], "Next scene", presenting=me.presenting)
        else:
            st.page_link(page_file("workshop"), label="Finish")
