"""Jacobi's method for eigenvectors, with each rotation applied across all the cases."""

from __future__ import annotations

import itertools

import numpy as np

from lemmacheck.evaluate.floats.kernels.batches import identity_like, normalised
from lemmacheck.evaluate.interpreter import Array

_SWEEPS = {
    1: [],
    2: [(0, 1)],
    3: [(0, 1), (0, 2), (1, 2)] * 4,
    4: [(0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2)] * 5,
}


def _angle(pp: Array, qq: Array, pq: Array) -> tuple[Array, Array, Array]:
    """The cosine, sine and tangent that diagonalise a symmetric 2-by-2 matrix."""
    half = (qq - pp) * 0.5
    tangent = pq / (half + np.copysign(np.sqrt(half * half + pq * pq + 1e-150), half))
    cosine = 1 / np.sqrt(1 + tangent * tangent)
    return cosine, tangent * cosine, tangent


def _turn(cosine: Array, sine: Array, p: Array, q: Array) -> tuple[Array, Array]:
    return cosine * p - sine * q, sine * p + cosine * q


def diagonalise(A: Array) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of symmetric matrices, largest first."""
    n, (A, scale) = len(A), normalised(A)
    a = {frozenset(place): A[place] for place in itertools.combinations_with_replacement(range(n), 2)}
    columns, zero = list(identity_like(A) + 0 * scale), np.zeros_like(scale)
    for p, q in _SWEEPS[n]:
        pp, qq, pq = frozenset([p]), frozenset([q]), frozenset([p, q])
        cosine, sine, tangent = _angle(a[pp], a[qq], a[pq])
        shift = tangent * a[pq]
        a[pp], a[qq], a[pq] = a[pp] - shift, a[qq] + shift, zero
        for r in set(range(n)) - pq:
            rp, rq = frozenset([r, p]), frozenset([r, q])
            a[rp], a[rq] = _turn(cosine, sine, a[rp], a[rq])
        columns[p], columns[q] = _turn(cosine, sine, columns[p], columns[q])
    values = [a[frozenset([i])] for i in range(n)]
    for p, q in itertools.combinations(range(n), 2):
        swap = 1.0 * (values[p] < values[q])  # a quarter turn, which is cheaper than sorting by indices
        values[p], values[q] = np.maximum(values[p], values[q]), np.minimum(values[p], values[q])
        columns[p], columns[q] = _turn(1 - swap, swap, columns[p], columns[q])
    return np.array(values) * scale, np.stack(columns, 1)
