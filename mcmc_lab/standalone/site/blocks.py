"""A lesson's blocks as static HTML, with their maths typeset. What needs Python says so."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any
from urllib.parse import urlencode

from mcmc_lab.lesson_kit import Choice, Lesson, Settings, links
from mcmc_lab.lesson_kit import blocks as kinds
from mcmc_lab.lessons import load
from mcmc_lab.scene import Panel, Scene
from mcmc_lab.scene.wire import encode
from mcmc_lab.standalone import markup

_LARGEST_DOWNLOAD = 200_000  # characters or bytes: a file is embedded once for each scenario


def needs_python(purpose: str, app_url: str, route: str, query: Mapping[str, str] | None = None) -> str:
    address = escape(f"{app_url}/{route}?{urlencode(query or {})}".rstrip("?"))
    way = (
        f'<a href="{address}">Open it in the dashboard</a>.'
        if app_url
        else "Run the dashboard: <code>mcmc-lab</code>."
    )
    return f'<p class="needs-python">{escape(purpose)} needs Python, which these pages do not have. {way}</p>'


@dataclass(frozen=True)
class BlockWriter:
    lesson: Lesson[Any]
    settings: Settings
    app_url: str
    section: str = ""

    def write(self, blocks: Iterable[kinds.Block]) -> str:
        return "".join(map(self._write, blocks))

    def needs_python(self, purpose: str) -> str:
        changes = {
            key: value for key, value in self.settings.items() if value != self.lesson.by_key[key].default
        }
        place = {"open": self.section, "goto": self.section} if self.section else {}
        return needs_python(
            purpose, self.app_url, self.lesson.route, links.write_changes(self.lesson, changes) | place
        )

    def _write(self, block: kinds.Block) -> str:
        match block:
            case kinds.Figures():
                return _still_pictures(block.panels)
            case kinds.Columns():
                columns = "".join(f"<div>{self.write(column)}</div>" for column in block.columns)
                return f'<div class="columns">{columns}</div>'
            case kinds.Controls():
                return self.needs_python(f"Changing {' or '.join(map(self._control_in_words, block.keys))}")
            case kinds.Slot():
                return self.needs_python(block.purpose)
            case kinds.Change():
                return self.needs_python(f"“{block.label}”")
            case kinds.LinkTo():
                return self._link(block)
            case kinds.Download():
                if len(content := block.make()) > _LARGEST_DOWNLOAD:
                    return self.needs_python(f"“{block.label}”")
                data = base64.b64encode(content.encode() if isinstance(content, str) else content).decode()
                target = (
                    f'download="{escape(block.file_name)}" href="data:application/octet-stream;base64,{data}"'
                )
                return f"<p><a {target}>{escape(block.label)}</a></p>"
        return markup.plain_block(block)

    def _control_in_words(self, key: str) -> str:
        control, value = self.lesson.by_key[key], self.settings[key]
        if isinstance(control, Choice):
            value = control.options[value]
        elif isinstance(value, bool):
            value = "on" if value else "off"
        return f"“{control.label}” (here {f'{value:g}' if isinstance(value, float) else value})"

    def _link(self, link: kinds.LinkTo) -> str:
        page = f"{link.route}.html"
        if link.values:
            lesson, values = load(link.route), {key: v for key, v in link.values.items() if key != "seed"}
            found = next((scenario for scenario in lesson.scenarios if scenario.values == values), None)
            if found is None:
                return needs_python(
                    f"“{link.label}”", self.app_url, link.route, links.write_changes(lesson, link.values)
                )
            page += f"?view=explore&amp;scenario={found.id}"
            page += "&amp;play=1" * (link.route == self.lesson.route)
        return f'<p><a href="{page}">{escape(link.label)} →</a></p>'


def _still_pictures(panels: Sequence[Panel]) -> str:
    side_by_side = [replace(panel, span=(12 // len(panels), 2)) for panel in panels]
    return markup.embedded(encode(Scene.at_rest(side_by_side)), still=True)
