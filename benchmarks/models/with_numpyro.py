"""The five models written for NumPyro, in its default single precision."""

import os
from functools import partial

os.environ["PJRT_NPROC"] = "1"  # one worker thread, like everyone else

import jax
import numpy as np
from numpyro import deterministic, sample
from numpyro import distributions as dist
from numpyro.infer import MCMC, NUTS


def _effects(name, mu, tau, count, non_centred):
    if non_centred:
        return deterministic(name, mu + tau * sample(f"{name}_raw", dist.Normal().expand([count])))
    return sample(name, dist.Normal(mu, tau).expand([count]))


def eight_schools(data, variant):
    mu, tau = sample("mu", dist.Normal(0, 5)), sample("tau", dist.HalfCauchy(5))
    theta = _effects("theta", mu, tau, 8, variant.non_centred)
    sample("y", dist.Normal(theta, np.array(data["se"], float)), obs=np.array(data["effect"], float))


def _regression(y, x, scale_prior):
    y, x, flat = np.array(y, float), np.array(x, float), dist.ImproperUniform(dist.constraints.real, (), ())
    a0, b0, s = sample("a0", flat), sample("b0", flat), sample("s", scale_prior(y.std()))
    b = deterministic("b", b0 * y.std() / x.std())
    deterministic("a", y.mean() + y.std() * a0 - b * x.mean())
    deterministic("sigma", y.std() * s)
    sample("y", dist.Normal(a0 + b0 * ((x - x.mean()) / x.std()), s), obs=(y - y.mean()) / y.std())


def kid_iq(data, variant):
    _regression(data["kid_score"], data["mom_iq"], lambda sd: dist.HalfCauchy(2.5 / sd))


def earnings(data, variant):
    _regression(
        data["earn"], data["height"], lambda sd: dist.ImproperUniform(dist.constraints.positive, (), ())
    )


def radon(data, variant):
    counties, county = np.unique(np.array(data["county"], int), return_inverse=True)
    mu, b = sample("mu", dist.Normal(0, 10)), sample("b", dist.Normal(0, 10))
    tau, sigma = sample("tau", dist.HalfNormal(1)), sample("sigma", dist.HalfNormal(1))
    a = _effects("a", mu, tau, len(counties), variant.non_centred)
    mean = a[county] + b * np.array(data["floor"], float)
    sample("y", dist.Normal(mean, sigma), obs=np.array(data["log_radon"], float))


def wells(data, variant):
    distance, arsenic = np.array(data["dist"], float) / 100, np.array(data["arsenic"], float)
    b, c = sample("b", dist.Normal(0, 2.5)), sample("c", dist.Normal(0, 2.5))
    shift = b * distance.mean() + c * arsenic.mean()
    a0 = sample("a0", dist.Normal(shift, 2.5))
    deterministic("a", a0 - shift)
    logits = a0 + b * (distance - distance.mean()) + c * (arsenic - arsenic.mean())
    sample("y", dist.Bernoulli(logits=logits), obs=np.array(data["switched"], float))


def sampler(data, variant, warmup, draws):
    """`MCMC.run` compiles again at every call, so the whole run of four chains is compiled here, once."""
    model = {f.__name__: f for f in (eight_schools, kid_iq, earnings, radon, wells)}[variant.name]

    def chain(key):
        kernel = NUTS(partial(model, data, variant), dense_mass=variant.name == "wells")
        mcmc = MCMC(kernel, num_warmup=warmup, num_samples=draws, progress_bar=False)
        mcmc.run(key)
        return mcmc.get_samples()

    compiled = jax.jit(partial(jax.lax.map, chain)).lower(jax.random.split(jax.random.key(0), 4)).compile()

    def run(seed):
        return {
            name: np.array(x, float)
            for name, x in compiled(jax.random.split(jax.random.key(seed), 4)).items()
        }

    return run
