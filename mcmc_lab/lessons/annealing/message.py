"""A message in cipher: its readings as pictures, and how near they come to the truth."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.teaching.annealing import Cost, swaps
from mcmc_core.teaching.cipher import GAP, LETTERS, plain, reading_cost, substitute, symbols_of
from mcmc_lab.lesson_kit import Verdict
from mcmc_lab.lessons.annealing.search import Search
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role

MESSAGE = (
    "Meet me at the old lighthouse on Friday, just after the last ferry has gone. Bring a warm coat, a good "
    "map and the key that you found under the kitchen floor. I have worked out what the numbers in the diary "
    "mean, and we have been digging in the wrong place all summer."
)
SHORT_MESSAGE = "Pick me up by five."
LONGEST, READABLE = 600, 0.9  # characters; the share of letters that must be right
_BLANK = "\t"  # keeps the place of a letter in the other colour


@dataclass(frozen=True, eq=False)
class Secret:
    """The true `text`, and the `key` that turns its cipher back into it."""

    text: str
    key: Indices

    @classmethod
    def of(cls, rng: np.random.Generator, message: str) -> "Secret":
        text = plain(message)
        if len(text) > LONGEST:
            raise InputError(f"The message has {len(text):,} characters. Please shorten it to {LONGEST}.")
        if len(re.findall("[a-z]", text)) < 2:
            raise InputError("Type a message in English, with the letters a to z. A few sentences work best.")
        return cls(text, rng.permutation(LETTERS))

    @cached_property
    def cipher(self) -> str:
        return substitute(self.text, np.argsort(self.key))

    @cached_property
    def letters(self) -> Indices:
        symbols = symbols_of(self.cipher)
        return np.compress(symbols != GAP, symbols)

    @cached_property
    def cost(self) -> Cost:
        return reading_cost(symbols_of(self.cipher))

    @property
    def true_cost(self) -> float:
        return float(self.cost(self.key[None])[0])

    def search(self, rng: np.random.Generator, temperatures: Array) -> Search:
        return Search.run(rng, self.cost, swaps(LETTERS), temperatures)

    def right(self, keys: Indices) -> Array:
        """The share of the message's letters that each key reads rightly."""
        return np.asarray(np.mean((keys == self.key)[..., self.letters], axis=-1))

    def cipher_panel(self) -> Panel:
        layer = _letters("ink", [self.cipher.upper()])
        return _page("The message in cipher", [layer], "Words whose letters have been swapped for others.")

    def reading_panel(self, title: str, keys: Indices, ticks: ArrayLike | None = None) -> Panel:
        """What each of `keys` reads, with the right letters in colour."""
        readings = [list(zip(substitute(self.cipher, key), self.text, strict=True)) for key in keys]
        right = ["".join(a if a == b else _BLANK for a, b in pairs) for pairs in readings]
        wrong = ["".join(a if a != b or a == " " else _BLANK for a, b in pairs) for pairs in readings]
        layers = [_letters("draws", right, ticks, "right"), _letters("rejected", wrong, ticks, "wrong")]
        return _page(title, layers, f"In the end it reads: {substitute(self.cipher, keys[-1])}")

    def followed(self, search: Search, frames: int) -> tuple[Panel, Panel, Caption]:
        """The best chain's reading, the chains' costs, and a sentence."""
        ticks = search.shown(frames)
        keys = search.orders[ticks, search.best]
        heat = ", at temperature {t:2}" if np.ptp(search.temperatures) else ""
        words = f"Step {{n}}{heat}: {{right}}% of the letters are right."
        told = {"n": ticks, "t": search.temperatures[ticks], "right": np.floor(100 * self.right(keys))}
        trace = search.trace("cost", self.true_cost, "true message")
        return (
            self.reading_panel("What the chain reads", keys, ticks),
            trace,
            Caption([words], told, tick=ticks),
        )

    def verdict(self, search: Search) -> Verdict:
        right, count = float(self.right(search.answer)), len(self.letters)
        if right == 1:
            return Verdict(True, f"The cipher is broken: all {count} letters are right.")
        counted = f"{round(right * count)} of the {count} letters are right."
        if search.cost <= self.true_cost:
            cause = (
                "This reading costs no more than the true one, so more searching would not help. Letter "
                "counts need more text, in ordinary English, to tell them apart."
            )
        else:
            cause = "The true key costs less than any chain's last. Cool more slowly, or end colder."
        opening = "The cipher is nearly broken" if right >= READABLE else "The cipher is not broken"
        return Verdict(right >= READABLE, f"{opening}: {counted} {cause}")


def _letters(role: Role, texts: Sequence[str], ticks: ArrayLike | None = None, label: str = "") -> Layer:
    return Layer("letters", role, 0, 0, x2=1, y2=1, text=texts, tick=ticks, show="latest", label=label)


def _page(title: str, layers: Sequence[Layer], description: str) -> Panel:
    axis = Axis("", 0, 1, hidden=True)
    return Panel(title, axis, axis, layers, description)
