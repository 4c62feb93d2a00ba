"""The app under AppTest, with the scene and the stage's board within reach."""

import json
from pathlib import Path

from streamlit.testing.v1 import AppTest

from core.scenes.saved import KINDS
from tests.plots.reading import words


class Visit:
    def __init__(self, page="home", **query):
        self.app = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=120)
        self.app.query_params.update(query)
        self.run()
        if page != "home":
            self.go(page)

    def run(self):
        self.app.run()
        if not self.app.button and not self.app.exception:
            # After a run of the stage alone, AppTest has forgotten the controls that a browser keeps.
            self.app.run()
        assert not self.app.exception, self.app.exception[0].stack_trace
        return self

    def go(self, page):
        self.app.switch_page(f"../../pages/{page}.py")
        return self.run()

    @property
    def session(self):
        return self.app.session_state["session"]

    @property
    def scene(self):
        return self.session.desks[KINDS[self.session.page]].scene

    @property
    def text(self):
        """Every word on the stage, in any frame."""
        return " ".join(
            words(item) for item in json.loads(self.session.board)["pool"] if isinstance(item, str)
        )

    @property
    def errors(self):
        return [error.value.replace("\\", "").replace("\u2060", "") for error in self.app.error]

    def click(self, *labels):
        for label in labels:
            next(button for button in self.app.button if button.label == label).click()
            self.run()
        return self

    def set(self, key, value):
        self.app.get_by_key(f"{key} #{self.session.turns.get(key, 0)}").set_value(value)
        return self.run()

    def open(self, popover):
        self.app.session_state[f"{popover} popover"] = True
        return self.run()
