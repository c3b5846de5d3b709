"""Choose a sampler and its settings, and run it until its draws can be trusted."""

from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.inference.modes import Laplace
from mcmc_core.inference.proposal import fitted_proposal
from mcmc_core.inference.stopping import StopReason, run_until_converged
from mcmc_core.samplers import Independence, Kernel, Run
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.samplers.gradient_kernel import GradientKernel
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_core.typed_models.fitting.approximation import Approximation
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.language.structure import has_jumps

MAX_VALUES = 20_000_000  # steps × chains × reported quantities: 160 MB
MAX_CHAINS = 256
_MAX_LEAPFROG_STEPS = 250_000  # of one chain
_MOST_FITTED = 12  # coordinates whose mean and covariance a pilot can estimate
_TARGET_ACCEPTS = (0.8, 0.95, 0.99)  # tried in turn while there are divergences


@dataclass(frozen=True)
class Attempt:
    sampler: str
    run: Run
    stopped: StopReason


@dataclass(frozen=True, eq=False)
class Runner:
    """`draws` and `chains` are the user's, or None where the choice is ours."""

    approximation: Approximation
    draws: int | None
    chains: int | None
    rng: np.random.Generator
    clock: Clock
    is_sound: bool = True  # a model that is known to need mending is not worth a long run

    def best(self, sampler: str | None) -> Attempt:
        """Independent proposals where the posterior is nearly normal, since they need no loop over steps."""
        posterior = self.approximation.posterior
        if sampler == "independence" or (sampler is None and posterior.form == "auto"):
            attempt = self._independence()
            if attempt and (sampler or self.draws or attempt.stopped in ("converged", "stopped")):
                return attempt
        if sampler is None and has_jumps(posterior.model) and posterior.dim <= 20:
            sampler = "adaptive"  # a gradient cannot see a jump
        kernel = SAMPLERS[sampler or "nuts"].kernel.on(self.approximation.target(self.clock))
        if isinstance(kernel, NoUTurn):
            return self._nuts(kernel)
        if isinstance(kernel, GradientKernel):
            return self._run(
                str(sampler), kernel, chains=self._many_chains, warmup=300, least=4000, most=100_000
            )
        return self._run(str(sampler), kernel, chains=4, warmup=1000, least=4000, most=400_000, block=200)

    def brief(self) -> Attempt:
        """For an improper posterior, on which no length of run would help."""
        kernel = replace(NoUTurn.on(self.approximation.target(self.clock)), max_tree_depth=4)
        return self._run("nuts", kernel, chains=4, warmup=50, least=400, most=400)

    @property
    def _many_chains(self) -> int:
        """numpy's cost is per call, so on a small model more chains cost little more time."""
        posterior = self.approximation.posterior
        work = posterior.work + posterior.dim**2 // 8
        return 16 if work < 10_000 else 8 if work < 40_000 else 4

    def _independence(self) -> Attempt | None:
        target, posterior = self.approximation.target(self.clock), self.approximation.posterior
        fitted = min(posterior.single or target.dim, _MOST_FITTED)
        peak = Laplace(np.zeros(fitted), np.eye(fitted))
        proposal = fitted_proposal(target.log_density, peak, self.rng, normal_rest=target.dim - fitted)
        if not proposal.is_good:
            return None
        block = int(np.clip(3e6 // posterior.work, 10, 1000))
        kernel = Independence(target, proposal.source)
        return self._run("independence", kernel, chains=4, warmup=24, least=4000, most=24_000, block=block)

    def _nuts(self, kernel: NoUTurn) -> Attempt:
        chains, attempt = self._many_chains, None
        targets, most = (_TARGET_ACCEPTS, 40_000) if self.is_sound else (_TARGET_ACCEPTS[:1], 8000)
        for target_accept in targets:
            tried = replace(kernel, target_accept=target_accept)
            try:
                latest = self._run("nuts", tried, chains=chains, warmup=150, least=200 * chains, most=most)
            except InputError:
                if attempt and self.clock.is_up():
                    return attempt
                raise
            if attempt and latest.stopped == "stopped":
                return attempt
            attempt, run = latest, latest.run
            is_worth_retrying = target_accept == 0.8 or run.divergences < 0.005 * run.draws[..., 0].size
            is_kept_centred = self.approximation.posterior.form == "centred"  # to see its divergences
            if (
                not run.divergences
                or not is_worth_retrying
                or is_kept_centred
                or attempt.stopped in ("stopped", "max_gradients")
            ):
                break
        assert attempt
        return attempt

    def _run(
        self, name: str, kernel: Kernel, *, chains: int, warmup: int, least: int, most: int, block: int = 10
    ) -> Attempt:
        """`least` and `most` count kept draws over all chains."""
        posterior, chains = self.approximation.posterior, self.chains or chains
        room = MAX_VALUES // (len(posterior.model.names) * chains) - warmup
        shortest, longest = (-(-(self.draws or count) // chains) for count in (least, most))
        if not self.draws:
            shortest, longest = min(max(shortest, least // 20), room), min(max(longest, most // 40), room)
        if not 0 < shortest <= room:
            raise InputError(
                f"This run would hold over {MAX_VALUES:,} numbers. Ask for fewer draws or chains."
            )
        run, stopped = run_until_converged(
            kernel,
            warmup=warmup,
            chains=chains,
            start=self._starts(kernel, chains),
            seed=self.rng,
            min_draws=shortest,
            max_draws=longest,
            max_gradients=None if self.draws else chains * _MAX_LEAPFROG_STEPS,
            reported=self._checked,
            progress=self.clock.advance,
            should_stop=self.clock.is_up,
            block=block,
        )
        if stopped == "stopped" and run.draws.shape[1] < min(20, shortest):
            raise self.clock.too_slow()
        return Attempt(name, run, stopped)

    def _checked(self, draws: Array) -> Array:
        """The quantities that decide when to stop. A run of a set length needs no full check."""
        return (
            draws[..., :1]
            if self.draws
            else self.approximation.posterior.reported(self.approximation.points(draws))
        )

    def _starts(self, kernel: Kernel, chains: int) -> Array:
        """Wider than the approximation, so that R-hat can tell whether the chains have met."""
        target = kernel.target
        starts: Array = self.rng.standard_normal((chains, target.dim)) * (1 + 1 / np.sqrt(target.dim))
        lowest = target.log_density(np.zeros((1, target.dim)))[0] - 20 - 3 * target.dim
        for _ in range(60):
            if not (far := ~(target.log_density(starts) > lowest)).any():
                break
            starts[far] /= 2
        return starts
