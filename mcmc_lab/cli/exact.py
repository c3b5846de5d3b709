"""What the commands that take formulas share: the bounds of a formula, and printing a comparison."""

import argparse
import re

import numpy as np

from mcmc_core.base import Array, Distribution
from mcmc_core.draw_checking import Comparison
from mcmc_core.formulas import bound
from mcmc_lab.cli import output
from mcmc_lab.tools.draws.comparison import FIGURES, bins, exact_rows, reference_word

_PLOT_ROWS, _PLOT_WIDTH = 16, 50


def add_bounds_flag(parser: argparse.ArgumentParser, purpose: str = "cut the formula's density off") -> None:
    # Or else argparse takes -inf, -1e3 and a formula that begins with a minus for flags.
    parser._negative_number_matcher = re.compile(r"-[^-]")
    parser.add_argument(
        "--bounds",
        metavar=("LOW", "HIGH"),
        type=bound,
        nargs=2,
        action="append",
        help=f"{purpose}; give it once for each variable",
    )


def add_whole_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--whole",
        metavar="NAME",
        action="append",
        default=[],
        help="a variable that takes only whole numbers, as k in dpois(k, 3) does unasked",
    )


def print_exact(comparison: Comparison) -> None:
    if comparison.exact:
        print()
        output.print_table((reference_word(comparison), *FIGURES), exact_rows(comparison))


def print_plot(draws: Array, name: str, exact: Distribution) -> None:
    """A histogram on its side, with a mark where each bar should end."""
    edges, found, expected = bins(draws, exact, _PLOT_ROWS)
    decimals = max(0, 1 - int(np.floor(np.log10(edges[1] - edges[0] or 1))))
    labels = [f"{round(centre, decimals):.15g}" for centre in ((edges[1:] + edges[:-1]) / 2).tolist()]
    lengths = np.rint(np.c_[found, expected] * _PLOT_WIDTH / max(found.max(), expected.max())).astype(int)
    print(f"\n{output.printable(name)}: the draws (#), and where each bar should end (|)")
    for label, (bar, mark) in zip(labels, lengths, strict=True):
        line = ("#" * bar).ljust(mark)
        print(f"{label.rjust(max(map(len, labels)))}  {line[:mark]}|{line[mark:]}")
