"""The lesson's two pictures: the matrix being built, and the walk that it drives."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_lab.lesson_kit.states import visits
from mcmc_lab.lesson_kit.states.diagram import Diagram
from mcmc_lab.lesson_kit.states.grid import short
from mcmc_lab.lesson_kit.states.matrices import cell_outline, matrix_panel
from mcmc_lab.lessons.chains_to_mcmc.design import Design
from mcmc_lab.lessons.chains_to_mcmc.editing import number_handles, share_handles
from mcmc_lab.scene import Caption, Scene


def building_scene(design: Design) -> Scene:
    names, size = design.chain.states, len(design.distribution)
    # Row by row, with the diagonal last: it takes what the other moves leave.
    i, j = np.array([(i, j) for i in range(size) for j in (*range(i), *range(i + 1, size), i)]).T
    ticks, tick_of = np.arange(1, size**2 + 1), np.empty((size, size), dtype=np.intp)
    tick_of[i, j] = ticks
    first, second = (
        matrix_panel(
            part.title,
            part.values,
            names,
            role=part.role,
            most_written=6,
            more=[cell_outline(*np.divmod(part.used[i, j], size), ticks)],
        )
        for part in design.ingredients
    )
    built = matrix_panel(
        "Matrix P", design.chain.matrix, names, ticks=tick_of, more=[cell_outline(i, j, ticks)]
    )
    diagram = _diagram(design)
    arrows = replace(diagram.built(tick_of), handles=[*number_handles(diagram, design.weights)])
    panels = [first, second, arrows, replace(built, span=(6, 1))]
    workings = ["P is still empty.", *(design.workings[a][b] for a, b in zip(i, j, strict=True))]
    shares = ", ".join(
        f"{name} {short(share)}" for name, share in zip(names, design.distribution, strict=True)
    )
    captions = [
        Caption(["{working}"], {"working": workings}),
        Caption(["Each target share is a weight over their sum: {shares}."], {"shares": shares}),
    ]
    return Scene(size**2, panels, captions, clock="entry")


def walking_scene(design: Design, path: Indices, uniforms: Array) -> Scene:
    chain, likeliest = design.chain, int(design.distribution.argmax())
    used = cell_outline(path[:-1], path[1:], np.arange(1, len(path)))
    target = visits.distribution_marks(design.distribution, "target", "target")
    shares = visits.shares_panel(path, chain.states, [target], span=(6, 1))
    return Scene(
        len(path) - 1,
        [
            _diagram(design).walked(path),
            replace(shares, handles=[*share_handles(chain.states, design.weights)]),
            replace(visits.trace_panel(path, chain.states), span=(3, 1)),
            matrix_panel("Matrix P", chain.matrix, chain.states, more=[used], most_written=6),
        ],
        [
            visits.step_in_words(path, uniforms, chain.matrix, chain.states),
            visits.running_share(path, likeliest, chain.states[likeliest], design.distribution[likeliest]),
        ],
    )


def _diagram(design: Design) -> Diagram:
    labels = [list(map(short, row)) for row in design.chain.matrix]
    word = "weight " * (len(labels) < 5)  # larger chains have smaller discs
    return Diagram(design.chain, labels, design.places, [f"{word}{weight:.3g}" for weight in design.weights])
