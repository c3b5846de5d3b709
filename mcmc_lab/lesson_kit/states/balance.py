"""Flows between states, side by side: πP = π, and detailed balance."""

import numpy as np

from mcmc_core.base import Array
from mcmc_core.markov import ChainAnalysis, flows
from mcmc_lab.lesson_kit.blocks import Columns, Figures, Table
from mcmc_lab.lesson_kit.states.grid import short
from mcmc_lab.scene import Axis, Layer, Panel


def side_by_side(chain: ChainAnalysis, distribution: Array) -> Columns:
    """Both checks as tables, beside a picture of the flows."""
    pairs, inflows = pair_table(chain, distribution), inflow_table(chain, distribution)
    tables = f"**Detailed balance {outcome(pairs)}.**", pairs, f"**πP = π {outcome(inflows)}.**", inflows
    return Columns([tables, [Figures([flow_panel(chain, distribution)])]])


def pair_table(chain: ChainAnalysis, distribution: Array) -> Table:
    flow, names = flows(distribution, chain.matrix), chain.states
    rows = [
        [f"{names[i]}, {names[j]}", short(flow[i, j]), _sign(flow[i, j], flow[j, i]), short(flow[j, i])]
        for i, j in _pairs(chain)
    ]
    return Table(["States i, j", "πᵢPᵢⱼ", "", "πⱼPⱼᵢ"], rows, label="Detailed balance")


def inflow_table(chain: ChainAnalysis, distribution: Array) -> Table:
    rows = [
        [name, short(arriving), _sign(arriving, share), short(share)]
        for name, arriving, share in zip(chain.states, distribution @ chain.matrix, distribution, strict=True)
    ]
    return Table(["State j", "(πP)ⱼ", "", "πⱼ"], rows, label="Stationarity")


def outcome(table: Table) -> str:
    return "holds" if all(sign == "=" for _, _, sign, _ in table.rows) else "fails"


def flow_panel(chain: ChainAnalysis, distribution: Array) -> Panel:
    flow, (i, j) = flows(distribution, chain.matrix), np.array(_pairs(chain)).T
    at = np.arange(len(i))
    names = [f"{chain.states[a][:8]}, {chain.states[b][:8]}" for a, b in zip(i, j, strict=True)]
    return Panel(
        "The flow each way",
        Axis("states i, j", -0.6, len(at) - 0.4, names=names),
        Axis("share of all steps", 0, 1.1 * max(flow[i, j].max(), flow[j, i].max()) or 1),
        [
            Layer("bars", "series4", at - 0.19, flow[i, j], width=0.36, label="left: i to j"),
            Layer("bars", "series2", at + 0.19, flow[j, i], width=0.36, label="right: j to i"),
        ],
        "Two bars for each pair of states. They are equally tall where detailed balance holds.",
    )


def _pairs(chain: ChainAnalysis) -> list[tuple[int, int]]:
    """The pairs with a move between them or, if there is none, the first two states."""
    return [(i, j) for i, j in np.argwhere(np.triu(chain.matrix + chain.matrix.T, 1))] or [(0, 1)]


def _sign(left: float, right: float) -> str:
    return "=" if np.isclose(left, right, rtol=1e-10, atol=0) else "<" if left < right else ">"
