"""Long computations: run off the page's thread, remembered, shown with progress, and stoppable."""

import os
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

import streamlit as st

from core.scenes.progress import Report

T = TypeVar("T")

QUIET_SECONDS = 0.7
# Long jobs take turns, which leaves a core for everybody's clicks.
_turns = threading.Semaphore(max((os.cpu_count() or 2) - 1, 1))
LONG_SECONDS = 1.5


class Job(Generic[T]):
    def __init__(self, key: Hashable, compute: Callable[[Report], T]) -> None:
        self.key, self.fraction, self.words = key, 0.0, "Working"
        self.outcome: Future[T] = Future()
        self.stopped = threading.Event()
        self._began, self._has_turn = time.monotonic(), False
        threading.Thread(target=self._run, args=(compute,), daemon=True).start()

    def _run(self, compute: Callable[[Report], T]) -> None:
        try:
            self.outcome.set_result(compute(self._report))
        except Exception as error:
            self.outcome.set_exception(error)
        finally:
            if self._has_turn:
                _turns.release()

    def _report(self, fraction: float, words: str) -> bool:
        if time.monotonic() - self._began > LONG_SECONDS:
            while not (self._has_turn or self.stopped.is_set()):
                self.words = "Waiting for other users’ long fits"
                self._has_turn = _turns.acquire(timeout=0.2)
        self.fraction, self.words = fraction, words
        return self.stopped.is_set()


def _jobs() -> dict[str, Job]:  # type: ignore[type-arg]
    return st.session_state.setdefault("jobs", {})


def result(slot: str, key: Hashable, compute: Callable[[Report], T]) -> T:
    """What `compute` gives for this key. Each of a user's slots remembers only its latest result."""
    jobs = _jobs()
    if slot not in jobs or jobs[slot].key != key:
        # A user waits for one thing at a time, so whatever else is still running is no longer wanted.
        for name in [
            name for name, job in jobs.items() if name == slot or (name != "fit" and not job.outcome.done())
        ]:
            jobs.pop(name).stopped.set()
        jobs[slot] = Job(key, compute)
    job: Job[T] = jobs[slot]
    if not wait([job.outcome], QUIET_SECONDS).done:
        place = st.session_state["progress place"]
        with place.container(key=f"progress {slot}", horizontal=True, vertical_alignment="center"):
            bar = st.progress(0)
            st.button("Stop", key=f"stop {slot}", on_click=job.stopped.set)
        while not wait([job.outcome], 0.15).done:
            # Each update is also where Streamlit can break off for a new click.
            bar.progress(min(job.fraction, 1.0), job.words)
        place.empty()
    return job.outcome.result()


def forget(slot: str) -> None:
    _jobs().pop(slot, None)


def was_stopped() -> bool:
    return any(job.stopped.is_set() for job in _jobs().values())


def forget_stopped() -> None:
    jobs = _jobs()
    for slot in [slot for slot, job in jobs.items() if job.stopped.is_set()]:
        del jobs[slot]
