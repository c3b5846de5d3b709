"""What every HTML file has around its body: reports, handouts, saved runs and the static site."""

from html import escape

# For the head of a file that must make no request.
NO_NETWORK = (
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:\">"
)


def document(title: str, body: str, *, head: str) -> str:
    """The empty icon keeps the browser from asking for one."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title>{head}</head><body>{body}</body></html>\n"
    )
