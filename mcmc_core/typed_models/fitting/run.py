"""Choose a sampler and its settings, and run it until its draws can be trusted."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import InputError
from mcmc_core.base.arrays import in_blocks
from mcmc_core.diagnostics import ParameterSummary
from mcmc_core.inference.annealing import annealed_particles
from mcmc_core.inference.modes import Laplace
from mcmc_core.inference.proposal import FittedProposal, fitted_proposal
from mcmc_core.inference.stopping import StopReason, run_until_converged
from mcmc_core.samplers import Independence, Kernel, Run
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.samplers.gradient_kernel import GradientKernel
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_core.typed_models.fitting.approximation import drawn_in
from mcmc_core.typed_models.fitting.pilot import needs_transport, piloted_transport, refitted
from mcmc_core.typed_models.fitting.search import prior_points
from mcmc_core.typed_models.fitting.transport import Transport
from mcmc_core.typed_models.fitting.whitened import Whitened
from mcmc_core.typed_models.language import Posterior
from mcmc_core.typed_models.language.structure import has_jumps, is_linear, steps

MAX_VALUES = 20_000_000  # steps × chains × reported quantities: 160 MB
MAX_CHAINS = 256
CHANCE_DIVERGENCES = 3  # a long run may have a few even with the smallest steps, and is no worse for them
_MAX_LEAPFROG_STEPS = 250_000  # of one chain
_MOST_FITTED = 12  # coordinates whose mean and covariance a pilot can estimate
_SMALL_WORK = 20_000  # numbers computed for one gradient, up to which long pilots are affordable
# Target acceptance rates, tried in turn while there are divergences.
_HMC_ACCEPTS, _NUTS_ACCEPTS = (0.85, 0.95), (0.8, 0.95, 0.99)
_NONLINEAR_ACCEPTS = (0.93, 0.98)  # for HMC, where the curvature varies more than a transport map can follow
_BEYOND_SMALLER_STEPS = 0.02  # a rate of divergences that another fall in the step size will not cure

Space = Whitened | Transport  # the coordinates in which a run is made


def is_annealed(posterior: Posterior) -> bool:
    """A change point makes many modes with no curvature, which particles find better than an optimiser."""
    return bool(steps(posterior.model)) and posterior.form == "auto" and _is_small(posterior)


def _is_small(posterior: Posterior) -> bool:
    return posterior.dim <= _MOST_FITTED and posterior.work <= _SMALL_WORK


@dataclass(frozen=True)
class Attempt:
    sampler: str
    run: Run
    stopped: StopReason
    space: Space
    described: dict[int, ParameterSummary]  # by position among the reported names


@dataclass(frozen=True, eq=False)
class Runner:
    """`draws` and `chains` are the user's, or None where the choice is ours."""

    whitened: Whitened
    draws: int | None
    chains: int | None
    rng: np.random.Generator

    def best(self, sampler: str | None) -> Attempt:
        """The first attempt that passes, or else the last that was not cut short."""
        best = None
        try:
            for attempt in self._attempts(sampler):
                best = best if best and attempt.stopped == "stopped" else attempt
                is_long_enough = self.draws or attempt.stopped == "converged"
                if attempt.stopped == "stopped" or (is_long_enough and not attempt.run.divergences):
                    break
        except InputError:
            if not (best and self.whitened.clock.is_up()):
                raise
        assert best
        return best

    def _attempts(self, sampler: str | None) -> Iterator[Attempt]:
        """Independent proposals come first, since they need no loop over steps."""
        posterior = self.whitened.posterior
        is_our_choice = sampler is None and posterior.form == "auto"
        if sampler is None and is_annealed(posterior):
            for _ in range(2):  # a proposal can be poor by bad luck, and a random walk would miss modes
                yield self._independence(self._mixture(anneal=True), most=400_000, least=60_000)
            return
        may_suit = is_our_choice and not needs_transport(self.whitened)
        if (sampler == "independence" or may_suit) and (proposal := self._single_t()).is_good:
            yield self._independence(proposal, most=24_000)
            if sampler:
                return
        jumps = has_jumps(posterior.model) and posterior.dim <= 20  # which a gradient cannot see
        name = sampler or ("adaptive" if jumps else "nuts")
        kind = SAMPLERS[name].kernel
        if not issubclass(kind, GradientKernel):
            kernel = kind.on(self.whitened.target)
            yield self._run(name, kernel, self.whitened, 4, warmup=1000, least=4000, most=400_000, block=200)
            return
        transport = piloted_transport(self.whitened, self._many_chains, self.rng)
        if transport and is_our_choice:
            # The target is nearly round, so one trajectory length suits all chains, and none waits.
            for target_accept in _HMC_ACCEPTS if is_linear(posterior.model) else _NONLINEAR_ACCEPTS:
                attempt = self._hamiltonian("hmc", transport, target_accept, max_divergences=0)
                yield attempt
                transport = refitted(transport, attempt.run)
                if not attempt.run.divergences:
                    break
        space = transport or self.whitened
        if kind is NoUTurn:
            yield from self._nuts(space, may_change_sampler=is_our_choice and _is_small(posterior))
        else:
            kernel = kind.on(space.target)
            yield self._run(name, kernel, space, self._many_chains, warmup=300, least=4000, most=100_000)

    def _nuts(self, space: Space, may_change_sampler: bool) -> Iterator[Attempt]:
        is_kept_centred = self.whitened.posterior.form == "centred"  # to see its divergences
        for target_accept in _NUTS_ACCEPTS:
            is_first, is_last = target_accept == _NUTS_ACCEPTS[0], target_accept == _NUTS_ACCEPTS[-1]
            allowed = CHANCE_DIVERGENCES if is_last or is_kept_centred else 0
            attempt = self._hamiltonian("nuts", space, target_accept, allowed)
            yield attempt
            # Without gradients, a wall or a narrow neck is no obstacle if the proposal covers it.
            if is_first and may_change_sampler and (proposal := self._mixture()).is_good:
                yield self._independence(proposal, most=100_000)
            run = attempt.run
            is_curable = is_first or run.divergences < _BEYOND_SMALLER_STEPS * run.draws[..., 0].size
            is_too_slow = attempt.stopped in ("hopeless", "max_gradients")
            if not run.divergences or not is_curable or is_too_slow or is_kept_centred:
                return

    def _hamiltonian(self, name: str, space: Space, target_accept: float, max_divergences: int) -> Attempt:
        kind = NoUTurn if name == "nuts" else Hamiltonian
        kernel, chains = replace(kind.on(space.target), target_accept=target_accept), self._many_chains
        if name == "hmc" and chains == 16 and not self.draws:
            chains = 32  # as none waits for another
        warmup = 80 if isinstance(space, Transport) else 150  # a pilot has done the rest
        return self._run(
            name, kernel, space, chains, warmup, 200 * chains, 40_000, max_divergences=max_divergences
        )

    @property
    def _work(self) -> int:
        """Numbers computed for one gradient."""
        posterior = self.whitened.posterior
        return len(self.whitened.modes) * (posterior.work + posterior.dim**2 // 8)

    @property
    def _many_chains(self) -> int:
        """numpy's cost is per call, so on a small model more chains cost little more time."""
        return 16 if self._work < 10_000 else 8 if self._work < 40_000 else 4

    def _single_t(self) -> FittedProposal:
        target = self.whitened.target
        fitted = min(self.whitened.posterior.single or target.dim, _MOST_FITTED)
        peak = Laplace(np.zeros(fitted), np.eye(fitted))
        return fitted_proposal(target.log_density, peak, self.rng, normal_rest=target.dim - fitted)

    def _mixture(self, anneal: bool = False) -> FittedProposal:
        """Some of its proposals range over the prior."""
        first, dim = self.whitened.modes[0], self.whitened.posterior.dim
        low, centre, high = np.quantile(
            prior_points(first.posterior, 400, self.rng), [0.16, 0.5, 0.84], axis=0
        )
        is_known = np.isfinite(high - low) & (high > low)
        widths = np.where(is_known, (high - low) / 2, 10 * np.linalg.norm(first.factor, axis=1))
        wide = Laplace(first.whitened(np.where(is_known, centre, first.mode)), first.whitening * widths)
        log_density = in_blocks(self.whitened.target.log_density, 4 * self._block)
        return fitted_proposal(
            log_density,
            Laplace(np.zeros(dim), np.eye(dim)),
            self.rng,
            wide=wide,
            may_hide_modes=True,
            particles=annealed_particles(log_density, wide, self.rng) if anneal else None,
        )

    @property
    def _block(self) -> int:
        """Independent proposals for one chain that are few enough to bound memory."""
        return int(np.clip(3e6 // self._work, 10, 1000))

    def _independence(self, proposal: FittedProposal, most: int, least: int = 4000) -> Attempt:
        kernel = Independence(self.whitened.target, proposal.source)
        return self._run(
            "independence", kernel, self.whitened, 4, warmup=24, least=least, most=most, block=self._block
        )

    def _run(
        self,
        name: str,
        kernel: Kernel,
        space: Space,
        chains: int,
        warmup: int,
        least: int,
        most: int,
        *,
        block: int = 10,
        max_divergences: float = math.inf,
    ) -> Attempt:
        """`least` and `most` count kept draws over all chains."""
        clock, chains, dim = self.whitened.clock, self.chains or chains, kernel.target.dim
        room = MAX_VALUES // (len(self.whitened.posterior.model.names) * chains) - warmup
        shortest, longest = (-(-(self.draws or count) // chains) for count in (least, most))
        if not self.draws:
            shortest, longest = min(max(shortest, least // 20), room), min(max(longest, most // 40), room)
        if not 0 < shortest <= room:
            raise InputError(
                f"This run would hold over {MAX_VALUES:,} numbers. Ask for fewer draws or chains."
            )
        # Starts are wider than the approximation, so that R-hat can tell whether the chains have met.
        starts = self.rng.standard_normal((chains, dim)) * (1 + 1 / np.sqrt(dim))
        run, stopped, described = run_until_converged(
            kernel,
            warmup=warmup,
            chains=chains,
            start=drawn_in(kernel.target.log_density, starts),
            seed=self.rng,
            min_draws=shortest,
            max_draws=longest,
            max_gradients=math.inf if self.draws else chains * _MAX_LEAPFROG_STEPS,
            max_divergences=max_divergences,
            # A run of a set length has no use for a full check.
            reported=(lambda draws: draws[..., :1]) if self.draws else space.reported,
            progress=clock.stage(0.6 if isinstance(kernel, NoUTurn | Hamiltonian | Independence) else 1.0),
            should_stop=clock.is_up,
            block=block,
        )
        if stopped == "stopped" and run.draws.shape[1] < min(20, shortest):
            raise clock.too_slow()
        return Attempt(name, run, stopped, space, {} if self.draws else described)
