"""The controls that the Coin and Dice pages share."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from core.plots.board import Board
from core.scenes import typed
from core.scenes.tally import TallyScene
from core.scenes.tally_presets import Preset
from pages.widgets import address, controls, importer, layout, stage
from pages.widgets.controls import Controls, log_stops
from pages.widgets.session import STAGE_FRAGMENT, session

T = TypeVar("T", bound=TallyScene)

AUTO_INTERVAL_MS = 350
STRENGTHS = log_stops(0.1, 1e5)


def _same_controls(old: TallyScene, new: TallyScene) -> bool:
    bare = {"outcomes": "", "unshuffled": "", "position": None}
    return old.steps >= 2 and old.but(**bare) == new.but(**bare)


def add(ui: Controls[T], change: Callable[[T], T], by: str | None = None) -> bool:
    """More outcomes. Says whether the controls can stay as they are, which they nearly always can."""
    old, could_undo = ui.scene, ui.desk.can_undo
    ui.desk.show(change(old), by, held=by is not None)
    return could_undo and ui.desk.can_undo and _same_controls(old, ui.scene) and not layout.any_popover_open()


def adder(ui: Controls[T], label: str, change: Callable[[T], T], **look: Any) -> None:
    controls.action(label, lambda: add(ui, change), quick=True, **look)


def draw_buttons(ui: Controls[T]) -> None:
    adder(ui, ui.scene.NOUN.title(), lambda s: s.drawn(1), type="primary", shortcut="F")
    adder(ui, "×10", lambda s: s.drawn(10))
    adder(ui, "×100", lambda s: s.drawn(100))


def other_buttons(
    ui: Controls[T], choices: Mapping[str, Preset[T]], has_film: bool, settings: Callable[[], None]
) -> None:
    def toggle() -> None:
        session().flipping = not session().flipping
        ui.desk.held_by = None

    label = "Pause" if session().flipping else f"Auto {ui.scene.NOUN}"
    controls.action(label, toggle, key="Auto", shortcut=None if has_film else "P")
    ui.undo()
    ui.button("Reset", lambda s: s.cleared(), disabled=not ui.scene.n)
    layout.reveal(ui, known=ui.scene.truth is not None)
    st.space("stretch")
    layout.presets(ui, choices)
    importer.button()
    layout.popover("Settings", settings)


def view_tabs(ui: Controls[T], views: Mapping[str, object], view: str) -> None:
    ui.tabs(
        "View",
        list(views),
        view,
        lambda s, chosen: s.but(view=chosen, position=None),
        key=f"{ui.scene.THING} view",
    )
    st.space("stretch")
    layout.why(view)


def strength_slider(ui: Controls[T], label: str) -> None:
    ui.slider(label, ui.scene.strength, STRENGTHS, lambda s, value: s.with_strength(value), role="prior")


def named_priors(ui: Controls[T], choices: Mapping[str, Preset[T]]) -> None:
    ui.button("Uniform", lambda s: s.with_even_alpha(1.0), size="small")
    ui.button("Jeffreys", lambda s: s.with_even_alpha(0.5), size="small")
    preset = choices.get(ui.scene.preset)
    for alpha in preset.priors if preset else ():
        if len(alpha) == len(ui.scene.alpha):
            label = f"({alpha[0]:g}, {alpha[1]:g})" if len(alpha) == 2 else f"α = {alpha[0]:g}"
            ui.button(label, lambda s, alpha=alpha: s.but(alpha=alpha), size="small")  # type: ignore[misc]


def mystery(ui: Controls[T]) -> None:
    hint = f"A new hidden {ui.scene.THING}, with no {ui.scene.NOUN}s yet"
    ui.button("Mystery", lambda s: s.mystery(np.random.default_rng()), size="small", help=hint)


def view_controls(ui: Controls[T], view: str) -> None:
    if view == "History":
        ui.button(
            "Shuffle",
            lambda s: s.shuffled(np.random.default_rng()),
            size="small",
            disabled=ui.scene.steps < 2,
        )
        ui.button(
            "Use this posterior as the prior",
            lambda s: s.posterior_as_prior(),
            size="small",
            disabled=not ui.scene.n,
        )
    if view == "Prediction":
        stops = log_stops(1, 1000, whole=True)
        ui.slider(
            f"{ui.scene.NOUN.title()}s ahead, n",
            ui.scene.horizon,
            stops,
            lambda s, n: s.but(horizon=n),
            whole=True,
        )


def shared_settings(ui: Controls[T]) -> None:
    scene = ui.scene
    faces = len(scene.labels)
    ui.widget(
        st.text_input,
        "Totals",
        "  ".join(map(str, scene.counts)),
        lambda s, text: s.with_totals(typed.totals(text, faces)),
        help=f"One count for each of: {controls.plain(', '.join(scene.labels))}. They replace the {scene.NOUN}s.",
    )
    kinds = {False: "Equal tails", True: "Highest density"}
    ui.tabs(
        "Interval",
        list(kinds),
        scene.highest_density,
        lambda s, on: s.but(highest_density=on),
        format_func=kinds.get,
    )
    ui.number("Interval’s mass", scene.mass, lambda s, mass: s.but(mass=mass))
    ui.whole(
        "Seed",
        scene.seed,
        lambda s, seed: s.but(seed=seed),
        help=f"The same seed gives the same {scene.NOUN}s.",
    )


def show(ui: Controls[T], views: Mapping[str, Callable[[T], Board]]) -> bool:
    """Draws the view, and says whether it has a film."""

    def click(direction: int) -> bool:
        if direction < 0:
            ui.desk.undo()
        return direction > 0 and add(ui, lambda s: s.drawn(1))

    def tick() -> bool:
        return session().flipping and add(ui, lambda s: s.drawn(1), "auto")

    @st.fragment(key=STAGE_FRAGMENT)
    def draw() -> bool:
        board = views[ui.scene.view](ui.scene)  # type: ignore[attr-defined]
        ticker = stage.Ticker(AUTO_INTERVAL_MS, tick) if session().flipping else None
        stage.show(board, ui.desk, clicker=None if board.film else click, ticker=ticker)
        if not session().drawing_page:
            had_link = "scene" in st.query_params
            address.write()
            # The tools say so when a scene outgrows its link.
            if not session().controls_fit or had_link != ("scene" in st.query_params):
                st.rerun()
        return board.film is not None

    return draw()
