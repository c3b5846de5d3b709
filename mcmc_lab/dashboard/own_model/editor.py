"""The examples, the model's text, the table and the sampler's options."""

from dataclasses import replace
from typing import Any

import streamlit as st

from mcmc_core.expressions.distributions import model_families
from mcmc_core.expressions.functions import FUNCTIONS
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.typed_models.language.columns import MAX_ROWS
from mcmc_core.typed_models.language.functions import STATISTICS
from mcmc_core.typed_models.language.model import MAX_PARAMETERS
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.own_model.work import Entry, Work
from mcmc_lab.readers.table import MAX_BYTES
from mcmc_lab.tools.models.examples import EXAMPLES
from mcmc_lab.tools.models.script import Options

MAX_DRAWS = 20_000
_STYLE = "<style>.st-key-own-model-editor textarea { font: 0.9rem/1.5 'Source Code Pro', monospace; }</style>"
_AUTOMATIC = "automatic"
_FORMS = {"auto": "Automatic", "centred": "Centred", "non-centred": "Non-centred"}
_QUESTIONS = {"sheet": "Sheet", "decimal": "Decimal mark"}
_PRIVACY = (
    f"CSV, TSV or .xlsx with a header row, up to {MAX_BYTES // 2**20} MB and {MAX_ROWS:,} rows. Your table "
    "stays in the memory of the computer that serves this page, for your visit only. This page's address "
    "carries the model's text, so that you can share it, and never the table."
)
_NOTATION = f"""
| Write | To say |
|---|---|
| `y ~ normal(mu, sigma)` | The column `y` is observed, with this distribution in every row |
| `sigma ~ half_normal(10)` | `sigma` is not a column, so it is a parameter, and this is its prior |
| `mu = a + b*x` | `mu` is short for this formula. `logit(p) = ...` and `log(rate) = ...` work too |
| `a[school] ~ normal(m, tau)` | One parameter for each value in the column `school` |
| `gap = a[Leeds] - a[York]` | This uses parameters alone, so it is reported beside them |
| `b*(sex == "F")` | 1 in the rows where `sex` is F, and 0 elsewhere |

Lines may come in any order, and `#` starts a comment. Put backticks around a name with spaces.
A model may have up to {MAX_PARAMETERS:,} parameters.

**Distributions**, with Stan's arguments:
{", ".join(f"`{family.signature}`" for family in model_families().values())}.

**Functions:** {", ".join(f"`{name}`" for name in (*FUNCTIONS, *STATISTICS))}.
"""


def draw_editor(work: Work) -> None:
    text_key, upload_key = f"own_model:text:{work.editor}", f"own_model:upload:{work.uploads}"
    paste_key, editor = f"own_model:pasted:{work.editor}", work.editor

    def take_typing() -> None:
        """Every callback begins here, since a click can arrive together with the text typed before it."""
        entry, state = work.entry, st.session_state
        if editor == work.editor:  # or else another callback has just replaced the entry
            entry = replace(entry, text=state.get(text_key, entry.text))
            if entry.upload is None or state.get(paste_key, "").strip():
                work.uploads += entry.upload is not None
                entry = Entry(entry.text, state.get(paste_key, entry.pasted))
            work.enter(entry)

    def take_upload() -> None:
        take_typing()
        file = st.session_state[upload_key]
        if file and work.entry.pasted.strip() and not work.entry.example:
            work.replaced = [*work.replaced[-2:], work.entry]
        work.enter(Entry(work.entry.text, "", file.getvalue(), file.name) if file else Entry(work.entry.text))
        st.session_state[paste_key] = ""

    def choose(name: str) -> None:
        take_typing()
        work.replace_with(Entry.of_example(name))

    def undo() -> None:
        if work.replaced:
            work.replace_with(work.replaced.pop(), can_undo=False)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Start from", width="content")
        for name, example in EXAMPLES.items():
            st.button(example.title, on_click=choose, args=(name,))
        if work.replaced:
            st.button("Undo: back to my model", on_click=undo)
    st.session_state.setdefault(text_key, work.entry.text)
    st.session_state.setdefault(paste_key, work.entry.pasted)
    st.html(_STYLE)
    left, right = st.container(key="own-model-editor").columns([3, 2])
    left.text_area(
        "Model", key=text_key, on_change=take_typing, height=250, placeholder="y ~ normal(mu, sigma)"
    )
    in_use = (
        f"Using the file {work.entry.file_name}" if work.entry.upload is not None else "x, y\n1, 2.3\n2, 4.1"
    )
    right.text_area(
        "Table: paste cells", key=paste_key, on_change=take_typing, height=138, placeholder=in_use
    )
    right.file_uploader("Or upload a file", key=upload_key, on_change=take_upload, help=_PRIVACY)


def draw_notation() -> None:
    with st.popover("How to write a model"):
        st.markdown(_NOTATION)


def draw_options(work: Work) -> None:
    def kept(name: str) -> dict[str, Any]:
        return {"key": f"own_model:{name}", "persist_state": "session"}

    labels = {_AUTOMATIC: "Automatic"} | {name: entry.label for name, entry in SAMPLERS.items()}
    # Not a popover, which drops a number that is still being typed, and hides the message about a bad one.
    with st.expander("Sampler options"):
        first, second, third, fourth = st.columns(4)
        sampler = first.selectbox("Sampler", list(labels), format_func=labels.__getitem__, **kept("sampler"))
        draws = second.number_input(
            "Draws, over all chains", 100, MAX_DRAWS, None, 1000, placeholder="Automatic", **kept("draws")
        )
        form = third.selectbox(
            "Form of group effects", list(_FORMS), format_func=_FORMS.__getitem__, **kept("form")
        )
        seed = fourth.number_input("Seed", 0, 2**31, 0, **kept("seed"))
    work.options = Options(None if sampler == _AUTOMATIC else sampler, draws, None, seed, form)


def draw_questions(work: Work) -> None:
    """What the reader could not decide by itself. A question stays, so that its answer can be changed."""

    def answer(setting: str, key: str) -> None:
        work.reading[setting] = st.session_state[key]

    for setting, options in work.questions.items():
        key = f"own_model:{setting}:{hash(work.entry.table)}"
        chosen = options.index(work.reading[setting]) if setting in work.reading else None
        st.radio(
            _QUESTIONS[setting],
            options,
            chosen,
            display.plain,
            key,
            on_change=answer,
            args=(setting, key),
            horizontal=True,
        )
