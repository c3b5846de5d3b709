"""One colour for each meaning, readable on light and dark pages and by colour-blind readers."""

from typing import Literal

Role = Literal[
    "target", "draws", "proposal", "accepted", "rejected", "warmup", "ink", "series2", "series3", "series4",
    "ground",
]  # fmt: skip

COLOURS: dict[Role, str] = {
    "target": "#C8479F",  # anything exact
    "draws": "#2F86C9",
    "proposal": "#CF9400",
    "accepted": "#009E73",
    "rejected": "#DB5420",
    "warmup": "#8C929C",  # and whatever else is set aside
    "ink": "#737985",  # data and labels; the player uses the page's text colour
    "series2": "#A3743C",
    "series3": "#35B8C4",
    "series4": "#8A72EE",
    "ground": "#F3DC9B",  # under a grid of cells, so that it looks the same on a dark page
}

# For chains, samplers or groups that only need telling apart.
SERIES: tuple[Role, ...] = ("draws", "series2", "series3", "series4")
