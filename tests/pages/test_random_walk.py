"""A seeded walk over every control, extremes included. $WALK_STEPS and $WALK_SEED make it longer or other."""

import json
import os
import re

import numpy as np
import pytest

from pages.widgets.session import TITLES
from tests.pages.driver import Visit

STEPS, SEED = int(os.environ.get("WALK_STEPS", "60")), int(os.environ.get("WALK_SEED", "0"))
NUMBERS = ["0", "1", "2", "3", "0.5", "0.001", "0.999999", "1e6", "1e12", "-1", "1e400", "nan", "", "x", "12"]
WHOLE = [-1, 0, 1, 2, 2, 3, 3, 5, 12, 20, 64, 10**9 + 1]
PASTED = [
    "HTTH",
    "3,1,5,NA,6",
    "a b a c",
    "1.5\n2.5\n\n-7",
    "x,y\n1,2\n3,4",
    "4 4 4",
    "face,count\n1,5\n2,9",
    "<b>,*",
]
POPOVERS = ["Settings", "Set-up", "Derivation", "Export", "Group faces"]


def retyped(text, rng):
    """One of the box's entries replaced, or all of them."""
    entries = list(re.finditer(r"[^\s,]+", text or ""))
    if not entries or rng.random() < 0.2:
        return rng.choice(NUMBERS)
    entry = entries[rng.integers(len(entries))]
    return text[: entry.start()] + rng.choice(NUMBERS) + text[entry.end() :]


def slide(visit, slider, rng):
    """AppTest cannot move a component, so its event is put into the next run by hand."""
    states = visit.app._tree.get_widget_states()
    event = states.widgets.add(id=f"$$STREAMLIT_INTERNAL_KEY_{slider.proto.id}__events")
    moved = {"text": rng.choice(NUMBERS), "dragging": bool(rng.integers(2)), "serial": 1}
    event.json_trigger_value = json.dumps([{"event": "moved", "value": moved}])
    visit.app._run(states)


def choose(visit, group, option):
    """By its label, as the browser does; AppTest would want the value behind the label."""
    states = visit.app._tree.get_widget_states()
    next(state for state in states.widgets if state.id == group.id).string_array_value.data[:] = [option]
    visit.app._run(states)


def moves(visit, rng):
    app = visit.app

    def one_of(options):
        return options[rng.integers(len(options))]

    def typed(box):
        return box.set_value(one_of(PASTED) if box.label == "Paste or type" else str(retyped(box.value, rng)))

    found = [(w, lambda w: w.click()) for w in app.button]
    found += [(w, typed) for w in (*app.text_input, *app.text_area)]
    found += [(w, lambda w: w.set_value(one_of(WHOLE))) for w in app.number_input]
    found += [(w, lambda w: w.set_value(not w.value)) for w in app.toggle]
    found += [(w, lambda w: w.select_index(int(rng.integers(len(w.options))))) for w in app.selectbox]
    found += [(w, lambda w: choose(visit, w, one_of(w.options))) for w in app.button_group] * 4
    found += [(w, lambda w: w.click(one_of(w.options))) for w in app.menu_button] * 2
    found = [(widget, move) for widget, move in found if not widget.disabled and widget.label != "Present"]
    sliders = [w for w in app.get("bidi_component") if w.proto.component_name.endswith("slider")]
    return found + [(w, lambda w: slide(visit, w, rng)) for w in sliders] * 2


@pytest.mark.parametrize("page", list(TITLES)[1:])
def test_no_control_breaks_a_page(page):
    rng, visit = np.random.default_rng([SEED, len(page)]), Visit(page)
    seen = set()
    for step in range(STEPS):
        if step % 6 == 0:
            visit.open(rng.choice(POPOVERS))
        if step % 15 == 0 and visit.session.dialog:
            visit.session.dialog = None
        options = moves(visit, rng)
        widget, move = options[rng.integers(len(options))]
        move(widget)
        assert not visit.app.exception, visit.app.exception[0].stack_trace
        visit.run()
        if visit.session.board:
            assert not re.search(r"\b(nan|inf|None)\b", visit.text)
        seen.add(visit.session.board or visit.session.draft)
    assert len(seen) > STEPS // 15
