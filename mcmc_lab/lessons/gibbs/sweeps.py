"""From the learner's settings to a run of the Gibbs kernel, update by update."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Distribution, Indices, Target
from mcmc_core.formulas import variables
from mcmc_core.numerics.stand_ins import numerical_conditional
from mcmc_core.samplers import Gibbs, run_chains
from mcmc_core.teaching import pumps
from mcmc_core.teaching.normal_blocks import block_update, sweep_autocorrelation
from mcmc_core.teaching.targets import correlated
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.own_target import BOUNDS, FORMULA, START, chosen_target, is_typed, read_start
from mcmc_lab.lesson_kit.stage import Stage
from mcmc_lab.lesson_kit.views import Draws

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
PUMP_SYMBOLS = (*(f"λ{i + 1}".translate(_SUBSCRIPTS) for i in range(pumps.PUMPS)), "β")
_CORNER = (-2.5, 2.5)


@dataclass(frozen=True, eq=False)
class Sweeps(Chain):
    """Tick t is the state after t updates, and a sweep is `turns` of them."""

    settings: Settings

    @property
    def turns(self) -> int:
        return int(self.run.records["updated"].shape[2])

    @property
    def updated(self) -> Indices:
        """The parameter that each update redrew."""
        return np.ravel(self.run.records["updated"])

    @cached_property
    def points(self) -> Array:
        """The position at every tick."""
        return np.vstack([self.run.start, self.run.records["visited"][0].reshape(-1, self.target.dim)])

    def draws(self, i: int = 0) -> Draws:
        """One for each sweep."""
        draws = replace(super().draws(i), name=self.symbols[i], unit="sweep")
        return replace(draws, row_ticks=self.turns * draws.ticks)

    @property
    def symbols(self) -> Sequence[str]:
        return self.target.names if self.target.dim == 2 else PUMP_SYMBOLS

    @property
    def may_miss_a_mode(self) -> bool:
        return not is_correlated(self.settings)

    @property
    def blocked(self) -> bool:
        return self.turns == 1

    @property
    def watched(self) -> int:
        """The parameter that the trace follows: x, or the pumps' β."""
        return 0 if self.target.dim == 2 else self.target.dim - 1

    @cached_property
    def conditional(self) -> Callable[[int, Array], Distribution]:
        return self.target.conditional or numerical_conditional(self.target)

    def theory(self, lags: Indices) -> Array | None:
        """The exact autocorrelation of x, where it is known."""
        if not is_correlated(self.settings):
            return None
        if self.blocked:
            return np.where(lags == 0, 1.0, 0.0)
        return sweep_autocorrelation(self.settings["rho"], lags, random_scan=is_random(self.settings))


def is_correlated(settings: Settings) -> bool:
    return bool(settings["target"] == "correlated")


def is_blocked(settings: Settings) -> bool:
    return is_correlated(settings) and settings["blocked"]


def is_random(settings: Settings) -> bool:
    return bool(settings["scan"] == "random")


def with_second_variable(settings: Settings) -> Settings:
    """The changes that give a formula in one variable a second, normal one, which follows the first."""
    formula, bounds, start = (settings[control.key].strip() for control in (FORMULA, BOUNDS, START))
    first, *others = variables(formula)
    if others:
        return {}
    target = chosen_target(settings)
    assert target.scale is not None and target.start is not None
    second = "y" if first != "y" else "z"
    follows = f"dnorm({second}, {first}, {target.scale[0]:.1g})"
    return {
        FORMULA.key: f"({formula}) * {follows}",
        BOUNDS.key: bounds and f"{bounds}; -inf, inf",
        START.key: start and f"{start}, {target.start[0]:.12g}",
    }


def _target(settings: Settings) -> Target:
    if is_correlated(settings):
        return correlated(settings["rho"])
    if is_typed(settings):
        settings = {**settings, **with_second_variable(settings)}
    return chosen_target(settings)


def _start(target: Target, settings: Settings) -> Sequence[float] | None:
    """Where its handle was dropped, unless that was on another target, and lies outside this one."""
    dropped = read_start(settings["start"])
    if len(dropped) == target.dim and np.isfinite(target.log_density(np.array([dropped]))[0]):
        return dropped
    return _CORNER if is_correlated(settings) else target.start


def take_sweeps(settings: Settings, target: Target | None = None) -> Sweeps:
    """On the target that the settings choose, unless another is given."""
    target = target or _target(settings)
    blocks = None
    if is_blocked(settings):
        assert target.truth and target.truth.covariance is not None
        blocks = [block_update(target.truth.covariance, (0, 1))]
    run = run_chains(
        Gibbs(target, is_random(settings), blocks),
        draws=settings["steps"],
        warmup=settings["burn_in"],
        chains=1,
        start=_start(target, settings),
        seed=settings["seed"],
        tune=False,
        records=True,
    )
    return Sweeps(Stage(target, run.start[0]), run, settings)
