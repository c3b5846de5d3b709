"""A lesson's blocks, drawn by Streamlit."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.controls import draw_control, start_afresh
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.dashboard.state import edit, visitor
from mcmc_lab.lesson_kit import Lesson, Settings, links
from mcmc_lab.lesson_kit import blocks as kinds
from mcmc_lab.lessons import load

SlotFiller = Callable[..., None]


@dataclass(frozen=True)
class BlockDrawer:
    lesson: Lesson[Any]
    settings: Settings
    slots: Mapping[str, SlotFiller]
    just_arrived: bool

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
            case kinds.Message() if block.tone != "notice" or self.just_arrived:
                tones: dict[str, Callable[[str], object]] = {"plain": st.markdown, "success": st.success}
                tones.get(block.tone, st.warning)(display.plain(block.text))
            case kinds.Figures():
                display.figures(*block.panels, height=block.height)
            case kinds.Table():
                display.table(block.header, block.rows, label=block.label)
            case kinds.Code():
                st.code(block.text, language=block.language)
            case kinds.Controls():
                for column, key in zip(st.columns(len(block.keys)), block.keys, strict=True):
                    with column:
                        draw_control(self.lesson.by_key[key], self.settings)
            case kinds.LinkTo():
                self._link(block)
            case kinds.Change():
                st.button(display.plain(block.label), on_click=play_with, args=[block.values])
            case kinds.Download():
                download(block.label, block.file_name, block.make)
            case kinds.Slot():
                self.slots[block.name](self.settings, *block.arguments)
            case kinds.Columns():
                for column, inner in zip(st.columns(len(block.columns)), block.columns, strict=True):
                    with column:
                        for each in inner:
                            self._draw(each)

    def _link(self, link: kinds.LinkTo) -> None:
        label = f"**{display.plain(link.label)} →**"
        if link.route == self.lesson.route:
            values = start_afresh(self.lesson, link.values or {})
            st.button(label, type="tertiary", on_click=_play_afresh, args=[values])
            return
        query = {} if link.values is None else links.write_changes(load(link.route), link.values)
        st.page_link(page_file(link.route), label=label, query_params=query | visitor().onward_query)


def _play_afresh(values: Settings) -> None:
    play_with(lambda settings: values)
    visitor().autoplay = True


def play_with(changes: Callable[[Settings], Settings]) -> None:
    """A callback: change the settings, and bring the player on screen."""
    edit(changes)
    visitor().arrive(goto="player")
