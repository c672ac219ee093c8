"""The compiled integral P(i) = ∫ F_j F_l dF_i for u = X/(A + BT) + N, and its gradient.

X is max(0, V + sN), and each option draws its own T from the trial's rule. The kernels share one
file because Numba's cache notices changes only to a function's own file. The two large ones are inlined:
compiled apart, they rounded differently on the first run than when loaded from that cache.
"""

import math
from collections.abc import Callable

import numpy as np
from numba import njit
from numpy.polynomial import Chebyshev, Polynomial
from scipy.special import erfcx

from modeling.arrays import Floats

_LANES = 8
_DENSITY = 1 / math.sqrt(2 * math.pi)
_NEVER_CLIPPED = 5.5

_CHOSEN_EDGES = np.array([-5.0, -2.2, -0.7, 0.7, 2.0, 3.3, 4.6, 6.0])
_RIVAL_EDGES = np.array([-5.0, -3.2, -1.7, 0.0, 2.0, 4.5])
_ATOM_EDGES = np.array([-5.0, -2.0, 0.0, 2.0, 5.0])


def _polynomial(
    function: Callable[[Floats], Floats], low: float, high: float, degree: int
) -> tuple[float, ...]:
    fitted = Chebyshev.interpolate(function, degree, (low, high)).convert(kind=Polynomial)
    return tuple(map(float, fitted.coef))


def _lobatto_panel() -> tuple[Floats, Floats]:
    """Five points on [0, 1], and the matrix M for which ∫ Q dF over the panel is Q·M·F."""
    points = np.array([-1, -math.sqrt(3 / 7), 0, math.sqrt(3 / 7), 1])
    powers = np.vander(points, increasing=True)
    slopes = powers @ np.diag(np.arange(1.0, 5), 1) @ np.linalg.inv(powers)
    return (points + 1) / 2, np.array([9, 49, 64, 49, 9])[:, None] / 90 * slopes


# Calls to exp and erfc would stop the loops from vectorising. These are within 10⁻⁷, relatively.
_E = _polynomial(lambda square: np.exp(-square / 128), 0, 120, 7)
_M = _polynomial(lambda t: erfcx((4 / t - 4) / math.sqrt(2)) / 2, 0.25, 1, 8)
_POINTS, _STIELTJES = _lobatto_panel()
_LEGENDRE = (0.5 - math.sqrt(0.15), 0.5, 0.5 + math.sqrt(0.15))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _bell(x: float) -> float:
    """exp(−x²/2), as the 64th power of a polynomial."""
    s = min(x * x, 120.0)
    y = _E[0] + s * (
        _E[1] + s * (_E[2] + s * (_E[3] + s * (_E[4] + s * (_E[5] + s * (_E[6] + s * _E[7])))))
    )
    y *= y
    y *= y
    y *= y
    y *= y
    y *= y
    return y * y


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _cdf(x: float, bell: float) -> float:
    """Φ(x), given exp(−x²/2)."""
    t = 4 / (4 + abs(x))
    high = _M[4] + t * (_M[5] + t * (_M[6] + t * (_M[7] + t * _M[8])))
    tail = bell * (_M[0] + t * (_M[1] + t * (_M[2] + t * (_M[3] + t * high))))
    return tail if x < 0 else 1 - tail


