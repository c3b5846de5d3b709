"""Checks the translations: PyMC's density must be ours, and Stan's own compiler must accept the Stan."""

import runpy
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pymc as pm

from benchmarks.measure import print_table
from benchmarks.models.cases import NAMES, load
from mcmc_core.typed_models.language import AsWritten, Model, Posterior, read_model
from mcmc_lab.readers.named_columns import read_columns
from mcmc_lab.tools.models.examples import EXAMPLES
from mcmc_lab.tools.models.pymc import pymc_script
from mcmc_lab.tools.models.stan import stan_files

# Every distribution, function and kind of index, with names that Python or Stan reserve.
_EVERYTHING = """
y ~ student_t(df, m, s*w)
log(w) ~ laplace(lambda + skill[g] - skill[h] + both[g, h], s)
w ~ weibull(df, exp(m/9))
k ~ binomial(w + 2, p)
k ~ bernoulli(Phi(real/9))
k ~ poisson(rate[g]*w)
k ~ neg_binomial_2(mu, shape)
k ~ beta_binomial(3, shape, s)
7 ~ binomial(10, share)
logit(p) = m/9
log(mu) = lambda + gap/9
m = real*(x > 0) - (x <= real)/w + 2/(1 + x^2) + (g == "a")*max(x, floor) + level[g] + (w != 1) + twice
twice = 2*(x - mean(x))/sd(x)
level[g] = sqrt(abs(skill[g])) + min(real, 1) - -tanh(size)^2
gap = skill[a] - skill[b] + log10(s) + log2(s) + log1p(s) + expm1(share)
  + logit(share) + atan(sin(cos(tan(s))))
skill[g] ~ normal(region[r] + floor*size + ceil(size) + floor(size), s*size)
region[r] ~ cauchy(0, shape)
both[g, h] ~ student_t(4, 0, scale)
rate[g] ~ lognormal(real, scale)
lambda ~ logistic(real, s)
real ~ uniform(-1, 2)
floor ~ uniform(real, real + s)
share ~ beta(2, 3)
df ~ gamma(2, 0.1); s ~ half_student_t(3, 1); shape ~ inv_gamma(3, 2); scale ~ exponential(2)
"""
_TABLE = {
    **{"y": [0.3, -1, 2, 0.7], "x": [-1, 0.5, 2, 0.1], "w": [1, 2, 1, 3], "k": [0, 1, 1, 0]},
    **{"g": list("abca"), "h": list("bcab"), "r": list("uuvu"), "size": [1.5, 2, 3, 1.5]},
}


def check_exports(folder: Path, stanc: str | None) -> None:
    models = {name: read_model(*load(folder, name)) for name in NAMES}
    models |= {
        f"example: {name}": read_model(e.text, read_columns(e.table, e.text)) for name, e in EXAMPLES.items()
    }
    models["every feature"] = read_model(_EVERYTHING, _TABLE)
    rows = []
    with TemporaryDirectory() as scratch:
        for name, model in models.items():
            standardised = {parameter.name for parameter in Posterior(model).standardised}
            for non_centred in [set(), standardised][: 1 + bool(standardised)]:
                error = _pymc_error(model, non_centred, Path(scratch, "model.py"))
                assert error < 1e-6, f"PyMC's density of {name} differs from ours by {error:g}"
                if stanc:
                    (program := Path(scratch, "model.stan")).write_text(stan_files(model, non_centred)[0])
                    subprocess.run([stanc, program], check=True)
                form = "non-centred" if non_centred else "as written"
                rows.append([name, form, f"{error:.0e}", "accepted" if stanc else "not run: give --stanc"])
    print_table("Translations", ["Model", "Form", "Relative error of PyMC's log density", "stanc"], rows)


def _pymc_error(model: Model, non_centred: set[str], script: Path) -> float:
    """At a random point of PyMC's own coordinates. The Jacobian is found by differences."""
    script.write_text(pymc_script(model, non_centred), encoding="utf-8")
    theirs, rng = runpy.run_path(str(script))["model"], np.random.default_rng(0)
    by_name = {variable.name.rstrip("_"): variable for variable in theirs.unobserved_RVs}
    outputs = theirs.replace_rvs_by_values([by_name[v.name] for v in model.reported if v.family])
    with pm.pytensorf.pytensor.config.change_flags(mode="FAST_COMPILE", cxx=""):
        both = theirs.compile_fn(
            [theirs.logp(), *outputs], inputs=theirs.value_vars, on_unused_input="ignore"
        )
        shapes = {name: np.shape(start) for name, start in theirs.initial_point().items()}
    sizes = [int(np.prod(shape)) for shape in shapes.values()]

    def at(point: np.ndarray) -> np.ndarray:
        parts = np.split(point, np.cumsum(sizes)[:-1])
        return np.hstack(
            both({name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=True)})
        )

    point = rng.uniform(-0.5, 0.5, sum(sizes))
    jacobian = [(at(point + step) - at(point - step))[1:] / 2e-6 for step in 1e-6 * np.eye(len(point))]
    log_density, *values = at(point)
    ours = AsWritten(model).log_density(np.array([values]))[0] + np.linalg.slogdet(jacobian)[1]
    return abs(log_density / ours - 1)
