"""Print the comparison with the peers as Markdown."""

import argparse
import platform
from importlib.metadata import version
from pathlib import Path

from benchmarks.peers import processes, rates, scale
from benchmarks.peers.chart import save_chart

PARTS = {
    "rates": rates.dose_tables,
    "cold": processes.first_answer,
    "command": processes.command,
    "scale": scale.ten_times,
    "many": rates.many_parameters,
}
LIBRARIES = "mcmc-lab", "numpy", "arviz", "emcee", "pymc", "numpyro", "jax", "nutpie", "numba"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="by default, all")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the part 'rates'")
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="samplers to race in 'rates'")
    args = parser.parse_args()
    if args.chart and not ("rates" in args.parts and args.chart.parent.is_dir()):
        parser.error("--chart needs the part 'rates', and a folder that exists")
    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}; {versions}.\n")
    for part in args.parts:
        tables = rates.dose_tables(args.only) if part == "rates" else PARTS[part]()
        if part == "rates" and args.chart:
            save_chart(tables, args.chart)


if __name__ == "__main__":
    main()
