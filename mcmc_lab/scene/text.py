"""Our own Markdown as HTML, for the browser."""

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark", {"html": False})


def paragraphs(markdown: str) -> str:
    return str(_MARKDOWN.render(markdown))


def line(markdown: str) -> str:
    return str(_MARKDOWN.renderInline(markdown))
