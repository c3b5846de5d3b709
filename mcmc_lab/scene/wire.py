"""A scene or a story as bytes, for player/wire.js: a line of JSON, then the arrays that it points into."""

import json
import string
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_lab.scene import text
from mcmc_lab.scene.marks import Axis, Caption, Handle, Layer, Panel, Scene
from mcmc_lab.scene.palette import COLOURS
from mcmc_lab.scene.story import Beat, Drag, Play, Predict, Step

Json = dict[str, Any]

# (columns of 12, rows) for each panel, by the number of panels.
_LAYOUTS = {
    1: [(12, 2)],
    2: [(6, 2), (6, 2)],
    3: [(6, 2), (6, 1), (6, 1)],
    4: [(5, 2), (7, 1), (4, 1), (3, 1)],
    5: [(4, 2), (4, 2), (4, 1), (4, 1), (12, 1)],
}


# In a story the text takes the side, so the panels are stacked.
_STORY_LAYOUTS = {1: [(12, 2)], 2: [(12, 1)] * 2, 3: [(12, 1), (6, 1), (6, 1)], 4: [(6, 1)] * 4}


def encode(scene: Scene) -> bytes:
    arrays = _Arrays()
    return arrays.after(_scene(scene, _LAYOUTS, arrays))


def encode_story(story: Sequence[Beat]) -> bytes:
    arrays = _Arrays()
    scenes = [
        each
        for beat in story
        for each in (beat.action.scenes if isinstance(beat.action, Drag) else [beat.scene])
    ]
    numbers = {scene: i for i, scene in enumerate(dict.fromkeys(scenes))}
    beats = [
        {
            "id": beat.id,
            "heading": beat.heading,
            "text": text.paragraphs(beat.text),
            "code": beat.code,
            "scene": numbers[beat.scene],
            "action": _action(beat, numbers, arrays),
        }
        for beat in story
    ]
    return arrays.after(
        {"beats": beats, "scenes": [_scene(scene, _STORY_LAYOUTS, arrays) for scene in numbers]}
    )


