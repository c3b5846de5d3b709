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
    _, first, level = np.unique(dose, return_index=True, return_inverse=True)
    means = np.bincount(level, n * y) / np.bincount(level, n)
    variance = means * (1 - means) if shares else np.ones(len(means))
    precision = np.divide(n, variance[level], out=np.zeros(len(n)), where=variance[level] > 0)
    deviation = y - means[level]
    total, df = float(precision @ deviation**2), int(np.count_nonzero(precision) - np.count_nonzero(variance))
    # From here on, the rows of one label at one dose are one cell. Only doses with several labels count.
    rows = (np.bincount(level, labels != labels[first][level]) > 0)[level]
    cells, cell = np.unique(labels[rows] * len(means) + level[rows], return_inverse=True)
    weight, sums = (np.bincount(cell, x[rows]) for x in (precision, precision * deviation))
    _, starts, label = np.unique(cells // len(means), return_index=True, return_inverse=True)
    p_values = []
    for shape in _shapes(means) if len(cells) else ():
        basis = shape[cells % len(means)]
        gram = np.add.reduceat(np.einsum("c,ci,cj->cij", weight, basis, basis), starts)
        moments = np.add.reduceat(sums[:, None] * basis, starts)
        inverse = np.linalg.pinv(gram, 1e-10, hermitian=True)
        effects = np.einsum("lij,lj->li", inverse, moments)
        ranks = np.einsum("lij,lji->l", inverse, gram).round()
        explained, used = float((effects * moments).sum()), int(ranks.sum() - ranks.max())
        if used == 0 or df - used < 2:
            continue
        error = max(total - explained, 1e-12 * explained, 1e-300) / (df - used)
        statistic = explained / used / (max(error, 1) if shares else error)
        # The first condition spares most tables the import of scipy.
        matters = statistic > 3 and np.ptp((basis * effects[label]).sum(axis=1)) > _MATTERS * np.ptp(means)
        p_values.append(f_tail(statistic, used, df - used + shares * _BINOMIAL_DF) if matters else 1.0)
    return min(1.0, len(p_values) * min(p_values)) if p_values else 1.0


def _shapes(means: Array) -> list[Array]:
    """How one curve may differ from the average one: in level, ED50, a plateau, all of these, or trend."""
    one = np.ones(len(means))
    height = (means - means.min()) / (np.ptp(means) or 1)
    bump = height * (1 - height)
    shapes = [[one], [bump], [one, height], [one, height, bump], [one, np.linspace(0, 1, len(means))]]
    return [np.column_stack(columns) for columns in shapes]
