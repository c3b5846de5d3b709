"""The chart of docs/performance.md. It has its own background, so it reads on light and dark pages."""

from collections.abc import Mapping
from pathlib import Path
from statistics import median

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullLocator

from benchmarks.measure import figure
from benchmarks.peers.rates import Rates

OURS, PEERS = "#0072B2", "#707070"


def save_chart(tables: Mapping[str, Rates], file: Path) -> None:
    chart = Figure(figsize=(9, 4.4), layout="constrained", facecolor="white")
    entries = list(max(tables.values(), key=len))[::-1]
    labels = [f"MCMC Lab: {entry.label}" if entry.is_ours else entry.label for entry in entries]
    for axes, (name, rates) in zip(chart.subplots(1, len(tables), sharey=True), tables.items(), strict=True):
        for row, entry in enumerate(entries):
            if entry not in rates or not median(rates[entry]):
                continue
            right = [rate for rate in rates[entry] if rate]
            colour, marker = (OURS, "o") if entry.is_ours else (PEERS, "s")
            axes.plot([min(right), max(right)], [row, row], color=colour)
            axes.plot(median(rates[entry]), row, marker, color=colour)
            axes.annotate(
                figure(median(rates[entry])),
                (max(right), row),
                (7, 0),
                textcoords="offset points",
                va="center",
            )
        axes.set(title=name, xscale="log", yticks=range(len(entries)), yticklabels=labels)
        low, high = axes.get_xlim()
        axes.set_xlim(low, high * (high / low) ** 0.32)  # room for the longest label
        axes.xaxis.set(major_formatter=EngFormatter(sep=""), minor_locator=NullLocator())
        axes.grid(color="#eeeeee")
        axes.spines[["top", "right"]].set_visible(False)
    chart.supxlabel(
        "Effective draws a CPU second, on a log scale: median and range of five seeds", size="medium"
    )
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        chart.savefig(file, metadata={"Date": None})
