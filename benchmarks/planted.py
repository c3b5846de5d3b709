"""The homework sheets' solutions, with mistakes planted in them, and right samplers of other kinds."""

import contextlib
import io
import shlex
from pathlib import Path
from typing import NamedTuple

from mcmc_lab.workshop.homework import sheets


class Variant(NamedTuple):
    """A solution with each key of `edits` replaced by its value. `fault` is the update that is then wrong."""

    sheet: str
    label: str
    edits: dict[str, str]
    fault: str = ""


_METROPOLIS_FOR_PREC = """offer = prec * np.exp(0.9 * rng.normal())
    log_ratio = 6 * np.log(offer / prec) - rate * (offer - prec)
    new_prec = offer if np.log(rng.random()) < log_ratio else prec"""
_PREC = "new_prec = rng.gamma(1 + len(y) / 2, 1 / rate)"
_VARIANCE_AS_SD = {"np.sqrt(variance)": "variance"}
_METROPOLIS_FOR_K = {
    "k = draw_k(early, late)": """offer = k + rng.integers(-5, 6)
        logs = np.cumsum(accidents * np.log(early / late) - (early - late))
        k = offer if 1 <= offer <= 29 and np.log(rng.random()) < logs[offer - 1] - logs[k - 1] else k"""
}
_STEP = "        rate = step(rate)\n"
_UNTIL_IT_MOVES = "        old = rate\n        while rate == old:\n            rate = step(rate)\n"

RIGHT = [
    *(Variant(name, "The solution", {}) for name in sheets()),
    Variant("hastings", "Thinned by 3", {"= step(rate)": "= step(step(step(rate)))"}),
    Variant("gibbs", "Metropolis for prec", {_PREC: _METROPOLIS_FOR_PREC}),
    Variant("gibbs", "Saved with two decimals", {"%.8g": "%.2f"}),
    Variant("change_point", "Metropolis for k", _METROPOLIS_FOR_K),
    Variant("pumps", "Saved with three figures", {'"%.8g"': '["%d", "%d"] + ["%.3g"] * 11'}),
]
WRONG = [
    Variant("inverse_transform", "A wrong constant", {"-8 *": "-4 *"}, "x"),
    Variant("rejection", "Envelope too low", {"height(1.7 / 7)": "height(1.7 / 7) / 2"}, "p"),
    Variant("importance", "Not divided by the proposal", {" / proposal_density(m)": ""}, "m"),
    Variant("hastings", "No Hastings term", {" + log_hastings": ""}, "rate"),
    Variant("hastings", "Rejections dropped", {_STEP: _UNTIL_IT_MOVES}),
    Variant(
        "hastings",
        "The same, with a near-right histogram",
        {_STEP: _UNTIL_IT_MOVES, "normal()": "normal(0, 0.6)"},
    ),
    Variant("gibbs", "Stale theta", {"y - new_theta": "y - theta"}, "prec"),
    Variant("gibbs", "A variance as theta's sd", _VARIANCE_AS_SD, "theta"),
    Variant(
        "gibbs",
        "The same, with Metropolis for prec",
        {**_VARIANCE_AS_SD, _PREC: _METROPOLIS_FOR_PREC},
        "theta",
    ),
    Variant("gibbs", "The prior's shape left out", {"1 + len(y) / 2": "len(y) / 2"}, "prec"),
    Variant("bioassay", "The prior's correlation dropped", {"/ 10, 0.6": "/ 10, 0"}),
    Variant("change_point", "k one too low", {"return 1 + int": "return int"}, "k"),
    Variant("change_point", "A year too many for late", {"1 + 30 - k": "2 + 30 - k"}, "late"),
    Variant("pumps", "One shape in place of ten", {"10 * 1.8": "1.8"}, "beta"),
    Variant("pumps", "beta left out of the rates", {"(beta + time)": "time"}, "rate"),
    Variant("pumps", "Stale rates", {"np.sum(new_rates)": "np.sum(rates)"}, "beta"),
]


def hand_in(variant: Variant, folder: Path, seed: int) -> str:
    """Runs the script in `folder`, puts its draws in `submissions` there, and gives what it printed."""
    sheet = sheets()[variant.sheet]
    files = sheet.handed_out | sheet.kept_back
    script = files[f"{sheet.name}_solution.py"]
    for old, new in {**variant.edits, "default_rng(1)": f"default_rng({seed})"}.items():
        assert old in script, old
        script = script.replace(old, new)
    (folder / "submissions").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(script, {})
    (folder / "draws.csv").rename(folder / "submissions" / f"{seed}.csv")
    return printed.getvalue()


def marking_arguments(sheet: str) -> list[str]:
    return shlex.split(sheets()[sheet].command)[1:]
