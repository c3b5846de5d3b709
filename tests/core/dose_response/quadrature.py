"""Posterior moments on grids, from the model's definition and with none of the product's code."""

import numpy as np
from scipy.special import expit, log_expit


def standardise(x, n):
    centre = np.average(x, weights=n)
    return centre, np.sqrt(np.average((x - centre) ** 2, weights=n))


def logistic_moments(x, n, y, prior_sd=None):
    """Means and sds of (intercept, slope). The density is log-concave, so each grid can close in on it."""
    x, n, y = (np.asarray(column, dtype=float) for column in (x, n, y))
    centre, spread = standardise(x, n)
    z = (x - centre) / spread

    def raw(a, b):
        return a - b * centre / spread, b / spread + 0 * a

    def log_density(a, b):
        eta = a[..., None] + b[..., None] * z
        (first, second), sd = ((a, b), 10) if prior_sd is None else (raw(a, b), prior_sd)
        return n @ log_expit(eta).swapaxes(-1, -2) - eta @ (n - y) - (first**2 + second**2) / (2 * sd**2)

    def close_in(values_at, low, high, size):
        while True:
            grid = np.linspace(low, high, size, axis=-1)
            values = values_at(grid)
            counts = values > values.max(axis=-1, keepdims=True) - 22
            if (counts.sum(axis=-1) > size // 3).all():
                return grid, values
            step = (high - low) / (size - 1)
            low, high = low + (counts.argmax(-1) - 1) * step, high - (counts[..., ::-1].argmax(-1) - 1) * step

    def slices(b, size=31):
        reach = np.full(len(b), 1e9)
        a, _ = close_in(lambda a: log_density(a, b[:, None]), -reach, reach, 13)
        a = np.linspace(a[:, 0], a[:, -1], size, axis=-1)
        return a, log_density(a, b[:, None]) + np.log(a[:, [1]] - a[:, [0]])

    reach = np.array(1e3 if prior_sd is None else 1e3 * prior_sd * spread)
    b, _ = close_in(lambda b: np.logaddexp.reduce(slices(b)[1], axis=1), -reach, reach, 25)
    b = np.linspace(b[0], b[-1], 200)
    a, values = slices(b, 300)
    return _moments(values, raw(a, b[:, None]))


def background_moments(dose, n, y, size=110):
    """Means and sds of (intercept, slope, background) for a small table whose first row is the controls."""
    dose, n, y = (np.asarray(column, dtype=float) for column in (dose, n, y))
    centre, spread = standardise(np.log(dose[1:]), n[1:])
    axis = np.sinh(np.linspace(-np.arcsinh(45), np.arcsinh(45), size))  # fine near zero
    rates = np.sin(np.pi / 2 * (np.arange(60) + 0.5) / 60) ** 2  # evenly spaced quantiles of Beta(½, ½)
    a, b, c = np.meshgrid(axis, axis, rates, indexing="ij", sparse=True)
    values = y[0] * np.log(c) + (n[0] - y[0]) * np.log(1 - c) - (a**2 + b**2) / 200
    values = values + np.log(np.hypot(1, a) * np.hypot(1, b) / (2.5**2 + b**2))
    for z, subjects, responses in zip((np.log(dose[1:]) - centre) / spread, n[1:], y[1:], strict=True):
        eta = a + b * z
        values += responses * np.log(c + (1 - c) * expit(eta))
        values += (subjects - responses) * (np.log(1 - c) + log_expit(-eta))
    return _moments(values, (a - b * centre / spread, b / spread, c))


def _moments(log_weights, quantities):
    weights = np.exp(log_weights - log_weights.max())
    weights /= weights.sum()
    means = [(weights * value).sum() for value in quantities]
    sds = [
        np.sqrt((weights * (value - mean) ** 2).sum()) for value, mean in zip(quantities, means, strict=True)
    ]
    return np.array(means), np.array(sds)
