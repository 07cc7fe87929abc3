"""The spectral radius: from the characteristic polynomial where that can be trusted, and from LAPACK elsewhere."""

from __future__ import annotations

import itertools

import numpy as np

from lemmacheck.evaluate.floats.kernels.batches import SMALL, TINY, lapack, normalised, pays
from lemmacheck.evaluate.floats.kernels.inverses import Minors
from lemmacheck.evaluate.interpreter import Array

# For a normalised matrix.
_APART = 1e-3
_STEEP = 2e-2
_CONVERGED = 1e-10


def spectral_radius(A: Array) -> Array:
    A, scale = normalised(A)
    if len(A) == 2:
        half = (A[0, 0] - A[1, 1]) / 2
        radius = np.abs(_larger_root((A[0, 0] + A[1, 1]) / 2, half * half + A[0, 1] * A[1, 0]))
    elif len(A) > 2 and pays(A, 100):
        radius, trusted = _from_polynomial(A)
        radius[~trusted] = _from_lapack(A[:, :, ~trusted])
    else:
        radius = _from_lapack(A)
    result: Array = radius * scale
    return result


def _from_lapack(A: Array) -> Array:
    result: Array = np.abs(lapack(np.linalg.eigvals, A)[0]).max(0, initial=0.0)
    return result


def _from_polynomial(A: Array) -> tuple[Array, Array]:
    """The radius after one step of Newton's method, and whether it can be trusted: a repeated root cannot."""
    minors, zero = Minors(A), np.zeros(A.shape[2:])
    coefficients = [
        (-1) ** k * sum((minors[rows, rows] for rows in itertools.combinations(range(len(A)), k)), zero)
        for k in range(1, SMALL + 1)
    ]
    one, other = _ferrari(*coefficients)
    lead = np.abs(one) - np.abs(other)
    root = np.where(lead > 0, one, other)
    value, slope = root + coefficients[0], np.ones_like(root)
    for coefficient in coefficients[1:]:
        value, slope = value * root + coefficient, slope * root + value
    step = value / slope
    return np.abs(root - step), (np.abs(lead) > _APART) & (np.abs(slope) > _STEEP) & (np.abs(step) < _CONVERGED)


def _larger_root(middle: Array, square: Array) -> Array:
    """Of middle ± √square, one that lies furthest from 0."""
    offset = np.copysign(np.sqrt(np.abs(square)), middle)
    result: Array = middle + offset * np.where(square < 0, 1j, 1)
    return result


def _ferrari(a: Array, b: Array, c: Array, d: Array) -> list[Array]:
    """The larger root of each of two real quadratic factors of z⁴ + a z³ + b z² + c z + d."""
    s = a / 4  # with y = z + s, the quartic is y⁴ + p y² + q y + r
    p, q, r = b - 6 * s * s, c + s * (8 * s * s - 2 * b), d - s * (c - s * (b - 3 * s * s))
    u = np.sqrt(np.abs(_largest_real_root(2 * p, p * p - 4 * r, -q * q)))
    return [_larger_root(v / 2 - s, -(u * u / 2 + p + q / (v + TINY)) / 2) for v in (u, -u)]


def _largest_real_root(a: Array, b: Array, c: Array) -> Array:
    """Of x³ + a x² + b x + c, by Viète's formula where there are three and by Cardano's where there is one."""
    s = a / 3
    p, q = s * s - b / 3, s * (b / 2 - s * s) - c / 2
    excess = q * q - p * p * p
    root = np.sqrt(np.abs(excess))
    cube = np.cbrt(q + np.copysign(root, q))
    return np.where(excess < 0, 2 * np.sqrt(p) * np.cos(np.arctan2(root, q) / 3), cube + p / (cube + TINY)) - s
