"""Controls that show a value from the scene and turn the user's input into the next scene."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
import streamlit as st

from core.scenes import typed
from pages.widgets import components
from pages.widgets.desk import Desk, S
from pages.widgets.session import session

V = TypeVar("V")

_ROUND = (1, 1.1, 1.2, 1.3, 1.5, 1.7, 2, 2.2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)


def log_stops(low: float, high: float, *, whole: bool = False) -> list[float]:
    """Round numbers, about evenly spaced on a log scale."""
    values = (float(f"{digits}e{power}") for power in range(-3, 7) for digits in _ROUND)
    return [value for value in values if low <= value <= high and (value.is_integer() or not whole)]


HUNDREDTHS = [step / 100 for step in range(101)]


def plain(text: str) -> str:
    """Text that Markdown shows as it is. The word joiner keeps addresses and emoji codes from being noticed."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(\\[:.@<>=-])(?=[^\s\d])", "\\1\u2060", escaped)


def complain(control: str) -> None:
    if error := session().refusal(control):
        st.error(plain(str(error)))


def action(
    label: str, do: Callable[[], object], *, key: str | None = None, quick: bool = False, **look: Any
) -> None:
    """A button. Its refusals appear with the page's notices, since a toolbar has no room for them."""
    look.setdefault("size", "medium")
    key, state = key or label, session()

    def press() -> None:
        state.heard.add(key)
        (state.respond if quick else partial(state.attempt, "notice"))(do)

    if st.button(label, key=key, on_click=press, **look) and key not in state.heard:
        # The server restarted under an open page, and this click came before the button had its callback.
        state.heard.add(key)
        state.attempt("notice", do)
        st.rerun()


def _key(name: str) -> str:
    return f"{name} #{session().turns.get(name, 0)}"


def entered(name: str) -> Any:
    return st.session_state[_key(name)]


def bound(
    kind: Callable[..., Any], label: str, value: V, receive: Callable[[V], object], **look: Any
) -> None:
    """Any Streamlit input, kept equal to `value`. Refused input stays in its box, to be mended.

    When the value changes by other means the widget is replaced, not updated: a second quick click
    would still carry the old contents, and Streamlit would take them for something newly typed.
    """
    name = look.pop("key", label)
    if st.session_state.get(_key(name), value) != value and not session().refusal(name):
        session().turns[name] = session().turns.get(name, 0) + 1
    if kind == st.selectbox:
        look["index"] = look["options"].index(value) if value in look["options"] else None
    else:
        look["default" if "options" in look else "value"] = value
    kind(
        label,
        key=_key(name),
        on_change=lambda: session().attempt(name, lambda: receive(entered(name))),
        **look,
    )
    complain(name)


@dataclass(frozen=True)
class Controls(Generic[S]):
    desk: Desk[S]

    @property
    def scene(self) -> S:
        return self.desk.scene

    def change(self, change: Callable[[S], S]) -> Callable[[], None]:
        return lambda: self.desk.show(change(self.desk.scene))

    def button(self, label: str, change: Callable[[S], S], **look: Any) -> None:
        action(label, self.change(change), **look)

    def undo(self) -> None:
        def step_back() -> None:
            session().flipping = False
            self.desk.undo()

        action("Undo", step_back, shortcut="U", disabled=not self.desk.can_undo)

    def widget(
        self, kind: Callable[..., Any], label: str, value: V, change: Callable[[S, V], S], **look: Any
    ) -> None:
        bound(kind, label, value, lambda new: self.desk.show(change(self.scene, new)), **look)

    def number(self, label: str, value: float, change: Callable[[S, float], S], **look: Any) -> None:
        self.widget(
            st.text_input, label, typed.spell(value), lambda s, text: change(s, typed.number(text)), **look
        )

    def whole(self, label: str, value: int, change: Callable[[S, int], S], **look: Any) -> None:
        self.widget(st.number_input, label, value, change, step=1, **look)

    def toggle(self, label: str, value: bool, change: Callable[[S, bool], S], **look: Any) -> None:
        self.widget(st.toggle, label, value, change, **look)

    def select(
        self, label: str, names: Mapping[V, str], value: V, change: Callable[[S, V], S], **look: Any
    ) -> None:
        values = {name: option for option, name in names.items()}
        self.widget(
            st.selectbox,
            label,
            names[value],
            lambda s, name: change(s, values[name]),
            options=list(values),
            **look,
        )

    def tabs(
        self, label: str, options: Sequence[V], value: V, change: Callable[[S, V], S], **look: Any
    ) -> None:
        look = {"required": True, "label_visibility": "collapsed", "size": "small", "wrap": True} | look
        self.widget(st.segmented_control, label, value, change, options=options, **look)

    def slider(
        self,
        label: str,
        value: float,
        stops: Sequence[float],
        change: Callable[[S, Any], S],
        *,
        role: str = "ink",
        whole: bool = False,
    ) -> None:
        """Reports while it is dragged along `stops`; any value can be typed in its box."""
        key = f"slider {type(self.scene).__name__} {label}".replace("_", "-")

        def moved() -> None:
            event = st.session_state[key]["moved"]
            if not event:
                return
            st.session_state[f"{key} heard"] = event["serial"]
            read = typed.whole_number if whole else typed.number
            held = bool(event["dragging"])
            session().attempt(
                key, lambda: self.desk.show(change(self.scene, read(event["text"])), key, held=held)
            )
            session().dragging = held

        data = {
            "label": label,
            "role": role,
            "stops": [typed.spell(stop) for stop in stops],
            "index": int(np.argmin(np.abs(np.subtract(stops, value)))),
            "text": f"{value:.7g}",
            "heard": st.session_state.get(f"{key} heard"),
        }
        components.mount("slider", key=key, data=data, on_moved_change=moved)
        complain(key)
