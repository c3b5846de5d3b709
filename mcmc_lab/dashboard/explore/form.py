"""A lesson's controls and scenarios, as controls.js draws them. Values travel as a link's text."""

from typing import Any

from mcmc_lab.lesson_kit import Choice, Control, Lesson, Number, Scale, Text, links, sketch
from mcmc_lab.lesson_kit.states.grid import LONGEST_CELL, LONGEST_NAME, MAX_ROWS, Cells, StateChoice
from mcmc_lab.scene import COLOURS, text


def form_of(lesson: Lesson[Any]) -> dict[str, Any]:
    scenarios = [
        {
            "id": scenario.id,
            "label": scenario.label,
            "note": text.line(f"**{scenario.label}.** {scenario.note}"),
            "values": lesson.as_texts(lesson.values_of(scenario)),
        }
        for scenario in lesson.scenarios
    ]
    loose = {control.key: control.default for control in lesson.controls if control.belongs_to}
    return {
        "route": lesson.route,
        "version": links.VERSION,
        "controls": [_control(control) for control in lesson.by_key.values()],
        "scenarios": scenarios,
        "opening": lesson.as_texts(lesson.opening),
        "reset": lesson.as_texts(lesson.afresh(lesson.changes(lesson.opening)) | loose),
    }


def _control(control: Control) -> dict[str, Any]:
    common = {name: getattr(control, name) for name in ("key", "label", "place", "shared", "private")}
    common |= {"help": text.line(control.help or ""), "belongsTo": control.belongs_to}
    return common | {"kind": type(control).__name__, **_particulars(control)}


def _particulars(control: Control) -> dict[str, Any]:
    match control:
        case StateChoice():
            return {"of": control.of}
        case Number():
            whole = isinstance(control.default, int)
            return {"low": control.low, "high": control.high, "step": control.step, "whole": whole}
        case Scale():
            return {"stops": [float(stop) for stop in control.stops]}
        case Choice():
            return {"options": list(control.options.items())}
        case Cells():
            limits = {"longestName": LONGEST_NAME, "longest": LONGEST_CELL, "mostRows": MAX_ROWS}
            return {"columns": control.columns, "rows": control.rows, **limits}
        case sketch.Curve():
            return {"knots": sketch.KNOTS.tolist(), "tallest": sketch.TALLEST, "colour": COLOURS["target"]}
        case Text():
            return {name: getattr(control, name) for name in ("longest", "placeholder", "multiline")}
    return {}
