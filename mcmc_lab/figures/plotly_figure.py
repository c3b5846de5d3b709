"""A panel as the plain dict that Plotly takes, which needs no import of Plotly."""

import html
import math
import re
import textwrap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_lab.scene import COLOURS, Axis, Layer, Panel

Json = dict[str, Any]
Columns = dict[str, NDArray[Any]]

_SYMBOLS = {"dot": "circle", "ring": "circle-open", "cross": "x", "square": "square", "diamond": "diamond"}


def to_plotly(panel: Panel) -> Json:
    """Plotly reads tags in any text, so all text is escaped here."""
    traces, named = [], {""}
    for layer in panel.layers:
        columns = _final_rows(layer, panel)
        if len(columns["x"]):
            legend = {"name": _text(layer.label), "showlegend": layer.label not in named}
            traces.append({**_trace(layer, columns), **legend, "legendgroup": _text(layer.label)})
            named.add(layer.label)
    title = textwrap.wrap(panel.title, 44)
    top = 14 + 20 * len(title) + 20 * math.ceil(sum(len(name) + 8 for name in named if name) / 44)
    layout = {
        "title": {
            "text": "<br>".join(map(_text, title)),
            "font": {"size": 15},
            **{"x": 0, "xanchor": "left", "y": 1, "yanchor": "top", "pad": {"t": 20 if title[1:] else 6}},
        },
        "xaxis": _axis(panel.x),
        "yaxis": _axis(panel.y) | ({"scaleanchor": "x"} if panel.square else {}),
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": {"text": ""}},
        "showlegend": len(named) > 1,
        "margin": {"l": 10, "r": 10, "t": top, "b": 10},
        "barmode": "overlay",
    }
    return {"data": traces, "layout": layout}


def _text(text: str) -> str:
    return html.escape(text, quote=False)


def _axis(axis: Axis) -> Json:
    ends = [axis.low, axis.high]
    layout: Json = {
        "title": {"text": _text(axis.label)},
        "type": "log" if axis.log else "linear",
        "range": [math.log10(end) if axis.log else float(end) for end in ends],
        "visible": not axis.hidden,
        "automargin": True,
        "zeroline": False,
        "exponentformat": "power",
    }
    if axis.log:
        decades = abs(math.log10(axis.high / axis.low))
        layout |= {"dtick": "D2" if decades < 2.5 else math.ceil(decades / 7), "minorloglabels": "complete"}
        if min(ends) >= 1e-4 and max(ends) < 1e6:
            layout["tickformat"] = ",~r"
    if axis.names:
        layout |= {"tickvals": list(range(len(axis.names))), "ticktext": [*map(_text, axis.names)]}
        layout["showgrid"] = False
    return layout


def _final_rows(layer: Layer, panel: Panel) -> Columns:
    columns = layer.columns()
    if "tick" in columns and layer.show != "all" and len(tick := columns["tick"]):
        shown = tick == tick[-1] if layer.show == "latest" else tick > tick[-1] - layer.show
        columns = {name: values[shown] for name, values in columns.items()}
    if layer.mark in ("segments", "arrows", "rects"):
        for name, axis in (("x", panel.x), ("x2", panel.x), ("y", panel.y), ("y2", panel.y)):
            columns[name] = np.nan_to_num(columns[name], nan=np.nan, posinf=axis.high, neginf=axis.low)
    return columns


