"""Priors: how pseudo-counts shift estimates, for a coin, a die and an HMM."""

from typing import Any, get_args

import streamlit as st

from core import InputError
from core.plots.board import Board
from core.plots.priors import QUICK_VIEWS
from core.plots.priors.inside_em import inside_em
from core.scenes import typed
from core.scenes.catalogue import PRESETS, first_scene
from core.scenes.hmm import HmmScene
from core.scenes.priors import PageScene, PriorsScene, PriorsView, Tables, copy_of
from core.scenes.priors_em import chain_of, sweep, tables_of
from core.scenes.priors_presets import PRIORS_PRESETS, preset_data
from core.scenes.tally import CoinScene, DiceScene
from pages.widgets import chain, controls, layout, stage, work
from pages.widgets.controls import HUNDREDTHS, Controls, log_stops, plain
from pages.widgets.session import session

Ui = Controls[PriorsScene]

PAGES: dict[str, type[PageScene]] = {"Coin": CoinScene, "Dice": DiceScene, "EM": HmmScene}
PAGE_NAMES = {kind: name for name, kind in PAGES.items()}


def followed(scene: PriorsScene) -> list[Any]:
    """The copies whose source is a page."""
    return [scene.tally] * scene.follows_tally + [scene.chain] * bool(scene.follows_chain and scene.chain)


def follow_pages(ui: Ui) -> None:
    """Copy each source page that has changed since this page was last drawn.

    A copy that was not here then has come from a link or a file, and stays. So does a lesson's.
    """
    copies, earlier = st.session_state.setdefault("priors sources", (followed(first_scene(PriorsScene)), {}))
    pages = {kind: desk.scene for kind, desk in session().desks.items() if kind in PAGE_NAMES}
    for copy in followed(ui.scene):
        kind = type(copy)
        was_here = session().place is None and any(copy is known for known in copies)
        if (
            was_here
            and kind in pages
            and copy_of(pages[kind]) != copy_of(earlier.get(kind) or first_scene(kind))
        ):
            ui.desk.show(ui.scene.with_data(pages[kind]))
    st.session_state["priors sources"] = followed(ui.scene), pages


def with_source(scene: PriorsScene, source: str) -> PriorsScene:
    if scene.view == "Smoothing":
        scene = scene.but(on_text=source == "Text")
    if source in PAGES:
        return scene.with_data(session().desk(PAGES[source]).scene)
    return scene if source == "Text" else preset_data(scene)


def sources(ui: Ui) -> None:
    scene, view = ui.scene, ui.scene.view
    data: Any = chain_of(scene) if view == "Inside EM" else scene.tally
    source = PAGE_NAMES[type(data)] if any(data is copy for copy in followed(scene)) else "Preset"
    options = ["EM", "Preset"] if view == "Inside EM" else ["Coin", "Dice", "Preset"]
    if view == "Smoothing":
        options, source = ["Text", *options], "Text" if scene.on_text else source
    ui.tabs("Data from", options, source, with_source, key=f"source {view}", label_visibility="visible")
    if source in PAGES and not copy_of(session().desk(type(data)).scene).same_work(data):
        ui.button(f"Copy the {source} page again", lambda s: with_source(s, source), size="small")
    if source != "Text" and (preset := PRESETS[type(data)]().get(data.preset)) and preset.credit:
        st.caption(plain(preset.credit))


def face(ui: Ui) -> None:
    if die := ui.scene.die:
        names = {face: f"Face {label} against the rest" for face, label in enumerate(die.labels)}
        ui.select("Face", names, die.face, PriorsScene.with_face, label_visibility="collapsed")


def shift_controls(ui: Ui) -> None:
    face(ui)
    ui.slider("Prior mean", ui.scene.prior_mean, HUNDREDTHS[1:-1], lambda s, p: s.but(mean=p), role="prior")


