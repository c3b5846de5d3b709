"""Each Gibbs update, in words and numbers."""

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.teaching import pumps
from mcmc_lab.lessons.gibbs.sweeps import PUMP_SYMBOLS, Sweeps, is_correlated, is_random
from mcmc_lab.scene import Caption


def pseudo_code(sweeps: Sweeps) -> list[str]:
    """With a random scan, the line that picks comes first."""
    if sweeps.blocked:
        return ["draw x and y together from π(x, y)"]
    if sweeps.target.dim == 2:
        x, y = sweeps.target.names
        code = ["toss a coin to pick one of:", f"draw {x} from π({x} | {y})", f"draw {y} from π({y} | {x})"]
    else:
        code = ["pick one of the eleven at random:", "draw a rate λ given β", "draw β given all ten rates"]
    return code if is_random(sweeps.settings) else code[1:]


def update_in_words(sweeps: Sweeps) -> Caption:
    if sweeps.blocked:
        x, y = sweeps.points.T
        templates = [
            "The chain starts at ({x}, {y}).",
            "Drew x and y together, wherever they were: ({x}, {y}).",
        ]
        return Caption(templates, {"x": x, "y": y}, case=np.arange(len(x)) > 0, lines=[(), (0,)])
    return _on_plane(sweeps) if sweeps.target.dim == 2 else _on_pumps(sweeps)


def _lines(sweeps: Sweeps, draws: list[int]) -> list[tuple[int, ...]]:
    return [(0, 1 + line) if is_random(sweeps.settings) else (line,) for line in draws]


def _on_plane(sweeps: Sweeps) -> Caption:
    x, y = sweeps.points.T
    columns: dict[str, ArrayLike] = {"x": x, "y": y}
    columns["x_name"], columns["y_name"] = sweeps.target.names
    distribution = "its conditional, the slice of π along that line"
    if is_correlated(sweeps.settings):
        rho = sweeps.settings["rho"]
        columns["mean"] = rho * np.where(np.r_[0, sweeps.updated] == 0, y, x)
        distribution = f"its conditional, a normal with mean {{mean}} and sd {np.sqrt(1 - rho**2):.3g}"
    pairs = ("x", "y"), ("y", "x")
    moves = [
        f"Hold {{{held}_name}} = {{{held}}}. Draw {{{new}_name}} from {distribution}: {{{new}}}."
        for new, held in pairs
    ]
    stays = [
        f"Hold {{{held}_name}} = {{{held}}}. The draw failed its test, so {{{new}_name}} stays at {{{new}}}."
        for new, held in pairs
    ]
    stayed = np.all(np.diff(sweeps.points, axis=0) == 0, axis=1)
    return Caption(
        ["The chain starts at ({x}, {y}).", *moves, *stays],
        columns,
        case=np.r_[0, 1 + sweeps.updated + 2 * stayed],
        lines=[(), *_lines(sweeps, [0, 1, 0, 1])],
    )


def _on_pumps(sweeps: Sweeps) -> Caption:
    updated, after = sweeps.updated, sweeps.points[1:]
    rate, templates = np.zeros(len(after)), []
    for i, symbol in enumerate(PUMP_SYMBOLS):
        distribution = pumps.full_conditional(i, after[updated == i])
        rate[updated == i] = distribution.rate
        given = "The ten rates are held."
        if i < pumps.PUMPS:
            given = f"Pump {i + 1}: failures {pumps.FAILURES[i]:g}, time {pumps.TIMES[i]:g}. β is held."
        templates.append(
            f"{given} Draw {symbol} from Gamma({distribution.shape:g}, {{rate}}): {symbol} = {{new}}."
        )
    start = "Each rate starts at its pump's failures over its time, and β at 1."
    columns = {"rate": rate, "new": after[np.arange(len(after)), updated]}
    return Caption.of_steps(
        start, templates, columns, case=updated, lines=_lines(sweeps, [0] * pumps.PUMPS + [1])
    )
