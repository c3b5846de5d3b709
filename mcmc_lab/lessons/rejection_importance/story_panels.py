"""The story's runs and pictures. Several treatments, each with our patients' data, make several unknowns."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.samplers import Metropolis, NormalStep
from mcmc_core.teaching.distributions import Normal
from mcmc_lab.lesson_kit import patients
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.layers import accepted_and_rejected, counted_bars, stems
from mcmc_lab.lesson_kit.patients import FLAT, GRID, LOG_PEAK, POSTERIOR, height, height_panel, pile_panel
from mcmc_lab.lessons.rejection_importance.sample import Sample, sample_from
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline

SEED, PROPOSALS, SHOWN = 1, 3000, 500
AIM_HEIGHT, _AIM_SD, _AIMED = 1.1, 0.13, 1000
# The share of the box under the lowest flat envelope that the target fills.
SHARE = 1 / float(POSTERIOR.pdf(np.array(0.7)))
_CURVE = Layer("line", "target", GRID, height(GRID), size=3, label="target")
# Both upright axes have labels of one digit, so that a p lies at the same place in both pictures.
_DIGITS = list("0123456")


def sample(level: float | None) -> Sample:
    """Under a flat envelope `level` times as high as the target's peak or, with none, by weights."""
    log_m = None if level is None else np.log(level) + LOG_PEAK
    return sample_from({"steps": PROPOSALS, "seed": SEED}, patients.TARGET, FLAT, log_m)


def one_in(unknowns: int, figures: int = 2) -> str:
    """The exact share accepted, as "1 in 25"."""
    return f"1 in {float(f'{SHARE**-unknowns:.{figures}g}'):,.0f}"


def envelope_panel(*points: Layer, level: float = 1) -> Panel:
    envelope = replace(hline(level, "proposal", label="envelope", dash=False), size=3)
    panel = height_panel([*points, envelope, _CURVE], "Proposals under the envelope").with_y(
        names=_DIGITS[:3]
    )
    description = "The target's curve, a flat envelope, and proposals scattered evenly under the envelope."
    return replace(panel, description=description)


def tested(run: Sample, n: int, *, size: float = 2, level: float = 1) -> list[Layer]:
    """The first n proposals, as accepted or rejected."""
    return accepted_and_rejected(np.column_stack([run.x, level * run.u])[:n], run.w[:n] > 0, size=size)


def pile(run: Sample) -> Panel:
    return pile_panel(replace(run.draws, limits=(0, 1))).with_y(label="density", names=_DIGITS, hidden=False)


def one_at_a_time(run: Sample) -> Panel:
    latest = Layer("points", "ink", run.x, run.u, tick=run.ticks, show=1, size=9, symbol="ring")
    return envelope_panel(*tested(run, PROPOSALS)).with_layers(latest)


def accepted_in_words(run: Sample) -> Caption:
    count = run.w.cumsum()
    return Caption.of_steps(
        "No draws yet.",
        ["No draws yet.", "Accepted: {count} of {n}. Their mean is {mean}, and the exact mean is {exact}."],
        {"count": count, "mean": run.running_estimate(), "exact": POSTERIOR.mean},
        case=count > 0,
    )


def with_envelope_at(level: float) -> Scene:
    run, cut_off = sample(level), np.minimum(height(GRID), level)
    lost = [Layer("band", "rejected", GRID, height(GRID), y2=cut_off, label="out of reach")] * (level < 1)
    points = [replace(layer, tick=None, label="") for layer in tested(run, SHOWN, level=level)]
    picture = envelope_panel(*lost, *points, level=level).titled(f"The first {SHOWN} proposals")
    bars, under = counted_bars(run.draws.kept, np.linspace(0, 1, 31), alpha=0.55, label="draws"), pile(run)
    share = f"{run.w.mean():.0%} are accepted"
    words = f"{'Just right' if level == 1 else 'Higher than it need be'}: {share}, and they are exact."
    if level < 1:
        words = f"Too low: {share}, but the peak is cut off, so the pile has the wrong shape."
    return Scene.at_rest([picture.with_y(high=2.2), replace(under, layers=[bars, under.layers[1]])], words)


def weighing(run: Sample, n: int = 30) -> Scene:
    p, w, ticks = run.x[:n], run.w[:n], run.ticks[:n]
    dots = Layer("points", "draws", p, w, tick=ticks, size=2 + 6 * np.sqrt(w), alpha=0.6, label="weight")
    layers = [_CURVE, stems("draws", p, w, tick=ticks, size=1.5), dots]
    weights = height_panel(layers, f"The weights of the first {n} proposals").with_y(names=_DIGITS[:3])
    description = "Each proposal stands as high as its weight, which is the target's height there."
    weighted = pile(run).titled("The pile, with each counted by its weight")
    bars, exact = weighted.layers
    pictures = [
        replace(weights, description=description),
        replace(weighted, layers=[replace(bars, label="weighted proposals"), exact]),
    ]
    told = "The weighted mean of {n} proposals is {mean}, and the exact mean is {exact}."
    words = Caption.of_steps(
        "No proposals yet.", [told], {"mean": run.running_estimate(), "exact": POSTERIOR.mean}
    )
    return Scene(PROPOSALS, pictures, [words], clock="proposal")


