"""The draws settling on the right distribution or on the wrong one, with both drawn exactly."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Array
from mcmc_core.samplers import acceptance_probability
from mcmc_core.teaching.distributions import Normal
from mcmc_lab.lesson_kit import panels, patients
from mcmc_lab.lesson_kit.handles import knob
from mcmc_lab.lesson_kit.layers import chain_layer, ellipses
from mcmc_lab.lesson_kit.states import visits
from mcmc_lab.lesson_kit.views import Draws, running_panel
from mcmc_lab.lessons.break_it.trial import GOLD_CURVE, HEAVIEST, STATES, WEIGHTS_OF_A_AND_B, Trial
from mcmc_lab.scene import Axis, Caption, Handle, Layer, Panel, Role, Scene, Stops, hline

WRONG: Role = "series2"
_REACH, _MASSES = (-3.6, 3.6), (0.5, 0.95)


def wrong_curve(proposal: patients.LeansLow) -> Layer:
    density = proposal.wrong_limit.pdf(patients.GRID)
    return Layer("line", WRONG, patients.GRID, density, size=3, dash=True, label="wrong answer")


def patients_scene(trial: Trial) -> Scene:
    path = trial.run.path[..., 0]
    draws, wrong = patients.draws_of(path), [wrong_curve(GOLD_CURVE)] * trial.is_broken
    pictures = [
        patients.pile_panel(draws, GOLD_CURVE.layer, *wrong),
        _running_panel(trial, "mean of p", path[:, 1:], (0.4, 0.9)),
        patients.draws_of(path[0]).trace().titled("Trace of the first chain"),
    ]
    captions = [_metropolis_step(trial, np.asarray), draws.in_words()]
    return Scene(
        path.shape[1] - 1, pictures, captions, code=trial.case.pseudo_code(is_broken=trial.is_broken)
    )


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
        [_metropolis_step(trial, lambda x: np.array(STATES)[x.astype(int)]), share],
        code=trial.case.pseudo_code(is_broken=trial.is_broken),
    )


def _weight_handle(weight: int) -> Handle:
    """On the target share of C, which rises with its weight."""
    weights = np.arange(1, HEAVIEST + 1)
    shares = weights / (weights + sum(WEIGHTS_OF_A_AND_B))
    return knob("weight", "Weight of C", weight, Stops(weights.tolist(), 2, shares))


def gibbs_scene(trial: Trial) -> Scene:
    path, broken = trial.run.path, trial.is_broken
    (x, y), ticks = path[0].T, np.arange(path.shape[1])
    wrong = [ellipses(WRONG, trial.wrong[0], _MASSES, size=2.5, dash=True, label="wrong limit")] * broken
    dots = Layer("points", "draws", x, y, tick=ticks, size=1.5, alpha=0.45)
    cloud = cloud_panel("Draws of the first chain", dots, trial.right[0])
    age = "old" if broken else "new"
    step = Caption(
        [
            "Chain 1 starts at ({x}, {y}).",
            f"Drew x = {{x}} given y = {{was}}, then y = {{y}} given the {age} x = {{given}}.",
        ],
        {"x": x, "y": y, "was": np.r_[0, y[:-1]], "given": np.r_[0, x[:-1]] if broken else x},
        case=ticks > 0,
        lines=[(trial.case.changed,)] * 2,
    )
    pictures = [
        cloud.with_layers(*wrong, chain_layer(path[0], ticks, "")),
        _running_panel(trial, "mean of xy (the correlation)", path[:, 1:].prod(axis=2), (-1.2, 1.2)),
        histogram_of_x(path),
    ]
    return Scene(len(x) - 1, pictures, [step], clock="sweep", code=trial.case.pseudo_code(is_broken=broken))


def cloud_panel(title: str, dots: Layer, correlation: float) -> Panel:
    layers = [dots, ellipses("target", correlation, _MASSES, size=2.5, label="target")]
    description = (
        "The draws as a cloud of points, under rings that hold 50% and 95% of each exact distribution."
    )
    return Panel(title, Axis("x", *_REACH), Axis("y", *_REACH), layers, description, square=True)


def histogram_of_x(path: Array) -> Panel:
    return Draws(path[..., 0], "x", Normal(), _REACH).histogram()


def _running_panel(trial: Trial, name: str, values: Array, limits: panels.Window) -> Panel:
    """The estimate so far, from `values` as `(chain, step)`, between the two limits."""
    steps = np.arange(1, values.shape[1] + 1)
    panel = running_panel(f"Running {name}", values.mean(axis=0).cumsum() / steps, trial.right[-1], limits)
    (exact, line), sent = panel.layers, np.isin(steps, panels.keyframes(1, len(steps), 400))
    wrong = [hline(trial.wrong[-1], WRONG, label="wrong limit")] * trial.is_broken
    return replace(panel, layers=[replace(exact, dash=False), *wrong, line.where(sent)])


def _metropolis_step(trial: Trial, named: Callable[[Array], NDArray[Any]]) -> Caption:
    records = {name: values[0] for name, values in trial.run.records.items()}
    states = named(trial.run.path[0, :, 0])
    columns = {"before": states[:-1], "after": states[1:]}
    if "dropped" in records:
        columns["dropped"], refused = records["dropped"], records["dropped"] > 0
        moves = [
            "From {before}, the first proposal was accepted: the chain moves to {after}.",
            "Rejections in {before} that went unrecorded: {dropped}. Then the chain moves to {after}.",
        ]
    else:
        proposed, refused = named(records["proposed"][:, 0]), ~records["accepted"]
        columns |= {
            "proposed": proposed,
            "alpha": acceptance_probability(records["log_alpha"]),
            "u": records["u"],
        }
        test = "From {before}, proposed {proposed}. α = {alpha}, u = {u}: "
        moves = [test + "accepted.", test + "rejected, so {before} is recorded again."]
    caption = Caption.of_steps("Chain 1 starts at {before}.", moves, columns, case=refused)
    return replace(caption, lines=[(trial.case.changed,)] * 3)
