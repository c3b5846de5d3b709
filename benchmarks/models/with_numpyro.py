"""The models written for NumPyro, in its default single precision."""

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


def _codes(labels):
    """In the order in which our own model lists whole-number labels."""
    return np.unique(np.array(labels, int), return_inverse=True)[1]


def _by_row(name, mu, tau, labels, variant):
    codes = _codes(labels)
    return _effects(name, mu, tau, codes.max() + 1, name in variant.non_centred)[codes]


def rats(data, variant):
    flat = dist.ImproperUniform(dist.constraints.positive, (), ())
    alpha, beta = (
        _by_row(x, sample(f"mu_{x}", dist.Normal(0, 100)), sample(f"sigma_{x}", flat), data["rat"], variant)
        for x in ("alpha", "beta")
    )
    mean = alpha + beta * (np.array(data["day"], float) - 22)
    sample("y", dist.Normal(mean, sample("sigma_y", flat)), obs=np.array(data["weight"], float))


def pilots(data, variant):
    sd = {x: sample(f"sigma_{x}", dist.Uniform(0, 100)) for x in "aby"}
    a, b = (
        _by_row(x, 10 * sample(f"mu_{x}", dist.Normal()), sd[x], data[column], variant)
        for x, column in (("a", "group"), ("b", "scenario"))
    )
    sample("y", dist.Normal(a + b, sd["y"]), obs=np.array(data["y"], float))


def irt(data, variant):
    sd = {x: sample(f"sigma_{x}", dist.HalfCauchy(2)) for x in ("theta", "a", "b")}
    item = _codes(data["item"])
    a = deterministic("a", jax.numpy.exp(_effects("log_a", 0, sd["a"], item.max() + 1, True)))
    b = _by_row("b", sample("mu_b", dist.Normal(0, 5)), sd["b"], data["item"], variant)
    theta = _by_row("theta", 0, sd["theta"], data["person"], variant)
    sample("y", dist.Bernoulli(logits=a[item] * (theta - b)), obs=np.array(data["y"], float))


def election(data, variant):
    y, black, female, vote = (np.array(data[x], float) for x in ("y", "black", "female", "v_prev"))
    predictors = (1, black, female, vote, female * black)
    logits = sum(sample(f"b{i}", dist.Normal(0, 100)) * x for i, x in enumerate(predictors, 1))
    for x, column in zip("abcde", ("age", "edu", "age_edu", "state", "region"), strict=True):
        logits += _by_row(x, 0, sample(f"sigma_{x}", dist.Uniform(0, 100)), data[column], variant)
    sample("y", dist.Bernoulli(logits=logits), obs=y)


def students(data, variant):
    sd = {x: sample(f"sigma_{x}", dist.HalfNormal(2)) for x in ("ability", "difficulty")}
    ability = _by_row("ability", 0, sd["ability"], data["student"], variant)
    mu = sample("mu", dist.Normal(0, 5))
    difficulty = _by_row("difficulty", mu, sd["difficulty"], data["item"], variant)
    sample("y", dist.Bernoulli(logits=ability - difficulty), obs=np.array(data["right"], float))


_MODELS = (eight_schools, kid_iq, earnings, radon, wells, rats, pilots, irt, election, students)


def sampler(data, variant, warmup, draws):
    """`MCMC.run` compiles again at every call, so the run of all chains is compiled here, once."""
    model = {f.__name__: f for f in _MODELS}[variant.name]

    def chain(key):
        kernel = NUTS(partial(model, data, variant), dense_mass=variant.name == "wells")
        mcmc = MCMC(kernel, num_warmup=warmup, num_samples=draws, progress_bar=False)
        mcmc.run(key)
        return mcmc.get_samples()

    def keys(seed):
        return jax.random.split(jax.random.key(seed), variant.chains)

    compiled = jax.jit(partial(jax.lax.map, chain)).lower(keys(0)).compile()

    def run(seed):
        return {name: np.array(x, float) for name, x in compiled(keys(seed)).items()}

    return run