def aimed_at(centre: float) -> Scene:
    """Importance sampling from a bell curve. Every `centre` shifts the same proposals."""
    q = Normal(centre, _AIM_SD)
    run = sample_from({"steps": _AIMED, "seed": SEED}, patients.TARGET, q, None)
    share = run.w / run.w.sum()
    layers = [
        _CURVE,
        Layer(
            "line", "proposal", GRID, AIM_HEIGHT * q.pdf(GRID) / q.pdf(np.array(centre)), label="proposals"
        ),
        Layer("points", "draws", run.x, 0.12, size=1 + 45 * np.sqrt(share), alpha=0.35, label="weight"),
    ]
    weights = height_panel(layers, "Proposals, drawn as large as they weigh").with_y(
        high=1.45, names=_DIGITS[:3]
    )
    weighted = pile(run).titled("The pile, with each counted by its weight")
    bars = counted_bars(run.x, np.linspace(0, 1, 31), weights=run.w, alpha=0.55)
    words = (
        f"The heaviest of {_AIMED:,} proposals holds {share.max():.1%} of the weight. The weighted mean is "
        f"{run.estimate.value:.2f}, and the exact mean is {POSTERIOR.mean:.2f}."
    )
    return Scene.at_rest(
        [weights, replace(weighted, layers=[bars, weighted.layers[1]]).with_y(high=6)], words
    )


def more_unknowns() -> Scene:
    unknowns, (row, column) = np.arange(1, 11), np.divmod(np.arange(1000), 50)
    accepted = np.array(
        [patients.proposed_blindly(count, 1000, SEED).accepted for count in unknowns.tolist()]
    )
    tick, kept = np.nonzero(accepted)
    thousand = Panel(
        "A thousand proposals",
        Axis("", -1, 50, hidden=True),
        Axis("", -1, 20, hidden=True),
        [
            Layer("points", "warmup", column, row, size=1.5, label="rejected"),
            Layer("points", "accepted", column[kept], row[kept], tick=tick, show=1, size=4, label="accepted"),
        ],
        "A thousand proposals in rows, with the accepted ones marked.",
    )
    columns = {"unknowns": unknowns, "count": accepted.sum(axis=1)}
    words = Caption(["Unknowns: {unknowns}. Accepted: {count} of 1,000."], columns)
    return Scene(9, [thousand, _share_panel()], [words])


def _share_panel() -> Panel:
    place = np.arange(10)
    shares, at = 100 * SHARE ** (place + 1), np.array([4, 9])
    # Each label is two short lines, on a stalk, so that it stands over its own bar alone.
    words = [one_in(i + 1).removeprefix("1 in ") for i in at]
    return Panel(
        "The share of proposals accepted",
        Axis("number of unknowns", -0.8, 10.2, names=[str(i + 1) for i in place]),
        Axis("%", 0, 42),
        [
            Layer("bars", "accepted", place, shares, tick=place),
            Layer("text", "ink", 0, shares[0] + 4, text=f"{SHARE:.0%}"),
            Layer("segments", "ink", at, shares[at] + 1, x2=at, y2=6, tick=at, size=1),
            Layer("text", "ink", at, 14.5, text="1 in", tick=at),
            Layer("text", "ink", at, 9.5, text=words, tick=at),
        ],
        "The share of proposals that is accepted, for each number of unknowns.",
    )


def anywhere_and_nearby(n: int) -> Scene:
    def plane(title: str, points: Array, accepted: Flags, *more: Layer) -> Panel:
        crosses, dots = accepted_and_rejected(points, accepted, size=2.5)
        axes = Axis("first treatment's p", 0, 1), Axis("second treatment's p", 0, 1)
        layers = [patch, crosses, *more, dots]
        return Panel(title, *axes, layers, "Proposals for two unknowns, accepted or rejected.")

    patch, blind = _patch_layer(), patients.proposed_blindly(2, n, SEED)
    kernel = Metropolis(patients.treatments(2), NormalStep(0.13))
    walk = Chain.recorded(kernel, [0.7, 0.7], n, SEED)
    moved, ticks = walk.records["accepted"], np.arange(n + 1)
    path = Layer("line", "accepted", *walk.path.T, tick=ticks, size=1, alpha=0.25)
    pictures = [
        plane("Propose anywhere", blind.x, blind.accepted),
        plane("Propose near the last draw", walk.records["proposed"], moved, path),
    ]
    words = Caption(
        ["Of {n} proposals, {blind} are accepted if made anywhere, and {near} if made nearby."],
        {"n": ticks, "blind": np.r_[0, blind.accepted.cumsum()], "near": np.r_[0, moved.cumsum()]},
    )
    return Scene(n, pictures, [words], clock="proposal")


def _patch_layer() -> Layer:
    """Where two treatments' target is over a twentieth of its peak, which holds about 95% of it."""
    p = np.linspace(0, 1, 401)
    inside = np.outer(height(p), height(p)) > 0.05
    rows = inside.any(axis=1)
    low, high = p[inside[rows].argmax(axis=1)], p[::-1][inside[rows, ::-1].argmax(axis=1)]
    return Layer("band", "target", p[rows], low, y2=high, alpha=0.2, label="good values")
