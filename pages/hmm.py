"""HMM: a model, the sequence it generates, and what can be inferred about the states (PRML 13.2)."""

import streamlit as st

from core.plots.hmm.inference import inference_view
from core.plots.hmm.sequence import sequence
from core.plots.hmm.trellis import trellis
from core.scenes.hmm import HmmScene
from core.scenes.inference import Inference
from pages.widgets import chain, layout, work
from pages.widgets.controls import Controls
from pages.widgets.importer import FAMILIES
from pages.widgets.session import session

VIEWS = {"Sequence": sequence, "Inference": inference_view, "Trellis": trellis}


def board(scene: HmmScene) -> bytes:
    inference = work.result(
        "inference", (scene.model, scene.record), lambda _: Inference(scene.model, scene.record)
    )
    key = scene.but(position=None, em_view="Iterations")
    return chain.remembered(scene.view, key, lambda _: VIEWS[scene.view](scene, inference))


def settings(ui: Controls[HmmScene]) -> None:
    scene, model = ui.scene, ui.scene.model
    states, symbols = model.n_states, model.width if model.family == "symbols" else 6
    ui.tabs(
        "Emits",
        list(FAMILIES),
        model.family,
        lambda s, family: s.with_shape(family, states, symbols),
        format_func=FAMILIES.get,
    )
    with layout.row(wrap=False, vertical_alignment="top"):
        with st.container():
            ui.whole("States", states, lambda s, count: s.with_shape(model.family, count, symbols))
        with st.container():
            ui.whole(
                "Symbols",
                symbols,
                lambda s, count: s.with_shape("symbols", states, count),
                disabled=model.family != "symbols",
            )
    with layout.row(wrap=False, vertical_alignment="top"):
        with st.container():
            ui.whole(
                "Length",
                scene.length,
                lambda s, n: s.but(length=n),
                help="Of the next sequence that you generate",
            )
        with st.container():
            ui.whole("Seed", scene.seed, lambda s, seed: s.generated(seed), key="sequence seed")
    names = ", ".join(scene.names)
    ui.widget(st.text_input, "Names of the states", names, HmmScene.renamed)
    ui.toggle("A chance of stopping", model.stops, lambda s, on: s.with_model(model.with_stop(on)))
    chain.zoom_settings(ui)


def observation(ui: Controls[HmmScene]) -> None:
    scene = ui.scene
    ui.whole("Time step", scene.step, lambda s, step: s.but(step=step, position=None), key="inline step")
    value = scene.record.spelled(scene.step)
    ui.widget(
        st.text_input,
        "Observation",
        value,
        HmmScene.with_observation,
        key="inline observation",
        placeholder="a gap",
    )


def page() -> None:
    ui = Controls(session().desk(HmmScene))
    scene, slots = ui.scene, layout.slots()
    with slots.actions:
        ui.button("Generate", lambda s: s.generated(s.seed % 10**9 + 1), type="primary", shortcut="F")
        chain.common_actions(ui)
        st.space("stretch")
        chain.sources(ui)
        layout.popover("Settings", lambda: settings(ui))
    with slots.views:
        ui.tabs(
            "View", list(VIEWS), scene.view, lambda s, view: s.but(view=view, position=None), key="hmm view"
        )
        st.space("stretch")
        layout.why(scene.view)
    with slots.rail:
        chain.model_editor(ui, scene.model, HmmScene.with_model, "model")
        layout.rule()
        observation(ui)
    with slots.main:
        chain.show(ui, lambda: board(scene))


if __name__ == "__main__":
    page()