class _Arrays:
    """Collects columns in their smallest faithful form, each distinct one once."""

    def __init__(self) -> None:
        self._offsets: dict[bytes, int] = {}
        self._body = bytearray()

    def after(self, header: Json) -> bytes:
        line = json.dumps(header, allow_nan=False, separators=(",", ":"))
        return line.encode() + b"\n" + self._body

    def add(self, column: ArrayLike) -> Json:
        values = np.ravel(column)
        if values.dtype.kind in "UO":
            words, codes = np.unique(values.astype(str), return_inverse=True)
            return {**self.add(codes), "words": words.tolist()}
        values, n = values.astype(float), len(values)
        finite = values[np.isfinite(values)]
        if len(finite) == n > 0:
            stride = values[min(1, n - 1)] - values[0]
            if np.array_equal(values, values[0] + stride * np.arange(n)):
                return {"n": n, "origin": values[0], "stride": stride}
            if values.min() >= 0 and values.max() < 2**16 and np.array_equal(values, np.floor(values)):
                return self._store(values, "u1" if values.max() < 2**8 else "u2", 0.0)
        magnitudes = np.abs(finite[finite != 0])
        if not len(magnitudes):
            return self._store(values, "f4", 0.0)
        if magnitudes.max() > 1e30 or magnitudes.max() < 1e-30:
            return self._store(values, "f8", 0.0)
        # Values that huddle far from 0 travel as offsets, or float32 would blur them.
        few = np.sort(finite[:: len(finite) // 64 + 1])
        low, middle, high = few[len(few) // 4], few[len(few) // 2], few[3 * len(few) // 4]
        return self._store(values, "f4", middle if 0 < 1000 * (high - low) < abs(middle) else 0.0)

    def _store(self, values: Any, kind: str, origin: float) -> Json:
        data = (values - origin).astype(f"<{kind}").tobytes()
        if data not in self._offsets:
            at, width = len(self._body), np.dtype(kind).itemsize
            # A caption's column is often a layer's, after a row for tick 0.
            self._offsets |= {data[width:]: at + width, data: at}
            self._body += data
        return {"n": len(values), "origin": origin, "kind": kind, "at": self._offsets[data]}


def _action(beat: Beat, numbers: dict[Scene, int], arrays: _Arrays) -> Json:
    match action := beat.action:
        case Step():
            return {"kind": "step", "start": int(action.start)}
        case Play():
            return {"kind": "play", "start": int(action.start), "speed": action.speed}
        case Predict():
            guesses = [
                {"text": text.line(words), "reason": text.line(reason), "right": bool(right)}
                for words, reason, right in action.guesses
            ]
            timing = {"start": int(action.start), "speed": action.speed}
            return {"kind": "predict", "question": text.line(action.question), "guesses": guesses, **timing}
        case Drag():
            placed = action.x is not None and action.y is not None
            return {
                "kind": "drag",
                "label": action.label,
                "texts": list(action.texts),
                "scenes": [numbers[scene] for scene in action.scenes],
                "panel": action.panel,
                **(_places(action.x, action.y, len(action.scenes), arrays) if placed else {}),
            }
    return {"kind": "none"}


def _places(x: Any, y: Any, count: int, arrays: _Arrays) -> Json:
    return {"x": arrays.add(np.broadcast_to(x, count)), "y": arrays.add(np.broadcast_to(y, count))}


def _scene(scene: Scene, layouts: dict[int, list[tuple[int, int]]], arrays: _Arrays) -> Json:
    spans = layouts.get(len(scene.panels), [(4, 1)] * len(scene.panels))
    return {
        "last": int(scene.last),
        "clock": scene.clock,
        "code": list(scene.code),
        "captions": [_caption(caption, arrays) for caption in scene.captions],
        "panels": [_panel(panel, span, arrays) for panel, span in zip(scene.panels, spans, strict=True)],
    }


def _panel(panel: Panel, span: tuple[int, int], arrays: _Arrays) -> Json:
    return {
        "title": panel.title,
        "description": panel.description,
        "span": panel.span or span,
        "square": panel.square,
        "x": _axis(panel.x),
        "y": _axis(panel.y),
        "layers": [_layer(layer, arrays) for layer in panel.layers],
        "handles": [_handle(handle, arrays) for handle in panel.handles],
    }


def _handle(handle: Handle, arrays: _Arrays) -> Json:
    stops = handle.stops and {
        "values": np.asarray(handle.stops.values, dtype=float).tolist(),
        "texts": list(handle.stops.texts),
        "preview": [
            _layer(replace(layer, tick=np.arange(len(handle.stops.values)), show=1), arrays)
            for layer in handle.stops.preview
        ],
        **_places(handle.stops.x, handle.stops.y, len(handle.stops.values), arrays),
    }
    value = None if handle.value is None else float(handle.value)
    place = {"x": float(handle.x), "y": float(handle.y), "value": value}
    ruler, canvas = (layer and _layer(layer, arrays) for layer in (handle.ruler, handle.canvas))
    return {**vars(handle), **place, "stops": stops, "ruler": ruler, "canvas": canvas}


def _axis(axis: Axis) -> Json:
    return {**vars(axis), "low": float(axis.low), "high": float(axis.high), "names": list(axis.names)}


def _layer(layer: Layer, arrays: _Arrays) -> Json:
    columns: dict[str, ArrayLike] = {**layer.columns()}
    if "tick" in columns and np.any(np.diff(columns["tick"]) < 0):
        raise ValueError(f"The ticks of a {layer.mark} layer must never decrease.")
    if layer.edges is not None:
        columns["edges"] = layer.edges
    if layer.shape is not None:
        columns["shapeX"], columns["shapeY"] = layer.shape
    style = {name: getattr(layer, name) for name in ("mark", "show", "symbol", "label")}
    style |= {name: True for name in ("dash", "tween") if getattr(layer, name)}
    if layer.cells is not None:
        cells = np.asarray(layer.cells)
        bits = 1 if cells.dtype == bool else 8
        columns["cells"] = np.packbits(cells) if bits == 1 else np.round(255 * cells)
        style["grid"] = [*cells.shape[-2:], bits]
    return {
        **style,
        "width": float(layer.width),
        "colour": None if layer.role == "ink" else COLOURS[layer.role],
        "columns": {name: arrays.add(values) for name, values in columns.items()},
    }


def _caption(caption: Caption, arrays: _Arrays) -> Json:
    used = {name for words in caption.templates for _, name, _, _ in string.Formatter().parse(words) if name}
    columns = {name: caption.columns[name] for name in sorted(used)}
    rows = np.broadcast_shapes((1,), *map(np.shape, [caption.case, *caption.columns.values()]))
    tick = np.arange(rows[0]) if caption.tick is None else np.ravel(caption.tick)
    return {
        "templates": list(caption.templates),
        "lines": [list(lines) for lines in caption.lines],
        "tick": arrays.add(tick),
        "case": arrays.add(np.broadcast_to(caption.case, tick.shape)),
        "columns": {name: arrays.add(np.broadcast_to(value, tick.shape)) for name, value in columns.items()},
    }
