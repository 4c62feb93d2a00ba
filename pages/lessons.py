"""Lessons: the guided tours, and a workbench for making one from saved scenes."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core import InputError
from core.lessons import lesson as lesson_file
from core.lessons.bundled import scripts
from core.lessons.lesson import MAX_WORDS_LENGTH, Lesson, Step
from core.scenes import saved
from core.scenes.saved import KINDS
from pages.widgets import controls, layout, tour
from pages.widgets.controls import plain
from pages.widgets.session import TITLES, session

PAGES = {f"{TITLES[page]} page": page for page in KINDS}


def edit(change: Callable[[Lesson], Lesson]) -> None:
    def apply() -> None:
        state = session()
        state.earlier_draft, state.draft = state.draft, change(state.draft)

    session().attempt("draft", apply)


def undo() -> None:
    state = session()
    state.draft, state.earlier_draft = state.earlier_draft, state.draft


def add(lesson: Lesson, shot: saved.Shot) -> Lesson:
    return lesson.with_step(len(lesson.steps), Step(shot=shot))


def add_page(lesson: Lesson) -> Lesson:
    return add(lesson, session().shot(PAGES[st.session_state["page"]]))


def opened(_: Lesson, key: str) -> Lesson:
    return lesson_file.from_file(st.session_state[key].getvalue())


def add_files(lesson: Lesson, key: str) -> Lesson:
    for file in sorted(st.session_state[key], key=lambda file: file.name):
        try:
            lesson = add(lesson, saved.from_file(file.getvalue()))
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from None
    return lesson


def upload(label: str, change: Callable[[Lesson, str], Lesson], *, several: bool) -> None:
    layout.uploader(label, ["json"], lambda key: edit(lambda lesson: change(lesson, key)), several=several)


def text_box(label: str, key: str, value: str, change: Callable[[Lesson, str], Lesson], most: int) -> None:
    def receive(words: str) -> None:
        edit(lambda lesson: change(lesson, words))

    controls.bound(st.text_input, label, value, receive, key=key, max_chars=most)


def step_editor(at: int, step: Step) -> None:
    def reword(lesson: Lesson, words: str, field: str) -> Lesson:
        return lesson.with_step(at, lesson.steps[at].but(**{field: words}))

    view = step.shot.scene.em_view if step.shot.page == "em" else step.shot.scene.view
    with layout.row(vertical_alignment="bottom", border=True):
        st.markdown(f"**Step {at + 1}**  \n{TITLES[step.shot.page]}, {view}", width=130)
        for field in ("text", "question", "answer"):
            label = f"{field.title()} of step {at + 1}"
            text_box(
                label,
                f"draft {field} {at}",
                getattr(step, field),
                partial(reword, field=field),
                MAX_WORDS_LENGTH,
            )
        st.button(
            "Move up", key=f"up {at}", on_click=edit, args=(partial(Lesson.moved_up, at=at),), disabled=not at
        )
        st.button("Remove", key=f"remove {at}", on_click=edit, args=(lambda lesson: lesson.with_step(at),))


def workbench() -> None:
    draft = session().draft
    st.subheader("A lesson of your own", anchor=False)
    st.caption(
        "Set a page up as you want it and add it as a step, or add scenes that you saved. Save the lesson to keep it."
    )
    with layout.row():
        st.menu_button(
            "Add a page’s scene", list(PAGES), key="page", on_click=edit, args=(add_page,), size="medium"
        )
        layout.popover(
            "Add saved scenes", lambda: upload("Saved scenes", add_files, several=True), always=True
        )
        layout.popover("Open a lesson", lambda: upload("A saved lesson", opened, several=False), always=True)
        st.download_button(
            "Save the lesson", lambda: lesson_file.to_file(draft), "lesson.json", "application/json",
            on_click="ignore", size="medium", disabled=not draft.steps,
        )  # fmt: skip
        controls.action("Undo", undo, disabled=draft == session().earlier_draft)
        controls.action(
            "Start my lesson", partial(tour.start, draft), type="primary", disabled=not draft.steps
        )
    controls.complain("draft")
    if draft.steps:
        text_box("Title", "draft title", draft.title, lambda lesson, title: lesson.but(title=title), 80)
    for at, step in enumerate(draft.steps):
        step_editor(at, step)
    st.space("medium")


def page() -> None:
    st.title("Lessons", anchor=False)
    controls.complain("notice")
    for column, (name, script) in zip(st.columns(len(scripts())), scripts().items(), strict=True):
        with column, st.container(border=True, height="stretch", key=f"card-{name}"):
            st.subheader(plain(script.title), anchor=False)
            st.markdown(plain(script.summary))
            st.space("stretch")
            with layout.row(gap="small"):
                controls.action("Start", partial(tour.start, name), key=f"start {name}", type="primary")
                st.caption(f"{len(script.steps)} steps")
    workbench()


if __name__ == "__main__":
    page()
