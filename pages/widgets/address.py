"""The address bar holds the current scene: read once when a visit begins, and rewritten after each change."""

from urllib.parse import urlencode

import streamlit as st

from core.scenes import saved
from core.scenes.saved import KINDS, Shot
from pages.widgets import tour
from pages.widgets.session import session


def _link(shot: Shot) -> str | None:
    """Asked for several times in each run, so the latest is kept."""
    if st.session_state.get("linked", (None, None))[0] != shot:
        st.session_state["linked"] = shot, saved.to_link(shot)
    return st.session_state["linked"][1]


def read() -> None:
    """Only at the start: later requests may still carry the address from before the last click."""
    if "lesson" in st.query_params:
        number = st.query_params.get("step", "1")
        tour.resume(st.query_params["lesson"], number, answered="answer" in st.query_params)
    if "scene" in st.query_params:
        session().open(saved.from_link(st.query_params["scene"]))


def current_shot() -> Shot | None:
    page = session().page
    return session().shot(page) if page in KINDS else None


def query() -> dict[str, str]:
    """Without "scene" where the page has none, or where it is too large."""
    place, shot, found = session().place, current_shot(), {}
    if place and isinstance(place.lesson, str) and shot:
        found = {"lesson": place.lesson, "step": str(place.at + 1)} | (
            {"answer": "1"} if place.answered else {}
        )
    if shot and (link := _link(shot)):
        found["scene"] = link
    return found


def write() -> None:
    if not session().dragging and st.query_params.to_dict() != (wanted := query()):
        st.query_params.from_dict(wanted)


def whole() -> str:
    return f"{st.context.url or ''}?{urlencode(query())}"
