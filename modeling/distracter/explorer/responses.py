"""The distribution of R = K·X/(σ_H + wΣY) + ηN for three options, and who wins.

Plain NumPy, because the dashboard draws these as a slider moves and cannot wait for a compiler.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtr

from modeling.arrays import Floats
from modeling.distracter.clipping import clipped_rule, hermite, lattice_rule
from modeling.distracter.explorer.settings import Circuit

_NODES, _LATTICE = 8, 48
_TINY = 1e-7
_REACH = 4.5
_LEGENDRE = np.polynomial.legendre.leggauss(3)


@dataclass(frozen=True)
class Responses:
    """A batch of situations. Per option, arrays are (batch, 3); per node of ΣY, (batch, nodes)."""

    values: Floats
    early: Floats
    late: Floats
    gains: Floats
    masses: Floats
    constrained: bool
    shared: bool

    @classmethod
    def of(
        cls,
        circuit: Circuit,
        third: Floats,
        early: tuple[float, float | Floats],
        late: tuple[float, float],
        *,
        constrained: bool = True,
    ) -> Self:
        """One situation for each V₃. Each noise is given for the targets, then the distracter."""

        def options(first: float, second: float, last: float | Floats) -> Floats:
            return np.column_stack(np.broadcast_arrays(first, second, last, third)[:3]).astype(
                float
            )

        values, sds = options(circuit.value_1, circuit.value_2, third), options(early[0], *early)
        if early[0] * _NODES < np.max(early[1]):
            # The denominator is nearly the targets' only noise, so a few nodes would show as steps.
            lift = 0 if constrained else 6 * sds
            rule = lattice_rule(values + lift, sds, _LATTICE)
            totals = rule[:, 0] - (values + lift).sum(axis=1)[:, None] + values.sum(axis=1)[:, None]
            masses = rule[:, 1].clip(0)
            totals = np.where(masses > 0, totals, values.sum(axis=1)[:, None])
        elif constrained:
            totals, masses = _clipped_sum(values, sds)
        else:
            z, weights = hermite(_NODES)
            totals = values.sum(axis=1)[:, None] + np.linalg.norm(sds, axis=1)[:, None] * z
            masses = np.broadcast_to(weights, totals.shape)
        gains = circuit.gain / (circuit.baseline + circuit.weight * totals)
        return cls(
            values,
            sds,
            options(late[0], *late),
            gains,
            masses,
            constrained,
            circuit.shared_denominator,
        )

    def cdf(self, option: int, grid: Floats) -> Floats:
        """P(R ≤ r) for `grid` (batch, points), before R itself is clipped."""
        value, sd, late = (
            each[:, option, None, None] for each in (self.values, self.early, self.late)
        )
        late = np.maximum(late, _TINY)
        g, t = self.gains[..., None] / late, grid[:, None] / late
        tau = sd * g
        k = (t - value * g) / np.hypot(1, tau)
        given = ndtr(k)
        if self.constrained and (clips := (value < 5 * sd).ravel()).any():
            given[clips] = _clipped_cdf(
                t[clips], k[clips], given[clips], value[clips] / sd[clips], tau[clips]
            )
        mixed: Floats = np.einsum("bn,bnp->bp", self.masses, given)
        return mixed

    def grid(self, points: int) -> Floats:
        """Points that are dense wherever either target's response is likely."""
        gains, masses = self.gains[:, None], self.masses[:, None]
        value, sd, late = (each[:, :2, None] for each in (self.values, self.early, self.late))
        centres, spreads = value * gains, np.hypot(sd * gains, np.maximum(late, _TINY))
        mean = (masses * centres).sum(axis=-1, keepdims=True)
        variance = (masses * ((centres - mean) ** 2 + spreads**2)).sum(axis=-1, keepdims=True)
        bulk = mean + np.sqrt(variance) * np.linspace(-_REACH, _REACH, points)
        # A small denominator gives a long tail, which each node's own range covers.
        some = slice(None, None, max(1, centres.shape[-1] // _NODES))
        everywhere = np.dstack([bulk, centres[..., some], (centres + _REACH * spreads)[..., some]])
        grid = np.sort(everywhere.reshape(len(self.values), -1))
        return grid.clip(0) if self.constrained else grid

    def target_choices(self) -> Floats:
        """P(option 1) and P(option 2), as ∫ F_j F₃ dF_i. Ties at 0 are split equally."""
        if self.shared:
            given = [
                replace(
                    self, gains=gains[:, None], masses=np.ones((len(gains), 1)), shared=False
                ).target_choices()
                for gains in self.gains.T
            ]
            mixed: Floats = np.einsum("bn,nob->ob", self.masses, given)
            return mixed
        grid = self.grid(80)
        curves = np.array([self.cdf(option, grid) for option in range(3)])
        rise, middle = np.diff(curves), (curves[..., 1:] + curves[..., :-1]) / 2
        # Exact if all three CDFs are straight within a cell.
        rivals = middle[1::-1] * middle[2] + rise[1::-1] * rise[2] / 12
        chances: Floats = (rise[:2] * rivals).sum(axis=-1) + curves[..., 0].prod(axis=0) / 3
        return chances

    def accuracy(self) -> Floats:
        """The share of target choices that go to option 1; NaN where targets are all but never chosen."""
        better, other = self.target_choices()
        accuracy: Floats = better / np.where(better + other > 1e-4, better + other, math.nan)
        return accuracy

    def separation(self) -> tuple[Floats, Floats]:
        """The targets' signal-to-noise ratio, (μ₁ − μ₂)/√(σ₁² + σ₂²), and the area that they share."""
        grid = self.grid(320)
        masses = np.diff([self.cdf(option, grid) for option in (0, 1)], prepend=0)
        middles = np.column_stack([grid[:, 0], (grid[:, 1:] + grid[:, :-1]) / 2])
        means = (masses * middles).sum(axis=-1) / masses.sum(axis=-1)
        variances = (masses * (middles - means[..., None]) ** 2).sum(axis=-1)
        return (means[0] - means[1]) / np.sqrt(variances.sum(axis=0)), masses.min(axis=0).sum(
            axis=-1
        )


def _clipped_cdf(t: Floats, k: Floats, unclipped: Floats, a: Floats, tau: Floats) -> Floats:
    """P(max(0, τ(a + N)) + N ≤ t), as a bivariate normal CDF over the smaller of τ and 1/τ."""
    wide = tau > 1
    reach, h = np.where(wide, 1 / np.maximum(tau, 1), -tau), np.where(wide, t, a)
    cdf = np.where(wide, ndtr(t) * unclipped, ndtr(t) * ndtr(-a) + ndtr(a) * unclipped)
    for node, weight in zip(*_LEGENDRE, strict=True):
        x = reach * (node + 1) / 2
        squares = k * k + (h * np.hypot(1, x) - k * x) ** 2
        cdf += np.exp(np.maximum(squares / -2, -50)) * (
            weight * reach / (4 * math.pi * (1 + x * x))
        )
    return cdf


def _clipped_sum(values: Floats, sds: Floats) -> tuple[Floats, Floats]:
    """A Gauss rule, in the fourth root of the sum of three clipped values, by Lanczos's method."""
    rule = clipped_rule(values.ravel(), sds.ravel(), _NODES).reshape(len(values), 3, 3, -1)
    (a, b, c), (p, q, r) = rule[:, :, 0].swapaxes(0, 1), rule[:, :, 1].swapaxes(0, 1)
    x = (a[:, :, None, None] + b[:, None, :, None] + c[:, None, None, :]).reshape(
        len(a), -1
    ) ** 0.25
    now = np.sqrt(np.einsum("bi,bj,bk->bijk", p, q, r)).reshape(x.shape)
    before = np.zeros_like(now)
    jacobi = np.zeros((len(x), _NODES + 1, _NODES + 1))
    for n in range(_NODES):
        jacobi[:, n, n] = (x * now * now).sum(axis=1)
        following = (x - jacobi[:, n, n, None]) * now - jacobi[:, n, n - 1, None] * before
        jacobi[:, n + 1, n] = size = np.linalg.norm(following, axis=1)
        # A sum with no noise runs out of directions at once, and its other nodes get no mass.
        before, now = now, following / np.where(size > 1e-9, size, math.inf)[:, None]
    roots, vectors = np.linalg.eigh(jacobi[:, :-1, :-1])
    masses = vectors[:, 0] ** 2
    return np.where(masses > 1e-14, roots**4, values.sum(axis=1)[:, None]), masses
