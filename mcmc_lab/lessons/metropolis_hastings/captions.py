"""Each step in words, with every number that is needed to check α by hand."""

import numpy as np

from mcmc_core.teaching.distributions import Normal
from mcmc_lab.lessons.metropolis_hastings.walk import SYMMETRIC, Walk
from mcmc_lab.scene import Caption

# A factor whose logarithm is larger than this, either way, is printed as that logarithm.
_PRINTABLE = 60


def pseudo_code(walk: Walk) -> list[str]:
    x, y = ("x", "y") if tuple(walk.target.names) == ("x",) else ("old", "new")  # or they would name the axes
    hastings = "" if walk.proposal in SYMMETRIC else f" × q({x}|{y}) / q({y}|{x})"
    return [
        f"propose {y} from q({y}|{x})",
        f"α = min(1, π̃({y}) / π̃({x}){hastings})",
        "draw u from 0 to 1",
        f"u < α: move to {y}",
        f"else stay at {x}",
    ]


def step_in_words(walk: Walk) -> Caption:
    before, proposed, log_hastings = walk.path[:-1], walk.records["proposed"], walk.records["log_hastings"]
    log_here, log_there = walk.target.log_density(before), walk.records["proposed_log_density"]
    columns = {
        **{f"x{i}": column for i, column in enumerate(before.T)},
        **{f"y{i}": column for i, column in enumerate(proposed.T)},
        "here": walk.heights(log_here),
        "there": walk.heights(log_there),
        "hastings": np.exp(np.minimum(log_hastings, 700)),
        "log_ratio": log_there - log_here,
        "log_hastings": log_hastings,
        "alpha": walk.alpha,
        "u": walk.records["u"],
    }
    plain, logged = "{there} / {here}", "exp({log_ratio})"
    if walk.proposal == "independent":
        q = Normal(walk.medians, walk.step_size)
        columns |= {"q_here": q.pdf(before).prod(axis=1), "q_there": q.pdf(proposed).prod(axis=1)}
        plain += " × Hastings term {q_here} / {q_there}"
    elif walk.proposal == "multiplicative":
        plain += " × Hastings term {hastings}"
    if walk.proposal not in SYMMETRIC:
        logged += " × Hastings term exp({log_hastings})"
    with np.errstate(divide="ignore"):
        shown = np.log([columns[name] for name in ("here", "there", "hastings", "q_here") if name in columns])
    shown[1, np.isneginf(log_there)] = 0  # a height of exactly 0 can be printed
    in_logs = np.abs(shown).max(axis=0) > _PRINTABLE

    x, y = ("{x0}", "{y0}") if walk.target.dim == 1 else ("({x0}, {x1})", "({y0}, {y1})")
    # The second pair of templates, and its columns, are sent only if some step needs them.
    templates = [
        f"From {x}, proposed {y}. α = min(1, {ratio}) = {{alpha}}, u = {{u}}: {fate}"
        for ratio in ([plain, logged] if in_logs.any() else [plain])
        for fate in ("accepted, the chain moves.", "rejected, the chain stays.")
    ]
    case, lines = np.where(walk.records["accepted"], 0, 1) + 2 * in_logs, [(0, 1, 2, 3), (0, 1, 2, 4)] * 2
    return Caption.of_steps(f"The chain starts at {x}.", templates, columns, case=case, lines=lines)
