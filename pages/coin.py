"""Coin: flips, and the Beta posterior (PRML 2.1)."""

import streamlit as st

from core.plots.tally import COIN_VIEWS
from core.scenes import typed
from core.scenes.tally import CoinScene
from core.scenes.tally_presets import COIN_PRESETS
from pages.widgets import layout, tally
from pages.widgets.controls import HUNDREDTHS, Controls, log_stops, plain
from pages.widgets.session import session

PSEUDO_COUNTS = log_stops(0.1, 1000)


def prior(ui: Controls[CoinScene]) -> None:
    scene, forms = ui.scene, {False: "Prior a, b", True: "Mean, strength"}
    if scene.view != "Evidence":
        ui.tabs(
            "Prior",
            list(forms),
            scene.by_strength,
            lambda s, on: s.but(by_strength=on),
            format_func=forms.get,
        )
    if scene.by_strength or scene.view == "Evidence":
        ui.slider(
            "Prior mean", scene.prior.mean[0], HUNDREDTHS[1:-1], CoinScene.with_prior_mean, role="prior"
        )
        tally.strength_slider(ui, "Strength, a + b")
    else:
        heads, tails = scene.labels
        ui.slider(
            f"a, imagined {heads}",
            scene.alpha[0],
            PSEUDO_COUNTS,
            lambda s, a: s.with_alpha(0, a),
            role="prior",
        )
        ui.slider(
            f"b, imagined {tails}",
            scene.alpha[1],
            PSEUDO_COUNTS,
            lambda s, b: s.with_alpha(1, b),
            role="prior",
        )
    with layout.row():
        tally.named_priors(ui, COIN_PRESETS)
        if scene.view == "Posterior":
            ui.button("Pin", CoinScene.pinned, size="small", help="Keep this prior’s posterior on the chart")
            if scene.pins:
                ui.button("Clear pins", lambda s: s.but(pins=()), size="small")


def truth(ui: Controls[CoinScene]) -> None:
    if known := ui.scene.shown_truth:
        ui.slider("True μ", known[0], HUNDREDTHS, CoinScene.with_true_mu)
    else:
        st.markdown("**True μ** is " + ("hidden" if ui.scene.truth else "unknown"))
    tally.mystery(ui)


def likelihood_controls(ui: Controls[CoinScene]) -> None:
    scene = ui.scene
    ui.slider("Try μ", scene.probe, HUNDREDTHS, lambda s, mu: s.but(probe=mu), role="data")
    trials, repeats = log_stops(1, 1000, whole=True), log_stops(1, 1e5, whole=True)
    ui.slider("Flips in each", scene.trials, trials, lambda s, n: s.but(trials=n), whole=True)
    ui.slider("Experiments", scene.experiments, repeats, lambda s, n: s.but(experiments=n), whole=True)


def settings(ui: Controls[CoinScene]) -> None:
    tally.shared_settings(ui)
    ends = typed.spell_row(ui.scene.between)
    label = "Range of μ, for its probability"
    ui.widget(st.text_input, label, ends, lambda s, text: s.but(between=typed.row(text, 2, "The range")))


def page() -> None:
    ui = Controls(session().desk(CoinScene))
    scene, slots = ui.scene, layout.slots()
    with slots.main:
        has_film = tally.show(ui, COIN_VIEWS)
    with slots.actions:
        tally.draw_buttons(ui)
        heads, tails = (plain(label[0].upper() + label[1:]) for label in scene.labels)
        tally.adder(ui, heads, lambda s: s.entered([0]), key="Heads", shortcut="H")
        tally.adder(ui, tails, lambda s: s.entered([1]), key="Tails", shortcut="T")
        tally.other_buttons(ui, COIN_PRESETS, has_film, lambda: settings(ui))
    with slots.views:
        tally.view_tabs(ui, COIN_VIEWS, scene.view)
    with slots.rail:
        if scene.view == "Likelihood":
            likelihood_controls(ui)
        else:
            prior(ui)
        layout.rule()
        truth(ui)
        if scene.view in ("History", "Prediction"):
            layout.rule()
            tally.view_controls(ui, scene.view)
        layout.credit(ui, COIN_PRESETS)


if __name__ == "__main__":
    page()