def washout_controls(ui: Ui) -> None:
    face(ui)
    people = "\n".join(map(typed.spell_row, ui.scene.people))
    ui.widget(st.text_area, "Each person’s a and b", people, PriorsScene.with_people, height=130)
    ui.slider("Tolerance", ui.scene.tolerance, log_stops(0.001, 0.5), lambda s, gap: s.but(tolerance=gap))


def risk_controls(ui: Ui) -> None:
    shift_controls(ui)
    scene, stops = ui.scene, log_stops(1, 1000, whole=True)
    label = f"{scene.tally.NOUN.title()}s, N"
    ui.slider(label, scene.trials, stops, lambda s, n: s.but(trials=n), role="data", whole=True)
    ui.slider("True μ", scene.true_mu, HUNDREDTHS, lambda s, mu: s.but(true_mu=mu))


def smoothing_controls(ui: Ui) -> None:
    if ui.scene.on_text:
        ui.widget(
            st.text_area, "Text to learn from", ui.scene.text, lambda s, text: s.but(text=text), height=130
        )
        ui.widget(st.text_area, "Held-out text", ui.scene.test_text, lambda s, text: s.but(test_text=text))


def em_controls(ui: Ui) -> None:
    data = chain_of(ui.scene)
    has_symbols = bool(data.record.labels)
    ui.tabs(
        "Pseudo-counts on", get_args(Tables), tables_of(ui.scene), lambda s, tables: s.but(tables=tables),
        label_visibility="visible", disabled=not has_symbols,
    )  # fmt: skip
    st.caption(
        "EM learns from the first three quarters of the sequence; the rest is held out. "
        "γ is the chance of each state at each step; a step’s score is its log likelihood."
        + " The table’s small figures are the truth." * bool(data.record.truth and data.revealed)
        + " These emissions are not symbols, so there is no table B to put a prior on." * (not has_symbols)
    )


CONTROLS = {
    "Shift": shift_controls,
    "Washout": washout_controls,
    "Risk": risk_controls,
    "Smoothing": smoothing_controls,
    "Inside EM": em_controls,
}


ESTIMATES = "ML is maximum likelihood. MAP is the posterior’s mode, and the mean is its average."
QUESTIONS = {
    "Shift": "How far does the prior pull?",
    "Washout": "When does it stop mattering?",
    "Risk": "When does a prior help?",
    "Smoothing": "Why not zero?",
    "Inside EM": "What does it do in an HMM?",
}


def board(scene: PriorsScene) -> Board | bytes:
    still = scene.but(position=None)
    if scene.view in QUICK_VIEWS:
        return chain.remembered(scene.view, still, lambda _: QUICK_VIEWS[scene.view](still))
    key = chain_of(scene), tables_of(scene)
    try:
        fits = work.result("sweep", key, lambda report: sweep(scene, report))
    except InputError as impossible:
        return stage.message(f"{impossible} Change the data or the start on the EM page, or choose Preset.")
    return chain.remembered(scene.view, (fits, scene.cell), lambda report: inside_em(scene, fits, report))


def page() -> None:
    ui = Controls(session().desk(PriorsScene))
    follow_pages(ui)
    scene, slots = ui.scene, layout.slots()
    with slots.actions:
        ui.tabs(
            "View", get_args(PriorsView), scene.view, PriorsScene.in_view, key="priors view", size="medium"
        )
        ui.undo()
    with slots.rail:
        st.markdown(f"**{QUESTIONS[scene.view]}**")
        sources(ui)
        layout.rule()
        CONTROLS[scene.view](ui)
        if scene.view in ("Shift", "Risk") and not session().presenting:
            st.caption(ESTIMATES)
    with slots.main:
        stage.show(board(scene), ui.desk)
    with slots.actions:
        if work.was_stopped():
            controls.action("Run again", work.forget_stopped)
        st.space("stretch")
        layout.why(scene.view)
        layout.presets(ui, PRIORS_PRESETS, lambda preset, _: preset.but(follows_tally=False))


if __name__ == "__main__":
    page()
