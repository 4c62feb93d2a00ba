"""The strip that guides a class through a lesson, above whichever page the step uses."""

from dataclasses import replace

import streamlit as st

from core import InputError
from core.lessons import bundled
from core.lessons.lesson import Lesson, Step
from core.plots.markup import text
from pages.widgets import controls, layout
from pages.widgets.session import Place, session


def _script(place: Place) -> Lesson | bundled.Script:
    return bundled.scripts()[place.lesson] if isinstance(place.lesson, str) else place.lesson


def _step(place: Place) -> Step:
    return (
        bundled.step(place.lesson, place.at)
        if isinstance(place.lesson, str)
        else place.lesson.steps[place.at]
    )


def _go(place: Place) -> None:
    step = _step(place)
    session().place = place
    session().open(step.revealed if place.answered and step.revealed else step.shot, floor=True)


def start(lesson: str | Lesson) -> None:
    _go(Place(lesson))


def resume(lesson: str, number: str, *, answered: bool) -> None:
    """From a link."""
    if lesson not in bundled.scripts():
        raise InputError("This link names a lesson that is not here.")
    if number not in map(str, range(1, len(bundled.scripts()[lesson].steps) + 1)):
        raise InputError("This link names a step that the lesson does not have.")
    _go(Place(lesson, int(number) - 1, answered))


def move(by: int) -> None:
    place = session().place
    if place and 0 <= place.at + by < len(_script(place).steps):
        _go(Place(place.lesson, place.at + by))


def answer() -> None:
    if place := session().place:
        session().place = replace(place, answered=True)
        if revealed := _step(place).revealed:
            session().open(revealed, floor=True)


def click(direction: int) -> None:
    """The clicker goes through the answer on its way to the next step."""
    place = session().place
    if place and direction > 0 and _step(place).has_reveal and not place.answered:
        answer()
    else:
        move(direction)


def leave() -> None:
    session().place = None
    for desk in session().desks.values():
        desk.floor = None


def strip() -> None:
    place = session().place
    if place is None:
        return
    script, step = _script(place), _step(place)
    question = f"<b>{text(step.question)}</b>"
    words = f"{question} {text(step.answer)}" if place.answered else f"{text(step.text)} {question}"
    last, waiting = place.at + 1 == len(script.steps), step.has_reveal and not place.answered
    with st.container(key="lesson", horizontal=True, wrap=False, vertical_alignment="center"):
        st.html(f'<p class="pc-lesson" aria-live="polite">{words}</p>')
        with st.container(width="content", gap="xxsmall"):
            with layout.row(gap="xxsmall", wrap=False):
                controls.action("Previous", lambda: move(-1), disabled=not place.at)
                controls.action(
                    "Show answer", answer, disabled=not waiting, type="primary" if waiting else "secondary"
                )
                controls.action(
                    "Next", lambda: move(1), disabled=last, type="secondary" if waiting else "primary"
                )
            with layout.row(wrap=False, horizontal_alignment="distribute"):
                st.caption(
                    f"{controls.plain(script.title[:24])}: step {place.at + 1} of {len(script.steps)}",
                    width="content",
                )
                controls.action(
                    "Finish" if last else "Leave", leave, key="Leave", type="tertiary", size="small"
                )
