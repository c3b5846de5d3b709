"""One HTML file that plays a run or a story. It opens from disk or in an iframe, and makes no request."""

from html import escape
from typing import Any

from mcmc_lab.lesson_kit import Outcome
from mcmc_lab.lesson_kit.closing import result_blocks
from mcmc_lab.standalone import markup
from mcmc_lab.tools.page import NO_NETWORK, document


def run_page(title: str, outcome: Outcome[Any]) -> str:
    """The player, with the estimates beside the exact answer."""
    return single_page(title, outcome.encoded_scene, markup.plain_blocks(result_blocks(outcome)))


def single_page(title: str, encoded: bytes, after: str = "") -> str:
    head = f"{NO_NETWORK}<style>{markup.player_style()}</style>"
    body = f'<main class="single"><h1>{escape(title)}</h1>{markup.embedded(encoded)}{after}</main>'
    script = f"<script>{markup.player_script()}{markup.read('single.js')}</script>"
    return document(f"{title} · MCMC Lab", body + script, head=head)
