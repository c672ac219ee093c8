"""The estimation likelihood as the paper states it, searched by Nelder–Mead: the yardstick."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr


def plain_table(low, high, encoding, s, sigma0):
    numbers = np.arange(low, high + 1.0)
    codes = np.log(numbers) if encoding == "log" else numbers
    first, last = codes[0] - 8 * s, codes[-1] + 8 * s
    signals = np.linspace(first, last, max(801, int(np.ceil((last - first) / (s / 2))) + 1))
    exponents = -((signals[:, None] - codes) ** 2) / (2 * s**2)
    posterior = np.exp(exponents - exponents.max(axis=1, keepdims=True))
    aims = (posterior @ numbers / posterior.sum(axis=1))[:, None]
    edges = np.clip(np.arange(low - 0.5, high + 1), low, high)
    below = ndtr((edges - aims) / sigma0)
    weights = np.exp(exponents)
    return (weights / weights.sum(axis=0)).T @ (np.diff(below) / (below[:, -1:] - below[:, :1]))


def plain_counts(trials):
    counts = {}
    for (low, high), own in trials.groupby(["prior_min", "prior_max"]):
        counts[low, high] = np.zeros((high - low + 1,) * 2)
        np.add.at(counts[low, high], tuple(own[["number", "estimate"]].to_numpy(int).T - low), 1)
    return counts


def plain_nll(counts, encoding, nu, alpha, sigma0):
    total = 0
    for (low, high), own in counts.items():
        table = plain_table(low, high, encoding, nu * (high - low) ** alpha, sigma0)
        total -= (own * np.log(table.clip(1e-300))).sum()
    return total


def plain_fit(trials, encoding, alpha=None):
    """The least negative log-likelihood of one ν, σ₀ and (if None) α for these trials."""
    counts = plain_counts(trials)
    middle = np.exp(np.mean([np.log(high - low) for low, high in counts]))
    unit = np.mean(list(counts)) if encoding == "log" else 1
    bounds = [np.log((0.001, 2) if encoding == "log" else (0.05, 100)), np.log((0.5, 50)), (0, 2)]

    def objective(point):
        exponent = point[2] if alpha is None else alpha
        nu = np.exp(point[0]) / middle**exponent
        return plain_nll(counts, encoding, nu, exponent, np.exp(point[1]))

    exponents = [[0.25], [0.5], [1]] if alpha is None else [[]]
    starts = [[np.log(s / unit), np.log(3), *each] for s in (2, 8) for each in exponents]
    return min(
        minimize(objective, start, method="Nelder-Mead", bounds=bounds[: len(start)]).fun
        for start in starts
    )
