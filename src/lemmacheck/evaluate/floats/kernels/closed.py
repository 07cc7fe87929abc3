"""Eigenvalues and singular values up to size 4 in closed form, largest first, for normalised matrices.

The roots of a characteristic polynomial lose half their digits where two of them meet, and a hunt draws ties on
purpose. These forms never take the root of a difference, so every value is right to a few roundings of the largest.
"""

from __future__ import annotations

import math

import numpy as np

from hypothesis_matrices.charts import product
from lemmacheck.evaluate.floats.kernels.batches import TINY, dot
from lemmacheck.evaluate.interpreter import Array, transpose

_CYCLE = ((1, 2), (2, 0), (0, 1))  # the two indices that follow each
_FLAT = 0.04  # a singular value below this share of the largest cannot be had from its square


def _eigvals_2(A: Array) -> Array:
    middle, half = (A[0, 0] + A[1, 1]) / 2, (A[0, 0] - A[1, 1]) / 2
    radius = np.sqrt(half * half + A[1, 0] * A[1, 0])
    return np.array([middle + radius, middle - radius])


def _eigvals_3(A: Array) -> Array:
    return np.array(_trisected(np.array([A[k, k] for k in range(3)]), np.array([A[place] for place in _CYCLE])))


def _trisected(diagonal: Array, off: Array) -> tuple[Array, Array, Array]:
    """The eigenvalues at size 3, where `off[k]` lies in neither row k nor column k. It overwrites its arguments.

    With B the traceless part, they are cosines of a third of the angle between B and the traceless part of B².
    The sine of that angle comes from a residual, and not from its cosine.
    """
    mean = _centre(diagonal)
    _centre(diagonal)  # the rounding of the mean may be all that was left
    on_square, off_square = diagonal * diagonal, diagonal * off
    on_square -= off * off
    _centre(on_square)
    for row, (i, j) in zip(off_square, _CYCLE, strict=True):
        np.subtract(off[i] * off[j], row, out=row)
    norm = dot(diagonal, diagonal) + 2 * dot(off, off)
    along = dot(on_square, diagonal) + 2 * dot(off_square, off)
    share = along / (norm + TINY)
    on_square -= np.multiply(diagonal, share, out=diagonal)
    off_square -= np.multiply(off, share, out=off)
    across = np.sqrt((dot(on_square, on_square) + 2 * dot(off_square, off_square)) * norm)
    tangent = np.tan(np.arctan2(across, along) * (1 / 3))  # NumPy's tangent is many times faster than its cosine
    cosine = np.sqrt(norm / (6 + 6 * tangent * tangent))
    middle, half = mean - cosine, math.sqrt(3) * cosine * tangent
    return mean + 2 * cosine, middle + half, middle - half


def _centre(x: Array) -> Array:
    """Takes their mean from three rows, and returns it."""
    mean: Array = (x[0] + x[1] + x[2]) * (1 / 3)
    x -= mean
    return mean


def _eigvals_4(A: Array) -> Array:
    """A rotation of 4-space is a pair of rotations of 3-space, and these turn the two sides of a 3-by-3 matrix."""
    upper, lower, left, right = A[0, 0] + A[1, 1], A[2, 2] + A[3, 3], A[0, 0] - A[1, 1], A[2, 2] - A[3, 3]
    M = [
        [(upper - lower) * 0.5, A[1, 2] - A[0, 3], A[1, 3] + A[0, 2]],
        [A[1, 2] + A[0, 3], (left + right) * 0.5, A[2, 3] - A[0, 1]],
        [A[1, 3] - A[0, 2], A[2, 3] + A[0, 1], (left - right) * 0.5],
    ]
    (x, y, z), middle = np.multiply(_signed_svdvals_3(np.array(M)), 0.5), (upper + lower) * 0.25
    high, low, wide, narrow = middle + x, middle - x, y + z, y - z
    return np.array([high + wide, high - wide, low + narrow, low - narrow])


def _svdvals_2(A: Array) -> Array:
    (a, b), (c, d) = A
    turn, flip = np.sqrt((a + d) ** 2 + (b - c) ** 2), np.sqrt((a - d) ** 2 + (b + c) ** 2)
    return np.array([(turn + flip) / 2, abs(turn - flip) / 2])


def _signed_svdvals_3(M: Array) -> tuple[Array, Array, Array]:
    """The last has the sign of the determinant."""
    first, second = _leading_svdvals(M)
    det = dot(M[0], np.array(_cross(M[1], M[2])))
    if (flat := second < _FLAT * first).any():
        # Squaring has lost the second value, but the largest of the cofactors' is the product of the first two.
        # And the cofactors of the cofactors are the matrix times its determinant, with the digits that it needs.
        C = _cofactors(F := M[:, :, flat])
        second[flat] = _leading_svdvals(C)[0] / first[flat]
        det[flat] = (_cofactors(C) * F).sum((0, 1)) / (F * F).sum((0, 1))
    return first, second, det / (first * second + TINY)


def _leading_svdvals(M: Array) -> tuple[Array, Array]:
    squares = _trisected(np.einsum("ij...,ij...->i...", M, M), np.array([dot(M[i], M[j]) for i, j in _CYCLE]))
    return np.sqrt(squares[0]), np.sqrt(np.abs(squares[1]))


def _cross(u: Array, v: Array) -> list[Array]:
    return [u[i] * v[j] - u[j] * v[i] for i, j in _CYCLE]


def _cofactors(M: Array) -> Array:
    return np.array([_cross(M[i], M[j]) for i, j in _CYCLE])


def _svdvals_4(A: Array) -> Array:
    """The minors of size 2 make two 3-by-3 matrices, whose singular values are s1 s2 ± s3 s4 and the like."""

    def wedge(u: Array, v: Array) -> list[Array]:
        return [u[0] * v[k] - u[k] * v[0] + part for k, part in enumerate(_cross(u[1:], v[1:]), 1)]

    one = np.array([wedge(A[0], row) for row in A[1:]])
    other = np.array([wedge(A[i + 1], A[j + 1]) for i, j in _CYCLE])
    products = np.add(_signed_svdvals_3(one + other), _signed_svdvals_3(one - other))
    first = np.sqrt(_eigvals_4(product(A, transpose(A)))[:1])
    return np.concatenate([first, np.abs(products) / (2 * first + TINY)])


EIGVALS = {1: lambda A: A[0], 2: _eigvals_2, 3: _eigvals_3, 4: _eigvals_4}
SVDVALS = {1: lambda A: abs(A[0]), 2: _svdvals_2, 3: lambda A: np.abs(_signed_svdvals_3(A)), 4: _svdvals_4}
