"""A table as HTML, in which every cell stays text, or as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class TextTable:
    """Any part may hold the user's text."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def table_html(header: Sequence[str], rows: Iterable[Sequence[str]], *, label: str) -> str:
    """The first cell of a row is its heading. `label` names the table for screen readers."""
    head = "".join(f"<th scope=col>{escape(cell)}</th>" if cell else "<td></td>" for cell in header)
    body = "".join(
        f"<tr><th scope=row>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        for name, *cells in (map(escape, row) for row in rows)
    )
    frame = f'<div class="lab-table" role="region" tabindex="0" aria-label="{escape(label)}">'
    return f"{frame}<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
