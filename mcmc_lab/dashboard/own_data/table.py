"""The dose-response page's table: where it comes from, and what was read."""

from functools import partial

import streamlit as st

from mcmc_lab.dashboard import display, table_input
from mcmc_lab.dashboard.table_input import Work, plots
from mcmc_lab.dashboard.table_input.entry import Choices, Entry
from mcmc_lab.readers import doses
from mcmc_lab.readers.doses.choices import DOSES_RUN, ROLES
from mcmc_lab.readers.doses.words import BASES
from mcmc_lab.readers.numbers import DECIMALS
from mcmc_lab.readers.table import describe
from mcmc_lab.tools.dose_response.examples import EXAMPLES, Example

_LAYOUTS = """\
Put a header above the rows. Other names and orders are fine: the next step shows what each column was taken
for, and lets you change it.

| You have | Columns |
|---|---|
| Counts of subjects | `dose, n, responses`, or `dose, dead, alive` |
| One row a subject | `dose, response`, with 0/1, yes/no or dead/alive |
| Measurements | `dose, response`, with a row for each replicate |
| Replicates side by side, as in Prism | `dose, A 1, A 2, B 1, B 2` |
| Means of replicates | `dose, mean, SD, n` |

Add a column such as `group` for one curve a group. Controls have dose 0.
"""
_BEYOND_ROLES = {  # what no column's role can say
    "responses_are": ("The responses are", doses.RESPONSE_FORMS),
    "side_by_side": ("Columns side by side are", doses.SIDE_BY_SIDE),
    "doses_run": ("The doses run", DOSES_RUN),
    "decimal": ("Decimal mark", DECIMALS),
    "missing": ("Rows with a missing value", doses.MISSING),
}


def draw_source(work: Work) -> None:
    def start_from(example: Example) -> None:
        choices = Choices(settings=dict(example.settings))
        work.start_from(Entry(pasted=example.text, credit=example.credit, choices=choices))

    left, right = st.columns(2)
    with left:
        table_input.draw_uploader(work)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.popover("How to lay out a table").markdown(_LAYOUTS)
            st.caption("Your table is never saved or put in a link.")
    with right:
        table_input.draw_paste_box(work, "dose, n, responses\n0, 20, 1\n5, 20, 8\n10, 20, 17")
    with st.container(horizontal=True):
        st.button("Read the table", type="primary")  # any click sends what is typed
        for label, example in EXAMPLES.items():
            st.button(f"Example: {label}", on_click=work.after_typing(partial(start_from, example)))
        table_input.draw_buttons(work)


def draw_reading(work: Work) -> doses.DoseTable | None:
    scale = work.settings.get("scale")  # a control among logarithms is read by their base
    reading = {**work.reading, "logged_base": scale} if scale in BASES else work.reading

    def read() -> doses.DoseTable:
        return doses.read_doses(work.cells(), doses.Choices(**reading))

    table = table_input.draw_reading(
        work, lambda: work.attempt("table", (work.table_inputs, reading), read), plots.dose_points, ROLES
    )
    with st.container():
        if table:
            seen_above = describe(table.roles)
            st.markdown(display.plain(" ".join(line for line in table.account if line not in seen_above)))
            for warning in table.warnings:
                st.warning(display.plain(warning.message))
    with st.expander("More reading choices"), st.container(horizontal=True):
        for setting, (label, options) in _BEYOND_ROLES.items():
            bound = work.bind_answer(setting, label)
            st.selectbox(options=options, index=None, placeholder="As the table shows", width=210, **bound)
        bound = work.bind_answer("counted", "The outcome that counts")
        st.text_input(value=None, placeholder="1, yes or dead", width=210, **bound)
    return table
