"""The workshop inside a lesson: where the class is, its question, and the way on."""

import streamlit as st

from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.workshop.paths import STOPS, Stop


def stop_link(stop: Stop, label: str, *, presenting: bool) -> None:
    st.page_link(page_file(stop.step.route), label=label, query_params=stop.query(presenting=presenting))


def draw_notes(stop: Stop) -> None:
    st.markdown(stop.step.notes)
    if visitor().solutions:
        with st.expander("Show the answer"):  # the room may be looking
            st.markdown(stop.step.answer)


def draw_tour() -> None:
    me = visitor()
    stop = STOPS.get(me.tour)
    if stop is None:
        if me.tour:
            st.warning("The link's “Workshop step” (tour) is not part of any path, so it was left out.")
            me.tour = ""
        return
    in_story = me.route and me.view != "explore"  # which asks the question itself, when its time comes
    with st.container(key="tour", horizontal=True, vertical_alignment="center"):
        words = stop.step.title if in_story else stop.step.prediction.question
        st.markdown(f"**{stop.place}** {words}", width="stretch")
        with st.popover("Notes", type="tertiary"):
            draw_notes(stop)
        for label, other in stop.neighbours.items():
            stop_link(other, label, presenting=me.presenting)
        if "Next step" not in stop.neighbours:
            st.page_link(page_file("workshop"), label="Finish")
