"""`mcmc-lab chain`: the long run of a transition matrix."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np

from mcmc_core.markov import ChainAnalysis, analyse_chain, n_step_matrix
from mcmc_lab.cli.choices import add_table_arguments, naming_flags, overrides, print_roles
from mcmc_lab.cli.output import add_json_flag, print_json, print_table, whole_number
from mcmc_lab.readers.matrix import read_matrix
from mcmc_lab.readers.table import describe
from mcmc_lab.tools.chains import (
    class_table,
    distance_table,
    findings,
    in_words,
    matrix_table,
    mixing_findings,
    passage_table,
    state_table,
)

_MOST_PASSAGE_COLUMNS = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a square matrix: row i holds the moves out of state i")
    parser.add_argument(
        "--power", metavar="N", type=whole_number(0, 10**9), help="also give the N-step matrix, P^N"
    )
    add_table_arguments(parser)
    parser.add_argument(
        "--rounded", choices=["rescale"], help="divide rows that nearly sum to 1 by their sums"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    with naming_flags():
        matrix = read_matrix(
            args.file, sheet=args.sheet, decimal=args.decimal, rounded=args.rounded, overrides=overrides(args)
        )
    for note in matrix.notes:
        print(note, file=sys.stderr)
    states = matrix.states
    chain = analyse_chain(matrix.values, states=states)
    power = None if args.power is None else n_step_matrix(chain.matrix, args.power)
    if args.json:
        print_json(
            _as_json(chain)
            | {"read": [*describe(matrix.roles), *matrix.notes]}
            | ({} if power is None else {"power": power})
        )
        return
    print_roles(matrix.roles)
    print(*findings(chain), *mixing_findings(chain), sep="\n")
    _print("", class_table(chain))
    _print("", in_words(state_table(chain)))
    _print("Total variation of the worst start from its own long-run shares\n", distance_table(chain))
    if len(states) <= _MOST_PASSAGE_COLUMNS:
        _print("Mean first-passage times, from row to column\n", in_words(passage_table(chain)))
    else:
        print("\nFor the mean first-passage times between this many states, use --json.")
    if power is not None:
        _print(f"P^{args.power}, from row to column\n", matrix_table(states, power))


def _print(title: str, table: dict[str, list[str]]) -> None:
    print("\n" + title, end="")
    print_table(list(table), zip(*table.values(), strict=True))


def _as_json(chain: ChainAnalysis) -> dict[str, object]:
    return {
        "states": chain.states,
        "irreducible": chain.irreducible,
        "classes": [asdict(each) for each in chain.classes],
        "stationary": chain.stationary,
        "limiting": chain.limiting,
        "reversible": chain.reversible,
        "absorption": chain.absorption,
        "mean_steps": chain.mean_steps,
        "mean_first_passage": chain.mean_first_passage,
        "mean_return": chain.mean_return,
        "eigenvalues": np.column_stack([chain.eigenvalues.real, chain.eigenvalues.imag]),
        "distance": chain.distance,
        "mixing_time": chain.mixing_time,
    }
