"""Data: paste or upload observations, and see what was understood before anything is replaced."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from core import InputError
from core.data import MAX_BYTES, Choice, Kind, NeedsChoice, Observations, read_observations, read_text
from core.plots import digits
from core.scenes import importing
from core.scenes.base import Scene
from core.scenes.hmm import HmmScene
from core.scenes.model import Family
from core.scenes.saved import KINDS
from core.scenes.tally import CoinScene, DiceScene
from pages.widgets import controls, layout, work
from pages.widgets.controls import plain
from pages.widgets.session import session

EXAMPLES = {
    "coin": "HTTHH, or heads tails heads, or 1 0 1",
    "die": "3,1,5, or 315116, or a table of faces and counts",
}
FAMILIES: dict[Family, str] = {"symbols": "Symbols", "counts": "Counts", "numbers": "Real numbers"}
ROLES = {
    "column": "Values",
    "sequence_column": "Sequence",
    "time_column": "Time",
    "state_column": "True state",
}
NONE = "(none)"


def button() -> None:
    if not session().presenting:
        controls.action("Data", lambda: session().ask("data"))


def _select(
    label: str, options: tuple[str, ...], chosen: str | None, decided: dict[str, str], name: str
) -> None:
    key = f"import {name}"
    st.session_state[key] = chosen if chosen in options else None
    st.selectbox(
        plain(label), options, key=key, on_change=lambda: decided.update({name: st.session_state[key]})
    )


def _read(source: Callable[..., Observations], origin: object, scene: Scene) -> Observations:
    """Reads with what the user has decided about this text or file, and offers each decision again."""
    if st.session_state.get("import origin") != origin:
        st.session_state.update({"import origin": origin, "import columns": {}, "import answers": {}})
    columns, answers = st.session_state["import columns"], st.session_state["import answers"]
    options = {role: "" if name == NONE else name for role, name in columns.items()}
    try:
        seen = work.result(
            "import",
            (origin, repr(columns), repr(answers)),
            lambda _: source(answers=dict(answers), **options),
        )
    except InputError as error:
        asked = [error.choice] if isinstance(error, NeedsChoice) else []
        names, choices, used = (
            st.session_state.get("import offered", ((), (), {})) if columns or answers else ((), (), {})
        )
        earlier = [old for old in choices if old.key not in {new.key for new in asked}]
        st.session_state["import offered"] = names, (*earlier, *asked), used
        _offer(names, (*earlier, *asked), used | columns, scene)
        raise
    if isinstance(scene, CoinScene) and "heads" not in answers and seen.labels == scene.labels:
        # The page's own two labels keep their sides.
        answers["heads"] = scene.labels[0]
        return _read(source, origin, scene)
    used = {role: getattr(seen, role) for role in ROLES}
    st.session_state["import offered"] = seen.columns, seen.choices, used
    _offer(seen.columns, seen.choices, used, scene)
    return seen


def _offer(names: tuple[str, ...], choices: tuple[Choice, ...], used: dict[str, Any], scene: Scene) -> None:
    columns, answers = st.session_state["import columns"], st.session_state["import answers"]
    with layout.row(vertical_alignment="bottom"):
        for role, label in ROLES.items() if len(names) > 1 else ():
            if role == "column" or (role == "time_column" or isinstance(scene, HmmScene)):
                options = names if role == "column" else (NONE, *names)
                _select(f"{label} column", options, used.get(role) or NONE, columns, role)
    for choice in choices:
        if choice.key != "column" or len(names) <= 1:
            _select(
                choice.question, choice.options, answers.get(choice.key, choice.chosen), answers, choice.key
            )


def _preview(seen: Observations, kind: Kind) -> None:
    gaps = int(np.isnan(seen.values).sum())
    if seen.totals is not None:
        amount = f"Totals of {sum(seen.totals):,}, in no order"
        sample = ", ".join(
            f"{label}: {total:,}" for label, total in zip(seen.labels, seen.totals, strict=True)
        )
    else:
        amount = ", ".join(
            map(
                digits.plural,
                (seen.values.size - gaps, gaps, len(seen.lengths)),
                ("value", "gap", "sequence"),
            )
        )
        words = [
            "(gap)" if np.isnan(v) else seen.labels[int(v)] if seen.labels else f"{v:.10g}"
            for v in seen.values[:30]
        ]
        sample = "  ".join(words) + " …" * (seen.values.size > 30)
    sides = f" Heads is “{seen.labels[1]}”." if kind == "coin" else ""
    unused = " Gaps are not counted." * (gaps > 0 and kind in EXAMPLES)
    st.markdown(f"**{plain(amount)}.**{' ' + plain(sides + unused)}")
    st.text(sample)
    for note in seen.notes:
        st.caption(plain(note))


def _into(seen: Observations, scene: Any, kind: Any) -> Scene:
    if isinstance(scene, CoinScene):
        return importing.into_coin(seen, scene)
    return (
        importing.into_dice(seen, scene)
        if isinstance(scene, DiceScene)
        else importing.into_hmm(seen, scene, kind)
    )


def dialog() -> None:
    desk = session().desk(KINDS[session().page])  # type: ignore[index]
    scene: Any = desk.scene
    kind: Any = getattr(scene, "THING", None)
    if kind is None:
        kind = st.segmented_control(
            "The values are",
            list(FAMILIES),
            default=scene.model.family,
            required=True,
            format_func=FAMILIES.__getitem__,
        )
    left, right = st.columns(2)
    example = EXAMPLES.get(kind, "ACGTTA, or sunny rainy sunny, or 12 7 NA 15, or columns from a spreadsheet")
    text = left.text_area(
        "Paste or type", placeholder=example, height=130, key="import text", persist_state="session"
    )
    file = right.file_uploader(
        "Or upload a file", ["csv", "tsv", "txt", "xlsx"], max_upload_size=MAX_BYTES >> 20
    )
    st.session_state["progress place"] = st.empty()
    seen = None
    try:
        if file is not None:
            seen = _read(
                lambda **how: read_observations(file.getvalue(), file.name, kind, **how),
                (file.file_id, kind),
                scene,
            )
        elif text.strip():
            seen = _read(lambda **how: read_text(text, kind, **how), (text, kind), scene)
        if seen is not None:
            _preview(seen, kind)
        with layout.row():
            # Leaving the text box is what sends it; this button only gives somewhere to click.
            if st.button("Preview") and seen is None:
                raise InputError("There is nothing to read yet: the sequence is empty.")
            if st.button("Use these data", type="primary", disabled=seen is None) and seen is not None:
                desk.show(_into(seen, scene, kind))
                session().ask(None)
                work.forget("import")
                st.rerun()
    except NeedsChoice:
        st.info("Choose above to go on.")
    except InputError as error:
        st.error(plain(str(error)))
        st.button("Preview again")
