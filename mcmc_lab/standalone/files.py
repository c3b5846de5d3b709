"""One HTML file that plays a run or a story. It opens from disk or in an iframe, and makes no request."""

from collections.abc import Iterator
from html import escape
from typing import Any

from mcmc_lab.lesson_kit import Lesson, Outcome, Settings
from mcmc_lab.lesson_kit.blocks import Block, Message
from mcmc_lab.lesson_kit.closing import result_blocks
from mcmc_lab.lesson_kit.own_target import BOUNDS, FORMULA, formula_in_maths, is_typed
from mcmc_lab.lessons import SYLLABUS
from mcmc_lab.standalone import markup
from mcmc_lab.tools.page import NO_NETWORK, document


def run_page(lesson: Lesson[Any], settings: Settings, outcome: Outcome[Any]) -> str:
    """The player, under its formula if one was typed, and above what Explore says of the run."""
    findings = [*result_blocks(outcome), *lesson.below(outcome, settings)]
    after = markup.plain_blocks(block for block in findings if isinstance(block, markup.PLAIN_BLOCKS))
    before = markup.plain_blocks(_formula(settings)) if is_typed(settings) else ""
    return single_page(SYLLABUS[lesson.route].title, outcome.encoded_scene, after, before=before)


def _formula(settings: Settings) -> Iterator[Block]:
    yield formula_in_maths(settings[FORMULA.key])
    bounds = f", within the bounds {settings[BOUNDS.key]}" if settings[BOUNDS.key].strip() else ""
    yield Message(f"As typed: {settings[FORMULA.key]}{bounds}")


def single_page(title: str, encoded: bytes, after: str = "", *, before: str = "") -> str:
    head = f"{NO_NETWORK}<style>{markup.player_style()}</style>"
    body = f'<main class="single"><h1>{escape(title)}</h1>{before}{markup.embedded(encoded)}{after}</main>'
    script = f"<script>{markup.player_script()}{markup.read('single.js')}</script>"
    return document(f"{title} · MCMC Lab", body + script, head=head)
