"""The chance that the first of three independent normal values is the largest, and its gradient."""

import math

import numpy as np
from scipy.special import ndtr

from modeling.arrays import Floats

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)
_PANEL, _FURTHEST = 1.5, 18.0


def bivariate_cdf(h: Floats, k: Floats, reach: Floats) -> Floats:
    """Φ₂(h, k; ρ) for ρ = tanh(reach) ≥ 0.

    Φ(h)Φ(k) + (1/2π)∫ exp(−[k² + (h cosh y − k sinh y)²]/2)/cosh y dy, from 0 to the reach.
    Every term is positive, so small probabilities keep their digits.
    """
    reach = np.minimum(reach, _FURTHEST)
    panels = int(reach.max() / _PANEL) + 1
    points = (np.arange(panels)[:, None] + (_NODES + 1) / 2).ravel() / panels
    rise = np.exp(points[:, None] * reach)
    fall = 1 / rise
    heights = np.exp(-(k * k) / 2 - ((h - k) * rise + (h + k) * fall) ** 2 / 8) / (rise + fall)
    integral = np.einsum("i,pij->j", _WEIGHTS, heights.reshape(panels, len(_NODES), -1))
    probability: Floats = ndtr(h) * ndtr(k) + integral * reach / (2 * math.pi * panels)
    return probability


def first_wins(values: Floats, sds: Floats, gain: Floats) -> tuple[Floats, Floats, Floats]:
    """For u = (V + sN)·gain + N, shaped (3, trials): P, and its slopes in ln gain and in ln s."""
    early = (sds * gain) ** 2
    own, rivals = 1 + early[0], 1 + early[1:]
    variances = own + rivals
    leads = (values[0] - values[1:]) * gain / np.sqrt(variances)
    # ρ/√(1 − ρ²), in a form that does not cancel as ρ nears 1.
    odds = own / np.sqrt(own * (rivals[0] + rivals[1]) + rivals[0] * rivals[1])
    probability = bivariate_cdf(leads[0], leads[1], np.arcsinh(odds))

    given = leads[::-1] * np.sqrt(1 + odds * odds) - leads * odds
    density = np.exp(-leads * leads / 2) / math.sqrt(2 * math.pi)
    by_leads = density * ndtr(given) * leads
    by_correlation = density[0] * np.exp(-(given[0] ** 2) / 2) / math.sqrt(2 * math.pi) * odds
    shares = (early[0] + early[1:]) / variances
    widening = (2 / variances).sum(axis=0) - 2 / own
    by_noise = by_correlation * widening - (by_leads * shares).sum(axis=0)
    return probability, by_noise + by_leads.sum(axis=0), by_noise
