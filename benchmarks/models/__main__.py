"""Prints the tables of docs/performance.md for typed models."""

import argparse
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from benchmarks.measure import against_target, figure, print_table
from benchmarks.models.cases import NAMES
from benchmarks.models.ours import growth, our_result
from benchmarks.models.peer import PEERS
from benchmarks.models.peers import peer_results

PARTS = ("speed", "growth")
COLD_TARGET, RATE_TARGET = 3, 0.33


def speed(folder: Path, kept: Path) -> None:
    peers = peer_results(folder, kept)
    cold_rows, rate_rows, ratios = [], [], []
    for name in NAMES:
        ours, our_nuts = our_result(folder, name), our_result(folder, name, "nuts")
        assert ours["passes"] and ours["matches"] and our_nuts["matches"], f"Our fit of {name} is wrong."
        runs = [
            [r for r in peers if (r["peer"], r["model"]) == (peer, name) and r["matches"]] for peer in PEERS
        ]
        quickest = [min(each, key=lambda r: r["cold"], default=None) for each in runs]
        rates = [max((r["rate"] for r in each), default=0) for each in runs]
        ratios.append(min(r["cold"] for r in quickest if r) / ours["cold"])
        cells = [figure(r["cold"]) + " *" * (not r["passes"]) if r else "wrong" for r in quickest]
        cold_rows.append(
            [name, figure(ours["cold"]), figure(our_nuts["cold"]), *cells, against_target(ratios[-1], 1)]
        )
        ratio = against_target(ours["rate"] / max(rates), RATE_TARGET)
        rate_rows.append([name, *map(figure, [ours["rate"], our_nuts["rate"], *rates]), ratio])
    cold_rows.append(
        ["Geometric mean", *[""] * (2 + len(PEERS)), against_target(geometric_mean(ratios), COLD_TARGET)]
    )
    header = ["Model", "Ours", "Ours, `--sampler nuts`", *PEERS, "Against the fastest peer"]
    print_table("CPU seconds from starting Python (* fell short of the thresholds)", header, cold_rows)
    print_table("Least bulk ESS a CPU second, once compiled", header, rate_rows)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path, help="the five models, their tables and reference.json")
parser.add_argument("--only", choices=PARTS)
parser.add_argument("--peers", type=Path, help="a file that keeps the peers' results for the next run")
args = parser.parse_args()
if args.only in (None, "speed"):
    with TemporaryDirectory() as scratch:
        speed(args.folder, args.peers or Path(scratch, "peers.json"))
if args.only in (None, "growth"):
    growth(args.folder)
