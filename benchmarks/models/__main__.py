"""Prints the tables of docs/performance.md for typed models."""

import argparse
import json
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

from benchmarks.measure import against_target, figure, print_table, spread
from benchmarks.models.cases import HARD, NAMES, with_students
from benchmarks.models.ours import growth, our_hard_result, our_result
from benchmarks.models.peer import PEERS
from benchmarks.models.peers import peer_results

PARTS = ("speed", "hard", "growth")
COLD_TARGET, RATE_TARGET = 3, 0.33
HARD_PEERS, HARD_COLD_TARGET = ("NumPyro", "nutpie"), 2


def speed(folder: Path, kept: Path) -> None:
    peers = peer_results(folder, kept, NAMES, list(PEERS))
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


def hard(folder: Path, kept: Path) -> None:
    peers = {(r["model"], r["peer"]): r for r in peer_results(folder, kept, HARD, HARD_PEERS)}
    reference = folder / "reference.json"
    simulated = {"students": peers["students", "NumPyro"]["singles"]}
    reference.write_text(json.dumps(json.loads(reference.read_bytes()) | simulated), encoding="utf-8")
    cold_rows, rate_rows = [], []
    for name in HARD:
        ours, theirs = our_hard_result(folder, name), [peers[name, peer] for peer in HARD_PEERS]
        assert ours["matches"], f"Our fit of {name} is wrong."
        cells = [figure(r["cold"]) + " *" * (not r["passes"]) for r in theirs]
        lead = against_target(min(r["cold"] for r in theirs) / median(ours["cold"]), HARD_COLD_TARGET)
        cold_rows.append([name, spread(ours["cold"]), *cells, lead])
        lead = against_target(median(ours["rate"]) / max(r["rate"] for r in theirs), RATE_TARGET)
        rate_rows.append([name, spread(ours["rate"]), *(figure(r["rate"]) for r in theirs), lead])
    header = ["Model", "Ours", *HARD_PEERS, "Against the faster peer"]
    print_table("Hierarchies: CPU seconds from starting Python (* fell short)", header, cold_rows)
    print_table("Hierarchies: least bulk ESS a CPU second, once compiled", header, rate_rows)
    print("On election each peer ran one chain, and its time for four is worked out from that.\n")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path, help="the models, their tables, reference.json and hard/")
parser.add_argument("--only", choices=PARTS)
parser.add_argument("--peers", type=Path, help="a file that keeps the peers' results for the next run")
args = parser.parse_args()
if args.only in (None, "speed"):
    with TemporaryDirectory() as scratch:
        speed(args.folder, args.peers or Path(scratch, "peers.json"))
if args.only in (None, "hard"):
    with TemporaryDirectory() as scratch:
        copy = with_students(args.folder / "hard", Path(scratch, "hard"))
        hard(copy, args.peers or Path(scratch, "peers.json"))
if args.only in (None, "growth"):
    growth(args.folder)
