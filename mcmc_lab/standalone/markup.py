"""Blocks, scenes and whole pages as HTML."""

import base64
import gzip
import json
import zlib
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from mcmc_lab import player
from mcmc_lab.lesson_kit import blocks as kinds
from mcmc_lab.scene import text
from mcmc_lab.tools.tables import table_html


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin, renderer=_mathml)


def typeset(markdown: str) -> str:
    return str(_MARKDOWN.render(markdown))


def read(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def player_style(*more: str) -> str:
    return read("page.css") + player.style("player", "story", *more)


def player_script() -> str:
    return player.script(*player.PLAYER) + read("embedded.js")


def embedded(encoded: bytes, **options: Any) -> str:
    """An element that holds an encoded scene or story, for embedded.js to mount."""
    packed = base64.b64encode(gzip.compress(encoded, 6, mtime=0)).decode()
    given = escape(json.dumps({"run": zlib.crc32(encoded), **options}))
    return f'<div class="host" data-step="" data-options="{given}" data-bytes="{packed}"></div>'


PLAIN_BLOCKS = (str, kinds.Note, kinds.Message, kinds.Table, kinds.Code)


def plain_blocks(blocks: Iterable[kinds.Block]) -> str:
    return "".join(map(plain_block, blocks))


def plain_block(block: kinds.Block) -> str:
    """For the blocks that need nothing of a host."""
    match block:
        case str():
            return typeset(block)
        case kinds.Note():
            return f'<div class="note">{text.paragraphs(block.markdown)}</div>'
        case kinds.Message():
            return f'<p class="{block.tone}">{escape(block.text)}</p>'
        case kinds.Table():
            return table_html(block.header, block.rows, label=block.label)
        case kinds.Code():
            return f'<pre tabindex="0"><code>{escape(block.text)}</code></pre>'
    raise TypeError(f"A {type(block).__name__} block needs a host.")
