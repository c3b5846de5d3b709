"""Effective draws a CPU second, with every sampler taking its turn at each seed."""

from collections.abc import Mapping, Sequence
from statistics import median

from benchmarks.measure import SEEDS, against_target, figure, print_table, spread
from benchmarks.peers import roster
from benchmarks.peers.judge import judged
from benchmarks.peers.problems import TREND, Problem
from benchmarks.peers.roster import Entry
from benchmarks.peers.samplers import Length

Rates = dict[Entry, list[float]]


def race(problem: Problem, lengths: Mapping[Entry, Length]) -> Rates:
    """Print a table, and give each sampler's bulk ESS a second at each seed."""
    samplers = {entry: entry.prepared(problem, length) for entry, length in lengths.items()}
    runs = {entry: [] for entry in samplers}
    for seed in SEEDS:
        for entry, sampler in samplers.items():
            draws, seconds = sampler(seed)
            score = judged(draws, problem)
            runs[entry].append((score.bulk / seconds, score.tail / seconds, seconds))
    rates, rows = {}, []
    for entry, results in runs.items():
        bulk, tail, seconds = zip(*results, strict=True)
        right = f"{sum(rate > 0 for rate in bulk)} of {len(bulk)}"
        rows.append(
            [entry.label, lengths[entry], figure(median(seconds)), spread(bulk), figure(median(tail)), right]
        )
        rates[entry] = list(bulk)
    header = ["Sampler", "Chains × (warm-up + kept)", "CPU s", "Bulk ESS/s", "Tail ESS/s", "Right"]
    print_table(problem.name, header, rows)
    return rates


def dose_tables(only: Sequence[str] = ("",)) -> dict[str, Rates]:
    """`only` keeps the samplers whose labels begin with one of its words."""
    rates = {
        problem.name: race(
            problem, {entry: run for entry, run in runs.items() if entry.label.startswith(tuple(only))}
        )
        for problem, runs in roster.LONG_RUNS.items()
    }
    rows = []
    for ours, rival, peers, targets in roster.MATCHES:
        pairs = zip(rates.values(), targets, strict=True)
        rows.append([ours.label, rival, *(_ratio(table, ours, peers, target) for table, target in pairs)])
    print_table("Ratios of the medians", ["Ours", "Peer", *rates], rows)
    return rates


def many_parameters() -> None:
    race(TREND, roster.TREND_RUNS)


def _ratio(rates: Rates, ours: Entry, peers: list[Entry], target: float | None) -> str:
    if not all(peer in rates for peer in [ours, *peers]):
        return ""
    best = max(median(rates[peer]) for peer in peers)
    if not best:
        return "the peer's runs were wrong"
    ratio = median(rates[ours]) / best
    return against_target(ratio, target) if target else f"{figure(ratio)}×"
