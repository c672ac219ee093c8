"""Compiled likelihoods for choosing the largest of several values under independent normal noise.

The kernels share one file because Numba's cache notices changes only to a function's own file.
"""

import math

import numpy as np
from numba import njit
from scipy.special import log_ndtr

from modeling.arrays import Floats, Integers

_LOG_ROOT_2PI = math.log(2 * math.pi) / 2
_LOWEST, _HIGHEST, _CELLS_PER_UNIT = -24.0, 8.5, 128


def _tabulate_log_cdf() -> Floats:
    """Cubic Hermite coefficients of ln Φ per cell: within 10⁻¹¹, and ten times faster than erfc."""
    knots = np.arange(_LOWEST * _CELLS_PER_UNIT, _HIGHEST * _CELLS_PER_UNIT + 2) / _CELLS_PER_UNIT
    value = log_ndtr(knots)
    slope = np.exp(-(knots**2) / 2 - _LOG_ROOT_2PI - value) / _CELLS_PER_UNIT
    rise, left, right = np.diff(value), slope[:-1], slope[1:]
    return np.column_stack([value[:-1], left, 3 * rise - 2 * left - right, left + right - 2 * rise])


_LOG_CDF = _tabulate_log_cdf()
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(16)
_LOG_WEIGHTS = np.log(_WEIGHTS) + _NODES**2 / 2 - _LOG_ROOT_2PI


@njit(cache=True, inline="always")
def log_cdf(x: float) -> tuple[float, float]:
    """ln Φ(x) and its derivative."""
    if x >= _HIGHEST:
        return 0.0, 0.0
    if x > _LOWEST:
        position = (x - _LOWEST) * _CELLS_PER_UNIT
        cell = int(position)
        t = position - cell
        a, b, c, d = _LOG_CDF[cell, 0], _LOG_CDF[cell, 1], _LOG_CDF[cell, 2], _LOG_CDF[cell, 3]
        return a + t * (b + t * (c + t * d)), (b + t * (2 * c + 3 * t * d)) * _CELLS_PER_UNIT
    y = 1 / (x * x)
    series = 1 - y * (1 - 3 * y * (1 - 5 * y * (1 - 7 * y * (1 - 9 * y))))
    return -x * x / 2 - _LOG_ROOT_2PI + math.log(-series / x), -x / series


@njit(cache=True, inline="always")
def _bend(x: float, slope: float) -> float:
    """−(ln Φ)″(x), kept in its true range against cancellation far out in the tail."""
    return 1.0 if x <= _LOWEST else max(0.0, slope * (x + slope))


@njit(cache=True)
def _log_lead_probability(leads: Floats, slopes: Floats, at_node: Floats) -> float:
    """ln ∫ φ(z) Π Φ(z + lead) dz, with its gradient written to `slopes`.

    The integrand is log-concave, so Gauss–Hermite nodes centred on its mode and scaled to its
    curvature stay accurate however unlikely the choice was.
    """
    mode, curvature = 0.0, 1.0
    for _ in range(30):
        gradient, curvature = -mode, 1.0
        for lead in leads:
            slope = log_cdf(mode + lead)[1]
            gradient += slope
            curvature += _bend(mode + lead, slope)
        mode += gradient / curvature
        if abs(gradient) < 1e-2 * curvature:
            break
    width = 1 / math.sqrt(curvature)
    peak = -mode * mode / 2
    for lead in leads:
        peak += log_cdf(mode + lead)[0]
    total = 0.0
    slopes[:] = 0.0
    for node in range(len(_NODES)):
        z = mode + width * _NODES[node]
        height = _LOG_WEIGHTS[node] - z * z / 2 - peak
        for rival in range(len(leads)):
            value, at_node[rival] = log_cdf(z + leads[rival])
            height += value
        # Rounding swamps the height once leads pass 10⁸; the clamp keeps the sum finite there.
        mass = math.exp(min(max(height, -100.0), 10.0))
        total += mass
        for rival in range(len(leads)):
            slopes[rival] += mass * at_node[rival]
    for rival in range(len(leads)):
        slopes[rival] /= total
    return min(0.0, peak + math.log(total * width))


@njit(cache=True, nogil=True)
def choice_likelihood(
    values: Floats, jacobian: Floats, noise: float, outcomes: Integers
) -> tuple[Floats, Floats]:
    """Each trial's ln P(first option), and its gradient in the value parameters and the noise.

    An option is worth the mean of its two outcomes' values, plus normal noise with SD `noise`.
    `outcomes` (trials, options, 2) indexes `values` (levels,) and `jacobian` (k, levels).
    """
    trials, rivals, shapes = outcomes.shape[0], outcomes.shape[1] - 1, jacobian.shape[0]
    log_probability = np.empty(trials)
    scores = np.zeros((shapes + 1, trials))
    leads, slopes, at_node = np.empty(rivals), np.empty(rivals), np.empty(rivals)
    scale = 0.5 / noise
    for trial in range(trials):
        a, b = outcomes[trial, 0, 0], outcomes[trial, 0, 1]
        for rival in range(rivals):
            c, d = outcomes[trial, rival + 1, 0], outcomes[trial, rival + 1, 1]
            leads[rival] = ((values[a] + values[b]) - (values[c] + values[d])) * scale
        if rivals == 1:
            log_probability[trial], slope = log_cdf(leads[0] * math.sqrt(0.5))
            slopes[0] = slope * math.sqrt(0.5)
        else:
            log_probability[trial] = _log_lead_probability(leads, slopes, at_node)
        for rival in range(rivals):
            c, d = outcomes[trial, rival + 1, 0], outcomes[trial, rival + 1, 1]
            for k in range(shapes):
                lead = jacobian[k, a] + jacobian[k, b] - jacobian[k, c] - jacobian[k, d]
                scores[k, trial] += slopes[rival] * lead * scale
            scores[shapes, trial] -= slopes[rival] * leads[rival] / noise
    return log_probability, scores.T


@njit(cache=True, nogil=True)
def best_noise(
    grid: Floats, outcomes: Integers, lowest: float, highest: float
) -> tuple[Floats, Floats]:
    """For each row of values in `grid`, about the best noise SD and the log-likelihood there.

    For starting points. It treats each rival as its own two-option trial, which is exact for
    pairs, and takes Newton steps in 1/noise, where the log-likelihood is concave.
    """
    trials, rivals = outcomes.shape[0], outcomes.shape[1] - 1
    noises, totals = np.empty(len(grid)), np.empty(len(grid))
    leads = np.empty(trials * rivals)
    for row in range(len(grid)):
        values = grid[row]
        squares = 1e-300
        for trial in range(trials):
            chosen = values[outcomes[trial, 0, 0]] + values[outcomes[trial, 0, 1]]
            for rival in range(rivals):
                other = (
                    values[outcomes[trial, rival + 1, 0]] + values[outcomes[trial, rival + 1, 1]]
                )
                lead = (chosen - other) / math.sqrt(8)
                leads[trial * rivals + rival] = lead
                squares += lead * lead
        precision = 3 * math.sqrt(len(leads) / squares)
        for _ in range(30):
            precision = min(max(precision, 1 / highest), 1 / lowest)
            total, gradient, curvature = 0.0, 0.0, 1e-300
            for lead in leads:
                value, slope = log_cdf(lead * precision)
                total += value
                gradient += slope * lead
                curvature += _bend(lead * precision, slope) * lead * lead
            noises[row], totals[row] = 1 / precision, total
            if gradient * gradient < 1e-2 * curvature:
                break
            precision += gradient / curvature
    return noises, totals
