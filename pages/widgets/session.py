"""One user's state: a scene for each subject, the steps to undo, and what is being said to them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core import InputError
from core.lessons.lesson import Lesson
from core.scenes.base import Scene
from core.scenes.catalogue import first_scene
from core.scenes.saved import KINDS, PageName, Shot
from pages.widgets.desk import Desk, S

STAGE_FRAGMENT = "stage fragment"

TITLES = {
    "home": "Home",
    "coin": "Coin",
    "dice": "Dice",
    "priors": "Priors",
    "hmm": "HMM",
    "em": "EM",
    "lessons": "Lessons",
}


def script(page: str) -> Path:
    return Path(__file__).parents[1] / f"{page}.py"


@dataclass(frozen=True)
class Place:
    """Where a tour stands. A bundled lesson goes by its name."""

    lesson: str | Lesson
    at: int = 0
    answered: bool = False


@dataclass
class Session:
    page: str = ""
    desks: dict[type[Scene], Desk[Any]] = field(default_factory=dict)
    # The control that was last given bad input, and why it was refused.
    complaint: tuple[str, InputError] | None = None
    # How often each control has been replaced.
    turns: dict[str, int] = field(default_factory=dict)
    # The buttons that have been pressed.
    heard: set[str] = field(default_factory=set)
    presenting: bool = False
    flipping: bool = False
    dragging: bool = False
    # Whether the controls on screen still fit the scene, so that drawing the stage alone would do.
    controls_fit: bool = False
    drawing_page: bool = False
    next_page: str | None = None
    dialog: str | None = None
    place: Place | None = None
    draft: Lesson = field(default_factory=Lesson)
    earlier_draft: Lesson = field(default_factory=Lesson)
    # What is on the stage, for Export.
    board: bytes | None = None

    def desk(self, kind: type[S]) -> Desk[S]:
        if kind not in self.desks:
            self.desks[kind] = Desk(first_scene(kind))
        return self.desks[kind]

    def shot(self, page: PageName) -> Shot:
        return Shot(page, self.desk(KINDS[page]).scene)

    def open(self, shot: Shot, *, floor: bool = False) -> None:
        """Show a scene on its page, as a step that can be undone."""
        desk = self.desk(type(shot.scene))
        desk.show(shot.scene)
        desk.floor = shot.scene if floor else desk.floor
        desk.cue = (desk.cue[0] + 1, shot.scene.position)
        self.flipping, self.next_page = False, shot.page

    def turn_page(self) -> None:
        self.complaint, self.dialog, self.board = None, None, None
        self.flipping = self.dragging = False
        for desk in self.desks.values():
            desk.leave()

    def ask(self, dialog: str | None) -> None:
        self.dialog, self.flipping = dialog, False
        release_uploads()

    def attempt(self, control: str, action: Callable[[], object]) -> None:
        """Do it, or keep everything as it was and say why beside the control."""
        self.complaint, self.dragging, self.controls_fit = None, False, False
        try:
            action()
        except InputError as error:
            self.complaint, self.flipping = (control, error.with_traceback(None)), False

    def respond(self, action: Callable[[], object]) -> None:
        """`attempt`, and then draw no more than is needed: an action that returns True left the controls alone."""
        fitted, answers = self.controls_fit and self.complaint is None, list[object]()
        self.attempt("notice", lambda: answers.append(action()))
        self.controls_fit = fitted and answers == [True]
        if self.controls_fit:
            st.rerun(STAGE_FRAGMENT)

    def refusal(self, control: str) -> InputError | None:
        return self.complaint[1] if self.complaint and self.complaint[0] == control else None


def release_uploads() -> None:
    """Streamlit would otherwise keep every file that a user has uploaded until they leave."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session()
    return st.session_state.session
