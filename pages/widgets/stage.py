"""The stage: the one component through which every chart and formula reaches the screen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec
import streamlit as st

from core import InputError
from core.plots.board import Board, encode
from core.plots.markup import sentence, text
from pages.widgets import components, tour
from pages.widgets.desk import Desk, S
from pages.widgets.session import session

KEY = "stage"


@dataclass(frozen=True)
class Ticker:
    """Something to do a while after each drawing, for as long as it is given."""

    interval_ms: int
    tick: Callable[[], object]


def message(words: str) -> Board:
    return Board({"message": "auto"}, "1fr", {"message": sentence(text(words))})


def set_look(scene: S, field: str, value: Any) -> S:
    if field not in scene.LOOK:
        raise InputError("That cannot be chosen here.")
    return scene.but_from_json(**{field: value})


def show(
    board: Board | bytes,
    desk: Desk[S] | None = None,
    *,
    pick: Callable[[S, str, Any], S] = set_look,
    clicker: Callable[[int], object] | None = None,
    ticker: Ticker | None = None,
) -> None:
    """`pick` answers a click on the board. `clicker` takes PageDown (1) and PageUp (−1) from the film."""
    encoded = board if isinstance(board, bytes) else encode(board)
    clicker = tour.click if session().place else clicker
    session().board = encoded

    def on(event: str, respond: Callable[[Any], object] | None) -> Callable[[], None]:
        def callback() -> None:
            value = st.session_state[KEY][event]
            if value is not None and respond is not None:
                session().respond(lambda: respond(value))

        return callback

    def rested() -> None:
        value = st.session_state[KEY]["rested"]
        if value and desk is not None:
            desk.rest_at(value[1])

    serial, position = desk.cue if desk else (0, None)
    payload = {
        "board": msgspec.Raw(encoded),
        "cue": {"serial": serial, "position": position},
        "clicker": clicker is not None,
        "tick_ms": ticker and ticker.interval_ms,
    }
    components.mount(
        "stage",
        key=KEY,
        data=msgspec.json.encode(payload),
        on_picked_change=on("picked", (lambda value: desk.show(pick(desk.scene, *value))) if desk else None),
        on_clicked_change=on("clicked", clicker),
        on_ticked_change=on("ticked", (lambda _: ticker.tick()) if ticker else None),
        on_rested_change=rested,
    )
