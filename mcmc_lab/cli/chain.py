"""`mcmc-lab chain`: the long run of a transition matrix."""

import argparse
from dataclasses import asdict
from pathlib import Path

from mcmc_core.markov import ChainAnalysis, analyse_chain
from mcmc_lab.cli.choices import add_table_arguments, naming_flags
from mcmc_lab.cli.output import add_json_flag, print_json, print_table
from mcmc_lab.readers.matrix import read_matrix
from mcmc_lab.report.chain import class_table, findings, state_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a square matrix: row i holds the moves out of state i")
    add_table_arguments(parser)
    add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    with naming_flags():
        matrix, states = read_matrix(args.file, sheet=args.sheet, decimal=args.decimal)
    chain = analyse_chain(matrix, states=states)
    if args.json:
        print_json(_as_json(chain))
        return
    print(*findings(chain), sep="\n")
    for table in class_table(chain), state_table(chain):
        print()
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
    }
