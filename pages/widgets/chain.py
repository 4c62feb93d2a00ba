"""The controls that the HMM and EM pages share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from core import InputError
from core.hmm import Trace
from core.plots.board import Board, encode
from core.scenes.hmm import HmmScene
from core.scenes.hmm_presets import hmm_presets
from core.scenes.learning import learn
from core.scenes.model import Model, Part
from core.scenes.progress import Report
from pages.widgets import controls, importer, layout, stage, work
from pages.widgets.controls import Controls


def model_editor(
    ui: Controls[HmmScene], model: Model, change: Callable[[HmmScene, Model], HmmScene], key: str
) -> None:
    def retype(scene: HmmScene, text: str, normalise: bool, part: Part) -> HmmScene:
        return change(scene, model.retyped(part, text, normalise=normalise))

    labels: dict[Part, str] = {
        "pi": "π, the first state",
        "A": "A, a row from each state" + "; stop last" * model.stops,
        "emission": {"symbols": "B, a row for each state", "counts": "Rate of each state"}.get(
            model.family, "Mean and variance of each state"
        ),
    }
    for part, label in labels.items():
        box = st.text_input if part == "pi" else partial(st.text_area, height="content")
        layout.weights(
            ui, box, label, model.spelled(part), partial(retype, part=part), key=f"table {key} {part}"
        )


def common_actions(ui: Controls[HmmScene]) -> None:
    ui.undo()
    layout.reveal(ui, known=ui.scene.record.states is not None)
    if ui.scene.window:
        ui.button("Zoom out", lambda s: s.but(window=None))
    if work.was_stopped():
        controls.action("Run again", work.forget_stopped)


def sources(ui: Controls[HmmScene]) -> None:
    layout.presets(ui, hmm_presets(), lambda new, old: new.but(revealed=old.revealed))
    importer.button()


def zoom_settings(ui: Controls[HmmScene]) -> None:
    first, last = ui.scene.span
    with layout.row(wrap=False):
        ui.whole("Show from step", first, lambda s, n: s.zoomed(n, last))
        ui.whole("to step", last, lambda s, n: s.zoomed(first, n))


def pick(scene: HmmScene, field: str, value: Any) -> HmmScene:
    if field == "window" and value:
        return scene.zoomed(*map(int, value))
    if field == "step":
        return scene.but(step=min(max(int(value), 1), len(scene.record)), position=None)
    return stage.set_look(scene, field, value)


def fitted(scene: HmmScene) -> Trace:
    """The scene's run of EM, which every view and Export share."""
    record, setup = scene.record, scene.setup
    return work.result("fit", (record, setup), lambda report: learn(record, setup, report))


def remembered(view: str, key: object, draw: Callable[[Report], Board]) -> bytes:
    """A view's board, kept until its key changes, so that coming back to a view costs nothing."""
    return work.result(f"view {view}", key, lambda report: encode(draw(report)))


def show(
    ui: Controls[HmmScene],
    board: Callable[[], bytes],
    choose: Callable[[HmmScene, str, Any], HmmScene] = pick,
) -> None:
    try:
        drawn: Board | bytes = board()
    except InputError as impossible:
        drawn = stage.message(f"{impossible} Change the model or that observation, or press Undo.")
    stage.show(drawn, ui.desk, pick=choose)
