"""Whether rows that would share one curve differ by a label, such as their column or their day."""

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.numerics.special_functions import f_tail

UNLIKELY = 0.001  # a p-value below this overrules a heading that says "replicate"
DOUBTFUL = 0.05  # and one below this settles what no heading says
_MATTERS = 0.1  # of the curve's range: sound replicates, such as two plates, often differ by less
_BINOMIAL_DF = 6  # what it is worth to know that counts scatter at least binomially


def p_alike(dose: Array, y: Array, n: Array, labels: Indices, *, shares: bool) -> float:
    """The p-value of the labels making no difference that matters, and 1 if the rows cannot tell.

    `y` is a mean of `n` measurements or, with `shares`, the share of `n` subjects who responded. No curve is
    fitted. As in Tukey's test for non-additivity, each label's deviations from the doses' means are regressed
    on functions of those means, which leaves an estimate of the scatter even without replicates.
    """
    level = np.unique(dose, return_inverse=True)[1]
    means = np.bincount(level, n * y) / np.bincount(level, n)
    variance = means * (1 - means) if shares else np.ones(len(means))
    weight = np.sqrt(np.divide(n, variance[level], out=np.zeros(len(n)), where=variance[level] > 0))
    residual = (y - means[level]) * weight
    df = int(np.count_nonzero(weight) - np.count_nonzero(variance))
    is_split = np.bincount(level, labels != labels[np.unique(level, return_index=True)[1]][level]) > 0
    compared = [np.flatnonzero(is_split[level] & (labels == label)) for label in np.unique(labels)]
    p_values = []
    for shape in _shapes(means):
        fitted, ranks = np.zeros(len(y)), []
        for rows in compared:
            basis = shape[level[rows]]
            effect, _, rank, _ = np.linalg.lstsq(basis * weight[rows, None], residual[rows])
            fitted[rows] = basis @ effect
            ranks.append(int(rank))
        explained, used = float(((fitted * weight) ** 2).sum()), sum(ranks) - max(ranks)
        if used == 0 or df - used < 2:
            continue
        error = max(float(residual @ residual) - explained, 1e-12 * explained, 1e-300) / (df - used)
        statistic = explained / used / (max(error, 1) if shares else error)
        # The first condition spares most tables the import of scipy.
        matters = statistic > 3 and np.ptp(fitted) > _MATTERS * np.ptp(means)
        p_values.append(f_tail(statistic, used, df - used + shares * _BINOMIAL_DF) if matters else 1.0)
    return min(1.0, len(p_values) * min(p_values)) if p_values else 1.0


def _shapes(means: Array) -> list[Array]:
    """How one curve may differ from the average one: in level, ED50, a plateau, all of these, or trend."""
    one = np.ones(len(means))
    height = (means - means.min()) / (np.ptp(means) or 1)
    bump = height * (1 - height)
    shapes = [[one], [bump], [one, height], [one, height, bump], [one, np.linspace(0, 1, len(means))]]
    return [np.column_stack(columns) for columns in shapes]
