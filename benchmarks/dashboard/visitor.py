"""A visitor without a browser, who speaks Streamlit's websocket and asks for runs as Explore does."""

import asyncio
import itertools
import json
import time
from typing import Any, Self
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from mcmc_lab.lessons import load

PATIENCE_SECONDS = 180

# No two reruns share a seed, so the server's cache of runs never helps.
fresh_seeds = itertools.count(1000)


def fresh_query(route: str, **values: object) -> str:
    """What the lesson opens on."""
    lesson = load(route)
    opening = lesson.as_texts(lesson.changes(lesson.opening))
    return urlencode({**opening, "seed": next(fresh_seeds), **values})


class Visitor:
    """`open` and `change_seed` give the seconds until the page is whole, or raise if it is faulty."""

    def __init__(self, port: int, route: str) -> None:
        self._address = f"ws://127.0.0.1:{port}/_stcore/stream"
        self._state = ClientState(page_name=route)
        self._values = load(route).as_texts(load(route).opening)
        self._ports: dict[str, tuple[str, str]] = {}  # by role: the widget and its fragment
        self._reply: dict[str, Any] = {}
        self._serials = itertools.count(1)
        self.to_picture = 0.0  # seconds of the last change, which may have brought a short run first
        self.kilobytes = 0.0  # of the last change, unpacked

    async def __aenter__(self) -> Self:
        patient = {"open_timeout": PATIENCE_SECONDS, "ping_interval": None}
        self._socket = await connect(self._address, subprotocols=["streamlit"], max_size=None, **patient)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._socket.close()

    async def open(self, **values: object) -> float:
        self._state.query_string = fresh_query(self._state.page_name, **values)
        return await self._rerun() + await self._whole_page(edit={"link": self._state.query_string})

    async def open_story(self, route: str) -> float:
        self._state = ClientState(page_name=route, query_string="view=story")
        return await self._rerun()

    async def change_seed(self) -> float:
        self._values["seed"], self.kilobytes = str(next(fresh_seeds)), 0.0
        return await self._whole_page(short=True)

    async def _whole_page(self, **request: object) -> float:
        before = self._reply.get("run")
        seconds = self.to_picture = await self._ask(**request)
        if self._reply.get("short"):
            seconds += await self._ask()
        if "fault" in self._reply or self._reply["run"] == before:
            raise RuntimeError(f"{self._state.page_name} gave no new picture: {self._reply.get('fault')}")
        return seconds + (await self._send("page", self._reply["serial"]) if self._reply["follow"] else 0)

    async def _ask(self, **request: object) -> float:
        serial = next(self._serials)
        seconds = await self._send("results", {"serial": serial, "values": self._values, **request})
        assert self._reply["serial"] == serial
        self._values |= self._reply["changes"]
        return seconds

    async def _send(self, role: str, value: object) -> float:
        widget, self._state.fragment_id = self._ports[role]
        widgets = self._state.widget_states.widgets
        state = next((each for each in widgets if each.id == widget), None) or widgets.add(id=widget)
        state.json_value = json.dumps({"sent": value})
        return await self._rerun()

    async def _rerun(self) -> float:
        began = time.perf_counter()
        await self._socket.send(BackMsg(rerun_script=self._state).SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            async for packet in self._socket:
                self.kilobytes += len(packet) / 1000
                message = ForwardMsg.FromString(packet)
                if message.HasField("script_finished"):
                    break
                self._hear(message)
        return time.perf_counter() - began

    def _hear(self, message: ForwardMsg) -> None:
        element, held = message.delta.new_element, self._state.cached_message_hashes
        component = element.bidi_component
        if message.metadata.cacheable:  # a browser keeps such messages, and is then sent only their names
            held.append(message.hash)
            del held[1:-3]
        if message.HasField("navigation"):
            self._state.page_script_hash = message.navigation.page_script_hash
        elif element.HasField("exception"):
            raise RuntimeError(element.exception.message)
        elif component.component_name == "port":
            data = json.loads(component.bytes.partition(b"\n")[0] or component.json)
            self._ports[data["role"]] = component.id, message.delta.fragment_id
            if data["role"] == "results":
                self._reply = data
