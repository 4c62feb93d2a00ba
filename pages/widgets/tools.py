"""The tools in the page's corner: Share, Save, Open, Export, Keys and Present."""

from collections.abc import Callable
from typing import Any, Literal
from urllib.parse import urlsplit

import segno
import streamlit as st

from core.scenes import saved
from core.scenes.saved import Shot
from pages.widgets import address, controls, exporter, importer, layout
from pages.widgets.session import session

QUIET: dict[str, Any] = {"type": "tertiary", "size": "medium"}
KEYS = {
    "F": "Flip, roll, generate, or a new start for EM",
    "H, T": "Enter heads or tails",
    "U": "Undo",
    "V": "Reveal or hide the truth",
    "P": "Play or pause the animation; without one, flip or roll automatically",
    "← →": "One frame back or on",
    "PageDown, PageUp": "The clicker. In a lesson: the answer, then the next step, or the previous one. "
    "Otherwise a frame on or back; without an animation, flip or undo",
    "S": "Start or stop presenting",
    "K": "This list",
}


def _save(shot: Shot, label: str = "Save", **look: Any) -> None:
    state = session()

    def file() -> bytes:
        # Read when asked for: flips do not draw this button again.
        return saved.to_file(state.shot(shot.page))

    st.download_button(label, file, f"{shot.page}.json", "application/json", on_click="ignore", **look)


def _share() -> None:
    shot, link = address.current_shot(), address.whole()
    if shot and "scene" not in address.query():
        st.info("This scene is too large for a link. Its file holds all of it, and opens with Open.")
        _save(shot, "Save the file", type="primary")
        return
    st.code(link, language=None)
    try:
        code = segno.make(link, error="L", micro=False)
    except segno.DataOverflowError:
        st.info("This link is too long for a QR code, but it works as it is.")
    else:
        picture = code.png_data_uri(scale=8, border=4)
        st.html(f'<img class="pc-qr" src="{picture}" alt="QR code of the link">')
    if urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1"):
        st.caption("This address works on this computer only. To reach the room, see Hosting in the manual.")


def _open() -> None:
    def receive(key: str) -> None:
        session().attempt("open", lambda: session().open(saved.from_file(st.session_state[key].getvalue())))
        st.session_state["Open popover"] = session().refusal("open") is not None

    layout.uploader("A saved scene", ["json"], receive)
    controls.complain("open")


def _keys() -> None:
    st.markdown(
        "\n".join(
            [
                "| Key | What it does |",
                "|---|---|",
                *(f"| **{key}** | {does} |" for key, does in KEYS.items()),
            ]
        )
    )


def _present() -> None:
    session().presenting = not session().presenting


def corner() -> None:
    state, shot = session(), address.current_shot()
    with layout.row(key="tools", gap="small", wrap=True):
        if not state.presenting:
            if shot:
                controls.action("Share", lambda: state.ask("share"), **QUIET)
                fits = state.dragging or "scene" in address.query()
                _save(shot, "Save" if fits else "**Save** (too large for a link)", **QUIET)
            layout.popover("Open", _open, **QUIET)
            if shot:
                layout.popover("Export", lambda: exporter.contents(shot), **QUIET)
        controls.action("Keys", lambda: state.ask("keys"), shortcut="K", **QUIET)
        controls.action("Exit" if state.presenting else "Present", _present, key="Present", shortcut="S")


_DIALOGS: dict[str, tuple[str, Literal["medium", "large"], Callable[[], None]]] = {
    "data": ("Your own data", "medium", importer.dialog),
    "share": ("Share this scene", "medium", _share),
    "keys": ("Keys", "medium", _keys),
}


def dialog() -> None:
    """Kept open by the session, so that a film coming to rest behind it does not close it."""
    if (name := session().dialog) is not None:
        title, width, contents = _DIALOGS[name]
        st.dialog(title, width=width, on_dismiss=lambda: session().ask(None))(contents)()
