"""A visitor without a browser, who speaks Streamlit's websocket."""

import asyncio
import itertools
import time
from typing import Self
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

PATIENCE_SECONDS = 180

# No two reruns share a seed, so the server's cache of runs never helps.
fresh_seeds = itertools.count(1000)


def fresh_query(route: str, **values: object) -> str:
    """The lesson's defaults, but for one whose opening picture has nothing random in it."""
    view = {"show": "walk"} if route == "chains_to_mcmc" else {}
    return urlencode({"seed": next(fresh_seeds), **view, **values})


class Visitor:
    """`open` and `change_seed` give the seconds until the page is whole, or raise if it is faulty."""

    def __init__(self, port: int, route: str) -> None:
        self._address = f"ws://127.0.0.1:{port}/_stcore/stream"
        self._state = ClientState(page_name=route)
        self._seed_widget = ""
        self._scene = b""
        self.kilobytes = 0.0  # of the last rerun, unpacked

    async def __aenter__(self) -> Self:
        patient = {"open_timeout": PATIENCE_SECONDS, "ping_interval": None}
        self._socket = await connect(self._address, subprotocols=["streamlit"], max_size=None, **patient)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._socket.close()

    async def open(self, **values: object) -> float:
        self._state.query_string = fresh_query(self._state.page_name, **values)
        return await self._rerun()

    async def open_story(self, route: str) -> float:
        self._state = ClientState(page_name=route, query_string="view=story")
        return await self._rerun()

    async def change_seed(self) -> float:
        del self._state.widget_states.widgets[:]
        self._state.widget_states.widgets.add(id=self._seed_widget, double_value=next(fresh_seeds))
        return await self._rerun()

    async def _rerun(self) -> float:
        began, before, self.kilobytes = time.perf_counter(), self._scene, 0.0
        await self._socket.send(BackMsg(rerun_script=self._state).SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            async for packet in self._socket:
                self.kilobytes += len(packet) / 1000
                message = ForwardMsg.FromString(packet)
                if message.HasField("script_finished"):
                    break
                self._hear(message)
        if self._scene == before:
            raise RuntimeError(f"{self._state.page_name}?{self._state.query_string} gave no new picture")
        return time.perf_counter() - began

    def _hear(self, message: ForwardMsg) -> None:
        element = message.delta.new_element
        if message.HasField("page_info_changed"):
            self._state.query_string = message.page_info_changed.query_string
        elif message.HasField("navigation"):
            self._state.page_script_hash = message.navigation.page_script_hash
        elif element.HasField("exception"):
            raise RuntimeError(element.exception.message)
        elif element.number_input.label == "Seed":
            self._seed_widget = element.number_input.id
        elif element.bidi_component.component_name == "player":
            self._scene = element.bidi_component.bytes
