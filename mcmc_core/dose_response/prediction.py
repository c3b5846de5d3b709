"""Tables that the fitted model would produce, beside the one that was observed."""

from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.dose_response.yes_no_model import YesNoModel

MAX_BINS = 40
_SUBJECTS_A_BIN = 20
_MAX_CELLS = 1000


class Predicted(NamedTuple):
    """One entry a dose, or a bin of neighbouring doses. `low` to `high` holds 95% of predicted counts."""

    dose: Array
    n: Array
    observed: Array
    expected: Array
    low: Array
    high: Array


def predict(model: YesNoModel, raw: Array, rng: np.random.Generator) -> tuple[Predicted, float]:
    """Simulate a table from each raw point.

    Also gives the posterior predictive p-value: the share of them whose deviance is at least the observed.
    """
    dose, n, responses = model.table
    bins = _bin_starts(model)
    # Past a thousand doses, close neighbours are simulated together at their mean.
    cells = np.union1d(bins, np.arange(0, len(dose), -(-len(dose) // _MAX_CELLS)))
    cell_n = np.add.reduceat(n, cells)[:, None]
    p = model.mean(raw, _mean_doses(model, cells))
    bin_of_cells = np.searchsorted(cells, bins)
    expected = np.add.reduceat(cell_n * p, bin_of_cells)
    p = _with_batch_scatter(model, p, raw[:, -1], cells, rng) if model.overdispersed else np.minimum(p, 1)
    simulated = np.add.reduceat(rng.binomial(cell_n.astype(np.int64), p), bin_of_cells)

    subjects, observed = np.add.reduceat(n, bins), np.add.reduceat(responses, bins)
    no_better = _deviance(simulated, expected, subjects) >= _deviance(observed[:, None], expected, subjects)
    low, high = np.quantile(simulated, (0.025, 0.975), axis=1, method="inverted_cdf").astype(float)
    predicted = Predicted(_mean_doses(model, bins), subjects, observed, expected.mean(axis=1), low, high)
    return predicted, float(no_better.mean())


def _with_batch_scatter(
    model: YesNoModel, p: Array, rho: Array, cells: Indices, rng: np.random.Generator
) -> Array:
    """A random probability for each cell, which gives its count the variance of the sum of its batches.

    The cell's correlation is rho times the share of its pairs of subjects that are in one batch.
    """
    dose, n, _ = model.rows
    cell = np.searchsorted(model.doses[cells], dose, side="right") - 1
    subjects = np.bincount(cell, n)
    together = np.bincount(cell, n * (n - 1)) / np.maximum(subjects * (subjects - 1), 1)
    total = 1 / np.clip(np.outer(together, rho), 1e-12, 1 - 1e-12) - 1
    p = np.clip(p, 1e-12, 1 - 1e-12)
    return np.asarray(rng.beta(total * p, total * (1 - p)))


def _bin_starts(model: YesNoModel) -> Indices:
    """Every dose on its own if there are few, or else bins of about equal size. Controls stand alone."""
    n = model.table.n
    if len(n) <= 8 or (len(n) <= MAX_BINS and n.mean() >= 3):
        return np.arange(len(n))
    first = int(model.is_treated.argmax())
    treated = n[first:]
    count = np.clip(treated.sum() // _SUBJECTS_A_BIN, 5, MAX_BINS - first)
    _, starts = np.unique((treated.cumsum() - treated / 2) * count // treated.sum(), return_index=True)
    return np.union1d(0, first + starts)


def _mean_doses(model: YesNoModel, starts: Indices) -> Array:
    dose, n, _ = model.table
    # Measured from each run's first dose, so that a run of one row keeps its dose to the last digit.
    above = dose - np.repeat(dose[starts], np.diff(starts, append=len(dose)))
    return np.asarray(dose[starts] + np.add.reduceat(above * n, starts) / np.add.reduceat(n, starts))


def _deviance(counts: Array | Indices, expected: Array, subjects: Array) -> Array:
    n = subjects[:, None]
    terms = (
        seen * np.log(np.maximum(seen, 1) / np.maximum(due, 1e-300))
        for seen, due in ((counts, expected), (n - counts, n - expected))
    )
    return np.asarray(2 * sum(term.sum(axis=0) for term in terms))
