"""A lesson's blocks, drawn by Streamlit."""

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard import components, display
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.lesson_kit import Lesson, Settings, links
from mcmc_lab.lesson_kit import blocks as kinds
from mcmc_lab.lessons import load

SlotFiller = Callable[..., None]


@dataclass(frozen=True)
class BlockDrawer:
    lesson: Lesson[Any]
    settings: Settings
    slots: Mapping[str, SlotFiller]

    def draw(self, blocks: Callable[[], Iterable[kinds.Block]]) -> None:
        try:
            for block in blocks():
                self._draw(block)
        except InputError as error:
            st.error(display.plain(str(error)))

    def _draw(self, block: kinds.Block) -> None:
        match block:
            case str():
                st.markdown(block)
            case kinds.Note():
                st.caption(block.markdown)
            case kinds.Message() if block.tone != "notice":
                tones: dict[str, Callable[[str], object]] = {"plain": st.markdown, "success": st.success}
                tones.get(block.tone, st.warning)(display.plain(block.text))
            case kinds.Figures():
                display.figures(*block.panels, height=block.height)
            case kinds.Table():
                display.table(block.header, block.rows, label=block.label)
            case kinds.Code():
                st.code(block.text, language=block.language)
            case kinds.Controls():
                self._port("controls", "-".join(block.keys), keys=list(block.keys))
            case kinds.LinkTo():
                self._link(block)
            case kinds.Change():
                self._button(block)
            case kinds.Download():
                download(block.label, block.file_name, block.make)
            case kinds.Slot():
                self.slots[block.name](self.settings, *block.arguments)
            case kinds.Columns():
                for column, inner in zip(st.columns(len(block.columns)), block.columns, strict=True):
                    with column:
                        for each in inner:
                            self._draw(each)

    def _port(self, role: str, name: str, **data: Any) -> None:
        route = self.lesson.route
        key = f"{role}-{route}-{zlib.crc32(name.encode())}"
        components.port(key, {"role": role, "route": route, **data})

    def _button(self, change: kinds.Change, *, plays: bool = False) -> None:
        """The browser draws it, so that its click takes its turn among the other edits."""
        visitor().exploring.buttons[change.label] = change.values
        self._port("button", change.label, label=change.label, plays=plays)

    def _link(self, link: kinds.LinkTo) -> None:
        if link.route == self.lesson.route:
            values = self.lesson.afresh(link.values or {})
            self._button(kinds.Change(f"{link.label} →", lambda _: values), plays=True)
            return
        query = {} if link.values is None else links.write_changes(load(link.route), link.values)
        label = f"**{display.plain(link.label)} →**"
        st.page_link(page_file(link.route), label=label, query_params=query | visitor().onward_query)
