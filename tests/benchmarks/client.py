"""A user without a browser: Streamlit's own messages over a websocket, light enough to run a hundred."""

import time
from contextlib import asynccontextmanager, contextmanager

import psutil
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from core.scenes import saved
from tests.browser.harness import Server


@contextmanager
def warm_server():
    """The app, once it has compiled its kernels. A failure in its log fails the benchmark."""
    with Server() as server:
        while psutil.Process(server.process.pid).children():
            time.sleep(0.2)
        yield server
        assert "Traceback" not in server.log, server.log[-3000:]


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 2**20


class User:
    """Each action returns the seconds until the server had finished answering it."""

    def __init__(self, socket):
        self.socket, self.page, self.query, self.settings = socket, "", "", None
        # Like a browser, it keeps large messages, and the server then sends only their hashes.
        self.kept, self.errors = {}, []
        # By their place on the page: those on screen, and those that the current run has sent.
        self.elements, self.sent = {}, {}

    def shown(self, kind):
        return [getattr(element, kind) for element in self.elements.values() if element.HasField(kind)]

    @property
    def buttons(self):
        return {button.label: button.id for button in self.shown("button") if not button.disabled}

    @property
    def tabs(self):
        return {option.content: group.id for group in self.shown("button_group") for option in group.options}

    @property
    def board(self):
        """What was last sent to the stage."""
        return next(
            part.bytes for part in self.shown("bidi_component") if part.component_name.endswith("stage")
        )

    async def open(self, page, scene=None):
        self.page, self.page_hash = page, ""
        self.query = f"scene={saved.to_link(saved.Shot(page, scene))}" if scene else ""
        return await self._rerun()

    async def click(self, label):
        return await self._rerun(WidgetState(id=self.buttons[label], trigger_value=True))

    async def view(self, label):
        return await self._rerun(WidgetState(id=self.tabs[label], string_array_value={"data": [label]}))

    async def _rerun(self, *changed):
        request = {
            "page_name": self.page,
            "page_script_hash": self.page_hash,
            "query_string": self.query,
            "widget_states": {"widgets": changed},
            "cached_message_hashes": list(self.kept),
        }
        began = time.perf_counter()
        await self.socket.send(BackMsg(rerun_script=request).SerializeToString())
        earlier, self.kept = self.kept, {}
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            if message.HasField("ref_hash"):
                place = list(message.metadata.delta_path)
                message = earlier.get(message.ref_hash) or self.kept[message.ref_hash]
                message.metadata.delta_path[:] = place
            if message.metadata.cacheable:
                self.kept[message.hash] = message
            if self._ends_run(message):
                return time.perf_counter() - began

    def _ends_run(self, message):
        match message.WhichOneof("type"):
            case "new_session":
                self.sent, self.settings = {}, message.new_session
            case "navigation":
                self.page_hash = message.navigation.page_script_hash
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "delta":
                element = message.delta.new_element
                self.sent[tuple(message.metadata.delta_path)] = element
                if element.HasField("exception") or element.alert.format == Alert.ERROR:
                    self.errors.append(element.alert.body or element.exception.type)
            case "script_finished":
                whole_page = message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
                self.elements = self.sent if whole_page else self.elements | self.sent
                return message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return False


@asynccontextmanager
async def visit(server):
    address = server.url.replace("http", "ws", 1) + "/_stcore/stream"
    async with connect(
        address, subprotocols=["streamlit"], max_size=None, proxy=None, open_timeout=60, ping_interval=None
    ) as socket:
        yield User(socket)
