"""The examples, the model's text, the table and the sampler's options."""

from typing import Any

import streamlit as st

from mcmc_core.expressions.distributions import model_families
from mcmc_core.expressions.functions import FUNCTIONS
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.typed_models.language.functions import STATISTICS
from mcmc_core.typed_models.language.model import MAX_PARAMETERS
from mcmc_lab.dashboard import table_input
from mcmc_lab.dashboard.own_model.work import Work, example_entry
from mcmc_lab.tools.models.examples import EXAMPLES
from mcmc_lab.tools.models.script import Options

MAX_DRAWS = 20_000
_STYLE = "<style>.st-key-own-model-editor textarea { font: 0.9rem/1.5 'Source Code Pro', monospace; }</style>"
_AUTOMATIC = "automatic"
_FORMS = {"auto": "Automatic", "centred": "Centred", "non-centred": "Non-centred"}
_NOTATION = f"""
| Write | To say |
|---|---|
| `y ~ normal(mu, sigma)` | The column `y` is observed, with this distribution in every row |
| `sigma ~ half_normal(10)` | `sigma` is not a column, so it is a parameter, and this is its prior |
| `mu = a + b*x` | `mu` is short for this formula. `logit(p) = ...` and `log(rate) = ...` work too |
| `a[school] ~ normal(m, tau)` | One parameter for each value in the column `school` |
| `gap = a[Leeds] - a[York]` | This uses parameters alone, so it is reported beside them |
| `b*(sex == "F")` | 1 in the rows where `sex` is F, and 0 elsewhere |
| `k ~ discrete_uniform(1, 20)` | A whole number, such as a change point. Any count distribution will do |
| `big[row] ~ bernoulli(w)` | A label for each row, for a mixture: use it as `ifelse(big[row], high, low)` |
| `low < high` | A constraint |
| `truncated(normal(m, s), 0, inf)` | A distribution that is cut off |
| `right_censored(weibull(k, s), died == 0)` | Where the condition holds, the value is only a lower bound |
| `y = [12, 16, 9]` | A column in the model itself, which then needs no table |

An empty cell in an observed column is estimated.
Lines may come in any order, and `#` starts a comment. Put backticks around a name with spaces.
A model may have up to {MAX_PARAMETERS:,} parameters.

**Distributions**, with Stan's arguments:
{", ".join(f"`{family.signature}`" for family in model_families().values())}.

**Functions:** {", ".join(f"`{name}`" for name in {**FUNCTIONS, **STATISTICS})}.
"""


def draw_editor(work: Work) -> None:
    def take_text(text: str) -> None:
        work.entry.lasting["model"] = text

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Start from", width="content")
        for name, example in EXAMPLES.items():
            st.button(example.title, on_click=work.after_typing(work.start_from), args=[example_entry(name)])
    st.html(_STYLE)
    left, right = st.columns([3, 2])
    left.container(key="own-model-editor").text_area(
        "Model",
        height=250,
        placeholder="y ~ normal(mu, sigma)",
        **work.text_box("model", work.text, take_text),
    )
    with right:
        table_input.draw_paste_box(work, "x, y\n1, 2.3\n2, 4.1", "Table: paste cells", height=138)
        table_input.draw_uploader(work, "Or upload a file")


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
