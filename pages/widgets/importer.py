"""Data: paste or upload observations, and see what was understood before anything is replaced."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from core import InputError
from core.data import MAX_BYTES, Choice, NeedsChoice, Observations, read_observations, read_text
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
    "hmm": "ACGTTA, or sunny rainy sunny, or 12 7 NA 15, or columns from a spreadsheet",
}
FAMILIES: dict[Family, str] = {"symbols": "Symbols", "counts": "Counts", "numbers": "Real numbers"}
ROLES = {
    "column": "Values",
    "time_column": "Time",
    "sequence_column": "Sequence",
    "state_column": "True state",
}
NONE = "(none)"
SHOWN = 30


@dataclass
class Reading:
    """What the user has decided about one text or file, and what there is to decide.

    The offers outlive a failed reading, so that a bad choice can be taken back.
    """

    origin: object
    columns: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    names: tuple[str, ...] = ()
    used: dict[str, str | None] = field(default_factory=dict)
    choices: dict[str, Choice] = field(default_factory=dict)

    def read(self, source: Callable[..., Observations], scene: Scene) -> Observations:
        columns = {role: "" if name == NONE else name for role, name in self.columns.items()}
        answers = dict(self.answers)
        try:
            seen = work.result(
                "import",
                (self.origin, repr(columns), repr(answers)),
                lambda _: importing.read_for(scene, partial(source, **columns), answers),
            )
        except NeedsChoice as ambiguous:
            self.choices[ambiguous.choice.key] = ambiguous.choice
            raise
        self.names, self.choices = seen.columns, {choice.key: choice for choice in seen.choices}
        self.used = {role: getattr(seen, role) for role in ROLES}
        return seen

    def offer(self, roles: list[str]) -> None:
        is_table = len(self.names) > 1
        with layout.row(vertical_alignment="bottom"):
            for role in roles if is_table else ():
                options = self.names if role == "column" else (NONE, *self.names)
                _select(f"{ROLES[role]} column", options, self.used[role] or NONE, self.columns, role)
        for key, choice in self.choices.items():
            if key != "column" or not is_table:
                _select(choice.question, choice.options, choice.chosen, self.answers, key)


def _select(
    label: str, options: tuple[str, ...], usual: str | None, decided: dict[str, str], name: str
) -> None:
    chosen = decided.get(name, usual)

    def decide(option: Any) -> None:
        decided[name] = option

    controls.bound(st.selectbox, plain(label), chosen if chosen in options else None, decide, options=options)


def _outcome(seen: Observations, old: Scene, new: Scene) -> str:
    if isinstance(new, HmmScene) and isinstance(old, HmmScene):
        return (
            "The model stays."
            if new.model == old.model
            else "The model becomes a first guess from these data."
        )
    uncounted = " Gaps are not counted." * bool(np.isnan(seen.values).any())
    if isinstance(new, DiceScene):
        return f"The die has {len(new.labels)} faces.{uncounted}"
    return f"Heads is “{seen.labels[1]}”.{uncounted}"


def _preview(seen: Observations, outcome: str) -> None:
    if seen.totals is not None:
        amount = f"Totals of {sum(seen.totals):,}, in no order"
        words = [f"{label}: {total:,}" for label, total in zip(seen.labels, seen.totals, strict=True)]
    else:
        gaps = int(np.isnan(seen.values).sum())
        sizes = {"value": seen.values.size - gaps, "gap": gaps, "sequence": len(seen.lengths)}
        amount = ", ".join(digits.plural(size, noun) for noun, size in sizes.items())
        spell = (lambda value: seen.labels[int(value)]) if seen.labels else "{:.10g}".format
        words = ["(gap)" if np.isnan(value) else spell(value) for value in seen.values[:SHOWN]]
        words += ["…"] * (seen.values.size > SHOWN)
    st.markdown(f"**{plain(amount)}.** {plain(outcome)}")
    st.text("  ".join(words))
    for note in seen.notes:
        st.caption(plain(note))


def _understood(source: Callable[..., Observations], origin: object, scene: Any, kind: Any) -> Scene | None:
    """The scene that these data would make, with the preview; or None, with the reason."""
    reading: Reading = st.session_state.get("reading") or Reading(origin)
    reading = st.session_state["reading"] = reading if reading.origin == origin else Reading(origin)
    offers = st.container()
    new: Scene | None = None
    try:
        seen = reading.read(source, scene)
        if isinstance(scene, HmmScene):
            new = importing.into_hmm(seen, scene, kind)
        else:
            new = (importing.into_coin if isinstance(scene, CoinScene) else importing.into_dice)(seen, scene)
        _preview(seen, _outcome(seen, scene, new))
    except NeedsChoice:
        st.info("Choose above to go on.")
    except InputError as error:
        st.error(plain(str(error)))
    with offers:
        reading.offer(list(ROLES)[: 4 if isinstance(scene, HmmScene) else 2])
    return new


def button() -> None:
    if not session().presenting:
        controls.action("Data", lambda: session().ask("data"))


def dialog() -> None:
    desk = session().desk(KINDS[session().page])  # type: ignore[index]
    scene: Any = desk.scene
    thing = getattr(scene, "THING", "hmm")
    kind: Any = thing
    if thing == "hmm":
        look: dict[str, Any] = {"default": scene.model.family, "required": True, "format_func": FAMILIES.get}
        kind = st.segmented_control("The values are", list(FAMILIES), **look)
    left, right = st.columns(2)
    text = left.text_area(
        "Paste or type",
        placeholder=EXAMPLES[thing],
        height=130,
        key=f"pasted {thing}",
        persist_state="session",
    )
    file = right.file_uploader(
        "Or upload a file", ["csv", "tsv", "txt", "xlsx"], max_upload_size=MAX_BYTES >> 20
    )
    st.session_state["progress place"], new = st.empty(), None
    if file is not None:
        source = partial(read_observations, file.getvalue(), file.name, kind)
        new = _understood(source, (file.file_id, kind), scene, kind)
    elif text.strip():
        new = _understood(partial(read_text, text, kind), (text, kind), scene, kind)
    with layout.row():
        # Leaving the text box is what sends it; Preview only gives somewhere to click.
        asked = st.button("Preview", type="secondary" if new else "primary", key="Preview")
        nothing = asked and file is None and not text.strip()
        use = new is not None and st.button("Use these data", type="primary")
    if nothing:
        st.error("The sequence is empty. Paste or upload at least one observation.")
    if use and new is not None:
        desk.show(new)
        session().ask(None)
        work.forget("import")
        del st.session_state["reading"], st.session_state[f"pasted {thing}"]
        st.rerun()