@njit(inline="always")
def _distribution(
    value: float,
    sd: float,
    side: float,
    base: float,
    weight: float,
    rule: Floats,
    grid: Floats,
    count: int,
    out: Floats,
) -> None:
    """One option's CDF (`side` 1) or survival function (−1), and its slopes in A, B and ln λ.

    `grid` has the rows t, Φ(t) and Φ(−t). Given T, the CDF is a bivariate normal one, written as
    a product of two Φ plus a three-point integral over the smaller of τ and 1/τ.
    """
    t, below, late = grid[0], grid[1], grid[1 if side > 0 else 2]
    total, by_base, by_weight, by_noise = out[0], out[1], out[2], out[3]
    for m in range(count):
        total[m] = by_base[m] = by_weight[m] = by_noise[m] = 0.0
    if value + sd == 0:
        for m in range(count):
            total[m] = late[m]
        return
    a = value / max(sd, 1e-9 * value)
    clipped = _cdf(-a, _bell(a))
    for node in range(rule.shape[1]):
        mass, size = rule[1, node], rule[0, node]
        if mass < 1e-12:
            continue
        g = 1 / (base + weight * size)
        mean, tau, drift = value * g, sd * g, weight * rule[2, node]
        omega = math.sqrt(1 + tau * tau)
        narrow = 1 / omega
        height = side * mass * _DENSITY * narrow * g
        if a > _NEVER_CLIPPED:
            for m in range(count):
                k = (t[m] - mean) * narrow
                bell = _bell(k)
                total[m] += mass * _cdf(side * k, bell)
                noise = height * bell * tau * k * narrow * sd
                shrink = g * (height * bell * value + noise)
                by_base[m] += shrink
                by_weight[m] += shrink * size
                by_noise[m] += shrink * drift - noise
            continue
        wide = 1.0 if tau > 1 else 0.0
        reach = 1 / tau if tau > 1 else -tau
        x0, x1, x2 = reach * _LEGENDRE[0], reach * _LEGENDRE[1], reach * _LEGENDRE[2]
        r0, r1, r2 = math.sqrt(1 + x0 * x0), math.sqrt(1 + x1 * x1), math.sqrt(1 + x2 * x2)
        scale = side * reach / (36 * math.pi)
        c0, c1, c2 = 5 * scale / (r0 * r0), 8 * scale / (r1 * r1), 5 * scale / (r2 * r2)
        alone = (1 - side) / 2 if tau > 1 else clipped
        fixed, kept = (1 - wide) * a, (1 - wide) * (1 - clipped)
        for m in range(count):
            k, h = (t[m] - mean) * narrow, wide * t[m] + fixed
            bell = _bell(k)
            joint = (
                c0 * _bell(h * r0 - k * x0)
                + c1 * _bell(h * r1 - k * x1)
                + c2 * _bell(h * r2 - k * x2)
            )
            total[m] += mass * (
                alone * late[m] + (wide * below[m] + kept) * _cdf(side * k, bell) + bell * joint
            )
            b = (a + tau * t[m]) * narrow
            edge = _bell(b)
            positive = _cdf(b, edge)
            noise = height * bell * (tau * k * positive + _DENSITY * edge) * narrow * sd
            shrink = g * (height * bell * positive * value + noise)
            by_base[m] += shrink
            by_weight[m] += shrink * size
            by_noise[m] += shrink * drift - noise


