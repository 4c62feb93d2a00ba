"""The frame that every working page shares: actions on top, a rail of settings, views and the stage."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.scenes.catalogue import derivation
from core.scenes.tally_presets import Preset
from core.scenes.typed import NotNormalised
from pages.widgets import controls
from pages.widgets.controls import Controls
from pages.widgets.desk import S
from pages.widgets.session import release_uploads, session


def row(**look: Any) -> DeltaGenerator:
    usual: dict[str, Any] = {"horizontal": True, "gap": "xsmall", "vertical_alignment": "center"}
    return st.container(**(usual | look))


@dataclass(frozen=True)
class Slots:
    actions: DeltaGenerator
    rail: DeltaGenerator
    views: DeltaGenerator
    main: DeltaGenerator


def slots(*, rail: bool = True) -> Slots:
    """Without a rail, the views share the row of actions and the stage takes the whole width."""
    actions = row(key="actions")
    controls.complain("notice")
    with st.container(key="body", horizontal=True, gap="medium"):
        side = st.container(key="rail", gap="xsmall") if rail else actions
        main = st.container(key="main", gap="xsmall")
    with main:
        return Slots(actions, side, row(key="views") if rail else actions, main)


def popover(label: str, contents: Callable[[], object], *, always: bool = False, **look: Any) -> None:
    """Rare settings. They are built only while open, and are out of the way while presenting."""
    if session().presenting and not always:
        return
    look.setdefault("size", "medium")
    box = st.popover(label, key=f"{label} popover", on_change="rerun", **look)
    if box.open:
        with box:
            contents()


def any_popover_open() -> bool:
    return any(str(key).endswith(" popover") and st.session_state[key] for key in st.session_state)


def presets(
    ui: Controls[S], choices: Mapping[str, Preset[S]], adapt: Callable[[S, S], S] | None = None
) -> None:
    """`adapt(preset, current)` carries over whatever should outlive the change."""

    def load(scene: S) -> S:
        session().flipping = False
        chosen = choices[st.session_state["Presets"]].scene
        return adapt(chosen, scene) if adapt else chosen

    st.menu_button(
        "Presets",
        list(choices),
        key="Presets",
        size="medium",
        on_click=session().attempt,
        args=("notice", ui.change(load)),
    )


def credit(ui: Controls[S], choices: Mapping[str, Preset[S]]) -> None:
    preset = choices.get(ui.scene.preset)
    if preset and preset.credit:
        st.caption(controls.plain(preset.credit))


def why(view: str) -> None:
    """The derivation behind a view, on request."""
    popover(
        "Derivation",
        lambda: st.markdown(derivation(session().page, view)),
        always=True,
        type="tertiary",
        size="small",
    )


def reveal(ui: Controls[Any], *, known: bool) -> None:
    label = "Hide" if ui.scene.revealed and known else "Reveal"
    ui.button(
        label,
        lambda s: s.but(revealed=not s.revealed),
        key="Reveal",
        shortcut="V",
        disabled=not known,
    )


def rule() -> None:
    st.html("<hr class='pc-rule'>")


def weights(
    ui: Controls[S],
    box: Callable[..., Any],
    label: str,
    text: str,
    read: Callable[[S, str, bool], S],
    **look: Any,
) -> None:
    """A box for rows of probabilities. Rows that do not sum to 1 are refused, and one click rescales them."""
    key = look.setdefault("key", label)
    ui.widget(box, label, text, lambda scene, typed: read(scene, typed, False), **look)
    if isinstance(session().refusal(key), NotNormalised):
        rescale = ui.change(lambda scene: read(scene, controls.entered(key), True))
        st.button(
            "Normalise",
            key=f"normalise {key}",
            size="small",
            type="primary",
            on_click=session().attempt,
            args=(key, rescale),
        )


def uploader(
    label: str, types: list[str], receive: Callable[[str], object], *, several: bool = False
) -> None:
    """Hands `receive` its session key once for each upload, then empties itself for the next."""
    turn = st.session_state.setdefault("uploads", 0)
    key = f"{label} {turn}"

    def arrived() -> None:
        if st.session_state[key]:
            st.session_state["uploads"] = turn + 1
            receive(key)
            release_uploads()

    st.file_uploader(label, types, accept_multiple_files=several, key=key, on_change=arrived)
