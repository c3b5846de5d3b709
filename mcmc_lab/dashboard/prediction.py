"""A prediction in Explore, which is marked once the visitor has tried the thing."""

from collections.abc import Sequence

import streamlit as st

from mcmc_lab.lesson_kit import Settings
from mcmc_lab.scene.story import Guess


def ask_prediction(settings: Settings, question: str, guesses: Sequence[Guess], tried: bool) -> None:
    by_text = {guess.text: guess for guess in guesses}
    chosen = st.radio(f"**Predict.** {question}", list(by_text), index=None, horizontal=True)
    if chosen and tried:
        guess = by_text[chosen]
        st.markdown(f"**{'As' if guess.right else 'Not as'} you predicted.** {guess.reason}")