@njit(inline="always")
def _panel_edges(
    values: Floats, sds: Floats, base: float, weight: float, rule: Floats, edges: Floats
) -> int:
    """Write, in order, rough quantiles of each option within the range that matters; count them."""
    mean, squares, mass, largest = 0.0, 0.0, 1e-300, 0.0
    for node in range(1, rule.shape[1]):
        root = math.sqrt(math.sqrt(base + weight * rule[0, node]))
        mass += rule[1, node]
        # Welford's update, which keeps a spread of 10⁻⁹ that a difference of squares would lose.
        gap = root - mean
        mean += gap * (rule[1, node] / mass)
        squares += rule[1, node] * gap * (root - mean)
        if rule[1, node] > 1e-9:
            largest = max(largest, 1 / (base + weight * rule[0, node]))
    g = 1 / (mean * mean * mean * mean)
    variation = 4 * math.sqrt(max(squares / mass / (mean * mean), 1e-18))

    count, low, high, clips = 0, -5.0, 0.0, False
    for option in range(3):
        value, sd = values[option], sds[option]
        own, shared = sd * g, (value + sd) * g * variation
        share = 1 / math.sqrt(1 + own * own + shared * shared)
        clips = clips or (value < 3.5 * sd and own > 1)
        levels = _RIVAL_EDGES if option else _CHOSEN_EDGES
        for level in range(len(levels)):
            z = levels[level] * share
            root = max(1 - z * shared * variation / 4, 0.3)
            quantile = (value + z * own * sd) * g / (root * root * root * root) + z
            if level == 0:
                # However noisy the denominator, X's own noise reaches this far down.
                quantile = min(quantile, value * g + levels[0] * math.sqrt(1 + own * own))
            # Where X is clipped, only the late noise is left.
            edges[count + level] = max(quantile, levels[level])
        if option:
            # An unlikely choice is decided where its upper tail meets a rival's lower one.
            low, high = max(low, min(edges[count], edges[4])), max(high, edges[count + 3])
        else:
            low, high = edges[0], edges[len(levels) - 1]
        count += len(levels)
    if clips:
        for level in range(len(_ATOM_EDGES)):
            edges[count + level] = _ATOM_EDGES[level]
        count += len(_ATOM_EDGES)
    kept = 0
    for index in range(count):
        edge = edges[index]
        repeated = False
        for earlier in range(kept):
            repeated = repeated or edges[earlier] == edge
        if low <= edge <= high and not repeated:
            place = kept
            while place and edges[place - 1] > edge:
                edges[place] = edges[place - 1]
                place -= 1
            edges[place] = edge
            kept += 1
    top = values[0] + 3 * sds[0]
    for far in (
        top * largest,
        top / base / 3 * (rule[1, 0] > 1e-6),
        top / base * (rule[1, 0] > 1e-6),
    ):
        if far > edges[kept - 1]:
            edges[kept] = far
            kept += 1
    return kept


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def first_wins(
    values: Floats,
    sds: Floats,
    bases: Floats,
    weights: Floats,
    rules: Floats,
    splits: int,
    out: Floats,
) -> None:
    """Write to `out` (4, trials) the chance that option 0 wins, and its slopes in A, B and ln λ.

    Each panel is cut into `splits`. F₀ enters through the derivative of its interpolant, which
    stays bounded where its density is a row of spikes.
    """
    edges = np.empty(32)
    room = 4 * splits * len(edges) + _LANES
    grid, curves = np.zeros((3, room)), np.empty((3, 4, room))
    for trial in range(len(values)):
        base, weight, rule = bases[trial], weights[trial], rules[trial]
        count = 0
        for edge in range(_panel_edges(values[trial], sds[trial], base, weight, rule, edges) - 1):
            left, width = edges[edge], edges[edge + 1] - edges[edge]
            # Panels that span orders of magnitude crowd their points towards the near end.
            bend = math.sqrt((5 + max(edges[edge + 1], 0.0)) / (5 + max(left, 0.0))) - 1
            for split in range(splits):
                for point in range(4):
                    x = (split + _POINTS[point]) / splits
                    grid[0, count] = left + width * x * (2 + bend * x) / (2 + bend)
                    count += 1
            grid[0, count] = edges[edge + 1]
        padded = (count // _LANES + 1) * _LANES
        for m in range(padded):
            bell = _bell(grid[0, m])
            grid[1, m], grid[2, m] = _cdf(grid[0, m], bell), _cdf(-grid[0, m], bell)
        for option in range(3):
            side = 1.0 if option else -1.0
            _distribution(
                values[trial, option],
                sds[trial, option],
                side,
                base,
                weight,
                rule,
                grid,
                padded,
                curves[option],
            )

        # The spare rows of the grid take ∂P/∂(F₁F₂) and ∂P/∂S₀ at each point.
        for m in range(count + 1):
            grid[0, m] = curves[1, 0, m] * curves[2, 0, m]
            grid[1, m] = grid[2, m] = 0.0
        grid[1, count], grid[2, count] = curves[0, 0, count], grid[0, count]
        for start in range(0, count, 4):
            for m in range(5):
                mass, reach = 0.0, 0.0
                for n in range(5):
                    mass += _STIELTJES[m, n] * curves[0, 0, start + n]
                    reach += _STIELTJES[n, m] * grid[0, start + n]
                grid[1, start + m] -= mass
                grid[2, start + m] -= reach
        for row in range(4):
            total = 0.0
            for m in range(count + 1):
                rivals = curves[1, row, m] * curves[2, 0, m] + curves[1, 0, m] * curves[2, row, m]
                total += grid[1, m] * rivals + grid[2, m] * curves[0, row, m]
            # P is linear in each of three curves, so the same sum counts P itself three times.
            out[row, trial] = total if row else total / 3
