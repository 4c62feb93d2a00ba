"""Mounting the three small browser components: the stage, the streaming slider and the picture buttons."""

from typing import Any, Literal
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit import runtime

from pages.widgets import assets

Name = Literal["stage", "slider", "pictures"]

# Streamlit registers components with the running server, which does not exist yet at import.
_registered: WeakKeyDictionary[object, dict[Name, Any]] = WeakKeyDictionary()


def mount(name: Name, **arguments: Any) -> None:
    known = _registered.setdefault(runtime.get_instance(), {})
    if name not in known:
        known[name] = st.components.v2.component(
            f"pseudocount_{name}", js=assets.loader(name), isolate_styles=False
        )
    known[name](**arguments)
