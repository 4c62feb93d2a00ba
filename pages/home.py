"""Home: the idea in one live picture, and a way into each page."""

import streamlit as st

from core.plots.home import home
from pages.widgets import controls, stage
from pages.widgets.session import script

WAYS_IN = {
    "coin": ("Flip a coin", "Watch a Beta posterior take shape."),
    "dice": ("Roll a die", "The same idea with more faces."),
    "priors": ("Weigh a prior", "How far do imagined counts pull?"),
    "hmm": ("Hide a state", "Generate a sequence, then infer its states."),
    "em": ("Watch EM learn", "Counting again, now in fractions."),
    "lessons": ("Take a lesson", "Guided tours, for a class or alone."),
}


def page() -> None:
    controls.complain("notice")
    with st.container(key="home", horizontal=True, gap="large"):
        with st.container(key="welcome", gap="xsmall"):
            st.html(
                "<h1 class='pc-title'>An estimate is <span style='color:var(--data)'>real counts</span> "
                "plus <span style='color:var(--prior)'>imagined ones</span>.</h1>"
            )
            for name, (label, words) in WAYS_IN.items():
                with st.container(key=f"way-{name}", gap=None):
                    st.page_link(script(name), label=f"**{label}** →", width="stretch")
                    st.caption(words)
            st.caption(
                "After Bishop, *Pattern Recognition and Machine Learning* (PRML), 2.1, 2.2 and 13.2. "
                "Numbers in brackets are its equations."
            )
        with st.container(key="main"):
            stage.show(home())


if __name__ == "__main__":
    page()