def _trace(layer: Layer, columns: Columns) -> Json:
    colour, x = COLOURS[layer.role], columns["x"]
    y, base = columns.get("y", np.ones(len(x))), columns.get("y2", np.zeros(len(x)))

    def style(name: str, usual: float) -> Any:
        return columns[name].tolist() if name in columns else [usual] * len(x)

    def bars(x: Any, top: Any, base: Any, width: Any, opacity: Any) -> Json:
        sizes = {"x": x, "y": top - base, "base": base, "width": width}
        marker = {"color": colour, "opacity": opacity, "line": {"width": 0}}
        return {
            "type": "bar",
            "marker": marker,
            **{name: np.asarray(v).tolist() for name, v in sizes.items()},
        }

    def curve(x: Any, y: Any, **more: Any) -> Json:
        line = {"color": colour, "width": style("size", 2)[0], "dash": "dash" if layer.dash else "solid"}
        plain = {"type": "scatter", "mode": "lines", "line": line, "opacity": style("alpha", 1)[0]}
        return {**plain, "x": np.ravel(x).tolist(), "y": np.ravel(y).tolist(), **more}

    def apart(points: Any) -> Any:
        return np.column_stack([points, np.full(len(points), np.nan)])

    match layer.mark:
        case "points":
            sizes = [2 * radius for radius in style("size", 3)]
            marker = {"color": colour, "size": sizes, "opacity": style("alpha", 1), "line": {"width": 0}}
            if layer.symbol == "ring":
                marker["line"] = {"width": 2}
            return curve(x, y, mode="markers", opacity=1, marker=marker | {"symbol": _SYMBOLS[layer.symbol]})
        case "line":
            return curve(x, y)
        case "paths":
            breaks = np.flatnonzero(np.diff(columns.get("tick", [0]))) + 1
            return curve(*(np.insert(values.astype(float), breaks, np.nan) for values in (x, y)))
        case "segments" | "arrows":
            ends = [apart(np.column_stack([columns[name], columns[f"{name}2"]])) for name in "xy"]
            heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 10, 0] * len(x), "opacity": 1}
            arrows = {"mode": "lines+markers", "marker": heads} if layer.mark == "arrows" else {}
            return curve(*ends, **arrows)
        case "stamp":
            outline = zip("xy", map(np.ravel, layer.shape or ()), strict=True)
            stretch = {name: columns.get(f"{name}2", np.ones(len(x))) for name in "xy"}
            return curve(*(apart(columns[name][:, None] + np.outer(stretch[name], v)) for name, v in outline))
        case "band":
            fill = {"fill": "toself", "fillcolor": colour, "opacity": style("alpha", 0.25)[0]}
            return curve(np.r_[x, x[::-1]], np.r_[y, base[::-1]], line={"width": 0}, hoverinfo="skip", **fill)
        case "bars":
            return bars(x, y, base, layer.width, style("alpha", 0.65))
        case "rects":
            return bars((x + columns["x2"]) / 2, y, base, abs(columns["x2"] - x), style("alpha", 0.65))
        case "histogram":
            counts, edges = np.histogram(x, np.asarray(layer.edges), weights=y)
            width = np.diff(edges)
            return bars(edges[:-1] + width / 2, counts / y.sum() / width, 0, width, style("alpha", 0.55)[0])
        case "text":
            font = {"size": style("size", 13)} | ({} if layer.role == "ink" else {"color": colour})
            words = [_text(str(word)) for word in columns["text"]]
            return curve(x, y, mode="text", text=words, textfont=font, hoverinfo="skip")
        case "cells":
            grid = np.array(layer.cells, float, ndmin=3)[-1]
            clear = f"rgba({', '.join(map(str, bytes.fromhex(colour[1:])))}, 0)"
            shades = {"zmin": 0, "zmax": 1, "colorscale": [[0, clear], [1, colour]], "showscale": False}
            across, down = _centres(columns, grid.shape)
            places = {"x": across.tolist(), "y": down.tolist(), "z": grid.round(3).tolist()}
            return {"type": "heatmap", "hoverinfo": "skip", **places, **shades}
        case "letters":
            lines = re.findall("[^ ].{0,39}(?= |$)|[^ ]{40}", str(columns["text"][-1]))
            across, down = _centres(columns, (len(lines), max(map(len, lines))))
            x = np.concatenate([across[: len(line)] for line in lines])
            y = down.repeat([*map(len, lines)])
            font = {"family": "monospace"} | ({} if layer.role == "ink" else {"color": colour})
            words = [*map(_text, "".join(lines))]
            return curve(x, y, mode="text", text=words, textfont=font, hoverinfo="skip")


def _centres(box: Columns, shape: tuple[int, ...]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The x of each column and the y of each row, from the top, of a grid that fills the box."""
    across = np.linspace(box["x"][0], box["x2"][0], 2 * shape[1] + 1)
    down = np.linspace(box["y2"][0], box["y"][0], 2 * shape[0] + 1)
    return across[1::2], down[1::2]
