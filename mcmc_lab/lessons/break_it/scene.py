"""The draws settling on the right distribution or on the wrong one, with both drawn exactly."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.numerics.distributions import Normal
from mcmc_core.samplers import acceptance_probability
from mcmc_lab.lesson_kit import panels
from mcmc_lab.lesson_kit.states import visits
from mcmc_lab.lessons.break_it.trial import HEAVIEST, STATES, WEIGHTS_OF_A_AND_B, Trial
from mcmc_lab.scene import Axis, Caption, Handle, Layer, Panel, Role, Scene, Stops, hline

WRONG: Role = "series2"
REACH = (-3.6, 3.6)


def states_scene(trial: Trial, weight_of_c: int) -> Scene:
    path = trial.run.path[..., 0].astype(np.intp)
    distributions = [visits.distribution_marks(trial.right, "target", "target")]
    if trial.is_broken:
        distributions.append(visits.distribution_marks(trial.wrong, WRONG, "wrong limit", dash=True))
    shares = visits.shares_panel(path, STATES, distributions, first=1, span=(6, 2))
    share = visits.running_share(path, 2, "C", trial.right[2], first=1)
    if trial.is_broken:
        so_far = "Visits to C so far: {visits} of {counted}. Its share should tend to {exact}"
        share = replace(share, templates=[f"{so_far}, and here tends to {trial.wrong[2]:.3f}."])
    return Scene(
        path.shape[1] - 1,
        [
            replace(shares, title="Share of visits, four chains", handles=[_weight_handle(weight_of_c)]),
            _running_panel(trial, "share of C", path[:, 1:] == 2, (0, 1)),
            replace(visits.trace_panel(path[0], STATES), title="Trace of the first chain"),
        ],
        [_metropolis_step(trial), share],
        code=trial.case.pseudo_code(is_broken=trial.is_broken),
    )


def _weight_handle(weight: int) -> Handle:
    """On the target share of C, which rises with its weight."""
    weights, others = np.arange(1, HEAVIEST + 1), sum(WEIGHTS_OF_A_AND_B)
    stops = Stops(weights.tolist(), np.full(HEAVIEST, 2), weights / (weights + others))
    return Handle("weight", "Weight of C", 2, weight / (weight + others), value=weight, stops=stops)


def gibbs_scene(trial: Trial) -> Scene:
    path = trial.run.path
    (x, y), ticks = path[0].T, np.arange(path.shape[1])
    exact = [rings(trial.right[0], "target", "target")]
    if trial.is_broken:
        exact.append(replace(rings(trial.wrong[0], WRONG, "wrong limit"), dash=True))
    cloud = Panel(
        "Draws of the first chain",
        Axis("x", *REACH),
        Axis("y", *REACH),
        [
            Layer("points", "draws", x, y, tick=ticks, size=1.5, alpha=0.45),
            *exact,
            Layer("points", "ink", x, y, tick=ticks, show=1, size=5.5, tween=True),
        ],
        "The draws as a cloud of points, under rings that hold 50% and 95% of each exact distribution.",
        span=(6, 2),
        square=True,
    )
    given = np.r_[0, x[:-1]] if trial.is_broken else x
    age = "old" if trial.is_broken else "new"
    step = Caption(
        [
            "Chain 1 starts at ({x}, {y}).",
            f"Drew x = {{x}} given y = {{was}}, then y = {{y}} given the {age} x = {{given}}.",
        ],
        {"x": x, "y": y, "was": np.r_[0, y[:-1]], "given": given},
        case=ticks > 0,
        lines=[(trial.case.changed,)] * 2,
    )
    return Scene(
        len(x) - 1,
        [
            cloud,
            _running_panel(trial, "mean of xy (the correlation)", path[:, 1:].prod(axis=2), (-1.2, 1.2)),
            panels.histogram_panel(path[..., 0], "x", Normal(), REACH, first=1),
        ],
        [step],
        clock="sweep",
        code=trial.case.pseudo_code(is_broken=trial.is_broken),
    )


def rings(correlation: float, role: Role, label: str) -> Layer:
    """The ellipses that hold 50% and 95% of two standard normals."""
    turn = np.r_[np.linspace(0, 2 * np.pi, 90), np.nan]
    radii = np.sqrt(-2 * np.log([[0.5], [0.05]]))
    x, y = radii * np.cos(turn), radii * np.cos(turn - np.arccos(correlation))
    return Layer("line", role, x, y, size=2.5, label=label)


def _running_panel(trial: Trial, name: str, values: Array, limits: panels.Window) -> Panel:
    """The estimate so far, from `values` as `(chain, step)`, between the two limits."""
    steps = np.arange(1, values.shape[1] + 1)
    ticks = panels.keyframes(1, steps[-1], 400)
    so_far = (values.mean(axis=0).cumsum() / steps)[ticks - 1]
    wrong = [hline(trial.wrong[-1], WRONG, label="wrong limit")] if trial.is_broken else []
    return Panel(
        f"Running {name}",
        Axis("step", 0, steps[-1], grow=True),
        Axis("", *limits),
        [
            hline(trial.right[-1], "target", label="exact", dash=False),
            *wrong,
            Layer("line", "draws", ticks, so_far, tick=ticks),
        ],
        f"The {name} from the steps so far. It ends at {so_far[-1]:.3f}; the exact value is "
        f"{trial.right[-1]:.3f}.",
    )


def _metropolis_step(trial: Trial) -> Caption:
    records = {name: values[0] for name, values in trial.run.records.items()}
    named = np.array(STATES)
    after = named[trial.run.path[0, :, 0].astype(int)]
    columns = {"before": np.r_[after[:1], after[:-1]], "after": after}
    if "dropped" in records:
        columns["dropped"] = np.r_[0, records["dropped"]]
        refused = records["dropped"] > 0
        moves = [
            "From {before}, the first proposal was accepted: the chain moves to {after}.",
            "Rejections in {before} that went unrecorded: {dropped}. Then the chain moves to {after}.",
        ]
    else:
        columns["proposed"] = np.r_[after[:1], named[records["proposed"][:, 0].astype(int)]]
        columns["alpha"] = np.r_[1, acceptance_probability(records["log_alpha"])]
        columns["u"] = np.r_[0, records["u"]]
        refused = ~records["accepted"]
        test = "From {before}, proposed {proposed}. α = {alpha}, u = {u}: "
        moves = [test + "accepted.", test + "rejected, so {before} is recorded again."]
    return Caption(
        ["Chain 1 starts in {after}.", *moves],
        columns,
        case=np.r_[0, 1 + refused],
        lines=[(trial.case.changed,)] * 3,
    )
