"""Jacobi's methods, with each rotation applied across all the cases. Up to size 4 that beats LAPACK."""

from __future__ import annotations

import itertools
import math

import numpy as np

from lemmacheck.evaluate.interpreter import Array

_SWEEPS = {
    2: [(0, 1)] * 2,
    3: [(0, 1), (0, 2), (1, 2)] * 4,
    4: [(0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2)] * 5,
}
_LEAST_CASES = 700  # with fewer, NumPy's cost for each call outweighs LAPACK's


def pays(A: Array) -> bool:
    return {*A.shape[:2]} <= _SWEEPS.keys() and math.prod(A.shape[2:]) >= _LEAST_CASES


def _angle(pp: Array, qq: Array, pq: Array) -> tuple[Array, Array, Array]:
    """The cosine, sine and tangent that diagonalise a symmetric 2-by-2 matrix."""
    half = (qq - pp) * 0.5
    tangent = pq / (half + np.copysign(np.sqrt(half * half + pq * pq + 1e-150), half))
    cosine = 1 / np.sqrt(1 + tangent * tangent)
    return cosine, tangent * cosine, tangent


def _turn(cosine: Array, sine: Array, p: Array, q: Array) -> tuple[Array, Array]:
    return cosine * p - sine * q, sine * p + cosine * q


def _scale(A: Array) -> Array:
    result: Array = np.abs(A).max((0, 1)) + 1e-300
    return result


def diagonalise(A: Array, *, vectors: bool) -> tuple[Array, Array]:
    """The eigenvalues of symmetric matrices in no order and, if asked for, their eigenvectors."""
    n, scale = len(A), _scale(A)
    a = {frozenset(place): A[place] / scale for place in itertools.combinations_with_replacement(range(n), 2)}
    columns, zero = list(np.eye(n).reshape(n, n, *[1] * scale.ndim)), np.zeros_like(scale)
    for p, q in _SWEEPS[n]:
        pp, qq, pq = frozenset([p]), frozenset([q]), frozenset([p, q])
        cosine, sine, tangent = _angle(a[pp], a[qq], a[pq])
        shift = tangent * a[pq]
        a[pp], a[qq], a[pq] = a[pp] - shift, a[qq] + shift, zero
        for r in set(range(n)) - pq:
            rp, rq = frozenset([r, p]), frozenset([r, q])
            a[rp], a[rq] = _turn(cosine, sine, a[rp], a[rq])
        if vectors:
            columns[p], columns[q] = _turn(cosine, sine, columns[p], columns[q])
    return np.stack([a[frozenset([i])] for i in range(n)]) * scale, np.stack(columns, 1)


def orthogonalise(A: Array) -> tuple[Array, Array]:
    """The singular values of matrices that are not wide, in no order, and their left singular vectors."""
    scale = _scale(A)
    columns = list(A.swapaxes(0, 1) / scale)

    def dot(p: int, q: int) -> Array:
        result: Array = np.einsum("i...,i...->...", columns[p], columns[q])
        return result

    for p, q in _SWEEPS[len(columns)] + _SWEEPS[len(columns)][: len(columns) * (len(columns) - 1) // 2]:
        columns[p], columns[q] = _turn(*_angle(dot(p, p), dot(q, q), dot(p, q))[:2], columns[p], columns[q])
    lengths = np.sqrt([dot(p, p) for p in range(len(columns))])
    return lengths * scale, np.stack(columns, 1) / (lengths + 1e-300)
