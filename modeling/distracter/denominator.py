"""Compiled Gauss rules for T = ΣY, the sum of clipped noisy values in a denominator.

A rule has three rows: its nodes, their masses and their drifts. A node's drift is E[λ·dT/dλ | T],
which is all that the gradient in λ needs to know about T. Node 0 is always the atom at T = 0.
"""

import math

import numpy as np
from numba import njit

from modeling.arrays import Floats, Integers


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def add_rules(left: Floats, right: Floats, pairs: Integers, sums: Floats) -> None:
    """Write to `sums` the Gauss rule, in T^¼, of left[i] + right[j] for each (i, j) in `pairs`.

    Stieltjes's recurrence gives the orthonormal polynomials of the sum, and the nodes are the
    roots of the last. The fourth root keeps 1/(σ + wT) smooth where T can come near 0.
    """
    across, size = right.shape[2], sums.shape[2] - 1
    count = left.shape[2] * across
    x, mass, drift = np.empty(count), np.empty(count), np.empty(count)
    now, before = np.empty(count), np.empty(count)
    diagonal, beside, regression = np.empty(size), np.zeros(size + 1), np.empty(size)
    for row in range(len(pairs)):
        one, other = pairs[row, 0], pairs[row, 1]
        for i in range(left.shape[2]):
            for j in range(across):
                x[i * across + j] = left[one, 0, i] + right[other, 0, j]
                mass[i * across + j] = left[one, 1, i] * right[other, 1, j]
                drift[i * across + j] = left[one, 2, i] + right[other, 2, j]
        atom, mass[0] = mass[0], 0.0
        centre, norm, order = 0.0, 1 / math.sqrt(1 - atom), 0
        for i in range(count):
            x[i] = math.sqrt(math.sqrt(x[i]))
            centre += mass[i] * x[i] * norm * norm
            now[i], before[i] = norm, 0.0
        while order < size:
            mean, slope, squares = 0.0, 0.0, 0.0
            for i in range(count):
                mean += mass[i] * now[i] * now[i] * (x[i] - centre)
                slope += mass[i] * now[i] * drift[i]
            diagonal[order], regression[order], last = mean, slope, beside[order]
            for i in range(count):
                before[i] = (x[i] - centre - mean) * now[i] - last * before[i]
                squares += mass[i] * before[i] * before[i]
            order += 1
            beside[order] = math.sqrt(squares)
            # A sum with few distinct values runs out of polynomials early.
            if beside[order] <= 1e-6 * beside[1] + 1e-9 * centre:
                break
            scale = 1 / beside[order]
            for i in range(count):
                now[i], before[i] = before[i] * scale, now[i]

        sums[row, 1, 0] = atom
        root = 0.0
        for n in range(order):
            root = max(root, diagonal[n] + beside[n] + beside[n + 1])
        for node in range(order):
            # Laguerre's method falls straight onto the largest root that is not yet divided out.
            degree = order - node
            for _ in range(40):
                p, dp, ddp, q, dq, ddq = 1.0, 0.0, 0.0, 0.0, 0.0, 0.0
                for n in range(order):
                    gap, link = root - diagonal[n], beside[n] * beside[n]
                    ddp, ddq = 2 * dp + gap * ddp - link * ddq, ddp
                    dp, dq = p + gap * dp - link * dq, dp
                    p, q = gap * p - link * q, p
                if p == 0:
                    break
                first = dp / p
                second = first * first - ddp / p
                for n in range(node):
                    pole = 1 / (root - now[n])
                    first, second = first - pole, second - pole * pole
                spread = math.sqrt(max(0.0, (degree - 1) * (degree * second - first * first)))
                step = degree / (first + math.copysign(spread, first))
                root -= step
                if abs(step) <= 1e-4 * beside[1]:
                    break
            now[node] = root
            p, q, squares, slope = norm, 0.0, 0.0, 0.0
            for n in range(order):
                squares += p * p
                slope += regression[n] * p
                p, q = ((root - diagonal[n]) * p - beside[n] * q) / (beside[n + 1] + 1e-300), p
            square = (root + centre) * (root + centre)
            sums[row, 0, node + 1] = square * square
            sums[row, 1, node + 1] = 1 / squares
            sums[row, 2, node + 1] = slope
            root -= 0.01 * beside[1]
