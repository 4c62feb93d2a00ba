"""Dice: rolls, and the Dirichlet posterior (PRML 2.2)."""

from functools import partial

import streamlit as st

from core.plots.tally import DICE_VIEWS
from core.scenes import importing, typed
from core.scenes.hmm import HmmScene
from core.scenes.saved import Shot
from core.scenes.tally import DiceScene
from core.scenes.tally_presets import DICE_PRESETS
from pages.widgets import controls, layout, tally
from pages.widgets.controls import Controls, log_stops, plain
from pages.widgets.session import session

PSEUDO_COUNTS = log_stops(0.01, 1e4)


def faces(ui: Controls[DiceScene]) -> None:
    with layout.row(key="faces", gap="xxsmall"):
        for face, label in enumerate(ui.scene.labels):
            enter = partial(DiceScene.entered, codes=[face])
            tally.adder(ui, plain(label), enter, key=f"face {face}", size="small")


def prior(ui: Controls[DiceScene]) -> None:
    scene = ui.scene
    if scene.view == "Evidence":
        tally.strength_slider(ui, "Strength, Σα")
    else:
        even = len(set(scene.alpha)) == 1
        every = scene.alpha[0] if even else scene.strength / len(scene.alpha)
        ui.slider("α, every face", every, PSEUDO_COUNTS, DiceScene.with_even_alpha, role="prior")
        label, alpha = f"α, face {scene.labels[scene.face]}", scene.alpha[scene.face]
        ui.slider(label, alpha, PSEUDO_COUNTS, lambda s, value: s.with_alpha(s.face, value), role="prior")
    with layout.row():
        tally.named_priors(ui, DICE_PRESETS)


def truth(ui: Controls[DiceScene]) -> None:
    scene = ui.scene
    if known := scene.shown_truth:
        layout.weights(ui, st.text_input, "True die", typed.spell_row(known), retyped_truth)
    else:
        st.markdown("**The true die** is " + ("hidden" if scene.truth else "unknown"))
    with layout.row():
        ui.button("Fair", DiceScene.fair, size="small")
        ui.button("Loaded", DiceScene.loaded, size="small")
        tally.mystery(ui)


def retyped_truth(scene: DiceScene, text: str, normalise: bool) -> DiceScene:
    return scene.with_true_weights(
        typed.chances(text, len(scene.labels), "The true die", normalise=normalise)
    )


def grouping(ui: Controls[DiceScene]) -> None:
    def regroup(scene: DiceScene, corner: int, face: int) -> DiceScene:
        return scene.but(groups=(*scene.groups[:face], corner, *scene.groups[face + 1 :]))

    corners = ("left", "right", "top")
    for face, label in enumerate(ui.scene.labels):
        with layout.row():
            st.text(label, width=48)
            change, key = partial(regroup, face=face), f"corner {face}"
            ui.tabs(
                f"Corner of face {plain(label)}",
                range(3),
                ui.scene.groups[face],
                change,
                key=key,
                format_func=corners.__getitem__,
            )


def view_controls(ui: Controls[DiceScene]) -> None:
    scene = ui.scene
    if scene.view == "Simplex":
        if len(scene.labels) > 2:
            styles = {False: "Density", True: "Samples"}
            ui.tabs(
                "Drawn as",
                list(styles),
                scene.samples,
                lambda s, on: s.but(samples=on),
                format_func=styles.get,
            )
        if len(scene.labels) > 3:
            layout.popover("Group faces", lambda: grouping(ui), always=True, size="small")
    elif scene.view in ("History", "Evidence", "Prediction"):
        names = {face: f"Follow face {label}" for face, label in enumerate(scene.labels)}
        ui.select(
            "Face to follow",
            names,
            scene.face,
            lambda s, face: s.but(face=face),
            label_visibility="collapsed",
        )
    tally.view_controls(ui, scene.view)
    if scene.view == "History":
        controls.action("Send rolls to HMM", send_rolls, size="small", disabled=not scene.outcomes)


def send_rolls() -> None:
    rolls, chain = session().desk(DiceScene).scene, session().desk(HmmScene).scene
    session().open(Shot("hmm", importing.rolls_into_hmm(rolls, chain)))


def settings(ui: Controls[DiceScene]) -> None:
    tally.shared_settings(ui)
    count = len(ui.scene.labels)
    ui.widget(
        st.text_input,
        "α of each face",
        typed.spell_row(ui.scene.alpha),
        lambda s, text: s.but(alpha=typed.row(text, count, "α")),
    )


def page() -> None:
    ui = Controls(session().desk(DiceScene))
    scene, slots = ui.scene, layout.slots()
    with slots.main:
        has_film = tally.show(ui, DICE_VIEWS)
    with slots.actions:
        tally.draw_buttons(ui)
        if len(scene.labels) <= 6:
            faces(ui)
        tally.other_buttons(ui, DICE_PRESETS, has_film, lambda: settings(ui))
    with slots.views:
        tally.view_tabs(ui, DICE_VIEWS, scene.view)
    with slots.rail:
        if len(scene.labels) > 6:
            faces(ui)
        if not session().presenting:
            ui.whole("Faces", len(scene.labels), DiceScene.with_faces, key="inline Faces")
        prior(ui)
        layout.rule()
        truth(ui)
        if scene.view not in ("Posterior", "Likelihood"):
            layout.rule()
            view_controls(ui)
        layout.credit(ui, DICE_PRESETS)


if __name__ == "__main__":
    page()
