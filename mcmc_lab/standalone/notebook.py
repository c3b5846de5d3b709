"""Stories and draws in a notebook's cell. Each plays in a frame of its own, so it survives export to HTML."""

import os
from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path

from numpy.typing import ArrayLike

from mcmc_core import InputError, Target, Trace, target_from_formula
from mcmc_core.base import Array
from mcmc_lab.lessons import PAGES, STORIES, encoded_story
from mcmc_lab.standalone.files import single_page
from mcmc_lab.standalone.watching import draws_page
from mcmc_lab.tools.saving import save


class Page:
    """One HTML page that plays. A notebook shows it, and `save` writes it to a file."""

    def __init__(self, title: str, html: str) -> None:
        self._title, self._html = title, html

    def __repr__(self) -> str:
        return f"<{self._title}: shows in a notebook, or call .save('page.html')>"

    def _repr_html_(self) -> str:
        frame = f'title="{escape(self._title)}" style="width: 100%; height: 640px; border: 0" data-fit'
        return f'<iframe {frame} srcdoc="{escape(self._html)}"></iframe>'

    def save(self, path: str | os.PathLike[str]) -> None:
        save(Path(path), self._html)


def story(route: str) -> Page:
    """A lesson's story, such as `story("gibbs")`."""
    if route not in STORIES:
        raise InputError(f"There is no story called {route!r}. Choose one of {', '.join(STORIES)}.")
    title = PAGES[route].title
    return Page(title, single_page(title, encoded_story(route)))


def watch(
    draws_or_trace: Trace | ArrayLike | Mapping[str, ArrayLike],
    *,
    target: Target | str | Callable[[Array], Array] | None = None,
    names: Sequence[str] | None = None,
) -> Page:
    """Plays a `Trace`, or draws laid out as `summarise` takes them: trace, histogram and autocorrelation.

    A data frame or a dict, with an entry for each parameter, will do too.
    Given a `target`, which may also be a formula or a log density, they stand beside its exact answer.
    """
    known = target_from_formula(target) if isinstance(target, str) else target
    return Page("Your draws", draws_page("Your draws", draws_or_trace, known, names))
